description: What every Qwen variant on vLLM shares
image: vllm/vllm-openai:v0.25.1
files:
  # club-3090 found that the model's own template breaks agent loops and
  # rejects the "developer" role.
  chat-template:
    model: froggeric/Qwen-Fixed-Chat-Templates@23a40b0bd4d197c31d39e3c442fd2cd6100b3971
    file: chat_template.jinja
    sha256: d203f3342d8a7f8474dd55563eece3a26e71b21c6f667c9db9c93b762b3bf997
    optional: true
args:
  quantization: auto_round
  dtype: float16
  kv-cache-dtype: fp8_e4m3
  gpu-memory-utilization: 0.92
  trust-remote-code: true
  enable-chunked-prefill: true
  enable-prefix-caching: true
  reasoning-parser: qwen3
  enable-auto-tool-choice: true
  tool-call-parser: qwen3_coder
  chat-template: file:chat-template
  default-chat-template-kwargs: {enable_thinking: false}
  override-generation-config: {temperature: 0.6, top_p: 0.95, top_k: 20}
env:
  VLLM_WORKER_MULTIPROC_METHOD: spawn
  VLLM_NO_USAGE_STATS: 1
  NCCL_CUMEM_ENABLE: 0
  OMP_NUM_THREADS: 1
