"""Usage: check_layers.py FILE... | check_layers.py --objects BUILD_FOLDER

Checks that each folder uses only the layers below it: by its #include lines or, with --objects, by
the symbols that its compiled files need. The public header declares every layer's functions, so
only the symbols show a call upwards through it.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_PATH = ["include", "app/common", "app/lib", "app/workers", "app", "cuda", "resources"]

# Each stack lists its layers from the bottom. The folders of one layer do not use each other.
COMMON = [f"app/common/{name}" for name in ("platform", "core", "ops", "expr", "script", "wire")]
LIBRARY = (
    "io speed display | edit devices | run | verify | report | sweep lab | workspace"
    " | request doctor | array_call"
)
FEATURES = "persistence import sheet script compare timing sweep lab devices help"


def layers(folder: str, names: str) -> list[list[str]]:
    return [[f"{folder}/{name}" for name in layer.split()] for layer in names.split("|")]


BASE = [["include"], *([folder] for folder in COMMON)]
STACKS = [
    [*BASE, *layers("app/lib", LIBRARY)],
    [*BASE, *layers("app/workers", "runtime | cpu | reference"), ["app/workers"]],
    [*BASE, ["app/workers/runtime"], ["cuda"]],
    [*BASE, ["app/workers/mat"]],
    [["include"], *layers("app/ui", f"common | session | {FEATURES} | shell"), ["app/ui"]],
    [["include"], ["app/cli", "app/mex"]],
]
FOLDERS = sorted({folder for stack in STACKS for layer in stack for folder in layer}, reverse=True)


def may_use(user: str, used: str) -> bool:
    def height(folder: str, stack: list[list[str]]) -> int | None:
        return next((i for i, layer in enumerate(stack) if folder in layer), None)

    heights = ((height(user, stack), height(used, stack)) for stack in STACKS)
    return user == used or any(a is not None and b is not None and a > b for a, b in heights)


def folder_of(path: Path) -> str | None:
    return next((folder for folder in FOLDERS if path.is_relative_to(ROOT / folder)), None)


def resolve(name: str, includer: Path) -> Path | None:
    """The project's file that an #include names, or None for someone else's."""
    folders = (includer.parent, *(ROOT / folder for folder in INCLUDE_PATH))
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def include_faults(path: Path) -> Iterator[str]:
    user = folder_of(path)
    if not user:
        yield f"{path}: add its folder to {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = re.match(r'\s*#\s*include\s*"(.+?)"', line)
        target = resolve(match[1], path) if match else None
        used = folder_of(target.resolve()) if target else None
        if used and not may_use(user, used):
            yield f"{path}:{number}: {user} must not depend on {used}"


def objects_in(build: Path) -> Iterator[tuple[Path, Path]]:
    """Each compiled file of the product, with its source."""
    for makefile in [*build.glob("app/**/Makefile*"), *build.glob("cuda/Makefile")]:
        for made, source in re.findall(r"^(\S+\.o): (\S+)", makefile.read_text(), flags=re.M):
            paths = (makefile.parent / made).resolve(), (makefile.parent / source).resolve()
            if paths[0].is_file() and folder_of(paths[1]):
                yield paths


def symbol_faults(build: Path) -> Iterator[str]:
    definers: dict[str, set[str]] = {}
    needs: list[tuple[Path, str]] = []
    for made, source in objects_in(build):
        listing = subprocess.check_output(["nm", "--extern-only", "--demangle", made], text=True)
        for kind, symbol in re.findall(r"^[0-9a-f ]+ ([UTDBR]) (.*)", listing, flags=re.M):
            if kind == "U":
                needs.append((source, symbol))
            else:
                definers.setdefault(symbol, set()).add(str(folder_of(source)))
    if "ga_run" not in definers:
        yield f"{build}: the library's compiled files were not found"
    for source, symbol in needs:
        user = str(folder_of(source))
        used = definers.get(symbol, set())
        # A front end can only link to what the library exports.
        is_public = not may_use(user, COMMON[0]) and user != COMMON[0] and symbol.startswith("ga_")
        if used and not is_public and not any(may_use(user, folder) for folder in used):
            yield f"{source}: {user} must not use {symbol} from {min(used)}"


def main() -> int:
    if sys.argv[1:2] == ["--objects"]:
        faults = list(symbol_faults(Path(sys.argv[2])))
    else:
        faults = [fault for name in sys.argv[1:] for fault in include_faults(Path(name).resolve())]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
