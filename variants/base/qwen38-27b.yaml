description: What the Qwen3.8-27B variants share
extends: base/qwen
image: vllm/vllm-openai:v0.29.0
served-name: qwen3.8-27b
gpus: {count: 2, min-memory: 23GiB}
# The replacement template has no record on Qwen3.8.
files: {chat-template: null}
args:
  chat-template: null
  quantization: null
  dtype: bfloat16
  max-model-len: 262144
  max-num-seqs: 2
  gpu-memory-utilization: 0.9
  max-num-batched-tokens: 8192
  long-prefill-token-threshold: 4096
  mamba-cache-mode: align
  mamba-block-size: 8192
  prefix-match-unit: 16
  tool-call-parser: qwen3_xml
  override-generation-config: {temperature: 1.0}
env:
  VLLM_USE_FLASHINFER_SAMPLER: 0
