"""Verdicts on results that are made to fool them: deep, long, cancelling, or right in odd ways."""

import json

import numpy as np
import pytest

PASSED = {"rounding", "identical"}
F = np.float32


@pytest.fixture
def judge(cli, saved, tmp_path):
    def run(expression, result, *flags, **matrices):
        np.save(tmp_path / "result.npy", np.atleast_2d(result))
        arguments = *saved(**matrices), "--result", tmp_path / "result.npy", "--json", *flags
        done = cli("judge", expression, *arguments)
        report = json.loads(done.stdout)
        assert done.returncode == (report["verdict"] == "wrong")
        report["ruling"] = report["verdict"].replace("identical", "rounding"), report["cause"]
        return report

    return run


def expect(report, verdict, cause=None):
    assert report["ruling"] == (verdict, cause), report["sentence"]


def normal(*shape, dtype=F, seed=1):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def to_bits(x, bits):
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.round(fraction * 2**bits) / 2**bits, exponent).astype(x.dtype)


LAYERS = {
    "product": ("A*({})", lambda y: y, 1),
    "relu": ("max(A*({}), 0)", lambda y: np.maximum(y, 0), 2**0.5),
    "tanh": ("tanh(A*({}))", np.tanh, 1.2),
}


def network(kind, depth, columns, dtype=F, multiply=np.matmul):
    pattern, activate, gain = LAYERS[kind]
    a, x = normal(300, 300, dtype=dtype) * dtype(gain / 300**0.5), normal(300, columns, dtype=dtype)
    text, y = "X", x
    for _ in range(depth):
        text, y = pattern.format(text), activate(multiply(a, y))
    return text, y, {"A": a, "X": x}


