"""Copies the library and the workers into one folder, with the shared libraries that they need."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

LIBRARY = "lib/libgpuarith.so.0"
CPU_WORKER = "bin/gpuarith-worker-cpu"
CUDA_WORKER = "bin/gpuarith-worker-cuda"
# Every system has these, and a process must not have two of one.
OF_THE_SYSTEM = re.compile(r"lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+)\.so|.*ld-linux")
# NVIDIA's wheels, on which PyTorch, CuPy and JAX depend, have one folder from CUDA 13 on. Before,
# each library had its own.
NVIDIA_FOLDERS = "cuda_runtime cufft cublas cusolver cusparse cuda_nvrtc cuda_cupti nvjitlink"


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def _needs(binary: Path) -> dict[str, Path]:
    """All that the loader would load for it, but for the system's own."""
    if not binary.exists():
        sys.exit(f"{binary} has not been built.")
    found = re.findall(r"^\s*(\S+) => (.+?)(?: \(0x\w+\))?$", _output("ldd", binary), re.M)
    if missing := [name for name, path in found if path == "not found"]:
        sys.exit(f"{binary} needs {', '.join(missing)}, which cannot be found.")
    return {name: Path(path).resolve() for name, path in found if not OF_THE_SYSTEM.match(name)}


def _own_name(name: str) -> str:
    """The loader goes by name, and would hand our copy of libcrypto to Python's ssl module."""
    return name.replace(".so", "-gpuarith.so", 1)


def _cuda_search_path(worker: Path) -> list[str]:
    """The toolkit of the build, NVIDIA's wheels, a conda environment, then the usual toolkit."""
    major = re.findall(r"libcudart\.so\.(\d+)", _output("patchelf", "--print-needed", worker))[0]
    return [
        *_output("patchelf", "--print-rpath", worker).strip().split(":"),
        *(f"$ORIGIN/../../nvidia/{name}/lib" for name in [f"cu{major}", *NVIDIA_FOLDERS.split()]),
        "$ORIGIN/../../../..",
        f"/usr/local/cuda-{major}/lib64",
        "/usr/local/cuda/lib64",
    ]


def _redirect(binary: Path, bundled: dict[str, Path], search_path: list[str]) -> None:
    """One kind of change at a time: an old patchelf spoils a file with more."""
    needed = [
        name for name in _output("patchelf", "--print-needed", binary).split() if name in bundled
    ]
    if needed:
        changes = (word for name in needed for word in ("--replace-needed", name, _own_name(name)))
        _output("patchelf", *changes, binary)
    _output("patchelf", "--set-rpath", ":".join(filter(None, ["$ORIGIN", *search_path])), binary)


def _copy(source: Path, target: Path) -> Path:
    shutil.copyfile(source, target)
    target.chmod(0o755)
    return target


def bundle(build: Path, folder: Path) -> dict[str, Path]:
    """Gives the files of other projects that it has copied, by their new names.

    Nothing is copied for the CUDA worker's sake, so none of NVIDIA's libraries is.
    """
    bundled = _needs(build / LIBRARY) | _needs(build / CPU_WORKER)
    folder.mkdir()
    for name, source in bundled.items():
        copy = _copy(source, folder / _own_name(name))
        _output("patchelf", "--set-soname", copy.name, copy)
        _redirect(copy, bundled, [])
    for product in (LIBRARY, CPU_WORKER, CUDA_WORKER):
        if (build / product).exists():
            copy = _copy(build / product, folder / Path(product).name)
            _output("strip", "--strip-unneeded", copy)
            _redirect(copy, bundled, _cuda_search_path(copy) if product == CUDA_WORKER else [])
    return {_own_name(name): source for name, source in bundled.items()}
