"""The trials in half precision. A job either names the type, or shows it only in its values."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from gpuarith_api import Array, GpuarithError, Judgement, Library

from .answers import FAULT_RATIO
from .data import Dice
from .half_work import FAMILIES, HALVES, Family, Method, rounded
from .trials import Case, Label, Tally

FIRST_NUMBER = 100_000  # which sets these problems apart from the others
SHARE = 0.1  # of the others' number
FAIR_ERROR = 0.03  # a right digit, in norm
ACCUMULATOR_RATIO = 8  # of its error to the right result's, from which it counts as a fault


@dataclass(frozen=True)
class HalfProblem:
    label: Label
    family: Family
    half: str
    names_type: bool
    inputs: dict[str, Array]

    def compute(self, method: Method, precision: type = np.float32) -> Array:
        return self.family.compute(method, *(x.astype(precision) for x in self.inputs.values()))

    def judge(self, library: Library, result: Array) -> Judgement:
        dtype = self.half if self.names_type else "auto"
        try:
            return library.judge(self.family.text, self.inputs, result, dtype)
        except GpuarithError as error:
            return Judgement("refused", None, str(error), None)


def make_half_problem(seed: int, number: int) -> HalfProblem:
    d = Dice(seed, number)
    family, half, names_type = d.pick(FAMILIES), d.pick(HALVES), d.chance(0.5)
    kind, scale = d.pick([("normal", 1), ("normal", 1), ("small", 0.05), ("uniform", 1)])
    sides = {"m": d.size(4, 100), "n": d.pick([16, 64, d.size(4, 100)]), "t": d.size(16, 300)}
    sides |= {"k": d.pick([4096, d.size(8, 8192), d.size(8, 8192)]), "1": 1}
    draw = d.random.random if kind == "uniform" else d.random.standard_normal
    inputs = {
        name: rounded(half, scale * draw((sides[shape[0]], sides[shape[1]]))).astype(np.float32)
        for name, shape in family.shapes.items()
    }
    shapes = ", ".join(f"{name} {x.shape[0]}×{x.shape[1]}" for name, x in inputs.items())
    dtype = half if names_type else f"{half}, widened"
    label = Label(number, family.name, kind, dtype, shapes, family.text)
    return HalfProblem(label, family, half, names_type, inputs)


def right_results(problem: HalfProblem, peers: Sequence[str]) -> Iterator[tuple[str, Array]]:
    if "numpy" in peers:
        yield "numpy, half at each step", problem.compute(Method(problem.half))
        yield "numpy, half at the end", rounded(problem.half, problem.compute(Method()))
    if "torch" in peers:
        t = importlib.import_module("torch")
        products = t.backends.cuda.matmul  # which would add the parts of a sum in half precision
        products.allow_fp16_reduced_precision_reduction = False
        products.allow_bf16_reduced_precision_reduction = False
        device, dtype = "cuda" if t.cuda.is_available() else "cpu", getattr(t, problem.half)
        tensors = (t.from_numpy(x).to(device, dtype) for x in problem.inputs.values())
        yield "torch, half", problem.family.with_torch(t, *tensors).float().cpu().numpy()


def logic_fault(d: Dice, problem: HalfProblem, right: Array) -> tuple[str, Array]:
    tile, block = d.pick([1, 8, 32]), right.copy()
    block[d.span(len(block), 0.3), d.span(block.shape[1], 0.3)] = 0
    faults = {
        "last terms dropped": lambda: problem.compute(
            Method(problem.half, kept=lambda terms: slice(max(terms - tile, 1)))
        ),
        "first terms dropped": lambda: problem.compute(
            Method(problem.half, kept=lambda terms: slice(min(tile, terms - 1), terms))
        ),
        "zeros": lambda: np.zeros_like(right),
        "a block of zeros": lambda: block,
        "rows shifted": lambda: np.roll(right, 1, 0),
        "scaled": lambda: rounded(problem.half, right * np.float32(d.pick([1.03, 1.3, 0.5]))),
    }
    kind = d.pick(list(faults))
    return f"half: {kind}", faults[kind]()


def run_half_trial(
    library: Library, peers: Sequence[str], seed: int, number: int, tally: Tally
) -> None:
    problem, d = make_half_problem(seed, number), Dice(seed, number, 1)
    answer = problem.compute(Method(), np.float64)
    ulp = float(np.abs(answer).max()) * (2.0**-10 if problem.half == "float16" else 2.0**-7)
    tally.problems += 1

    def error_of(result: Array) -> float:
        return float(np.nan_to_num(np.abs(result - answer), nan=np.inf).max())

    for peer, result in right_results(problem, peers):
        if not np.linalg.norm(result - answer) <= FAIR_ERROR * np.linalg.norm(answer):
            tally.unfair.append((problem.label, peer))
            continue
        judgement = problem.judge(library, result)
        tally.right.append(
            Case(problem.label, peer, None, False, error_of(result) / ulp, judgement)
        )

    right = problem.compute(Method(problem.half))
    summed = problem.compute(Method(problem.half, run=d.pick([1, 8, 16])))
    faults = [(*logic_fault(d, problem, right), True, FAULT_RATIO) for _ in range(2)]
    for kind, result, is_logic, least in [
        *faults,
        ("half accumulator", summed, False, ACCUMULATOR_RATIO),
    ]:
        ratio = error_of(result) / max(error_of(right), ulp)
        if ratio >= least:
            judgement = problem.judge(library, result)
            tally.faults.append(Case(problem.label, "numpy", kind, is_logic, ratio, judgement))
        else:
            tally.slight[kind] += 1


def half_numbers(other_problems: int) -> range:
    return range(FIRST_NUMBER, FIRST_NUMBER + round(SHARE * other_problems))


def run_half_trials(
    library: Library, peers: Sequence[str], seed: int, numbers: Sequence[int], tally: Tally
) -> None:
    with np.errstate(all="ignore"):  # a fault may overflow
        for number in numbers:
            run_half_trial(library, peers, seed, number, tally)
