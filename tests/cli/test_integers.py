"""uint8 and int64, against Python's exact arithmetic."""

import json
import math
import operator
from fractions import Fraction

import numpy as np
import pytest

BIG = 2**53 + 1
EDGES = {
    "uint8": [0, 1, 2, 3, 7, 15, 16, 127, 128, 254, 255],
    "int64": [0, 1, -1, 2, -3, 7, 3037000500, BIG, -BIG, 2**62 + 1, 1 - 2**63, 2**63 - 1, -(2**63)],
}
REALS = [0.5, -0.5, 1.5, -2.25, 3.0, -1.0, 0.125, 1e9, 2.0**53, 2.0**63, -(2.0**63), 2.0**64, 1e300]


def nearest(x, dtype):
    """Halves go away from zero, and the ends saturate."""
    whole = math.floor(abs(x) + Fraction(1, 2)) * (1 if x >= 0 else -1)
    return min(max(whole, int(np.iinfo(dtype).min)), int(np.iinfo(dtype).max))


OPERATIONS = {
    "X + Y": operator.add,
    "X - Y": operator.sub,
    "X .* Y": operator.mul,
    "X ./ Y": lambda x, y: x / y if y else x * 2**2000,
    "mod(X, Y)": lambda x, y: x % y if y else x,
    "rem(X, Y)": lambda x, y: x - int(x / y) * y if y else 0,
    "min(X, Y)": min,
    "max(X, Y)": max,
    "(X < Y)": operator.lt,
    "(X >= Y)": operator.ge,
    "(X == Y)": operator.eq,
    "(X ~= Y)": operator.ne,
}


@pytest.fixture
def checked(cli, compute, device, saved):
    """The result of an expression, which its own reference must also find right."""

    def run(expression, *flags, **matrices):
        sides = ["--devices", f"cpu@naive,{device}", "--measure", 0, "--json"]
        done = cli("compare", expression, *saved(**matrices), "--keep-types", *sides, *flags)
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        assert report["verdict"] in ("identical", "rounding"), report["sentence"]
        return compute(expression, "--keep-types", *flags, **matrices).result

    return run


@pytest.mark.parametrize("dtype", EDGES)
@pytest.mark.parametrize("kinds", ["whole whole", "whole real", "real whole"])
def test_arithmetic_is_exact_and_saturates(checked, dtype, kinds):
    cells = {"whole": np.array(EDGES[dtype], dtype), "real": np.array(REALS)}
    x, y = (cells[kind] for kind in kinds.split())
    texts = list(OPERATIONS)
    result = checked(f"[{'; '.join(texts)}]", X=x[:, None], Y=y[None, :])
    assert result.dtype == dtype
    for text, got in zip(texts, np.split(result, len(texts)), strict=True):
        exact = OPERATIONS[text]
        assert got.tolist() == [
            [nearest(exact(Fraction(a), Fraction(b)), dtype) for b in y.tolist()]
            for a in x.tolist()
        ], text


def test_int64_with_nan_and_infinities(checked):
    y = np.array([[np.nan, np.inf, -np.inf, 0.0, -0.0]])
    top, low = 2**63 - 1, -(2**63)
    assert checked(
        "[X + Y; X .* Y; X ./ Y; min(X, Y); X < Y; X ~= Y]", X=np.int64([[BIG]]), Y=y
    ).tolist() == [
        [0, top, low, BIG, BIG],
        [0, top, low, 0, 0],
        [0, 0, 0, top, low],
        [BIG, BIG, low, 0, 0],
        [0, 1, 0, 0, 0],
        [1, 1, 1, 1, 1],
    ]


@pytest.mark.parametrize("dtype", EDGES)
def test_powers_signs_and_conversions(checked, dtype):
    x = EDGES[dtype]
    casts = "cast(int32(X), 'like', X); cast(uint8(X), 'like', X)"
    result = checked(f"[X .^ 3; 3 .^ mod(X, 41); -X; abs(X); {casts}]", X=np.array([x], dtype))
    rows = [
        [a**3 for a in x],
        [3 ** (a % 41) for a in x],
        [-a for a in x],
        [abs(a) for a in x],
        [nearest(a, "int32") for a in x],
        [nearest(a, "uint8") for a in x],
    ]
    assert result.tolist() == [[nearest(a, dtype) for a in row] for row in rows]


