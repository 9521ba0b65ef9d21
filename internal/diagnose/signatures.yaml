# The failures that any engine can have. Each engine's folder has a file of its own,
# which also gives the patterns that are missing here. CONTRIBUTING.md explains the keys.

- cause: host-oom
  kernel: true
  summary: The machine, or the container's own limit, ran out of RAM.
  remedy: >-
    add RAM or swap (under WSL2, in .wslconfig), close other programs{{with .LessRAM}}, or {{.}}{{end}}

- cause: shm-too-small
  patterns:
    - Error while creating shared memory segment
    - posix_fallocate failed
    - Insufficient space in /dev/shm
  summary: The engine's processes have too little shared memory.
  remedy: >-
    give the container "ipc: host" or "shm_size: 16gb"{{if .Launch}} under "compose:" in the variant{{end}},
    and check that /dev/shm is not full: df -h /dev/shm

- cause: nccl-hang # told from silence, so it has no pattern
  summary: The boot stopped while the cards were connecting to each other.
  remedy: >-
    {{if .OnPCIe}}peer access is already off, so check{{else}}check{{end}} ACS, the IOMMU (iommu=pt) and Resizable BAR
    {{- if .OnPCIe}}, then run: club doctor{{else}}, or go without peer access; {{.OverPCIe}}{{end}}

- cause: no-nvidia-runtime
  patterns:
    - could not select device driver \\?"(?:nvidia)?\\?"
    - 'unknown or invalid runtime name: nvidia'
  summary: Docker cannot give cards to containers.
  remedy: >-
    install the NVIDIA Container Toolkit, then run:
    sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker

- cause: cdi-unresolvable
  patterns:
    - unresolvable CDI devices
    - could not select device driver \\?"cdi
  summary: Docker has no CDI description of the cards, or CDI is off.
  remedy: >-
    see that "features": {"cdi": true} is in /etc/docker/daemon.json and Docker was restarted since, then run:
    sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml

