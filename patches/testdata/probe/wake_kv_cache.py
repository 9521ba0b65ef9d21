"""Wakes a runner whose FP8 cache is full of leftovers, and whose scales are calibrated."""

from types import SimpleNamespace

import torch
from vllm.model_executor.layers.attention import Attention
from vllm.v1.worker.gpu_model_runner import GPUModelRunner


def observe() -> dict[str, dict[str, object]]:
    return {"plain": wake(hybrid=False), "hybrid": wake(hybrid=True)}


def wake(hybrid: bool) -> dict[str, object]:
    layer = Attention.__new__(Attention)
    layer._k_scale, layer._v_scale = torch.tensor(0.5), torch.tensor(0.25)
    cache = torch.ones(3)
    runner = GPUModelRunner.__new__(GPUModelRunner)
    runner.cache_config = SimpleNamespace(cache_dtype="fp8")
    runner.compilation_config = SimpleNamespace(static_forward_context={"attention": layer})
    runner.kv_caches = [[cache[0], cache[1]], cache[2]] if hybrid else list(cache)
    try:
        runner.post_kv_cache_wake_up()
    except AttributeError as error:
        return {"error": str(error)}
    return {"cleared": not cache.any(), "k": layer._k_scale.item(), "v": layer._v_scale.item()}
