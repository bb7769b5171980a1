"""The CPU device beside NumPy or SciPy and plain OpenMP loops, all into reused buffers where the
peer allows it."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.linalg
from gpuarith_api import Array
from measuring import Setting, median_of, print_heading, print_row, wall_ms

Work = Callable[[], object]


def build_loops(dtype: str) -> ctypes.CDLL:
    real = "float" if dtype == "float32" else "double"
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, f"loops-{real}.so")
        flags = ["-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", f"-DREAL={real}"]
        source = Path(__file__).with_name("plain_loops.c")
        subprocess.run(["cc", *flags, source, "-o", library, "-lm"], check=True)
        return ctypes.CDLL(str(library))


def cases(arrays: dict[str, Array]) -> list[tuple[str, Work | None, Work | None]]:
    """Expression, NumPy or SciPy, OpenMP."""
    a, b, c, column, small = (arrays[name] for name in "ABCbS")
    out = np.empty_like(a)
    loops = build_loops(a.dtype.name)
    side = 3 * len(small)

    def loop(name: str, first: Array = a) -> Work:
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in (out, first, b, c)]
        return lambda: getattr(loops, name)(ctypes.c_int64(len(first)), *pointers)

    def solve() -> object:
        return scipy.linalg.lu_solve(scipy.linalg.lu_factor(a, check_finite=False), column)

    return [
        ("A + B", lambda: np.add(a, b, out=out), loop("add")),
        ("2*A + B.*C - sin(A)", lambda: np.subtract(2 * a + b * c, np.sin(a), out), loop("chain")),
        ("sum(A,'all')", a.sum, loop("sum_all")),
        ("sum(A,1)", lambda: a.sum(0), loop("sum_columns")),
        ("sum(A,2)", lambda: a.sum(1), loop("sum_rows")),
        ("A'", None, loop("transpose")),
        (f"resize(S,{side},{side})", None, loop("enlarge", small)),
        ("fft2(A)", lambda: scipy.fft.fft2(a, workers=-1), None),
        ("A \\ b", solve, None),
        ("A * B", lambda: np.matmul(a, b, out=out), None),
    ]


def report_dtype(setting: Setting, dtype: str) -> None:
    arrays = setting.inputs(dtype)
    held = {name: setting.library.matrix(array) for name, array in arrays.items()}

    def ours(expression: str) -> float:
        return median_of(lambda: setting.library.run(expression, held, "cpu").wall_ms)

    print_heading(
        f"On the CPU, {dtype} (ms)",
        *("Work", "gpuarith", "NumPy or SciPy", "OpenMP loop", "Best peer ÷ gpuarith"),
    )
    for expression, *works in cases(arrays):
        ms = ours(expression)
        peers = [wall_ms(work) if work else None for work in works]
        best = min(peer for peer in peers if peer)
        print_row(f"`{expression}`", ms, *peers, f"{best / ms:.2f}")


def report(setting: Setting) -> None:
    for dtype in setting.dtypes:
        report_dtype(setting, dtype)
