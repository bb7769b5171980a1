"""The race on the GPU, against PyTorch, torch.compile and CuPy.

Compiling takes seconds for each row, so the rows are dealt to several processes. They compile side
by side, and then each in turn has the GPU to itself."""

import math
import multiprocessing
import os
import statistics
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import cupy as cp
import torch
from device_clock import device_ms
from gpuarith_api import Array, Library
from measuring import GPU, Setting, figure, print_heading, print_row
from racing.entries import ENTRIES, HALVES, INTEGERS, Row, draw_rows

MEASURE_MS = 30
SAMPLES = 15
GRACE_MS = 0.002  # a row is lost if it is more than 5% and this much behind
LARGE_CELLS = 16_000_000
WORST_ROWS = 12


@dataclass
class Result:
    row: Row
    ours: float
    peers: dict[str, float]
    copy_share: float | None  # of a copy's rate, for large memory-bound rows

    @property
    def ratio(self) -> float:
        """Against the better of the eager peers."""
        return min(ms for name, ms in self.peers.items() if name != "compiled") / self.ours

    @property
    def worst_ratio(self) -> float:
        return min(self.peers.values()) / self.ours

    @property
    def is_lost(self) -> bool:
        return self.ours > 1.05 * min(self.peers.values()) + GRACE_MS


def torch_peer(index: int) -> Callable[..., Any]:
    peer = ENTRIES[index].torch_peer or ENTRIES[index].array_peer
    assert peer
    return partial(peer, torch)


@cache
def compiled_peer(index: int) -> Callable[..., Any]:
    torch._dynamo.config.recompile_limit = torch._dynamo.config.accumulated_recompile_limit = 9999
    peer = torch_peer(index)
    compiled: Callable[..., Any] = torch.compile(lambda *inputs: peer(*inputs), dynamic=False)
    return compiled


@cache
def library_in(folder: Path) -> Library:
    return Library(folder)


def check(row: Row, ours: Array, theirs: torch.Tensor) -> None:
    """Catches a wrong result. Verdicts on rounding are for the tests."""
    theirs = theirs.flatten()
    is_finite = theirs.isfinite()
    own = torch.from_numpy(ours).cuda().flatten()
    if row.dtype in HALVES:
        own, theirs = own.view(theirs.dtype).float(), theirs.float()
    if row.dtype in INTEGERS or theirs.dtype == torch.int64:  # the latter are indices
        own, theirs = own.double(), theirs.double()
    difference = own - theirs
    error = difference[is_finite].norm() / (theirs[is_finite].norm() + 1e-30)
    # PyTorch places the cells of a resized float32 matrix to 7 digits only.
    if not error < (1 if "resize" in row.expression else 0.01):
        print(f"`{row.expression}` at {row.shapes} in {row.dtype} differs by {error:.1e}.")


def copy_ms(size: int) -> float:
    source, target = cp.empty(size, cp.uint8), cp.empty(size, cp.uint8)
    return device_ms(lambda: target.data.copy_from_device_async(source.data, size), SAMPLES)