@pytest.mark.parametrize(
    ("kind", "depth", "columns", "dtype"),
    [
        ("product", 12, 1, F),
        ("product", 60, 5, np.float64),
        ("relu", 6, 40, F),
        ("relu", 60, 3, F),
        ("tanh", 25, 20, np.float64),
        ("tanh", 60, 1, F),
    ],
)
def test_depth_hides_no_fault(judge, kind, depth, columns, dtype):
    text, right, inputs = network(kind, depth, columns, dtype)
    report = judge(text, right, **inputs)
    expect(report, "rounding")
    assert report["digits"] >= (2 if dtype is F else 12)
    one_off = right.copy()
    one_off.flat[np.argsort(abs(right), None)[right.size * 4 // 5]] *= 1.01
    noise = normal(*right.shape, dtype=dtype, seed=2) * right.std()
    for spoiled, most_right in [(0 * right, 0), (noise, 0), (one_off, 2)]:
        report = judge(text, spoiled, **inputs)
        assert report["verdict"] == "wrong", report["sentence"]
        assert report["right_digits"] <= most_right


@pytest.mark.parametrize(("bits", "cause"), [(11, "tf32"), (8, "bfloat16")])
def test_narrow_factors_are_named_at_depth(judge, bits, cause):
    text, result, inputs = network(
        "relu", 6, 8, multiply=lambda a, y: to_bits(a, bits) @ to_bits(y, bits)
    )
    expect(judge(text, result, **inputs), "imprecise", cause)


def test_a_chaotic_map_is_undecided_at_a_step(judge):
    text, x = "A", np.random.default_rng(1).random((20, 20), F)
    y = x
    for _ in range(40):
        text, y = f"1 - 2*({text}).^2", 1 - 2 * y * y
    report = judge(text, y, A=x)
    expect(report, "undecided")
    assert report["undecided_cells"] > 300
    assert report["digits"] == 0
    assert report["step"]["text"] in {".^", "*", "-"}
    assert f"at character {report['step']['column']}" in report["sentence"]


@pytest.mark.parametrize("n", [50, 1000, 20000])
def test_a_variance_with_the_wrong_count_never_passes(judge, n):
    a = normal(n, 3) + F(1000)
    exact = a.astype("f8").var(axis=0)
    wrong = (exact * n / (n - 1)).astype(F)
    expect(judge("mean((A - mean(A)).^2)", wrong, A=a), "wrong", "scaled")
    expect(judge("mean((A - mean(A)).^2)", a.var(axis=0), A=a), "rounding")
    report = judge("mean(A.^2) - mean(A).^2", wrong, A=a)
    expect(report, "undecided")
    assert (report["step"]["column"], report["undecided_cells"]) == (12, 3)
    expect(judge("mean(A.^2) - mean(A).^2", exact.astype(F), A=a), "rounding")


def test_what_is_meant_to_cancel_passes(judge):
    a, x = normal(200, 200), normal(200, 1, seed=2)
    b = (a.astype("f8") @ x).astype(F)
    values, vectors = np.linalg.eigh(a + a.T)
    inputs = {"A": a, "x": x, "b": b, "V": vectors, "d": values[None]}
    for text, result in [
        ("A*x - b", a @ x - b),
        ("norm(A*x - b) / norm(b)", np.linalg.norm(a @ x - b) / np.linalg.norm(b)),
        ("(A + A')*V - V.*d", (a + a.T) @ vectors - vectors * values),
        ("sum(A - mean(A))", (a - a.mean(axis=0)).sum(axis=0)),
    ]:
        report = judge(text, result, **inputs)
        expect(report, "rounding")
        assert report["cancels"], text
        assert report["digits"] >= 4
        assert "zero within rounding" in report["sentence"]
        assert judge(text, result + F(0.01), **inputs)["verdict"] == "wrong"


def test_errors_that_cancel_later_cost_no_digits(judge):
    a, b = normal(300, 300), normal(300, 1, seed=2)
    scipy_linalg = pytest.importorskip("scipy.linalg")
    inverse = scipy_linalg.inv(a)
    for text, result in [
        ("inv(A) * A", inverse @ a),
        ("A * inv(A)", a @ inverse),
        ("A * (A \\ B)", a @ scipy_linalg.solve(a, b)),
    ]:
        expect(judge(text, result, A=a, B=b), "rounding")
        assert judge(text, result * F(1.05), A=a, B=b)["verdict"] == "wrong"


@pytest.mark.parametrize("seed", range(4))
def test_an_inverse_found_by_rows_is_not_wrong(judge, seed):
    units = 10 ** np.random.default_rng(seed).uniform(-1, 5, 120)
    a = normal(120, 120, dtype=np.float64, seed=seed) * units
    by_rows = np.linalg.inv(a.T).T
    assert judge("inv(A)", by_rows, A=a)["verdict"] in {"rounding", "imprecise"}
    assert judge("inv(A)", by_rows * (1 + 1e-4), A=a)["verdict"] == "wrong"


def test_exponentials_that_underflow_even_the_reference(judge):
    a = np.linspace([-11300, 0.3], [-11450, 0.3], 200, dtype=F)
    text = "sum(exp(A - max(A,[],2)), 2)"
    report = judge(text, np.ones((200, 1), F), A=a)
    assert (report["ruling"], report["undecided_cells"]) == (("rounding", None), 0)
    off = np.ones((200, 1), F) + (np.arange(200) == 110)[:, None] * F(1e-4)
    assert judge(text, off, A=a)["verdict"] == "wrong"


def test_long_sums(judge):
    a = np.random.default_rng(1).random((1, 1 << 22), F)
    expect(judge("sum(A)", a.sum(), A=a), "rounding")
    assert judge("sum(A)", F(0), A=a)["verdict"] == "wrong"
    assert judge("sum(A)", a[:, :-3000].sum(), A=a)["verdict"] == "wrong"
    for terms in (a, np.full_like(a, 0.1)):
        report = judge("sum(A)", terms.cumsum()[-1], A=terms)
        expect(report, "imprecise", "in-order")
        assert "in order" in report["sentence"]


@pytest.mark.parametrize("shape", [(1, 1), (24, 20)])
@pytest.mark.parametrize("signed", [False, True])
def test_a_few_dropped_inner_terms(judge, shape, signed):
    random = np.random.default_rng(3)
    a = random.random((shape[0], 16384), F) - F(signed / 2)
    b = random.random((16384, shape[1]), F) - F(signed / 2)
    expect(judge("A * B", a @ b, A=a, B=b), "rounding")
    report = judge("A * B", a[:, :-3] @ b[:-3], A=a, B=b)
    expect(report, "wrong", "dropped-terms")
    assert "last 3 of the 16,384 terms" in report["sentence"]
    kept = np.delete(np.arange(16384), [50, 7000, 7001, 12000])
    assert judge("A * B", a[:, kept] @ b[kept], A=a, B=b)["verdict"] == "wrong"


@pytest.mark.parametrize("largest", [10, 10000])
def test_whole_numbers_are_no_sign_of_float32(judge, largest):
    a = np.random.default_rng(4).integers(1, largest, (1, 10000)).astype("f8")
    a[0, -1] = 4
    a[0, 0] += -a[0, :-1].sum() % 8  # so that float32 holds the faulty sum
    expect(judge("sum(A)", a[:, :-1].sum(), A=a), "wrong", "dropped-terms")


def test_an_overflow_that_the_expression_has_not_is_wrong(judge):
    expect(judge("norm([3e200 4e200])", np.inf), "wrong")


@pytest.mark.parametrize(("dtype", "offset"), [(F, 100), (F, 1000), (np.float64, 1000), (F, -200)])
def test_a_better_method_than_the_expressions(judge, dtype, offset):
    text = "exp(A) ./ sum(exp(A), 2)"
    a = normal(30, 50, dtype=dtype) + dtype(offset)
    powers = np.exp(a - a.max(axis=1, keepdims=True))
    expect(judge(text, powers / powers.sum(axis=1, keepdims=True), A=a), "rounding")
    with np.errstate(all="ignore"):
        report = judge(text, np.exp(a) / np.exp(a).sum(axis=1, keepdims=True), A=a)
    assert report["verdict"] == "undecided"
    if offset > 0:
        assert (report["cause"], report["step"]["text"]) == ("overflow", "exp")
        assert judge(text, powers, A=a)["verdict"] == "wrong"


@pytest.mark.parametrize(("dtype", "scale"), [(F, 10), (np.float64, 10), (np.float64, 100)])
def test_a_stable_softmax_rounds_its_exponents(judge, dtype, scale):
    a = normal(33, 50, dtype=dtype) * dtype(scale)
    powers = np.exp(a - a.max(axis=1, keepdims=True))
    result = powers / powers.sum(axis=1, keepdims=True)
    expect(judge("exp(A) ./ sum(exp(A), 2)", result, A=a), "rounding")


def test_less_careful_methods_are_imprecise(judge):
    a, b = normal(200, 12, dtype="f8") @ (np.eye(12) + 5), normal(200, 1, dtype="f8", seed=2)
    expect(judge("A \\ B", np.linalg.solve(a.T @ a, a.T @ b), A=a, B=b), "imprecise")
    a = normal(409, 2, dtype="f8") * [1, 1e5]
    both = np.fft.fft(a[:, 0] + 1j * a[:, 1])
    mirrored = np.roll(both[::-1], 1).conj()
    unpacked = np.stack([(both + mirrored) / 2, (both - mirrored) / 2j], axis=1)
    expect(judge("fft(A)", unpacked, A=a), "imprecise")
    a = normal(50, 50)
    expect(judge("tanh(A)", 1 - 2 / (np.exp(2 * a) + 1), A=a), "imprecise")


@pytest.mark.parametrize("depth", [40, 50])
def test_a_chaotic_network_is_never_wrong(judge, depth):
    w, x = normal(64, 64) * F(0.4), normal(64, 64, seed=2)
    text, y = "X", x
    for _ in range(depth):
        text, y = f"tanh({text} * W)", np.tanh(y @ w)
    expect(judge(text, y, W=w, X=x), "undecided")


def test_an_overflow_that_changes_nothing_passes(judge):
    a = normal(40, 40) * F(60)
    with np.errstate(over="ignore"):
        expect(judge("1 ./ (1 + exp(-A))", 1 / (1 + np.exp(-a)), A=a), "rounding")


def strassen(a, b, levels):
    if levels == 0:
        return a @ b
    half = len(a) // 2
    (p, q), (r, s) = (np.hsplit(rows, [half]) for rows in np.vsplit(a, [half]))
    (t, u), (v, w) = (np.hsplit(rows, [half]) for rows in np.vsplit(b, [half]))
    pairs = (p + s, t + w), (r + s, t), (p, u - w), (s, v - t), (p + q, w), (r - p, t + u)
    m = [strassen(*pair, levels - 1) for pair in (*pairs, (q - s, v + w))]
    return np.block(
        [[m[0] + m[3] - m[4] + m[6], m[2] + m[4]], [m[1] + m[3], m[0] - m[1] + m[2] + m[5]]]
    )


@pytest.mark.parametrize("levels", [1, 4])
@pytest.mark.parametrize("density", [0.01, 0.1, "triangular"])
def test_strassen_on_sparse_factors(judge, density, levels):
    a, b = normal(2, 256, 256)
    if density == "triangular":
        a, b = np.triu(a), np.triu(b)
    else:
        a, b = np.array([a, b]) * (np.random.default_rng(2).random((2, 256, 256)) < density)
    expect(judge("A * B", strassen(a, b, levels), A=a, B=b), "imprecise", "norm-wise")


def test_columns_in_different_units(judge):
    a, b = normal(200, 60), normal(60, 40, seed=2) * np.geomspace(1e-8, 1e8, 40, dtype=F)
    for text, right in [("A * B", a @ b), ("(A * B)' * (A * B)", (a @ b).T @ (a @ b))]:
        expect(judge(text, right, A=a, B=b), "rounding")
        for col in (0, 12, 24):
            spoiled = right.copy()
            spoiled[:, col] *= F(1.01)
            assert judge(text, spoiled, A=a, B=b)["verdict"] == "wrong"


@pytest.mark.parametrize("printed", ["%f", "%g", "%.4f", "%.3g"])
def test_inputs_that_were_saved_as_text(cli, tmp_path, printed):
    a, b = normal(2, 80, 80, dtype="f8")

    def verdict(result):
        for name, matrix in {"A": a, "B": b, "C": result}.items():
            np.savetxt(tmp_path / f"{name}.csv", matrix, fmt=printed, delimiter=",")
        inputs = f"A={tmp_path / 'A.csv'}", f"B={tmp_path / 'B.csv'}"
        report = json.loads(
            cli("judge", "A * B", *inputs, "--result", tmp_path / "C.csv", "--json").stdout
        )
        return report["verdict"], report["cause"]

    assert verdict(a @ b) == ("undecided" if printed == "%.3g" else "imprecise", "printed-inputs")
    assert verdict(a @ b + np.eye(80, k=79))[0] == "wrong"


def test_flushed_subnormals(judge):
    a = normal(200, 200) * F(4)
    result = np.exp(-a * a)
    expect(judge("exp(-A.*A)", result, A=a), "rounding")
    result[result < np.finfo(F).tiny] = 0
    expect(judge("exp(-A.*A)", result, A=a), "imprecise", "flush-to-zero")


def test_ordinary_library_habits(judge):
    a = np.random.default_rng(5).integers(1, 999, (100, 100)).astype(F)
    sums = a.sum(axis=1, keepdims=True)
    for text, result in [
        ("A / 3", a * (1 / F(3))),
        ("A / 7", a * (1 / F(7))),
        ("3 ./ A", 3 * (1 / a)),
        ("A ./ sum(A, 2)", a * (1 / sums)),
        ("A * 0.1", (a.astype("f8") * 0.1).astype(F)),
        ("mean(A, 2)", sums * (1 / F(100))),
    ]:
        expect(judge(text, result, A=a), "rounding")
    for sign in (1, -1):
        zeros = np.array([[2, 0, -0.0, 3]])
        expect(judge("min(A)", sign * 0.0, A=zeros), "rounding")
        expect(judge("1 ./ min(A)", sign * np.inf, A=zeros), "rounding")
    expect(judge("1 ./ min(A)", -np.inf, A=abs(zeros)), "wrong")


def test_cells_that_may_be_zero_leave_nothing_undecided(judge):
    a, b = normal(2, 300, 300) / F(4)
    x = a @ b
    gelu = 0.5 * x * (1 + np.tanh(F(0.7978845608) * (x + F(0.044715) * x**3)))
    squares = (a * a).sum(axis=1, keepdims=True)
    distances = np.sqrt(np.maximum(squares + squares.T - 2 * a @ a.T, 0))
    image = np.round(128 + 100 * np.sin(np.arange(300) / 9) * np.ones((300, 1)) + 8 * a).astype(F)
    spectrum = np.log(1 + abs(pytest.importorskip("scipy.fft").fft2(image)))
    for text, right in [
        ("0.5*(A*B).*(1 + tanh(0.7978845608*(A*B + 0.044715*(A*B).^3)))", gelu),
        ("sqrt(max(sum(A.^2, 2) + sum(A.^2, 2)' - 2*A*A', 0))", distances),
        ("sqrt(sum(A.^2, 2) + sum(A.^2, 2)' - 2*A*A')", distances),
        ("log(1 + abs(fft2(I)))", spectrum),
    ]:
        expect(judge(text, right, A=a, B=b, I=image), "rounding")
        assert judge(text, right * F(1.01), A=a, B=b, I=image)["verdict"] == "wrong"


def compared(cli, text, *arguments):
    flags = "--devices", "cpu,cpu@naive", "--measure", 0, "--json"
    return json.loads(cli("compare", text, *arguments, *flags).stdout)


def test_nan_checks_nothing(cli, saved):
    report = compared(cli, "[1 NaN; 2 3; 4 5] \\ [1; 2; 3]")
    assert (report["verdict"], report["cause"], report["digits"]) == ("undecided", "nan", 0)
    assert "cell (1, 2) of the matrix at character 1" in report["sentence"]
    a = np.ones((4, 5))
    a[2, 3] = np.nan
    report = compared(cli, "sum(A, 'all')", *saved(A=a))
    assert (report["verdict"], report["undecided_cells"]) == ("undecided", 1)
    assert "A(3, 4)" in report["sentence"]
    report = compared(cli, "sum(A)", *saved(A=a))
    assert report["verdict"] in PASSED
    assert "NaN is right in 1 of 5 cells. The input has NaN in A(3, 4)." in report["sentence"]
    report = compared(cli, "1 + sqrt([-1 -2])")
    assert (report["verdict"], report["step"]["text"]) == ("undecided", "sqrt")


@pytest.mark.parametrize(
    "text",
    [
        "[1e308 1e308; -1e308 1e308] \\ [1e308; 1e308]",
        "exp([1 800]) ./ exp([1 800])",
        "[1 1e200]*1e200 - [1 1e200]*1e200",
        "[1e200 1e200; 1 1] * [1e200; -1e200]",
    ],
)
def test_nan_for_a_finite_problem_never_passes(cli, text):
    if "NaN" in cli("run", text, "--device", "cpu@naive").stdout:
        assert compared(cli, text)["verdict"] == "undecided"
    else:
        assert compared(cli, text)["verdict"] != "wrong"


@pytest.mark.parametrize(
    ("where", "cause", "words"),
    [
        (np.s_[32:64, 16:48], "block", "rows 33 to 64, columns 17 to 48"),
        (np.s_[40], "stripe", "row 41"),
        (np.s_[:, 31::32], "stripe", "columns 32, 64 and so on up to 128"),
        (np.pad(np.zeros((98, 128), bool), 1, constant_values=True), "stripe", "its edges"),
    ],
)
def test_the_region_of_the_bad_cells_is_named(judge, where, cause, words):
    a, b = normal(100, 30), normal(30, 130, seed=2)
    result = a @ b
    result[where] += 1
    report = judge("A * B", result, A=a, B=b)
    expect(report, "wrong", cause)
    assert words in report["sentence"]


def test_a_missing_conjugate_or_sign_is_named(judge):
    a, b = normal(2, 40, 40, dtype="f8") + 1j * normal(2, 40, 40, seed=2, dtype="f8")
    spectra = np.fft.fft2(a), np.fft.fft2(b)
    for text, result, cause in [
        ("A' * B", a.T @ b, "conjugate"),
        ("A * B", (a @ b).conj(), "conjugate"),
        ("ifft2(fft2(A) .* conj(fft2(B)))", np.fft.ifft2(spectra[0] * spectra[1]), "conjugate"),
        ("abs(fft(A))", abs(np.fft.ifft(a, axis=0)) * 40, "fft-sign"),
        ("ifft2(fft2(A) .* B)", np.fft.fft2(spectra[0] * b) / 1600, "fft-sign"),
    ]:
        expect(judge(text, result, A=a, B=b), "wrong", cause)


@pytest.mark.parametrize(("bits", "cause"), [(11, "float16"), (8, "bfloat16")])
def test_half_precision_is_named(judge, bits, cause):
    a, b = normal(2, 64, 64)
    narrow_a, narrow_b = to_bits(a, bits), to_bits(b, bits)
    for text, result in [
        ("A * B", to_bits(a @ b, bits)),
        ("A * B", to_bits(narrow_a @ narrow_b, bits)),
        ("tanh(A) + B", to_bits(to_bits(np.tanh(narrow_a), bits) + narrow_b, bits)),
        ("sum(A .* B)", (narrow_a * narrow_b).sum(axis=0)),
    ]:
        report = judge(text, result, A=a, B=b)
        expect(report, "imprecise", cause)
        assert report["digits"] <= 3


@pytest.mark.parametrize("dtype", [F, np.complex128])
def test_a_product_of_many_factors(judge, dtype):
    a = normal(3000, 8, dtype=dtype) / 100
    expect(judge("prod(1 + A)", (1 + a).prod(0), A=a), "rounding")
    assert judge("prod(1 + A)", (1 + a)[1:].prod(0), A=a)["verdict"] == "wrong"


def test_a_product_whose_roundings_go_one_way_is_not_wrong(judge):
    a = 1 + normal(5000, 20) * F(1e-6)
    assert judge("sum(log(prod(A)))", np.log(a.prod(0)).sum(), A=a)["verdict"] != "wrong"


def test_hyperbolic_functions(judge):
    a = normal(40, 40)
    expect(judge("sinh(A * A) ./ cosh(A)", np.sinh(a @ a) / np.cosh(a), A=a), "rounding")
    expect(judge("sinh(A / 64)", (np.exp(a / 64) - np.exp(-a / 64)) / 2, A=a), "imprecise")
    assert judge("sinh(A)", np.cosh(a), A=a)["verdict"] == "wrong"


def test_a_running_product_that_leaves_the_range_is_undecided(judge):
    k = np.arange(1, 301, dtype=F)[None]
    with np.errstate(all="ignore"):
        low, high = (
            judge("prod(k / 110)", (k / 110).prod(), k=k),
            judge("prod(110 ./ k)", (110 / k).prod(), k=k),
        )
    for report, word in ((low, "underflows"), (high, "overflows")):
        expect(report, "undecided", "overflow")
        assert word in report["sentence"]
    assert judge("prod(1 + A / 100)", F("nan"), A=normal(1, 30000))["verdict"] == "wrong"


@pytest.mark.parametrize(
    ("length", "spur", "verdict"),
    [(20011, 1, "rounding"), (20011, 99, "wrong"), (20000, 1, "imprecise")],
)
def test_only_a_large_prime_excuses_a_spur_of_one_rounding_of_the_peak(
    judge, length, spur, verdict
):
    x = 2 + normal(length, 1) / 1024
    spectrum = np.fft.fft(x.astype(float), axis=0)
    spectrum[12347] += spur * 2.0**-24 * 2 * length
    assert judge("fft(A)", spectrum.astype(np.complex64), A=x)["verdict"] == verdict
