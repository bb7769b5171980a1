"""Pictures and whole numbers: verdicts on how they were rounded, and functions of their bits."""

import json

import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal

PICTURE = np.random.default_rng(0).integers(0, 256, (24, 30, 3), np.uint8)
GREY = PICTURE[:, :, 0]


@pytest.fixture
def judge(cli, saved, tmp_path):
    def run(expression, result, *flags, **matrices):
        np.save(tmp_path / "result.npy", result)
        arguments = *saved(**matrices), "--result", tmp_path / "result.npy", "--json", *flags
        return json.loads(cli("judge", expression, *arguments).stdout)

    return run


@pytest.mark.parametrize("rounding", ["uint8", "round"])
def test_truncation_is_wrong_and_not_half_precision(judge, rounding):
    text = f"{rounding}(.299 * C(:,:,1) + .587 * C(:,:,2) + .114 * C(:,:,3))"
    report = judge(text, (PICTURE @ [0.299, 0.587, 0.114]).astype(np.uint8), C=PICTURE)
    assert report["verdict"] == "wrong"
    assert "truncated" in report["sentence"]


@pytest.mark.parametrize("divisor", [1, 256])
def test_whole_inputs_do_not_make_a_job_of_half_precision(judge, divisor):
    a = GREY.astype(np.float32) / divisor
    report = judge("sqrt(A)", np.sqrt(a).astype(np.float16), A=a)
    assert (report["verdict"], report["cause"]) == ("imprecise", "float16")


@pytest.mark.parametrize("text", ["imresize({})", "B = imresize({}); B = B(:, :);"])
@pytest.mark.parametrize(("picture", "scale"), [(GREY, 2), (GREY, 3), (GREY // 64, 2)])
def test_imresize_may_round_once(judge, text, picture, scale):
    text = text.format(f"uint8(A), {scale}, 'bilinear'")
    exact = scipy.ndimage.zoom(picture * 1.0, scale, order=1, mode="nearest", grid_mode=True)
    for right in (np.floor(exact + 0.5), np.rint(exact)):
        assert judge(text, right, A=picture)["verdict"] == "rounding"
    assert judge(text, np.floor(exact), A=picture)["verdict"] == "wrong"


def test_a_result_that_does_not_saturate_is_told_so(judge):
    for text, result in [("cumsum(A)", np.cumsum(GREY * 1.0, 0)), ("A + A", GREY + GREY)]:
        report = judge(text, result, "--keep-types", A=GREY)
        assert report["verdict"] == "wrong"
        assert "saturate" in report["sentence"]


def test_rounding_an_int64_file_points_at_the_remedy(cli, saved):
    assert "--keep-types" in cli("run", "A", *saved(A=np.array([2**53 + 1]))).stderr


@pytest.mark.parametrize("name", ["quantile", "uint16", "gamma"])
def test_a_function_of_matlab_is_no_slip_of_the_pen(cli, name):
    message = cli("run", f"y = {name}(2);").stderr
    assert "nor a supported function" in message
    assert "Did you mean" not in message
    assert "loaded" not in message


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [("uint8", 0, 256), ("int32", -(2**31), 2**31), ("int64", -(2**52), 2**52), ("f8", 0, 2**53)],
)
def test_bits(compute, dtype, low, high):
    a, b = np.random.default_rng(1).integers(low, high, (2, 4, 5, 3))
    for text, expected in [
        ("[bitand(A, B); bitor(A, B); bitxor(A, B)]", np.vstack([a & b, a | b, a ^ b])),
        ("[bitshift(A, -3); bitshift(A, 5)]", np.vstack([a >> 3, a << 5])),
    ]:
        got = compute(text, "--keep-types", A=a.astype(dtype), B=b.astype(dtype)).result
        assert_array_equal(got, expected.astype(dtype), strict=True)


def test_the_last_bit_is_judged(judge):
    a = np.random.default_rng(1).integers(0, 2**40, (9, 9))
    assert judge("bitxor(A, A')", (a ^ a.T) * 1.0, A=a)["verdict"] == "identical"
    assert judge("bitxor(A, A')", (a ^ a.T ^ 1) * 1.0, A=a)["verdict"] == "wrong"


@pytest.mark.parametrize(("dtype", "most"), [("int32", 99), ("int64", 2**62)])
def test_idivide(compute, dtype, most):
    a, b = np.random.default_rng(2).integers(-most, most, (40, 1), dtype), np.int8([[-7, 3]])
    text = "[idivide(A, B); idivide(A, B, 'floor'); idivide(A, B, 'ceil')]"
    expected = np.vstack([abs(a) // abs(b) * np.sign(a) * np.sign(b), a // b, -(-a // b)])
    assert_array_equal(compute(text, "--keep-types", A=a, B=b).result, expected, strict=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("im2double(C)", PICTURE / 255),
        ("im2single(C)", PICTURE / np.float32(255)),
        ("norm(double(C), 'fro')", np.linalg.norm(PICTURE.ravel())),
        ("repelem(C, 2, 3)", PICTURE.repeat(2, 0).repeat(3, 1)),
        ("repelem([4 5 6], [2 0 1])", [[4, 4, 6]]),
        ("repelem([4; 5], 2)", [[4], [4], [5], [5]]),
        ("del2((1:4)' .^ 2 + (1:5) .^ 3, 1, 2)", np.tile(0.125 + 1.5 * np.arange(1, 6), (4, 1))),
        ("flintmax - double(flintmax('single'))", 2**53 - 2**24),
    ],
)
def test_functions_of_pictures(compute, text, expected):
    assert_allclose(compute(text, "--keep-types", C=PICTURE).result, expected, rtol=1e-14)


@pytest.mark.parametrize("text", ["bitand(1.5, 1)", "bitor(uint8(1), 256)", "bitxor(2^53, 1)"])
def test_bits_of_other_numbers_are_refused(cli, text):
    assert "whole numbers from 0" in cli("run", text).stderr
