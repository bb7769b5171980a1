"""Statistics: against Octave, and against NumPy for large shapes and for what Octave 7 lacks."""

import re
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from script_tools import HERE, Library, disagreement, octave_outcome, octave_script, run_script
from test_octave import ask_octave

_, *PARTS = re.split(r"^%% (.*)\n", (HERE / "statistics_cases.m").read_text(), flags=re.M)
WRITTEN = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
NAN = np.nan
# Each is also taken the other way. They lie round the sizes at which a backend changes its method.
SHAPES = [(1, 2), (3, 17), (5, 2100), (33, 35), (70, 513), (300, 130), (2, 8705), (1, 70001)]
GPU_SHAPES = [(25, 9000), (600, 1000), (67, 20011), (3, 300007), (1, 2400001), (2, 2100000)]


@pytest.fixture(scope="module")
def library(bin_dir):
    return Library(bin_dir)


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("octave")
    lines = ask_octave(octave_script(WRITTEN.values()), folder, "-statistics")
    return dict(zip(WRITTEN, map(octave_outcome, lines), strict=True))


@pytest.fixture
def run(library, device):
    def succeed(text, **inputs):
        outcome = run_script(library, text, device, inputs=inputs)
        assert outcome.error is None
        return outcome.variables

    return succeed


def lines_of(device, dtype, make):
    """Matrices of every shape, each with an axis."""
    rng = np.random.default_rng(5)
    for shape in SHAPES + (GPU_SHAPES if device != "cpu" else []):
        cells = make(rng, shape).astype(dtype)
        for matrix in (cells, np.ascontiguousarray(cells.T)):
            yield from ((matrix, axis) for axis in (0, 1) if matrix.shape[axis] > 1)


def awkward(rng, shape):
    """Many ties among numbers of every size."""
    cells = rng.normal(size=shape) * 10.0 ** rng.integers(0, 8, shape)
    return np.where(rng.random(shape) < 0.3, rng.integers(-3, 4, shape), cells)


def with_specials(matrix):
    if matrix.dtype.kind == "f":
        specials = np.array([NAN, -NAN, np.inf, -np.inf, -0.0], matrix.dtype)
        matrix.flat[1::23] = np.resize(specials, len(matrix.flat[1::23]))
    return matrix


