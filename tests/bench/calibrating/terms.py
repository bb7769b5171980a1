"""An expression as a graph, from which both its text and each peer's calls follow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Shape = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """A step. Operators mean what they do in NumPy, and every value has two dimensions."""

    op: str
    args: tuple[Term, ...]
    shape: Shape
    is_complex: bool = False
    detail: Any = None  # a name, a number, an axis, ...
    meaning: Term | None = None  # of a routine: the same in simpler steps

    def __add__(self, other: Term | float) -> Term:
        return elementwise("add", self, other)

    def __radd__(self, other: float) -> Term:
        return elementwise("add", other, self)

    def __sub__(self, other: Term | float) -> Term:
        return elementwise("subtract", self, other)

    def __mul__(self, other: Term | float) -> Term:
        return elementwise("multiply", self, other)

    def __rmul__(self, other: float) -> Term:
        return elementwise("multiply", other, self)

    def __truediv__(self, other: Term | float) -> Term:
        return elementwise("divide", self, other)

    def __rtruediv__(self, other: float) -> Term:
        return elementwise("divide", other, self)

    def __neg__(self) -> Term:
        return self.apply("negative")

    def __pow__(self, exponent: float) -> Term:
        return self.apply("power", exponent)

    def __matmul__(self, other: Term) -> Term:
        assert self.cols == other.rows
        return step("matmul", (self, other), (self.rows, other.cols))

    def __getitem__(self, index: tuple[slice, slice]) -> Term:
        assert self.op == "input", "gpuarith indexes only named matrices"
        rows, cols = (range(n)[part] for n, part in zip(self.shape, index, strict=True))
        return step("slice", (self,), (len(rows), len(cols)), (rows, cols))

    @property
    def rows(self) -> int:
        return self.shape[0]

    @property
    def cols(self) -> int:
        return self.shape[1]

    @property
    def T(self) -> Term:
        return step("transpose", (self,), (self.cols, self.rows))

    @property
    def H(self) -> Term:
        return step("adjoint", (self,), (self.cols, self.rows))

    def apply(self, op: str, detail: object = None) -> Term:
        """A step that keeps the shape, such as exp or fft."""
        return step(op, (self,), self.shape, detail)

    def reduce(self, op: str, axis: int | None = None) -> Term:
        """To one row (axis 0), one column (axis 1) or one cell."""
        shape = (self.rows if axis == 1 else 1, self.cols if axis == 0 else 1)
        return step(op, (self,), shape, axis)

    def length(self, axis: int | None) -> int:
        return self.rows * self.cols if axis is None else self.shape[axis]


def step(op: str, args: tuple[Term, ...], shape: Shape, detail: object = None) -> Term:
    is_complex = op in ("fft", "ifft", "fft2", "ifft2") or any(arg.is_complex for arg in args)
    return Term(op, args, shape, is_complex and op not in ("abs", "real", "imag", "norm"), detail)


def number(value: float) -> Term:
    return Term("number", (), (1, 1), detail=value)


def count(n: int, less: int = 0) -> Term:
    """The divisor n or n - 1, marked so that a fault can mistake one for the other."""
    return Term("count", (), (1, 1), detail=(n, less))


def scalar(term: Term) -> float | None:
    """The value of a number or a count."""
    if term.op == "count":
        return float(term.detail[0] - term.detail[1])
    return float(term.detail) if term.op == "number" else None


def elementwise(op: str, left: Term | float, right: Term | float) -> Term:
    a, b = (x if isinstance(x, Term) else number(x) for x in (left, right))
    rows, cols = np.broadcast_shapes(a.shape, b.shape)
    return step(op, (a, b), (rows, cols))


def solve(a: Term, b: Term) -> Term:
    return step("solve" if a.rows == a.cols else "lstsq", (a, b), (a.cols, b.cols))


def padded(column: Term, rows: int) -> Term:
    return step("pad", (column,), (rows, 1), rows - column.rows)


def routine(name: str, args: tuple[Term, ...], meaning: Term, detail: object = None) -> Term:
    """A step for which a peer may have a call of its own. The others follow `meaning`."""
    return Term(name, args, meaning.shape, meaning.is_complex, detail, meaning)


def steps_of(root: Term) -> list[Term]:
    """Every step once, those inside routines included, in a reproducible order."""
    seen: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            seen[term] = None
            for part in (term.meaning,) if term.meaning else term.args:
                visit(part)

    visit(root)
    return list(seen)


def rewritten(root: Term, change: Callable[[Term, Term], Term]) -> Term:
    """Puts change(a step, that step on its rewritten arguments) in each step's place."""
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            args = tuple(map(visit, term.args))
            new = term if args == term.args else replace(term, args=args)
            if term.meaning and (meaning := visit(term.meaning)) is not term.meaning:
                # A peer's own call would skip a change among the routine's inner steps.
                new = meaning if is_changed_inside(term) else replace(new, meaning=meaning)
            done[term] = change(term, new)
            if done[term] is not new:
                changed.add(term)
        return done[term]

    def is_changed_inside(term: Term) -> bool:
        outside = {part for arg in term.args for part in steps_of(arg)}
        return any(part in changed and part not in outside for part in steps_of(term))

    changed: set[Term] = set()
    return visit(root)
