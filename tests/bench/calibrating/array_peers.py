"""Peers that compute step by step in Python, each with the calls that its users would make.

A table maps a step's name to a call that takes the arguments, then the step's detail if it has one.
"""

import importlib
import operator
import os
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from gpuarith_api import Array

from . import signal_calls
from .data import dtype_of
from .problems import Task
from .terms import Term, scalar

Native: TypeAlias = Any  # a peer's own kind of array
Calls = dict[str, Callable[..., Native]]
SAME_NAME = ["abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "real", "imag", "conj", "trace"]


def to_tf32(x: Native) -> Native:
    """Veltkamp's splitting rounds a float32 to 11 bits with operators that every peer has."""
    wide = x * (2.0**13 + 1)
    return wide - (wide - x)


def shared_calls(xp: ModuleType) -> Calls:
    return {name: getattr(xp, name) for name in SAME_NAME} | {
        "add": operator.add,
        "subtract": operator.sub,
        "multiply": operator.mul,
        "divide": operator.truediv,
        "negative": operator.neg,
        "power": operator.pow,
        "matmul": operator.matmul,
        "transpose": lambda x: x.T,
        "adjoint": lambda x: x.conj().T,
        "slice": lambda x, parts: x[tuple(slice(r.start, r.stop, r.step) for r in parts)],
        "tf32": to_tf32,
        "matrix_power": xp.linalg.matrix_power,
        "solve": xp.linalg.solve,
        "inv": xp.linalg.inv,
        "det": xp.linalg.det,
        "norm": xp.linalg.norm,
        "sum": xp.sum,
        "mean": xp.mean,
        "max": xp.amax,
        "cumsum": xp.cumsum,
        "cumprod": xp.cumprod,
    }


def fft_calls(fft: ModuleType) -> Calls:
    return {name: getattr(fft, name) for name in ("fft2", "ifft2", "fftshift")} | {
        "fft": lambda x, axis: fft.fft(x, None, axis),
        "ifft": lambda x, axis: fft.ifft(x, None, axis),
    }


def added_by_bins(xp: ModuleType, places: Native, values: Native) -> Native:
    totals = xp.zeros(int(places.max()), values.dtype)
    xp.add.at(totals, places.ravel().astype("int64") - 1, values.ravel())
    return totals


def basic_calls(xp: ModuleType) -> Calls:
    """All steps but the routines, in NumPy or in a library with its interface."""
    own: Calls = {
        "relu": lambda x: xp.maximum(x, 0),
        "sort": xp.sort,
        "median": xp.median,
        "accumarray": lambda places, values: added_by_bins(xp, places, values),
        "histcounts": lambda x, edges: xp.histogram(x, edges.ravel())[0],
        "pad": lambda x, more: xp.pad(x, ((0, more), (0, 0))),
        "lstsq": lambda a, b: xp.linalg.lstsq(a, b, rcond=None)[0],
    }
    return shared_calls(xp) | fft_calls(xp.fft) | signal_calls.plain_calls(xp) | own


def numpy_calls(xp: ModuleType) -> Calls:
    return basic_calls(xp) | {
        "var": lambda x, how: xp.var(x, axis=how[0], ddof=how[1]),
        "std": lambda x, how: xp.std(x, axis=how[0], ddof=how[1]),
        "cov": lambda x: xp.cov(x, rowvar=False),
        "lengths": lambda x, axis: xp.linalg.norm(x, axis=axis),
        "convolve": lambda x, h: xp.convolve(x.ravel(), h.ravel()),
    }


def special_calls(special: ModuleType) -> Calls:
    return {
        "sigmoid": special.expit,
        "softmax": lambda x, axis: special.softmax(x, axis=axis),
        "log_softmax": lambda x, axis: special.log_softmax(x, axis=axis),
        "logsumexp": lambda x, axis: special.logsumexp(x, axis=axis),
    }


class ArrayPeer:
    name: str
    version: str
    calls: Calls

    def load(self, array: Array) -> Native:
        return array

    def fetch(self, value: Native) -> Array:
        return np.asarray(value)

    def conform(self, value: Native, dtype: np.dtype[Any]) -> Native:
        return np.asarray(value, dtype)

    def compute(self, task: Task) -> Array:
        done: dict[Term, Native] = {}

        def value_of(term: Term) -> Native:
            if (constant := scalar(term)) is not None:
                return constant
            if term not in done:
                if term.op == "input":
                    value = self.load(task.inputs[term.detail])
                elif term.meaning and term.op not in self.calls:
                    value = value_of(term.meaning)
                else:
                    detail = () if term.detail is None else (term.detail,)
                    value = self.calls[term.op](*map(value_of, term.args), *detail)
                # Some calls widen float32. Later steps must not profit from that.
                dtype = dtype_of(task.precision, term.is_complex)
                done[term] = self.conform(value, dtype).reshape(term.shape)
            return done[term]

        try:
            return self.fetch(value_of(task.term))
        finally:
            done.clear()  # the recursive closure would hold the steps until a garbage collection

    def compute_all(self, tasks: Sequence[Task]) -> list[Array | str]:
        results: list[Array | str] = []
        for task in tasks:
            try:
                results.append(self.compute(task))
            except Exception as error:
                results.append(f"{type(error).__name__}: {error}")
        return results


class NumPy(ArrayPeer):
    name = "numpy"

    def __init__(self) -> None:
        self.version = f"NumPy {np.__version__}"
        self.calls = numpy_calls(np)


class SciPy(ArrayPeer):
    """Its FFTs and solves stay in float32. Its matrices lie by columns, so sums differ too."""

    name = "scipy"

    def __init__(self) -> None:
        import scipy
        from scipy import fft, linalg, signal, spatial, special, stats

        self.version = f"SciPy {scipy.__version__}"
        self.calls = numpy_calls(np) | fft_calls(fft) | special_calls(special)
        self.calls |= signal_calls.scipy_calls(signal, special)
        self.calls |= {
            "matmul": lambda a, b: linalg.get_blas_funcs("gemm", (a, b))(1, a, b),
            "solve": linalg.solve,
            "lstsq": lambda a, b: linalg.lstsq(a, b)[0],
            "inv": linalg.inv,
            "det": linalg.det,
            "norm": lambda x: linalg.norm(x.ravel()),
            "zscore": lambda x, how: stats.zscore(x, axis=how[0], ddof=how[1]),
            "cdist": spatial.distance.cdist,
            "convolve": signal.fftconvolve,
        }

    def load(self, array: Array) -> Array:
        return np.asfortranarray(array)


class CuPy(ArrayPeer):
    name = "cupy"

    def __init__(self) -> None:
        os.environ["CUPY_TF32"] = "0"
        self.cupy = importlib.import_module("cupy")
        self.cupy.zeros(1)  # fails without a GPU
        self.version = f"CuPy {self.cupy.__version__}"
        special = importlib.import_module("cupyx.scipy.special")
        self.calls = numpy_calls(self.cupy) | special_calls(special)
        self.calls |= signal_calls.scipy_calls(
            importlib.import_module("cupyx.scipy.signal"), special
        )

    def load(self, array: Array) -> Native:
        return self.cupy.asarray(array)

    def fetch(self, value: Native) -> Array:
        return np.asarray(self.cupy.asnumpy(value))

    def conform(self, value: Native, dtype: np.dtype[Any]) -> Native:
        return self.cupy.asarray(value).astype(dtype, copy=False)


class PyTorch(ArrayPeer):
    """On the GPU if there is one."""

    name = "torch"

    def __init__(self) -> None:
        self.torch = torch = importlib.import_module("torch")
        torch.set_float32_matmul_precision("highest")  # no TF32
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.version = f"PyTorch {torch.__version__} on {self.device}"
        f = torch.nn.functional
        self.calls = shared_calls(torch) | fft_calls(torch.fft) | signal_calls.torch_calls(torch)
        self.calls |= {
            "matmul": lambda a, b: torch.matmul(*self.alike(a, b)),
            "solve": lambda a, b: torch.linalg.solve(*self.alike(a, b)),
            "lstsq": lambda a, b: torch.linalg.lstsq(*self.alike(a, b)).solution,
            "relu": torch.relu,
            "sort": lambda x, axis: torch.sort(x, axis).values,
            "median": lambda x, axis: torch.quantile(x, 0.5, axis),
            "accumarray": lambda k, x: x.new_zeros(int(k.max())).index_add(
                0, k.ravel().long() - 1, x.ravel()
            ),
            "histcounts": lambda x, edges: torch.histogram(x.cpu(), edges.ravel().cpu()).hist,
            "pad": lambda x, more: f.pad(x, (0, 0, 0, more)),
            "linear": lambda x, w, bias: f.linear(x, w.T, bias[0]),
            "gelu": lambda x: f.gelu(x, approximate="tanh"),
            "sigmoid": torch.sigmoid,
            "softmax": torch.softmax,
            "log_softmax": torch.log_softmax,
            "logsumexp": torch.logsumexp,
            "attention": lambda *qkv: f.scaled_dot_product_attention(*(x[None, None] for x in qkv)),
            "var": lambda x, how: torch.var(x, dim=how[0], correction=how[1]),
            "std": lambda x, how: torch.std(x, dim=how[0], correction=how[1]),
            "layer_norm": lambda x, eps: f.layer_norm(x, x.shape[1:], eps=eps),
            "cov": lambda x: torch.cov(x.T),
            "lengths": lambda x, axis: torch.linalg.vector_norm(x, dim=axis),
            "cdist": torch.cdist,
            "cosines": lambda x, y: f.cosine_similarity(x, y, dim=1, eps=0.0),
        }

    def alike(self, a: Native, b: Native) -> tuple[Native, Native]:
        """PyTorch's linear algebra refuses a real operand beside a complex one."""
        dtype = self.torch.promote_types(a.dtype, b.dtype)
        return a.to(dtype), b.to(dtype)

    def load(self, array: Array) -> Native:
        return self.torch.tensor(array, device=self.device)

    def fetch(self, value: Native) -> Array:
        return np.asarray(value.resolve_conj().resolve_neg().cpu().numpy())

    def conform(self, value: Native, dtype: np.dtype[Any]) -> Native:
        return value.to(getattr(self.torch, dtype.name))
