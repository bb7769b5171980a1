"""Work in float16 and bfloat16, done in several ways. Arrays are float32 or float64 throughout, and
hold values of the half type, since NumPy has no bfloat16."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from gpuarith_api import Array

HALVES = ["float16", "bfloat16"]
Module = Any  # PyTorch
Tensor = Any  # of that module


def rounded(half: str, x: Array) -> Array:
    """The nearest values of that type, with ties to even, in x's own type."""
    x = np.asarray(x)
    if half == "float16":
        with np.errstate(over="ignore"):
            return x.astype(np.float16).astype(x.dtype)
    exponent = np.maximum(np.frexp(x)[1], -125)
    return np.asarray(np.ldexp(np.round(np.ldexp(x, 8 - exponent)), exponent - 8), x.dtype)


@dataclass(frozen=True)
class Method:
    """How a program computes. Without a type it rounds nothing on the way."""

    half: str | None = None
    run: int = 0  # terms that each addition to a total of the half type takes; 0 for float32's
    kept: Callable[[int], slice] = field(default=lambda terms: slice(terms))  # of the last sum

    def step(self, x: Array) -> Array:
        return rounded(self.half, x) if self.half else x

    def product(self, a: Array, b: Array, is_last: bool = True) -> Array:
        if is_last:
            a, b = a[:, self.kept(len(b))], b[self.kept(len(b))]
        total = np.zeros((len(a), b.shape[1]), a.dtype)
        run = self.run or len(b)
        for k in range(0, len(b), run):
            total = self.step(total + a[:, k : k + run] @ b[k : k + run])
        return total

    def mean(self, a: Array) -> Array:
        adder = self if self.run else replace(self, half=None)
        return self.step(adder.sum(a) / a.shape[1])

    def sum(self, a: Array, is_last: bool = True) -> Array:
        return self.product(a, np.ones((a.shape[1], 1), a.dtype), is_last)


def softmax(m: Method, a: Array, is_last: bool = True) -> Array:
    powers = m.step(np.exp(m.step(a - a.max(1, keepdims=True))))
    return m.step(powers / m.sum(powers, is_last))


def layer_norm(m: Method, a: Array, g: Array, b: Array) -> Array:
    centred = m.step(a - m.mean(a))
    spread = m.step(np.sqrt(m.step(m.mean(m.step(centred**2)) + 1e-5)))
    return m.step(m.step(m.step(centred / spread) * g) + b)


def gelu(m: Method, a: Array) -> Array:
    inner = m.step(0.7978845608 * m.step(a + m.step(0.044715 * m.step(a**3))))
    return m.step(m.step(0.5 * a) * m.step(1 + m.step(np.tanh(inner))))


def attention(m: Method, q: Array, k: Array, v: Array, is_causal: bool = False) -> Array:
    scores = m.step(m.product(q, k.T, is_last=False) / math.sqrt(q.shape[1]))
    if is_causal:
        scores[np.triu_indices(len(q), 1)] = -np.inf
    return m.product(softmax(m, scores, is_last=False), v)


def torch_attention(t: Module, *qkv: Tensor, is_causal: bool = False) -> Tensor:
    heads = (x[None, None] for x in qkv)
    return t.nn.functional.scaled_dot_product_attention(*heads, is_causal=is_causal)[0, 0]


@dataclass(frozen=True)
class Family:
    name: str
    text: str
    shapes: dict[str, str]  # a letter for each side: m and n are short, and k is long
    compute: Callable[..., Array]  # takes a Method, then the inputs
    with_torch: Callable[..., Tensor]  # takes the module, then the inputs


SCORES = "S = Q * K' / sqrt(size(Q, 2));\n"
CAUSAL = "T = size(Q, 1);\nS((1:T)' < (1:T)) = -Inf;\n"
WEIGHING = "P = exp(S - max(S, [], 2));\nY = P ./ sum(P, 2) * V;"
HEAD = {"Q": "tn", "K": "tn", "V": "tn"}

FAMILIES = [
    Family("product", "A * B", {"A": "mk", "B": "kn"}, Method.product, lambda _, a, b: a @ b),
    Family(
        "product with a transpose",
        "A * B'",
        {"A": "mk", "B": "nk"},
        lambda m, a, b: m.product(a, b.T),
        lambda _, a, b: a @ b.T,
    ),
    Family(
        "matrix times vector",
        "A * x",
        {"A": "mk", "x": "k1"},
        Method.product,
        lambda _, a, x: a @ x,
    ),
    Family(
        "layer",
        "max(A * B + b, 0)",
        {"A": "mk", "B": "kn", "b": "1n"},
        lambda m, a, w, b: np.maximum(m.step(m.product(a, w) + b), 0),
        lambda t, a, w, b: t.relu(t.nn.functional.linear(a, w.T, b[0])),
    ),
    Family("row sums", "sum(A, 2)", {"A": "mk"}, Method.sum, lambda _, a: a.sum(1, keepdim=True)),
    Family(
        "softmax",
        "exp(A - max(A, [], 2)) ./ sum(exp(A - max(A, [], 2)), 2)",
        {"A": "mk"},
        softmax,
        lambda t, a: t.softmax(a, 1),
    ),
    Family(
        "layer norm",
        "(A - mean(A, 2)) ./ sqrt(mean((A - mean(A, 2)) .^ 2, 2) + 1e-5) .* g + b",
        {"A": "mk", "g": "1k", "b": "1k"},
        layer_norm,
        lambda t, a, g, b: t.layer_norm(a, a.shape[1:], g[0], b[0]),
    ),
    Family(
        "GELU",
        "0.5 * A .* (1 + tanh(0.7978845608 * (A + 0.044715 * A .^ 3)))",
        {"A": "mn"},
        gelu,
        lambda t, a: t.nn.functional.gelu(a, approximate="tanh"),
    ),
    Family("attention", SCORES + WEIGHING, HEAD, attention, torch_attention),
    Family(
        "causal attention",
        SCORES + CAUSAL + WEIGHING,
        HEAD,
        lambda m, *qkv: attention(m, qkv[0], qkv[1], qkv[2], is_causal=True),
        lambda t, *qkv: torch_attention(t, *qkv, is_causal=True),
    ),
]
