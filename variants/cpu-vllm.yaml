description: A tiny chat model on vLLM's CPU build, to try club with vLLM without a GPU
status: stable
engine: vllm
image: vllm/vllm-openai-cpu:v0.25.1
model: HuggingFaceTB/SmolLM2-135M-Instruct
served-name: smollm2-135m-instruct
container: vllm-smollm2-cpu
port: 8031
gpus:
  count: 0
args:
  max-model-len: 4096
  max-num-seqs: 2
  # Most processors only emulate bfloat16.
  dtype: float32
  # Left alone, vLLM takes most of the machine's memory for its cache.
  kv-cache-memory-bytes: 536870912
  enforce-eager: true
  # A model this small loops without a penalty.
  override-generation-config: {repetition_penalty: 1.1}
  speculative-config: {method: ngram, num_speculative_tokens: 3, prompt_lookup_max: 4}
env:
  # Even in eager mode, vLLM would compile its sampler at every boot.
  TORCH_COMPILE_DISABLE: "1"
verify:
  # Only for speed: at the default sizes the gate takes minutes on a CPU.
  essay-tokens: 150
  recall-tokens: 400
  skip: [tools, reasoning]
