"""Seeing any library's array as one of NumPy's. No such library is imported: its objects are known
by their methods, and by the protocols that they share."""

import ctypes as c
from numbers import Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuarith._library import VIEW_AXES, View

Array = NDArray[Any]
Foreign = Any  # another library's object

BFLOAT16 = np.dtype("V2")  # as ml_dtypes' is saved
# PyTorch's steps to a plain tensor on the host, and Numba's.
TO_HOST = ("detach", "cpu", "resolve_conj", "resolve_neg", "copy_to_host")
DLPACK_CPU = (1, 0)
DLPACK_KINDS = {0: "i", 1: "u", 2: "f", 4: "V", 5: "c", 6: "b"}


class DLTensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


_tensor_in = c.PYFUNCTYPE(c.POINTER(DLTensor), c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)


class Memory:
    """Lets NumPy see cells that `owner` keeps alive."""

    def __init__(self, owner: object, address: int, typestr: str, **layout: object) -> None:
        self.owner = owner
        self.__array_interface__ = dict(version=3, data=(address, True), typestr=typestr, **layout)


def _from_dlpack(value: Foreign) -> Array:
    """numpy.from_dlpack refuses bfloat16."""
    is_on_host = value.__dlpack_device__()[0] == DLPACK_CPU[0]
    capsule = value.__dlpack__() if is_on_host else value.__dlpack__(dl_device=DLPACK_CPU)
    tensor = _tensor_in(capsule, b"dltensor").contents
    size = tensor.bits // 8
    if tensor.code not in DLPACK_KINDS or tensor.lanes != 1:
        raise TypeError("its type is not known here")
    shape = tuple(tensor.shape[: tensor.ndim])
    typestr = np.dtype(f"{DLPACK_KINDS[tensor.code]}{size}").str
    if not tensor.data:
        return np.zeros(shape, typestr)
    strides = tuple(size * n for n in tensor.strides[: tensor.ndim]) if tensor.strides else None
    address = tensor.data + tensor.byte_offset
    return np.asarray(Memory(capsule, address, typestr, shape=shape, strides=strides))


def _from_tensor(value: Foreign) -> Array:
    for step in TO_HOST:
        if hasattr(type(value), step):
            value = getattr(value, step)()
    if hasattr(type(value), "get") and hasattr(value, "__cuda_array_interface__"):  # CuPy
        value = value.get()
    if hasattr(type(value), "float") and "float8" in str(value.dtype):
        value = value.float()
    if hasattr(value, "__dlpack__") and (
        not hasattr(value, "__array__") or str(getattr(value, "dtype", "")).endswith(".bfloat16")
    ):
        return _from_dlpack(value)
    return np.asarray(value)


def _with_known_type(array: Array) -> Array:
    if array.dtype.isbuiltin == 2:  # added to NumPy, as by ml_dtypes for JAX
        return array.view(BFLOAT16) if array.dtype.name == "bfloat16" else array.astype("float32")
    if array.dtype.hasobject and all(isinstance(cell, Number) for cell in array.flat):
        return array.astype(float if all(isinstance(x, Real) for x in array.flat) else complex)
    if array.dtype.kind not in "biufc" and array.dtype != BFLOAT16:
        raise TypeError("it is not a dense array of numbers")
    return array


def as_array(value: object, title: str) -> Array:
    """Copies nothing that is on the host already, and of a type that the library reads."""
    __tracebackhide__ = True
    try:
        if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
            raise TypeError("it has masked cells, which filled(nan) would replace")
        is_plain = isinstance(value, np.ndarray | np.generic)
        return _with_known_type(np.asarray(value) if is_plain else _from_tensor(value))
    except (TypeError, ValueError, BufferError, OverflowError) as cause:
        kind, reason = type(value).__name__, str(cause).rstrip(".")
        raise TypeError(f"{title}, of type {kind}, cannot be used: {reason}.") from None


def as_input(value: object, name: str) -> Array:
    """Single whole numbers and lists of them are float64, as in MATLAB, where a type of integers
    would make A / n round."""
    __tracebackhide__ = True
    array = as_array(value, name)
    is_untyped = array.ndim == 0 or isinstance(value, list | tuple | range)
    return array.astype(float) if is_untyped and array.dtype.kind in "iu" else array


def view_of(array: Array) -> View:
    layout = array.shape[:VIEW_AXES], array.strides[:VIEW_AXES]
    return View(array.ctypes.data, array.dtype.str.encode(), array.ndim, *layout)


def copy_of(view: View) -> Array:
    """No array may point at the library's memory, which workers and forked children share."""
    shape, strides = (tuple(sizes[: view.dimensions]) for sizes in (view.extents, view.strides))
    memory = Memory(None, view.data, view.type.decode(), shape=shape, strides=strides)
    return np.array(memory, order="C")


def type_name(dtype: Foreign) -> str:
    """Of "float32", numpy.float32, torch.float32 or the like."""
    try:
        return dtype if isinstance(dtype, str) else str(np.dtype(dtype).name)
    except TypeError:
        return str(dtype).rpartition(".")[2]
