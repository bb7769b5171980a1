"""Draws one problem's sizes and input matrices."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from gpuarith_api import Array

from .terms import Shape, Term

Item = TypeVar("Item")
KINDS = ["normal", "uniform", "large mean", "wide range", "units", "sparse", "whole"]
KINDS += ["image", "image/255", "constant"]


def dtype_of(precision: str, is_complex: bool) -> np.dtype[Any]:
    return np.result_type(precision, np.complex64) if is_complex else np.dtype(precision)


class Dice:
    """Random choices, as Python's own types."""

    def __init__(self, *seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def chance(self, share: float) -> bool:
        return bool(self.random.random() < share)

    def between(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high + 1))

    def scale(self, low: float, high: float) -> float:
        """Every decade is as likely as any other."""
        return math.exp(self.random.uniform(math.log(low), math.log(high)))

    def size(self, low: int, high: int) -> int:
        return round(self.scale(low, high))

    def span(self, n: int, share: float) -> slice:
        """Neighbouring indices: at least one, and otherwise at most that share of n."""
        length = self.size(1, max(1, int(n * share)))
        start = self.between(0, n - length)
        return slice(start, start + length)


class Draw(Dice):
    def __init__(self, seed: int, number: int) -> None:
        super().__init__(seed, number)
        self.kind = self.pick(KINDS)
        self.precision = self.pick(["float32", "float32", "float32", "float64", "float64"])
        self.is_complex = False
        self.level = self.pick([100.0, 1000.0, 10000.0])  # the large mean
        self.inputs: dict[str, Array] = {}

    def side(self, most: int = 400) -> int:
        if self.chance(0.12):
            return self.between(2, 5)
        if self.chance(0.2):
            return 1 << self.between(3, int(math.log2(most)))
        return self.size(6, most)

    def shape(self, most: int = 400) -> Shape:
        if self.chance(0.15):
            long, short = self.size(most, 10 * most), self.between(2, 12)
            return self.pick([(long, short), (short, long)])
        rows = self.side(most)
        return rows, rows if self.chance(0.3) else self.side(most)

    def fft_length(self, most: int) -> int:
        style = self.pick(["power of two", "prime", "odd", "any"])
        if style == "power of two":
            return 1 << self.between(2, int(math.log2(most)))
        n = self.size(4, most) | (style != "any")
        while style == "prime" and any(n % d == 0 for d in range(3, math.isqrt(n) + 1)):
            n += 2
        return n

    def axis(self) -> int:
        return self.between(0, 1)

    def named(self, values: Array) -> Term:
        # A lone I or J would read as the imaginary unit to many, so names avoid them.
        turn, place = divmod(len(self.inputs), 8)
        name = "ABCDEFGH"[place] + str(turn or "")
        is_complex = np.iscomplexobj(values)
        self.inputs[name] = np.ascontiguousarray(values, dtype_of(self.precision, is_complex))
        return Term("input", (), (values.shape[0], values.shape[1]), is_complex, name)

    def values(self, rows: int, cols: int, kind: str | None = None) -> Array:
        real = self.real_values((rows, cols), kind or self.kind)
        if not self.is_complex:
            return real
        return np.asarray(real + 1j * self.real_values((rows, cols), kind or self.kind))

    def data(self, rows: int, cols: int) -> Term:
        return self.named(self.values(rows, cols))

    def weights(self, rows: int, cols: int, gain: float = 1) -> Term:
        """A right factor that keeps the size of what it multiplies, times `gain`."""
        parts = 2 if self.is_complex else 1
        return self.named(self.values(rows, cols, "normal") * gain / math.sqrt(parts * rows))

    def system(self, n: int) -> Array:
        """A square matrix: as the data come, positive definite, or with a heavy diagonal."""
        a = self.values(n, n)
        style = self.pick(["plain", "definite", "heavy"])
        if style == "plain" and self.kind not in ("sparse", "constant"):
            return a
        if style == "definite":
            a = a.conj().T @ a / n
        weight = np.abs(a).sum(axis=0) * self.scale(0.05, 2)
        return np.asarray(a + np.diag(np.where(weight > 0, weight, 1)))

    def real_values(self, shape: Shape, kind: str) -> Array:
        if kind == "uniform":
            return self.random.random(shape)
        if kind == "whole":
            low, high = self.pick([(0, 1), (0, 9), (-5, 5), (-100, 100), (0, 1000)])
            return self.random.integers(low, high + 1, shape).astype(float)
        if kind == "constant":
            return np.full(shape, self.pick([1.0, 0.1, 1 / 3, -2.5, 7.0, math.pi]))
        if kind.startswith("image"):
            return self.image(shape) / (1 if kind == "image" else 255)
        normal = self.random.standard_normal(shape)
        if kind == "large mean":
            return normal + self.level
        if kind == "wide range":
            return normal * 10 ** self.random.uniform(-4, 4, shape)
        if kind == "units":
            return normal * 10 ** self.random.uniform(-3, 3, shape[1])
        if kind == "sparse":
            return np.where(self.random.random(shape) < self.scale(0.02, 0.3), normal, 0)
        return normal

    def image(self, shape: Shape) -> Array:
        """Smooth shading with grain, under flat patches that may be black or white."""
        y, x = (np.linspace(0, self.scale(1, 12), n) + self.scale(1, 7) for n in shape)
        cells = 128 + 110 * np.outer(np.sin(y), np.cos(x)) + self.random.normal(0, 6, shape)
        for _ in range(self.between(1, 5)):
            rows, cols = (max(1, self.between(n // 8, n // 2)) for n in shape)
            top, left = self.between(0, shape[0] - rows), self.between(0, shape[1] - cols)
            cells[top : top + rows, left : left + cols] = self.pick([0, 255, self.between(1, 254)])
        return np.asarray(np.clip(np.round(cells), 0, 255))
