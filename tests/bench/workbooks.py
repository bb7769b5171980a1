"""Reading a sheet of a million cells beside pandas."""

import importlib
import importlib.util
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measuring import Setting, print_heading, print_row
from text_files import in_turns, process, sum_command

SHAPES = [(1000, 1000), (100000, 10)]
ENGINES = {"openpyxl": "openpyxl", "calamine": "python_calamine"}  # and their modules


def report(setting: Setting) -> None:
    if not (importlib.util.find_spec("pandas") and importlib.util.find_spec("openpyxl")):
        print("\nThe table of workbooks is left out, since it needs pandas and openpyxl.")
        return
    pandas = importlib.import_module("pandas")
    engines = [name for name, module in ENGINES.items() if importlib.util.find_spec(module)]
    print_heading(
        f"Workbooks beside pandas {pandas.__version__} (s)", "Sheet", "Read and sum", *engines
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.xlsx")
        for rows, cols in SHAPES:
            frame = pandas.DataFrame(np.random.default_rng(1).standard_normal((rows, cols)))
            frame.add_prefix("c").to_excel(path, index=False, engine="openpyxl")
            peers = [partial(pandas.read_excel, path, engine=engine) for engine in engines]
            times = in_turns(process(*sum_command(setting, path)), *peers, rounds=3)
            print_row(f"{rows}×{cols}", *times)
