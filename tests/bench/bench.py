"""Times gpuarith beside CuPy, PyTorch, NumPy, SciPy and plain OpenMP loops; prints Markdown.

usage: python3 tests/bench/bench.py [--bin build/bin] [--size 8192] [--seed 1] [SECTION]...
"""

import argparse
import importlib
from pathlib import Path

from gpuarith_api import Library
from measuring import Setting
from racing.entries import MOST_CELLS

# Each is a module with a `report` function. The last five need no GPU.
SECTIONS = [
    "race",
    "half_race",
    "integer_race",
    "kernels",
    "products",
    "transfers",
    "footprint",
    "judging",
    "peaks",
    "kernel_lab",
    "scripts",
]
SECTIONS += ["processor", "processor_scripts", "text_files", "workbooks", "python_calls"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build" / "bin")
    parser.add_argument("--size", type=int, default=8192, help="rows and columns")
    parser.add_argument("--dtypes", default="float32,float64")
    parser.add_argument("--seed", type=int, default=1, help="of a race's shapes")
    parser.add_argument("--shapes", type=int, default=3, help="for each entry of a race and type")
    parser.add_argument("--most-cells", type=float, default=MOST_CELLS, help="in a race's matrix")
    parser.add_argument("--eager", action="store_true", help="race without torch.compile")
    parser.add_argument("--all-rows", action="store_true", help="print every row of a race")
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in SECTIONS:
            parser.error(f"there is no section named {section}")
    library = Library(arguments.bin)
    setting = Setting(
        arguments.bin,
        library,
        arguments.size,
        arguments.dtypes.split(","),
        arguments.seed,
        arguments.shapes,
        arguments.most_cells,
        arguments.eager,
        arguments.all_rows,
    )
    for section in arguments.sections or SECTIONS:
        importlib.import_module(section).report(setting)


if __name__ == "__main__":
    main()
