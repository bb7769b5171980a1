"""The answer in higher precision, and the rules for which results and faults count."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.fft
from gpuarith_api import Array

from .array_peers import ArrayPeer, basic_calls, fft_calls
from .problems import Problem, Task

HIGHER = {"float32": "float64", "float64": "longdouble"}
FAIR_ERROR = 1e-3  # three right digits, in norm
FAULT_RATIO = 30
LONG_PRODUCT = 4096


def total(x: Array, axis: int | None = None) -> Array:
    """NumPy sums pairwise only along the axis that is contiguous in memory."""
    lines = x.reshape(1, -1) if axis is None else x.T if axis == 0 else x
    return np.asarray(np.ascontiguousarray(lines).sum(axis=1))


def product(a: Array, b: Array) -> Array:
    if a.shape[1] > LONG_PRODUCT:  # added in order, so many terms would use up the extra bits
        half = a.shape[1] // 2
        return np.asarray(product(a[:, :half], b[:half]) + product(a[:, half:], b[half:]))
    return np.asarray(np.dot(np.ascontiguousarray(a), np.asfortranarray(b)))


def eliminate(a: Array, b: Array) -> tuple[Array, int]:
    """[A B] made triangular with row pivoting, and the sign of the swaps.

    LAPACK has no long double, hence this function and the next three.
    """
    work, sign = np.hstack([a, b]), 1
    for k in range(len(a) - 1):
        pivot = k + int(np.argmax(np.abs(work[k:, k])))
        if pivot != k:
            work[[k, pivot]], sign = work[[pivot, k]], -sign
        work[k + 1 :, k + 1 :] -= np.outer(work[k + 1 :, k] / work[k, k], work[k, k + 1 :])
    return work, sign


def substitute(work: Array) -> Array:
    """Solves U X = B, given [U B]."""
    n = len(work)
    x = work[:, n:].copy()
    for k in reversed(range(n)):
        x[k] = (x[k] - np.dot(work[k, k + 1 : n], x[k + 1 :])) / work[k, k]
    return x


def determinant(a: Array) -> Array:
    work, sign = eliminate(a, a[:, :0])
    return np.asarray(sign * np.prod(np.diagonal(work)))


def least_squares(a: Array, b: Array) -> Array:
    """Modified Gram-Schmidt on [A B], which is backward stable (Björck 1967)."""
    work = np.hstack([a, b])
    upper = np.zeros_like(work[: a.shape[1]])
    for k in range(len(upper)):
        unit = work[:, k] / norm(work[:, k])
        upper[k, k:] = np.dot(unit.conj(), work[:, k:])
        work[:, k:] -= np.outer(unit, upper[k, k:])
    return substitute(upper)


def norm(x: Array) -> Array:
    # Long double has the range for the square of any float64.
    return np.asarray(np.sqrt(np.sum(np.abs(x).astype(np.longdouble) ** 2)))


class Precise(ArrayPeer):
    """Has no routines, so it follows the expression's own steps."""

    def __init__(self) -> None:
        if np.finfo(np.longdouble).eps >= np.finfo(np.float64).eps:
            raise RuntimeError("This needs a long double that is wider than float64.")
        self.calls = basic_calls(np) | fft_calls(scipy.fft)
        self.calls |= {
            "sum": total,
            "mean": lambda x, axis=None: total(x, axis)
            / (x.size if axis is None else x.shape[axis]),
            "matmul": product,
            "norm": norm,
            "solve": lambda a, b: substitute(eliminate(a, b)[0]),
            "inv": lambda a: substitute(eliminate(a, np.eye(len(a)))[0]),
            "det": determinant,
            "lstsq": least_squares,
        }


def precisely(task: Task) -> Array:
    return Precise().compute(task._replace(precision=HIGHER[task.precision]))


@dataclass(frozen=True)
class Answer:
    cells: Array
    norm: Array  # this and `ulp` are of the terms, where the result is meant to cancel
    ulp: float  # of the largest cell, in the problem's type

    def error(self, result: Array) -> float:
        """The largest of any cell. A NaN is infinitely far off."""
        largest = float(np.max(np.abs(result - self.cells)))
        return math.inf if math.isnan(largest) else largest

    def is_fair(self, result: Array) -> bool:
        return bool(norm(result - self.cells) <= FAIR_ERROR * self.norm)

    def ratio(self, result: Array, right: Array) -> float:
        """A result's error, in units of the right result's error or of an ulp if that is more."""
        return self.error(result) / max(self.error(right), self.ulp)


def answer_to(problem: Problem) -> Answer | None:
    """None if it is not finite in the problem's type."""
    task = problem.task
    cells = precisely(task)
    sizes = precisely(task._replace(term=problem.terms)) if problem.terms else cells
    largest = np.max(np.abs(sizes)).astype(task.precision)
    if not (np.isfinite(cells).all() and np.isfinite(largest)):
        return None
    return Answer(cells, norm(sizes), float(np.spacing(largest)))
