"""What the verdicts must reach. A refusal to judge counts as `undecided`."""

from typing import NamedTuple

from .trials import Case, Tally


class Target(NamedTuple):
    name: str
    goal: str
    found: str
    is_met: bool
    offenders: list[Case]


def share(part: int, whole: int) -> str:
    return f"{part} ({100 * part / whole:.2f}%)" if part else "0"


def having(cases: list[Case], *verdicts: str) -> list[Case]:
    return [case for case in cases if case.judgement.verdict in verdicts]


def at_most(percent: float, name: str, offenders: list[Case], among: list[Case]) -> Target:
    goal = f"at most {percent}%" if percent else "none"
    is_met = 100 * len(offenders) <= percent * len(among)
    return Target(name, goal, share(len(offenders), len(among)), is_met, offenders)


def verdict_targets(tally: Tally) -> list[Target]:
    right, faults = tally.right, tally.faults
    logic = [case for case in faults if case.is_logic]
    not_wrong = [case for case in logic if case.judgement.verdict != "wrong"]
    return [
        at_most(0, "Right results `wrong`", having(right, "wrong"), right),
        at_most(0.5, "Right results `undecided`", having(right, "undecided", "refused"), right),
        at_most(2, "Right results `imprecise`", having(right, "imprecise"), right),
        at_most(0, "Faults `rounding`", having(faults, "rounding", "identical"), faults),
        at_most(2, "Faults of logic not `wrong`", not_wrong, logic),
    ]


def size_targets(tally: Tally) -> list[Target]:
    counts = [("Right results", len(tally.right), 5000), ("Faults", len(tally.faults), 2000)]
    return [Target(name, f"at least {least}", str(n), n >= least, []) for name, n, least in counts]
