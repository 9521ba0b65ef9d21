description: Nemotron 3 Puzzle 75B-A9B on two cards that do nothing else, 262K context, four streams
image: vllm/vllm-openai:v0.25.1
model: danielrmay/NVIDIA-Nemotron-Labs-3-Puzzle-75B-A9B-W4A16
model-dir: nemotron-3-puzzle-75b-w4a16
served-name: nemotron-3-puzzle-75b
container: vllm-nemotron3-75b-dual
port: 8096
gpus: {count: 2, min-memory: 23GiB}
args:
  max-model-len: 262144
  max-num-seqs: 4
  max-num-batched-tokens: 1024
  gpu-memory-utilization: 0.96
  kv-cache-memory-bytes: 820000000
  enable-expert-parallel: true
  mamba-backend: triton
  # The weights leave about 350 MiB a card. FP8's workspace, the prefix cache,
  # full CUDA graphs and custom all-reduce would each take that.
  kv-cache-dtype: int8_per_token_head
  enable-prefix-caching: false
  compilation-config: {cudagraph_mode: PIECEWISE, cudagraph_capture_sizes: [1, 2, 4]}
  disable-custom-all-reduce: true
  # transformers has no class for this model's config.
  trust-remote-code: true
  reasoning-parser: nemotron_v3
  enable-auto-tool-choice: true
  tool-call-parser: qwen3_coder
  default-chat-template-kwargs: {enable_thinking: true, force_nonempty_content: true}
  override-generation-config: {temperature: 1.0, top_p: 0.95}
env:
  PYTORCH_CUDA_ALLOC_CONF: garbage_collection_threshold:0.6,max_split_size_mb:128
  VLLM_USE_FLASHINFER_SAMPLER: 0
  VLLM_WORKER_MULTIPROC_METHOD: spawn
  VLLM_NO_USAGE_STATS: 1
  NCCL_CUMEM_ENABLE: 0
  OMP_NUM_THREADS: 1
measured:
  - rig: two RTX 3090s
    engine: a vLLM nightly build
    by: MIkamal88, in club-3090
    note: the pool is approximate
    figures: {decode-tps: 87, total-tps-at-4-streams: 241, pool-tokens: 278000}
  - rig: another two RTX 3090s
    engine: vLLM v0.24.0
    by: club-3090
    note: thinking off
    figures: {prose-tps: 46, code-tps: 49}
