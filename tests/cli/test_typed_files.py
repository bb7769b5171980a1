"""Files of uint8, int64, float16 and bfloat16."""

import numpy as np
import pytest
import scipy.io

LONG = np.int64([[2**53 + 1, -(2**63)], [2**63 - 1, -7], [0, 1 - 2**62]])
ALL_BITS = np.arange(2**16, dtype=np.uint16).reshape(128, 512)
SAMPLES = {
    "uint8": np.arange(255, dtype=np.uint8).reshape(15, 17),
    "int64": LONG,
    "float16": ALL_BITS.view(np.float16),
}


@pytest.fixture
def convert(cli, tmp_path):
    """Reads a file and writes it as another."""

    def run(source, target, *flags):
        arguments = [f"A={tmp_path / source}", "--device", "cpu", "-o", tmp_path / target]
        done = cli("run", "B = A", *arguments, *flags)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


def assert_same(got, expected):
    assert got.dtype == expected.dtype
    np.testing.assert_array_equal(got, expected)


@pytest.mark.parametrize("dtype", SAMPLES)
def test_an_array_is_widened_unless_its_type_is_asked_for(convert, tmp_path, dtype):
    a = SAMPLES[dtype]
    np.save(tmp_path / "a.npy", a)
    np.savez_compressed(tmp_path / "a.npz", np.asfortranarray(a).astype(a.dtype.newbyteorder()))
    for source in ("a.npy", "a.npz"):
        convert(source, "b.npy")
        assert_same(np.load(tmp_path / "b.npy"), a.astype("f4" if dtype == "float16" else "f8"))
        convert(source, "b.npy", "--keep-types")
        assert_same(np.load(tmp_path / "b.npy"), a)
        convert(source, "b.npz", "--dtype", dtype)
        assert_same(np.load(tmp_path / "b.npz")["B"], a)


@pytest.mark.parametrize("dtype", SAMPLES)
def test_mat_files(convert, tmp_path, dtype):
    a = SAMPLES[dtype]
    stored = a.astype(np.float32) if dtype == "float16" else a
    scipy.io.savemat(tmp_path / "a.mat", {"A": stored})
    notes = convert("a.mat", "b.mat", "--dtype", dtype)
    assert_same(scipy.io.loadmat(tmp_path / "b.mat")["B"], stored)
    assert ("as single" in notes) == (dtype == "float16")


def test_bfloat16_is_stored_as_ml_dtypes_stores_it(convert, tmp_path):
    np.save(tmp_path / "a.npy", ALL_BITS.view("V2"))
    assert "read as bfloat16" in convert("a.npy", "b.npy")
    assert_same(np.load(tmp_path / "b.npy"), (ALL_BITS.astype(np.uint32) << 16).view(np.float32))
    assert "ml_dtypes" in convert("a.npy", "b.npy", "--keep-types")
    assert np.load(tmp_path / "b.npy").tobytes() == ALL_BITS.tobytes()


def test_doubles_are_rounded_once_to_the_half_types(convert, tmp_path):
    halves = np.append(np.arange(0x7C00, dtype=np.uint16).view(np.float16), 2.0**16).astype(float)
    ties = (halves[:-1] + halves[1:]) / 2
    near = np.array([ties, np.nextafter(ties, 0), -np.nextafter(ties, np.inf)])
    np.save(tmp_path / "a.npy", near)
    convert("a.npy", "b.npy", "--dtype", "float16")
    with np.errstate(over="ignore"):
        assert np.load(tmp_path / "b.npy").tobytes() == near.astype(np.float16).tobytes()

    below = np.arange(0x7F80, dtype=np.uint32)
    ties = (below << 16 | 0x8000).view(np.float32).astype(float)
    np.save(tmp_path / "a.npy", [ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
    convert("a.npy", "b.npy", "--dtype", "bfloat16")
    bits = np.load(tmp_path / "b.npy").view(np.uint16)
    np.testing.assert_array_equal(bits, [below + below % 2, below, below + 1])


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.mtx"])
def test_text_keeps_every_digit_of_an_int64(convert, tmp_path, name):
    np.save(tmp_path / "a.npy", LONG)
    convert("a.npy", name, "--keep-types")
    assert all(str(x) in (tmp_path / name).read_text() for x in LONG.flat)
    convert(name, "b.npy", "--dtype", "int64")
    assert_same(np.load(tmp_path / "b.npy"), LONG)


@pytest.mark.parametrize(
    "text",
    [
        "[[ 9007199254740993 -5]\n [1e17 +9007199254740995]]",
        'id;n\n"9007199254740993";-5\n1e17;+9007199254740995\n',
        "9,007,199,254,740,993\t-5\n100,000,000,000,000,000\t9007199254740995.0\n",
        "9\u202f007\u202f199\u202f254\u202f740\u202f993;-5\n100000000000000000;9007199254740995\n",
    ],
)
def test_spellings_of_long_numbers(convert, tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    convert("a.txt", "b.npy", "--dtype", "int64")
    assert np.load(tmp_path / "b.npy").tolist() == [[2**53 + 1, -5], [10**17, 2**53 + 3]]


def test_lost_digits_are_noted(convert, tmp_path):
    (tmp_path / "a.csv").write_text("9007199254740993,1\n0.5,2\n")
    assert "lost their last digits" in convert("a.csv", "b.npy", "--dtype", "int64")
