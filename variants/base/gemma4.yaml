description: What the Gemma 4 variants on vLLM share
image: vllm/vllm-openai:v0.25.1
gpus: {count: 2, min-memory: 23GiB}
files:
  # Quantized copies carry the template from before Google mended its tool loops.
  chat-template:
    model: google/gemma-4-31B-it@842da3794eaa0b77d5f08bae87a17459d91ff475
    file: chat_template.jinja
    sha256: ae53464bf3be25802b3a5b37def7fd89667067d7577049b3b2d74c4d8de4c6d4
    optional: true
args:
  # Gemma 4 needs Triton's attention, which has no FP8 cache on a 3090.
  kv-cache-dtype: auto
  # A step must hold a whole video, which is 2,496 tokens.
  max-num-batched-tokens: 4096
  enable-prefix-caching: true
  reasoning-parser: gemma4
  enable-auto-tool-choice: true
  tool-call-parser: gemma4
  chat-template: file:chat-template
  override-generation-config: {temperature: 1.0, top_p: 0.95, top_k: 64}
env:
  VLLM_WORKER_MULTIPROC_METHOD: spawn
  VLLM_NO_USAGE_STATS: 1
  NCCL_CUMEM_ENABLE: 0
  OMP_NUM_THREADS: 1
