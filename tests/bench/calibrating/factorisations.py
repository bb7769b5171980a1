"""Factorisations, whose right results differ from library to library. Each form is a script, and
what a peer gives for its outputs."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
from gpuarith_api import Array, Library

from .trials import Case, Label, Tally

Outputs = dict[str, Array]
FIRST_NUMBER = 2_000_000  # sets these problems apart from the others
SHARE = 0.1
LONGEST_SIDE = 150
# The first four have distinct values, so their vectors are determined up to their signs.
KINDS = ("normal", "positive", "graded", "units", "whole", "low rank", "repeated", "bands")


def draw_matrix(dice: np.random.Generator, kind: str, m: int, n: int, dtype: str) -> Array:
    def normal(rows: int, cols: int) -> Array:
        parts = dice.standard_normal((2, rows, cols))
        return np.asarray(parts[0] + 1j * parts[1] if "complex" in dtype else parts[0])

    def with_values(values: Array) -> Array:
        left, right = (np.linalg.qr(normal(side, len(values)))[0] for side in (m, n))
        return np.asarray(left * values @ (left if m == n else right).conj().T)

    k = min(m, n)
    makers: dict[str, Callable[[], Array]] = {
        "normal": lambda: normal(m, n),
        "positive": lambda: dice.random((m, n)) + 0.1 * normal(m, n),
        "whole": lambda: np.round(1.5 * normal(m, n)),
        "graded": lambda: with_values(np.logspace(0, -3, k)),
        "units": lambda: normal(m, n) * 10.0 ** dice.uniform(-1.5, 1.5, n) * 1e12,
        "low rank": lambda: np.round(2 * normal(m, (k + 1) // 2))
        @ np.round(normal((k + 1) // 2, n)),
        "repeated": lambda: with_values(1.0 + (np.arange(k) + 2) // 3),
        "bands": lambda: 2 * np.eye(m, n) - np.eye(m, n, 1) - np.eye(m, n, -1),
    }
    return makers[kind]().astype(dtype)


class Routines:
    """LAPACK by way of SciPy, which stays in float32."""

    name = "scipy"

    def lu(self, a: Array) -> Sequence[Array]:
        p, lower, upper = scipy.linalg.lu(a)
        return lower, upper, p.T.real

    def qr(self, a: Array, is_full: bool) -> Sequence[Array]:
        return tuple(scipy.linalg.qr(a, mode="full" if is_full else "economic"))

    def chol(self, a: Array) -> Array:
        return np.asarray(scipy.linalg.cholesky(a))

    def eigh(self, a: Array) -> Sequence[Array]:
        return tuple(scipy.linalg.eigh(a, driver="evd"))

    def eig(self, a: Array) -> Sequence[Array]:
        return tuple(scipy.linalg.eig(a))

    def svd(self, a: Array, is_full: bool) -> Sequence[Array]:
        return tuple(scipy.linalg.svd(a, is_full))


class OnGpu(Routines):
    """PyTorch's or CuPy's. What they lack comes from SciPy."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.module: Any = __import__(name)

    def call(self, function: str, a: Array, *arguments: object) -> list[Array]:
        is_torch = self.name == "torch"
        there = self.module.from_numpy(a).cuda() if is_torch else self.module.asarray(a)
        results = getattr(self.module.linalg, function)(there, *arguments)
        parts = results if isinstance(results, tuple) else (results,)
        return [x.resolve_conj().cpu().numpy() if is_torch else x.get() for x in parts]

    def lu(self, a: Array) -> Sequence[Array]:
        if self.name != "torch":
            return super().lu(a)
        p, lower, upper = self.call("lu", a)
        return lower, upper, p.T.real

    def qr(self, a: Array, is_full: bool) -> Sequence[Array]:
        return self.call("qr", a, "complete" if is_full else "reduced")

    def chol(self, a: Array) -> Array:
        return self.call("cholesky", a)[0].conj().T

    def eigh(self, a: Array) -> Sequence[Array]:
        return self.call("eigh", a)

    def svd(self, a: Array, is_full: bool) -> Sequence[Array]:
        return self.call("svd", a, is_full)


def named(names: str, *arrays: Array) -> Outputs:
    columns = (x[:, None] if x.ndim == 1 else np.atleast_2d(x) for x in map(np.asarray, arrays))
    return dict(zip(names, columns, strict=True))


def packed_lu(r: Routines, a: Array) -> Outputs:
    lower, upper, _ = r.lu(a)
    y = np.zeros_like(a)
    y[:, : lower.shape[1]] = np.tril(lower, -1)
    y[: len(upper)] += upper
    return named("y", y)


