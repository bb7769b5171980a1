"""Results that are in range although a naive step on the way to them is not."""

from fractions import Fraction

import numpy as np
import pytest

REAL = [np.float32, np.float64]
FLOATING = [*REAL, np.complex64, np.complex128]


def shifted(matrix, exponents):
    """Times powers of two, which is exact for the small whole numbers used here."""
    out = np.empty_like(matrix)
    out.real = np.ldexp(matrix.real, exponents)
    if np.iscomplexobj(out):
        out.imag = np.ldexp(matrix.imag, exponents)
    return out


def whole_numbers(shape, dtype, seed):
    real, imag = np.random.default_rng(seed).integers(-7, 8, (2, *shape))
    return (real + 1j * imag if np.issubdtype(dtype, np.complexfloating) else real).astype(dtype)


def ends(dtype):
    """Exponents that make numbers up to 7 subnormal, and nearly the largest."""
    info = np.finfo(dtype)
    return info.minexp - 10, info.maxexp - 3


def assert_close(result, right, units):
    assert np.abs(result - right).max() <= units * np.finfo(result.dtype).eps * np.abs(right).max()


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("end", [0, 1])
def test_complex_division(compute, dtype, end):
    x, y = (whole_numbers((40, 40), dtype, seed) for seed in (1, 2))
    y[y == 0] = 7 + 7j
    exponent = ends(dtype)[end]
    result = compute("X ./ Y", X=shifted(x, exponent), Y=shifted(y, exponent)).result
    right = x.astype(np.clongdouble) / y
    assert (np.abs(result - right) <= 4 * np.finfo(dtype).eps * np.abs(right)).all()


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("flags", [(), ("--variant", "naive"), ("--memory", "1M")])
@pytest.mark.parametrize(("call", "axis"), [("1", 0), ("2", 1), ("'all'", None)])
def test_means(compute, dtype, flags, call, axis):
    whole = np.abs(whole_numbers((700, 500), np.float64, 3)).astype(dtype)
    whole *= 1 - 1j if np.iscomplexobj(whole) else 1
    exponent = ends(dtype)[1]
    result = compute(f"mean(A, {call})", *flags, A=shifted(whole, exponent)).result
    assert_close(shifted(result, -exponent), whole.mean(axis, np.complex128, keepdims=True), 2)


def test_a_mean_that_overflows_leaves_its_neighbours_alone(compute):
    cells = np.array([[1.5e308, 1e-320, np.inf, 1.5e308], [1.5e308, 3e-320, 1, -np.inf]])
    result = compute("mean(A)", A=cells).result
    assert result.tolist() == [[1.5e308, (1e-320 + 3e-320) / 2, np.inf, -np.inf]]


@pytest.mark.parametrize(
    "cells",
    [
        [[2e-310, 1], [1e-310, 3]],
        [[2e-310, 1e300], [1e-310, 3e300]],
        [[1e300, 0], [0, 1e-310]],
        [[1, 1, 1], [0, 1e-310, 1], [0, 2e-310, 3]],
        [[1e308, 1e308, 0], [-1e308, 1e308, 0], [0, 0, 1e-309]],
    ],
)
def test_determinants(compute, cells):
    def exact(rows):
        if not rows:
            return 1
        minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
        return sum((-1) ** j * Fraction(rows[0][j]) * exact(m) for j, m in enumerate(minors))

    assert_close(compute("det(A)", A=np.array(cells)).result, float(exact(cells)), 1000)


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("shape", [(3, 3), (150, 150), (60, 20)])
def test_solves(compute, dtype, end, shape):
    a, b = whole_numbers(shape, dtype, 4), whole_numbers((shape[0], 2), dtype, 5)
    exponent = ends(dtype)[end]
    result = compute("A \\ B", A=shifted(a, exponent), B=shifted(b, exponent)).result
    right = np.linalg.lstsq(a.astype(np.complex128), b.astype(np.complex128), rcond=None)[0]
    assert_close(result, right, 10 * np.linalg.cond(a))


def test_an_inverse_with_a_subnormal_pivot(compute):
    a = np.array([[1.5e-308, 1], [1e-308, 3]])
    right = np.array([[3, -1], [-a[1, 0], a[0, 0]]]) / (3 * a[0, 0] - a[1, 0])
    assert np.allclose(compute("inv(A)", A=a).result, right, rtol=1e-14, atol=0)
