"""A problem follows from the seed and its number alone."""

from dataclasses import dataclass
from typing import NamedTuple

from gpuarith_api import Array

from . import signal_recipes  # noqa: F401  (it adds to RECIPES)
from .data import Draw
from .growing import grown
from .notation import text_of
from .recipes import RECIPES, Cancelling
from .terms import Term, steps_of

GROWN_SHARE = 0.25


class Task(NamedTuple):
    """Something for a peer to compute."""

    term: Term
    inputs: dict[str, Array]
    precision: str


@dataclass(frozen=True)
class Problem:
    number: int
    family: str
    data: str
    task: Task
    text: str
    terms: Term | None  # the size of what cancels, if the result is meant to be near zero


def make_problem(seed: int, number: int) -> Problem:
    d = Draw(seed, number)
    make = grown if d.chance(GROWN_SHARE) else d.pick(RECIPES)
    made = make(d)
    term, terms = made if isinstance(made, Cancelling) else (made, None)
    used = {part.detail for part in steps_of(term) if part.op == "input"}
    task = Task(term, {k: v for k, v in d.inputs.items() if k in used}, d.precision)
    return Problem(number, make.__name__.replace("_", " "), d.kind, task, text_of(term), terms)