def permuted_lu(r: Routines, a: Array) -> Outputs:
    lower, upper, p = r.lu(a)
    return named("LU", p.T @ lower, upper)


def pivoted_qr(_: Routines, a: Array) -> Outputs:
    q, r, order = scipy.linalg.qr(a, mode="economic", pivoting=True)
    return named("QRp", q, r, order[None] + 1.0)


def positive_qr(r: Routines, a: Array) -> Outputs:
    """As Gram-Schmidt has it."""
    q, upper = r.qr(a, False)
    signs = np.where(upper.diagonal().real < 0, -1, 1).astype(a.dtype)
    return named("QR", q * signs, signs[:, None] * upper)


def eigenpairs(r: Routines, a: Array) -> Outputs:
    values, vectors = r.eigh(a) if np.array_equal(a, a.conj().T) else r.eig(a)
    is_real = not np.iscomplexobj(a) and not values.imag.any()
    return named(
        "VD", vectors.real if is_real else vectors, np.diag(values.real if is_real else values)
    )


def singular_triples(r: Routines, a: Array, is_full: bool) -> Outputs:
    u, s, vh = r.svd(a, is_full)
    middle = np.zeros((u.shape[1], len(vh)), s.dtype)
    np.fill_diagonal(middle, s)
    return named("USV", u, middle, vh.conj().T)


def function_of(r: Routines, a: Array) -> Outputs:
    values, vectors = r.eigh(a)
    return named("y", vectors * np.cos(values / np.abs(values).max()) @ vectors.conj().T)


def rebuilt(r: Routines, a: Array) -> Outputs:
    u, s, vh = r.svd(a, False)
    return named("y", u * s @ vh)


def scores(r: Routines, a: Array) -> Outputs:
    return named("y", a @ r.svd(a, False)[2][:2].conj().T)


def pseudoinverse(r: Routines, a: Array) -> Array:
    u, s, vh = r.svd(a, False)
    kept = s > max(a.shape) * np.spacing(s[0])
    return np.asarray((vh[kept].conj().T / s[kept]) @ u[:, kept].conj().T)


def sides_for(a: Array) -> Array:
    return np.asarray(np.cos(np.arange(1.0, len(a) + 1))[:, None], a.dtype)


class Form(NamedTuple):
    script: str
    takes: str  # any, square, symmetric, definite, or oblong
    compute: Callable[[Routines, Array], Outputs]
    kinds: Sequence[str] = KINDS


FORMS = [
    Form("y = lu(A)", "any", packed_lu),
    Form("[L,U] = lu(A);", "any", permuted_lu),
    Form("[L,U,P] = lu(A);", "any", lambda r, a: named("LUP", *r.lu(a))),
    Form("R = qr(A)", "any", lambda r, a: named("R", r.qr(a, True)[1])),
    Form("[Q,R] = qr(A);", "any", lambda r, a: named("QR", *r.qr(a, True))),
    Form("[Q,R] = qr(A,0);", "any", positive_qr),
    Form("[Q,~] = qr(A,'econ');", "any", lambda r, a: named("Q", r.qr(a, False)[0])),
    Form("[Q,R,p] = qr(A,0);", "any", pivoted_qr),
    Form("R = chol(A)", "definite", lambda r, a: named("R", r.chol(a))),
    Form("L = chol(A,'lower')", "definite", lambda r, a: named("L", r.chol(a).conj().T)),
    Form("e = eig(A)", "symmetric", lambda r, a: named("e", r.eigh(a)[0])),
    Form("[V,D] = eig(A);", "symmetric", eigenpairs),
    Form("[V,~] = eig(A);", "symmetric", lambda r, a: named("V", r.eigh(a)[1])),
    Form(
        "[V,d] = eig(A,'vector'); y = V * diag(cos(d / max(abs(d)))) * V';",
        "symmetric",
        function_of,
    ),
    Form("e = eig(A)", "square", lambda r, a: named("e", eigenpairs(r, a)["D"].diagonal())),
    Form("[V,D] = eig(A);", "square", eigenpairs),
    Form("s = svd(A)", "any", lambda r, a: named("s", r.svd(a, False)[1])),
    Form("y = norm(A)", "any", lambda r, a: named("y", r.svd(a, False)[1][:1])),
    Form("[U,S,V] = svd(A);", "any", lambda r, a: singular_triples(r, a, True)),
    Form("[U,S,V] = svd(A,'econ');", "any", lambda r, a: singular_triples(r, a, False)),
    Form("[U,~] = svd(A,'econ');", "any", lambda r, a: named("U", r.svd(a, False)[0])),
    Form("[U,S,V] = svd(A,'econ'); y = U * S * V';", "any", rebuilt),
    Form("[~,~,V] = svd(A,'econ'); y = A * V(:,1:min(2,end));", "any", scores, KINDS[:4]),
    Form("y = pinv(A)", "any", lambda r, a: named("y", pseudoinverse(r, a))),
    Form("x = A \\ b", "oblong", lambda r, a: named("x", pseudoinverse(r, a) @ sides_for(a))),
]


