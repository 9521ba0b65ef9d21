"""Loads weights with signed scales into Marlin, and compares what it would compute with."""

from unittest.mock import patch

import torch
from vllm.model_executor.kernels.linear.mixed_precision import marlin
from vllm.model_executor.layers.quantization.utils import quant_utils
from vllm.model_executor.parameter import GroupQuantScaleParameter, PackedvLLMParameter
from vllm.scalar_type import scalar_types
from without_gpu import without_gpu

INT4 = scalar_types.uint4b8


def observe() -> dict[str, dict[str, int | str]]:
    torch.manual_seed(1)
    with without_gpu():
        return {
            "gptq": load(),
            "several slices": load(inputs=1280, outputs=7168),
            "transposed": load(transposed=True),
            "act-order": load(act_order=True),
            "ungrouped": load(group_size=-1),
            "16-bit activations": load(activations=torch.bfloat16),
            "asymmetric": load(zero_points=True),
        }


def load(
    inputs: int = 512,
    outputs: int = 64,
    group_size: int = 128,
    activations: torch.dtype = torch.int8,
    transposed: bool = False,
    act_order: bool = False,
    zero_points: bool = False,
) -> dict[str, int | str]:
    shape = (inputs, outputs)
    groups = torch.arange(inputs) // (inputs if group_size == -1 else group_size)
    if act_order:
        groups = groups[torch.randperm(inputs)]
    q = torch.randint(16, shape, dtype=torch.int32)
    scales = torch.randn(int(groups.max()) + 1, outputs, dtype=torch.bfloat16)

    layer = checkpoint_layer(q, scales, groups, transposed)
    config = marlin.MPLinearLayerConfig(
        full_weight_shape=shape,
        partition_weight_shape=shape,
        weight_type=scalar_types.uint4 if zero_points else INT4,
        act_type=activations,
        group_size=group_size,
        zero_points=zero_points,
        has_g_idx=act_order,
    )
    kernel = marlin.MarlinLinearKernel(config, "qweight", "scales", "qzeros", "g_idx")
    to_integers = marlin.marlin_act_int8_process_scales
    with patch.object(marlin, "marlin_act_int8_process_scales", wraps=to_integers) as spy:
        try:
            kernel.process_weights_after_loading(layer)
        except (AssertionError, ValueError) as error:
            return {"refusal": str(error)}

    loaded_q = quant_utils.unpack_quantized_values_into_int32(layer.qweight.data, INT4)
    loaded_scales = spy.call_args.args[0] if spy.called else layer.scales.data
    before = (q - 8) * scales[groups].float()
    after = (loaded_q - 8) * loaded_scales[groups].float()
    lowest = (q == 0) & (scales[groups] < 0)
    return {
        "misread": int((layer.scales.view(torch.int16) < 0).sum()) if spy.called else 0,
        "lowest": int(lowest.sum()),
        "clamped": int((lowest & (after == before * 7 / 8)).sum()),
        "changed": int((after != before).sum()),
    }


def checkpoint_layer(
    q: torch.Tensor, scales: torch.Tensor, groups: torch.Tensor, transposed: bool
) -> torch.nn.Module:
    """GPTQ stores inputs by outputs; compressed-tensors stores the transpose."""
    words, scales = quant_utils.pack_quantized_values_into_int32(q, INT4), scales.clone()
    if transposed:
        words, scales = words.t().contiguous(), scales.t().contiguous()
    dim = int(transposed)
    layout = {"input_dim": dim, "output_dim": 1 - dim, "weight_loader": None}
    layer = torch.nn.Module()
    layer.qweight = PackedvLLMParameter(data=words, packed_dim=dim, packed_factor=8, **layout)
    layer.scales = GroupQuantScaleParameter(data=scales, **layout)
    layer.g_idx = torch.nn.Parameter(groups.int(), requires_grad=False)
    return layer
