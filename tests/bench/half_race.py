"""The race in float16 and bfloat16."""

from dataclasses import replace

import race
from measuring import Setting
from racing.entries import HALVES


def report(setting: Setting) -> None:
    race.report(replace(setting, dtypes=HALVES))
