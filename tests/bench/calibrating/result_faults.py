"""Faults of logic that spoil a finished result. Each changes the copy that it is given."""

from collections.abc import Callable

import numpy as np
from gpuarith_api import Array

from .data import Dice
from .terms import Shape


def random_like(d: Dice, x: Array) -> Array:
    """Noise of the size of x's cells."""
    noise = d.random.standard_normal(x.shape)
    if np.iscomplexobj(x):
        return np.asarray(np.abs(x).mean() * (noise + 1j * d.random.standard_normal(x.shape)))
    return np.asarray(np.abs(x).mean() * noise)


def spoil(d: Dice, part: Array) -> None:
    """As a part that is never written, is read from the wrong place or is added twice."""
    part[...] = d.pick([0 * part, random_like(d, part), 2 * part])


def any_cell(d: Dice, x: Array) -> tuple[int, int]:
    return d.between(0, x.shape[0] - 1), d.between(0, x.shape[1] - 1)


def long_axis_first(d: Dice, x: Array) -> Array:
    """A view, whose rows are x's rows or columns and are at least two."""
    return d.pick([view for view in (x, x.T) if len(view) > 1])


def zeros(d: Dice, x: Array) -> None:
    x[...] = 0


def noise(d: Dice, x: Array) -> None:
    x[...] = random_like(d, x) if d.chance(0.5) else x + d.scale(0.01, 0.3) * random_like(d, x)


def one_cell(d: Dice, x: Array) -> None:
    x[any_cell(d, x)] *= 1 + d.pick([-1, 1]) * d.pick([0.01, d.scale(0.01, 1)])


def block(d: Dice, x: Array) -> None:
    side = d.pick([s for s in (2, 4, 8, 16, 32) if s < min(x.shape)])
    top, left = (index // side * side for index in any_cell(d, x))
    spoil(d, x[top : top + side, left : left + side])


def stripe(d: Dice, x: Array) -> None:
    view = long_axis_first(d, x)
    spoil(d, view[d.span(len(view), 0.1)])


def edge(d: Dice, x: Array) -> None:
    spoil(d, long_axis_first(d, x)[d.pick([0, -1])])


def unwritten_tail(d: Dice, x: Array) -> None:
    view = x.reshape(-1) if d.chance(0.4) else long_axis_first(d, x)
    view[-d.size(1, len(view) // 2) :] = d.pick([0, 0, np.nan])


def transposed(d: Dice, x: Array) -> None:
    x[...] = x.T.reshape(x.shape).copy()


def shifted(d: Dice, x: Array) -> None:
    view = long_axis_first(d, x)
    view[...] = np.roll(view, d.pick([-1, 1]), axis=0)


def scaled(d: Dice, x: Array) -> None:
    x *= d.pick([-1, 2, 0.5, 1 / max(x.shape), 1 + d.scale(0.001, 0.1)])


def swapped_rows(d: Dice, x: Array) -> None:
    rows = d.random.choice(len(x), 2, replace=False)
    x[rows] = x[rows[::-1]]


def stray_nan(d: Dice, x: Array) -> None:
    x[any_cell(d, x)] = np.nan


def result_faults(shape: Shape) -> dict[str, Callable[[Dice, Array], None]]:
    """Those that a result of this shape can have."""
    faults = {"zeros": zeros, "noise": noise, "scaled": scaled, "stray NaN": stray_nan}
    faults |= {"one cell": one_cell}
    if max(shape) > 1:
        faults |= {"edge": edge, "unwritten tail": unwritten_tail, "shifted": shifted}
    if shape[0] > 1:
        faults |= {"swapped rows": swapped_rows}
    if min(shape) > 2:
        faults |= {"block": block, "stripe": stripe, "transposed": transposed}
    return dict(faults)
