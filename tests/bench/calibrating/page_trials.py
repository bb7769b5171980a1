"""The trials of arrays with pages, which NumPy, CuPy and PyTorch have first."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from gpuarith_api import Array, GpuarithError, Judgement, Library

from .answers import FAIR_ERROR, FAULT_RATIO
from .data import Dice, Draw
from .half_work import rounded
from .trials import Case, Label, Tally

FIRST_NUMBER = 200_000  # which sets these problems apart from the others
SHARE = 0.05  # of the others' number
Work = Callable[[Any, Any, Any], Any]  # takes the library's module, A and B

FAMILIES: dict[str, Work] = {
    "pagemtimes(A, 'none', B, 'transpose')": lambda _, a, b: a @ b.swapaxes(1, 2),
    "pagemtimes(A, 'transpose', B, 'none')": lambda _, a, b: a.swapaxes(1, 2) @ b,
    "pagemtimes(A(:, :, 1)', B)": lambda _, a, b: a[0].T @ b,
    "pagemtimes(pagemtimes(A, pagetranspose(B)), A)": lambda _, a, b: a @ b.swapaxes(1, 2) @ a,
    "A .* mean(B) + B(:, :, 1)": lambda _, a, b: a * b.mean(1)[:, None] + b[0],
    "sum(A .* B, 3)": lambda _, a, b: (a * b).sum(0),
    "sqrt(sum(A .^ 2, [1 2]))": lambda x, a, _: x.sqrt((a * a).sum((1, 2)))[:, None, None],
    "abs(fft2(A))": lambda x, a, _: abs(x.fft.fft2(a)),
    "abs(fft(A, [], 3))": lambda x, a, _: abs(x.fft.fft(a, None, 0)),
}


def right_results(
    work: Work, inputs: list[Array], peers: Sequence[str]
) -> Iterator[tuple[str, Array]]:
    if "numpy" in peers:
        yield "numpy", work(np, *inputs).astype(inputs[0].dtype)
    if "cupy" in peers:
        cp = importlib.import_module("cupy")
        yield "cupy", work(cp, *map(cp.asarray, inputs)).get()
    if "torch" in peers:
        t = importlib.import_module("torch")
        device = "cuda" if t.cuda.is_available() else "cpu"
        yield "torch", work(t, *(t.from_numpy(x).to(device) for x in inputs)).cpu().numpy()


def draw_fault(d: Dice, work: Work, inputs: list[Array], right: Array) -> tuple[str, Array]:
    a, b = inputs
    emptied = right.copy()
    emptied[-1] = 0
    faults: dict[str, Callable[[], Array]] = {
        "pages out of step": lambda: work(np, np.roll(a, 1, 0), b),
        "one page for all": lambda: work(np, a[:1] + 0 * a, b[:1] + 0 * b),
        "last page unwritten": lambda: emptied,
        "inputs in float16": lambda: work(np, rounded("float16", a), rounded("float16", b)),
    }
    kind = d.pick(list(faults))
    return kind, faults[kind]().astype(a.dtype)


def run_page_trial(
    library: Library, peers: Sequence[str], seed: int, number: int, tally: Tally
) -> None:
    d = Draw(seed, number)
    text = d.pick(list(FAMILIES))
    work, pages, rows, cols = FAMILIES[text], d.size(2, 40), d.side(64), d.side(64)
    inputs = [
        d.values(pages * rows, cols).astype(d.precision).reshape(pages, rows, cols) for _ in "AB"
    ]
    label = Label(number, "pages", d.kind, d.precision, f"{rows}×{cols}×{pages}", text)
    answer = work(np, *(x.astype(np.longdouble) for x in inputs))
    ulp = float(np.abs(answer).max() * np.finfo(d.precision).eps)
    tally.problems += 1

    def judge(result: Array) -> Judgement:
        try:
            return library.judge(text, dict(zip("AB", inputs, strict=True)), result)
        except GpuarithError as error:
            return Judgement("refused", None, str(error), None)

    def error_of(result: Array) -> float:
        return float(np.nan_to_num(np.abs(result - answer), nan=np.inf).max())

    for peer, result in right_results(work, inputs, peers):
        if ulp > 0 and error_of(result) <= FAIR_ERROR * np.abs(answer).max():
            tally.right.append(
                Case(label, peer, None, False, error_of(result) / ulp, judge(result))
            )
        else:
            tally.unfair.append((label, peer))
    right = work(np, *inputs).astype(d.precision)
    for _ in range(2):
        kind, result = draw_fault(d, work, inputs, right)
        ratio = error_of(result) / max(error_of(right), ulp, float(np.finfo(float).tiny))
        if ratio >= FAULT_RATIO:
            tally.faults.append(
                Case(label, "numpy", kind, "float16" not in kind, ratio, judge(result))
            )
        else:
            tally.slight[kind] += 1


def run_page_trials(
    library: Library, peers: Sequence[str], seed: int, other_problems: int, tally: Tally
) -> None:
    with np.errstate(all="ignore"):  # a fault may overflow
        for number in range(FIRST_NUMBER, FIRST_NUMBER + round(SHARE * other_problems)):
            run_page_trial(library, peers, seed, number, tally)
