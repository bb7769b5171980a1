"""libgpuarith, and the part of gpuarith.h that the package uses."""

import ctypes as c
import functools
import os
from pathlib import Path

from gpuarith._errors import DeviceError, Error, FileError, InputError, OutOfMemoryError

SONAME = "libgpuarith.so.0"
VIEW_AXES = 3
EXCEPTIONS = {1: InputError, 2: OutOfMemoryError, 3: FileError, 4: DeviceError, 5: DeviceError}


class Failure(c.Structure):
    """ga_error"""

    _fields_ = (
        ("status", c.c_int),
        ("line", c.c_int64),
        ("column", c.c_int64),
        ("length", c.c_int64),
        ("message", c.c_char * 1024),
    )

    def as_error(self) -> Error:
        error = EXCEPTIONS.get(self.status, Error)(self.message.decode(errors="replace"))
        error.line, error.column = self.line, self.column
        return error


class View(c.Structure):
    """ga_array_view"""

    _fields_ = (
        ("data", c.c_void_p),
        ("type", c.c_char * 16),
        ("dimensions", c.c_int32),
        ("extents", c.c_int64 * VIEW_AXES),
        ("strides", c.c_int64 * VIEW_AXES),
    )


@functools.cache
def library() -> c.CDLL:
    """The one that GPUARITH_LIBRARY names, or else the wheel's own, or else the checkout's."""
    here = Path(__file__).resolve().parent
    folder = here / "native" if (here / "native").is_dir() else here / "../../../build/lib"
    try:
        return c.CDLL(os.environ.get("GPUARITH_LIBRARY") or str(folder / SONAME))
    except OSError as cause:
        raise Error(f"gpuarith's library cannot be loaded: {cause}") from None


def invoke(function: str, *arguments: object) -> None:
    """Calls a function that returns a ga_status. Other threads run meanwhile."""
    __tracebackhide__ = True
    failure = Failure()
    if getattr(library(), function)(*arguments, c.byref(failure)):
        raise failure.as_error()


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise InputError(f"{text!r:.80} has a null character.")
    return encoded
