"""What libraries offer as one call, each spelled out in the steps that gpuarith has."""

import math

from .terms import Term, count, padded, routine

EPSILON = 1e-5  # PyTorch's default for layer norm


def linear(x: Term, weights: Term, bias: Term) -> Term:
    return routine("linear", (x, weights, bias), x @ weights + bias)


def layer(x: Term, output: Term) -> Term:
    """Marks the way from x to `output` as something that a fault can skip."""
    return routine("layer", (x,), output)


def gelu(x: Term) -> Term:
    inner = math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)
    return routine("gelu", (x,), 0.5 * x * (1 + inner.apply("tanh")))


def sigmoid(x: Term) -> Term:
    return routine("sigmoid", (x,), 1 / (1 + (-x).apply("exp")))


def activation(name: str, x: Term) -> Term:
    return gelu(x) if name == "gelu" else sigmoid(x) if name == "sigmoid" else x.apply(name)


def softmax(x: Term, axis: int, *, is_shifted: bool = True) -> Term:
    powers = (x - x.reduce("max", axis) if is_shifted else x).apply("exp")
    return routine("softmax", (x,), powers / powers.reduce("sum", axis), axis)


def logsumexp(x: Term, axis: int) -> Term:
    top = x.reduce("max", axis)
    total = (x - top).apply("exp").reduce("sum", axis)
    return routine("logsumexp", (x,), top + total.apply("log"), axis)


def log_softmax(x: Term, axis: int) -> Term:
    shifted = x - x.reduce("max", axis)
    total = shifted.apply("exp").reduce("sum", axis)
    return routine("log_softmax", (x,), shifted - total.apply("log"), axis)


def attention(q: Term, k: Term, v: Term) -> Term:
    return routine("attention", (q, k, v), softmax(q @ k.H / math.sqrt(q.cols), 1) @ v)


def centred(x: Term, axis: int) -> Term:
    return x - x.reduce("mean", axis)


def squares(x: Term) -> Term:
    return (x.apply("abs") if x.is_complex else x) ** 2


def variance(x: Term, axis: int, less: int) -> Term:
    meaning = squares(centred(x, axis)).reduce("sum", axis) / count(x.shape[axis], less)
    return routine("var", (x,), meaning, (axis, less))


def deviation(x: Term, axis: int, less: int) -> Term:
    return routine("std", (x,), variance(x, axis, less).apply("sqrt"), (axis, less))


def standardised(x: Term, axis: int, less: int) -> Term:
    return routine("zscore", (x,), centred(x, axis) / deviation(x, axis, less), (axis, less))


def layer_norm(x: Term) -> Term:
    spread = (variance(x, 1, 0) + EPSILON).apply("sqrt")
    return routine("layer_norm", (x,), centred(x, 1) / spread, EPSILON)


def rms_norm(x: Term) -> Term:
    return x / (squares(x).reduce("mean", 1) + EPSILON).apply("sqrt")


def covariance(x: Term) -> Term:
    """Between columns. Libraries conjugate the other factor, so only the real one is theirs."""
    d = centred(x, 0)
    meaning = d.H @ d / count(x.rows, 1)
    return meaning if x.is_complex else routine("cov", (x,), meaning)


def lengths(x: Term, axis: int) -> Term:
    return routine("lengths", (x,), squares(x).reduce("sum", axis).apply("sqrt"), axis)


def distances(x: Term, y: Term) -> Term:
    """Between the rows of x and those of y."""
    square = (x**2).reduce("sum", 1) + (y**2).reduce("sum", 1).H - 2 * (x @ y.H)
    return routine("cdist", (x, y), square.apply("relu").apply("sqrt"))


def cosines(x: Term, y: Term) -> Term:
    """Between each row of x and the same row of y."""
    meaning = (x * y).reduce("sum", 1) / (lengths(x, 1) * lengths(y, 1))
    return routine("cosines", (x, y), meaning)


def convolution(x: Term, h: Term) -> Term:
    """Of two real columns, at full length."""
    a, b = (padded(v, x.rows + h.rows - 1).apply("fft", 0) for v in (x, h))
    return routine("convolve", (x, h), (a * b).apply("ifft", 0).apply("real"))


def horner(x: Term, coefficients: list[float]) -> Term:
    """The highest power's coefficient comes first."""
    value = coefficients[0] * x + coefficients[1]
    for coefficient in coefficients[2:]:
        value = value * x + coefficient
    return value
