# Combinations known to go wrong. A rule holds when each fact under "when" matches its regular
# expression, and the engine's version is in "versions" or cannot be told. rules.go lists the facts.
# "silent" rules are refused unless named in --allow, a "note" is only said by "club up", and the others warn.

- name: turboquant-speculative
  silent: true
  when: {args.kv-cache-dtype: ^turboquant, drafter: ., patch-set: ^no$}
  problem: TurboQuant KV with speculative decoding gives repetition and garbage on long prompts, while every health signal is green
  remedy: add --set speculative-config=null, or use --set kv-cache-dtype=fp8_e4m3
  sources: [vllm-project/vllm#53180, vllm-project/vllm#52475]
  newest: 0.35.0 shows no sign of a fix

- name: turboquant-workspace
  when: {args.kv-cache-dtype: ^turboquant}
  versions: {to: 0.23.999}
  only-if-version-known: true
  problem: TurboQuant KV in this version fails an assertion on prompts over about 4K tokens
  remedy: use vLLM 0.27.1 or later
  sources: [vllm-project/vllm#44053]
  newest: fixed in 0.24.0

- name: mtp-prefix-cache
  silent: true
  when: {hybrid: ^yes$, drafter: mtp|eagle, prefix-cache: ^yes$, patch.mamba-drop-eagle-block: ^$}
  problem: MTP with prefix caching silently corrupts a hybrid model's recurrent state, and tool calls then go wrong until a restart
  remedy: use a variant with the patch mamba-drop-eagle-block, such as dual-agents, or add --set enable-prefix-caching=false
  sources: [vllm-project/vllm#48375]
  newest: 0.26.0 ends one cause and 0.35.0 rewrites the lookup, but corruption is still reported (vllm-project/vllm#57128)

- name: mtp-async-scheduling
  when: {drafter: mtp, prefix-cache: ^yes$, async-scheduling: ^yes$}
  versions: {from: 0.27.1, to: 0.27.1}
  only-if-version-known: true
  problem: MTP with prefix caching and async scheduling has caused GPU faults (Xid 13 and 31) in this version
  remedy: add --set async-scheduling=false
  sources: [noonghunna/club-3090#1052]
  newest: the source of 0.35.0 does not tell

- name: mtp-under-load
  note: true
  when: {hybrid: ^yes$, drafter: mtp}
  problem: MTP can crash this model under load
  remedy: if it does, add --set speculative-config=null
  sources: [vllm-project/vllm#50021]

- name: no-prefix-cache
  note: true
  when: {model: '(?i)qwen3\.6-27b', cards: '^[2-9]$', prefix-cache: ^no$, patch.mamba-drop-eagle-block: ^$}
  problem: the prefix cache is off, so agents, which resend long prompts, wait about 7 times as long for a first token
  remedy: dual-agents has it on, with 142K context on two cards
  sources: [measured by club-3090]

- name: int8-autoround
  silent: true
  when: {env.VLLM_MARLIN_INPUT_DTYPE: ^int8$, autoround: ^yes$}
  unless: {patch.inc-w4a8: ., patch.negscale-fold: .}
  problem: int8 activations on AutoRound weights need both W4A8 patches; without inc-w4a8 they are ignored, and with it alone replies are garbage
  remedy: 'write "patches: [inc-w4a8, negscale-fold]" in the variant, or remove VLLM_MARLIN_INPUT_DTYPE'
  sources: [vllm-project/vllm#48904, vllm-project/vllm#48905]
  newest: never fixed; 0.34.0 removed the int8 path, and refuses the variable

- name: auto-round-elsewhere
  when: {args.quantization: ^auto_round$, autoround: ^no$}
  problem: quantization auto_round works only because AutoRound weights override it, and these are not such weights
  remedy: add --set quantization=null
  sources: [vllm/config/model.py]

- name: empty-marlin-dtype
  when: {empty.VLLM_MARLIN_INPUT_DTYPE: .}
  problem: an empty VLLM_MARLIN_INPUT_DTYPE crashes vLLM
  remedy: remove the variable instead, with null as its value in the variant
  sources: [sshJerry/llama-server-scripts]

- name: single-card-agents
  when: {model: '(?i)qwen3\.6-27b', cards: ^1$, card-gib: ^2\d$}
  problem: on one 24 GB card this model has run out of memory at 21K to 26K tokens of accumulated agent context
  remedy: for long agent sessions use two cards, or llamacpp-single
  sources: [noonghunna/club-3090#41]

- name: turboquant-small-cards
  when: {args.kv-cache-dtype: ^turboquant_3bit, card-gib: ^(1\d|20)$}
  problem: three-bit KV needs more memory for activations than 20 GB cards have left
  remedy: add --set kv-cache-dtype=fp8_e4m3 --set gpu-memory-utilization=0.82
  sources: [noonghunna/club-3090#47]
