"""Data that is already on the GPU."""

from collections.abc import Callable

import cupy as cp
import cupyx.scipy.ndimage
import torch
from device_clock import device_ms
from measuring import BUDGET_MS, GPU, Setting, print_heading, print_row

Work = Callable[[], object]


def chain(a: cp.ndarray, b: cp.ndarray, c: cp.ndarray) -> cp.ndarray:
    return 2 * a + b * c - cp.sin(a)


def cases(g: dict[str, cp.ndarray]) -> list[tuple[str, float, Work, Work]]:
    """Expression, the least traffic in matrices (0: not bound by memory), CuPy, PyTorch."""
    a, b, c, column, small = (g[name] for name in "ABCbS")
    ta, tb, tc, tcolumn, tsmall = (torch.from_dlpack(g[name]) for name in "ABCbS")
    fused = cp.fuse(chain)
    side = 3 * len(small)

    def zoom() -> object:
        return cupyx.scipy.ndimage.zoom(small, 3, order=1, mode="nearest", grid_mode=True)

    def interpolate() -> object:
        return torch.nn.functional.interpolate(tsmall[None, None], (side, side), mode="bilinear")

    return [
        ("A + B", 3, lambda: a + b, lambda: ta + tb),
        ("2*A + B.*C - sin(A)", 4, lambda: fused(a, b, c), lambda: 2 * ta + tb * tc - ta.sin()),
        ("sum(A,'all')", 1, a.sum, ta.sum),
        ("sum(A,1)", 1, lambda: a.sum(0), lambda: ta.sum(0)),
        ("sum(A,2)", 1, lambda: a.sum(1), lambda: ta.sum(1)),
        ("mean(A,'all')", 1, a.mean, ta.mean),
        ("max(A,[],'all')", 1, a.max, ta.amax),
        ("max(A,[],1)", 1, lambda: a.max(0), lambda: ta.amax(0)),
        ("min(A,[],2)", 1, lambda: a.min(1), lambda: ta.amin(1)),
        ("norm(A,'fro')", 1, lambda: cp.linalg.norm(a), lambda: torch.linalg.norm(ta)),
        ("A'", 2, lambda: cp.ascontiguousarray(a.T), lambda: ta.T.contiguous()),
        (f"resize(S,{side},{side})", 10 / 16, zoom, interpolate),
        ("fft2(A)", 0, lambda: cp.fft.fft2(a), lambda: torch.fft.fft2(ta)),
        ("A \\ b", 0, lambda: cp.linalg.solve(a, column), lambda: torch.linalg.solve(ta, tcolumn)),
        ("A * B", 0, lambda: a @ b, lambda: ta @ tb),
    ]


def report_dtype(setting: Setting, dtype: str) -> None:
    arrays = setting.inputs(dtype)
    ours = {name: setting.library.matrix(array) for name, array in arrays.items()}
    theirs = {name: cp.asarray(array) for name, array in arrays.items()}
    copy = cp.empty_like(theirs["A"])
    copy_ms = device_ms(lambda: copy.data.copy_from_device_async(theirs["A"].data, copy.nbytes))
    print_heading(
        f"On the GPU, {dtype} (ms; the device copies {2 * copy.nbytes / copy_ms / 1e6:.0f} GB/s)",
        *("Work", "gpuarith", "CuPy", "PyTorch", "Best peer ÷ gpuarith", "Share of copy rate"),
    )
    for expression, traffic, with_cupy, with_torch in cases(theirs):
        ms = setting.library.run(expression, ours, GPU, measure_ms=BUDGET_MS).record.kernel.median
        peers = device_ms(with_cupy), device_ms(with_torch)
        share = f"{traffic * copy_ms / 2 / ms:.0%}" if traffic else ""
        print_row(f"`{expression}`", ms, *peers, f"{min(peers) / ms:.2f}", share)


def report(setting: Setting) -> None:
    for dtype in setting.dtypes:
        report_dtype(setting, dtype)
