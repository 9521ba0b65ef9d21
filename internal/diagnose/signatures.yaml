# docs/troubleshooting.md explains the keys. Where two signatures match the
# same line, the one written first wins.

# Memory

- cause: kv-too-small
  patterns:
    - To serve at least one request with the model
    - is larger than the maximum number of tokens that can be stored in KV cache
  details:
    - max seq len \((?P<asked>\d+)\)
    - estimated maximum model length is (?P<fits>[1-9]\d*)
    - stored in KV cache \((?P<fits>[1-9]\d*)\)
  summary: >-
    The KV cache cannot hold one request of {{with .Found.asked}}{{.}} tokens{{else}}the full length{{end}}
    {{- with .Found.fits}}; {{.}} would fit{{end}}.
  remedy: >-
    choose a smaller kv-cache-dtype, or shorten the context;
    {{.Set "max-model-len" (or .Found.fits (.Half (or .Found.asked (.Arg "max-model-len")) 16384))}}

- cause: no-kv-memory
  patterns: [No available memory for the cache blocks]
  summary: The weights and working memory leave no room for a KV cache.
  remedy: >-
    {{if .Arg "speculative-config"}}use more cards, raise gpu-memory-utilization, or go without the drafter;
    {{.Set "speculative-config" "null"}}
    {{- else if .CanRaiseUtilization 0.95}}use more cards, go without a drafter or vision, or give the engine more of each card;
    {{.Set "gpu-memory-utilization" "0.95"}}
    {{- else if not (.Arg "language-model-only")}}use more cards, or go without vision; {{.Set "language-model-only" "true"}}
    {{- else}}use more cards or smaller weights; see the variants with: club list{{end}}

