"""What is raced. Each entry has gpuarith's expression, and the same work as a user of NumPy or CuPy
and a user of PyTorch would write it."""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from racing import signal_peers

Shape = tuple[int, ...]  # rows and columns, after any pages
Peer = Callable[..., Any]  # takes the library's module, then the inputs in alphabetical order
Shapes = dict[str, Shape]
Module = Any  # NumPy, CuPy or PyTorch
Tensor = Any  # of that module

HALVES = ["float16", "bfloat16"]
INTEGERS = ["uint8", "int64"]
FEWEST_CELLS, MOST_CELLS, WIDEST_RATIO = 1e5, 1e8, 1e7


def draw_shape(draw: random.Random, shortest: int, most_cells: float) -> Shape:
    """Sizes and aspect ratios are log-uniform. Half of the sides are round numbers."""

    def side(length: float) -> int:
        unit = 2 ** max(0, int(math.log2(length)) - 2) if draw.random() < 0.5 else 1
        return max(shortest, round(length / unit) * unit)

    cells = math.exp(draw.uniform(math.log(FEWEST_CELLS), math.log(most_cells)))
    ratio = min(WIDEST_RATIO, cells / shortest**2) ** draw.uniform(-1, 1)
    return side(math.sqrt(cells * ratio)), side(math.sqrt(cells / ratio))


def alike(names: str) -> Callable[[int, int], Shapes]:
    """A and B are m×n, T is n×m, c is a column and r a row."""
    return lambda m, n: {
        name: {"T": (n, m), "c": (m, 1), "r": (1, n)}.get(name, (m, n)) for name in names
    }


def square(m: int, n: int) -> Shapes:
    side = round(math.sqrt(m * n))
    return {"A": (side, side)}


