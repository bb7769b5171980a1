"""Whole programs, each as a MATLAB script and as the same lines in Python.

The Python takes its array library as `xp`, and passes each loop's body through `wrap`, which is
torch.compile or nothing. Both versions get the same matrices, and leave the same result."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gpuarith_api import Array

Module = Any  # NumPy, CuPy or PyTorch
Tensor = Any  # an array of that module
Wrap = Callable[[Callable[..., Any]], Callable[..., Any]]
Work = Callable[..., Any]
STENCIL_STEPS, ESCAPE_STEPS, EPOCHS, TINY_STEPS = 100, 100, 200, 10000


class Program(NamedTuple):
    name: str
    script: str  # which leaves R
    inputs: Callable[[], dict[str, Array]]
    python: Callable[[Module, Wrap], Work]


def copy_of(array: Tensor) -> Tensor:
    return array.clone() if hasattr(array, "clone") else array.copy()


def laplacian(u: Tensor) -> Tensor:
    return u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]


def plate(n: int, dtype: str) -> dict[str, Array]:
    return {"U": np.random.default_rng(1).random((n, n), np.dtype(dtype))}


def heat(n: int, dtype: str) -> Program:
    script = f"""R = U; i = 2:size(U, 1) - 1;
for k = 1:{STENCIL_STEPS}
    R(i, i) = R(i, i) + 0.2 * (R(i-1, i) + R(i+1, i) + R(i, i-1) + R(i, i+1) - 4 * R(i, i));
end"""

    def python(_: Module, wrap: Wrap) -> Work:
        @wrap
        def step(u: Tensor) -> None:
            u[1:-1, 1:-1] += 0.2 * laplacian(u)

        def work(start: Tensor) -> Tensor:
            u = copy_of(start)
            for _ in range(STENCIL_STEPS):
                step(u)
            return u

        return work

    return Program(f"heat, {n}², {dtype}", script, lambda: plate(n, dtype), python)


def wave(n: int, dtype: str) -> Program:
    script = f"""R = U; old = U; next = U; i = 2:size(U, 1) - 1;
for k = 1:{STENCIL_STEPS}
    next(i, i) = 2 * R(i, i) - old(i, i) + ...
        0.25 * (R(i-1, i) + R(i+1, i) + R(i, i-1) + R(i, i+1) - 4 * R(i, i));
    old = R; R = next;
end"""

    def python(_: Module, wrap: Wrap) -> Work:
        @wrap
        def step(new: Tensor, u: Tensor, old: Tensor) -> None:
            new[1:-1, 1:-1] = 2 * u[1:-1, 1:-1] - old[1:-1, 1:-1] + 0.25 * laplacian(u)

        def work(start: Tensor) -> Tensor:
            new, u, old = (copy_of(start) for _ in range(3))
            for _ in range(STENCIL_STEPS):
                step(new, u, old)
                new, u, old = old, new, u
            return u

        return work

    return Program(f"wave, {n}², {dtype}", script, lambda: plate(n, dtype), python)


def escape_time(n: int, dtype: str) -> Program:
    """With real and imaginary parts apart, since torch.compile does not fuse complex numbers."""
    script = f"""x = 0 * X; y = x; R = x;
for k = 1:{ESCAPE_STEPS}
    alive = x.^2 + y.^2 <= 4;
    t = x.^2 - y.^2 + X;
    y(alive) = 2 * x(alive) .* y(alive) + Y(alive);
    x(alive) = t(alive);
    R = R + alive;
end"""

    def inputs() -> dict[str, Array]:
        x, y = np.meshgrid(np.linspace(-2, 0.6, n), np.linspace(-1.2, 1.2, n))
        return {"X": x.astype(dtype), "Y": y.astype(dtype)}

    def python(xp: Module, wrap: Wrap) -> Work:
        @wrap
        def step(
            x: Tensor, y: Tensor, count: Tensor, re: Tensor, im: Tensor
        ) -> tuple[Tensor, Tensor, Tensor]:
            alive = x * x + y * y <= 4
            t = x * x - y * y + re
            return xp.where(alive, t, x), xp.where(alive, 2 * x * y + im, y), count + alive

        def work(re: Tensor, im: Tensor) -> Tensor:
            x, y, count = 0 * re, 0 * re, 0 * re
            for _ in range(ESCAPE_STEPS):
                x, y, count = step(x, y, count, re, im)
            return count

        return work

    return Program(f"escape time, {n}², {dtype}", script, inputs, python)


def conjugate_gradients(n: int, dtype: str) -> Program:
    script = """R = 0 * b; r = b; p = r; rs = r' * r;
