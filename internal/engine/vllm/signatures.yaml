# CONTRIBUTING.md explains the keys. An entry with only patterns adds them
# to its cause in internal/diagnose/signatures.yaml.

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
    - 'CUDA Error: out of memory at \S*cumem_allocator'
  # PyTorch's advice on expandable segments crashes custom all-reduce.
  omit: If reserved but unallocated memory is large.*
  summary: >-
    A card ran out of memory{{if .Loading}} while the weights were loading{{else if .Loaded}} after the weights had loaded{{end}}.
  remedy: >-
    {{if .Loading}}use smaller weights or more cards (tensor-parallel-size); see the variants with: club list
    {{- else}}{{if not .Loaded}}if the weights were still loading, use smaller ones or more cards; otherwise {{end -}}
    run fewer streams and fewer batched tokens at once;
    {{.Set "max-num-seqs" (.Half (.Arg "max-num-seqs") 2) "max-num-batched-tokens" (.Half (.Arg "max-num-batched-tokens") 2048)}}{{end}}

- cause: host-oom
  patterns:
    - Killed process \d+ \((?:VLLM::|vllm|pt_main_thread|cicc)
    - "DefaultCPUAllocator: can't allocate memory"

- cause: host-oom # on the CPU
  patterns:
    - Available memory on node \d+ \((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\) on .* is less than
  summary: Only {{.Found.free}} of {{.Found.total}} GiB of RAM were free, less than the engine asks for.
  remedy: close other programs, or lower kv-cache-memory-bytes, VLLM_CPU_KVCACHE_SPACE or gpu-memory-utilization, whichever is set

- cause: all-reduce-allocator
  patterns: ['custom_all_reduce\.cuh:\d+ .invalid argument']
  summary: Custom all-reduce could not share memory between the cards, as happens with expandable segments.
  remedy: >-
    take expandable_segments out of PYTORCH_CUDA_ALLOC_CONF; if it is not there, go without custom all-reduce; {{.OverPCIe}}

- cause: weights-missing
  patterns:
    - Repo id must be in the form(?:.*?':\s'(?P<path>[^']+)')?
    - Cannot find any model weights(?:\swith `(?P<path>[^`]+)`)?
    - "Invalid repository ID or local directory specified(?:: '(?P<path>[^'{]+)')?"

- cause: weights-corrupt
  patterns:
    - Error while deserializing header

- cause: unknown-flag
  patterns:
    - 'unrecognized arguments: (?P<flags>.*)'

- cause: bad-flag-value
  patterns:
    - 'argument (?:-[\w-]+/)?--(?P<flag>[\w-]+)(?:/-[\w-]+)?: invalid choice: ''?(?P<value>[^'']*)'
    - 'error: argument (?:-[\w-]+/)?--(?P<flag>[\w-]+)(?:/-[\w-]+)?: (?P<reason>.+)'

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

- cause: kv-type-unsupported
  patterns: ["Unknown TurboQuant cache dtype: 'auto'"]
  summary: vLLM 0.25 and 0.26 cannot make a TurboQuant cache for this model.
  remedy: >-
    use vLLM 0.27.1 or later{{if .Launch}} with --image IMAGE{{end}}, or another type;
    {{.Set "kv-cache-dtype" "fp8_e4m3"}}

- cause: block-too-large
  patterns: ['block_size \((?P<block>\d+)\) must be <= max_num_batched_tokens']
  summary: With the prefix cache, a batch must hold one of this model's blocks, of {{.Found.block}} tokens.
  remedy: allow a larger batch; {{.Set "max-num-batched-tokens" .Found.block}}

- cause: block-too-large # The assertion has no message, so only its code tells.
  patterns: ['assert self\.scheduler_config\.long_prefill_token_threshold >= block_size']
  summary: With the prefix cache, long-prefill-token-threshold must not be under this model's block size.
  remedy: go without the threshold; {{.Set "long-prefill-token-threshold" "null"}}

- cause: too-many-streams
  patterns: ['max_num_seqs \((?P<asked>\d+)\) exceeds available Mamba cache blocks \((?P<fits>\d+)\)']
  summary: Each of {{.Found.asked}} streams needs a block of the KV cache, which has {{.Found.fits}}.
  remedy: allow fewer streams; {{.Set "max-num-seqs" .Found.fits}}

- cause: no-pinned-memory
  patterns: ['RuntimeError: UVA is not available']
  summary: The engine needs pinned memory, which under WSL2 it uses only if told to.
  remedy: >-
    allow it (this takes vLLM 0.24 or later, and an old WSL needs "wsl --update");
    {{.Env "VLLM_WSL2_ENABLE_PIN_MEMORY=1"}}

- cause: cuda-fault
  vague: true
  patterns:
    - 'CUDA error: an illegal memory access was encountered'
    - 'CUDA error: unspecified launch failure'
  summary: >-
    The engine's code faulted on a card.
    {{- if and .Serving (or (not .Launch) (.Arg "speculative-config"))}}
    One known cause is MTP under load, on a hybrid model such as Qwen3.6 (vllm-project/vllm#50021).{{end}}
  remedy: >-
    {{if and .Serving (or (not .Launch) (.Arg "speculative-config"))}}go without a drafter
    {{- if ne (.Arg "async-scheduling") "false"}}
    (or keep it and turn async-scheduling off, which ends some of these crashes){{end}};
    {{.Set "speculative-config" "null"}}
    {{- else}}if it happens again, undo any overclock, search vLLM's issues for the traceback,
    and run: club doctor{{end}}

- cause: ninja-missing
  patterns: ["No such file or directory: 'ninja'"]
  summary: vLLM compiles kernels with ninja, which is not installed.
  remedy: 'install it where vLLM runs (in the image, if that is a container): apt-get install ninja-build'
