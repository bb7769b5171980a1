"""Octave evaluates the expressions' text, a batch to a process."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gpuarith_api import Array
from scipy.io import loadmat, savemat

from .data import dtype_of
from .notation import text_of
from .problems import Task
from .signal_calls import OCTAVE_IMRESIZE

COMMAND = ["octave-cli", "--norc", "--quiet", "--no-history"]
HANG_SECONDS = 300
SCRIPT = """
warning("off", "all");
function y = tf32(x)
  wide = x * (2^13 + 1);
  y = wide - (wide - x);
end
{imresize}
function counts = histcounts(x, edges)
  counts = histc(x(:), edges).';
  counts = cast([counts(1:end - 2), sum(counts(end - 1:end))], class(x));
end
function result = evaluate(file)
  load(file);
  result = eval(expression);
end
for k = 0:{last}
  try
    result = evaluate(sprintf("task%d.mat", k));
  catch failure
    result = failure.message;
  end
  save("-v6", sprintf("result%d.mat", k), "result");
end
"""


class Octave:
    name = "octave"

    def __init__(self) -> None:
        banner = subprocess.check_output([*COMMAND, "--version"], encoding="utf-8")
        self.version = f"Octave {banner.splitlines()[0].split()[-1]}"

    def compute_all(self, tasks: Sequence[Task]) -> list[Array | str]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for k, task in enumerate(tasks):
                expression = text_of(task.term, for_octave=True)
                savemat(folder / f"task{k}.mat", {**task.inputs, "expression": expression})
            (folder / "batch.m").write_text(
                SCRIPT.format(last=len(tasks) - 1, imresize=OCTAVE_IMRESIZE)
            )
            try:
                command = [*COMMAND, "batch.m"]
                done = subprocess.run(
                    command, cwd=folder, capture_output=True, timeout=HANG_SECONDS, check=False
                )
                ending = f"Octave ended with status {done.returncode}"
            except subprocess.TimeoutExpired:
                ending = "Octave took too long"
            paths = (folder / f"result{k}.mat" for k in range(len(tasks)))
            return [
                read_result(path, task) if path.exists() else ending
                for path, task in zip(paths, tasks, strict=True)
            ]


def read_result(path: Path, task: Task) -> Array | str:
    try:
        result = loadmat(path)["result"]
    except Exception as error:
        return f"Octave's result is unreadable: {error}"
    if result.dtype.kind == "U":
        return str(result[0])
    # Octave makes a result real if its imaginary parts are all zero.
    dtype = dtype_of(task.precision, task.term.is_complex)
    if result.shape != task.term.shape or not np.can_cast(result.dtype, dtype):
        return f"Octave gave {result.dtype} {result.shape} for {dtype} {task.term.shape}"
    return np.asarray(result, dtype)
