"""gpuarith-cli judge, on results that NumPy computed and printed."""

import json

import numpy as np
import pytest

RANDOM = np.random.default_rng(7)
A = RANDOM.standard_normal((40, 300))
B = RANDOM.standard_normal((300, 30))
SINGLE = A.astype(np.float32) @ B.astype(np.float32)


@pytest.fixture
def judge(cli, tmp_path):
    """Returns the exit status, the JSON (or None) and standard error."""
    np.save(tmp_path / "a.npy", A)
    np.save(tmp_path / "b.npy", B)

    def run(result, *options, printed=None, expression="A * B"):
        path = tmp_path / ("result.csv" if printed else "result.npy")
        if printed:
            np.savetxt(path, result, fmt=printed, delimiter=",")
        else:
            np.save(path, result)
        inputs = f"A={tmp_path / 'a.npy'}", f"B={tmp_path / 'b.npy'}"
        done = cli("judge", expression, *inputs, "--result", path, "--json", *options)
        return done.returncode, json.loads(done.stdout or "null"), done.stderr

    return run


def ruling(outcome):
    status, report, _ = outcome
    return status, report["verdict"].replace("identical", "rounding"), report["cause"]


@pytest.mark.parametrize("printed", [None, "%.17g", "%.18e", "%g", "%f", "%.2f", "%.3e", "%.12g"])
def test_a_right_result_passes_however_it_was_printed(judge, printed):
    assert ruling(judge(A @ B, printed=printed)) == (0, "rounding", None)
    assert ruling(judge(SINGLE, "--dtype", "float32", printed=printed)) == (0, "rounding", None)


@pytest.mark.parametrize(("printed", "change"), [(None, 1e-9), ("%f", 0.1), ("%.2f", 0.1)])
def test_printing_excuses_no_more_than_its_digits(judge, printed, change):
    result = A @ B
    result[17, 4] += change
    outcome = judge(result, printed=printed)
    assert ruling(outcome) == (1, "wrong", None)
    assert outcome[1]["worst"] == {"row": 18, "col": 5}


def test_a_note_names_the_digits(judge):
    assert "6 significant digits" in judge(A @ B, printed="%g")[2]
    assert "nearest 0.01" in judge(A @ B, printed="%.2f")[2]


@pytest.mark.parametrize("printed", [None, "%.9g", "%.17g"])
def test_float32_passed_off_as_float64(judge, printed):
    outcome = judge(SINGLE.astype(np.float64), printed=printed)
    assert ruling(outcome) == (0, "imprecise", "float32")


def test_zeros_in_a_text_file_are_unwritten_not_rounded(judge):
    outcome = judge(np.zeros((40, 30)), printed="%f", expression="A * B / 1000")
    assert ruling(outcome) == (1, "wrong", "unwritten")


def test_an_unscaled_inverse_transform(judge):
    outcome = judge(np.fft.ifft(A, axis=0) * 40, expression="ifft(A)")
    assert ruling(outcome) == (1, "wrong", "scaled")
    assert "times 40" in outcome[1]["sentence"]


def test_a_list_is_read_row_by_row(judge):
    assert ruling(judge((A @ B).ravel())) == (0, "rounding", None)
    assert ruling(judge((A @ B).ravel("F"))) == (1, "wrong", "transposed")


def test_only_the_cpu_has_a_run_record(judge):
    report = judge(A @ B)[1]
    assert [run["device"] for run in report["runs"]] == ["cpu"]
    assert report["speed"] is None


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ((A @ B).T, "is 30×40, but the expression's is 40×30. Is it transposed?"),
        (A @ B + 1j, "complex"),
    ],
)
def test_a_result_of_another_kind_is_refused(judge, result, words):
    status, _, message = judge(result)
    assert status == 2
    assert words in message


def test_the_result_is_required(cli):
    done = cli("judge", "1 + 1")
    assert done.returncode == 2
    assert "--result FILE" in done.stderr
