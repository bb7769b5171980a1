"""The third dimension: its meaning against Octave and NumPy, its refusals and its verdicts."""

import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from script_tools import HERE, Library, disagreement, octave_outcome, octave_script, run_script
from test_octave import ask_octave

START = "A = reshape(sin(1:24), 3, 4, 2); B = reshape(cos(1:60), 3, 4, 5);\n"
_, *PARTS = re.split(r"^%% (.*)\n", (HERE / "page_cases.m").read_text(), flags=re.M)
WRITTEN = {title: START + text for title, text in zip(PARTS[::2], PARTS[1::2], strict=True)}


def random_script(seed):
    """Indexes, assigns, permutes and reduces an array that may have sizes of 1."""
    draw = random.Random(seed)
    sizes = [draw.choice([1, 2, 3, 5]) for _ in range(3)]

    def index(size):
        first, last = draw.randint(1, size), draw.randint(1, size)
        step = draw.choice([1, 2]) * (1 if first <= last else -1)
        listed = draw.sample(range(1, size + 1), draw.randint(1, size))
        return draw.choice([":", ":", f"{first}", f"{first}:{step}:{last}", str(listed)])

    def part():
        return ", ".join(map(index, sizes))

    one, other, order = part(), part(), draw.sample([1, 2, 3], 3)
    thin = ", ".join(draw.choice([":", "1"]) for _ in range(3))
    return (
        f"A = reshape(sin(1:{np.prod(sizes)}), {sizes}); a = A({one}); b = permute(a, {order});\n"
        f"c = A; c({other}) = 2 * c({other}); d = A .* A({thin}) + 1; e = sum(d, {order[0]});\n"
        f"f = reshape(c, {[sizes[i - 1] for i in order]}); g = cat({order[1]}, A, c);\n"
        f"A({one}) = 7; h = max(A({thin}) - c);\n"
    )


RANDOM = [random_script(seed) for seed in range(200)]


@pytest.fixture(scope="module")
def library(bin_dir):
    return Library(bin_dir)


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    texts = [*WRITTEN.values(), *RANDOM]
    lines = ask_octave(octave_script(texts), tmp_path_factory.mktemp("octave"), "-pages")
    return dict(zip(texts, map(octave_outcome, lines), strict=True))


@pytest.mark.parametrize("title", WRITTEN)
def test_written_scripts_agree_with_octave(library, answers, device, title):
    text = WRITTEN[title]
    assert answers[text].error is None
    for variant in ["auto", "naive"]:
        assert disagreement(run_script(library, text, f"{device}@{variant}"), answers[text]) is None


def test_random_scripts_agree_with_octave(library, answers, device):
    for text in RANDOM if device == "cpu" else RANDOM[::20]:
        assert answers[text].error is None, text
        assert disagreement(run_script(library, text, device), answers[text]) is None, text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A * A", "or pagemtimes"),
        ("A'", "A 3×4×2 array has no transpose"),
        ("A + B", "3×4×2 and 3×4×5 do not match"),
        ("inv(A)", "inv takes matrices"),
        ("magic(A)", "magic takes matrices"),
        ("A(:, :, 3)", "A has 2 pages"),
        ("A(1, 1, 1, 2)", "more than three dimensions"),
        ("zeros(2, 2, 2, 2)", "more than three dimensions"),
        ("cat(4, A, A)", "More than three dimensions"),
        ("permute(A, [4 1 2 3])", "more than three dimensions"),
        ("permute(A, [2 1])", "each dimension once"),
        ("sum(A, 4)", "or 3 (through the pages)"),
        ("[A, B]", "Cannot join 3×4×2 and 3×4×5"),
        ("reshape(A, 5, 2, [])", "must stay 24"),
        ("pagemtimes(A, A)", "as many columns"),
        ("pagemtimes(A, pagetranspose(B))", "as many pages"),
        ("A(:, :, 1) = ones(4, 3)", "Cannot assign 4×3 to a 3×4 part"),
        ("A(30) = 1", "Give three indices"),
        ("A(1, 1, :) = []", "Only whole rows, columns or pages"),
        ("ipermute(A)", "ipermute needs more than 1 argument"),
        ("1:A", "not a 3×4×2 array"),
    ],
)
def test_refusals_name_the_cause(library, text, words):
    error = run_script(library, f"{START}{text};").error
    assert error.startswith("Line 2,")
    assert words in error


# NumPy's arrays have their pages first.
FAMILIES = {
    "pagemtimes(A, 'none', B, 'transpose')": lambda a, b: a @ b.swapaxes(1, 2),
    "pagemtimes(A, 'transpose', B + 1, 'none')": lambda a, b: a.swapaxes(1, 2) @ (b + 1),
    "pagemtimes(A(:, :, 1)', B)": lambda a, b: a[0].T @ b,
    "A - mean(A) .* B(:, :, 1)": lambda a, b: a - a.mean(1, keepdims=True) * b[0],
    "sum(A .* B, 3)": lambda a, b: (a * b).sum(0),
    "abs(fft2(A))": lambda a, _: abs(np.fft.fft2(a)).astype(a.dtype),
    "real(ifft(fft(A) .* fft(B)))": lambda a, b: np.fft.ifft(
        np.fft.fft(a, axis=1) * np.fft.fft(b, axis=1), axis=1
    ).real.astype(a.dtype),
    "permute(A, [2 1 3]) + 1": lambda a, _: a.swapaxes(1, 2) + 1,
    "permute(A, [3 2 1]) + 1": lambda a, _: a.transpose(1, 0, 2) + 1,
    "permute(A, [1 3 2]) + 1": lambda a, _: a.transpose(2, 1, 0) + 1,
    "A(2:end, :, 2:end) - B(1:end-1, :, 1:end-1)": lambda a, b: a[1:, 1:] - b[:-1, :-1],
}


@pytest.mark.parametrize("text", FAMILIES)
@pytest.mark.parametrize(
    ("shape", "dtype"), [((3, 64, 128), "f4"), ((37, 19, 33), "f8"), ((300, 3, 2), "f4")]
)
def test_numpy_agrees_and_passes_where_a_swapped_page_is_wrong(library, device, text, shape, dtype):
    a, b = np.random.default_rng(1).standard_normal((2, *shape)).astype(dtype)
    expected = np.ascontiguousarray(FAMILIES[text](a, b))
    inputs = {"A": a, "B": b}
    got = library.run(text, inputs, device).array()
    assert got.dtype == expected.dtype
    assert_allclose(got, expected, 0, 100 * np.finfo(dtype).eps * abs(expected).max())
    if device == "cpu":
        assert library.judge(text, inputs, expected).verdict in {"rounding", "identical"}
        expected[[0, -1]] = expected[[-1, 0]]
        assert library.judge(text, inputs, expected).verdict == "wrong"


def test_an_input_keeps_its_pages_through_a_conversion(library):
    a = np.arange(24.0).reshape(2, 3, 4)
    assert_array_equal(library.run("A(:, :, 2)", {"A": a}, dtype="float32").array(), a[1])
