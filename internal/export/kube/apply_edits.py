"""Usage: apply_edits.py EDITS COMMAND...

Edits the installed modules, then becomes COMMAND. Unless every anchor occurs exactly once, it does neither.
"""

import importlib.util
import json
import os
import sys
from pathlib import Path


def locate(file: str) -> Path:
    package, _, rest = file.partition("/")
    spec = importlib.util.find_spec(package)
    for folder in (spec and spec.submodule_search_locations) or []:
        if Path(folder, rest).is_file():
            return Path(folder, rest)
    sys.exit(f"club: this image has no {file} to patch")


def main() -> None:
    sources: dict[Path, bytes] = {}
    for edit in json.loads(Path(sys.argv[1]).read_bytes()):
        path, anchor = locate(edit["file"]), edit["find"].encode()
        source = sources.get(path) or path.read_bytes()
        if anchor not in source or source.find(anchor) != source.rfind(anchor):
            sys.exit(
                f"club: the patch {edit['patch']} does not apply: {path} must have its anchor exactly once"
            )
        sources[path] = source.replace(anchor, edit["replace"].encode())
    for path, source in sources.items():
        for stale in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
            stale.unlink()
        # An installer may have hard-linked the file, so it is replaced and not rewritten.
        path.unlink()
        path.write_bytes(source)
        print(f"club: patched {path}", flush=True)
    os.execvp(sys.argv[2], sys.argv[2:])


if __name__ == "__main__":
    main()
