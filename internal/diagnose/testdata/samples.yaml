# Real failures. The first line of each log is the telling one, and "says" must stand in
# the summary or the remedy, with no launch known.

- cause: kv-too-small
  says: --max-model-len 141312
  log: |-
    ValueError: To serve at least one request with the model's max seq len (262144), (8.5 GiB KV cache is needed, which is larger than the available KV cache memory (4.6 GiB). Based on the available memory, the estimated maximum model length is 141312. Try increasing `gpu_memory_utilization`

- cause: kv-too-small
  says: --max-model-len 131072
  log: |-
    ValueError: To serve at least one request with the models's max seq len (262144), (8.5 GiB KV cache is needed

- cause: kv-too-small
  says: --max-model-len 15248
  log: |-
    ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (15248).

- cause: no-kv-memory
  says: --gpu-memory-utilization 0.95
  log: |-
    ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`

- cause: vram-in-use
  says: --gpu-memory-utilization 0.90
  log: |-
    ValueError: Free memory on device cuda:0 (21.3/23.56 GiB) on startup is less than desired GPU memory utilization (0.92, 21.68 GiB).

- cause: vram-in-use
  says: then start the engine again
  log: |-
    ValueError: Free memory on device (1.2/23.56 GiB) on startup is less than desired GPU memory utilization (0.92, 21.68 GiB).

- cause: vram-in-use
  says: utilization 0.50
  log: |-
    ValueError: Free memory on device cuda:1 (12.0/23.56 GiB) on startup is less than the engine's budget after excluding external process's weights (0.92, 14.0 GiB).

- cause: cuda-oom
  says: --max-num-seqs 2
  log: |-
    torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB. If reserved but unallocated memory is large try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True to avoid fragmentation.

- cause: cuda-oom
  says: --max-num-seqs
  log: |-
    CUDA Error: out of memory at /workspace/csrc/cumem_allocator.cpp:163

- cause: cuda-oom
  says: smaller weights
  log: |-
    Failed to load model - not enough GPU memory. Try lowering --gpu-memory-utilization

- cause: cuda-oom
  says: after the weights had loaded
  log: |-
    RuntimeError: CUDA out of memory occurred when warming up sampler with 256 dummy requests.

- cause: cuda-oom
  says: --max-num-seqs
  log: |-
    torch.AcceleratorError: CUDA error: out of memory

- cause: cuda-oom
  says: --ctx-size
  log: |-
    ggml_backend_cuda_buffer_type_alloc_buffer: allocating 10240.00 MiB on device 0: cudaMalloc failed: out of memory

- cause: cuda-oom
  says: n-gpu-layers
  log: |-
    alloc_tensor_range: failed to allocate CUDA0 buffer of size 17179869184
    llama_model_load: error loading model: unable to allocate CUDA0 buffer

- cause: cuda-oom
  says: --ctx-size
  log: |-
    CUDA error: out of memory

- cause: all-reduce-allocator
  says: expandable_segments
  log: |-
    Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 'invalid argument'

- cause: shm-too-small
  says: 'ipc: host'
  log: |-
    NCCL WARN Error while creating shared memory segment /dev/shm/nccl-Xa1 (size 9637888)

- cause: shm-too-small
  says: 'ipc: host'
  log: |-
    NCCL WARN Call to posix_fallocate failed : No space left on device

- cause: shm-too-small
  says: 'ipc: host'
  log: |-
    RuntimeError: Insufficient space in /dev/shm: 160 MiB required, 64 MiB free.

- cause: no-nvidia-runtime
  says: nvidia-ctk runtime configure
  log: |-
    could not select device driver "nvidia" with capabilities: [[gpu]]

- cause: no-nvidia-runtime
  says: Container Toolkit
  log: |-
    could not select device driver "" with capabilities: [[gpu]]

- cause: no-nvidia-runtime
  says: Container Toolkit
  log: |-
    unknown or invalid runtime name: nvidia

- cause: cdi-unresolvable
  says: cdi generate
  log: |-
    CDI device injection failed: unresolvable CDI devices nvidia.com/gpu=all

- cause: cdi-unresolvable
  says: daemon.json
  log: |-
    could not select device driver "cdi" with capabilities: []

- cause: cdi-stale
  says: lists /usr/lib/x86_64-linux-gnu/libEGL_nvidia.so.580.173.02, which is gone
  log: |-
    error during container init: failed to fulfil mount request: open /usr/lib/x86_64-linux-gnu/libEGL_nvidia.so.580.173.02: no such file or directory

- cause: cdi-stale
  says: sudo nvidia-ctk cdi generate --output=/var/run/cdi/nvidia.yaml
  log: |-
    failed to fulfil mount request: open /usr/lib/wsl/drivers/nvtf.inf_amd64_f7df59a98b1aeb40/libcuda.so.1.1: no such file or directory

- cause: cdi-stale
  says: lists /run/nvidia-persistenced/socket,
  log: |-
    error mounting "/run/nvidia-persistenced/socket" to rootfs at "/run/nvidia-persistenced/socket": stat /run/nvidia-persistenced/socket: no such file or directory

- cause: cdi-stale
  says: lists /lib64/libEGL_nvidia.so.550.54.14,
  log: |-
    Error: crun: cannot stat `/lib64/libEGL_nvidia.so.550.54.14`: No such file or directory

- cause: cdi-stale
  says: lists /dev/dri/card0,
  log: |-
    CDI device injection failed: failed to inject devices: failed to stat CDI host device "/dev/dri/card0": no such file or directory

- cause: driver-mismatch
  says: Leave a running server alone
  log: |-
    nvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown

- cause: driver-mismatch
  says: reboot
  log: |-
    Failed to initialize NVML: Driver/library version mismatch

- cause: driver-too-old
  says: CUDA 13.0 or later
  log: |-
    nvidia-container-cli: requirement error: unsatisfied condition: cuda>=13.0, please update your driver

- cause: driver-too-old
  says: newer driver
  log: |-
    RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW

- cause: driver-too-old
  says: older CUDA
  log: |-
    RuntimeError: The NVIDIA driver on your system is too old (found version 12040).

- cause: driver-too-old
  says: newer driver
  log: |-
    ggml_cuda_init: failed to initialize CUDA: CUDA driver version is insufficient for CUDA runtime version

- cause: port-taken
  says: 'Port 8010 '
  log: |-
    Bind for 0.0.0.0:8010 failed: port is already allocated

- cause: port-taken
  says: 'Port 8010 '
  log: |-
    failed to bind host port for 127.0.0.1:8010:172.18.0.2:8000/tcp: address already in use

- cause: port-taken
  says: 'Port 8010 '
  log: |-
    failed to bind host port 127.0.0.1:8010/tcp: address already in use

- cause: port-taken
  says: 'Port 8010 '
  log: |-
    listen tcp4 0.0.0.0:8010: bind: address already in use

- cause: port-taken
  says: ss -ltnp
  log: |-
    OSError: [Errno 98] Address already in use

- cause: port-taken
  says: 'Port 8080 '
  log: |-
    srv start: couldn't bind HTTP server socket, hostname: 0.0.0.0, port: 8080

- cause: name-taken
  says: docker inspect 0123456789ab
  log: |-
    Conflict. The container name "/vllm-dual" is already in use by container "0123456789abcdef0123". You have to remove (or rename) that container

- cause: gated-model
  says: 'https://huggingface.co/google/gemma-3-27b-it,'
  log: |-
    huggingface_hub.errors.GatedRepoError: 401 Client Error.

    Cannot access gated repo for url https://huggingface.co/google/gemma-3-27b-it/resolve/main/config.json.

- cause: gated-model
  says: HF_TOKEN
  log: |-
    Cannot access gated repo for url

- cause: weights-missing
  says: at /models/qwen.
  log: |-
    HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/qwen'. Use `repo_type` argument if needed.

- cause: weights-missing
  says: at /models/qwen.
  log: |-
    RuntimeError: Cannot find any model weights with `/models/qwen`

- cause: weights-missing
  says: at /models/qwen.
  log: |-
    Value error, Invalid repository ID or local directory specified: '/models/qwen'.

- cause: weights-missing
  says: at /models/a.gguf.
  log: |-
    gguf_init_from_file: failed to open GGUF file '/models/a.gguf' (No such file or directory)
    llama_model_load: error loading model: failed

- cause: weights-corrupt
  says: club pull
  log: |-
    safetensors_rust.SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered

- cause: weights-corrupt
  says: 'delete /models/a.gguf,'
  log: |-
    llama_model_load: error loading model: tensor 'blk.3.ffn_up.weight' data is not within the file bounds, model is corrupted or incomplete
    srv load_model: failed to load model, '/models/a.gguf'

- cause: weights-corrupt
  says: damaged
  log: |-
    gguf_init_from_file_ptr: invalid magic characters: '<!DO', expected 'GGUF'

- cause: weights-corrupt
  says: damaged
  log: |-
    gguf_init_from_file_ptr: failed to read magic

- cause: model-load-failed
  says: '''qwen9'''
  log: |-
    llama_model_load: error loading model: unknown model architecture: 'qwen9'

- cause: model-load-failed
  says: newer llama.cpp
  log: |-
    srv load_model: failed to load model, '/models/a.gguf'

- cause: unknown-flag
  says: is --max-model-len
  log: |-
    vllm: error: unrecognized arguments: --max-model-lne 4096

- cause: unknown-flag
  says: needs quotes
  log: |-
    vllm: error: unrecognized arguments: stray

- cause: unknown-flag
  says: is --ctx-size
  log: |-
    error: invalid argument: --ctx-szie

- cause: bad-flag-value
  says: --dtype bfloat16
  log: |-
    vllm serve: error: argument --dtype: invalid choice: 'bfloat' (choose from 'auto', 'bfloat16', 'half')

- cause: bad-flag-value
  says: without --tensor-parallel-size
  log: |-
    vllm serve: error: argument --tensor-parallel-size/-tp: invalid int value: 'two'

- cause: bad-flag-value
  says: --cache-type-k q8_0
  log: |-
    error while handling argument "--cache-type-k": Unsupported cache type: q8

    usage:
      allowed values: f16, q8_0, q4_0

- cause: context-too-long
  says: --max-model-len 8192
  log: |-
    Value error, User-specified max_model_len (99999) is greater than the derived max_model_len (max_position_embeddings=8192.0 or model_max_length=None in model's config.json). To allow overriding this maximum, set

- cause: kv-type-unsupported
  says: --kv-cache-dtype auto
  log: |-
    ValueError("type fp8e4nv not supported in this architecture. The supported fp8 dtypes are ('fp8e4b15', 'fp8e5')")

- cause: kv-type-unsupported
  says: --kv-cache-dtype auto
  log: |-
    ValueError: fp8_e5m2 kv-cache is not supported with fp8 checkpoints.

- cause: kv-type-unsupported
  says: --kv-cache-dtype auto
  log: |-
    ValueError: FP8 KV cache is not supported by the Triton attention backend on NVIDIA GeForce RTX 3090

- cause: kv-type-unsupported
  says: 0.27.1 or later
  log: |-
    ValueError: Unknown TurboQuant cache dtype: 'auto'. Valid presets: turboquant_k8v4, turboquant_4bit_nc

- cause: block-too-large
  says: --max-num-batched-tokens 2096
  log: |-
    AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048).

- cause: block-too-large
  says: without --long-prefill-token-threshold
  log: |-
    assert self.scheduler_config.long_prefill_token_threshold >= block_size
    AssertionError

- cause: too-many-streams
  says: --max-num-seqs 100
  log: |-
    ValueError: max_num_seqs (128) exceeds available Mamba cache blocks (100). Each decode sequence requires one Mamba cache block

- cause: no-pinned-memory
  says: VLLM_WSL2_ENABLE_PIN_MEMORY=1
  log: |-
    RuntimeError: UVA is not available

- cause: cuda-fault
  says: club doctor
  log: |-
    torch.AcceleratorError: CUDA error: an illegal memory access was encountered

- cause: cuda-fault
  says: club doctor
  log: |-
    torch.AcceleratorError: CUDA error: unspecified launch failure

- cause: kv-type-unsupported
  says: --cache-type-v f16
  log: |-
    llama_init_from_model: V cache quantization requires flash_attn

- cause: kv-type-unsupported
  says: --cache-type-v f16
  log: |-
    quantized V cache was requested, but this requires Flash Attention

- cause: ninja-missing
  says: ninja-build
  log: |-
    FileNotFoundError: [Errno 2] No such file or directory: 'ninja'

- cause: host-oom
  says: MAX_JOBS=1
  log: |-
    Out of memory: Killed process 4242 (VLLM::Worker_TP) total-vm:91234kB

- cause: host-oom
  says: swap
  log: |-
    Out of memory: Killed process 4242 (llama-server) total-vm:91234kB

- cause: host-oom
  says: swap
  log: |-
    RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 68719476736 bytes.

- cause: host-oom
  says: --ctx-size
  log: |-
    ggml_aligned_malloc: insufficient memory (attempted to allocate 90000.00 MB)

- cause: host-oom
  says: --ctx-size
  log: |-
    ggml_backend_cpu_buffer_type_alloc_buffer: failed to allocate buffer of size 94371840000

- cause: host-oom
  says: 3.1 of 23.54 GiB
  log: |-
    ValueError: Available memory on node 0 (3.1/23.54 GiB) on startup is less than desired CPU memory utilization (0.92, 21.66 GiB).

- cause: gpu-lost
  says: do not retry
  log: |-
    NVRM: Xid (PCI:0000:01:00): 79, pid=1, GPU has fallen off the bus.

- cause: gpu-lost
  says: iommu=pt
  log: |-
    NVRM: Xid (PCI:0000:01:00): 154, GPU recovery action changed from 0x0 (None) to 0x2 (Node Reboot Required)

- cause: wsl-not-ready
  says: 'expandable_segments:False'
  log: |-
    RuntimeError: CUDA driver error: device not ready

- cause: lxc-cgroups
  says: no-cgroups = true
  log: |-
    nvidia-container-cli: mount error: failed to add device rules: bpf_prog_query(BPF_CGROUP_DEVICE) failed: operation not permitted

- cause: no-kernel-image
  says: image built for
  log: |-
    RuntimeError: CUDA error: no kernel image is available for execution on the device
