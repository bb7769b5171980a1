"""Grows an expression at random, for the compositions that no list of recipes foresees."""

from collections.abc import Callable

from . import routines as r
from .data import Draw
from .notation import text_of
from .terms import Term, solve

LONG_TEXT = 1000  # a step may repeat its argument six times, and gpuarith reads 64 KiB
Step = Callable[[], Term]


def steps_for_any(d: Draw, x: Term) -> list[Step]:
    axis = d.axis()
    steps: list[Step] = [
        lambda: x @ d.weights(x.cols, d.side(96)),
        lambda: d.data(d.side(96), x.rows) @ x,
        lambda: r.layer(x, x + x @ d.weights(x.cols, x.cols)),
        lambda: x.H @ x,
        lambda: x.H,
        lambda: x + d.data(*x.shape),
        lambda: x - d.data(1, x.cols),
        lambda: x * d.data(*x.shape),
        lambda: x / (1 + d.data(*x.shape).apply("abs")),
        lambda: round(d.scale(0.01, 100), 3) * x,
        lambda: x**2,
        lambda: x.apply("abs").apply("sqrt"),
        lambda: (1 + x.apply("abs")).apply("log"),
        lambda: x / x.reduce("norm"),
    ]
    if x.rows > 1:
        steps += [lambda: solve(d.named(d.system(x.rows)), x)]
    if x.shape[axis] > 1:
        steps += [
            lambda: x.reduce(d.pick(["sum", "mean"]), axis),
            lambda: r.centred(x, axis),
            lambda: r.variance(x, axis, d.between(0, 1)),
            lambda: r.lengths(x, axis),
            lambda: x.apply("fft", axis),
            lambda: (x.apply("fft", axis) * d.data(*x.shape)).apply("ifft", axis).apply("real"),
        ]
    return steps


def steps_for_complex(d: Draw, x: Term) -> list[Step]:
    return [
        lambda: x.apply("abs"),
        lambda: x.apply(d.pick(["real", "imag"])),
        lambda: x.apply("conj") * d.data(*x.shape),
        lambda: (x * x.apply("conj")).apply("real"),
    ]


def steps_for_real(d: Draw, x: Term) -> list[Step]:
    axis = d.axis()
    steps: list[Step] = [
        lambda: x.apply("relu"),
        lambda: x.apply("tanh"),
        lambda: r.gelu(x),
        lambda: r.sigmoid(x),
        lambda: x.apply(d.pick(["sin", "cos"])),
        lambda: (-x.apply("abs")).apply("exp"),
        lambda: r.horner(x, [0.25, -0.5, 1.5, 1.0]),
    ]
    if x.shape[axis] > 1:
        steps += [
            lambda: x.reduce("max", axis),
            lambda: r.softmax(x, axis),
            lambda: r.logsumexp(x, axis),
            lambda: r.standardised(x, axis, 1),
        ]
    if min(x.shape) > 1:
        steps += [lambda: r.layer_norm(x), lambda: r.covariance(x)]
    return steps


def grown(d: Draw) -> Term:
    d.is_complex = d.chance(0.12)
    x = d.data(d.side(160), d.side(160))
    for _ in range(d.between(2, 8)):
        special = steps_for_complex if x.is_complex else steps_for_real
        x = d.pick(steps_for_any(d, x) + special(d, x))()
        if x.shape == (1, 1) or len(text_of(x)) > LONG_TEXT:
            break
    return x
