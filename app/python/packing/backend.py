"""Usage: backend.py BUILD_FOLDER OUTPUT_FOLDER

Packs a wheel from what is built, and prints its name. The public functions are the hooks of
PEP 517, through which pip builds first.
"""

import base64
import hashlib
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from bundling import bundle
from licences import write_licences

ROOT = Path(__file__).resolve().parents[3]
VERSION = re.findall(r'GA_VERSION "(.*)"', (ROOT / "include/gpuarith.h").read_text("utf-8"))[0]
NAME = f"gpuarith-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: gpuarith
Version: {VERSION}
Summary: Judges CPU and GPU results against a high-precision reference
License: The CPU worker and FFTW are under the GPL. See licenses/NOTICE.
Requires-Python: >=3.10
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

{(ROOT / "docs/python.md").read_text("utf-8")}"""
# It runs wherever the C library is at least as new as the one that it was built with.
GLIBC = "_".join(platform.libc_ver()[1].split(".")[:2])
TAG = f"py3-none-manylinux_{GLIBC}_{platform.machine()}"


def _write_metadata(folder: Path) -> Path:
    info = folder / f"{NAME}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(METADATA, "utf-8")
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: gpuarith\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    return info


def _write_archive(tree: Path, record: Path, wheel: Path) -> None:
    lines = []
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, tree.rglob("*"))):
            content = file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            lines.append(f"{file.relative_to(tree)},sha256={digest.decode()},{len(content)}\n")
            archive.write(file, file.relative_to(tree))
        record.write_text("".join(lines) + f"{record.relative_to(tree)},,\n")
        archive.write(record, record.relative_to(tree))


def _pack(build: Path, output: Path) -> str:
    name = f"{NAME}-{TAG}.whl"
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "app/python/gpuarith", tree / "gpuarith", ignore=ignored)
        bundled = bundle(build, tree / "gpuarith/native")
        info = _write_metadata(tree)
        write_licences(bundled, info / "licenses")
        _write_archive(tree, info / "RECORD", Path(folder, name))
        output.mkdir(parents=True, exist_ok=True)
        shutil.move(Path(folder, name), output / name)
    return name


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [] if shutil.which("patchelf") else ["patchelf"]


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    return _write_metadata(Path(metadata_directory)).name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    build = ROOT / "build/wheel"
    if subprocess.call([ROOT / "scripts/lib/build_for_wheel.sh", build, "--for-this-machine"]):
        sys.exit(1)  # it has said why, and a traceback would bury that
    return _pack(build, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The latest commit, which is also the source that the GPL asks for beside a wheel."""
    archive = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as folder:
        info = Path(folder, "PKG-INFO")
        info.write_text(METADATA, "utf-8")
        options = [f"--prefix={NAME}/", f"--add-file={info}", f"--output={archive}"]
        subprocess.check_call(["git", "archive", *options, "HEAD"], cwd=ROOT)
    return archive.name


if __name__ == "__main__":
    print(_pack(Path(sys.argv[1]), Path(sys.argv[2])))
