"""Verdicts on whole expressions of real size: the devices' own results, and NumPy's."""

import json

import numpy as np
import pytest
from random_expressions import Grower

EXPRESSIONS = [
    "A * B * A",
    "(A + B) * (A - B)'",
    "A^4",
    "tanh(A * B / 300) * B",
    "exp(3 * A) * B",
    "(A - mean(A))' * (A - mean(A))",
    "(A / norm(A, 'fro'))' * (A / norm(A, 'fro'))",
    "(exp(A) ./ sum(exp(A), 2)) * B",
    "(A - max(A, [], 2) / 3) * B",
    "fft(A)",
    "fft2(A(1:293, :))",
    "fft(reshape(A, 90000, 1))",
    "fft(A - mean(A))",
    "abs(fftshift(fft2(A))) / 300",
    "log(1 + abs(fft2(A)))",
    "ifft2(fft2(A) .* fft2(B))",
    "ifft(fft(A .* B) ./ (2 + abs(B)))",
    "fft(A * B) * A",
    "A \\ B",
    "A(:, 1:100) \\ B",
    "inv(A)",
    "(A' * A + eye(300)) \\ (A' * B(:, 1))",
    "complex(A, B) \\ A(:, 1)",
]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_random_inputs_give_rounding_only(cli, device, saved, expression, dtype):
    random = np.random.default_rng(3)
    for draw in (random.standard_normal, random.random):
        inputs = saved(A=draw((300, 300)), B=draw((300, 300)))
        sides = f"cpu@naive,{device}"
        flags = "--devices", sides, "--dtype", dtype, "--measure", 0, "--json"
        report = json.loads(cli("compare", expression, *inputs, *flags).stdout)
        assert report["verdict"] in {"rounding", "identical"}, report["sentence"]


def ill_conditioned(size, condition):
    random = np.random.default_rng(5)
    left, right = (np.linalg.qr(random.standard_normal((size, size)))[0] for _ in range(2))
    return left * np.geomspace(1, 1 / condition, size) @ right


@pytest.mark.parametrize(
    ("condition", "verdict"), [(1e2, "rounding"), (1e10, "rounding"), (1e18, "undecided")]
)
@pytest.mark.parametrize("expression", ["A \\ B", "inv(A)"])
def test_ill_conditioned_solves(cli, device, saved, expression, condition, verdict):
    a = ill_conditioned(200, condition)
    inputs = saved(A=a, B=a @ np.ones((200, 2)))
    done = cli(
        "compare", expression, *inputs, "--devices", f"cpu,{device}", "--measure", 0, "--json"
    )
    report = json.loads(done.stdout)
    assert report["verdict"].replace("identical", "rounding") == verdict, report["sentence"]
    assert "condition number" in report["coverage"]


@pytest.fixture
def judge(cli, saved, tmp_path):
    def run(expression, result, *flags, printed=None, **matrices):
        path = tmp_path / ("result.csv" if printed else "result.npy")
        if printed:
            np.savetxt(path, result, fmt=printed, delimiter=",")
        else:
            np.save(path, result)
        done = cli("judge", expression, *saved(**matrices), "--result", path, "--json", *flags)
        return json.loads(done.stdout)

    return run


def test_an_inverse_may_have_either_residual_small(judge):
    a = ill_conditioned(200, 1e10)
    for inverse in (np.linalg.inv(a), np.linalg.inv(a.T).T):
        assert judge("inv(A)", inverse, A=a)["runs"][0]["verdict"] == "rounding"
        assert judge("inv(A)", inverse, A=a)["verdict"] in {"rounding", "identical"}


def test_multiplying_by_the_inverse_is_imprecise(judge):
    a = ill_conditioned(200, 1e8)
    b = a @ np.ones((200, 1))
    report = judge("A \\ B", np.linalg.inv(a) @ b, A=a, B=b)
    assert report["verdict"] == "imprecise", report["sentence"]


@pytest.mark.parametrize("printed", ["%g", "%.4f"])
def test_printed_solutions_and_spectra_pass(judge, printed):
    a = np.random.default_rng(1).standard_normal((200, 200))
    for expression, result in [
        ("inv(A)", np.linalg.inv(a)),
        ("A(:, 1:50) \\ A(:, 51)", np.linalg.lstsq(a[:, :50], a[:, 50], rcond=None)[0]),
        ("abs(fft2(A))", abs(np.fft.fft2(a))),
    ]:
        report = judge(expression, result, printed=printed, A=a)
        assert report["verdict"] == "rounding", report["sentence"]


