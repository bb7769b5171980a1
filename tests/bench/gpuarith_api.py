"""What the benchmarks and tests need of gpuarith.h beyond the Python package: matrices that
last from one run to the next, and whole records."""

import ctypes as c
import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "app/python"))
import gpuarith
from gpuarith._library import Failure

Array = NDArray[Any]
DTYPES = ["auto", "float32", "float64", "int32", "complex64", "complex128", "bool"]
DTYPES += ["uint8", "int64", "float16", "bfloat16"]
MAX_SAMPLES = 200
GpuarithError = gpuarith.Error


class Input(c.Structure):
    _fields_ = (("name", c.c_char_p), ("matrix", c.c_void_p))


class JobSpec(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("expression", c.c_char_p),
        ("inputs", c.POINTER(Input)),
        ("input_count", c.c_size_t),
        ("dtype", c.c_int),
        ("seed", c.c_uint64),
        ("check", c.c_int),
        ("outputs", c.c_char_p),
        ("is_script", c.c_bool),
        ("sets_parameters", c.c_bool),
        ("inspects", c.c_bool),
    )


class RunOptions(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("device", c.c_char_p),
        ("variant", c.c_char_p),
        ("block", c.c_int32 * 2),
        ("memory", c.c_int64),
        ("measure_ms", c.c_double),
    )


class Time(c.Structure):
    _fields_ = (
        ("median", c.c_double),
        ("q1", c.c_double),
        ("q3", c.c_double),
        ("samples", c.c_int64),
    )


class Record(c.Structure):
    _fields_ = (
        ("result", c.c_void_p),
        ("device", c.c_char * 128),
        ("device_name", c.c_char * 128),
        ("variant", c.c_char * 128),
        ("label", c.c_char * 64),
        ("is_gpu", c.c_bool),
        ("threads", c.c_int32),
        ("grid", c.c_int32 * 2),
        ("block", c.c_int32 * 2),
        ("tiles", c.c_int64),
        ("setup_ms", c.c_double),
        ("upload", Time),
        ("kernel", Time),
        ("download", Time),
        ("total", Time),
        ("first_ms", c.c_double),
        ("bytes", c.c_double),
        ("flops", c.c_double),
        ("is_compute_bound", c.c_bool),
        ("kernel_ms", c.c_double * MAX_SAMPLES),
        ("total_ms", c.c_double * MAX_SAMPLES),
        ("peak_gb_per_s", c.c_double),
        ("peak_gflop_per_s", c.c_double),
        ("peak_arithmetic", c.c_char * 48),
        ("limit", c.c_int),
        ("share", c.c_double),
        ("share_sentence", c.c_char * 192),
        ("share_remark", c.c_char * 192),
    )


class Judgement(NamedTuple):
    verdict: str
    cause: str | None
    sentence: str
    digits: int | None  # None for a refusal


