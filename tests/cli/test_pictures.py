"""PNG and JPEG, against Pillow and against PNG files that are put together here."""

import io
import math
import struct
import zlib

import numpy as np
import pytest
from file_tools import assert_same_bits, npy
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

PHOTO = np.random.default_rng(1).integers(0, 256, (21, 34, 3), dtype="u1")
ORIENTATION = 0x112
# The first row and column of each of Adam7's passes, and its steps down and across.
PASSES = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(samples, depth, kind, interlaced=False, extra=b"", size=None):
    """Pillow writes neither interlacing nor colours of 16 bits."""
    rows = b""
    for top, left, down, across in PASSES if interlaced else [(0, 0, 1, 1)]:
        for row in samples[top::down, left::across]:
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            rows += b"\0" + np.packbits(bits).tobytes()
    head = struct.pack(">IIBBBBB", *(size or samples.shape[1::-1]), depth, kind, 0, 0, interlaced)
    body = chunk(b"IHDR", head) + extra + chunk(b"IDAT", zlib.compress(rows))
    return b"\x89PNG\r\n\x1a\n" + body + chunk(b"IEND", b"")


def encoded(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def samples_of(depth, channels):
    return np.random.default_rng(2).integers(0, 1 << depth, (9, 11, channels))


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    ("kind", "channels", "depth"),
    [(GREY, 1, depth) for depth in (1, 2, 4, 8, 16)]
    + [(*form, depth) for form in [(RGB, 3), (GREY_ALPHA, 2), (RGBA, 4)] for depth in (8, 16)],
)
def test_png_gives_its_samples(files, kind, channels, depth, interlaced):
    samples = samples_of(depth, channels)
    gamma = chunk(b"gAMA", struct.pack(">I", 100000))
    expected = samples[..., :3] if channels > 2 else samples[..., 0]
    read = files.read(png(samples, depth, kind, interlaced, gamma))
    assert_same_bits(read, expected * {2: 85.0, 4: 17.0}.get(depth, 1.0))
    assert ("alpha" in files.notes) == (channels % 2 == 0)


@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_palette_gives_its_colours(files, depth):
    indices = samples_of(depth, 1)[..., 0]
    colours = PHOTO.reshape(-1, 3)[: 1 << depth]
    palette = chunk(b"PLTE", colours.tobytes()) + chunk(b"tRNS", b"\0")
    assert_array_equal(files.read(png(indices, depth, PALETTE, True, palette)), colours[indices])
    greys = chunk(b"PLTE", colours[:, 0].repeat(3).tobytes())
    assert_array_equal(files.read(png(indices, depth, PALETTE, extra=greys)), colours[indices, 0])


@pytest.mark.parametrize("mode", ["RGB", "L", "1"])
def test_types_are_kept_if_asked(files, mode):
    image = Image.fromarray(PHOTO).convert(mode)
    read = files.read(encoded(image, "PNG"), "--keep-types", "--pages", "last")
    assert read.dtype == np.asarray(image).dtype
    assert_array_equal(read, image)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_jpeg_is_as_pillow_has_it(files, mode, progressive):
    content = encoded(Image.fromarray(PHOTO).convert(mode), "JPEG", progressive=progressive)
    expected = Image.open(io.BytesIO(content)).convert("L" if mode == "L" else "RGB")
    assert_allclose(files.read(content), np.asarray(expected), atol=int(mode == "CMYK"))


@pytest.mark.parametrize(("kind", "turn"), [*(("JPEG", turn) for turn in range(1, 9)), ("PNG", 6)])
def test_picture_is_turned_upright(files, kind, turn):
    exif = Image.Exif()
    exif[ORIENTATION] = turn
    exif.endian = "<>"[turn % 2]
    content = encoded(Image.fromarray(PHOTO), kind, exif=exif.tobytes())
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    assert_array_equal(files.read(content), upright)
    assert ("upright" in files.notes) == (turn > 1)


SOUND = png(PHOTO, 8, RGB)
REFUSED = {
    "PNG picture is damaged: it is cut off": SOUND[:-99],
    "PNG picture is damaged: IDAT": SOUND[:99] + bytes([SOUND[99] ^ 1]) + SOUND[100:],
    "999999×999999 pixels": png(PHOTO, 8, RGB, size=(999999, 999999)),
    "JPEG picture cannot be read: it is cut off": encoded(Image.fromarray(PHOTO), "JPEG")[:-99],
    **{kind: encoded(Image.fromarray(PHOTO), kind) for kind in ["GIF", "TIFF", "BMP"]},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusal(files, cause):
    assert cause in files.refusal(REFUSED[cause])


# ---- Writing ----


@pytest.mark.parametrize(
    ("kind", "channels", "depth"), [(GREY, 1, 1), (GREY, 1, 16), (RGB, 3, 8), (RGB, 3, 16)]
)
def test_picture_is_written_as_it_was_read(files, kind, channels, depth):
    samples = samples_of(depth, channels)
    path = files.convert(png(samples, depth, kind), "out.png")
    assert (files.notes, path.read_bytes()[24]) == ("", depth)
    assert_array_equal(files.read(path), samples.squeeze())


@pytest.mark.parametrize(
    ("values", "expected", "note"),
    [
        (PHOTO, PHOTO, ""),
        (PHOTO / 255, PHOTO, "takes 1"),
        ([[0, 0.5, 1.25, -1]], [[0, 128, 255, 0]], "2 values outside 0 to 1"),
        ([[-5, 99.5, 300, math.inf]], [[0, 100, 255, 255]], "3 values outside 0 to 255"),
        ([[math.nan, 7]], [[0, 7]], "1 NaN is black"),
        ([[0, 1000, 65535]], [[0, 1000, 65535]], "16 bits"),
    ],
)
def test_values_become_brightness(files, values, expected, note):
    assert_array_equal(Image.open(files.convert(npy(values), "out.png")), expected)
    assert note in files.notes


def test_a_picture_of_16_bits_that_is_all_but_black_has_a_note(files):
    path = files.convert(png(np.array([[[0], [255]]]), 16, 0), "out.png")
    assert_array_equal(Image.open(path), [[0, 255]])
    assert "For 8 bits, write uint8(" in files.notes


LUMA = PHOTO @ [0.298936021293775, 0.587043074451121, 0.114020904255103]


@pytest.mark.parametrize(
    ("expression", "flags", "expected"),
    [
        ("2 * A", [], np.minimum(2.0 * PHOTO, 255)),
        ("rgb2gray(A)", [], LUMA.round()),
        ("rgb2gray(A)", ["--keep-types"], LUMA.round()),
        ("rescale(3 * A - 100)", [], PHOTO),
        ("rescale(A, 255, 0)", [], 255 - PHOTO),
        ("A(:, :, 2) > 99", [], PHOTO[..., 1] > 99),
        ("A > 99", [], 255 * (PHOTO > 99)),
    ],
)
def test_result_of_a_picture(cli, device, tmp_path, expression, flags, expected):
    source, path = tmp_path / "in.png", tmp_path / "out.png"
    source.write_bytes(SOUND)
    done = cli("run", expression, f"A={source}", *flags, "--device", device, "-o", path)
    assert done.returncode == 0, done.stderr
    assert_array_equal(Image.open(path), expected)


@pytest.mark.parametrize(
    ("array", "cause"), [([[1j]], "abs("), (np.ones((2, 2, 4)), "three pages")]
)
def test_what_is_no_picture_is_refused(files, tmp_path, array, cause):
    assert cause in files.refusal(npy(array), "-o", tmp_path / "out.png")
