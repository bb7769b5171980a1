"""Each peer's calls for convolutions, resizing and the rarer functions, and their notation."""

import math
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

Native: TypeAlias = Any  # a peer's own kind of array
Calls = dict[str, Callable[..., Any]]

SAME_NAME = ["log2", "log10", "log1p", "expm1", "hypot"]
WRITTEN = {
    "arcsin": "asin({})",
    "arccos": "acos({})",
    "arctan": "atan({})",
    "arcsinh": "asinh({})",
    "arctan2": "atan2({},{})",
    "turned": "rot90({},2)",
    "hypot": "hypot({},{})",
    "conv2": "conv2({},{},'{detail}')",
    "imresize": "imresize({},[{detail[0]} {detail[1]}],'bilinear','Antialiasing',false)",
}
# Octave has it only in a package.
OCTAVE_IMRESIZE = """
function x = imresize(x, sizes, varargin)
  for count = sizes
    n = rows(x);
    at = min(max(((1:count)' - 0.5) * n / count + 0.5, 1), n);
    x = ((1 - mod(at, 1)) .* x(floor(at), :) + mod(at, 1) .* x(ceil(at), :)).';
  end
end
"""


def part_of(full: Native, image: Native, kernel: Native, part: str) -> Native:
    """As MATLAB cuts it, which is not SciPy's way for an even kernel."""
    spans = [
        {"full": slice(None), "same": slice(k // 2, k // 2 + n), "valid": slice(k - 1, n)}[part]
        for n, k in zip(image.shape, kernel.shape, strict=True)
    ]
    return full[tuple(spans)]


def function_calls(xp: ModuleType) -> Calls:
    names = [*SAME_NAME, "arcsin", "arccos", "arctan", "arcsinh", "arctan2"]
    return {name: getattr(xp, name) for name in names}


def plain_calls(xp: ModuleType) -> Calls:
    """For NumPy and CuPy by themselves."""

    def conv2(image: Native, kernel: Native, part: str) -> Native:
        rows, cols = image.shape
        size = rows + kernel.shape[0] - 1, cols + kernel.shape[1] - 1
        full = xp.zeros(size, xp.result_type(image, kernel))
        for i, j in np.ndindex(kernel.shape):
            full[i : i + rows, j : j + cols] += kernel[i, j] * image
        return part_of(full, image, kernel, part)

    def imresize(x: Native, size: tuple[int, int]) -> Native:
        for count in size:
            at = xp.clip((xp.arange(count) + 0.5) * len(x) / count - 0.5, 0, len(x) - 1)
            weight = (at % 1).astype(x.real.dtype)[:, None]
            x = ((1 - weight) * x[at.astype(int)] + weight * x[xp.ceil(at).astype(int)]).T
        return x

    errors = {name: np.vectorize(getattr(math, name), [float]) for name in ("erf", "erfc")}
    return function_calls(xp) | errors | {"conv2": conv2, "imresize": imresize, "turned": xp.flip}


def scipy_calls(signal: ModuleType, special: ModuleType) -> Calls:
    """Transforms are used for large kernels only, as `signal.convolve` would choose."""

    def conv2(image: Native, kernel: Native, part: str) -> Native:
        convolve = signal.fftconvolve if kernel.size > 1100 else signal.convolve2d
        return part_of(convolve(image, kernel), image, kernel, part)

    return {"conv2": conv2, "erf": special.erf, "erfc": special.erfc}


def torch_calls(torch: ModuleType) -> Calls:
    f = torch.nn.functional
    torch.backends.cudnn.allow_tf32 = False

    def conv2(image: Native, kernel: Native, part: str) -> Native:
        dtype = torch.promote_types(image.dtype, kernel.dtype)
        image, kernel = image.to(dtype), kernel.to(dtype)
        margins = [side - 1 for side in kernel.shape]
        full = f.conv2d(image[None, None], kernel.flip(0, 1)[None, None], padding=margins)
        return part_of(full[0, 0], image, kernel, part)

    return function_calls(torch) | {
        "turned": lambda x: x.flip(0, 1),
        "erf": torch.erf,
        "erfc": torch.erfc,
        "conv2": conv2,
        "imresize": lambda x, size: f.interpolate(x[None, None], size, mode="bilinear"),
    }