class Problem(NamedTuple):
    number: int
    form: Form
    kind: str
    a: Array

    @property
    def inputs(self) -> dict[str, Array]:
        return {"A": self.a, "b": sides_for(self.a)} if " b" in self.form.script else {"A": self.a}


def make_problem(seed: int, number: int, longest: int) -> Problem:
    dice = np.random.default_rng([seed, number])
    form = FORMS[number % len(FORMS)]
    kind = form.kinds[dice.integers(len(form.kinds))]
    dtype = str(
        dice.choice(["float32", "float64", "complex64", "complex128"], p=[0.35, 0.35, 0.15, 0.15])
    )
    m, n = (round(2 * (longest / 2) ** dice.random()) for _ in range(2))
    if form.takes == "oblong":
        n += m == n
    elif form.takes != "any" or dice.random() < 0.3:
        n = m
    a = draw_matrix(dice, kind, m, n, dtype)
    if form.takes == "definite":
        a = a.conj().T @ a
        a += np.diag(a.diagonal() * 0.01 + 0.01)
    return Problem(
        number, form, kind, a + a.conj().T if form.takes in ("symmetric", "definite") else a
    )


def faults_in(dice: np.random.Generator, right: Outputs) -> Iterator[tuple[str, Outputs]]:
    """Each changes the first output by far more than rounding does."""
    name, x = next(iter(right.items()))
    size = np.abs(x[:, 0]).max()  # later columns of a factor may be free
    nudged, repeated, turned = x.copy(), x.copy(), x.copy()
    nudged[np.abs(x[:, 0]).argmax(), 0] *= 1 + np.finfo(x.dtype).eps ** 0.3
    faults = {"a cell is off": nudged}
    if x.shape[1] > 1 and np.abs(x[:, 0] - x[:, 1]).max() > 0.05 * size:
        repeated[:, 1] = x[:, 0]
        faults["a column is repeated"] = repeated
    if name in "QU" and len(right) > 1 and np.any(list(right.values())[1][0]):
        turned[:, 0] *= -1
        faults["a sign is changed in one factor"] = turned
    kind = str(dice.choice(list(faults)))
    if size > 0.01 * np.abs(x).max():
        yield kind, {**right, name: faults[kind]}


def judge_problem(
    library: Library, peers: Sequence[Routines], device: str, problem: Problem, tally: Tally
) -> None:
    """Judges each peer's result, gpuarith's own on `device`, and a fault in the first peer's."""
    script, inputs, a = problem.form.script, problem.inputs, problem.a
    shape = f"A {len(a)}×{a.shape[1]}"
    label = Label(problem.number, "factorisation", problem.kind, a.dtype.name, shape, script)
    results = {peer.name: problem.form.compute(peer, a) for peer in peers}
    first = results[peers[0].name]
    results[f"gpuarith on {device}"] = {
        name: library.run(script, inputs, device, output=name).array() for name in first
    }
    for source, outputs in results.items():
        # Rounding decides whether nearly equal eigenvalues come out as real.
        if all(np.iscomplexobj(outputs[n]) == np.iscomplexobj(first[n]) for n in first):
            found = library.judge(script, inputs, outputs)
            tally.right.append(Case(label, source, None, False, math.nan, found))
    for kind, outputs in faults_in(np.random.default_rng(problem.number), first):
        found = library.judge(script, inputs, outputs)
        tally.faults.append(Case(label, peers[0].name, kind, True, math.nan, found))
    tally.problems += 1


def run_factor_trials(
    library: Library, names: Sequence[str], seed: int, problems: int, tally: Tally
) -> None:
    """Adds a share of so many problems. With a peer on the GPU, gpuarith runs there too."""
    on_gpu = [OnGpu(name) for name in names if name in ("torch", "cupy")]
    device = "cuda:0" if on_gpu else "cpu"
    for number in range(FIRST_NUMBER, FIRST_NUMBER + round(problems * SHARE)):
        problem = make_problem(seed, number, LONGEST_SIDE)
        judge_problem(library, [Routines(), *on_gpu], device, problem, tally)
