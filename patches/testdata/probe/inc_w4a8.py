"""Builds AutoRound layers, and notes the activation type that Marlin's multiplication is given."""

import os
from unittest.mock import patch

import torch
from vllm.model_executor.kernels.linear.mixed_precision import marlin
from vllm.model_executor.layers.quantization import auto_gptq
from vllm.model_executor.layers.quantization.inc.config_parser import INCLayerConfig
from vllm.model_executor.layers.quantization.inc.schemes import inc_wna16_linear
from without_gpu import without_gpu


def observe() -> dict[str, str]:
    return {
        "four bits": activations(bits=4, group_size=128, switch="int8"),
        "eight bits": activations(bits=8, group_size=128, switch="int8"),
        "ungrouped": activations(bits=4, group_size=-1, switch="int8"),
        "switch off": activations(bits=4, group_size=128, switch=None),
    }


def activations(bits: int, group_size: int, switch: str | None) -> str:
    config = INCLayerConfig(
        bits=bits,
        group_size=group_size,
        sym=True,
        packing_format="auto_round:auto_gptq",
        backend="auto",
        data_type="int",
        quantized=True,
    )
    with (
        without_gpu(),
        patch.dict(os.environ, {"VLLM_MARLIN_INPUT_DTYPE": switch} if switch else {}),
        patch.object(inc_wna16_linear, "check_marlin_supported", return_value=True),
        patch.object(auto_gptq, "verify_marlin_supported"),
        patch.object(auto_gptq, "choose_mp_linear_kernel", return_value=marlin.MarlinLinearKernel),
        patch.object(marlin, "apply_gptq_marlin_linear") as multiply,
    ):
        scheme, layer = inc_wna16_linear.INCWNA16LinearScheme(config), torch.nn.Module()
        scheme.create_weights(layer, 256, [64], 256, 64, torch.bfloat16, weight_loader=None)
        scheme.process_weights_after_loading(layer)
        scheme.apply_weights(layer, torch.ones(1, 256))
    return str(multiply.call_args.kwargs["input_dtype"])
