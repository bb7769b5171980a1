"""The libraries whose results are judged."""

from collections.abc import Callable, Sequence
from typing import Protocol

from gpuarith_api import Array

from .array_peers import CuPy, NumPy, PyTorch, SciPy
from .octave_peer import Octave
from .problems import Task


class Peer(Protocol):
    name: str
    version: str

    def compute_all(self, tasks: Sequence[Task]) -> list[Array | str]:
        """For each task its result, or the reason why there is none."""


PEERS: dict[str, Callable[[], Peer]] = {
    "numpy": NumPy,
    "scipy": SciPy,
    "octave": Octave,
    "torch": PyTorch,
    "cupy": CuPy,
}


def find_peers(names: Sequence[str]) -> tuple[list[Peer], list[str]]:
    """Those that start, and the names of the others with the reason."""
    peers, absent = [], []
    for name in dict.fromkeys(names):
        try:
            peers.append(PEERS[name]())
        except Exception as error:
            absent.append(f"{name} ({' '.join(str(error).split())})")
    return peers, absent
