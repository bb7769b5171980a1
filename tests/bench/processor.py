"""The CPU device in the race."""

from measuring import Setting
from racing import on_cpu
from racing.entries import draw_rows


def report(setting: Setting) -> None:
    rows = draw_rows(setting.seed, setting.shapes, setting.dtypes, setting.most_cells)
    on_cpu.report(setting.library, rows)