@pytest.mark.parametrize("title", WRITTEN)
def test_written_scripts_agree_with_octave(library, answers, device, title):
    assert bool(answers[title].error) == title.startswith("error"), answers[title].error
    for variant in ("auto", "naive"):
        got = run_script(library, WRITTEN[title], f"{device}@{variant}")
        assert disagreement(got, answers[title]) is None


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
def test_sorts_are_stable(run, device, dtype):
    for matrix, axis in lines_of(device, dtype, awkward):
        a = with_specials(matrix)
        text = "[s, i] = sort(A, d); [~, j] = sort(A, d, 'descend'); t = sort(A, d, 'descend');"
        got = run(f"d = {axis + 1}; {text}", A=a)
        order = np.argsort(a, axis, kind="stable")
        backwards = np.flip(np.argsort(np.flip(a, axis), axis, kind="stable"), axis)
        assert_array_equal(got["i"], order + 1, f"{a.shape}")
        assert_array_equal(got["j"], a.shape[axis] - backwards, f"{a.shape}")
        expected = np.take_along_axis(a, order, axis)
        assert_array_equal(got["s"], expected, strict=True)
        assert_array_equal(got["t"], np.flip(expected, axis), strict=True)
        assert_array_equal(np.signbit(got["s"][expected == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
def test_extremes_are_the_first_of_their_ties(run, device, dtype):
    for a, axis in lines_of(device, dtype, lambda r, s: r.integers(-s[1], s[1], s) // 3):
        if dtype != "int32":
            a.flat[::7] = NAN
        text = "[m, i] = max(A, [], d); [n, j] = min(A, [], d); [p, k] = max(A(:));"
        got = run(f"d = {axis + 1}; {text}", A=a)
        low, high = np.nan_to_num(a, nan=-1e30), np.nan_to_num(a, nan=1e30)
        for cell, place, found in (("m", "i", low.argmax(axis)), ("n", "j", high.argmin(axis))):
            kept = np.expand_dims(found, axis)
            assert_array_equal(got[place], kept + 1, f"{a.shape}")
            assert_array_equal(got[cell], np.take_along_axis(a, kept, axis), strict=True)
        assert (got["p"].item(), got["k"].item()) == (low.max(), low.T.argmax() + 1), a.shape


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_running_totals_of_whole_numbers_are_exact(run, device, dtype):
    def whole(rng, shape):
        return rng.integers(-9, 10, shape) + (
            1j * rng.integers(-9, 10, shape) if "x" in dtype else 0
        )

    for a, axis in lines_of(device, dtype, whole):
        units = np.where(a.real > 0, 1j if "x" in dtype else -1, 1).astype(dtype)
        rising = (a.real + np.indices(a.shape)[axis] // 50).astype(a.real.dtype)
        text = "s = cumsum(A, d); p = cumprod(U, d); m = cummax(R, d); n = cummin(-R, d);"
        got = run(f"d = {axis + 1}; {text}", A=a, U=units, R=rising)
        assert_array_equal(got["s"], np.cumsum(a, axis), f"{a.shape} {axis}")
        assert_array_equal(got["p"], np.cumprod(units, axis), f"{a.shape} {axis}")
        assert_array_equal(got["m"], np.maximum.accumulate(rising, axis), f"{a.shape} {axis}")
        assert_array_equal(got["n"], -got["m"])


def test_a_running_sum_repeats_bit_for_bit(run):
    a = np.random.default_rng(1).normal(size=(1500, 700)).astype(np.float32)
    first, *others = (run("s = cumsum(A); t = cumsum(A(:));", A=a) for _ in range(4))
    assert all(other[name].tobytes() == first[name].tobytes() for other in others for name in "st")


@pytest.mark.parametrize("shape", [(300001, 3), (5000, 301), (3, 300001)])
def test_the_variance_of_long_lines_keeps_its_digits(run, shape):
    a = np.random.default_rng(2).normal(3000, 1, shape).astype(np.float32)
    a[0, 0], a[1, 1] = 1e6, np.inf
    got = run("c = var(A); r = std(A, 1, 2); v = var(A(3:end, :), 0, 'all');", A=a)
    with np.errstate(invalid="ignore"):
        wide = a.astype(float)
        assert_allclose(got["c"][0], wide.var(0, ddof=1), 1e-5, 1e-6)
        assert_allclose(got["r"][:, 0], wide.std(1), 1e-5, 1e-3)
        assert_allclose(got["v"], wide[2:].var(ddof=1), 1e-5)


@pytest.mark.parametrize("rows", [2, 700, 70001])
def test_each_line_has_a_norm_at_its_own_scale(run, rows):
    units = np.resize([0, 1, 1e200, 1e-200, 3], 45)
    cells = np.random.default_rng(3).normal(size=(rows, 45))
    got = run(
        "c = vecnorm(A); r = vecnorm(T, 2, 2); z = vecnorm(A * (3 + 4i));",
        A=cells * units,
        T=(cells * units).T,
    )
    for norms in (got["c"][0], got["r"][:, 0], got["z"][0] / 5):
        assert_allclose(norms, np.linalg.norm(cells, axis=0) * units, 1e-12)


def test_a_running_product_keeps_its_range(run):
    a = np.array([[1e-300] * 3 + [1e300] * 3 + [0] + [1e300] * 20000])
    assert_allclose(run("p = cumprod(A);", A=a)["p"][0, 4:], [1e-300, 1] + [0] * 20001, 1e-14)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("bins", [1, 37, 3000, 90000])
def test_totals_by_bins(run, dtype, bins):
    rng = np.random.default_rng(bins)
    k = rng.integers(0, bins, 200003)
    v = rng.integers(-99, 99, k.size).astype(dtype)
    even, uneven = np.linspace(-64, 64, bins + 1), np.sort(rng.normal(0, 40, bins + 1))
    x = with_specials(v + rng.integers(0, 2, k.size).astype(dtype) / 3)
    text = """s = accumarray(k, v, [n 1]); c = accumarray(k, 1, [n 1]);
        hi = accumarray(k, v, [n 1], @max, -100); lo = accumarray(k, v, [n 1], @min, 100);
        e = histcounts(x, even); [u, ~, places] = histcounts(x, uneven);"""
    columns = {"k": (k + 1).astype(dtype), "v": v, "x": x, "even": even, "uneven": uneven}
    got = run(f"n = {bins}; {text}", **{name: c[:, None] for name, c in columns.items()})
    hi, lo = np.full(bins, -100.0), np.full(bins, 100.0)
    np.maximum.at(hi, k, v)
    np.minimum.at(lo, k, v)
    wide = x.astype(float)
    inside = (wide >= uneven[0]) & (wide <= uneven[-1])
    for name, expected in {
        "s": np.bincount(k, v, bins),
        "c": np.bincount(k, minlength=bins),
        "hi": hi,
        "lo": lo,
        "e": np.histogram(wide, even)[0],
        "u": np.histogram(wide, uneven)[0],
        "places": np.where(inside, np.searchsorted(uneven, wide, "right"), 0),
    }.items():
        assert_array_equal(got[name].ravel(), expected, name)


A = np.array([[3, NAN, 1, NAN], [1, 2, 1, NAN], [8, -5, 4, NAN], [NAN, 7, 0.5, NAN]])
B = np.array([[3, 9, 1], [1, 2, 1], [8, -5, 4], [6, 7, 0.5]])
W = np.array([1, 2, 0.5, 3])
with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # of the column that has only NaN
    NEWER = {
        "sum(A, 'omitnan')": [np.nansum(A, 0)],
        "sum(A, 'all', 'omitnan')": np.nansum(A),
        "sum(A, 2, 'includenan')": A.sum(1)[:, None],
        "prod(A, 2, 'omitnan')": np.nanprod(A, 1)[:, None],
        "mean(A, 'omitmissing')": [np.nanmean(A, 0)],
        "max(A, [], 'omitnan')": [np.nanmax(A, 0)],
        "max(A, [], 1, 'includenan')": [A.max(0)],
        "min(A, 2, 'includenan')": np.minimum(A, 2),
        "median(A, 'omitnan')": [np.nanmedian(A, 0)],
        "median(A(1:2, :), 2, 'omitnan')": [[2], [1]],
        "median(B, 'all')": np.median(B),
        "median([])": NAN,
        "median(zeros(0, 2))": [[NAN, NAN]],
        "median(int32([-3 -2; 2147483647 2147483645]), 2)": [[-3], [2147483646]],
        "median([NaN NaN; 1 NaN], 2, 'omitnan')": [[NAN], [1]],
        "prctile(A, [0 30 50 100])": np.nanpercentile(A, [0, 30, 50, 100], 0, method="hazen"),
        "prctile(B, [25; 62.5], 2)": np.percentile(B, [25, 62.5], 1, method="hazen").T,
        "prctile(B, [9 80], 'all')": np.percentile(B, [[9], [80]], method="hazen"),
        "prctile([1; 2; Inf], [50 90])": [[2, np.inf]],
        "prctile([NaN 1; NaN 3], 50)": [[NAN, 2]],
        "prctile([], 50)": NAN,
        "sortrows([2 1; 1 5; 2 0], 'descend')": [[2, 1], [2, 0], [1, 5]],
        "var(A, 'omitnan')": [np.nanvar(A, 0, ddof=1)],
        "std(A, 1, 2, 'omitnan')": np.nanstd(A, 1)[:, None],
        "std(A, 0, 'all', 'omitnan')": np.nanstd(A, ddof=1),
        "var(B, 1, [1 2])": B.var(),
        "var(B, [1 2 0.5 3])": [np.diag(np.cov(B.T, aweights=W, ddof=0))],
        "var([])": NAN,
        "cov(B(:, 1), B(:, 2)')": np.cov(B.T[:2]),
        "cov(B(:, 1), B(:, 2), 1)": np.cov(B.T[:2], ddof=0),
        "cov(A(:, 1:3), 'omitrows')": np.cov(A[1:3, :3].T),
        "corrcoef(A(:, 1:3), 'Rows', 'complete')": np.corrcoef(A[1:3, :3].T),
        "cumsum(A, 2, 'omitnan')": np.nancumsum(A, 1),
        "cumsum(B, 'reverse')": np.cumsum(B[::-1], 0)[::-1],
        "cumprod(A, 2, 'reverse', 'omitnan')": np.nancumprod(A[:, ::-1], 1)[:, ::-1],
        "cummax(A, 'includenan')": np.maximum.accumulate(A, 0),
        "cumsum(int32([2147483647 1 -2]))": [[2147483647, 2147483647, 2147483646]],
        "norm([3 -4], -2)": 2.4,
        "diff(B, 4)": np.diff(np.diff(B, 3, 0)),
        "accumarray([1; 3], [-2 -5], [], @max)": [[-2], [0], [-5]],
        "median(int32([1 2; 2 5]))": [[2, 4]],
        "mode([])": NAN,
        "accumarray(zeros(0, 1), 1, [2 1])": [[0], [0]],
        "histcounts([1 2 2 3 4 NaN], 1:3)": [[1, 3]],
        "histcounts([], 1:3)": [[0, 0]],
        "histcounts([-Inf 0 Inf], [-Inf 0 Inf])": [[1, 2]],
        "histcounts([2 3 5 7 11 13 17 19 23 29], 6)": [[2, 2, 2, 2, 1, 1]],
        "histcounts([1 1 2 5])": [[2, 1, 0, 0, 1]],
        "histcounts([7 7], 3)": [[0, 2, 0]],
        "histcounts(B, 'BinWidth', 5)": [[1, 7, 4]],
        "histcounts(B, 2, 'BinLimits', [0 8])": [[6, 4]],
        "histcounts(B, [0 2 10], 'Normalization', 'pdf')": [[4 / 24, 7 / 96]],
    }


@pytest.mark.parametrize("text", NEWER)
def test_forms_that_octave_lacks(library, run, device, text):
    expected = np.atleast_2d(NEWER[text])
    for got in (
        run(f"y = {text};", A=A, B=B)["y"],
        library.run(text, {"A": A, "B": B}, device).array(),
    ):
        assert got.shape == expected.shape
        assert_allclose(got, expected, 1e-14)


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ("uint8([1 2; 0 255; 254 255])", [2, 128, 255]),
        ("int32([-2147483648 2147483647; -2147483648 -1; -3 0])", [-1, -1073741825, -2]),
    ],
)
def test_a_median_of_integers_saturates_nowhere(library, device, pairs, expected):
    got = run_script(library, f"y = median({pairs}, 2);", device)
    assert_array_equal(got.variables["y"].ravel(), expected)
    assert not any("saturated" in note for note in got.notes)


def test_second_results_that_octave_lacks(run):
    got = run(
        """[~, a] = max(A, [], 'all'); [~, b] = min(B, [], 2, 'linear');
        [~, c] = max(B, [], 1, 'linear'); [~, d] = max(A, [], 1, 'includenan');
        [~, m] = cummax([1 5 5 2], 'reverse');
        [~, e] = std(B); [~, f, g] = unique([9 4 9 1], 'stable');
        [~, h] = histcounts([2 3 5 7 11 13 17 19 23 29], 6); [~, k] = histcounts(sin(1:500));""",
        A=A,
        B=B,
    )
    expected = {"a": [3], "b": [9, 2, 7, 12], "c": [3, 5, 11], "d": [4, 1, 3, 1], "e": B.mean(0)}
    expected |= {"f": [1, 2, 4], "g": [1, 2, 1, 3], "h": 4.9 * np.arange(7), "m": [3, 3, 3, 4]}
    for name, cells in (expected | {"k": 0.3 * np.arange(-4, 5)}).items():
        assert_allclose(got[name].ravel(), cells, 1e-14, 1e-15, err_msg=name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sum(B, 'extra')", "'omitnan' or 'includenan'"),
        (
            "sort(B, 'ComparisonMethod')",
            "no option 'ComparisonMethod'. It takes 'descend', 'ascend'",
        ),
        ("cumsum(B, 0)", "The dimension in cumsum must be a whole number"),
        ("std(B, 'all')", "as in std(A, 0, 'all')"),
        ("var(B, 2)", "The weight in var"),
        ("var(int32(B))", "not int32"),
        ("cov(B, 'partialrows')", "not 'partialrows'"),
        ("norm(B, 3)", "1, 2, Inf or 'fro'"),
        ("histcounts(B, [1 3 2])", "do not fall"),
        ("histcounts(B, B(:, 1))", "do not fall"),
        ("histcounts(B, 'BinMethod', 'fd')", "not 'BinMethod'"),
        ("accumarray([1; 2.5], 1)", "whole number"),
        ("accumarray([1; 5], 1, [3 1])", "past the size"),
        ("prctile(B, 101)", "from 0 to 100"),
        ("sortrows(B, 4)", "from 1 to 3"),
        ("unique(B, 'rows')", "'sorted' and 'stable'"),
    ],
)
def test_other_forms_are_refused_by_name(library, text, words):
    assert words in run_script(library, f"y = {text};", inputs={"B": B}).error