@pytest.mark.parametrize("dtype", EDGES)
@pytest.mark.parametrize("shape", [(3, 5), (1, 40001), (9001, 3), (301, 257)])
def test_reductions(checked, dtype, shape):
    limits = np.iinfo(dtype)
    a = np.random.default_rng(1).integers(limits.min, limits.max, shape, dtype, endpoint=True)
    exact = a.astype(object)
    lines = "[F(A, ON 1), F(A, ON 2)', F(A, ON 'all')]"

    def reduced(function):
        return [*function(exact, 0), *function(exact, 1), function(exact, None)]

    sums = checked(lines.replace("F", "sum").replace("ON", ""), A=a)
    assert (sums.dtype, sums[0].tolist()) == (float, [float(s) for s in reduced(np.sum)])
    native = checked(lines.replace("F", "sum").replace("ON", "").replace(")", ", 'native')"), A=a)
    assert native[0].tolist() == [nearest(s, dtype) for s in reduced(np.sum)]
    maxima = checked(lines.replace("F", "max").replace("ON", "[],"), A=a)
    assert maxima[0].tolist() == reduced(np.max)


def test_running_sums_and_sorts_of_int64(checked):
    a = np.random.default_rng(7).integers(-(2**61), 2**61, (300, 5))
    sums = np.cumsum(a.astype(object), 0)
    assert checked("cumsum(A)", A=a).tolist() == [[nearest(x, "int64") for x in r] for r in sums]
    np.testing.assert_array_equal(checked("sort(A + 2^62)", A=a % 99), np.sort(a % 99, 0) + 2**62)


def test_a_streamed_sum_or_product_of_int64_stays_exact(checked):
    a = np.random.default_rng(2).integers(-(2**54), 2**54, (200, 300))
    sums = checked("sum(A, 1, 'native')", "--memory", "100K", A=a)
    assert sums[0].tolist() == a.astype(object).sum(0).tolist()
    factors = np.int64([[3] * 39 + [1], [-3] * 39 + [7], [2**62] * 39 + [0]])
    assert checked("prod(A, 2, 'native')", A=factors).tolist() == [[3**39], [-(2**63)], [0]]


@pytest.mark.parametrize(("dtype", "most"), [("uint8", 4), ("int64", 2**20), ("int64", 2**30)])
def test_products(checked, dtype, most):
    random = np.random.default_rng(3)
    a, b = random.integers(0 if dtype == "uint8" else -most, most, (2, 70, 101), dtype)
    exact = a.astype(object) @ b.astype(object).T
    assert checked("A * B'", A=a, B=b).tolist() == [[nearest(x, dtype) for x in r] for r in exact]


def test_terms_of_a_product_may_cancel_beyond_128_bits(checked):
    a = np.int64([[2**63 - 1] * 8 + [1 - 2**63] * 8 + [BIG]])
    assert checked("A * B", A=a, B=np.int64([[2**63 - 1]] * 16 + [[3]])).tolist() == [[3 * BIG]]


@pytest.mark.parametrize("dtype", ["uint8", "float16", "int64"])
@pytest.mark.parametrize("shape", [(1, 7), (3, 3), (131, 67), (160, 517)])
def test_cells_of_every_size_move(compute, dtype, shape):
    a = np.random.default_rng(4).integers(0, 256, shape).astype(dtype)
    a += 2**60 if dtype == "int64" else 0
    order = np.random.default_rng(5).permutation(shape[1])
    script = "B = A; B(:, k) = A; B = [A', A(end:-1:1, k)', B', repmat(A(1, :)', 1, 3)]"
    scattered = a[:, np.argsort(order)]
    expected = np.hstack([a.T, a[::-1, order].T, scattered.T, np.repeat(a[:1].T, 3, 1)])
    result = compute(script, "--keep-types", A=a, k=order[None] + 1.0).result
    assert result.dtype == dtype
    np.testing.assert_array_equal(result, expected)
    streamed = compute("A'", "--keep-types", "--memory", "20K", A=a).result
    np.testing.assert_array_equal(streamed, a.T)


