"""The race on the CPU: gpuarith's kernel time against NumPy or SciPy and plain OpenMP loops, which
write into reused buffers where they can. The contestants take turns, and each keeps its minimum."""

import ctypes
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.fft
from gpuarith_api import Array, Library
from measuring import print_heading, print_row

from racing.entries import Row

Work = Callable[[], Any]

ROUNDS = 3
TURN_MS = 15.0
PAUSE_S = 0.004  # lets the last contestant's threads stop spinning
BEHIND = 1.1
WORST_ROWS = 20

# Where NumPy can write into `out`. The other entries allocate, as their `array_peer` does.
INTO_BUFFER: dict[str, Callable[..., Any]] = {
    "sum of two": lambda out, a, b: np.add(a, b, out),
    "minus a row": lambda out, a, r: np.subtract(a, r, out),
    "times a column": lambda out, a, c: np.multiply(a, c, out),
    "outer sum": lambda out, c, r: np.add(c, r, out),
    "differences": lambda out, a: np.subtract(a[1:], a[:-1], out),
    "side by side": lambda out, a, b: np.concatenate((a, b), 1, out),
    "transpose": lambda out, a: np.positive(a.T, out),
    "plus a transpose": lambda out, a, t: np.add(a, t.T, out),
    "plus its transpose": lambda out, a: np.add(a, a.T, out),
    "column sums": lambda out, a: a.sum(0, out=out[0]),
    "row sums": lambda out, a: a.sum(1, out=out[:, 0]),
    "column maxima": lambda out, a: a.max(0, out=out[0]),
    "row minima": lambda out, a: a.min(1, out=out[:, 0]),
    "row means": lambda out, a: a.mean(1, out=out[:, 0]),
    "column products": lambda out, a: a.prod(0, out=out[0]),
    "product": lambda out, a, b: np.matmul(a, b, out),
    "matrix times vector": lambda out, a, r: np.matmul(a, r[0], out[:, 0]),
    "Gram matrix": lambda out, a: np.matmul(a.T, a, out),
}


# With SciPy's transforms, which keep float32 and use every core.
TRANSFORMS = ["fft", "fft2", "rfft2", "irfft2"]
FFT = SimpleNamespace(**{n: partial(getattr(scipy.fft, n), workers=-1) for n in TRANSFORMS})
NUMPY = SimpleNamespace(**vars(np) | {"fft": FFT})


@dataclass(frozen=True)
class Result:
    row: Row
    ms: dict[str, float]  # by contestant
    disagreeing: list[str]

    @property
    def ratio(self) -> float:
        return min(ms for name, ms in self.ms.items() if name != "gpuarith") / self.ms["gpuarith"]


@cache
def build_loops(dtype: str) -> ctypes.CDLL:
    real = {"float32": "float", "float64": "double"}[dtype]
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, f"loops-{real}.so")
        flags = ["-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", f"-DREAL={real}"]
        source = Path(__file__).parents[1] / "plain_loops.c"
        subprocess.run(["cc", *flags, source, "-o", library, "-lm"], check=True)
        return ctypes.CDLL(str(library))


def make_inputs(row: Row) -> dict[str, Array]:
    random = np.random.default_rng(1)
    arrays = {}
    for name, shape in sorted(row.shapes.items()):
        cells = random.random(shape, np.dtype(row.dtype))
        cells -= 0.5
        if row.entry.name == "column products":  # which would vanish, through subnormal numbers
            cells = 1 + cells / math.sqrt(shape[0])
        arrays[name] = cells
    return arrays


def plain_loop(row: Row, inputs: list[Array], like: Array) -> Work | None:
    loop = getattr(build_loops(row.dtype), row.entry.name.replace(" ", "_"), None)
    if loop is None:
        return None
    out = np.empty(like.shape, row.dtype)
    second = inputs[1] if len(inputs) > 1 else np.array(like.shape, np.int64)
    arrays = out, inputs[0], second, np.empty(2 * row.first_shape[1], row.dtype)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
    call = partial(loop, *map(ctypes.c_int64, row.first_shape), *pointers)

    def work() -> Array:
        call()
        return arrays[0]

    return work


