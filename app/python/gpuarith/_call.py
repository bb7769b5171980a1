"""One ga_array_call, from its options to its answer."""

import ctypes as c
import json
import os
import threading
import weakref
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

from gpuarith._arrays import Array, as_array, as_input, copy_of, type_name, view_of
from gpuarith._errors import InputError
from gpuarith._library import View, encode, invoke, library
from gpuarith._sessions import borrowed_session

StrPath = str | os.PathLike[str]
Answer = dict[str, Any]
POLL_SECONDS = 0.05


class Command(IntEnum):
    DEVICES = 1
    RUN = 2
    COMPARE = 4
    JUDGE = 8


class Format(IntEnum):
    JSON = 0
    CARD = 1


class Part(IntEnum):
    OUTPUT = 0
    REFERENCE = 1
    ALLOWED = 2


def _listed(value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [] if value is None else str(value).replace(",", " ").split()


def _free(handle: c.c_void_p, process: int) -> None:
    if process == os.getpid():  # a child would free its parent's shared memory
        library().ga_array_call_free(handle)


class Call:
    def __init__(self, command: Command, code: StrPath) -> None:
        __tracebackhide__ = True
        if not isinstance(code, str | os.PathLike):
            raise TypeError(f'The first argument is the code, such as "A * B", not {code!r:.60}.')
        self._handle, self._process = c.c_void_p(), os.getpid()
        self._lock = threading.Lock()
        self._borrowed: list[Array] = []
        invoke("ga_array_call_create", command, encode(code), c.byref(self._handle))
        # Not at exit, when a thread may still be at work on it.
        finalizer: Any = weakref.finalize(self, _free, self._handle, self._process)
        finalizer.atexit = False

    @property
    def is_at_home(self) -> bool:
        return self._process == os.getpid()

    def _invoke(self, function: str, *arguments: object) -> None:
        __tracebackhide__ = True
        with self._lock:
            invoke(f"ga_array_call_{function}", self._handle, *arguments)

    def set(self, **options: object) -> None:
        __tracebackhide__ = True
        for name, value in options.items():
            if value is not None:
                text = type_name(value) if name == "dtype" else ",".join(_listed(value))
                self._invoke("set", encode(name), encode(text))

    def name_outputs(self, *lists: object) -> list[str]:
        __tracebackhide__ = True
        names = [name for listed in lists for name in _listed(listed)]
        self.set(output=names or None)
        return names

    def _add(self, function: str, array: Array, *name: bytes) -> None:
        __tracebackhide__ = True
        self._borrowed.append(array)
        self._invoke(function, *name, c.byref(view_of(array)))

    def add_results(self, result: object, output: object, outputs: object) -> None:
        __tracebackhide__ = True
        names = _listed(output) + _listed(outputs)
        if isinstance(result, Mapping | tuple) and hasattr(result, "keys"):
            named = dict(result)
            names = names or list(named)
            if missing := [name for name in names if name not in named]:
                raise InputError(f"The result has no {missing[0]}.")
            results = [named[name] for name in names]
        elif isinstance(result, tuple | list) and (outputs is not None or len(names) > 1):
            results = list(result)
        elif isinstance(result, tuple) and any(getattr(part, "ndim", 0) for part in result):
            raise TypeError('The result is a tuple. Name its parts, as in outputs=["Q", "R"].')
        else:
            results = [result]
        self.name_outputs(names)
        for each in results:
            self._add("add_result", as_array(each, "The result"))

    def perform(self, inputs: Mapping[str, object] | None, more: Mapping[str, object]) -> Answer:
        __tracebackhide__ = True
        if inputs is not None and not isinstance(inputs, Mapping):
            raise TypeError("An input needs its name, as in A=a, or a dict of names and arrays.")
        for name, value in more.items():
            if isinstance(value, str):
                raise TypeError(f"{name} is no option of this call, and a text is no input.")
        for name, value in (*(inputs or {}).items(), *more.items()):
            self._add("add_input", as_input(value, name), encode(name))
        self._perform_aside()
        self._borrowed.clear()
        answer: Answer = json.loads(self.text(Format.JSON))
        return answer

    def _perform_aside(self) -> None:
        """Python handles signals only between its own instructions, so another thread makes the
        long call. That one keeps alive all that the library uses, however this one leaves."""
        __tracebackhide__ = True
        failures: list[Exception] = []
        ended = threading.Event()

        def work() -> None:
            try:
                with borrowed_session() as session:
                    self._invoke("perform", session)
            except Exception as failure:
                failures.append(failure.with_traceback(None))
            finally:
                ended.set()

        thread = threading.Thread(target=work, name="gpuarith", daemon=True)
        try:
            thread.start()
            while not ended.wait(POLL_SECONDS):
                pass
        finally:
            library().ga_array_call_stop(self._handle)
            if thread.is_alive():
                thread.join()
        if failures:
            raise failures.pop()

    def text(self, form: Format) -> str:
        text = c.c_char_p()
        self._invoke("text", form, c.byref(text))
        return (text.value or b"").decode(errors="replace")

    def array(self, part: Part, index: int = 0) -> Array:
        view = View()
        self._invoke("view", part, c.c_size_t(index), c.byref(view))
        return copy_of(view)

    def save(self, path: StrPath) -> None:
        __tracebackhide__ = True
        self._invoke("save", encode(path))
