description: A tiny chat model on llama.cpp, to try club without a GPU
status: stable
engine: llama.cpp
image: ghcr.io/ggml-org/llama.cpp:server-b10108
model: unsloth/SmolLM2-135M-Instruct-GGUF
model-file: SmolLM2-135M-Instruct-Q8_0.gguf
model-dir: smollm2-135m-instruct
served-name: smollm2-135m-instruct
container: llamacpp-smollm2-cpu
port: 8030
gpus:
  count: 0
args:
  # Shared out among the streams: 4,096 tokens each.
  ctx-size: 8192
  parallel: 2
  jinja: true
  metrics: true
  # A model this small loops without a penalty.
  repeat-penalty: 1.1
verify:
  # Only for speed: at the default sizes the gate takes minutes on a CPU.
  essay-tokens: 200
  recall-tokens: 400
  skip: [tools, reasoning]