- cause: cdi-stale
  patterns:
    - 'failed to fulfil mount request: open (?P<path>/(?:(?:usr|lib|etc)\S*(?:nvidia|libcuda|libnv|/wsl/)|run/nvidia-)[^\s:]*): no such file'
    - error mounting \\?"(?P<path>/(?:(?:usr|lib|etc)\S*(?:nvidia|libcuda|libnv|/wsl/)|run/nvidia-)[^\s"\\]*)\\?" to rootfs .*no such file
    - cannot stat `(?P<path>/(?:(?:usr|lib|etc)\S*(?:nvidia|libcuda|libnv|/wsl/)|run/nvidia-)[^\s`]*)`. No such file
    - failed to stat CDI host device \\?"(?P<path>[^\s"\\]+)
  summary: Docker's CDI description of the cards lists {{.Found.path}}, which is gone, as after a driver update.
  # Docker prefers /var/run/cdi to /etc/cdi, and a reboot empties it.
  remedy: >-
    run: sudo nvidia-ctk cdi generate --output=/var/run/cdi/nvidia.yaml
    (and if /etc/cdi/nvidia.yaml exists, the same for that file)

- cause: driver-mismatch
  patterns: [driver/library version mismatch]
  summary: The NVIDIA driver was updated, but the old kernel module is still loaded.
  remedy: >-
    reboot; in LXC, install the same driver version as the host's.
    Leave a running server alone until then: it still works, but could not start again

- cause: driver-too-old
  patterns:
    - 'unsatisfied condition: cuda>=(?P<cuda>\d+(?:\.\d+)?)?'
    - 'Error 804: forward compatibility'
    - NVIDIA driver on your system is too old
    - CUDA driver version is insufficient for CUDA runtime version
  summary: The image needs {{with .Found.cuda}}CUDA {{.}}, which is{{else}}a CUDA{{end}} newer than the NVIDIA driver supports.
  remedy: >-
    install a newer driver{{with .Found.cuda}} (nvidia-smi must show CUDA {{.}} or later){{end}} and reboot,
    or use an image built for an older CUDA{{if .Launch}} with --image IMAGE{{end}}

- cause: no-kernel-image
  patterns: [no kernel image is available]
  summary: The image has no code for this kind of card.
  remedy: >-
    use an image built for {{with .CardKind}}{{.}}{{else}}your card's compute capability{{end}}
    {{- if .Launch}} with --image IMAGE{{end}}

- cause: gpu-lost
  kernel: true
  patterns:
    - GPU has fallen off the bus
    - 'NVRM: Xid \([^)]*\): (?P<xid>79|154)\b'
  summary: The driver lost a card{{with .Found.xid}} (Xid {{.}}){{end}}.
  remedy: >-
    do not retry: shut the machine down and switch its power off and on.
    {{if eq .Found.xid "154"}}Add iommu=pt to the kernel's command line
    {{- else}}If it happens again, check the card's power cables, riser and power limit{{end}}

- cause: wsl-not-ready
  patterns: ['CUDA driver error: device not ready']
  summary: The card did not answer {{if .Serving}}under load{{else}}during the boot{{end}}, a known fault under WSL2.
  remedy: >-
    {{if .Serving}}in Windows, set the DWORD TdrDelay to 60 under
    HKLM\SYSTEM\CurrentControlSet\Control\GraphicsDrivers, then reboot
    {{- else}}turn expandable segments off (if it happens under load, set TdrDelay to 60 in Windows);
    {{.Env "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:False"}}{{end}}

- cause: lxc-cgroups
  patterns: ['bpf_prog_query\(BPF_CGROUP_DEVICE\) failed']
  summary: The NVIDIA Container Toolkit may not manage device cgroups here, as in an unprivileged LXC container.
  remedy: >-
    set "no-cgroups = true" in /etc/nvidia-container-runtime/config.toml:
    sudo nvidia-ctk config --in-place --set nvidia-container-cli.no-cgroups

- cause: port-taken
  patterns:
    - port is already allocated
    - address already in use
  details:
    - for (?:[\d.]+|\[[\da-f:]*\]):(?P<port>\d{1,5})\b
    - :(?P<port>\d{1,5})(?:/tcp)?(?:. bind)?(?:.| failed.) (?:port is|address) already
    - on address \('[^']*', (?P<port>\d{1,5})
    - '\bport: (?P<port>\d{1,5})\b'
  summary: >-
    {{with .Found.port}}Port {{.}}{{else}}The port{{end}} is held by {{or .PortHolder "another program"}}.
  remedy: >-
    stop what holds it ("docker ps" or "sudo ss -ltnp{{with .Found.port}} sport = :{{.}}{{end}}" names it),
    or use another port{{with .OnNextPort}}; {{.}}{{end}}

- cause: name-taken
  patterns:
    - container name \\?"?/?(?P<name>[\w.-]+)\\?"? is already in use(?:\sby container \\?"(?P<id>[0-9a-f]{12}))?
  summary: The name {{.Found.name}} belongs to another container{{with .Found.id}}, {{.}}{{end}}.
  remedy: >-
    choose another container name, or rename that container if it is yours. See whose it is with:
    docker inspect {{.Quote (or .Found.id .Found.name)}}

- cause: gated-model
  patterns: [GatedRepoError, Cannot access gated repo]
  details:
    - huggingface\.co/(?:api/models/)?(?P<repo>[\w.-]+/[\w.-]*\w)
  summary: The model's makers ask you to accept their terms first.
  remedy: >-
    accept them {{with .Found.repo}}at https://huggingface.co/{{.}}{{else}}on the model's page{{end}},
    set HF_TOKEN to a token of that account or run hf auth login, then {{.Pull}}

- cause: weights-missing
  summary: >-
    The engine found no weights{{with .Found.path}} at {{.}}{{with $.OnHost .}}, which is {{.}} on this machine{{end}}{{end}}.
  remedy: >-
    check that {{or (.OnHost .Found.path) "the folder behind that path"}} holds them, that its disk or NFS share is mounted,
    and that no symlink leads out of the mount; or {{.Pull}}

- cause: weights-corrupt
  details:
    - (?P<path>[^\s'"`=(]+\.(?:safetensors|gguf))\b
  summary: >-
    {{or (.OnHost .Found.path) .Found.path .Shard "A file of the weights"}} is damaged or cut short.
  remedy: >-
    delete {{or (.OnHost .Found.path) .Found.path "that file, or all of the weights if you cannot tell which it is"}}, then {{.Pull}}

- cause: unknown-flag
  summary: The engine does not know {{.UnknownFlags}}.
  remedy: '{{.WithoutUnknownFlags}}'

- cause: bad-flag-value
  details:
    - \(choose from (?P<choices>[^)\n]+)
    - 'allowed values: (?P<choices>.+)'
  summary: >-
    The engine refuses {{with .Found.value}}{{printf "%q" .}} as {{end}}the value of --{{.Found.flag}}
    {{- with .Origin .Found.flag}} (from {{.}}){{end}}{{with .Found.reason}}: {{.}}{{end}}.
  remedy: >-
    {{with .NearestChoice}}the nearest choice is {{.}}; {{$.Set $.Found.flag .}}
    {{- else}}{{with .Found.choices}}choose from {{.}}{{else}}correct it{{end}}, or leave it to the engine;
    {{.Set .Found.flag "null"}}{{end}}
