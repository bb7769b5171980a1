"""Sessions, whose workers stay up between calls. Each serves one thread at a time."""

import atexit
import ctypes as c
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gpuarith._library import invoke, library

MOST_IDLE = 4

# No lock guards these, since a fork could find it held. Each change is one atomic operation.
_idle: list[c.c_void_p] = []
_all: list[c.c_void_p] = []


@contextmanager
def borrowed_session() -> Iterator[c.c_void_p]:
    try:
        session = _idle.pop()
    except IndexError:
        session = c.c_void_p()
        invoke("ga_session_create", c.byref(session))
        _all.append(session)
    try:
        yield session
    finally:
        _idle.append(session)
        _keep_at_most(MOST_IDLE)


def _keep_at_most(count: int) -> None:
    with suppress(IndexError):  # another thread has taken it
        while len(_idle) > count:
            session = _idle.pop(0)
            _all.remove(session)
            library().ga_session_free(session)


def close() -> None:
    """Ends the idle workers, and so frees what they hold of a GPU. The next call starts others."""
    _keep_at_most(0)


def _leave_to_parent() -> None:
    _idle.clear()
    while _all:
        library().ga_session_abandon(_all.pop())


atexit.register(close)
os.register_at_fork(after_in_child=_leave_to_parent)
