"""Usage: check_includes.py FILE...

Checks that #include lines follow the directions in which the project's folders may depend.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A folder may include these, and whatever these may. "include" is the public header.
DEPENDS_ON = {
    "include": [],
    "platform": [],
    "core": ["include", "platform"],
    "expr": ["core"],
    "io": ["core"],
    "edit": ["io"],
    "store": ["report"],
    "verify": ["expr"],
    "wire": ["expr"],
    "display": ["core"],
    "speed": ["core"],
    "client": ["io", "speed", "verify", "wire"],
    "sweep": ["client", "report"],
    "lab": ["client", "report"],
    "doctor": ["client", "report"],
    "report": ["display", "io", "speed"],
    "worker": ["wire"],
    "cpu": ["worker"],
    "mat": ["io"],
    "cuda": ["worker"],
    "cli": ["include"],
    "mex": ["include"],
    "ui": ["include"],
}


def reachable_from(layer: str) -> set[str]:
    return {layer}.union(*map(reachable_from, DEPENDS_ON[layer]))


def layer_of(path: Path) -> str:
    parts = path.relative_to(ROOT).parts
    return parts[1] if parts[0] == "app" else parts[0]


def resolve(name: str, includer: Path) -> Path | None:
    """The project's file that an #include names, or None for someone else's."""
    for folder in (includer.parent, ROOT / "include", ROOT / "app", ROOT):
        candidate = (folder / name).resolve()
        if candidate.is_file() and candidate.is_relative_to(ROOT):
            return candidate
    return None


def faults_in(path: Path) -> Iterator[str]:
    layer = layer_of(path)
    if layer not in DEPENDS_ON:
        yield f"{path}: add the folder {layer} to {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
        target = resolve(match[1], path) if match else None
        if not match or not target:
            continue
        if layer_of(target) not in reachable_from(layer):
            yield f"{path}:{number}: {layer} must not depend on {layer_of(target)} ({match[1]})"
        elif target.is_relative_to(ROOT / "app") and target != ROOT / "app" / match[1]:
            yield f'{path}:{number}: write "{target.relative_to(ROOT / "app")}"'


def main() -> int:
    faults = [fault for name in sys.argv[1:] for fault in faults_in(Path(name).resolve())]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
