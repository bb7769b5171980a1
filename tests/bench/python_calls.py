"""The Python package: the time of a whole call, and the copies that it makes of a large input."""

import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gpuarith
import numpy as np
from gpuarith_api import Array
from measuring import Setting, print_heading, print_row, wall_ms

CALLS = 500


def print_times(title: str, work: Callable[[], object]) -> None:
    gpuarith.close()
    times = []
    for _ in range(CALLS + 1):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1e3)
    print_row(title, times[0], statistics.median(times[1:]), float(np.percentile(times[1:], 99)))


def resident_bytes(kind: str) -> int:
    return 1024 * int(re.findall(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def print_copies(title: str, array: Array) -> None:
    work = partial(gpuarith.run, "A(1)", A=array, device="cpu")
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident_bytes("VmRSS")
    ms = wall_ms(work)
    copies = (resident_bytes("VmHWM") - before) / array.nbytes
    print_row(title, ms, wall_ms(lambda: np.array(array, np.float32, order="C")), copies)


def report(setting: Setting) -> None:
    print_heading("Python, 64×64, in ms", "Call", "First", "Median", "99th percentile")
    for dtype in setting.dtypes:
        a, b = np.random.default_rng(1).standard_normal((2, 64, 64)).astype(dtype)
        judge = partial(gpuarith.judge, "A * B", A=a, B=b)
        print_times(f"`judge` of a right product, {dtype}", partial(judge, a @ b))
        print_times(f"`judge` of a wrong product, {dtype}", partial(judge, a[:, :-1] @ b[:-1]))
    print_times("`run` on the CPU", partial(gpuarith.run, "A * B", A=a, B=b, device="cpu"))

    n = setting.size
    print_heading(f"Python, a {n}×{n} float32 input", "Layout", "ms", "NumPy's copy, ms", "Copies")
    large = np.ones((n, n), np.float32)
    print_copies("C order", large)
    print_copies("Fortran order", large.T)
    print_copies("Every other column", np.ones((n, 2 * n), np.float32)[:, ::2])
    print_copies("Big-endian", large.astype(">f4"))
