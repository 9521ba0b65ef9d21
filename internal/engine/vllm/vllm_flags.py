"""Prints the flags of the installed vLLM's `serve` command, and what it loads, as a JSON catalog.

It runs in any vLLM image, without a GPU or a network, so it leans on few of vLLM's internals:
a flag's type is found by offering values to its converter.
"""

from __future__ import annotations

import argparse
import contextlib
import inspect
import json
import os
import sys
from importlib import import_module
from typing import Any, Literal, Union, get_args, get_origin

# A type, with a value that none of the types after it takes.
PROBES = {"text": "some text", "json": "{}", "number": "1.5", "size": "1k", "integer": "1"}
SPECIAL_WORDS = ["", "None", "auto"]
# For an AutoRound checkpoint vLLM puts "inc" in their place before it looks the name up.
UNLISTED = {"quantization": ["auto_round", "auto-round"]}
COUNTS: dict[object, tuple[int, int]] = {None: (1, 1), "?": (0, 1), "*": (0, -1), "+": (1, -1)}


def build_parsers() -> tuple[Any, Any]:
    """Returns the parsers of `vllm` and of `vllm serve`."""
    platforms: Any = import_module("vllm.platforms")
    if platforms.current_platform.is_unspecified():
        # The defaults need some platform, and a few choices name its device.
        platforms.current_platform = import_module("vllm.platforms.cpu").CpuPlatform()
        platforms.current_platform.device_type = "cuda"
    serve = import_module("vllm.entrypoints.cli.serve")
    root = serve.FlexibleArgumentParser(prog="vllm")
    return root, serve.ServeSubcommand().subparser_init(root.add_subparsers(dest="subparser"))


def convert(action: argparse.Action, word: str) -> object:
    return action.type(word) if callable(action.type) else word


def takes(action: argparse.Action, word: str) -> bool:
    try:
        value = convert(action, word)
    except Exception:  # noqa: BLE001 (converters raise all kinds)
        return False
    return action.choices is None or value in action.choices


def describe(action: argparse.Action) -> dict[str, object]:
    least, most = (action.nargs,) * 2 if isinstance(action.nargs, int) else COUNTS[action.nargs]
    flag: dict[str, object] = {
        "names": [name[2:] for name in action.option_strings if name.startswith("--")],
        "short": [name[1:] for name in action.option_strings if not name.startswith("--")],
        "min": least,
        "max": most,
    }
    if most == 0:
        return flag
    if action.choices is not None:
        flag["choices"] = [str(c) for c in action.choices if takes(action, str(c))]
        with contextlib.suppress(Exception):
            flag["loose"] = convert(action, "A-B") == "a_b"
    elif names := registered_names(action.dest):
        flag |= {"choices": names, "open": True}
    elif config := config_class(action):
        flag |= {"type": "json", "keys": keys_of(config)}
        flag["loose"] = action.dest == "speculative_config" and mends_speculative_keys()
    elif takes(action, PROBES["text"]):
        return flag
    else:
        flag["type"] = next((name for name, word in PROBES.items() if takes(action, word)), "")
    special = [word for word in SPECIAL_WORDS if takes(action, word)]
    flag["also"] = special + UNLISTED.get(action.dest, [])
    return flag


def registered_names(dest: str) -> list[str]:
    """Returns the names that vLLM looks a value up in after parsing, if this version tells."""
    with contextlib.suppress(ImportError, AttributeError):
        if dest == "tool_call_parser":
            return sorted(import_module("vllm.tool_parsers").ToolParserManager.list_registered())
        if dest == "reasoning_parser":
            return sorted(import_module("vllm.reasoning").ReasoningParserManager.list_registered())
        if dest == "quantization":
            methods = import_module("vllm.model_executor.layers.quantization")
            return sorted(methods.QUANTIZATION_METHODS)
    return []


def config_class(action: argparse.Action) -> type | None:
    """Returns the dataclass that a JSON value becomes."""
    if action.dest == "speculative_config":
        # It is parsed as plain JSON, and built once the model is known.
        return getattr(import_module("vllm.config"), "SpeculativeConfig", None)
    held: list[object] = [action.type]
    for item in held:
        if isinstance(item, type) and hasattr(item, "__pydantic_fields__"):
            return item
        held += getattr(item, "__defaults__", None) or ()
        held += [cell.cell_contents for cell in getattr(item, "__closure__", None) or ()]
    return None


def mends_speculative_keys() -> bool:
    """Returns whether num-speculative-tokens will do for num_speculative_tokens."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        build = import_module("vllm.engine.arg_utils").EngineArgs.create_speculative_config
        return ".replace(" in inspect.getsource(build)
    return True


def keys_of(config: Any) -> dict[str, list[str]]:  # noqa: ANN401
    """Returns each key with its choices, or nothing if other keys may pass too."""
    if getattr(config, "__pydantic_config__", {}).get("extra") != "forbid":
        return {}
    validators = config.__pydantic_decorators__
    if any(v.info.mode != "after" for v in validators.model_validators.values()):
        return {}
    rewritten = {name for v in validators.field_validators.values() for name in v.info.fields}
    return {
        field.alias or name: [] if rewritten & {name, "*"} else literals(field.annotation) or []
        for name, field in config.__pydantic_fields__.items()
    }


def literals(hint: object) -> list[str] | None:
    """Returns the strings that a type allows, or None if it allows more than a list of them."""
    if hint is type(None):
        return []
    members = get_args(hint)
    if get_origin(hint) is Literal and all(isinstance(member, str) for member in members):
        return list(members)
    if get_origin(hint) is not Union:
        return None
    parts = [literals(member) for member in members]
    return None if None in parts else [word for part in parts for word in part or []]


def loads() -> dict[str, object]:
    """Returns the kinds of model that this version loads, or nothing if it does not tell."""
    with contextlib.suppress(Exception):  # the flags are worth having without it
        registry = import_module("vllm.model_executor.models.registry").ModelRegistry
        own = import_module("vllm.transformers_utils.config")._CONFIG_REGISTRY
        common = import_module("transformers.models.auto.configuration_auto").CONFIG_MAPPING_NAMES
        methods = import_module("vllm.model_executor.layers.quantization")
        return {
            "architectures": sorted(registry.get_supported_archs()),
            "model_types": sorted({*own, *common}),
            "quantizations": {
                name: methods.get_quantization_config(name).get_min_capability() / 10
                for name in methods.QUANTIZATION_METHODS
                if name not in methods.DEPRECATED_QUANTIZATION_METHODS
            },
        }
    return {}


def main() -> None:
    # vLLM logs to standard output.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answer:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        _, parser = build_parsers()
        named = [a for a in parser._actions if any(s.startswith("--") for s in a.option_strings)]
        flags = [describe(action) for action in named]
        json.dump({"abbreviates": parser.allow_abbrev, "flags": flags, "loads": loads()}, answer)


if __name__ == "__main__":
    main()
