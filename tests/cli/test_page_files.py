"""Arrays with pages in files, in given results and in reports."""

import csv
import json
import shutil
import subprocess
from itertools import permutations

import numpy as np
import pytest
from file_tools import assert_same_bits, npy, random_bits
from numpy.testing import assert_array_equal
from test_containers import KEPT, packed, scipy_io
from test_report import Page

FIRST = ("--pages", "first")
CUBE = np.arange(24.0).reshape(3, 4, 2)
A = np.random.default_rng(1).standard_normal((20, 16, 6))


def as_mat(files, content, *flags):
    """SciPy's reading of a .mat file is MATLAB's A(i, j, k), whatever the flags."""
    array = scipy_io.loadmat(files.convert(content, "out.mat", *flags))["ans"]
    return np.ascontiguousarray(array)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["npy", "npz compressed"])
@pytest.mark.parametrize(
    ("shape", "code"),
    [((5, 7, 3), "c16"), ((1, 4, 2), "c8"), ((4, 1, 2), "i4"), ((1, 1, 6), ">f8")],
)
def test_numpy_pages_come_last_or_first(files, order, kind, shape, code):
    a = random_bits(code, shape)
    for flags, axes in [((), (0, 1, 2)), (FIRST, (2, 0, 1))]:
        saved = np.asarray(a.transpose(axes), order=order)
        content = npy(saved) if kind == "npy" else packed(kind, x=saved)
        assert_array_equal(as_mat(files, content, *flags), a)
        assert_array_equal(files.read(content, *flags), saved)
        assert_array_equal(np.load(files.convert(content, "out.npz", *flags))["ans"], saved)


@pytest.mark.parametrize("shape", [(1100, 1000, 2), (3, 2, 200_000), (2, 1_100_000, 2), (90,) * 3])
def test_pages_of_several_blocks(files, shape):
    a = random_bits("f4", shape)
    assert_same_bits(as_mat(files, packed("npz", x=a)), a)
    assert_same_bits(files.read(packed("mat 5", x=a)), a)
    turned = np.asfortranarray(a.transpose(2, 0, 1))
    assert_array_equal(files.read(packed("npz", x=turned), *FIRST), turned)


@pytest.mark.parametrize("code", [*KEPT, "u2"])
def test_a_mat_file_has_matlabs_pages(files, code):
    a = random_bits(code, (5, 3, 4))
    assert_array_equal(files.read(packed("mat 7", x=a)), a)
    assert_array_equal(files.read(packed("mat 5", x=a), *FIRST), a.transpose(2, 0, 1))
    assert "--pages is for NumPy's files" in files.notes


@pytest.mark.parametrize("code", ["?", "u1", "i8", "f2"])
def test_kept_types_keep_their_pages(files, code):
    a = (CUBE % 5).astype(code)
    assert_same_bits(files.read(npy(a), "--keep-types"), a)
    assert_array_equal(as_mat(files, npy(a), "--keep-types"), a)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_octave_and_back(cli, tmp_path):
    def octave(code):
        subprocess.run(["octave-cli", "--norc", "--eval", code], cwd=tmp_path, check=True)

    octave("A = reshape(1:24, 3, 4, 2) * (1+2i); save -v7 a.mat A; save -v6 b.mat A")
    arguments = ["A=a.mat", "B=b.mat", "--device", "cpu", "-o", "a.mat"]
    assert cli("run", "C = cat(3, A, 2 * B)", *arguments, cwd=tmp_path).returncode == 0
    octave("load a.mat; assert(C, cat(3, A, 2 * A))")


@pytest.mark.parametrize("kind", ["npz", "mat 5"])
def test_a_lone_matrix_is_chosen_before_arrays(files, kind):
    assert_array_equal(files.read(packed(kind, cube=CUBE, m=np.eye(2))), np.eye(2))
    assert "holds 2 matrices" in files.refusal(packed(kind, a=CUBE, b=CUBE))


def test_one_page_is_a_matrix_and_none_is_refused(files):
    assert_array_equal(files.read(npy(CUBE[:, :, :1])), CUBE[:, :, 0])
    assert_array_equal(files.read(npy(CUBE[:1]), *FIRST), CUBE[0])
    assert "empty" in files.refusal(npy(CUBE[:, :, :0]))
    assert "its 3×4×2 array takes" in files.refusal(npy(CUBE)[:-8])


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.mtx"])
def test_text_refuses_pages(files, name):
    message = files.refusal(npy(CUBE), "-o", files.folder / name)
    assert "ans is 3×4×2, and text has no pages. Use .npy, .npz or .mat" in message
    assert not (files.folder / name).exists()


def test_pages_are_printed_one_by_one(cli):
    done = cli("run", "B = A + 1", "A=cat(3, [1 2], [3 4])", "--device", "cpu")
    assert done.stdout == "# B(:, :, 1)\n2,3\n\n# B(:, :, 2)\n4,5\n"


