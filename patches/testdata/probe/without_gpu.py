"""Stands in for the few calls that need a card or a process group."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import torch
from vllm.model_executor import parameter
from vllm.model_executor.kernels.linear.mixed_precision import marlin


@contextmanager
def without_gpu() -> Iterator[None]:
    """Marlin's tiling of weights and scales is left out, so both stay readable."""
    with (
        patch.object(parameter, "get_tensor_model_parallel_rank", return_value=0),
        patch.object(parameter, "get_tensor_model_parallel_world_size", return_value=1),
        patch.object(marlin.MarlinLinearKernel, "can_implement", return_value=(True, None)),
        patch.object(marlin, "marlin_make_workspace_new"),
        patch.object(marlin.ops, "gptq_marlin_repack", unchanged),
        patch.object(marlin, "marlin_permute_scales", unchanged),
    ):
        yield


def unchanged(tensor: torch.Tensor, **_: object) -> torch.Tensor:
    return tensor
