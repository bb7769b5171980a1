"""The Python package of the checkout, on the library under test."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("GPUARITH_BIN", ROOT / "build/bin")).resolve()
HANG_SECONDS = 120

os.environ["GPUARITH_LIBRARY"] = str(BIN.parent / "lib/libgpuarith.so")
sys.path.insert(0, str(ROOT / "app/python"))
import gpuarith  # noqa: E402

__all__ = ["gpuarith"]
VARIABLES = os.environ | {"PYTHONPATH": str(ROOT / "app/python"), "PYTHONDONTWRITEBYTECODE": "1"}
PRELUDE = """
import os, signal, subprocess, sys, threading, time
import numpy as np
import gpuarith
ENDLESS = "x = ones(8); while true, x = x + 1; end"
def workers():
    listed = subprocess.run(["pgrep", "-P", str(os.getpid()), "gpuarith"], capture_output=True)
    return set(map(int, listed.stdout.split()))
def wait_until(condition):
    while not condition():
        time.sleep(0.01)
"""


def in_new_process(program):
    """What it prints. It has a process group of its own, and must end well and quietly."""
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(program)],
        capture_output=True,
        text=True,
        env=VARIABLES,
        timeout=HANG_SECONDS,
        start_new_session=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
