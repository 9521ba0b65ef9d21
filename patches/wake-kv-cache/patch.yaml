format: 1
why: >-
  With an FP8, NVFP4 or per-token-head KV cache, a hybrid model cannot wake from sleep: vLLM takes a list
  of tensors for one, and requests then hang while /health says 200. Waking also resets calibrated KV
  scales to 1.0, though sleep at level 1 keeps them with the weights. This clears each tensor and leaves
  the scales. club adds it for --park.
upstream: https://github.com/vllm-project/vllm/issues/41564
versions: {from: 0.24.0, to: 0.28.0}
fixed-in: 0.29.0
newest: >-
  vLLM 0.27.0 mends the hang, and 0.29.0 neither resets the scales nor clears the cache.
edits:
  - file: vllm/v1/worker/gpu_model_runner.py
    find: |2
          def post_kv_cache_wake_up(self) -> None:
              self.init_fp8_kv_scales()
    replace: |2
          @torch.inference_mode()
          def post_kv_cache_wake_up(self) -> None:
              """club: clear the new cache, in which a Mamba layer has a list of tensors."""
              if not is_quantized_kv_cache(self.cache_config.cache_dtype):
                  return
              for entry in getattr(self, "kv_caches", []):
                  for tensor in entry if isinstance(entry, (list, tuple)) else [entry]:
                      if tensor is not None:
                          tensor.zero_()
