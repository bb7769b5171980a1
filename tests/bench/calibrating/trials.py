"""Has the peers compute the problems, and gpuarith judge what counts."""

import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gpuarith_api import Array, GpuarithError, Judgement, Library

from .answers import FAULT_RATIO, Answer, answer_to, precisely
from .data import Dice, dtype_of
from .faults import Fault, choose_faults
from .peers import Peer
from .problems import Problem, Task, make_problem

BATCH = 50  # problems: they share Octave's start, and are in memory together


class Label(NamedTuple):
    """What the report says of a problem, whose matrices are gone by then."""

    number: int
    family: str
    data: str
    dtype: str
    shapes: str
    text: str


class Case(NamedTuple):
    label: Label
    peer: str
    fault: str | None
    is_logic: bool
    ratio: float  # a fault's error over the peer's own; a right result's error in ulp
    judgement: Judgement


class Failure(NamedTuple):
    label: Label
    peer: str
    fault: str | None
    message: str


@dataclass
class Tally:
    problems: int = 0
    not_finite: int = 0
    right: list[Case] = field(default_factory=list)
    faults: list[Case] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    unfair: list[tuple[Label, str]] = field(default_factory=list)  # with the peer
    slight: Counter[str] = field(default_factory=Counter)  # faults by kind that were too small


class Trial(NamedTuple):
    problem: Problem
    answer: Answer
    faults: list[tuple[str, Fault]]  # with the peer in which each is planted

    def tasks(self, peer: str) -> list[Task]:
        faulty = [fault.task for name, fault in self.faults if name == peer and fault.task]
        return [self.problem.task, *faulty]


def label_of(problem: Problem) -> Label:
    task = problem.task
    dtype = dtype_of(task.precision, any(x.dtype.kind == "c" for x in task.inputs.values()))
    shapes = ", ".join(f"{name} {x.shape[0]}×{x.shape[1]}" for name, x in task.inputs.items())
    return Label(problem.number, problem.family, problem.data, dtype.name, shapes, problem.text)


def judge(library: Library, problem: Problem, result: Array) -> Judgement:
    try:
        return library.judge(problem.text, problem.task.inputs, result)
    except GpuarithError as error:
        return Judgement("refused", None, str(error), None)


def is_effective(fault: Fault, answer: Answer, right: Array) -> bool:
    """Whether a changed step errs without rounding too.

    A change inside a routine also takes the peer's own call away. If it then changes nothing, as
    n - 1 does for a variance of zero, the error is only that of another right method.
    """
    if not (fault.is_logic and fault.task):
        return True
    return answer.ratio(precisely(fault.task), right) >= FAULT_RATIO / 2


def judge_peer(
    library: Library, trial: Trial, peer: str, results: list[Array | str], tally: Tally
) -> None:
    """`results` are those of trial.tasks(peer)."""
    problem, answer, label = trial.problem, trial.answer, label_of(trial.problem)
    right, *faulty = results
    if isinstance(right, str):
        tally.failures.append(Failure(label, peer, None, right))
        return
    if not answer.is_fair(right):
        tally.unfair.append((label, peer))
        return
    ulps = answer.error(right) / answer.ulp
    tally.right.append(Case(label, peer, None, False, ulps, judge(library, problem, right)))
    for fault in (fault for name, fault in trial.faults if name == peer):
        result = faulty.pop(0) if fault.task else right
        if isinstance(result, str):
            tally.failures.append(Failure(label, peer, fault.kind, result))
            continue
        result = fault.finish(result)
        ratio = answer.ratio(result, right)
        if ratio >= FAULT_RATIO and is_effective(fault, answer, right):
            judgement = judge(library, problem, result)
            tally.faults.append(Case(label, peer, fault.kind, fault.is_logic, ratio, judgement))
        else:
            tally.slight[fault.kind] += 1


def prepare(seed: int, number: int, peers: Sequence[Peer]) -> Trial | None:
    problem = make_problem(seed, number)
    answer = answer_to(problem)
    if not answer:
        return None
    faults = choose_faults(Dice(seed, number, 1), problem.task)
    # Dice of their own, so that other peers meet the same faults.
    d = Dice(seed, number, 2)
    return Trial(problem, answer, [(d.pick(peers).name, fault) for fault in faults])


def run_trials(library: Library, peers: Sequence[Peer], seed: int, numbers: Sequence[int]) -> Tally:
    tally = Tally(len(numbers))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # overflow and singular matrices are part of the mix
        for start in range(0, len(numbers), BATCH):
            prepared = [prepare(seed, n, peers) for n in numbers[start : start + BATCH]]
            trials = [trial for trial in prepared if trial]
            tally.not_finite += len(prepared) - len(trials)
            for peer in peers:
                tasks = [trial.tasks(peer.name) for trial in trials]
                results = iter(peer.compute_all([task for some in tasks for task in some]))
                for trial, some in zip(trials, tasks, strict=True):
                    judge_peer(library, trial, peer.name, [next(results) for _ in some], tally)
            if sys.stderr.isatty():
                print(f"{start + len(prepared)} of {len(numbers)}", end="\r", file=sys.stderr)
    return tally
