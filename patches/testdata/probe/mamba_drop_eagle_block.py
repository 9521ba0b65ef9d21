"""Prefills one prompt through vLLM's cache manager, and asks how much of it others may reuse."""

from types import SimpleNamespace

import torch
from vllm.sampling_params import SamplingParams
from vllm.utils.hashing import sha256
from vllm.v1.core.kv_cache_manager import KVCacheManager
from vllm.v1.core.kv_cache_utils import get_request_block_hasher, init_none_hash
from vllm.v1.core.sched.scheduler import Scheduler
from vllm.v1.core.single_type_kv_cache_manager import MambaManager
from vllm.v1.kv_cache_interface import FullAttentionSpec, KVCacheConfig, KVCacheGroupSpec, MambaSpec
from vllm.v1.request import Request

BLOCK = 1600
CHUNK = 4096
PROMPT = 20_100


def observe() -> dict[str, dict[str, int]]:
    init_none_hash(sha256)
    seen = {
        "no drafter": reuse(shared=6_500, unit=BLOCK, drafter=False),
        "branch": reuse(shared=6_500, unit=BLOCK),
        "later branch": reuse(shared=8_100, unit=BLOCK),
        "next turn": reuse(shared=PROMPT, unit=BLOCK),
    }
    if getattr(MambaManager, "supports_fine_grained_hash_lookup", False):
        seen["fine later branch"] = reuse(shared=8_100, unit=16)
        seen["fine next turn"] = reuse(shared=PROMPT, unit=16)
    return seen


def reuse(shared: int, unit: int, drafter: bool = True) -> dict[str, int]:
    """The tokens that a second prompt skips, and those that its attention blocks have room for."""
    manager = hybrid_manager(unit, drafter)
    prefill(manager, request("first", list(range(PROMPT)), unit), unit, drafter)
    second = request("second", list(range(shared)) + [0] * 4_000, unit)
    blocks, hit, *_ = manager.get_computed_blocks(second)
    return {"hit": hit, "attention": len(blocks.blocks[0]) * BLOCK}


def hybrid_manager(unit: int, drafter: bool) -> KVCacheManager:
    attention = FullAttentionSpec(block_size=BLOCK, num_kv_heads=1, head_size=1, dtype=torch.half)
    state = MambaSpec(
        block_size=BLOCK,
        shapes=((1,),),
        dtypes=(torch.half,),
        mamba_cache_mode="align",
        num_speculative_blocks=3 if drafter else 0,
    )
    groups = [KVCacheGroupSpec(["attention"], attention), KVCacheGroupSpec(["state"], state)]
    config = KVCacheConfig(num_blocks=200, kv_cache_tensors=[], kv_cache_groups=groups)
    # Keep every state, as "vllm serve" does for a hybrid model with MTP.
    config.prefix_cache_retention_interval = None
    return KVCacheManager(
        config, 2 * PROMPT, scheduler_block_size=BLOCK, hash_block_size=unit, use_eagle=drafter
    )


def request(name: str, tokens: list[int], unit: int) -> Request:
    hasher = get_request_block_hasher(unit, sha256)
    return Request(name, tokens, SamplingParams(max_tokens=1), None, block_hasher=hasher)


def prefill(manager: KVCacheManager, prompt: Request, unit: int, drafter: bool) -> None:
    """State is saved only where a chunk ends, so the scheduler's own rule cuts the chunks."""
    scheduler = SimpleNamespace(
        cache_config=SimpleNamespace(block_size=BLOCK),
        scheduler_config=SimpleNamespace(long_prefill_token_threshold=CHUNK),
        max_num_scheduled_tokens=CHUNK,
        use_eagle=drafter,
        hash_block_size=unit,
        mamba_partial_cache_hit=unit < BLOCK,
        mamba_has_prefill_checkpoint_blocks=False,
    )
    while left := PROMPT - prompt.num_computed_tokens:
        chunk = Scheduler._mamba_block_aligned_split(scheduler, prompt, min(left, CHUNK))
        if manager.allocate_slots(prompt, chunk) is None:
            raise RuntimeError("the cache is too small for the prompt")
        prompt.num_computed_tokens += chunk
        manager.new_step_starts()
    manager.free(prompt)
