"""Usage: check_links.py BUILD_FOLDER

Checks that each product is free of the libraries that the design keeps away from it: MATLAB
brings its own BLAS, FFTW and OpenMP, the window must start with no driver, and FFTW's licence
rules out linking it beside CUDA.
"""

import re
import subprocess
import sys
from pathlib import Path

# How each shows: as a shared library, or by its symbols when linked statically.
SIGNS = {
    "BLAS": r"\blib(openblas|blas|lapack)|\b(cblas|LAPACKE|openblas)_",
    "FFTW": r"\blibfftw|\bfftw[fl]?_",
    "OpenMP": r"\blibg?omp\b|\bGOMP_",
    "HDF5": r"\blib(hdf5|matio)|\bMat_",
    "CUDA": r"\blib(cuda|cublas|cufft|cusolver|nvrtc)|\b(cuda|cublas|cufft)[A-Z]",
}
FORBIDDEN = {
    "lib/libgpuarith.so": list(SIGNS),
    "mex/gpuarith.mex": list(SIGNS),
    "bin/gpuarith": list(SIGNS),
    "bin/gpuarith-cli": list(SIGNS),
    "bin/gpuarith-worker-cpu": ["CUDA"],
    "bin/gpuarith-worker-cuda": ["BLAS", "FFTW"],
}
OPTIONAL = {"bin/gpuarith-worker-cuda", "mex/gpuarith.mex"}


def libraries_and_symbols(product: Path) -> str:
    """Direct links only: what Qt's or Octave's own libraries load is not ours to choose. But all
    that libgpuarith loads lands in MATLAB."""
    libraries = ["ldd"] if product.suffix == ".so" else ["readelf", "--dynamic"]
    commands = (libraries, ["nm", "--extern-only"])
    return "".join(subprocess.check_output([*command, product], text=True) for command in commands)


def main() -> int:
    build = Path(sys.argv[1])
    status = 0
    for name, libraries in FORBIDDEN.items():
        if name in OPTIONAL and not (build / name).exists():
            continue
        listing = libraries_and_symbols(build / name)
        for library in libraries:
            if found := re.search(SIGNS[library], listing):
                print(f"{name} must not link {library}, but has {found[0]}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