def test_a_slow_reference_is_sampled_unless_the_full_check_is_asked_for(judge):
    random = np.random.default_rng(2)
    a, b = random.standard_normal((2, 1400, 1400))
    result = a @ b
    result[777, 5] += 1e-6
    for flags, is_sampled in [((), True), (("--check", "full"), False)]:
        report = judge("A * B", result, *flags, A=a, B=b)
        assert report["sampled"] is is_sampled
        assert (report["verdict"], report["worst"]) == ("wrong", {"row": 778, "col": 6})


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_random_expressions_are_never_wrong(cli, device, saved, first_seed):
    for seed in range(first_seed, first_seed + 50):
        grown = Grower(seed)
        flags = "--devices", f"cpu@naive,{device}", "--measure", 0
        done = cli("compare", grown.text, *saved(**grown.matrices), *flags)
        assert done.returncode == 0, (grown.text, done.stdout, done.stderr)


def to_tf32(a):
    return ((a.astype("f4").view("u4") + 0x1000) & 0xFFFFE000).view("f4")


def resized_in_float32(a, rows, cols):
    for size in (rows, cols):
        places = (np.arange(size, dtype="f4") + np.float32(0.5)) * np.float32(
            len(a) / size
        ) - np.float32(0.5)
        places = np.clip(places, 0, len(a) - 1)
        low = places.astype(int)
        weight = (places - low.astype("f4"))[:, None]
        a = (a[low] * (1 - weight) + a[np.minimum(low + 1, len(a) - 1)] * weight).T
    return a


def with_one_cell(result, change):
    result[3, 3] += change
    return result


# What another program might compute from float32 matrices, with its verdict and cause.
OTHER_WAYS = [
    ("A + B + A'", lambda a, b: a + (b + a.T), "rounding", None),
    ("resize(A, 333, 217)", lambda a, _: resized_in_float32(a, 333, 217), "rounding", None),
    ("resize(A, 900, 100)", lambda a, _: resized_in_float32(a, 900, 100), "rounding", None),
    ("A ./ B", lambda a, b: a * (1 / b), "imprecise", "fast-math"),
    ("exp(9 * A)", lambda a, _: np.exp2(9 * a * np.float32(1.442695)), "imprecise", "fast-math"),
    ("sin(A)", lambda a, _: np.sin(a) + np.float32(3e-7), "imprecise", "fast-math"),
    ("A + B", lambda a, b: np.nextafter(a + b, np.float32(9)), "wrong", None),
    ("A * B", lambda a, b: a @ b * np.float32(1.001), "wrong", "scaled"),
    (
        "(A / 17)^6",
        lambda a, _: np.linalg.matrix_power(a / 17, 6) * np.float32(1.05),
        "wrong",
        "scaled",
    ),
    (
        "A \\ B(:, 1)",
        lambda a, b: np.linalg.solve(a, b[:, 0]) * np.float32(1.02),
        "wrong",
        "scaled",
    ),
    ("inv(A)", lambda a, _: np.linalg.inv(a) * np.float32(1.1), "wrong", "scaled"),
    (
        "double(A) * double(B)",
        lambda a, b: (to_tf32(a) @ to_tf32(b)).astype("f8"),
        "imprecise",
        "tf32",
    ),
]


@pytest.mark.parametrize(("expression", "compute", "verdict", "cause"), OTHER_WAYS)
def test_other_ways_to_compute(judge, expression, compute, verdict, cause):
    a, b = np.random.default_rng(6).standard_normal((2, 300, 300), "f4")
    report = judge(expression, compute(a, b), A=a, B=b)
    assert (report["verdict"], report["cause"]) == (verdict, cause), report["sentence"]


def test_whole_numbers_are_no_sign_of_float32(judge):
    a = np.random.default_rng(6).integers(0, 100, (300, 300)).astype("f8")
    report = judge("A * A", with_one_cell(a @ a, 1), A=a)
    assert (report["verdict"], report["cause"]) == ("wrong", None)


def test_scaled_columns_hide_no_fault(judge):
    random = np.random.default_rng(6)
    a = (random.standard_normal((200, 200)) * np.geomspace(1e-6, 1e6, 200)).astype("f4")
    b = random.standard_normal((200, 1), "f4")
    x = np.linalg.solve(a, b)
    assert judge("A \\ B", x, A=a, B=b)["verdict"] == "rounding"
    x[-1] *= -5
    report = judge("A \\ B", x, A=a, B=b)
    assert (report["verdict"], report["worst"]["row"], report["right_digits"]) == ("wrong", 200, 0)
