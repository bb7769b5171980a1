"""Matrix Market files, against SciPy."""

import io

import numpy as np
import pytest
from file_tools import assert_same_bits, npy, random_bits
from numpy.testing import assert_array_equal

scipy_io = pytest.importorskip("scipy.io")
sparse = pytest.importorskip("scipy.sparse")

BANNER = "%%MatrixMarket matrix "
KINDS = [
    *(
        (field, symmetry)
        for field in ("real", "integer", "complex")
        for symmetry in ("general", "symmetric", "skew-symmetric")
    ),
    ("complex", "hermitian"),
]


def sample(field, symmetry):
    random = np.random.default_rng(4)
    a = random.integers(-9, 9, (7, 7)) * (random.random((7, 7)) < 0.5)
    if field != "integer":
        a = a / 8 + (1j * a[::-1] if field == "complex" else 0)
    return {
        "general": a[:, :5],
        "symmetric": a + a.T,
        "skew-symmetric": a - a.T,
        "hermitian": a + a.conj().T,
    }[symmetry]


def written(matrix, **options):
    stream = io.BytesIO()
    scipy_io.mmwrite(stream, matrix, **options)
    return stream.getvalue()


@pytest.mark.parametrize("layout", [np.asarray, sparse.coo_matrix])
@pytest.mark.parametrize(("field", "symmetry"), KINDS)
def test_every_field_and_symmetry(files, layout, field, symmetry):
    a = sample(field, symmetry)
    assert_array_equal(files.read(written(layout(a), field=field, symmetry=symmetry)), a)


def test_a_pattern_is_ones(files):
    a = sample("real", "symmetric")
    assert_array_equal(files.read(written(sparse.coo_matrix(a), field="pattern")), a != 0)
    assert "read as 1" in files.notes


FORMS = {
    "windows": (BANNER + "array real general\r\n% note\r\n\r\n2 2\r\n1\r\n3\r\n2\r\n4\r\n").encode(
        "utf-8-sig"
    ),
    "utf-16": (BANNER + "coordinate real general\n2 2 4\n1 1 1\n1 2 2\n2 1 3\n2 2 4").encode(
        "utf-16"
    ),
    "capitals and tabs": "%%MATRIXMARKET MATRIX ARRAY REAL GENERAL\r2\t2\r1\t3\r.2D1 +4E0",
    "repeats": BANNER
    + "coordinate real general\n2 2 5\n 1 1 1\n1 2 2\n%\n2 1 3\n2 2 1\n2.0 2.0 3\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_form(files, form):
    assert_array_equal(files.read(FORMS[form]), [[1, 2], [3, 4]])
    assert ("Added up 1 entry" in files.notes) == (form == "repeats")


REFUSALS = {
    "line 2: The file is cut off": "coordinate real general\n2 2 3\n1 1 1\n",
    "call for 4 entries, but 5 follow": "array real general\n2 2\n1 2 3 4 5",
    "line 3, column 1: '0' is not a row number": "coordinate real general\n2 2 1\n0 1 1",
    "line 3, column 2: '3' is not a column": "coordinate real general\n2 2 1\n1 3 1",
    "line 3, column 3: '1,5' is not a number": "coordinate real general\n2 2 1\n1 1 1,5",
    "line 3, column 4: The line ends here": "coordinate complex general\n2 2 1\n1 1 1",
    "The line goes on": "coordinate real general\n2 2 1\n1 1 1 2",
    "Both triangles": "coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5",
    "zeros on its diagonal": "coordinate real skew-symmetric\n2 2 1\n1 1 5",
    "not square": "array real symmetric\n2 3\n1 2 3",
    "line 1: The Matrix Market banner has 'quaternion'": "array quaternion general\n1 1\n1",
    "numbers of rows, columns and entries": "coordinate real general\n2 2\n",
    "As a full matrix, 9000000×9000000 needs": "coordinate real general\n9000000 9000000 1\n1 1 1",
    "empty": "array real general\n0 0\n",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusal(files, cause):
    assert cause in files.refusal(BANNER + REFUSALS[cause])


@pytest.mark.parametrize("code", ["f4", "f8", "i4", "c8", "c16"])
def test_it_reads_back_exactly(files, code):
    array = random_bits(code, (211, 101))
    path = files.convert(npy(array), "out.mtx")
    assert_array_equal(scipy_io.mmread(path), array)
    assert_same_bits(files.read(path).astype(code), array)


def test_a_damaged_banner_does_not_make_it_a_table(files):
    content = "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n"
    assert "banner" in files.refusal(content.replace(" ", "\xa0", 1))
    assert_array_equal(files.read("\x1b[0m" + content), [[5, 0], [0, 0]])