def factors(m: int, n: int) -> Shapes:
    """B is as wide as the shorter side, up to 10¹¹ multiply-adds."""
    return {"A": (m, n), "B": (n, max(1, min(m, n, 10**11 // (m * n))))}


def turned_factors(m: int, n: int) -> Shapes:
    return {"A": (m, n), "B": (factors(m, n)["B"][1], n)}


def stacks(m: int, n: int) -> Shapes:
    """A page has about as many rows as the shorter side, and the rest goes into their number."""
    side = max(2, min(m, n, round((m * n / 2) ** 0.5), 1024))
    cols = max(2, side * 3 // 4)
    return dict.fromkeys("AB", (max(2, m * n // (side * cols)), side, cols))


def stack(m: int, n: int) -> Shapes:
    return {"A": stacks(m, n)["A"]}


def system(m: int, n: int) -> Shapes:
    side = round(math.sqrt(m * n))
    return {"A": (side, side), "c": (side, 1)}


def softmax(x: Module, a: Tensor, axis: int) -> Tensor:
    e = x.exp(a - a.max(axis, keepdims=True))
    return e / e.sum(axis, keepdims=True)


def normalise(x: Module, a: Tensor, axis: int) -> Tensor:
    centred = a - a.mean(axis, keepdims=True)
    return centred / x.sqrt((centred * centred).mean(axis, keepdims=True) + 1e-5)


def cholesky(x: Module, a: Tensor) -> Tensor:
    """Of the matrix that the upper triangle stands for, with a diagonal that makes it definite."""
    return x.linalg.cholesky(a.T + x.diag(x.full_like(a[0], 4 * math.sqrt(len(a))))).T


def stencil(_: Module, a: Tensor) -> Tensor:
    return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]


def convolve(x: Module, a: Tensor, b: Tensor) -> Tensor:
    return x.fft.irfft2(x.fft.rfft2(a) * x.fft.rfft2(b), s=tuple(a.shape))


def resized(scale: float) -> Callable[[Shape], Shape]:
    return lambda shape: (math.ceil(shape[0] * scale), math.ceil(shape[1] * scale))


SAME_SIZE = resized(1)


@dataclass(frozen=True)
class Entry:
    name: str
    expression: str  # {0} and {1} are the sides that `size` gives
    shapes: Callable[[int, int], Shapes]
    array_peer: Peer | None  # NumPy or CuPy
    torch_peer: Peer | None = None  # where it differs
    size: Callable[[Shape], Shape] = SAME_SIZE
    is_memory_bound: bool = True  # then torch.compile races too; else it calls the same library
    shortest: int = 2
    most_cells: float = MOST_CELLS


def reduction(name: str, expression: str, method: str, axis: int | None) -> Entry:
    def with_torch(t: Module, a: Tensor) -> Tensor:
        function = getattr(t, {"max": "amax", "min": "amin"}.get(method, method))
        return function(a) if axis is None else function(a, axis)

    return Entry(name, expression, alike("A"), lambda _, a: getattr(a, method)(axis), with_torch)


def resize(name: str, scale: float) -> Entry:
    def with_torch(t: Module, a: Tensor) -> Tensor:
        size = resized(scale)(a.shape)
        return t.nn.functional.interpolate(a[None, None], size, mode="bilinear")

    most = MOST_CELLS / max(scale, 1) ** 2
    expression = "resize(A,{0},{1})"
    return Entry(name, expression, alike("A"), None, with_torch, resized(scale), False, 2, most)


def library_call(
    name: str,
    expression: str,
    shapes: Callable[[int, int], Shapes],
    peer: Peer,
    most: float = MOST_CELLS,
) -> Entry:
    return Entry(name, expression, shapes, peer, is_memory_bound=False, most_cells=most)


def filtering(rows: int, cols: int) -> Entry:
    is_large = rows * cols > 1100
    return Entry(
        f"conv2 with {rows}×{cols}",
        "conv2(A,K,'same')",
        lambda m, n: {"A": (m, n), "K": (rows, cols)},
        signal_peers.transformed if is_large else signal_peers.filtered,
        signal_peers.torch_transformed if is_large else signal_peers.torch_filtered,
        is_memory_bound=False,
        shortest=max(rows, cols),
        most_cells=4e7,
    )


def softmax_entry(name: str, dimension: int) -> Entry:
    e = f"exp(A-max(A,[],{dimension}))"
    axis = dimension - 1
    return Entry(
        name,
        f"{e}./sum({e},{dimension})",
        alike("A"),
        lambda x, a: softmax(x, a, axis),
        lambda t, a: t.softmax(a, axis),
    )


def of_lines(name: str, expression: str, array_peer: Peer, torch_peer: Peer) -> list[Entry]:
    """Down the columns and along the rows. The peers take the axis last."""
    return [
        Entry(
            f"{name} of {lines}",
            expression.replace("#", str(axis + 1)),
            alike("A"),
            partial(array_peer, axis=axis),
            partial(torch_peer, axis=axis),
            is_memory_bound=not re.search("sort|median", expression),
            most_cells=1.6e7 if "median" in expression else 4e7,  # the most that quantile takes
        )
        for axis, lines in enumerate(["columns", "rows"])
    ]


def two_columns(m: int, n: int) -> Shapes:
    return {"A": (m * n, 1), "B": (m * n, 1)}


STATISTICS = [
    *of_lines(
        "running sums",
        "cumsum(A,#)",
        lambda x, a, axis: x.cumsum(a, axis),
        lambda t, a, axis: t.cumsum(a, axis),
    ),
    *of_lines(
        "sort",
        "sort(A,#)",
        lambda x, a, axis: x.sort(a, axis),
        lambda t, a, axis: t.sort(a, axis).values,
    ),
    *of_lines(
        "order",
        "[~,i]=sort(A,#);",
        lambda x, a, axis: x.argsort(a, axis) + 1,
        lambda t, a, axis: t.argsort(a, dim=axis, stable=True) + 1,
    ),
    *of_lines(
        "places of maxima",
        "[~,i]=max(A,[],#);",
        lambda _, a, axis: a.argmax(axis) + 1,
        lambda _, a, axis: a.argmax(axis) + 1,
    ),
    *of_lines(
        "medians",
        "median(A,#)",
        lambda x, a, axis: x.median(a, axis),
        lambda t, a, axis: t.quantile(a, 0.5, axis),
    ),
    *of_lines(
        "deviations",
        "std(A,0,#)",
        lambda _, a, axis: a.std(axis, ddof=1),
        lambda _, a, axis: a.std(axis),
    ),
    Entry(
        "histogram",
        "histcounts(A,-4:0.125:4)",
        alike("A"),
        lambda x, a: x.histogram(a, 64, (-4, 4))[0],
        lambda t, a: t.histc(a, 64, -4, 4),
        is_memory_bound=False,
    ),
    Entry(
        "totals by bins",
        "accumarray(floor(abs(A)*100)+1,B)",
        two_columns,
        lambda x, a, b: x.bincount((abs(a[:, 0]) * 100).astype("int64"), b[:, 0]),
        lambda t, a, b: t.bincount((abs(a[:, 0]) * 100).long(), b[:, 0]),
        is_memory_bound=False,
    ),
]

STENCIL = (
    "A(1:end-2,2:end-1)+A(3:end,2:end-1)+A(2:end-1,1:end-2)+A(2:end-1,3:end)-4*A(2:end-1,2:end-1)"
)

ENTRIES = [
    Entry("sum of two", "A+B", alike("AB"), lambda _, a, b: a + b),
    Entry("chain", "2*A+A.*B-sin(B)", alike("AB"), lambda x, a, b: 2 * a + a * b - x.sin(b)),
    Entry(
        "sigmoid",
        "1./(1+exp(-A))",
        alike("A"),
        lambda x, a: 1 / (1 + x.exp(-a)),
        lambda t, a: t.sigmoid(a),
    ),
    Entry("minus a row", "A-r", alike("Ar"), lambda _, a, r: a - r),
    Entry("times a column", "A.*c", alike("Ac"), lambda _, a, c: a * c),
    Entry("outer sum", "c+r", alike("cr"), lambda _, c, r: c + r),
    Entry("differences", "A(2:end,:)-A(1:end-1,:)", alike("A"), lambda _, a: a[1:] - a[:-1]),
    Entry("stencil", STENCIL, alike("A"), stencil, shortest=4),
    Entry(
        "side by side",
        "[A B]",
        alike("AB"),
        lambda x, a, b: x.hstack((a, b)),
        most_cells=MOST_CELLS / 2,
    ),
    Entry(
        "transpose",
        "A'",
        alike("A"),
        lambda x, a: x.ascontiguousarray(a.T),
        lambda _, a: a.T.contiguous(),
    ),
    Entry("plus a transpose", "A+T'", alike("AT"), lambda _, a, t: a + t.T),
    Entry("plus its transpose", "A+A'", square, lambda _, a: a + a.T),
    reduction("sum of all", "sum(A,'all')", "sum", None),
    reduction("column sums", "sum(A,1)", "sum", 0),
    reduction("row sums", "sum(A,2)", "sum", 1),
    reduction("column maxima", "max(A,[],1)", "max", 0),
    reduction("row minima", "min(A,[],2)", "min", 1),
    reduction("row means", "mean(A,2)", "mean", 1),
    reduction("column products", "prod(A,1)", "prod", 0),
    Entry("norm", "norm(A,'fro')", alike("A"), lambda x, a: x.linalg.norm(a)),
    Entry(
        "inner product", "sum(A.*B,'all')", alike("AB"), lambda x, a, b: x.dot(a.ravel(), b.ravel())
    ),
    Entry(
        "squared distances", "sum((A-r).^2,2)", alike("Ar"), lambda _, a, r: ((a - r) ** 2).sum(1)
    ),
    Entry(
        "unit rows",
        "A./sqrt(sum(A.^2,2))",
        alike("A"),
        lambda x, a: a / x.linalg.norm(a, axis=1, keepdims=True),
    ),
    softmax_entry("softmax of rows", 2),
    softmax_entry("softmax of columns", 1),
    Entry(
        "layer norm",
        "(A-mean(A,2))./sqrt(mean((A-mean(A,2)).^2,2)+1e-5)",
        alike("A"),
        lambda x, a: normalise(x, a, 1),
        lambda t, a: t.layer_norm(a, a.shape[1:]),
    ),
    Entry(
        "standardised columns",
        "(A-mean(A))./sqrt(mean((A-mean(A)).^2)+1e-5)",
        alike("A"),
        lambda x, a: normalise(x, a, 0),
    ),
    library_call("product", "A*B", factors, lambda _, a, b: a @ b),
    library_call("product with a transpose", "A*B'", turned_factors, lambda _, a, b: a @ b.T),
    library_call("matrix times vector", "A*r'", alike("Ar"), lambda _, a, r: a @ r[0]),
    library_call(
        "Gram matrix", "A'*A", lambda m, n: {"A": (max(m, n), min(m, n))}, lambda _, a: a.T @ a, 4e7
    ),
    library_call("solve", "A\\c", system, lambda x, a, c: x.linalg.solve(a, c), 2e7),
    Entry(
        "LU",
        "lu(A)",
        square,
        None,
        lambda t, a: t.linalg.lu_factor(a)[0],
        is_memory_bound=False,
        most_cells=2e7,
    ),
    library_call("Cholesky", "chol(A+4*sqrt(length(A))*eye(length(A)))", square, cholesky, 2e7),
    # A factorisation computes all that is asked of it. The check takes a factor that is unique.
    library_call("QR", "[Q,R]=qr(A,0); y=R;", alike("A"), lambda x, a: x.linalg.qr(a)[1], 1e7),
    library_call(
        "eigenvectors",
        "[V,d]=eig(A+A','vector'); y=d;",
        square,
        lambda x, a: x.linalg.eigh(a + a.T)[0],
        4e6,
    ),
    library_call(
        "singular vectors",
        "[U,s,V]=svd(A,'econ','vector'); y=s;",
        alike("A"),
        lambda x, a: x.linalg.svd(a, False)[1],
        2e6,
    ),
    library_call("FFT of columns", "fft(A)", alike("A"), lambda x, a: x.fft.fft(a, None, 0), 4e7),
    library_call("FFT of rows", "fft(A,[],2)", alike("A"), lambda x, a: x.fft.fft(a), 4e7),
    library_call("2-D FFT", "fft2(A)", alike("A"), lambda x, a: x.fft.fft2(a), 4e7),
    library_call("convolution", "ifft2(fft2(A).*fft2(B))", alike("AB"), convolve, 4e7),
    library_call(
        "products of pages",
        "pagemtimes(A,'none',B,'transpose')",
        stacks,
        lambda _, a, b: a @ b.swapaxes(1, 2),
        4e7,
    ),
    Entry(
        "transposes of pages",
        "pagetranspose(A)",
        stack,
        lambda x, a: x.ascontiguousarray(a.swapaxes(1, 2)),
        lambda _, a: a.mT.contiguous(),
    ),
    Entry("centred pages", "A-mean(A,1)", stack, lambda _, a: a - a.mean(1, keepdims=True)),
    library_call("FFT of pages", "fft2(A)", stack, lambda x, a: x.fft.fft2(a), 4e7),
    *STATISTICS,
    resize("shrinking", 0.25),
    resize("enlarging", 2.5),
    *(filtering(*sides) for sides in ((3, 3), (7, 7), (1, 15), (15, 1), (51, 51))),
    Entry(
        "imresize",
        "imresize(A,[{0} {1}],'bilinear')",
        alike("A"),
        None,
        lambda t, a: t.nn.functional.interpolate(
            a[None, None], resized(0.4)(a.shape), mode="bilinear", antialias=True
        ),
        resized(0.4),
        False,
        8,
    ),
    Entry(
        "phase and level",
        "atan2(A,B).*log10(hypot(A,B))",
        alike("AB"),
        lambda x, a, b: x.arctan2(a, b) * x.log10(x.hypot(a, b)),
    ),
    Entry(
        "mirror image",
        "fliplr(A)",
        alike("A"),
        lambda x, a: x.ascontiguousarray(a[:, ::-1]),
        lambda _, a: a.flip(1),
    ),
    Entry("lower triangle", "tril(A)", alike("A"), lambda x, a: x.tril(a)),
]


# Those that also race in half precision.
IN_HALVES = {"sum of two", "chain", "minus a row", "transpose", "sum of all", "column sums"}
IN_HALVES |= {"row sums", "softmax of rows", "layer norm", "product", "product with a transpose"}
IN_HALVES |= {"matrix times vector", "Gram matrix"}
# And in integers, with cells so small that the peers do not wrap round.
IN_INTEGERS = {"sum of two", "times a column", "side by side", "transpose", "sum of all"}
IN_INTEGERS |= {"column sums", "row sums", "column maxima", "row minima"}


@dataclass(frozen=True)
class Row:
    """One entry, at one shape, in one type."""

    index: int  # among ENTRIES
    shapes: Shapes
    dtype: str

    @property
    def entry(self) -> Entry:
        return ENTRIES[self.index]

    @property
    def first_shape(self) -> Shape:
        if "A" in self.shapes:
            return self.shapes["A"]
        rows, cols = zip(*self.shapes.values(), strict=True)
        return max(rows), max(cols)

    @property
    def expression(self) -> str:
        return self.entry.expression.format(*self.entry.size(self.first_shape))


def draw_rows(seed: int, shapes: int, dtypes: list[str], most_cells: float) -> list[Row]:
    """So many shapes for each entry and type. An entry's shapes depend on no other entry."""
    rows = []
    for index, entry in enumerate(ENTRIES):
        for dtype in dtypes:
            if dtype in HALVES and entry.name not in IN_HALVES:
                continue
            if dtype in INTEGERS and entry.name not in IN_INTEGERS:
                continue
            draw = random.Random(f"{seed} {entry.name} {dtype}")
            for _ in range(shapes):
                shape = draw_shape(draw, entry.shortest, min(entry.most_cells, most_cells))
                rows.append(Row(index, entry.shapes(*shape), dtype))
    return rows
