"""The kernel lab: from an edit to its verdict, block shapes, and the lessons' speeds."""

import ctypes as c
import itertools
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from gpuarith_api import Input, JobSpec
from measuring import GPU, Setting, print_heading, print_row, wall_ms

EDITED = {"matrix-add": "A + B", "product-coalesced": "A * B"}
TIMED = ["copy", "matrix-add", "transpose", "transpose-tiled", "reduction", "resize"]
TIMED += [f"product-{step}" for step in ("naive", "coalesced", "tiled", "register")]
BLOCKS = ["4×4", "8×8", "16×16", "32×8", "32×32"]
LAUNCHER = """
extern "C" void solve(const float *A, const float *B, float *out, int rows, int cols)
{
    matrix_add<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(A, B, out, rows, cols);
}
"""
RIGHT = (0, 1)  # GA_IDENTICAL and GA_ROUNDING


class KernelSpec(c.Structure):
    """The start of ga_kernel_spec. The library gives the rest its defaults."""

    _fields_ = (("size", c.c_size_t), ("source", c.c_char_p))


def cli(setting: Setting, *words: str) -> str:
    command = [str(setting.bin / "gpuarith-cli"), *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def lesson(setting: Setting, name: str, *words: str) -> dict[str, Any]:
    printed = cli(setting, "kernel", "--lesson", name, "--device", GPU, "--json", *words)
    return dict(json.loads(printed))


def edit_to_verdict_ms(setting: Setting, name: str, expression: str) -> float:
    """Each sample has a source that was never compiled before."""
    library = setting.library
    source = cli(setting, "lessons", name)
    cells = np.random.default_rng(1).standard_normal((2, 1024, 1024), np.float32)
    held = [library.matrix(matrix) for matrix in cells]
    inputs = (Input * 2)(Input(b"A", held[0].handle), Input(b"B", held[1].handle))
    job = JobSpec(c.sizeof(JobSpec), expression.encode(), inputs, 2)
    edits = itertools.count()

    def judge() -> None:
        edited = f"{source}\n__device__ int edit = {next(edits)};\n"
        spec = KernelSpec(c.sizeof(KernelSpec), edited.encode())
        found = c.POINTER(c.c_int)()  # a ga_comparison begins with its verdict
        library.call(
            "ga_kernel_compare", library.session, c.byref(spec), c.byref(job), None, c.byref(found)
        )
        verdict = found.contents.value
        library.dll.ga_comparison_free(found)
        if verdict not in RIGHT:
            raise ValueError(f"{name} is not right")

    judge()
    return float(np.median([wall_ms(judge, most=3) for _ in range(3)]))


def whole_file_ms(setting: Setting) -> float:
    """The whole command, with the start of its workers, on a launcher that nvcc has never seen."""
    source = cli(setting, "lessons", "matrix-add")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "add.cu")

        def judge() -> None:
            path.write_text(f"{source}{LAUNCHER}// {time.time_ns()}\n")
            inputs = ("A=randn(1024)", "B=randn(1024)", "--require", "rounding")
            cli(setting, "kernel", str(path), "--device", GPU, "--expect", "A + B", *inputs)

        return float(np.median([wall_ms(judge, most=1) for _ in range(3)]))


def report_blocks(setting: Setting) -> None:
    print_heading(f"Matrix add at {setting.size}², by block (ms)", *BLOCKS, "Best")
    with tempfile.TemporaryDirectory() as folder:
        for name in "AB":
            np.save(Path(folder, f"{name}.npy"), setting.inputs("float32")[name])
        files = (f"{name}={folder}/{name}.npy" for name in "AB")
        found = lesson(setting, "matrix-add", "--try-blocks", *files)["blocks"]
    times = {trial["title"]: trial["ms"] for trial in found["trials"]}
    print_row(*(times[block] for block in BLOCKS), found["best"]["title"])


def report(setting: Setting) -> None:
    print_heading("From an edit to its verdict, at 1024² (ms)", *EDITED, "Whole file")
    lone = (edit_to_verdict_ms(setting, *edited) for edited in EDITED.items())
    print_row(*lone, whole_file_ms(setting))
    report_blocks(setting)
    print_heading("Lessons", "Lesson", "Kernel ms", "Built-in variant", "Its ms", "Share %")
    for name in TIMED:
        built_in, kernel = lesson(setting, name)["runs"]
        ours, theirs = kernel["ms"]["kernel"], built_in["ms"]["kernel"]
        print_row(name, ours, built_in["variant"], theirs, 100 * theirs / ours)
