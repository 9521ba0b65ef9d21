format: 1
why: >-
  With MTP and prefix caching on a hybrid model, vLLM drops the last matched block of attention but
  not of recurrent state, which may be built on rejected drafts. Replies and tool calls then go wrong
  without an error.
upstream: https://github.com/vllm-project/vllm/pull/48375
versions: {from: 0.24.0, to: 0.29.0}
newest: >-
  vLLM 0.35.0 has rewritten the lookup and drops no block. From 0.26.0 a hit no longer runs past the
  attention cache, but corruption is still reported (pull request 57128), and the source does not
  show whether it is cured.
edits:
  # The bound serves both searches: by whole blocks, and by prefix-match-unit. From 0.26.0
  # it lies a block short of the attention hit, so a reused prompt may prefill one more chunk.
  - file: vllm/v1/core/single_type_kv_cache_manager.py
    find: |2
              assert pcp_world_size == 1, "PCP not support mamba now."
    after: |2
              if drop_eagle_block:
                  # club: state in the last block may be built on rejected drafts.
                  # Only the last match holds state, so lower the bound; do not pop.
                  max_length = max(max_length - kv_cache_spec.block_size, 0)
