"""--require, which turns a verdict short of a level into exit status 1."""

import json

import numpy as np
import pytest
from kernel_tools import add_kernel

RANDOM = np.random.default_rng(3)
A, B = RANDOM.standard_normal((2, 60, 60))
HILBERT = 1 / (np.arange(14)[:, None] + np.arange(14) + 1)
SINGLE = (A.astype(np.float32) @ B.astype(np.float32)).astype(float)
LEVELS = ["imprecise", "rounding", "identical"]


@pytest.mark.parametrize(
    ("verdict", "result", "met"),
    [("rounding", np.nextafter(A @ B, 9), 2), ("imprecise", SINGLE, 1), ("wrong", A, 0)],
)
def test_judge_meets_the_levels_up_to_its_verdict(cli, saved, verdict, result, met):
    a, b, given = saved(A=A, B=B, R=result)
    command = ["judge", "A * B", a, b, "--result", given[2:], "--json"]
    assert cli(*command).returncode == (verdict == "wrong")
    for rank, level in enumerate(LEVELS):
        done = cli(*command, "--require", level)
        report = json.loads(done.stdout)
        assert (report["verdict"], done.returncode) == (verdict, int(rank >= met))
        assert (f"but it is '{verdict}'" in done.stderr) == (rank >= met)
        assert f"--require {level}" in report["command"]
        assert report["right_digits"] == report["given"]["right_digits"]


@pytest.mark.parametrize("level", LEVELS)
def test_identical_meets_every_level_and_undecided_none(cli, saved, level):
    options = ["--devices", "cpu,cpu", "--measure", "0"]
    assert cli("compare", "[1 2] + 3", *options, "--require", level).returncode == 0
    hopeless = ["compare", "inv(A) * A", *saved(A=HILBERT), *options]
    assert cli(*hopeless).returncode == 0
    done = cli(*hopeless, "--require", level)
    assert done.returncode == 1
    assert "but it is 'undecided'" in done.stderr


@pytest.mark.parametrize("level", ["undecided", "wrong", ""])
def test_other_levels_are_refused(cli, level):
    done = cli("compare", "1", "--require", level)
    assert done.returncode == 2
    assert "--require needs identical, rounding or imprecise" in done.stderr


def test_a_kernel_that_gets_no_verdict_is_refused(lab):
    unchecked = lab.run(add_kernel(), "--require", "rounding", expect=None)
    for done in unchecked, lab.compile(add_kernel(), "--require", "rounding"):
        assert done.returncode == 2
        assert "--require needs" in done.stderr


@pytest.mark.usefixtures("gpu")
def test_every_block_must_meet_it(lab):
    assert (
        lab.run(add_kernel(), "--stress", "--try-blocks", "--require", "rounding").returncode == 0
    )
    picky = add_kernel("if (i < n) out[i] = A[i] + B[i] + (blockDim.x == 64);")
    assert lab.run(picky, "--try-blocks").returncode == 0
    done = lab.run(picky, "--try-blocks", "--require", "rounding")
    assert done.returncode == 1
    assert "'wrong' for 64" in done.stderr