class Matrix:
    """Holds one reference to a ga_matrix."""

    def __init__(self, dll: c.CDLL, handle: int | None) -> None:
        self.dll = dll
        self.handle = c.c_void_p(handle)

    def __del__(self) -> None:
        self.dll.ga_matrix_release(self.handle)

    def view(self) -> Array:
        """The cells themselves, valid while this object lives. Pages come first."""
        shape = self.dll.ga_matrix_rows(self.handle), self.dll.ga_matrix_cols(self.handle)
        name = DTYPES[self.dll.ga_matrix_dtype(self.handle)]
        dtype = np.dtype("int16" if name == "bfloat16" else name)  # its bits, as NumPy lacks it
        memory = c.c_char * (shape[0] * shape[1] * dtype.itemsize)
        cells = memory.from_address(self.dll.ga_matrix_cells(self.handle))
        pages = self.dll.ga_matrix_pages(self.handle)
        stack = (pages, shape[0] // pages, shape[1])
        return np.frombuffer(cells, dtype).reshape(stack if pages > 1 else shape)


class Run:
    """A result with its record. `wall_ms` covers ga_job_create and ga_run."""

    def __init__(self, result: Matrix, record: Record, wall_ms: float) -> None:
        self.result = result
        self.record = record
        self.wall_ms = wall_ms
        self.variant: str = record.variant.decode()

    def array(self) -> Array:
        return self.result.view().copy()


def job_spec(
    expression: str, held: Mapping[str, Matrix], dtype: str = "auto", output: str = ""
) -> JobSpec:
    """The caller keeps `held` alive until the job is created."""
    named = (Input * len(held))(*(Input(k.encode(), m.handle) for k, m in held.items()))
    spec = JobSpec(c.sizeof(JobSpec), expression.encode(), named, len(held), DTYPES.index(dtype))
    spec.outputs = output.encode()
    return spec


class Library:
    """libgpuarith, found beside `bin_dir`, with one session."""

    def __init__(self, bin_dir: Path) -> None:
        self.session = c.c_void_p()
        path = str(Path(bin_dir).resolve().parent / "lib" / "libgpuarith.so")
        os.environ.setdefault("GPUARITH_LIBRARY", path)
        self.dll = c.CDLL(path)
        self.dll.ga_matrix_rows.restype = self.dll.ga_matrix_cols.restype = c.c_int64
        self.dll.ga_matrix_pages.restype = c.c_int64
        self.dll.ga_matrix_cells.restype = self.dll.ga_matrix_retain.restype = c.c_void_p
        self.error = Failure()
        self.call("ga_session_create", c.byref(self.session))

    def __del__(self) -> None:
        if self.session:
            self.dll.ga_session_free(self.session)

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.dll, function)(*arguments, c.byref(self.error)) != 0:
            raise GpuarithError(self.error.message.decode())

    def operations(self) -> list[str]:
        """The pattern of each entry in the table of operations."""
        self.dll.ga_operation_at.restype = c.POINTER(c.c_char_p)
        patterns: list[str] = []
        while entry := self.dll.ga_operation_at(c.c_size_t(len(patterns))):
            patterns.append(entry[2].decode())
        return patterns

    def matrix(self, array: Array) -> Matrix:
        """Copies an array. Of three dimensions, the first is the pages."""
        array = np.ascontiguousarray(np.atleast_2d(array))
        handle = c.c_void_p()
        pages = len(array) if array.ndim == 3 else 1
        rows, cols = c.c_int64(pages * array.shape[-2]), c.c_int64(array.shape[-1])
        cells = c.c_void_p(array.ctypes.data)
        dtype = DTYPES.index(array.dtype.name)
        self.call("ga_matrix_create", rows, cols, dtype, cells, c.byref(handle))
        self.call("ga_matrix_set_pages", c.byref(handle), c.c_int64(pages))
        return Matrix(self.dll, handle.value)

    def matrices(self, inputs: Mapping[str, Array | Matrix]) -> dict[str, Matrix]:
        return {k: m if isinstance(m, Matrix) else self.matrix(m) for k, m in inputs.items()}

    def write(self, path: Path, matrix: Matrix) -> None:
        self.call("ga_write", bytes(path), None, matrix.handle, None)

    def run(
        self,
        expression: str,
        inputs: Mapping[str, Array | Matrix],
        device: str = "cpu",
        *,
        dtype: str = "auto",
        memory: int = 0,
        measure_ms: float = 0,
        output: str = "",
    ) -> Run:
        """`device` may name a variant, as in "cuda:0@naive"."""
        held = self.matrices(inputs)
        spec = job_spec(expression, held, dtype, output)
        options = RunOptions(
            c.sizeof(RunOptions), device.encode(), memory=memory, measure_ms=measure_ms
        )
        job, record = c.c_void_p(), c.POINTER(Record)()
        start = time.perf_counter()
        self.call("ga_job_create", c.byref(spec), None, c.byref(job))
        try:
            self.call("ga_run", self.session, job, c.byref(options), None, c.byref(record))
        finally:
            self.dll.ga_job_free(job)
        wall_ms = (time.perf_counter() - start) * 1e3
        copy = Record.from_buffer_copy(record.contents)
        result = Matrix(self.dll, self.dll.ga_matrix_retain(c.c_void_p(copy.result)))
        self.dll.ga_run_record_free(record)
        return Run(result, copy, wall_ms)

    @staticmethod
    def judge(
        expression: str,
        inputs: Mapping[str, Array],
        result: Array | Mapping[str, Array],
        dtype: str = "auto",
    ) -> Judgement:
        """The verdict on a result that another program computed, or on its named outputs."""
        named = {name: np.atleast_2d(array) for name, array in inputs.items()}
        chosen = None if dtype == "auto" else dtype
        found = gpuarith.judge(expression, result, named, dtype=chosen, pages="first")
        verdict = found.report["given"]["verdict"]
        return Judgement(verdict, found.cause, found.sentence, found.digits)
