"""Is this result right? gpuarith holds it against a reference of higher precision.

    gpuarith.assert_right("A * B", mine, A=a, B=b)

The code is MATLAB's: `*` is the matrix product, `.*` multiplies cell by cell, `A'` is the conjugate
transpose, and indices start at 1. It is an expression, a script, or the path of a .m file.

Its inputs are keyword arguments, or a mapping after the positional ones. Each is a NumPy array, a
tensor on any device, a number or a list. An array of one dimension is a column.

The options:
    dtype    converts the inputs first, such as to "float32"
    pages    which of three dimensions counts the pages: "last" (the default) or "first"
    seed     for rand and randn
    output   the variable of a script to return or judge; by default the one assigned last
    outputs  several of them
    check    "full" or "sample"; by default every cell is checked, unless that is slow
    device   "cpu", "cuda:0" or "ssh://host/cuda:0"; by default the first GPU, or else the CPU
    variant  how to compute, such as "naive" or "tf32"
    memory   the most device memory to use, such as "512M"
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from gpuarith._answers import Comparison, Judgement, Outputs
from gpuarith._arrays import Array
from gpuarith._call import Call, Command, Part, StrPath
from gpuarith._errors import DeviceError, Error, FileError, InputError, Note, OutOfMemoryError
from gpuarith._sessions import close

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "DeviceError",
    "Error",
    "FileError",
    "InputError",
    "Judgement",
    "Note",
    "OutOfMemoryError",
    "Outputs",
    "assert_right",
    "close",
    "compare",
    "devices",
    "judge",
    "run",
]

_Inputs = Mapping[str, object] | None
_Pages = Literal["first", "last"] | None
_Check = Literal["auto", "full", "sample"] | None
_Requirement = Literal["identical", "rounding", "imprecise"]


@overload
def run(
    code: StrPath, inputs: _Inputs = None, /, *, outputs: Sequence[str], **more: object
) -> Outputs: ...
@overload
def run(
    code: StrPath, inputs: _Inputs = None, /, *, outputs: None = None, **more: object
) -> Array: ...
def run(
    code: StrPath,
    inputs: _Inputs = None,
    /,
    *,
    outputs: Sequence[str] | None = None,
    output: object = None,
    device: object = None,
    variant: object = None,
    dtype: object = None,
    pages: object = None,
    seed: object = None,
    memory: object = None,
    **arrays: object,
) -> Array | Outputs:
    """Computes the code on one device. Gives a NumPy array or, for `outputs`, a tuple of them."""
    __tracebackhide__ = True
    call = Call(Command.RUN, code)
    call.set(device=device, variant=variant, dtype=dtype, pages=pages, seed=seed, memory=memory)
    names = call.name_outputs(output, outputs)
    answer = call.perform(inputs, arrays)
    print(answer["printed"], end="")
    for note in answer["notes"]:
        warnings.warn(note, Note, stacklevel=2)
    if outputs is None and len(names) <= 1:
        return call.array(Part.OUTPUT)
    return Outputs({name: call.array(Part.OUTPUT, i) for i, name in enumerate(names)})


def judge(
    code: StrPath,
    result: object,
    inputs: _Inputs = None,
    /,
    *,
    output: str | None = None,
    outputs: Sequence[str] | None = None,
    dtype: object = None,
    pages: _Pages = None,
    seed: int | None = None,
    check: _Check = None,
    require: _Requirement = "rounding",
    **arrays: object,
) -> Judgement:
    """Judges a result of your own. It needs no GPU.

    For several outputs of a script, `result` is a dict of them, or a tuple that `outputs` names.
    The judgement is true if its verdict is `require` or better.
    """
    __tracebackhide__ = True
    call = Call(Command.JUDGE, code)
    call.set(dtype=dtype, pages=pages, seed=seed, check=check, require=require)
    call.add_results(result, output, outputs)
    return Judgement(call, call.perform(inputs, arrays))


def assert_right(
    code: StrPath,
    result: object,
    inputs: _Inputs = None,
    /,
    *,
    save: StrPath | None = None,
    **more: Any,  # noqa: ANN401
) -> Judgement:
    """As `judge`, but raises AssertionError unless the verdict is "rounding" or "identical".

    The error has the `judgement`. With `save`, a failing case is saved as by `Judgement.save`.
    """
    __tracebackhide__ = True
    judgement = judge(code, result, inputs, **more)
    if judgement:
        for note in judgement.notes:  # nobody reads a judgement that passes
            warnings.warn(note, Note, stacklevel=2)
        return judgement
    raise judgement._as_error(save)


def compare(
    code: StrPath,
    inputs: _Inputs = None,
    /,
    *,
    output: str | None = None,
    outputs: Sequence[str] | None = None,
    device: str | None = None,
    devices: Sequence[str] | None = None,
    variant: str | None = None,
    dtype: object = None,
    pages: _Pages = None,
    seed: int | None = None,
    memory: int | str | None = None,
    measure: int | None = None,
    check: _Check = None,
    require: _Requirement = "rounding",
    **arrays: object,
) -> Comparison:
    """Computes the code on the CPU and on the GPU, judges both results, and times them.

    `devices` names both sides. `device`, `variant` and `memory` are for the second. Each side is
    repeated for about `measure` milliseconds: 500 by default.
    """
    __tracebackhide__ = True
    call = Call(Command.COMPARE, code)
    call.set(devices=devices, device=device, variant=variant, memory=memory, measure=measure)
    call.set(dtype=dtype, pages=pages, seed=seed, check=check, require=require)
    call.name_outputs(output, outputs)
    return Comparison(call, call.perform(inputs, arrays))


def devices() -> list[dict[str, Any]]:
    """Describes the CPU and each usable GPU. If there is no GPU, a warning says why."""
    report = Call(Command.DEVICES, "").perform(None, {})["report"]
    if report["no_gpu_reason"]:
        warnings.warn(report["no_gpu_reason"], Note, stacklevel=2)
    return list(report["devices"])
