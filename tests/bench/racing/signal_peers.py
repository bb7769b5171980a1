"""Convolutions as users of SciPy, CuPy and PyTorch write them. `x` is the library's module."""

import importlib
from types import ModuleType
from typing import Any

Tensor = Any


def scipy_for(x: ModuleType, part: str) -> ModuleType:
    return importlib.import_module(f"{'cupyx.' if x.__name__ == 'cupy' else ''}scipy.{part}")


def filtered(x: ModuleType, a: Tensor, kernel: Tensor) -> Tensor:
    """`ndimage` is several times quicker than `signal.convolve2d`. The kernel's sides are odd."""
    return scipy_for(x, "ndimage").convolve(a, kernel, mode="constant")


def transformed(x: ModuleType, a: Tensor, kernel: Tensor) -> Tensor:
    return scipy_for(x, "signal").fftconvolve(a, kernel, "same")


def torch_filtered(t: ModuleType, a: Tensor, kernel: Tensor) -> Tensor:
    t.backends.cudnn.allow_tf32 = False
    return t.nn.functional.conv2d(a[None, None], kernel.flip(0, 1)[None, None], padding="same")


def torch_transformed(t: ModuleType, a: Tensor, kernel: Tensor) -> Tensor:
    size = [-(-(n + k) // 64) * 64 for n, k in zip(a.shape, kernel.shape, strict=True)]
    full = t.fft.irfft2(t.fft.rfft2(a, size) * t.fft.rfft2(kernel, size), size)
    top, left = (k // 2 for k in kernel.shape)
    return full[top : top + a.shape[0], left : left + a.shape[1]].contiguous()
