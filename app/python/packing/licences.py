"""The licences of what a wheel holds, from the packages of Debian or Ubuntu that it came from."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

COMPILED_IN = ("libxxhash-dev", "libfast-float-dev", "libdragonbox-dev")
COMMON_LICENCES = Path("/usr/share/common-licenses")
NOTICE = """\
gpuarith-worker-cpu links FFTW, which is under the GNU General Public License, version 2 or later.
Whoever passes this wheel on must therefore do so on the GPL's terms, with the source of gpuarith
and of the GPL and LGPL libraries below. `apt-get source NAME=VERSION` fetches the latter.

libgpuarith, which Python loads, links nothing under the plain GPL. The wheel holds none of
NVIDIA's shared libraries. A CUDA worker has CUB compiled in (BSD 3-clause, copyright Duane Merrill
and NVIDIA Corporation).

These came from the system on which the wheel was built. Only their names and search paths were
changed. Each source package has a file of its licences in this folder.

"""


def _query(*arguments: str) -> str:
    """Empty if the system does not know."""
    if not shutil.which("dpkg-query"):
        return ""
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _package_of(file: Path) -> str:
    """A package may list under /lib what is found under /usr/lib."""
    return _query("--search", f"*{str(file).removeprefix('/usr')}").partition(": ")[0]


def _copy_licence(package: str, folder: Path) -> str | None:
    """Gives the source package and its version."""
    source = package and _query("--show", "-f", "${source:Package}=${source:Version}", package)
    file = Path("/usr/share/doc", package.partition(":")[0], "copyright")
    if not source or not file.exists():
        return None
    shutil.copyfile(file, folder / f"{source.partition('=')[0]}.copyright")
    for name in set(re.findall(r"common-licenses/([\w.-]*\w)", file.read_text(errors="replace"))):
        if (COMMON_LICENCES / name).exists():
            shutil.copyfile(COMMON_LICENCES / name, folder / name)
    return source


def write_licences(bundled: dict[str, Path], folder: Path) -> None:
    folder.mkdir()
    lines = []
    for name, file in sorted(bundled.items()):
        source = _copy_licence(_package_of(file), folder)
        lines.append(f"{name}: {source or f'from {file}, whose licence was not found'}\n")
        if not source:
            print(f"Add the licence of {file} before you pass this wheel on.", file=sys.stderr)
    sources = filter(None, (_copy_licence(package, folder) for package in COMPILED_IN))
    lines += [f"compiled in: {source}\n" for source in sources]
    (folder / "NOTICE").write_text(NOTICE + "".join(lines), "utf-8")
