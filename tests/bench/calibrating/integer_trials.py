"""The trials in uint8 and int64. The right results are Python's exact ones, saturated."""

from collections.abc import Callable, Sequence

import numpy as np
from gpuarith_api import Array, Library

from .data import Dice
from .trials import Case, Label, Tally

FIRST_NUMBER = 200_000  # which sets these problems apart from the others
SHARE = 0.05  # of the others' number

Hold = Callable[[Array], Array]  # brings each step's result into the type
WORK: dict[str, Callable[[Hold, Array, Array], Array]] = {
    "A + B": lambda hold, a, b: hold(a + b),
    "abs(A - B) + (B - A)": lambda hold, a, b: hold(hold(abs(hold(a - b))) + hold(b - a)),
    "3 * A - B": lambda hold, a, b: hold(hold(3 * a) - b),
    "max(A, B) .* mod(B, 4)": lambda hold, a, b: hold(np.maximum(a, b) * (b % 4)),
    "A - max(B, [], 2)": lambda hold, a, b: hold(a - b.max(1, keepdims=True)),
    "sum(A + B, 1, 'native')": lambda hold, a, b: hold(hold(a + b).sum(0, keepdims=True)),
    "A * mod(B', 2)": lambda hold, a, b: hold(a @ (b.T % 2)),
}


def run_integer_trial(library: Library, seed: int, number: int, tally: Tally) -> None:
    d = Dice(seed, number)
    text, dtype = d.pick(list(WORK)), d.pick(["uint8", "int64"])
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    part, shape = d.pick([1, 4, 64]), (d.size(2, 60), d.size(2, 60))
    a, b = (d.random.integers(low // part, high // part, shape).astype(dtype) for _ in "AB")
    label = Label(number, "integers", "uniform", dtype, f"{shape[0]}×{shape[1]}", text)

    def computed(hold: Hold) -> Array:
        return WORK[text](hold, a.astype(object), b.astype(object)).astype(dtype)

    def judged(result: Array, fault: str | None) -> Case:
        judgement = library.judge(text, {"A": a, "B": b}, result, "auto")
        return Case(label, "python", fault, fault is not None, np.inf if fault else 0, judgement)

    right = computed(lambda x: x.clip(low, high))
    off_by_one = right.copy()
    off_by_one.flat[d.random.integers(right.size)] ^= 1
    in_float64 = np.frompyfunc(lambda x: int(float(x)), 1, 1)
    faults = {
        "integers: wrapped round": computed(lambda x: (x - low) % (high - low + 1) + low),
        "integers: by way of float64": computed(lambda x: in_float64(x).clip(low, high)),
        "integers: a cell off by one": off_by_one,
    }
    tally.problems += 1
    tally.right.append(judged(right, None))
    tally.faults += [judged(x, kind) for kind, x in faults.items() if (x != right).any()]


def integer_numbers(other_problems: int) -> range:
    return range(FIRST_NUMBER, FIRST_NUMBER + round(SHARE * other_problems))


def run_integer_trials(library: Library, seed: int, numbers: Sequence[int], tally: Tally) -> None:
    for number in numbers:
        run_integer_trial(library, seed, number, tally)
