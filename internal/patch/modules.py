"""Describes, as JSON, the modules that Python would import for the paths given as arguments.

It imports none of them: importing vLLM takes a long time, and memory on the cards.
"""

import base64
import importlib.machinery
import importlib.metadata
import importlib.util
import json
import sys


def find(file: str) -> importlib.machinery.ModuleSpec | None:
    name, *parts = file.removesuffix(".py").removesuffix("/__init__").split("/")
    spec = importlib.util.find_spec(name)
    for part in parts:
        if spec is None or spec.submodule_search_locations is None:
            return None
        # A bare name keeps a namespace package from looking for its parent, which is not imported.
        spec = importlib.machinery.PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec


def describe(spec: importlib.machinery.ModuleSpec) -> dict[str, object]:
    if not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
        return {"path": spec.origin, "problem": "is not loaded from its source"}
    source = spec.loader.get_data(spec.loader.path)
    module: dict[str, object] = {"path": spec.origin, "source": base64.b64encode(source).decode()}
    try:
        if spec.loader.get_code(spec.name) != compile(
            source, spec.loader.path, "exec", dont_inherit=True
        ):
            module["problem"] = "is loaded from stale bytecode"
    except SyntaxError as error:
        module["problem"] = f"does not compile: {error}"
    return module


def version() -> str:
    try:
        return importlib.metadata.version("vllm")
    except importlib.metadata.PackageNotFoundError:
        return ""


def main() -> None:
    # The vllm command does not look in the working folder, as "python -c" does.
    sys.path = [entry for entry in sys.path if entry]
    modules = {file: describe(spec) for file in sys.argv[1:] if (spec := find(file))}
    print(json.dumps({"version": version(), "modules": modules}))


if __name__ == "__main__":
    main()
