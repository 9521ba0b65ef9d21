description: Gemma 4 12B in eight bits on one card under llama.cpp, 262K context
engine: llama.cpp
image: ghcr.io/ggml-org/llama.cpp:server-cuda-b10236
model: unsloth/gemma-4-12b-it-GGUF
model-file: gemma-4-12b-it-UD-Q8_K_XL.gguf
served-name: gemma-4-12b
container: llamacpp-gemma4-12b-single
port: 8069
gpus: {count: 1, min-memory: 22GiB}
args:
  ctx-size: 262144
  # Early files give half the model's context, and llama.cpp would hold it to that.
  override-kv: gemma4.context_length=int:262144
  batch-size: 2048
  ubatch-size: 512
  n-gpu-layers: 99
  flash-attn: "on"
  parallel: 1
  cache-type-k: q8_0
  cache-type-v: q8_0
  jinja: true
  reasoning: "off"
  reasoning-format: deepseek
  temp: 1.0
  top-p: 0.95
  top-k: 64
  min-p: 0
measured:
  - rig: one RTX 3090
    engine: a llama.cpp build of June 2026
    by: club-3090
    figures: {decode-tps: 51}
