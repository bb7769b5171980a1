"""Whole programs on the CPU, beside NumPy and Octave, and the time that judging one takes."""

import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from gpuarith_api import Array
from measuring import BUDGET_MS, Setting, print_heading, print_row, wall_ms
from programs import Program, agree, all_programs, heat


def octave_ms(setting: Setting, program: Program, inputs: dict[str, Array]) -> float | None:
    if not shutil.which("octave"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for name, array in inputs.items():
            setting.library.write(Path(folder, f"{name}.mat"), setting.library.matrix(array))
            lines.append(f"{name} = struct2cell(load('{name}.mat')){{1}};")
        lines += ["for sample = 1:2, tic;", program.script, "ms = 1e3 * toc; end; disp(ms)"]
        command = ["octave", "--no-gui", "--norc", "--quiet", "--eval", "\n".join(lines)]
        return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def report(setting: Setting) -> None:
    print_heading("Programs on the CPU, in ms", "Program", "gpuarith", "NumPy", "Octave")
    for dtype in setting.dtypes:
        for program in all_programs(setting.size // 2, dtype):
            inputs = program.inputs()
            run = setting.library.run(program.script, inputs, measure_ms=BUDGET_MS, output="R")
            work = partial(program.python(np, lambda f: f), *inputs.values())
            if not agree(run.array(), work()):
                raise SystemExit(f"{program.name}: NumPy has another result")
            times = run.record.kernel.median, wall_ms(work), octave_ms(setting, program, inputs)
            print_row(program.name, *times)
    print_heading("Judging a program, in s", "Program", "Time", "Verdict")
    for dtype in setting.dtypes:
        program = heat(setting.size // 8, dtype)
        inputs = program.inputs()
        given = program.python(np, lambda f: f)(*inputs.values())
        start = time.perf_counter()
        verdict = setting.library.judge(program.script, inputs, given).verdict
        print_row(program.name, time.perf_counter() - start, verdict)
