description: Qwen3.6-27B on one card under llama.cpp, 200K context
engine: llama.cpp
image: ghcr.io/ggml-org/llama.cpp:server-cuda-b10236
model: unsloth/Qwen3.6-27B-MTP-GGUF
model-file: Qwen3.6-27B-Q4_K_M.gguf
served-name: qwen3.6-27b
container: llamacpp-qwen36-27b-single
port: 8020
gpus: {count: 1, min-memory: 22GiB}
args:
  ctx-size: 200000
  batch-size: 4096
  ubatch-size: 512
  n-gpu-layers: 99
  flash-attn: "on"
  parallel: 1
  cache-type-k: q4_0
  cache-type-v: q4_0
  spec-type: draft-mtp
  spec-draft-n-max: 2
  jinja: true
  reasoning: "off"
  reasoning-format: deepseek
  # As the vLLM variants sample. Left alone, llama.cpp runs hotter and adds a min-p of 0.05.
  temp: 0.6
  top-p: 0.95
  top-k: 20
  min-p: 0
measured:
  - rig: one RTX 3090
    engine: llama.cpp build 9246
    by: club-3090
    figures: {prose-tps: 50, code-tps: 59, gb-a-card: 22.4}
