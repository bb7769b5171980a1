"""What people compute. Each recipe draws its inputs, and one of a family of expressions."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import routines as r
from .data import Draw, dtype_of
from .terms import Term, solve, step


class Cancelling(NamedTuple):
    """An expression that is meant to be near zero, and the size of what cancels in it."""

    term: Term
    terms: Term


Recipe = Callable[[Draw], Term | Cancelling]
RECIPES: list[Recipe] = []


def recipe(weight: int = 1, complex_share: float = 0) -> Callable[[Recipe], Recipe]:
    def register(make: Recipe) -> Recipe:
        def drawn(d: Draw) -> Term | Cancelling:
            d.is_complex = d.chance(complex_share)
            return make(d)

        drawn.__name__ = make.__name__
        RECIPES.extend([drawn] * weight)
        return make

    return register


def size(x: Term) -> Term:
    return x.apply("abs")


@recipe(3, complex_share=0.25)
def product(d: Draw) -> Term:
    (m, k), n = d.shape(), d.pick([1, d.side(200), d.side(200)])
    a = d.data(m, k)
    forms: list[Callable[[], Term]] = [
        lambda: a @ d.data(k, n),
        lambda: a.H @ d.data(m, n),
        lambda: a @ d.data(n, k).H,
        lambda: a.H @ a if k <= 400 else a @ a.H,
        lambda: 1.5 * (a @ d.data(k, n)) - 0.3 * d.data(m, n),
        lambda: a @ d.data(k, n) / 3,
    ]
    return d.pick(forms)()


@recipe(2, complex_share=0.2)
def chain(d: Draw) -> Term:
    if d.chance(0.5):
        n = d.side()
        a, x = d.weights(n, n), d.data(n, d.pick([1, 1, 3]))
        for _ in range(d.size(2, 40)):
            x = r.layer(x, a @ x)
        return x
    x = d.data(d.side(128), d.side(128))
    for _ in range(d.between(2, 5)):
        x = x @ d.data(x.cols, d.side(128))
    return x


@recipe()
def markov_chain(d: Draw) -> Term:
    n = d.side(128)
    counts = np.abs(d.values(n, n)) + np.eye(n)
    moves = d.named(counts / counts.sum(axis=1, keepdims=True))
    if d.chance(0.4):
        return moves.apply("matrix_power", d.between(2, 12))
    x = d.named(np.full((1, n), 1 / n))
    for _ in range(d.size(2, 30)):
        x = r.layer(x, 0.85 * (x @ moves) + 0.15 / n)
    return x


@recipe(complex_share=0.3)
def quadratic_form(d: Draw) -> Term:
    n = d.side(200)
    a, x = d.data(n, n), d.data(n, d.pick([1, d.side(32)]))
    return x.H @ a @ x if d.chance(0.6) else (x.H @ (a @ x)).reduce("trace")


@recipe(4)
def network(d: Draw) -> Term:
    width, depth = d.side(128), d.size(2, 40)
    name, has_bias = d.pick(["relu", "relu", "tanh", "gelu"]), d.chance(0.5)
    gain = 1 if name == "tanh" else math.sqrt(2)
    weights = [d.weights(width, width, gain) for _ in range(min(depth, 6))]
    bias = d.weights(1, width, 0.1) if has_bias else None
    x = d.data(d.pick([1, d.side(32), d.side(32)]), width)
    # The text has no names for steps, so each GELU triples it. Other layers then use ReLU.
    gelus = {d.between(0, depth - 1) for _ in range(3)}
    for level in range(depth):
        w = weights[level % len(weights)]
        here = "relu" if name == "gelu" and level not in gelus else name
        x = r.layer(x, r.activation(here, r.linear(x, w, bias) if bias else x @ w))
    return r.softmax(x @ d.weights(width, 10), 1) if d.chance(0.2) else x


@recipe()
def residual_blocks(d: Draw) -> Term:
    x = d.data(d.side(48), d.side(64))
    for _ in range(d.between(1, 2)):
        hidden = d.pick([r.layer_norm, r.rms_norm])(x) @ d.weights(x.cols, 2 * x.cols)
        active = r.activation(d.pick(["relu", "gelu", "tanh"]), hidden)
        x = r.layer(x, x + active @ d.weights(2 * x.cols, x.cols))
    return x


@recipe(2)
def softmax(d: Draw) -> Term:
    x, axis = d.data(*d.shape()), d.axis()
    if d.chance(0.3):
        x = x @ d.weights(x.cols, d.side(64))
    plain = r.softmax(x, axis, is_shifted=False)
    return d.pick([r.softmax(x, axis), plain, r.logsumexp(x, axis), r.log_softmax(x, axis)])


@recipe()
def loss(d: Draw) -> Term:
    x = d.data(*d.shape())
    if d.chance(0.5):
        return ((x - d.data(*x.shape)) ** 2).reduce("mean")
    labels = d.random.integers(0, x.cols, (x.rows, 1)) == np.arange(x.cols)
    return -(d.named(labels) * r.log_softmax(x, 1)).reduce("sum", 1).reduce("mean", 0)


@recipe()
def gradient(d: Draw) -> Term:
    x = d.data(*d.shape())
    labels = d.named(d.random.integers(0, 2, (x.rows, 1)))
    return x.H @ (r.sigmoid(x @ d.weights(x.cols, 1)) - labels) / x.rows


@recipe()
def attention(d: Draw) -> Term:
    n, width = d.side(200), d.side(64)
    if d.chance(0.5):
        return r.attention(d.data(d.side(200), width), d.data(n, width), d.data(n, width))
    x = d.data(n, width)
    return r.attention(*(x @ d.weights(width, width) for _ in range(3)))


@recipe(2)
def normalised(d: Draw) -> Term:
    x = d.data(*d.shape())
    forms: list[Callable[[], Term]] = [
        lambda: r.layer_norm(x),
        lambda: r.layer_norm(x) * d.weights(1, x.cols) + d.weights(1, x.cols),
        lambda: r.rms_norm(x),
        lambda: r.standardised(x, d.axis(), d.between(0, 1)),
        lambda: r.centred(x, d.axis()),
        lambda: x / r.lengths(x, d.axis()),
    ]
    return d.pick(forms)()


@recipe(2, complex_share=0.15)
def spread(d: Draw) -> Term:
    x = d.data(*d.shape())
    return d.pick([r.variance, r.variance, r.deviation])(x, d.axis(), d.between(0, 1))


@recipe(3, complex_share=0.15)
def running_total(d: Draw) -> Term:
    x = d.data(*d.shape()) if d.chance(0.7) else d.data(d.size(100, 50000), 1)
    axis = d.axis() if x.cols > 1 else 0
    forms: list[Callable[[], Term]] = [
        lambda: x.apply("cumsum", axis),
        lambda: x.apply("cumsum", axis),
        lambda: (0.01 * x).apply("cumsum", axis),
        lambda: x.apply("cumsum", 0).apply("cumsum", 1),
        lambda: size(x).apply("cumsum", axis) / size(x).reduce("sum", axis),
        lambda: (1 + x / (size(x).reduce("max", axis) * 50 + 1)).apply("cumprod", axis),
    ]
    return d.pick(forms)()


@recipe(2)
def order_statistics(d: Draw) -> Term:
    x, axis = d.data(*d.shape()), d.axis()
    forms: list[Callable[[], Term]] = [
        lambda: x.apply("sort", axis),
        lambda: (x @ d.weights(x.cols, d.side(64))).apply("sort", axis),
        lambda: x.reduce("median", axis),
        lambda: size(x - x.reduce("median", axis)).reduce("median", axis),
        lambda: (x**2).apply("sort", axis).apply("cumsum", axis),
    ]
    return d.pick(forms)()


@recipe()
def bins(d: Draw) -> Term:
    n, count = d.size(50, 20000), d.side(200)
    values = d.values(n, 1)
    if d.chance(0.5):
        places = d.random.integers(1, count + 1, (n, 1))
        return step("accumarray", (d.named(places), d.named(values)), (int(places.max()), 1))
    edges = np.linspace(values.min() - 1, values.max() + 1, count + 1)[None]
    return step("histcounts", (d.named(values), d.named(edges)), (1, count))


@recipe(complex_share=0.2)
def covariance(d: Draw) -> Term:
    x = d.data(d.size(3, 2000), d.side(64))
    if d.is_complex or d.chance(0.7):
        return r.covariance(x)
    z = r.standardised(x, 0, 1)
    return z.H @ z / (x.rows - 1)


@recipe(2)
def similarity(d: Draw) -> Term:
    x = d.data(d.side(200), d.side(128))
    y = x if d.chance(0.4) else d.data(d.side(200), x.cols)
    forms: list[Callable[[], Term]] = [
        lambda: r.distances(x, y),
        lambda: r.distances(x, y),
        lambda: (-(r.distances(x, y) ** 2) / (2 * x.cols)).apply("exp"),
        lambda: r.lengths(x - d.data(1, x.cols), 1),
        lambda: r.cosines(x, d.data(*x.shape)),
        lambda: (x / r.lengths(x, 1)) @ (y / r.lengths(y, 1)).H,
    ]
    return d.pick(forms)()


@recipe(complex_share=0.15)
def polynomial(d: Draw) -> Term:
    degree = d.between(2, 12)
    taylor = [1 / math.factorial(k) for k in range(degree, -1, -1)]
    random = [round(float(c), 3) or 1.0 for c in d.random.standard_normal(degree + 1)]
    return r.horner(d.data(*d.shape()), d.pick([taylor, random]))


@recipe(2)
def cell_by_cell(d: Draw) -> Term:
    x = d.data(*d.shape())
    forms: list[Callable[[], Term]] = [
        lambda: x / 3,
        lambda: 2.5 * x + d.data(*x.shape),
        lambda: (-x * x).apply("exp"),
        lambda: (x**2 + d.data(*x.shape) ** 2).apply("sqrt"),
        lambda: x.apply("sin") * (2 * x).apply("cos") + 0.1 * x,
        lambda: (1 + x.apply("exp")).apply("log"),
        lambda: size(x) ** 2.2,
        lambda: x * r.sigmoid(x),
        lambda: r.gelu(x),
        lambda: x - 0.001 * d.data(*x.shape) / (size(d.data(*x.shape)).apply("sqrt") + 1e-8),
    ]
    return d.pick(forms)()


@recipe(2)
def stencil(d: Draw) -> Term:
    a = d.data(d.side() + 2, d.side() + 2)
    low, mid, high = slice(None, -2), slice(1, -1), slice(2, None)
    around = a[low, mid] + a[high, mid] + a[mid, low] + a[mid, high]
    across, down = a[mid, high] - a[mid, low], a[high, mid] - a[low, mid]
    even, odd = slice(0, -1, 2), slice(1, None, 2)
    laplacian = around - 4 * a[mid, mid]
    pooled = (a[even, even] + a[even, odd] + a[odd, even] + a[odd, odd]) / 4
    edges = (across**2 + down**2).apply("sqrt")
    heated = a[mid, mid] + 0.1 * laplacian
    return d.pick([laplacian, heated, (around + a[mid, mid]) / 5, across / 0.02, edges, pooled])


@recipe(2, complex_share=0.2)
def residual(d: Draw) -> Cancelling:
    n = d.side(200)
    form = d.pick(["given", "given", "solved", "inverse", "orthogonal", "round trip"])
    if form == "round trip":
        x = d.data(d.fft_length(2000), d.side(16))
        back = x.apply("fft", 0).apply("ifft", 0)
        return Cancelling((back if x.is_complex else back.apply("real")) - x, size(x))
    if form == "orthogonal":
        q = d.named(np.linalg.qr(d.values(n, n))[0])
        return Cancelling(q.H @ q - d.named(np.eye(n)), size(q).H @ size(q))
    a = d.named(d.system(n))
    if form == "inverse":
        x, b = a.apply("inv"), d.named(np.eye(n))
    elif form == "solved":
        b = d.data(n, 1)
        x = solve(a, b)
    else:
        x = d.data(n, d.pick([1, 4]))
        b = d.named(
            d.inputs[a.detail] @ d.inputs[x.detail].astype(dtype_of("float64", x.is_complex))
        )
    rest, terms = a @ x - b, size(a) @ size(x) + size(b)
    if d.chance(0.3):
        return Cancelling(rest.reduce("norm"), terms.reduce("norm"))
    return Cancelling(rest, terms)


@recipe(complex_share=0.25)
def norm(d: Draw) -> Term:
    x = d.data(*d.shape())
    forms: list[Callable[[], Term]] = [
        lambda: x.reduce("norm"),
        lambda: (x - d.data(*x.shape)).reduce("norm") / x.reduce("norm"),
        lambda: (x @ d.data(x.cols, 1) - d.data(x.rows, 1)).reduce("norm"),
        lambda: size(x).reduce("sum", d.axis()).reduce("max"),
        lambda: r.lengths(x, d.axis()),
    ]
    return d.pick(forms)()


@recipe(2, complex_share=0.15)
def long_sum(d: Draw) -> Term:
    n = d.size(300_000, 4_000_000) if d.chance(0.15) else d.size(1000, 300_000)
    x = d.data(n, 1)
    forms: list[Callable[[], Term]] = [
        lambda: x.reduce("sum", 0),
        lambda: x.reduce("mean", 0),
        lambda: x.H @ d.data(n, 1),
        lambda: (x.apply("conj") * d.data(n, 1)).reduce("sum", 0),
        lambda: d.pick([x.reduce("norm"), r.variance(x, 0, 1)]),
    ]
    return d.pick(forms)()


@recipe(2, complex_share=0.1)
def sums_and_means(d: Draw) -> Term:
    x = d.data(*(d.shape(600) if d.chance(0.8) else (d.size(2000, 50_000), d.between(2, 8))))
    both = x.reduce("mean", 0).reduce("mean", 1)
    one = x.reduce(d.pick(["sum", "mean"]), d.pick([0, 1, 0, 1, None]))
    return both if d.chance(0.15) else one


def signal(d: Draw) -> tuple[Term, int]:
    """Data, and the axis along which to transform them."""
    n, others = (d.fft_length(30_000), 1) if d.chance(0.4) else (d.fft_length(1000), d.side(32))
    return (d.data(n, others), 0) if d.chance(0.5) else (d.data(others, n), 1)


@recipe(2, complex_share=0.4)
def transform(d: Draw) -> Term:
    if d.chance(0.3):
        image = d.data(d.fft_length(256), d.fft_length(256))
        return image.apply(d.pick(["fft2", "ifft2"]) if d.is_complex else "fft2")
    x, axis = signal(d)
    return x.apply(d.pick(["fft", "ifft"]) if d.is_complex else "fft", axis)


@recipe(2, complex_share=0.2)
def spectrum(d: Draw) -> Term:
    if d.chance(0.4):
        bins = d.data(d.fft_length(256), d.fft_length(256)).apply("fft2")
        return (1 + size(bins.apply("fftshift") if d.chance(0.5) else bins)).apply("log")
    x, axis = signal(d)
    n = x.shape[axis]
    if d.chance(0.5):
        x = x * d.named(np.expand_dims(np.hanning(n), 1 - axis))
    magnitude = size(x.apply("fft", axis))
    decibels = 20 / math.log(10) * (magnitude + 1e-6).apply("log")
    return d.pick([magnitude**2 / n, decibels, (1 + magnitude).apply("log")])


@recipe(2, complex_share=0.25)
def convolution(d: Draw) -> Term:
    if not d.is_complex and d.chance(0.35):
        return r.convolution(d.data(d.size(8, 8000), 1), d.data(d.side(200), 1))
    if d.chance(0.4):
        x, suffix, axis = d.data(d.fft_length(200), d.fft_length(200)), "2", None
    else:
        (x, axis), suffix = signal(d), ""
    a, b = (v.apply("fft" + suffix, axis) for v in (x, d.data(*x.shape)))
    bins = d.pick([a * b, a * b.apply("conj"), a * b.apply("conj") / (size(b) ** 2 + 0.1)])
    back = bins.apply("ifft" + suffix, axis)
    return back if d.is_complex else back.apply("real")


@recipe(3, complex_share=0.2)
def linear_system(d: Draw) -> Term:
    n = d.side(300)
    a, b = d.named(d.system(n)), d.data(n, d.pick([1, 1, d.side(16)]))
    x = solve(a, b)
    return d.pick([x, x, x, solve(a.H, b), b.H @ x])


@recipe(2, complex_share=0.2)
def least_squares(d: Draw) -> Term:
    n = d.side(48)
    a = d.data(n + d.size(1, 1000), n)
    b = d.data(a.rows, d.pick([1, 1, 3]))
    if d.kind == "constant" or d.chance(0.25):
        return solve(a.H @ a + 0.5 * d.named(np.eye(n)), a.H @ b)
    return d.pick([solve(a, b), solve(a, b), b - a @ solve(a, b)])


@recipe(complex_share=0.2)
def inverse(d: Draw) -> Term:
    x = d.named(d.system(d.side(160))).apply("inv")
    return x if d.chance(0.7) else x @ d.data(x.rows, d.side(16))


@recipe(complex_share=0.2)
def determinant(d: Draw) -> Term:
    value = d.named(d.system(d.size(2, 24))).reduce("det")
    return value if d.chance(0.7) else size(value).apply("log")