while sqrt(rs) > 1e-4
    q = A * p;
    alpha = rs / (p' * q);
    R = R + alpha * p;
    r = r - alpha * q;
    previous = rs; rs = r' * r;
    p = r + (rs / previous) * p;
end"""

    def inputs() -> dict[str, Array]:
        random = np.random.default_rng(1)
        a = random.standard_normal((n, n), np.dtype(dtype))
        a = (a + a.T) / np.sqrt(8 * n, dtype=dtype)
        a[np.diag_indices(n)] += 1.02
        return {"A": a, "b": random.standard_normal((n, 1), np.dtype(dtype))}

    def python(xp: Module, wrap: Wrap) -> Work:
        @wrap
        def step(
            a: Tensor, x: Tensor, r: Tensor, p: Tensor, previous: Tensor
        ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
            q = a @ p
            alpha = previous / (p @ q)
            r = r - alpha * q
            rs = r @ r
            return x + alpha * p, r, r + (rs / previous) * p, rs

        def work(a: Tensor, b: Tensor) -> Tensor:
            r = b[:, 0]
            x, p, rs = 0 * r, copy_of(r), r @ r
            while xp.sqrt(rs) > 1e-4:
                x, r, p, rs = step(a, x, r, p, rs)
            return x

        return work

    return Program(f"conjugate gradients, {n}, {dtype}", script, inputs, python)


def gradient_descent(n: int, dtype: str) -> Program:
    script = f"""R = zeros(size(X, 2), 1, 'like', X);
for epoch = 1:{EPOCHS}
    g = X' * (1 ./ (1 + exp(-(X * R))) - y) / numel(y);
    if norm(g) < 1e-6, break, end
    R = R - 0.5 * g;
end"""

    def inputs() -> dict[str, Array]:
        random = np.random.default_rng(1)
        x = random.standard_normal((n, n), np.dtype(dtype))
        return {"X": x, "y": (x[:, :1] + x[:, 1:2] > 0).astype(dtype)}

    def python(xp: Module, wrap: Wrap) -> Work:
        @wrap
        def step(x: Tensor, y: Tensor, w: Tensor) -> tuple[Tensor, Tensor]:
            g = x.T @ (1 / (1 + xp.exp(-(x @ w))) - y) / len(y)
            return w - 0.5 * g, xp.linalg.norm(g) < 1e-6

        def work(x: Tensor, y: Tensor) -> Tensor:
            w = 0 * x[0]
            for _ in range(EPOCHS):
                better, is_done = step(x, y[:, 0], w)
                if is_done:
                    break
                w = better
            return w

        return work

    return Program(f"gradient descent, {n}, {dtype}", script, inputs, python)


def tiny_steps(dtype: str) -> Program:
    script = f"R = U;\nfor k = 1:{TINY_STEPS}\n    R = 0.999 * R + 0.001 * sum(R(:)) / 64;\nend"

    def python(_: Module, wrap: Wrap) -> Work:
        step = wrap(lambda u: 0.999 * u + 0.001 * u.sum() / 64)

        def work(u: Tensor) -> Tensor:
            for _ in range(TINY_STEPS):
                u = step(u)
            return u

        return work

    return Program(f"{TINY_STEPS} tiny steps, {dtype}", script, lambda: plate(8, dtype), python)


def all_programs(side: int, dtype: str) -> list[Program]:
    """`side` is that of the stencils. The large solvers have about twice as many unknowns."""
    large = side // 512 * 1000
    return [
        heat(side, dtype),
        wave(side, dtype),
        escape_time(side // 2, dtype),
        *(
            make(n, dtype)
            for make in (conjugate_gradients, gradient_descent)
            for n in (1000, large)
        ),
        tiny_steps(dtype),
    ]


def agree(own: Array, peer: Array) -> bool:
    """Loosely, since an escape time may differ on the set's edge. It catches another program."""
    return bool(np.abs(own.ravel() - peer.ravel()).mean() <= 0.01 * np.abs(peer).mean())
