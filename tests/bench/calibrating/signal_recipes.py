"""Filtering and resizing pictures, and formulas with the rarer functions."""

import math
from collections.abc import Callable

import numpy as np

from .data import Draw
from .recipes import recipe
from .terms import Term, elementwise, step


def conv2(image: Term, kernel: Term, part: str) -> Term:
    more = {"full": 1, "same": 0, "valid": -1}[part]
    rows, cols = (n + more * (k - 1) for n, k in zip(image.shape, kernel.shape, strict=True))
    return step("conv2", (image, kernel), (rows, cols), part)


def kernel_of(d: Draw, rows: int, cols: int) -> Term:
    bell = np.outer(*(np.exp(-(np.linspace(-2, 2, n) ** 2)) for n in (rows, cols)))
    forms: list[Callable[[], Term]] = [
        lambda: d.weights(rows, cols),
        lambda: d.named(bell / bell.sum()),
        lambda: d.named(np.full((rows, cols), 1 / (rows * cols))),
        lambda: (k := d.named(bell)) / k.reduce("sum"),
    ]
    return d.pick(forms)()


@recipe(3, complex_share=0.1)
def filtered_picture(d: Draw) -> Term:
    x = d.data(d.size(45, 120), d.size(45, 120))
    if d.chance(0.12):
        return conv2(x, kernel_of(d, d.between(34, 40), d.between(34, 40)), "full")
    for _ in range(d.pick([1, 1, 2, 3])):
        side = d.size(2, 11)
        rows, cols = d.pick([(side, side), (side, side), (1, side), (side, 1), (side, side + 1)])
        x = conv2(x, kernel_of(d, rows, cols), d.pick(["full", "same", "same", "valid"]))
    if d.is_complex or d.chance(0.7):
        return x
    sobel = d.named(np.outer([1.0, 2, 1], [1, 0, -1]))
    return elementwise("hypot", conv2(x, sobel, "same"), conv2(x, sobel.T, "same"))


@recipe()
def resized_picture(d: Draw) -> Term:
    x = d.data(d.size(4, 200), d.size(4, 200))
    size = d.size(2, 250), d.size(2, 250)
    return step("imresize", (x,), size, size)


@recipe(3)
def rarer_functions(d: Draw) -> Term:
    shape = d.shape(100)
    x, y = d.data(*shape), d.data(*shape)
    unit = x / (x.apply("abs").reduce("max") * 1.01 + 1)
    forms: list[Callable[[], Term]] = [
        lambda: 0.5 * x * (1 + (x / math.sqrt(2)).apply("erf")),
        lambda: 0.5 * (-(4 * unit) / math.sqrt(2)).apply("erfc"),
        lambda: 10 * (x**2 + 0.001).apply("log10"),
        lambda: (x.apply("abs") + 0.5).apply("log2") * y,
        lambda: (8 * unit).apply("exp").apply("log1p"),
        lambda: unit.apply("expm1") * y,
        lambda: unit.apply(d.pick(["arcsin", "arccos"])),
        lambda: (0.3 * x).apply(d.pick(["arctan", "arcsinh"])),
        lambda: elementwise("arctan2", 0.7 * y + 0.01, 1.3 * x),
        lambda: elementwise("hypot", x - 0.1, 2 * y),
    ]
    return d.pick(forms)()
