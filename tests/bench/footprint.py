"""Host memory: the proportional set size of this process and its workers."""

import os
import re
import threading
from pathlib import Path

import numpy as np
from gpuarith_api import Library
from measuring import GPU, Setting, print_heading, print_row


def pss_of(process: str) -> int:
    text = Path(f"/proc/{process}/smaps_rollup").read_text()
    return int(re.findall(r"^Pss: +(\d+)", text, re.MULTILINE)[0]) * 1024


def summed_pss() -> int:
    """A page's share halves when a worker maps it, so this process is read before and after the
    workers. Otherwise a page that is mapped meanwhile would count one and a half times."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    before = pss_of("self")
    return sum(map(pss_of, children)) + min(before, pss_of("self"))


def growth(setting: Setting, library: Library, case: tuple[str, str], device: str) -> float:
    """The peak above idle during three runs, as a share of the inputs and the result."""
    expression, names = case
    arrays = setting.inputs("float32")
    library.run(expression, {name: np.ones((64, 64), np.float32) for name in names}, device)
    readings = [summed_pss()]
    is_done = threading.Event()

    def watch() -> None:
        while not is_done.wait(0.005):
            readings.append(summed_pss())

    watcher = threading.Thread(target=watch)
    watcher.start()
    held = {name: library.matrix(arrays[name]) for name in names}
    sizes = [library.run(expression, held, device).result.view().nbytes for _ in range(3)]
    is_done.set()
    watcher.join()
    peak = max(*readings, summed_pss())
    return float((peak - readings[0]) / (sizes[0] + sum(arrays[name].nbytes for name in names)))


def report(setting: Setting) -> None:
    print_heading("Peak host memory ÷ (inputs + result), float32", "Work", GPU, "cpu")
    for case in [("A + B", "AB"), ("A * B", "AB"), ("fft2(A)", "A")]:
        shares = (growth(setting, Library(setting.bin), case, device) for device in (GPU, "cpu"))
        print_row(f"`{case[0]}`", *(f"{share:.2f}" for share in shares))