def test_a_script_keeps_and_prints_every_digit(cli, device, tmp_path):
    script = tmp_path / "digits.m"
    script.write_text("""
        x = int64(9007199254740993);
        v = x + int64(0:3) * 2;
        v(2) = v(4) / 3 * 3 - 1;
        if v(1) > 2^53, x = v(1) + 0.5, end
        fprintf('%d ', v, intmax('int64'), intmin('int64'), int64(-9223372036854775808));
        disp(num2str(v(3)))
        disp(v(v > x))
        u = uint8([1 3]);
        fprintf('%s %d %d %d %d\\n', class(v(u) + true), isinteger(u), any(u > 2 & v(u) > 2), ...
            intmax('uint8'), v(u(2)) > u(2));
        """)
    done = cli("run", script, "--device", device, "--output", "x")
    assert done.returncode == 0, done.stderr
    assert "saturated" not in done.stderr
    assert (done.stderr + done.stdout).replace("x =", "").split()[-17:] == [
        *map(str, [BIG + 1, BIG, BIG + 5, BIG + 4, BIG + 6, 2**63 - 1, -(2**63), -(2**63)]),
        *map(str, [BIG + 4, BIG + 5, BIG + 4, BIG + 6]),
        *["int64", "1", "1", "255", "1", str(BIG + 1)],
    ][-17:]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("uint8(1) + int32(1)", "uint8 and int32 do not mix"),
        ("int64([1 2]) * uint8([1; 2])", "int64 and uint8 do not mix"),
        ("sqrt(uint8(4))", "not uint8"),
        ("int64(1i)", "cannot become int64"),
        ("intmax('int64') - 2 : intmax('int64')", "within 2^53"),
        ("intmax('int8')", "'uint8', 'int32' and 'int64'"),
    ],
)
def test_refusals(cli, expression, cause):
    done = cli("run", expression, "--device", "cpu")
    assert done.returncode == 2
    assert cause in done.stderr


def test_saturation_is_noted(compute):
    a = np.uint8([[200, 3]])
    assert compute("A + 55", "--keep-types", A=a).record["notes"] == []
    assert "saturated" in compute("A - 4", "--keep-types", A=a).record["notes"][0]


@pytest.mark.parametrize("expression", ["A * 3 + 1", "B = A * 3; B = B + 1;"])
@pytest.mark.parametrize("extension", ["npy", "csv"])
def test_the_last_digit_of_an_int64_is_judged(cli, saved, tmp_path, expression, extension):
    a = np.random.default_rng(6).integers(2**59, 2**60, (20, 20))
    off_by_one = a * 3 + 1
    off_by_one[7, 9] += 1
    path = tmp_path / f"given.{extension}"
    for given, verdict in [
        (a * 3 + 1, "identical"),
        (off_by_one, "wrong"),
        ((a * 3.0 + 1).astype(np.int64), "wrong"),
    ]:
        np.save(path, given) if extension == "npy" else np.savetxt(path, given, "%d", ",")
        done = cli("judge", expression, *saved(A=a), "--dtype", "int64", "--result", path, "--json")
        assert json.loads(done.stdout)["verdict"] == verdict
        assert given is not off_by_one or str(given[7, 9] - 1) in done.stdout


def test_wrapping_round_is_wrong(cli, saved, tmp_path):
    a = np.arange(256, dtype=np.uint8).reshape(16, 16)
    np.save(tmp_path / "given.npy", a + a)
    done = cli("judge", "A + A", *saved(A=a), "--keep-types", "--result", tmp_path / "given.npy")
    assert done.returncode == 1
