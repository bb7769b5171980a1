"""Chooses a problem's faults: in the result, in the steps that lead to it, and of precision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from gpuarith_api import Array

from .data import Dice, dtype_of
from .problems import Task
from .result_faults import result_faults
from .terms import Term, count, number, rewritten, steps_of

SIGN_FLIPPED = {"fft": "ifft", "ifft": "fft", "fft2": "ifft2", "ifft2": "fft2"}
MASK = "Kept"  # the input whose zeros drop terms


@dataclass(frozen=True)
class Fault:
    kind: str
    is_logic: bool
    task: Task | None = None  # what the peer computes in place of the problem
    finish: Callable[[Array], Array] = np.asarray  # what then becomes of its result


def in_result(d: Dice, task: Task) -> Fault:
    kind, spoil = d.pick(list(result_faults(task.term.shape).items()))

    def finish(result: Array) -> Array:
        spoiled = result.copy(order="C")
        spoil(d, spoiled)
        return spoiled

    return Fault(kind, True, finish=finish)


def summed_axis(term: Term) -> int:
    """Of the first argument of a product, a sum or a mean."""
    if term.op == "matmul":
        return 1
    return int(np.argmax(term.args[0].shape) if term.detail is None else term.detail)


def faults_of_step(term: Term) -> list[str]:
    kinds = []
    x = term.args[0] if term.args else term
    if term.op in ("matmul", "sum", "mean") and x.shape[summed_axis(term)] > 2:
        kinds += ["dropped last terms", "dropped middle terms"]
    if term.op == "count" or (term.op == "mean" and x.length(term.detail) > 1):
        kinds += ["n-1 for n"]
    if term.op in ("adjoint", "conj") and term.is_complex:
        kinds += ["missing conjugate"]
    if term.op in SIGN_FLIPPED:
        kinds += ["FFT sign"]
    if term.op in ("fft", "ifft") and min(x.shape) > 1:
        kinds += ["wrong axis"]
    if term.op in ("sum", "mean", "max") and term.detail is not None and x.rows == x.cols:
        kinds += ["wrong axis"]
    if term.op == "conv2":
        kinds += ["unturned kernel"]
    if term.op == "cumsum" and x.shape[term.detail] > 2:
        kinds += ["dropped middle terms"]
    if term.op == "layer":
        kinds += ["skipped layer"]
    if term.op == "number":
        kinds += ["constant off"]
    return kinds


def faulty_step(d: Dice, kind: str, term: Term, inputs: dict[str, Array]) -> Term:
    """What takes the step's place. It may add to `inputs`."""
    if kind == "constant off":
        return number(term.detail * (1 + d.pick([-1, 1]) * d.scale(0.001, 0.05)))
    if term.op == "count":
        return count(term.detail[0], 1 - term.detail[1])
    x = term.args[0]
    if kind == "n-1 for n":
        return x.reduce("sum", term.detail) / (x.length(term.detail) - 1)
    if kind == "missing conjugate":
        return x.T if term.op == "adjoint" else x
    if kind == "FFT sign":
        flipped, n = replace(term, op=SIGN_FLIPPED[term.op]), x.length(term.detail)
        return flipped * n if term.op.startswith("fft") else flipped / n
    if kind == "wrong axis":
        if term.op in SIGN_FLIPPED:
            return replace(term, detail=1 - term.detail)
        return x.reduce(term.op, 1 - term.detail).T
    if kind == "unturned kernel":
        return replace(term, args=(x, term.args[1].apply("turned")))
    if kind == "skipped layer":
        return x
    axis = summed_axis(term)
    n = x.shape[axis]
    dropped = d.pick([1, d.size(1, max(1, min(32, n // 4))), d.size(1, max(1, n // 8))])
    start = n - dropped if kind == "dropped last terms" else d.between(1, n - dropped - 1)
    kept = np.ones((n, 1) if axis == 0 else (1, n), next(iter(inputs.values())).real.dtype)
    kept.flat[start : start + dropped] = 0
    inputs[MASK] = kept
    mask = Term("input", (), (kept.shape[0], kept.shape[1]), detail=MASK)
    return replace(term, args=(x * mask, *term.args[1:]))


def in_step(d: Dice, task: Task) -> Fault | None:
    places: dict[str, list[Term]] = {}
    for term in steps_of(task.term):
        for kind in faults_of_step(term):
            places.setdefault(kind, []).append(term)
    if not places:
        return None
    kind = d.pick(list(places))
    place, inputs = d.pick(places[kind]), dict(task.inputs)
    faulty = faulty_step(d, kind, place, inputs)
    term = rewritten(task.term, lambda old, new: faulty if old is place else new)
    return Fault(kind, True, Task(term, inputs, task.precision))


def narrowed(name: str, x: Array) -> Array:
    """The nearest values of a narrower type, in x's own type."""
    if np.iscomplexobj(x):
        parts = np.ascontiguousarray(x).view(x.real.dtype)
        return narrowed(name, parts).view(x.dtype)
    if name == "bfloat16":
        fraction, exponent = np.frexp(x)
        return np.asarray(np.ldexp(np.round(fraction * 256) / 256, exponent), x.dtype)
    return x.astype(name).astype(x.dtype)


def with_tf32_factors(_: Term, term: Term) -> Term:
    if term.op != "matmul":
        return term
    return replace(term, args=tuple(factor.apply("tf32") for factor in term.args))


def of_precision(d: Dice, task: Task) -> Fault:
    if task.precision == "float64":
        inputs = {
            name: x.astype(dtype_of("float32", np.iscomplexobj(x)))
            for name, x in task.inputs.items()
        }
        widen = partial(np.asarray, dtype=dtype_of("float64", task.term.is_complex))
        return Fault("float32 for float64", False, Task(task.term, inputs, "float32"), widen)
    if any(term.op == "matmul" for term in steps_of(task.term)) and d.chance(0.5):
        term = rewritten(task.term, with_tf32_factors)
        return Fault("TF32 factors", False, task._replace(term=term))
    name = d.pick(["float16", "bfloat16"])
    if d.chance(0.5):
        return Fault(f"{name} output", False, finish=partial(narrowed, name))
    inputs = {key: narrowed(name, x) for key, x in task.inputs.items()}
    return Fault(f"{name} inputs", False, task._replace(inputs=inputs))


def choose_faults(d: Dice, task: Task) -> list[Fault]:
    faults = [
        in_result(d, task) if d.chance(0.7) else None,
        in_step(d, task) if d.chance(0.7) else None,
        of_precision(d, task) if d.chance(0.4) else None,
    ]
    return [fault for fault in faults if fault]
