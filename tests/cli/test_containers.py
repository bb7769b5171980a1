"""Files of several variables: .npz against NumPy, and .mat against SciPy and Octave."""

import io
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from file_tools import assert_same_bits, npy, random_bits
from numpy.testing import assert_array_equal

scipy_io = pytest.importorskip("scipy.io")
sparse = pytest.importorskip("scipy.sparse")

A = np.arange(1, 7).reshape(2, 3) / 4
SAVERS = {
    "npz": lambda stream, variables: np.savez(stream, **variables),
    "npz compressed": lambda stream, variables: np.savez_compressed(stream, **variables),
    "mat 4": lambda stream, variables: scipy_io.savemat(stream, variables, format="4"),
    "mat 5": scipy_io.savemat,
    "mat 7": lambda stream, variables: scipy_io.savemat(stream, variables, do_compression=True),
}
KEPT = ["f4", "f8", "i4", "c8", "c16"]


def packed(kind, **variables):
    stream = io.BytesIO()
    SAVERS[kind](stream, variables)
    return stream.getvalue()


def variable(files, content, name):
    path = files.folder / "several.bin"
    path.write_bytes(content)
    return Path(f"{path}:{name}")


@pytest.mark.parametrize("kind", ["npz", "npz compressed", "mat 5", "mat 7"])
def test_every_type(files, kind):
    for code in KEPT:
        array = random_bits(code, (5, 3))
        assert_same_bits(files.read(packed(kind, x=array)), array)
    for code in ["?", "i1", "u1", "i2", "u2", "u4", "i8", "u8"]:
        array = np.arange(6).reshape(2, 3).astype(code)
        assert_same_bits(files.read(packed(kind, x=array)), array.astype("f8"))
    files.read(packed(kind, x=np.array([[2**60 + 1]])))
    assert "rounded 1 value" in files.notes


@pytest.mark.parametrize("shape", [(1100, 1000), (1_100_000, 2), (2, 1_100_000)])
@pytest.mark.parametrize(("kind", "order"), [("npz", "C"), ("npz", "F"), ("mat 5", "F")])
def test_arrays_of_several_blocks(files, kind, order, shape):
    array = np.asarray(random_bits("f4", shape), order=order)
    assert_array_equal(files.read(packed(kind, x=array)), array)
    if kind == "mat 5":
        assert_array_equal(scipy_io.loadmat(files.convert(npy(array), "out.mat"))["ans"], array)


@pytest.mark.parametrize("kind", SAVERS)
def test_choosing_a_variable(files, kind):
    content = packed(kind, first=A, second=A.T * 1j, title="text")
    message = files.refusal(content)
    assert "2 matrices: first (2×3" in message
    assert "input.csv:first" in message
    assert_array_equal(files.read(variable(files, content, "second")), A.T * 1j)
    assert "no variable named 'third'" in files.refusal(variable(files, content, "third"))
    assert "number" in files.refusal(variable(files, content, "title"))
    assert_array_equal(files.read(packed(kind, title="text", only=A)), A)
    assert "Read only, the only matrix" in files.notes


def test_a_colon_may_belong_to_the_name(files):
    path = files.folder / "12:30.csv"
    path.write_text("1,2\n")
    assert_array_equal(files.read(path), [[1, 2]])
    assert "no variable such as 'x'" in files.refusal(Path(f"{path}:x"))


