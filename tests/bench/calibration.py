"""Has gpuarith judge other libraries' results, right and with planted faults; prints Markdown.

usage: python3 tests/bench/calibration.py [--bin build/bin] [--seed N] [--problems N]
           [--peers numpy,scipy,octave,torch,cupy] [--only PROBLEM_NUMBER] [--verbose]

The exit status is 1 if a target is missed.
"""

import argparse
import sys
from pathlib import Path

from calibrating.factorisations import run_factor_trials
from calibrating.half_trials import half_numbers, run_half_trials
from calibrating.integer_trials import integer_numbers, run_integer_trials
from calibrating.page_trials import run_page_trials
from calibrating.peers import PEERS, find_peers
from calibrating.report import print_problem, print_report
from calibrating.targets import size_targets, verdict_targets
from calibrating.trials import run_trials
from gpuarith_api import Library

FULL_RUN = 2100  # problems: enough for the targets' counts with three peers


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build" / "bin")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--problems", type=int, default=FULL_RUN)
    parser.add_argument("--peers", default=",".join(PEERS))
    parser.add_argument("--only", type=int, metavar="PROBLEM_NUMBER", help="shows all its cases")
    parser.add_argument("--verbose", action="store_true", help="lists every offending case")
    arguments = parser.parse_args()
    if arguments.problems < 1 or min(arguments.seed, arguments.only or 0) < 0:
        parser.error("--problems must be positive, and --seed and --only not negative")
    names = arguments.peers.split(",")
    for name in names:
        if name not in PEERS:
            parser.error(f"there is no peer named {name}")
    peers, absent = find_peers(names)
    if not peers:
        parser.error(f"no peer is present: {'; '.join(absent)}")

    numbers = range(arguments.problems) if arguments.only is None else [arguments.only]
    library = Library(arguments.bin)
    tally = run_trials(library, peers, arguments.seed, numbers)
    if arguments.only is None:
        names = [peer.name for peer in peers]
        run_half_trials(library, names, arguments.seed, half_numbers(len(numbers)), tally)
        run_integer_trials(library, arguments.seed, integer_numbers(len(numbers)), tally)
        run_factor_trials(library, names, arguments.seed, len(numbers), tally)
        run_page_trials(library, names, arguments.seed, len(numbers), tally)
    targets = verdict_targets(tally)
    if len(numbers) >= FULL_RUN:
        targets += size_targets(tally)
    print(f"Seed {arguments.seed}. Peers: {', '.join(peer.version for peer in peers)}.")
    if absent:
        print(f"Absent: {'; '.join(absent)}.")
    print_report(tally, targets, arguments.verbose)
    if arguments.only is not None:
        print_problem(tally, arguments.seed, arguments.only)
    return 0 if all(target.is_met for target in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
