"""What the sections of the benchmark share: the data, the host's clock, and tables."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from gpuarith_api import Array, Library

GPU = "cuda:0"
BUDGET_MS = 900  # gpuarith spends a third of it on the kernel alone, and the peers get as much


@dataclass
class Setting:
    bin: Path
    library: Library
    size: int
    dtypes: list[str]
    seed: int  # this and the next two draw the rows of a race
    shapes: int
    most_cells: float
    is_eager: bool
    shows_all: bool
    made: dict[str, dict[str, Array]] = field(default_factory=dict)

    def inputs(self, dtype: str) -> dict[str, Array]:
        """Normal random matrices A, B and C, a column b, and S of a quarter of the side."""
        if dtype not in self.made:
            n = self.size
            shapes = {"A": (n, n), "B": (n, n), "C": (n, n), "b": (n, 1), "S": (n // 4, n // 4)}
            random = np.random.default_rng(1)
            self.made[dtype] = {
                name: random.standard_normal(shape, np.dtype(dtype))
                for name, shape in shapes.items()
            }
        return self.made[dtype]


def median_of(sample: Callable[[], float], most: int = 50) -> float:
    """After a warm-up, takes at least three samples, and more while the budget lasts."""
    sample()
    deadline = time.perf_counter() + BUDGET_MS / 3e3
    samples: list[float] = []
    while len(samples) < 3 or (len(samples) < most and time.perf_counter() < deadline):
        samples.append(sample())
    return statistics.median(samples)


def wall_ms(work: Callable[[], object], most: int = 50) -> float:
    def sample() -> float:
        start = time.perf_counter()
        result = work()
        elapsed = time.perf_counter() - start
        del result  # freeing it is not part of the wait
        return elapsed * 1e3

    return median_of(sample, most)


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def print_row(*cells: str | float | None) -> None:
    texts = (cell if isinstance(cell, str) else figure(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))
