"""Writes a term in MATLAB's notation, with no more parentheses than its order of steps needs."""

from .signal_calls import WRITTEN
from .terms import Term, scalar

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
INFIX = {
    "add": (" + ", SUM),
    "subtract": (" - ", SUM),
    "multiply": (".*", PRODUCT),
    "divide": ("./", PRODUCT),
    "matmul": ("*", PRODUCT),
    "solve": ("\\", PRODUCT),
    "lstsq": ("\\", PRODUCT),
}
POSTFIX = {"transpose": ".'", "adjoint": "'", "power": ".^{}", "matrix_power": "^{}"}
CALLS = {"relu": "max({},0)", "norm": "norm({},'fro')"}
# {0} and {1} are the arguments, and {d} is the dimension.
STATISTICS = {
    "cumsum": "cumsum({0},{d})",
    "cumprod": "cumprod({0},{d})",
    "sort": "sort({0},{d})",
    "median": "median({0},{d})",
    "accumarray": "accumarray({0},{1})",
    "histcounts": "histcounts({0},{1})",
}


def text_of(root: Term, *, for_octave: bool = False) -> str:
    """Octave's text differs only in that it has no 'all'."""

    def bound(term: Term, least: int) -> str:
        text, binding = write(term)
        return text if binding >= least else f"({text})"

    def write(term: Term) -> tuple[str, int]:
        if term.meaning:
            return write(term.meaning)
        if (value := scalar(term)) is not None:
            return repr(value).removesuffix(".0"), ATOM if value >= 0 else SUM
        if term.op == "input":
            return term.detail, ATOM
        if term.op in INFIX:
            sign, binding = INFIX[term.op]
            left, right = term.args
            if term.op in ("multiply", "divide") and scalar(right) is not None:
                sign = sign[1:]
            elif term.op == "multiply" and scalar(left) is not None:
                sign = "*"
            return bound(left, binding) + sign + bound(right, binding + 1), binding
        if term.op in POSTFIX:
            return bound(term.args[0], ATOM) + POSTFIX[term.op].format(term.detail), POWER
        if term.op in WRITTEN:
            texts = (bound(arg, SUM) for arg in term.args)
            return WRITTEN[term.op].format(*texts, detail=term.detail), ATOM
        if term.op == "negative":
            return "-" + bound(term.args[0], POWER), SIGN
        if term.op in STATISTICS:
            args = (bound(arg, SUM) for arg in term.args)
            return STATISTICS[term.op].format(*args, d=(term.detail or 0) + 1), ATOM
        return call(term, bound(term.args[0], SUM)), ATOM

    def call(term: Term, x: str) -> str:
        if term.op == "slice":
            parts = (f"{r[0] + 1}:{r.step}:{r[-1] + 1}".replace(":1:", ":") for r in term.detail)
            return f"{x}({','.join(parts)})"
        if term.op == "pad":
            return f"[{x}; zeros({term.detail},1)]"
        if term.op in ("sum", "mean", "max", "fft", "ifft"):
            gap = "" if term.op in ("sum", "mean") else "[],"
            if term.detail is not None:
                return f"{term.op}({x},{gap}{term.detail + 1})"
            return f"{term.op}(({x})(:))" if for_octave else f"{term.op}({x},{gap}'all')"
        return CALLS.get(term.op, term.op + "({})").format(x)

    return bound(root, SUM)
