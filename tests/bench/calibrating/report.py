"""Prints a tally as Markdown."""

import statistics
from collections.abc import Sequence

from measuring import print_heading, print_row

from .answers import FAULT_RATIO
from .problems import make_problem
from .targets import Target, having, share
from .trials import Case, Failure, Label, Tally

VERDICTS = ["rounding", "imprecise", "undecided", "wrong", "refused"]
PROBLEM_COLUMNS = ["Problem", "Peer", "Data", "Type", "Shapes", "Expression"]
SHOWN = 10  # rows of each list, unless all are asked for


def cell(text: str, most: int = 600) -> str:
    text = " ".join(text.split())
    return (text if len(text) <= most else text[: most - 1] + "…").replace("|", "\\|")


def problem_cells(label: Label, peer: str) -> list[str]:
    shapes, text = cell(label.shapes, 40), f"`{cell(label.text, 70)}`"
    return [f"{label.number} ({label.family})", peer, label.data, label.dtype, shapes, text]


def verdict_cells(cases: list[Case]) -> list[str]:
    return [str(len(cases)), *(share(len(having(cases, v)), len(cases)) for v in VERDICTS)]


def print_right(tally: Tally) -> None:
    failed = [failure.peer for failure in tally.failures if not failure.fault]
    unfair = [peer for _, peer in tally.unfair]
    columns = ("Median digits checked", "Left out: under 3 digits", "Left out: peer failed")
    print_heading("Right results", "Peer", "Count", *VERDICTS, *columns)
    peers = sorted({case.peer for case in tally.right}.union(failed, unfair))
    for name, group in [*((peer, [peer]) for peer in peers), ("**All**", peers)]:
        cases = [case for case in tally.right if case.peer in group]
        digits = [case.judgement.digits for case in cases if case.judgement.digits is not None]
        median = str(statistics.median_low(digits)) if digits else ""
        left_out = (str(sum(map(names.count, group))) for names in (unfair, failed))
        print_row(name, *verdict_cells(cases), median, *left_out)
    print(f"\nOf {tally.problems} problems, {tally.not_finite} had no finite answer.")


def print_faults(tally: Tally) -> None:
    def row(name: str, cases: list[Case], slight: int | None = None) -> None:
        wrong = having(cases, "wrong")
        named = share(sum(bool(case.judgement.cause) for case in wrong), len(wrong))
        print_row(name, *verdict_cells(cases), named, "" if slight is None else str(slight))

    print_heading("Faults", "Kind", "Count", *VERDICTS, "`wrong` with a cause", "Too small")
    for is_logic, title in ((True, "**All of logic**"), (False, "**All of precision**")):
        cases = [case for case in tally.faults if case.is_logic == is_logic]
        for kind in sorted({case.fault or "" for case in cases}, key=str.lower):
            row(kind, [case for case in cases if case.fault == kind], tally.slight[kind])
        row(title, cases)
    print(
        f"\n{tally.slight.total()} faults were left out as too small: under {FAULT_RATIO} times"
        f" the peer's own error, or under {FAULT_RATIO} ulp."
    )


def print_cases(title: str, cases: Sequence[Case], most: int | None) -> None:
    print_heading(title, *PROBLEM_COLUMNS, "Fault", "Error ratio", "Verdict", "Sentence")
    for case in sorted(cases, key=lambda case: case.label.number)[:most]:
        verdict, cause, sentence, _ = case.judgement
        print_row(
            *problem_cells(case.label, case.peer),
            case.fault or "",
            f"{case.ratio:.3g}" + ("" if case.fault else " ulp"),
            f"{verdict} ({cause})" if cause else verdict,
            cell(sentence),
        )
    print_rest(len(cases), most)


def print_failures(failures: Sequence[Failure], most: int | None) -> None:
    print_heading("Peers that failed", *PROBLEM_COLUMNS, "Fault", "Message")
    for label, peer, fault, message in failures[:most]:
        print_row(*problem_cells(label, peer), fault or "", cell(message, 200))
    print_rest(len(failures), most)


def print_rest(count: int, most: int | None) -> None:
    if most is not None and count > most:
        print(f"\n`--verbose` lists {count - most} more.")


def print_report(tally: Tally, targets: Sequence[Target], is_verbose: bool) -> None:
    print_right(tally)
    print_faults(tally)
    print_heading("Targets", "Measure", "Target", "Found", "Outcome")
    for target in targets:
        print_row(target.name, target.goal, target.found, "met" if target.is_met else "**missed**")
    most = None if is_verbose else SHOWN
    for target in targets:
        if target.offenders:
            print_cases(target.name, target.offenders, most)
    if tally.failures:
        print_failures(tally.failures, most)
    if is_verbose and tally.unfair:
        print_heading("Left out for fewer than 3 right digits", *PROBLEM_COLUMNS)
        for label, peer in tally.unfair:
            print_row(*problem_cells(label, peer))


def print_problem(tally: Tally, seed: int, number: int) -> None:
    print_cases(f"Every case of problem {number}", tally.right + tally.faults, None)
    print(f"\n```\n{make_problem(seed, number).text}\n```")
