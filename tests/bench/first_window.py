"""Times the window from its exec to its first painted pixels, on an X server of its own (Xvfb).

usage: python3 tests/bench/first_window.py [build/bin]
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT, STARTS = 1440, 860, 11
LEAST_COLOURS = 8  # text has that many; an empty screen or a blank window has not


def is_painted(screen: mmap.mmap) -> bool:
    """Looks at a few lines through the middle of the screen, whose pixels end the file."""
    line_bytes = 4 * WIDTH
    starts = (len(screen) - line * line_bytes for line in range(HEIGHT // 3, HEIGHT * 2 // 3, 31))
    pixels = b"".join(screen[start : start + line_bytes] for start in starts)
    return len(set(memoryview(pixels).cast("I"))) >= LEAST_COLOURS


def time_one_start(program: Path, screen: mmap.mmap, environment: dict[str, str]) -> float:
    while is_painted(screen):
        time.sleep(0.01)
    start = time.perf_counter()
    with subprocess.Popen([program], env=environment) as window:
        while not is_painted(screen):
            if window.poll() is not None:
                sys.exit("The window did not appear.")
            time.sleep(0.002)
        ms = 1e3 * (time.perf_counter() - start)
        time.sleep(1)  # lets its workers start, so that they end with it
        window.terminate()
    return ms


def main() -> None:
    programs = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "build/bin"
    with tempfile.TemporaryDirectory() as folder:
        size = f"{WIDTH}x{HEIGHT}x24"
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", size, "-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            display = {"DISPLAY": ":" + server.stdout.readline().strip(), "QT_QPA_PLATFORM": "xcb"}
            environment = {**os.environ, **display, "XDG_STATE_HOME": folder}
            try:
                with Path(folder, "Xvfb_screen0").open("rb") as file:
                    screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
                program = programs / "gpuarith"
                times = [time_one_start(program, screen, environment) for _ in range(STARTS)]
            finally:
                server.terminate()
    print(
        f"First window: median {statistics.median(times):.0f} ms, from {min(times):.0f} to "
        f"{max(times):.0f} ms, in {STARTS} starts."
    )


if __name__ == "__main__":
    main()
