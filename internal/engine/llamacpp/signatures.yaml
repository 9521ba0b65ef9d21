# CONTRIBUTING.md explains the keys. An entry with only patterns adds them
# to its cause in internal/diagnose/signatures.yaml.

- cause: cuda-oom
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
  patterns:
    - Killed process \d+ \(llama-server
    - 'ggml_aligned_malloc: insufficient memory'
    - 'cpu_buffer_type_alloc_buffer: failed to allocate'

- cause: port-taken
  patterns:
    - couldn't bind HTTP server socket

- cause: weights-missing
  patterns:
    - failed to open GGUF file(?:\s'(?P<path>[^']+)')?

- cause: weights-corrupt
  patterns:
    - data is not within the file bounds
    - invalid magic characters
    - failed to read magic

- cause: model-load-failed # llama.cpp says why on an earlier line, if it knows
  patterns:
    - 'llama_model_load: error loading model: (?P<reason>.+)'
    - failed to load model, '
  summary: llama.cpp could not load the model{{with .Found.reason}} ({{.}}){{end}}.
  remedy: a new architecture or quantization needs a newer llama.cpp; otherwise delete the file, then {{.Pull}}

- cause: unknown-flag
  patterns:
    - 'error: invalid argument: (?P<flags>-\S+)'

- cause: bad-flag-value
  patterns:
    - 'error while handling argument "--?(?P<flag>[\w-]+)": (?P<reason>.*?(?:: ''?(?P<value>[^\s'']+)''?)?)\s*$'

- cause: kv-type-unsupported
  patterns:
    - V cache quantization requires flash_attn
    - quantized V cache (?:was requested|requires flash_attn)
  summary: A quantized V cache needs flash attention, which is off.
  remedy: turn flash-attn on, or use another type; {{.Set "cache-type-v" "f16"}}
