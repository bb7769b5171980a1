"""Fixtures for the tests that drive gpuarith-cli."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HANG_SECONDS = 300


@pytest.fixture(scope="session")
def bin_dir():
    """The folder of the programs under test."""
    return Path(os.environ.get("GPUARITH_BIN", ROOT / "build" / "bin")).resolve()


@pytest.fixture(scope="session")
def cli(bin_dir):
    """Runs gpuarith-cli. Keyword arguments, such as input and env, go to subprocess.run."""

    def run(*arguments, **options):
        return subprocess.run(
            [bin_dir / "gpuarith-cli", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            timeout=HANG_SECONDS,
            check=False,
            **options,
        )

    return run


@pytest.fixture(scope="session")
def public_files():
    """Matrix files that other tools wrote, which are not part of the project."""
    shared = os.environ.get("GPUARITH_SHARED_FILES")
    if not shared or not Path(shared, "public").is_dir():
        pytest.skip("GPUARITH_SHARED_FILES does not name a folder that holds public/")
    return Path(shared, "public")
