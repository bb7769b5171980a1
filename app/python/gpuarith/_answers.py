"""What the calls return."""

import os
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsIndex, overload

from gpuarith._arrays import Array
from gpuarith._call import Answer, Call, Format, Part, StrPath
from gpuarith._errors import Error

Verdict = Literal["identical", "rounding", "imprecise", "wrong", "undecided"]


class Outputs(tuple[Array, ...]):
    """A script's outputs: a tuple that can also be indexed by their names."""

    _names: tuple[str, ...]

    def __new__(cls, named: Mapping[str, Array]) -> "Outputs":
        outputs = super().__new__(cls, named.values())
        outputs._names = tuple(named)
        return outputs

    def __getnewargs__(self) -> tuple[dict[str, Array]]:
        return (dict(self),)

    def keys(self) -> Iterable[str]:
        return self._names

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> Array: ...
    @overload
    def __getitem__(self, key: slice) -> tuple[Array, ...]: ...
    def __getitem__(self, key: SupportsIndex | str | slice) -> Array | tuple[Array, ...]:
        if isinstance(key, str):
            return dict(zip(self._names, self, strict=True))[key]
        return super().__getitem__(key)


class Judgement:
    """A verdict. It is true if that meets the requirement, and prints as a few lines.

    It holds a copy of the arrays for as long as it lives, but only in the process that made it.
    """

    def __init__(self, call: Call, answer: Answer) -> None:
        self._call: Call | None = call
        self._summary: str = answer["summary"]
        self._meets: bool = answer["meets"]
        #: Every field, as gpuarith-cli prints it with --json.
        self.report: dict[str, Any] = answer["report"]
        self.verdict: Verdict = self.report["verdict"]
        #: Such as "transposed" or "tf32", if a test for one has succeeded.
        self.cause: str | None = self.report["cause"]
        self.sentence: str = self.report["sentence"]
        #: The significant digits that were checked.
        self.digits: int = self.report["digits"]
        #: The index of the cell that uses most of its allowance; None if there are no cells.
        self.worst: tuple[int, ...] | None = None
        if answer["worst"] is not None:
            self.worst = tuple(answer["worst"])
        #: The verdict on each of a script's outputs.
        self.outputs: dict[str, Verdict] = {
            output["name"]: output["verdict"] for output in self.report.get("outputs", ())
        }
        self.notes: list[str] = answer["notes"]

    def __bool__(self) -> bool:
        return self._meets

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str | None:
        return self._call.text(Format.CARD) if self._call and self._call.is_at_home else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_call": None}

    def _arrays(self) -> Call:
        if not self._call or not self._call.is_at_home:
            raise Error("This is a copy of a verdict, whose arrays have stayed with the original.")
        return self._call

    @property
    def reference(self) -> Array:
        """The exact result, rounded to float64. Cells that were not checked are NaN."""
        return self._arrays().array(Part.REFERENCE)

    @property
    def allowed(self) -> Array:
        """How far rounding can take each cell from the reference."""
        return self._arrays().array(Part.ALLOWED)

    def save(self, path: StrPath) -> None:
        """Writes a workspace for the window (.gpuarith), or a report (.html, .json or .csv)."""
        __tracebackhide__ = True
        self._arrays().save(path)

    def _as_error(self, path: StrPath | None) -> AssertionError:
        ending = 'To see it in the window, add save="case.gpuarith".'
        if path is not None:
            try:
                self.save(path)
                ending = f"Saved as:   {shlex.quote(os.path.abspath(path))}"
            except Error as cause:  # which must not hide the verdict
                ending = f"Not saved:  {cause}"
        error = AssertionError(f"{self}\n  {ending}")
        vars(error)["judgement"] = self
        return error


class Comparison(Judgement):
    """A verdict on the results of two devices, with their times."""

    def __init__(self, call: Call, answer: Answer) -> None:
        super().__init__(call, answer)
        #: For each side, what ran and how long it took, as in runs[1]["ms"]["kernel"].
        self.runs: list[dict[str, Any]] = self.report["runs"]
        #: Whether the GPU, or else the second side, is worth it; None if a result is wrong.
        self.worth: str | None = self.report["worth"]

    @property
    def results(self) -> tuple[Array, Array]:
        """Of the first side and of the second. Of several outputs, the worst."""
        return self._arrays().array(Part.OUTPUT, 0), self._arrays().array(Part.OUTPUT, 1)