- cause: vram-in-use
  patterns:
    - on startup is less than desired GPU memory utilization
    - on startup is less than the engine's budget
  details:
    - \((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\)
  summary: >-
    Something else holds memory on a card{{with .Found.free}}: only {{.}} of {{$.Found.total}} GiB were free{{end}}.
  remedy: >-
    {{with .Holders}}close {{.}}{{else}}close what holds it (nvidia-smi lists the processes){{end}}
    {{- with .UtilizationThatFits}}, or ask for less; {{$.Set "gpu-memory-utilization" .}}{{else}}, then {{.Again}}{{end}}

- cause: cuda-oom
  patterns:
    - CUDA out of memory
    - Failed to load model - not enough GPU memory
    - '(?:RuntimeError|AcceleratorError): CUDA error: out of memory'
  # PyTorch's advice on expandable segments crashes custom all-reduce.
  omit: If reserved but unallocated memory is large.*
  summary: >-
    A card ran out of memory{{if .Loading}} while the weights were loading{{else if .Loaded}} after the weights had loaded{{end}}.
  remedy: >-
    {{if .Loading}}use smaller weights or more cards (tensor-parallel-size); see the variants with: club list
    {{- else}}{{if not .Loaded}}if the weights were still loading, use smaller ones or more cards; otherwise {{end -}}
    run fewer streams and fewer batched tokens at once;
    {{.Set "max-num-seqs" (.Half (.Arg "max-num-seqs") 2) "max-num-batched-tokens" (.Half (.Arg "max-num-batched-tokens") 2048)}}{{end}}

- cause: cuda-oom # llama.cpp
  patterns:
    - 'cudaMalloc failed: out of memory'
    - 'CUDA error: out of memory'
    - (?:failed|unable) to allocate CUDA\d+ buffer
  details:
    - (?P<weights>error loading model)
  summary: A card ran out of memory{{if .Found.weights}} while the weights were loading{{end}}.
  remedy: >-
    {{if .Found.weights}}use smaller weights or more cards, or lower n-gpu-layers to keep some layers on the CPU
    {{- else}}use fewer slots (parallel), a smaller ubatch-size or a shorter context;
    {{.Set "ctx-size" (.Half (.Arg "ctx-size") 8192)}}{{end}}

- cause: host-oom
  kernel: true
  patterns:
    - Killed process \d+ \((?:VLLM::|vllm|pt_main_thread|llama-server|cicc)
    - "DefaultCPUAllocator: can't allocate memory"
    - 'ggml_aligned_malloc: insufficient memory'
    - 'cpu_buffer_type_alloc_buffer: failed to allocate'
  summary: The machine, or the container's own limit, ran out of RAM.
  remedy: >-
    add RAM or swap (under WSL2, in .wslconfig), close other programs, or
    {{if .LlamaCpp}}shorten the context; {{.Set "ctx-size" (.Half (.Arg "ctx-size") 8192)}}
    {{- else}}compile with fewer jobs; {{.Env "MAX_JOBS=1"}}{{end}}

- cause: host-oom # vLLM on the CPU
  patterns:
    - Available memory on node \d+ \((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\) on .* is less than
  summary: Only {{.Found.free}} of {{.Found.total}} GiB of RAM were free, less than the engine asks for.
  remedy: close other programs, or lower kv-cache-memory-bytes, VLLM_CPU_KVCACHE_SPACE or gpu-memory-utilization, whichever is set

- cause: shm-too-small
  patterns:
    - Error while creating shared memory segment
    - posix_fallocate failed
    - Insufficient space in /dev/shm
  summary: The engine's processes have too little shared memory.
  remedy: >-
    give the container "ipc: host" or "shm_size: 16gb"{{if .Launch}} under "compose:" in the variant{{end}},
    and check that /dev/shm is not full: df -h /dev/shm

# The link between cards

- cause: all-reduce-allocator
  patterns: ['custom_all_reduce\.cuh:\d+ .invalid argument']
  summary: Custom all-reduce could not share memory between the cards, as happens with expandable segments.
  remedy: >-
    take expandable_segments out of PYTORCH_CUDA_ALLOC_CONF; if it is not there, go without custom all-reduce; {{.OverPCIe}}

- cause: nccl-hang # told from silence, so it has no pattern
  summary: The boot stopped while the cards were connecting to each other.
  remedy: >-
    {{if .OnPCIe}}peer access is already off, so check{{else}}check{{end}} ACS, the IOMMU (iommu=pt) and Resizable BAR
    {{- if .OnPCIe}}, then run: club doctor{{else}}, or go without peer access; {{.OverPCIe}}{{end}}

# The driver and Docker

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
    or use an image built for an older CUDA{{if and .Launch (not .LlamaCpp)}} by setting VLLM_IMAGE{{end}}

- cause: no-kernel-image
  patterns: [no kernel image is available]
  summary: The image has no code for this kind of card.
  remedy: >-
    use an image built for {{with .CardKind}}{{.}}{{else}}your card's compute capability{{end}}
    {{- if and .Launch (not .LlamaCpp)}} by setting VLLM_IMAGE{{end}}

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
    - couldn't bind HTTP server socket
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

# Weights

- cause: gated-model
  patterns: [GatedRepoError, Cannot access gated repo]
  details:
    - huggingface\.co/(?:api/models/)?(?P<repo>[\w.-]+/[\w.-]*\w)
  summary: The model's makers ask you to accept their terms first.
  remedy: >-
    accept them {{with .Found.repo}}at https://huggingface.co/{{.}}{{else}}on the model's page{{end}},
    set HF_TOKEN to a token of that account, then {{.Pull}}

- cause: weights-missing
  patterns:
    - Repo id must be in the form(?:.*?':\s'(?P<path>[^']+)')?
    - Cannot find any model weights(?:\swith `(?P<path>[^`]+)`)?
    - "Invalid repository ID or local directory specified(?:: '(?P<path>[^'{]+)')?"
    - failed to open GGUF file(?:\s'(?P<path>[^']+)')?
  summary: >-
    The engine found no weights{{with .Found.path}} at {{.}}{{with $.OnHost .}}, which is {{.}} on this machine{{end}}{{end}}.
  remedy: >-
    check that {{or (.OnHost .Found.path) "the folder behind that path"}} holds them, that its disk or NFS share is mounted,
    and that no symlink leads out of the mount; or {{.Pull}}

- cause: weights-corrupt
  patterns:
    - Error while deserializing header
    - data is not within the file bounds
    - invalid magic characters
    - failed to read magic
  details:
    - (?P<path>[^\s'"`=(]+\.(?:safetensors|gguf))\b
  summary: >-
    {{or (.OnHost .Found.path) .Found.path .Shard "A file of the weights"}} is damaged or cut short.
  remedy: >-
    delete {{or (.OnHost .Found.path) .Found.path "that file, or all of the weights if you cannot tell which it is"}}, then {{.Pull}}

- cause: model-load-failed # llama.cpp says why on an earlier line, if it knows
  patterns:
    - 'llama_model_load: error loading model: (?P<reason>.+)'
    - failed to load model, '
  summary: llama.cpp could not load the model{{with .Found.reason}} ({{.}}){{end}}.
  remedy: a new architecture or quantization needs a newer llama.cpp; otherwise delete the file, then {{.Pull}}

# Flags

- cause: unknown-flag
  patterns:
    - 'unrecognized arguments: (?P<flags>.*)'
    - 'error: invalid argument: (?P<flags>-\S+)'
  summary: The engine does not know {{.UnknownFlags}}.
  remedy: '{{.WithoutUnknownFlags}}'

- cause: bad-flag-value
  patterns:
    - 'argument (?:-[\w-]+/)?--(?P<flag>[\w-]+)(?:/-[\w-]+)?: invalid choice: ''?(?P<value>[^'']*)'
    - 'error: argument (?:-[\w-]+/)?--(?P<flag>[\w-]+)(?:/-[\w-]+)?: (?P<reason>.+)'
    - 'error while handling argument "--?(?P<flag>[\w-]+)": (?P<reason>.*?(?:: ''?(?P<value>[^\s'']+)''?)?)\s*$'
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

- cause: context-too-long
  patterns:
    - User-specified max_model_len \((?P<asked>\d+)\) is greater than the derived max_model_len \(\w+=(?P<fits>\d+)[^)]*\)\. To allow
  summary: The model was made for {{.Found.fits}} tokens, not {{.Found.asked}}.
  remedy: shorten the context; {{.Set "max-model-len" .Found.fits}}

- cause: kv-type-unsupported
  patterns:
    - type fp8e4nv not supported in this architecture
    - kv-cache is not supported with fp8 checkpoints
    - FP8 KV cache is not supported by the Triton
  summary: The KV cache's type{{with .Arg "kv-cache-dtype"}}, {{.}},{{end}} does not work with this card or these weights.
  remedy: >-
    use another type (auto is the safest, but holds half the tokens of fp8); {{.Set "kv-cache-dtype" "auto"}}

- cause: kv-type-unsupported # llama.cpp
  patterns:
    - V cache quantization requires flash_attn
    - quantized V cache (?:was requested|requires flash_attn)
  summary: A quantized V cache needs flash attention, which is off.
  remedy: turn flash-attn on, or use another type; {{.Set "cache-type-v" "f16"}}

- cause: ninja-missing
  patterns: ["No such file or directory: 'ninja'"]
  summary: vLLM compiles kernels with ninja, which is not installed.
  remedy: 'install it where vLLM runs (in the image, if that is a container): apt-get install ninja-build'
