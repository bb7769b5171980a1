"""float16 and bfloat16: their arithmetic against NumPy's, and verdicts on results of them."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))
from calibrating.half_work import CAUSAL, HALVES, SCORES, WEIGHING, Method, attention, rounded

F = np.float32
each_half = pytest.mark.parametrize("half", HALVES)


def normal(half, *shape, seed=1):
    return rounded(half, np.random.default_rng(seed).standard_normal(shape)).astype(F)


def factors(half, inner=4096):
    return normal(half, 24, inner), normal(half, inner, 24, seed=2)


def exact_product(half, a, b):
    return rounded(half, a.astype(float) @ b).astype(F)


@pytest.fixture
def judge(cli, saved, tmp_path):
    def run(expression, result, *flags, **matrices):
        np.save(tmp_path / "result.npy", result)
        arguments = *saved(**matrices), "--result", tmp_path / "result.npy", "--json", *flags
        report = json.loads(cli("judge", expression, *arguments).stdout)
        return report["verdict"].replace("identical", "rounding"), report["cause"]

    return run


@each_half
@pytest.mark.parametrize("flags", [[], ["--variant", "naive"], ["--memory", "4000"]])
def test_each_operation_rounds_its_result(compute, half, flags):
    a, b = normal(half, 37, 45), normal(half, 37, 45, seed=2)
    a[0, :5] = [np.inf, np.nan, -0.0, 2.0**-20, 49152]
    with np.errstate(all="ignore"):
        step = Method(half).step
        expected = step(step(step(a * b) + step(a / b[:1])) - step(a * F(0.1)))
    text = "single(A .* B + A ./ B(1, :) - 0.1 * A)"
    np.testing.assert_array_equal(compute(text, "--dtype", half, *flags, A=a, B=b).result, expected)


@each_half
def test_float64_is_rounded_once(compute, half):
    spacing = 2.0**-10 if half == "float16" else 2.0**-7
    ties = 1 + spacing * (np.arange(40) + 0.5)
    a = np.array([ties, ties + 2.0**-40, -ties + 2.0**-40, ties * 2.0**-16, ties * 1e39])
    expected = rounded(half, a)
    expected[-1] = np.inf
    np.testing.assert_array_equal(compute(f"double({half}(A))", A=a).result, expected)


@each_half
@pytest.mark.parametrize("flags", [[], ["--memory", "100000"]])
def test_sums_accumulate_in_float32(compute, half, flags):
    ones = np.ones((3, 6144), F)
    for text, expected in [("sum(A, 2)", 6144), ("A * A'", 6144), ("mean(64 * A', 1)", 64)]:
        assert np.all(
            compute(f"single({text})", "--dtype", half, *flags, A=ones).result == expected
        )


@each_half
@pytest.mark.parametrize("text", ["A * B", "C' * B", "A * D'", "C' * D'"])
def test_a_product_is_rounded_once(compute, half, text):
    random = np.random.default_rng(1)
    a, b = (random.integers(-9, 10, shape).astype(F) for shape in [(35, 999), (999, 21)])
    result = compute(f"single({text})", "--dtype", half, A=a, B=b, C=a.T.copy(), D=b.T.copy())
    np.testing.assert_array_equal(result.result, exact_product(half, a, b))


@each_half
def test_a_product_of_pages_is_rounded_once(compute, half):
    a, b = np.random.default_rng(1).integers(-20, 21, (2, 40, 40)).astype(F)
    script = "C = pagemtimes(cat(3, A, B), 'transpose', cat(3, B, A), 'none'); D = single(C(:, :));"
    expected = np.hstack([exact_product(half, a.T, b), exact_product(half, b.T, a)])
    np.testing.assert_array_equal(compute(script, "--dtype", half, A=a, B=b).result, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("half(A) + A", "half"),
        ("single(A) * bfloat16(A)", "bfloat16"),
        ("half(A) + bfloat16(A)", "single"),
        ("half(A) + int32(A)", "int32"),
        ("half(A) .* (A > 1)", "half"),
        ("half(A) \\ half(A)", "half"),
        ("fft(half(A))", "single"),
        ("cumsum(bfloat16(A))", "bfloat16"),
        ("realmax('half') * eps('half')", "half"),
    ],
)
def test_types_mix(compute, text, expected):
    assert compute(f"double(isa({text}, '{expected}'))", A=np.eye(2) + 1).result == 1


def test_numbers_and_indices_keep_their_digits(compute):
    a = np.arange(3000, dtype=F)[None] % 7
    script = "k = 2990; x = A(k + (1:5)); y = single(x * 4096 / 100000);"
    expected = rounded("bfloat16", a[:, 2990:2995] * 4096 / F(100000))
    np.testing.assert_array_equal(compute(script, "--dtype", "bfloat16", A=a).result, expected)


def ways_to_arrive(half, a, b):
    """Expression, flags, the type that the files have, and the inputs."""
    yield "A * B", ["--dtype", half], F, a, b
    yield "A * B", [], F, a, b
    yield f"X = {half}(A); Y = {half}(B); C = X * Y;", [], F, a * F(1.0001), b * F(1.0001)
    if half == "float16":
        yield "A * B", [], np.float16, a, b
        yield "A * B", ["--keep-types"], np.float16, a, b


@each_half
def test_verdicts_on_a_long_product(judge, half):
    a, b = factors(half)
    right = exact_product(half, a, b)
    cases = [
        (right, ("rounding", None)),
        (Method(half, run=16).product(a, b), ("imprecise", "half-accumulator")),
        (np.zeros_like(right), ("wrong", "unwritten")),
        (exact_product(half, a[:, :-1], b[:-1]), ("wrong", "dropped-terms")),
        (exact_product(half, a[:, 8:], b[8:]), ("wrong", None)),
    ]
    for text, flags, dtype, left, other in ways_to_arrive(half, a, b):
        for result, expected in cases:
            inputs = {"A": left.astype(dtype), "B": other.astype(dtype)}
            assert judge(text, result.astype(dtype), *flags, **inputs) == expected, (text, flags)


@each_half
def test_an_accumulator_that_stalls_is_named(judge, half):
    a, b = map(abs, factors(half))
    stalled = Method(half, run=1)
    for text, result in [("A * B", stalled.product(a, b)), ("sum(A, 2)", stalled.sum(a))]:
        assert judge(text, result, "--dtype", half, A=a, B=b) == ("imprecise", "half-accumulator")


def test_no_accumulator_excuses_a_wrong_result_of_a_very_long_sum(judge):
    a, b = factors("bfloat16", 65536)
    right = exact_product("bfloat16", a, b)
    for result in (0 * right, right / 2, normal("bfloat16", 24, 24) * 256):
        assert judge("A * B", result, "--dtype", "bfloat16", A=a, B=b)[0] == "wrong"


@each_half
def test_a_half_result_of_float32_inputs_is_imprecise(judge, half):
    a, b = np.random.default_rng(1).standard_normal((2, 24, 4096)).astype(F)
    for left, other in [(a, b), (rounded(half, a), rounded(half, b))]:
        assert judge("A * B'", exact_product(half, left, other.T), A=a, B=b) == ("imprecise", half)


def test_pixels_are_not_taken_for_bfloat16(judge):
    a = np.random.default_rng(1).integers(128, 255, (30, 30)).astype(F)
    assert judge("A + 0.4", a, A=a)[0] != "rounding"
    assert judge("A / 256 + 0.001", a / 256, A=a)[0] != "rounding"


@each_half
def test_attention_may_round_each_step_or_only_the_last(judge, half):
    q, k, v = normal(half, 3, 96, 32)
    results = [
        (attention(Method(half), q, k, v, is_causal=True), "rounding"),
        (rounded(half, attention(Method(), q, k, v, is_causal=True)), "rounding"),
        (attention(Method(half), q, k, v), "wrong"),
        (attention(Method(half), 1.2 * q, k, v, is_causal=True), "wrong"),
    ]
    for result, expected in results:
        for flags in ([], ["--dtype", half]):
            assert judge(SCORES + CAUSAL + WEIGHING, result, *flags, Q=q, K=k, V=v)[0] == expected


def test_an_overflow_of_float16_is_named(judge):
    a = normal("float16", 20, 30) * 8
    with np.errstate(all="ignore"):
        powers = np.exp(a.astype(np.float16))
        result = powers / powers.sum(1, keepdims=True)
    text = "exp(A) ./ sum(exp(A), 2)"
    assert judge(text, result, "--dtype", "float16", A=a) == ("undecided", "overflow")