@pytest.mark.parametrize("kind", SAVERS)
def test_a_cut_off_file_is_refused(files, kind):
    content = packed(kind, x=random_bits("f8", (30, 30)))
    for size in (100, len(content) // 2, len(content) - 9):
        assert "cut off" in files.refusal(content[:size])


@pytest.mark.parametrize("kind", ["npz", "npz compressed", "mat 7"])
def test_a_changed_byte_is_noticed(files, kind):
    content = bytearray(packed(kind, x=random_bits("f8", (90, 90))))
    content[len(content) // 2] ^= 0x55
    assert "input.csv" in files.refusal(bytes(content))


@pytest.mark.parametrize("kind", ["npz", "mat 7"])
def test_what_is_no_matrix_is_refused_by_name(files, kind):
    assert "4 dimensions (2×3×4×5" in files.refusal(packed(kind, x=np.zeros((2, 3, 4, 5))))
    assert "empty" in files.refusal(packed(kind, none=np.zeros((0, 3))))
    assert "no matrix, only a (" in files.refusal(packed(kind, a="text", b=np.zeros((2,) * 4)))


def test_a_struct_is_refused_by_name(files):
    assert "s is a 1×1 struct" in files.refusal(packed("mat 5", s={"field": A}))


@pytest.mark.parametrize(
    ("kind", "factor"), [*product(["mat 4", "mat 5", "mat 7"], [1, 1 + 2j]), ("mat 7", 0)]
)
def test_a_sparse_matrix_becomes_full(files, kind, factor):
    a = sparse.random(300, 400, 0.01, random_state=1).toarray() * factor
    assert_array_equal(files.read(packed(kind, s=sparse.csc_matrix(a))), a)
    assert "sparse" in files.notes


def test_sparse_matrices_that_cannot_be_read(files):
    huge = sparse.csc_matrix(([1.0], ([0], [0])), (2_000_000_000, 5000))
    assert "needs" in files.refusal(packed("mat 5", s=huge))
    stream = io.BytesIO()
    sparse.save_npz(stream, sparse.csr_matrix(A))
    assert "mmwrite" in files.refusal(stream.getvalue())


@pytest.mark.parametrize("code", KEPT)
def test_mat_reads_back_exactly(files, code):
    array = random_bits(code, (211, 101))
    path = files.convert(npy(array), "out.mat")
    assert_same_bits(np.ascontiguousarray(scipy_io.loadmat(path)["ans"]), array)
    assert_same_bits(files.read(path), array)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_octave_and_back(cli, files):
    done = cli(
        "run",
        "product = single([1 2 3; 4 5 6] * (1+2i))",
        "--device",
        "cpu",
        "-o",
        files.folder / "ours.mat",
    )
    assert done.returncode == 0, done.stderr
    script = (
        "load ours.mat; x = 2 * product; y = imag(x) > 10; save -v6 6.mat x y; save -v7 7.mat x y"
    )
    subprocess.run(["octave-cli", "--eval", script], cwd=files.folder, check=True)
    expected = (A * 8 * (1 + 2j)).astype("c8")
    for name in ("6.mat", "7.mat"):
        assert_same_bits(files.read(files.folder / f"{name}:x"), expected)
        assert_array_equal(files.read(files.folder / f"{name}:y"), expected.imag > 10)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_octaves_own_text_is_read_only_for_one_plain_matrix(files):
    script = "a = [1 2; 3 4]; b = a; s = sparse(a); e = eye(2); c = ones(2, 2, 2);"
    script += "save a.mat a; save ab.mat a b; save s.mat s; save e.mat e; save c.mat c"
    subprocess.run(["octave-cli", "--eval", script], cwd=files.folder, check=True)
    assert_array_equal(files.read(files.folder / "a.mat"), [[1, 2], [3, 4]])
    for name in ("ab.mat", "ab.mat:a", "s.mat", "e.mat", "c.mat"):
        assert "save -v7" in files.refusal(files.folder / name)


@pytest.mark.parametrize("kind", ["npz", "mat 5"])
def test_any_number_of_variables(files, kind):
    content = packed(kind, **{f"v{i}": [[float(i)]] for i in range(10_050)})
    assert files.read(variable(files, content, "v10049")).tolist() == [[10049]]
    assert "10050 matrices" in files.refusal(content)


# ---- Writing onto a file that has variables ----


@pytest.mark.parametrize("kind", ["mat 5", "mat 7"])
@pytest.mark.parametrize("name", ["x", "K", "note", "f"])
def test_writing_keeps_the_other_variables(cli, tmp_path, kind, name):
    old = {"K": np.diag([2.0, 4]), "note": "steel", "s": {"a": 1}, "f": [[2.0], [2]]}
    path = tmp_path / "model.mat"
    path.write_bytes(packed(kind, **old))
    before = scipy_io.loadmat(path)
    inputs = [f"K={path}:K", f"f={path}:f"]
    done = cli("run", f"{name} = K \\ f", *inputs, "-o", path, "--device", "cpu")
    assert done.returncode == 0, done.stderr
    assert "other variables" in done.stderr
    assert [entry[0] for entry in scipy_io.whosmat(path)] == list({**old, name: None})
    after = scipy_io.loadmat(path)
    assert after[name].tolist() == [[1], [0.5]]
    for other in old.keys() - {name}:
        assert repr(after[other]) == repr(before[other])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("old.mat", packed("mat 4", K=A)),
        ("old.mat", packed("mat 4", K=A, ans=A)),
        ("old.mat", packed("mat 5", K=A, f=A)[:-9]),
        ("old.mat", b"# Created by Octave 7\n# name: K\n# type: scalar\n1\n"),
        ("old.npy", packed("npz", K=A, f=A)),
        ("old.csv", packed("mat 5", K=A, f=A)),
    ],
    ids=["version 4", "version 4 with the name", "cut off", "Octave", "npz", "mat named csv"],
)
def test_refuses_to_lose_variables(files, name, content):
    path = files.folder / name
    path.write_bytes(content)
    assert "would be lost" in files.refusal("1\n", "-o", path)
    assert path.read_bytes() == content


def test_replaces_a_file_of_that_one_variable(files):
    (files.folder / "old.mat").write_bytes(packed("mat 4", ans=A))
    assert files.read(files.convert("7\n", "old.mat")).tolist() == [[7]]