def race(folder: Path, is_eager: bool, is_timed: bool, row: Row) -> Result | None:
    """Untimed, it only has every contestant compile what it needs, and checks the result."""
    torch.manual_seed(1)
    dtype = getattr(torch, row.dtype)
    draw = partial(torch.randint, 16) if row.dtype in INTEGERS else torch.randn
    named = {n: draw(row.shapes[n], dtype=dtype, device="cuda") for n in sorted(row.shapes)}
    tensors = list(named.values())
    works = {"PyTorch": partial(torch_peer(row.index), *tensors)}
    is_brain = row.dtype == "bfloat16"  # which CuPy and NumPy lack
    if row.entry.array_peer and not is_brain:
        works["CuPy"] = partial(row.entry.array_peer, cp, *map(cp.from_dlpack, tensors))
    if row.entry.is_memory_bound and not is_eager:
        works["compiled"] = partial(compiled_peer(row.index), *tensors)
    inputs = {name: (t.float() if is_brain else t).cpu().numpy() for name, t in named.items()}
    dtype, measure_ms = row.dtype if is_brain else "auto", MEASURE_MS * is_timed
    run = library_in(folder).run(row.expression, inputs, GPU, dtype=dtype, measure_ms=measure_ms)
    if not is_timed:
        check(row, run.result.view(), works["PyTorch"]())
        for work in works.values():
            work()
        return None
    ours = run.record.kernel.median
    peers = {name: device_ms(work, SAMPLES) for name, work in works.items()}
    moved = sum(tensor.nbytes for tensor in tensors) + run.result.view().nbytes
    is_large = row.entry.is_memory_bound and math.prod(row.first_shape) >= LARGE_CELLS
    return Result(row, ours, peers, copy_ms(moved // 2) / ours if is_large else None)


def race_rows(folder: Path, is_eager: bool, is_timed: bool, rows: list[Row]) -> list[Result]:
    results = []
    for row in rows:
        results.append(race(folder, is_eager, is_timed, row))
        cp.fft.config.get_plan_cache().clear()
        cp.get_default_memory_pool().free_all_blocks()
        torch.cuda.empty_cache()
    return [result for result in results if result]


def race_all(setting: Setting, rows: list[Row]) -> list[Result]:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    # Each process may hold 4 GiB of the GPU's memory.
    count = max(1, min(len(os.sched_getaffinity(0)) - 2, torch.cuda.mem_get_info()[0] // (5 << 30)))
    shares = [rows[first::count] for first in range(count)]
    pools = [ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) for _ in shares]
    task = partial(race_rows, setting.bin, setting.is_eager)
    for job in [pool.submit(task, False, own) for pool, own in zip(pools, shares, strict=True)]:
        job.result()
    results = []
    for pool, own in zip(pools, shares, strict=True):
        results += pool.submit(task, True, own).result()
    for pool in pools:
        pool.shutdown(wait=False)
    return sorted(results, key=lambda result: rows.index(result.row))


def print_results(title: str, results: list[Result]) -> None:
    names = ["PyTorch", "CuPy", "compiled"]
    columns = "gpuarith", "PyTorch", "CuPy", "`torch.compile`", "Best peer ÷ gpuarith"
    print_heading(f"{title} (ms)", "Work", "Shape", "Type", *columns, "Share of copy rate")
    for r in results:
        shape = "×".join(map(str, r.row.first_shape))
        times = r.ours, *map(r.peers.get, names)
        share = f"{r.copy_share:.0%}" if r.copy_share else ""
        print_row(r.row.entry.name, shape, r.row.dtype, *times, f"{r.worst_ratio:.2f}", share)


def report(setting: Setting) -> None:
    rows = draw_rows(setting.seed, setting.shapes, setting.dtypes, setting.most_cells)
    results = race_all(setting, rows)
    if setting.shows_all:
        print_results("Every row", results)
    behind = sorted(results, key=lambda r: (not r.is_lost, r.worst_ratio))
    print_results("The worst rows", behind[:WORST_ROWS])
    shares = sorted((r.copy_share, place) for place, r in enumerate(results) if r.copy_share)
    print_results("Farthest from the copy rate", [results[at] for _, at in shares[:WORST_ROWS]])
    mean = statistics.geometric_mean(r.ratio for r in results)
    print(f"\nSeed {setting.seed}, {len(results)} rows.")
    print(f"Geometric mean of the better of PyTorch and CuPy ÷ gpuarith: {figure(mean)}.")
    print(f"Rows more than 5% and 2 µs behind a peer: {sum(r.is_lost for r in results)}.")
    slow = sum(share < 0.85 for share, _ in shares)
    print(f"Large memory-bound rows below 85% of the copy rate: {slow} of {len(shares)}.")