def peers_of(row: Row, inputs: list[Array], like: Array) -> dict[str, Work]:
    peers: dict[str, Work] = {}
    if row.entry.name in INTO_BUFFER:
        out = np.empty(like.shape, row.dtype)
        peers["NumPy"] = partial(INTO_BUFFER[row.entry.name], out, *inputs)
    elif row.entry.array_peer:
        peers["NumPy"] = partial(row.entry.array_peer, NUMPY, *inputs)
    if loop := plain_loop(row, inputs, like):
        peers["OpenMP"] = loop
    return peers


def find_disagreeing(row: Row, inputs: list[Array], ours: Array) -> list[str]:
    """A peer that adds millions of float32 numbers one after another drifts, so before it counts
    as disagreeing, it is asked again in float64."""
    step = max(1, ours.size // 100_003) | 1
    mine = np.ravel(ours)[::step].astype(complex)
    limit = 1e-7 if ours.real.dtype == np.float64 else 1e-4 if row.entry.is_memory_bound else 1e-2
    names = [
        name
        for name, work in peers_of(row, inputs, ours).items()
        if not np.linalg.norm(mine - np.ravel(work())[::step]) <= limit * np.linalg.norm(mine)
    ]
    if not names or row.dtype == "float64":
        return names
    wide = [array.astype(np.float64) for array in inputs]
    return find_disagreeing(replace(row, dtype="float64"), wide, ours)


def least_ms(work: Work) -> float:
    deadline = time.perf_counter() + TURN_MS / 1e3
    samples: list[float] = []
    while len(samples) < 2 or time.perf_counter() < deadline:
        start = time.perf_counter()
        result = work()
        samples.append(time.perf_counter() - start)
        del result  # freeing it is not part of the wait
    return min(samples) * 1e3


def race(library: Library, row: Row) -> Result:
    arrays = make_inputs(row)
    held = library.matrices(arrays)
    first = library.run(row.expression, held)
    peers = peers_of(row, list(arrays.values()), first.result.view())
    disagreeing = find_disagreeing(row, list(arrays.values()), first.result.view())
    budget = max(TURN_MS, first.record.kernel.median)
    del first

    def ours() -> float:
        return float(library.run(row.expression, held, measure_ms=budget).record.kernel_ms[0])

    turns = {"gpuarith": ours} | {name: partial(least_ms, work) for name, work in peers.items()}
    ms = dict.fromkeys(turns, math.inf)
    for _ in range(ROUNDS):
        for name, turn in turns.items():
            time.sleep(PAUSE_S)
            ms[name] = min(ms[name], turn())
    return Result(row, ms, disagreeing)


def print_results(title: str, results: Iterable[Result]) -> list[Result]:
    columns = "gpuarith", "NumPy", "OpenMP"
    print_heading(title, "Work", "Shape", "Type", *columns, "Best peer ÷ gpuarith")
    printed = []
    for result in results:
        row = result.row
        times = (result.ms.get(name) for name in columns)
        shape = "×".join(map(str, row.first_shape))
        print_row(row.entry.name, shape, row.dtype, *times, f"{result.ratio:.2f}")
        printed.append(result)
    return printed


def report(library: Library, rows: list[Row]) -> None:
    raced = (race(library, row) for row in rows)
    # Only PyTorch has some of the work, such as LU.
    results = print_results("The race on the CPU (ms)", (r for r in raced if len(r.ms) > 1))
    results.sort(key=lambda result: result.ratio)
    print_results("Its worst rows (ms)", results[:WORST_ROWS])
    print_heading("Best peer ÷ gpuarith", "Rows", "Count", "Geometric mean", "Over 10% behind")
    bound = [result for result in results if result.row.entry.is_memory_bound]
    for name, some in ("All", results), ("Memory-bound", bound):
        if ratios := [result.ratio for result in some]:
            behind = sum(ratio * BEHIND < 1 for ratio in ratios)
            print_row(name, str(len(ratios)), statistics.geometric_mean(ratios), str(behind))
    wrong = [
        f"{r.row.entry.name} {r.row.shapes}: {r.disagreeing}" for r in results if r.disagreeing
    ]
    if wrong:
        raise SystemExit("These results disagree with gpuarith's:\n" + "\n".join(wrong))
