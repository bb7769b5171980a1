"""What the tests of reading and writing files share."""

import io
import math
from pathlib import Path

import numpy as np


class Files:
    """Passes a file, given as a path or as its content, through `run A`."""

    def __init__(self, cli, folder):
        self.cli, self.folder, self.notes = cli, folder, ""

    def run(self, source, *flags, **options):
        if not isinstance(source, Path):
            content = source.encode() if isinstance(source, str) else source
            source = self.folder / "input.csv"
            source.write_bytes(content)
        return self.cli("run", "A", f"A={source}", "--device", "cpu", *flags, **options)

    def convert(self, source, name, *flags, **options):
        done = self.run(source, "-o", self.folder / name, *flags, **options)
        assert done.returncode == 0, done.stderr
        self.notes = done.stderr
        return self.folder / name

    def read(self, source, *flags, **options):
        return np.load(self.convert(source, "result.npy", *flags, **options))

    def refusal(self, source, *flags):
        done = self.run(source, *flags)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr


def number(value):
    """A cell of an expected.json."""
    return complex(value["re"], value["im"]) if isinstance(value, dict) else float(value)


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def assert_same_bits(actual, expected):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    assert actual.tobytes() == expected.tobytes()


def random_bits(dtype, shape):
    """Finite numbers of every magnitude, subnormal ones included."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    array = np.frombuffer(np.random.default_rng(1).bytes(size), dtype).reshape(shape)
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(array), array, np.dtype(dtype).type(0))
