"""Host matrix in, host matrix out: what a caller waits for."""

import statistics
from collections.abc import Callable
from typing import Any

import cupy as cp
import cupyx
import numpy as np
import torch
from gpuarith_api import Array, Library
from measuring import GPU, Setting, figure, median_of, print_heading, print_row, wall_ms

Operation = Callable[..., Any]
# Expression, its inputs, CuPy, PyTorch
CASES: list[tuple[str, str, Operation, Operation]] = [
    ("A + B", "AB", cp.add, torch.add),
    ("A * B", "AB", cp.matmul, torch.matmul),
    ("fft2(A)", "A", cp.fft.fft2, torch.fft.fft2),
]


def repeated_ms(
    library: Library, expression: str, arrays: dict[str, Array], memory: int = 0
) -> float:
    held = {name: library.matrix(array) for name, array in arrays.items()}
    library.run(
        expression, held, GPU, memory=memory
    )  # the warm-up that follows is the run that pins
    return median_of(lambda: library.run(expression, held, GPU, memory=memory).wall_ms)


def first_ms(library: Library, expression: str, arrays: dict[str, Array]) -> float:
    """Each run has fresh inputs and, since the earlier results are still held, a fresh result."""
    runs = [library.run(expression, arrays, GPU) for _ in range(7)]
    return statistics.median(run.wall_ms for run in runs[2:])


def own_arrays_ms(library: Library, expression: str, arrays: dict[str, Array], out: Array) -> float:
    def work() -> None:
        run = library.run(expression, arrays, GPU)
        np.copyto(out, run.result.view())

    return wall_ms(work)


def cupy_pinned_ms(operation: Operation, arrays: list[Array], result: Array) -> float:
    pinned = [cupyx.empty_like_pinned(array) for array in arrays]
    for buffer, array in zip(pinned, arrays, strict=True):
        buffer[:] = array
    on_device = [cp.empty(array.shape, array.dtype) for array in arrays]
    out = cupyx.empty_like_pinned(result)

    def work() -> None:
        for target, buffer in zip(on_device, pinned, strict=True):
            target.set(buffer)
        operation(*on_device).get(out=out)

    return wall_ms(work)


def torch_pinned_ms(operation: Operation, arrays: list[Array], result: Array) -> float:
    pinned = [torch.from_numpy(array).pin_memory() for array in arrays]
    out = torch.from_numpy(result).pin_memory()

    def work() -> None:
        computed = operation(*(tensor.to("cuda", non_blocking=True) for tensor in pinned))
        out.copy_(computed, non_blocking=True)
        torch.cuda.synchronize()

    return wall_ms(work)


def report_case(setting: Setting, dtype: str, case: tuple[str, str, Operation, Operation]) -> None:
    expression, names, with_cupy, with_torch = case
    named = {name: setting.inputs(dtype)[name] for name in names}
    arrays = list(named.values())

    def by_default() -> Array:
        return np.asarray(with_cupy(*map(cp.asarray, arrays)).get())

    result = by_default()
    default = wall_ms(by_default)
    repeated = repeated_ms(setting.library, expression, named)
    first = first_ms(setting.library, expression, named)
    pinned = torch_pinned_ms(with_torch, arrays, result)
    print_row(
        f"`{expression}`, {dtype}",
        f"{figure(repeated)} ({default / repeated:.1f}×)",
        f"{figure(first)} ({default / first:.1f}×)",
        own_arrays_ms(setting.library, expression, named, result),
        default,
        cupy_pinned_ms(with_cupy, arrays, result),
        pinned,
        f"{pinned / repeated:.2f}",
    )


def report(setting: Setting) -> None:
    print_heading(
        "Host to host (ms; in brackets, CuPy's default ÷ gpuarith)",
        *("Work", "gpuarith, repeated", "gpuarith, first run", "gpuarith, caller's arrays"),
        *("CuPy, default", "CuPy, pinned", "PyTorch, pinned", "PyTorch ÷ repeated"),
    )
    for dtype in setting.dtypes:
        for case in CASES:
            report_case(setting, dtype, case)
    library = setting.library
    doubled = {name: np.tile(setting.inputs("float32")[name], (2, 2)) for name in "AB"}
    budget = doubled["A"].nbytes
    streamed = repeated_ms(library, "A * B", doubled, budget)
    print(f"\n`A * B` of {2 * setting.size}² float32 in {budget >> 20} MiB: {streamed:.0f} ms.")
    small = {name: library.matrix(np.ones((3, 3), np.float32)) for name in "AB"}
    for device in (GPU, "cpu"):
        walls = [library.run("A + B", small, device).wall_ms for _ in range(1000)]
        print(f"\nA 3×3 sum through the {device} worker: {statistics.median(walls):.3f} ms.")
