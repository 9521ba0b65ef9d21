"""Gives command lines to the installed vLLM's parser, for the tests that hold club to it.

It reads a JSON list of {"words", "whole"}: what follows `vllm serve`, and whether the flags must
also agree with one another. It writes to the file that its argument names a list of the parser's
complaints, with "" for each line that it accepts.
"""

import contextlib
import io
import json
import sys
from importlib import import_module
from pathlib import Path

from vllm_flags import build_parsers


def main() -> None:
    root, _ = build_parsers()
    serve = import_module("vllm.entrypoints.cli.serve").ServeSubcommand()
    verdicts = []
    for line in json.load(sys.stdin):
        said = io.StringIO()
        try:
            with contextlib.redirect_stderr(said), contextlib.redirect_stdout(said):
                args = root.parse_args(["serve", *line["words"]])
                if line["whole"]:
                    args.chat_template = None  # a path in the container
                    serve.validate(args)
            verdicts.append("")
        except SystemExit as stop:
            verdicts.append(said.getvalue().strip().splitlines()[-1] if stop.code else "")
        except Exception as error:  # noqa: BLE001 (any of them stops the engine)
            verdicts.append(repr(error))
    Path(sys.argv[1]).write_text(json.dumps(verdicts))


if __name__ == "__main__":
    main()