@pytest.fixture
def judge(cli, saved, tmp_path):
    def run(result, *flags, expression="A + A", a=A):
        np.save(tmp_path / "result.npy", result)
        return cli("judge", expression, *saved(A=a), "--result", tmp_path / "result.npy", *flags)

    return run


def test_a_bad_cell_is_named_with_its_page(judge, tmp_path):
    result = 2 * A
    result[6, 2, 4] = 7
    text = judge(result).stdout
    for words in ["At row 7, column 3 of page 5,", "Worst cell (7, 3, 5)", "Result: 20×16×6"]:
        assert words in text
    record = json.loads(judge(result, "--json", "--report", tmp_path / "r.html").stdout)
    assert record["worst"] == {"row": 7, "col": 3, "page": 5}
    for part in [record["given"], record["runs"][0], record["inputs"][0]]:
        assert (part["rows"], part["cols"], part["pages"]) == A.shape
    page = Page(tmp_path / "r.html")
    assert "7, 3, 5" in page.within("th")
    assert "page 5 of 6, which has the worst cell" in page.text
    assert "120×16" not in page.text
    judge(result, "--report", tmp_path / "r.csv")
    row = next(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert (row["rows"], row["pages"]) == ("20", "6")


def changed(where, value):
    result = 2 * A
    result[where] = value
    return result


FAULTS = {
    "Pages 5 to 6 look unwritten": changed(np.s_[:, :, 4:], 0),
    "Rows 17 to 20 of each page look unwritten": changed(np.s_[16:], 0),
    "Page 6 and column 16 of each page look": np.pad(2 * A[:, :-1, :-1], [(0, 0), (0, 1), (0, 1)]),
    "lie in page 3.": changed(np.s_[:, :, 2], 9),
    "lie in row 4 of each page.": changed(np.s_[3], 9),
    "lie in rows 3 to 6, columns 2 to 5 of page 2.": changed(np.s_[2:6, 1:5, 1], 9),
    "moved on by one page": np.roll(2 * A, 1, 2),
    "moved down one row": np.roll(2 * A, 1, 0),
    "each page stored column by column": np.dstack(
        [2 * A[:, :, k].T.reshape(20, 16) for k in range(6)]
    ),
}


@pytest.mark.parametrize("words", FAULTS)
def test_causes_speak_of_pages(judge, words):
    done = judge(FAULTS[words])
    assert done.returncode == 1
    assert words in done.stdout


@pytest.mark.parametrize("axes", list(permutations(range(3)))[1:])
def test_dimensions_in_another_order_are_recognised(judge, axes):
    done = judge(2 * A.transpose(axes))
    advice = {(2, 0, 1): "add --pages first", (1, 2, 0): "--pages last", (1, 0, 2): "transposed"}
    assert done.returncode == 2
    assert "but the expression's is 20×16×6" in done.stderr
    assert advice.get(axes, "in another order") in done.stderr
    cube = A[:6, :6]
    record = json.loads(judge(2 * cube.transpose(axes), "--json", a=cube).stdout)
    assert record["cause"] == "transposed"


def test_results_with_fewer_dimensions_are_folded(judge):
    first = A.transpose(2, 0, 1)
    for result in [first.ravel(), first.reshape(-1, 16)]:
        assert judge(2 * result, "--require", "rounding").returncode == 0
    for result in [A.sum(0), first.sum(1), A.sum(0, keepdims=True)]:
        assert judge(result, "--require", "rounding", expression="sum(A)").returncode == 0
    assert "keepdims" in judge(A[:, :6].sum(0), expression="sum(A)", a=A[:, :6]).stderr
    assert "is 20×16×6, but" in judge(A, expression="ones(120, 16)").stderr


def test_the_command_repeats_a_run_with_pages_first(judge):
    first = A.transpose(2, 0, 1)
    done = judge(first[1], "--json", *FIRST, expression="A(:, :, 2)", a=first)
    assert json.loads(done.stdout)["verdict"] == "identical"
    assert "--pages first" in json.loads(done.stdout)["command"]


def test_nan_in_an_input_is_named_with_its_page(judge):
    a = A.copy()
    a[1, 2, 3] = np.nan
    assert "NaN in A(2, 3, 4)" in judge(2 * a, a=a).stdout


def test_a_batch_that_does_not_fit_points_at_the_option(judge):
    assert "of A counts its pages, add --pages" in judge(A, expression="pagemtimes(A, A)").stderr


def test_a_sweep_and_a_launched_worker_take_pages(cli, files):
    assert_same_bits(files.read(npy(CUBE), "--launcher", "env"), CUBE)
    flags = ["--sizes", "4:8", "--measure", "0", "--devices", "cpu"]
    assert cli("sweep", "pagemtimes(A, rand(n, n, 3))", *flags).returncode == 0
