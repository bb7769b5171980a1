"""The race in uint8 and int64."""

from dataclasses import replace

import race
from measuring import Setting
from racing.entries import INTEGERS


def report(setting: Setting) -> None:
    race.report(replace(setting, dtypes=INTEGERS))
