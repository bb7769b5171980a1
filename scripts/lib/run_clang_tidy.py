"""Usage: run_clang_tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on all cores, giving each file the flags that qmake's Makefiles give it.
"""

import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def read_variables(makefile: Path) -> dict[str, list[str]]:
    text = makefile.read_text().replace("\\\n", " ")
    wanted = r"^(CFLAGS|CXXFLAGS|DEFINES|INCPATH|SOURCES) *=(.*)$"
    return {name: shlex.split(value) for name, value in re.findall(wanted, text, re.MULTILINE)}


def include_flag(folder: Path) -> str:
    """Findings in headers count only where the headers are ours."""
    is_ours = folder.is_relative_to(ROOT) and not folder.is_relative_to(ROOT / "build")
    return f"-I{folder}" if is_ours else f"-isystem{folder}"


def flags_by_source(build: Path) -> dict[Path, list[str]]:
    flags = {}
    for makefile in build.rglob("Makefile*"):
        variables = read_variables(makefile)
        for source in variables.get("SOURCES", []):
            language = variables["CFLAGS" if source.endswith(".c") else "CXXFLAGS"]
            flags[(makefile.parent / source).resolve()] = [
                include_flag((makefile.parent / flag[2:]).resolve()) if flag[:2] == "-I" else flag
                for flag in language + variables["DEFINES"] + variables["INCPATH"]
                if flag.startswith(("-I", "-D", "-std", "-isystem", "/", "-fopenmp", "-fPIC", "-m"))
            ]
    return flags


def is_clean(source: Path, flags: list[str] | None) -> bool:
    if flags is None:
        print(f"{source}: not checked, because this machine's build does not include it")
        return True
    done = subprocess.run(
        ["clang-tidy", "--quiet", source, "--", *flags], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    flags = flags_by_source(Path(sys.argv[1]))
    sources = [Path(name).resolve() for name in sys.argv[2:]]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda source: is_clean(source, flags.get(source)), sources))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
