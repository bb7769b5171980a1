"""What scripts rely on in devices, run and compare: output, JSON keys and exit statuses."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

ONLY_GPU = pytest.mark.parametrize("device", ["gpu"], indirect=True)
CPU = ("--device", "cpu")


def assert_is_run_record(record, device, shape, dtype):
    assert (record["rows"], record["cols"], record["dtype"]) == (*shape, dtype)
    assert record["device"] == device
    assert record["variant"] not in ("", "auto")
    for phase in ("setup", "upload", "kernel", "download", "total"):
        assert record["ms"][phase] >= 0


def whole_numbers(rows, cols, dtype="float64", seed=0):
    """Their sums are exact in any order, so results can be compared bit by bit."""
    return np.random.default_rng(seed).integers(-9, 10, (rows, cols)).astype(dtype)


def test_devices_lists_the_cpu_first(cli, listing):
    devices = listing["devices"]
    assert [d["id"] for d in devices] == ["cpu"] + [f"cuda:{i}" for i in range(len(devices) - 1)]
    assert listing["default"] == devices[:2][-1]["id"]
    assert (listing["no_gpu_reason"] is None) == (len(devices) > 1)
    text = cli("devices").stdout
    assert (listing["no_gpu_reason"] or "compute capability") in text
    for entry in devices:
        assert entry["name"] in text
        assert entry["variants"][:2] == ["auto", "naive"]
        assert 0 < entry["memory_free"] <= entry["memory_total"]


def test_the_default_device_is_said_on_standard_error(cli, listing):
    done = cli("run", "[1 2 3] + [4 5 6]")
    assert (done.returncode, done.stdout) == (0, "5,7,9\n")
    assert f"Running on {listing['default']}" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["[0.1 0.5; 1 2] + 0.2"], "0.30000000000000004,0.7\n1.2,2.2\n"),
        (["[1 2] / 3", "--dtype", "float32"], "0.33333334,0.6666667\n"),
        (["1 / 3", "--dtype=float32"], "0.33333334\n"),
        (["[1 -1 0] / 0"], "Inf,-Inf,NaN\n"),
        (["[1+2i -3i]'"], "1-2i\n-0+3i\n"),
        (["-[1 2]"], "-1,-2\n"),
        (["-pi * 0 - 1"], "-1\n"),
        (["--2"], "2\n"),
        (["real([1 2; 3 4]) ^ 0", "--dtype", "complex64"], "1,0\n0,1\n"),
    ],
)
def test_run_prints_the_shortest_exact_digits(cli, arguments, printed):
    done = cli("run", *arguments, *CPU)
    assert (done.returncode, done.stdout, done.stderr) == (0, printed, "")


def test_run_record(compute, device):
    record = compute("C = A' * A", A=whole_numbers(5, 3)).record
    assert_is_run_record(record, device, (3, 3), "float64")
    assert record["name"] == "C"


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_output_has_the_format_of_its_extension(cli, tmp_path, extension, separator):
    path = tmp_path / f"out.{extension}"
    done = cli("run", "[1 2; 3 4]", "-o", path, *CPU)
    assert (done.returncode, done.stdout) == (0, "")
    assert path.read_text() == f"1{separator}2\n3{separator}4\n"


def test_measuring_shows_timings_beside_the_result(cli):
    done = cli("run", "[1 2] + 1", "--measure", 5, *CPU)
    assert done.stdout == "2,3\n"
    assert "kernel" in done.stderr


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32", "complex64", "complex128"])
def test_dtype_converts_inputs_and_generated_matrices(compute, dtype):
    matrix = whole_numbers(2, 3)
    result = compute("2 * A + ones(2, 3)", "--dtype", dtype, A=matrix).result
    assert_array_equal(result, (2 * matrix + 1).astype(dtype), strict=True)


def test_a_seed_gives_the_same_values_on_every_device(cli, compute):
    expression = "[rand(2, 50); rand(2, 50); randn(2, 50)]"
    result = compute(expression, "--seed", 7).result
    on_cpu = cli("run", expression, "--seed", 7, *CPU).stdout
    assert_array_equal(result, np.loadtxt(on_cpu.splitlines(), delimiter=","))
    assert len(np.unique(result)) == result.size
    assert cli("run", expression, "--seed", 8, *CPU).stdout != on_cpu


@pytest.mark.parametrize("dtype", ["float32", "int32", "complex128"])
@pytest.mark.parametrize(
    "expression",
    [
        "2*A + B.*A - A(1, :) + B(:, end)",
        " + ".join(f"A({row}:end - {9 - row}, :)" for row in range(1, 9)),
        "A'",
        "A' * B",
        "[sum(A), sum(B, 2).', sum(A, 'all'), max(real(A)), min(real(B), [], 'all')]",
    ],
)
def test_streaming_changes_no_result(compute, expression, dtype):
    matrices = {"A": whole_numbers(301, 203, dtype), "B": whole_numbers(301, 203, dtype, seed=1)}
    if dtype == "complex128":
        matrices["A"] += 1j * whole_numbers(301, 203, seed=2)
    whole = compute(expression, **matrices)
    streamed = compute(expression, "--memory", "64K", **matrices)
    assert whole.record["tiles"] == 1
    assert streamed.record["tiles"] > 4
    assert_array_equal(streamed.result, whole.result, strict=True)


@pytest.mark.parametrize("expression", ["fft2(rand(200))", "rand(200) \\ rand(200, 1)"])
def test_what_cannot_stream_states_the_bytes(cli, device, expression):
    done = cli("run", expression, "--memory", "64K", "--device", device)
    assert (done.returncode, done.stdout) == (2, "")
    needed = re.search(r"\((\d+) bytes\)", done.stderr)
    assert needed, done.stderr
    assert cli("run", expression, "--memory", needed[1], "--device", device).returncode == 0


@pytest.mark.parametrize("expression", ["inv([1 2; 2 4])", "[1 2; 2 4] \\ [1; 1]"])
def test_a_singular_matrix_is_an_error(cli, device, expression):
    done = cli("run", expression, "--device", device)
    assert (done.returncode, done.stdout) == (2, "")
    assert "is singular" in done.stderr


def test_a_nearly_singular_matrix_gets_a_warning_with_the_estimate(compute):
    outcome = compute("[1 0; 0 1e-20] \\ [1; 1]")
    assert_array_equal(outcome.result, [[1], [1e20]])
    estimate = re.search(r"nearly singular.* estimated at (\S+)\.\n", outcome.stderr)
    assert estimate, outcome.stderr
    assert float(estimate[1]) == pytest.approx(1e20, rel=0.01)


def test_only_saturation_gets_a_note(compute):
    matrix = np.int32([[2**31 - 2]])
    assert compute("A + 1", A=matrix).record["notes"] == []
    assert "saturated" in compute("A + 2", A=matrix).record["notes"][0]


@ONLY_GPU
def test_naive_kernels_obey_the_block_shape(compute):
    matrix = np.arange(128, dtype=np.int32).reshape(8, 16)
    outcome = compute("A + B", "--variant", "naive", "--block", "4x4", A=matrix, B=matrix + 1)
    assert_array_equal(outcome.result, 2 * matrix + 1)
    assert [outcome.record[key] for key in ("variant", "grid", "block")] == [
        "naive",
        [4, 2],
        [4, 4],
    ]


def test_compare_record(cli, device):
    flags = ["--devices", f"cpu@naive,{device}", "--dtype", "float32", "--measure", 10, "--json"]
    done = cli("compare", "rand(40, 900) * rand(900, 30)", *flags)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["verdict"], report["cause"]) == ("rounding", None)
    assert 1 <= report["worst"]["row"] <= 40
    assert 1 <= report["worst"]["col"] <= 30
    assert report["runs"][0]["variant"] == "naive"
    for record, name in zip(report["runs"], ["cpu", device], strict=True):
        assert_is_run_record(record, name, (40, 30), "float32")


def test_a_speed_up_from_single_runs_is_called_rough(cli):
    done = cli("compare", "ones(300) + 1", "--devices", "cpu,cpu@naive", "--measure", 0)
    assert "timed only once" in done.stdout


@pytest.mark.parametrize("arguments", [["--help"], ["-h"], ["run", "-h"], ["run", "1", "--help"]])
def test_help(cli, arguments):
    done = cli(*arguments)
    assert done.returncode == 0
    assert "Exit status" in done.stdout


def test_compare_says_which_devices_it_chose(cli, listing):
    done = cli("compare", "[1 2 3] + [4 5 6]", "--measure", 5)
    second = "cpu@naive" if listing["no_gpu_reason"] else listing["default"]
    assert f"Comparing cpu with {second}." in done.stderr
    assert done.returncode == 0
    assert done.stdout.startswith("Identical")


@pytest.mark.parametrize(
    "arguments",
    [["run", "1", "--device", "cuda:99"], ["compare", "1", "--devices", "cpu,cuda:99"]],
)
def test_an_absent_device_exits_with_3(cli, arguments):
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (3, "")
    assert done.stderr.startswith("error: ")
