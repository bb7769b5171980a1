"""Verdicts on results that are not unique, and on faults that a long sum's allowance could hide."""

import numpy as np
import pytest
from script_tools import Library

RNG = np.random.default_rng(7)
SIZE = 60000
TERMS = {
    "normal": RNG.normal(size=SIZE),
    "uniform": RNG.random(SIZE),
    "constant": np.full(SIZE, 0.1),
    "large mean": RNG.normal(1000, 1, SIZE),
}


@pytest.fixture(scope="module")
def judge(bin_dir):
    library = Library(bin_dir)
    return lambda text, result, **inputs: library.judge(text, inputs, result)


def by_doubling(x):
    """Hillis and Steele's tree."""
    x = x.copy()
    for level in range(int(np.log2(len(x))) + 1):
        x[1 << level :] += x[: -(1 << level)].copy()
    return x


def by_pairs(x):
    """Brent and Kung's tree."""
    if len(x) < 2:
        return x
    y = x.copy()
    y[1::2] = by_pairs(x[: len(x) // 2 * 2 : 2] + x[1::2])
    y[2::2] += y[1:-1:2]
    return y


def by_blocks(x):
    blocks = x.reshape(-1, 1000).cumsum(1)
    blocks[1:] += blocks[:-1, -1:].cumsum(0)
    return blocks.ravel()


def by_threads(x):
    """Each part goes on from the pairwise sum of all before it."""
    starts = range(0, len(x), len(x) // 4)
    parts = (np.append(x[:k].sum(), x[k : k + len(x) // 4]).cumsum()[1:] for k in starts)
    return np.concatenate(list(parts))


@pytest.mark.parametrize("kind", TERMS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_running_sums_and_trees_pass(judge, kind, dtype):
    x = TERMS[kind].astype(dtype)
    for scan in (np.cumsum, by_doubling, by_pairs, by_blocks, by_threads):
        found = judge("cumsum(x)", scan(x), x=x)
        assert (found.verdict, found.digits >= 2) == ("rounding", True), (scan, found.sentence)


@pytest.mark.parametrize("text", ["cumsum(x)", "y = x; s = cumsum(y);"])
@pytest.mark.parametrize("scan", [np.cumsum, by_doubling])
def test_one_lost_term_of_a_long_sum_is_wrong(judge, text, scan):
    x = TERMS["constant"].astype(np.float32)
    found = judge(text, scan(np.where(np.arange(SIZE) == 50000, 0, x)), x=x)
    assert found.verdict == "wrong"
    assert "Is a term lost" in found.sentence
    assert "column 50001" in found.sentence


def test_a_tree_of_equal_factors_passes(judge):
    x = np.full(3000, 1.01, np.float32)
    tree = x.copy()
    for level in range(12):
        tree[1 << level :] *= tree[: -(1 << level)].copy()
    assert judge("cumprod(x)", tree, x=x).verdict == "rounding"
    assert judge("cumprod(x)", np.cumprod(x), x=x).verdict == "rounding"
    assert judge("cumprod(x)", np.cumprod(x) / x, x=x).verdict == "wrong"


@pytest.mark.parametrize(
    ("text", "as_written"),
    [
        ("[~, i] = sort(A);", lambda i: i + 1),
        ("[~, i] = sort(A); i = int32(i') - 1;", lambda i: i.T.astype(np.int32)),
        ("[~, i] = sort(A); i = i(1:50, :);", lambda i: i[:50] + 1),
    ],
)
def test_ties_pass_in_any_order_but_no_other_index_does(judge, text, as_written):
    a = RNG.integers(0, 20, (500, 3)).astype(np.float32)
    a[::50] = np.nan
    unstable = 499.0 - np.argsort(a[::-1], 0, kind="stable")
    found = judge(text, as_written(unstable), A=a)
    assert (found.verdict, found.digits > 5) == ("rounding", True)
    assert "A tie" in found.sentence
    twice, swapped = unstable.copy(), unstable.copy()
    twice[3, 1] = twice[4, 1]
    swapped[[2, 45], 0] = swapped[[45, 2], 0]
    for faulty in (twice, swapped, unstable - 1):
        assert judge(text, as_written(faulty), A=a).verdict == "wrong"


def test_near_ties_pass_as_far_as_rounding_reaches(judge):
    x = np.float32([[0.1, 0.3, 0.7, 0.3000001, 0.2, 0.7000001]])
    order, largest = "[~, i] = sort(exp(x) * 3);", "[~, i] = max(exp(x) * 3);"
    for text, result, verdict in [
        (order, [1, 5, 4, 2, 6, 3], "rounding"),
        (order, [5, 1, 2, 4, 3, 6], "wrong"),
        (order, [1, 5, 2, 2, 3, 6], "wrong"),
        (largest, [3], "rounding"),
        (largest, [6], "rounding"),
        (largest, [4], "wrong"),
        ("[~, i] = max(x);", [3], "wrong"),
    ]:
        assert judge(text, np.array(result, float), x=x).verdict == verdict, (text, result)
    assert "count from 0" in judge(order, np.array([0.0, 4, 1, 3, 2, 5]), x=x).sentence


def test_an_order_of_cells_that_have_no_digits_is_undecided(judge):
    x = RNG.random((1, 40), np.float32)
    assert judge("[~, i] = sort(x + 1e8 - 1e8);", np.arange(1.0, 41), x=x).verdict == "undecided"


def test_sorted_values_must_be_those_of_the_line(judge):
    a = RNG.normal(size=(300, 4)).astype(np.float32)
    right = np.sort(np.exp(a), 0)
    assert judge("sort(exp(A))", right, A=a).verdict == "rounding"
    right[100, 2] = right[99, 2]
    assert judge("sort(exp(A))", right, A=a).verdict == "wrong"
    assert judge("median(A)", np.sort(a, 0)[149], A=a).verdict == "wrong"


def test_what_is_picked_by_doubtful_indices_passes_if_it_is_exact(judge):
    k, v = RNG.integers(0, 5, (1, 40)) * 1.0, RNG.random((1, 40))
    text = "[~, i] = sort(k / 3); y = v(i);"
    assert judge(text, v[:, np.argsort(k[0], kind="stable")], k=k, v=v).verdict == "rounding"
    assert judge(text, v, k=k, v=v).verdict != "rounding"
    z = v + 1j * k
    assert judge("sort(z)", z[:, np.argsort(abs(z[0]))], z=z).verdict == "rounding"
    assert judge("sort(z)", np.sort(z), z=z).verdict == "wrong"


def test_a_value_at_an_edge_may_fall_either_way_but_not_out(judge):
    x = np.append(np.arange(1, 10) / 10, RNG.random(60)).astype(np.float32)
    text = "histcounts(x, 0:0.1:1)"
    up, down = (np.histogram(x + shift, np.arange(11) / 10)[0] * 1.0 for shift in (1e-7, -1e-7))
    assert judge(text, up, x=x).verdict == judge(text, down, x=x).verdict == "rounding"
    assert judge(text, up - np.eye(10)[4], x=x).verdict == "wrong"
    whole = np.float32([1, 2, 2, 3, 5])
    assert judge("histcounts(x, 0:5)", np.array([1.0, 2, 1, 0, 1]), x=whole).verdict == "wrong"


def test_a_variance_in_one_pass_is_not_rounding(judge):
    a = RNG.normal(1000, 1, (2000, 20)).astype(np.float32)
    lines = np.ascontiguousarray(a.T)
    assert judge("var(A, 1)", a.var(0), A=a).verdict == "rounding"
    assert judge("var(A, 1)", (lines**2).mean(1) - lines.mean(1) ** 2, A=a).verdict == "wrong"


@pytest.mark.parametrize(("rows", "level"), [(8, 100), (100, 1000), (3000, 10000), (3000, 30)])
def test_welfords_variance_passes(judge, rows, level):
    a = RNG.normal(level, 1, (rows, 200)).astype(np.float32)
    mean, squares = np.zeros((2, 200), np.float32)
    for k, x in enumerate(a):
        gap = x - mean
        mean += gap / np.float32(k + 1)
        squares += gap * (x - mean)
    assert judge("var(A)", squares / np.float32(rows - 1), A=a).verdict == "rounding"


def test_an_index_from_one_product_is_in_no_doubt(judge):
    x = np.arange(1.0, 101)[None]
    text = "q = x(ceil([.25 .55 .95] * 100));"
    assert judge(text, np.ceil(np.array([[0.25, 0.55, 0.95]]) * 100), x=x).verdict == "rounding"
    assert judge(text, np.array([[26.0, 56, 95]]), x=x).verdict == "wrong"


def test_a_doubtful_index_allows_only_its_neighbours(judge):
    x = np.arange(1001.0, 1101)[None]
    text = "q = x(ceil([10 70] / 100 * 100));"
    assert judge(text, x[:, [9, 70]], x=x).verdict == "rounding"
    assert judge(text, x[:, [9, 75]], x=x).verdict == "wrong"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_diagonal_of_correlations_may_be_rounded(judge, dtype):
    a = RNG.normal(size=(30, 60)).astype(dtype)
    right = np.corrcoef(a.T, dtype=dtype)
    assert (np.diag(right) != 1).any()
    assert judge("corrcoef(A)", right, A=a).verdict == "rounding"
    right[3, 3] = 0.99
    assert judge("corrcoef(A)", right, A=a).verdict == "wrong"


@pytest.mark.parametrize("count", [100, 101])
def test_the_middle_of_the_numbers_is_in_no_doubt(judge, count):
    z = np.append(RNG.normal(size=count), np.nan)[None]
    for text in ("median(z, 'omitnan')", "prctile(z, 50)"):
        assert judge(text, np.nanmedian(z, keepdims=True), z=z).verdict == "rounding"
        assert judge(text, np.sort(z)[:, 51:52], z=z).verdict == "wrong"
