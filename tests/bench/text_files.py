"""Reading and writing CSV beside Polars, and files in, product out, beside pandas with CuPy."""

import importlib
import importlib.util
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from gpuarith_api import Array
from measuring import GPU, Setting, print_heading, print_row

SHAPES = {"square": (4096, 4096), "tall": (1048576, 16)}
ROUNDS = 21
MIB = 1 << 20
PEER_PRODUCT = """
import sys, cupy, pandas
a, b = (cupy.asarray(pandas.read_csv(path, header=None).to_numpy()) for path in sys.argv[1:3])
cupy.save(sys.argv[3], a @ b)
"""

Work = Callable[[], object]


def in_turns(*rivals: Work, before: Work = list, rounds: int = ROUNDS) -> list[float]:
    """Median seconds of each. They take turns, so that all meet the same noise."""
    samples: list[list[float]] = [[] for _ in rivals]
    for _ in range(1 + rounds):
        for work, own in zip(rivals, samples, strict=True):
            before()
            start = time.perf_counter()
            result = work()
            own.append(time.perf_counter() - start)
            del result
    return [statistics.median(own[1:]) for own in samples]


def process(*words: str | Path) -> Work:
    return partial(subprocess.run, words, check=True, capture_output=True)


def sum_command(setting: Setting, path: Path) -> list[str | Path]:
    return [setting.bin / "gpuarith-cli", "run", "sum(A,'all')", f"A={path}", "--device", "cpu"]


def own_pss(pid: int) -> int:
    """Without the pages of mapped files."""
    text = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return 1024 * sum(map(int, re.findall(r"^Pss_(?:Anon|Shmem): +(\d+)", text, re.MULTILINE)))


def summed_pss(pid: int) -> int:
    """The parent is read before and after its children. Otherwise a page that a child maps
    meanwhile would count whole for the one and half for the other."""
    before = own_pss(pid)
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(own_pss(int(child)) for child in children) + min(before, own_pss(pid))


def peak_pss(command: list[str | Path]) -> int:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as running:
        while running.poll() is None:
            with suppress(OSError):  # a process has just ended
                peak = max(peak, summed_pss(running.pid))
            time.sleep(0.002)
    return peak


def make_file(setting: Setting, path: Path, shape: tuple[int, int], seed: int = 1) -> Array:
    cells = np.random.default_rng(seed).standard_normal(shape)
    setting.library.write(path, setting.library.matrix(cells))
    return cells


def report_polars(setting: Setting, folder: Path) -> None:
    polars = importlib.import_module("polars")
    print_heading(
        f"CSV beside Polars {polars.__version__} (s)",
        *("File", "Read and sum", "Polars reads", "Ratio", "Write", "Polars writes", "Ratio"),
    )
    path, copy = folder / "in.csv", folder / "out.csv"
    for name, shape in SHAPES.items():
        cells = make_file(setting, path, shape)
        read = in_turns(
            process(*sum_command(setting, path)),
            lambda: polars.read_csv(path, has_header=False).to_numpy(),
        )
        write = in_turns(
            partial(setting.library.write, copy, setting.library.matrix(cells)),
            partial(polars.from_numpy(cells).write_csv, copy, include_header=False),
            before=partial(copy.unlink, missing_ok=True),
        )
        title = f"{name}, {path.stat().st_size // MIB} MiB"
        print_row(title, *read, read[1] / read[0], *write, write[1] / write[0])


def report_growth(setting: Setting, folder: Path) -> None:
    print_heading("Read and sum", "Shape", "File MiB", "Seconds", "Peak memory ÷ matrix")
    path = folder / "in.csv"
    for shape in SHAPES.values():
        for rows, cols in (shape, (10 * shape[0], shape[1])):
            size = make_file(setting, path, (rows, cols)).nbytes
            command = sum_command(setting, path)
            (seconds,) = in_turns(process(*command), rounds=3)
            megabytes = path.stat().st_size / MIB
            print_row(f"{rows}×{cols}", megabytes, seconds, peak_pss(command) / size)


def report_product(setting: Setting, folder: Path) -> None:
    print_heading("Two square files in, product out (s)", "gpuarith", "pandas with CuPy", "Ratio")
    a, b, ours, theirs = (folder / name for name in ("a.csv", "b.csv", "ours.npy", "theirs.npy"))
    make_file(setting, a, SHAPES["square"], 1)
    make_file(setting, b, SHAPES["square"], 2)
    cli = setting.bin / "gpuarith-cli"
    rivals = (
        process(cli, "run", "A * B", f"A={a}", f"B={b}", "--device", GPU, "-o", ours),
        process(sys.executable, "-c", PEER_PRODUCT, a, b, theirs),
    )
    times = in_turns(*rivals, before=partial(ours.unlink, missing_ok=True), rounds=3)
    rivals[0]()
    np.testing.assert_allclose(np.load(ours), np.load(theirs), atol=1e-9)
    print_row(*times, times[1] / times[0])


def report(setting: Setting) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for peer, part in (
            ("polars", report_polars),
            ("numpy", report_growth),
            ("cupy", report_product),
        ):
            if importlib.util.find_spec(peer):
                part(setting, Path(folder))
            else:
                print(f"\nA table is left out, since {peer} is not installed.")
