"""The time that judging takes, beside the CPU's own run of the same expression."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from measuring import GPU, Setting, print_heading, print_row

CASES = [
    ("randn({n}) * randn({n})", "auto", "auto"),
    ("randn({n}) * randn({n})", "tf32", "auto"),
    ("randn({n}) * randn({n})", "auto", "full"),
    ("fft2(randn({n}))", "auto", "auto"),
    ("randn({n}) \\ randn({n}, 1)", "auto", "auto"),
    ("A * (A * (… * randn({n}, 1)))", "auto", "auto"),
    ("randn({n}) * A * … * A", "auto", "auto"),
    ("A * (A * (… * randn({n})))", "auto", "auto"),
]
DEPTH = 20


def written_out(expression: str) -> str:
    """A chain with all of its products."""
    if expression.startswith("A"):
        return "A * (" * DEPTH + expression.split("… * ")[1][:-2] + ")" * DEPTH
    return expression.replace(" * A * … * A", " * A" * DEPTH)


def report(setting: Setting) -> None:
    with tempfile.TemporaryDirectory() as folder:
        factor = Path(folder) / "a.npy"
        cells = np.random.default_rng(1).standard_normal((setting.size, setting.size), np.float32)
        np.save(factor, cells / np.float32(setting.size**0.5))
        print_table(setting, factor)


def print_table(setting: Setting, factor: Path) -> None:
    print_heading(
        "Judging",
        *(
            "Expression",
            "Type",
            "GPU variant",
            "Checked",
            "Verdict",
            "Digits",
            "CPU ms",
            "Judging ms",
            "÷ CPU",
        ),
    )
    for dtype in setting.dtypes:
        for pattern, variant, check in CASES:
            if dtype != "float32" and ((variant, check) != ("auto", "auto") or "A" in pattern):
                continue
            expression = pattern.format(n=setting.size)
            command = [str(setting.bin / "gpuarith-cli"), "compare", written_out(expression)]
            command += ["--json"]
            command += [f"A={factor}"] * ("A" in expression)
            flags = ["--devices", f"cpu,{GPU}@{variant}", "--dtype", dtype, "--check", check]
            flags += ["--measure", "0"] * ("A" in expression and ", 1)" not in expression)
            outcome = json.loads(subprocess.check_output(command + flags))
            cpu, gpu = outcome["runs"]
            print_row(
                *(f"`{expression}`", dtype, f"`{gpu['variant']}`"),
                *("sample" if outcome["sampled"] else "all", outcome["verdict"]),
                str(outcome["digits"]),
                *(
                    cpu["ms"]["total"],
                    outcome["check_ms"],
                    outcome["check_ms"] / cpu["ms"]["total"],
                ),
            )
