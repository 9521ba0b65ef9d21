"""Runs the parts of vLLM that the named patches touch, and prints what they do as JSON.

The Go tests run this once on the stock source and once on the patched, and judge the two.
"""

import json
import sys
from importlib import import_module

# vLLM 0.25.0 does without this video decoder, but fails where it is installed without FFmpeg.
sys.modules["torchcodec"] = None  # type: ignore[assignment]

seen = {name: import_module(name.replace("-", "_")).observe() for name in sys.argv[1:]}
print(json.dumps({"version": import_module("vllm").__version__, **seen}))
