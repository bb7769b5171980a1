"""The time that judging takes, beside the CPU's own run of the same expression."""

import json
import subprocess

from measuring import GPU, Setting, print_heading, print_row

CASES = [
    ("randn({n}) * randn({n})", "auto", "auto"),
    ("randn({n}) * randn({n})", "tf32", "auto"),
    ("randn({n}) * randn({n})", "auto", "full"),
    ("fft2(randn({n}))", "auto", "auto"),
    ("randn({n}) \\ randn({n}, 1)", "auto", "auto"),
]


def report(setting: Setting) -> None:
    print_heading(
        "Judging",
        *(
            "Expression",
            "Type",
            "GPU variant",
            "Checked",
            "Verdict",
            "CPU ms",
            "Judging ms",
            "÷ CPU",
        ),
    )
    for dtype in setting.dtypes:
        for pattern, variant, check in CASES:
            if dtype != "float32" and (variant, check) != ("auto", "auto"):
                continue
            expression = pattern.format(n=setting.size)
            command = [str(setting.bin / "gpuarith-cli"), "compare", expression, "--json"]
            flags = ["--devices", f"cpu,{GPU}@{variant}", "--dtype", dtype, "--check", check]
            outcome = json.loads(subprocess.check_output(command + flags))
            cpu, gpu = outcome["runs"]
            print_row(
                *(f"`{expression}`", dtype, f"`{gpu['variant']}`"),
                *("sample" if outcome["sampled"] else "all", outcome["verdict"]),
                *(
                    cpu["ms"]["total"],
                    outcome["check_ms"],
                    outcome["check_ms"] / cpu["ms"]["total"],
                ),
            )
