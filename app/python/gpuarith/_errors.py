"""The exceptions and the warning. Each shows under the package's name, by which users catch it."""


class Error(Exception):
    """A call that failed. `line` and `column` are its place in the code, from 1, or else 0."""

    __module__ = "gpuarith"
    line = 0
    column = 0


class InputError(Error, ValueError):
    """The code, an option or an array cannot be used."""

    __module__ = "gpuarith"


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""

    __module__ = "gpuarith"


class FileError(Error, OSError):
    """A file could not be read or written."""

    __module__ = "gpuarith"


class DeviceError(Error, RuntimeError):
    """The device is absent or has failed. The next call starts a new worker."""

    __module__ = "gpuarith"


class Note(UserWarning):
    """Something that was guessed, skipped or changed, or that looks doubtful."""

    __module__ = "gpuarith"
