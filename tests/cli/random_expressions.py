"""Seeded random expressions with their matrices, well enough conditioned to compare by value.

An expression is grown from its result: asked for a shape and a kind of cell, a rule asks for the
operands that give them. Parentheses appear only where precedence needs them.
"""

import random
from typing import NamedTuple

import numpy as np

REAL, COMPLEX, INT = "real", "complex", "int"
RANGE, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)  # from loosest to tightest
LEVELS = {"+": SUM, "-": SUM, "^": POWER, ".^": POWER}


class Term(NamedTuple):
    text: str
    level: int = ATOM

    def __str__(self):
        return self.text

    def at(self, level):
        return self.text if self.level >= level else f"({self.text})"


def call(name, *arguments):
    return Term(f"{name}({', '.join(map(str, arguments))})")


class Grower:
    def __init__(self, seed):
        # Not NumPy's generator, whose streams change between releases.
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.precisions = self.pick([[64], [64], [32], [32, 64]])
        self.matrices = {}
        self.kind = self.pick([REAL, REAL, COMPLEX, INT])
        self.text = self.grow(self.size(), self.size(), self.kind, self.pick([1, 2, 3, 3])).text

    def size(self):
        return self.pick([1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 9, 17, 33])

    def grow(self, rows, cols, kind, depth):
        if depth <= 0:
            return self.pick([self.matrix] * 3 + [self.part, self.made])(rows, cols, kind)
        rules = [self.arithmetic] * 4 + [self.function] * 3
        rules += [self.signed, self.transposed, self.joined, self.rearranged, self.converted]
        if kind != INT:
            rules += [self.product, self.solved, self.resized]
        if kind != INT and rows == cols <= 7:
            rules += [self.square] * 4
        if kind == COMPLEX:
            rules += [self.transformed] * 3
        if 1 in (rows, cols):
            rules += [self.reduced] * 5
        if rows == cols == 1:
            rules += [self.scalar] * 10
        return self.pick(rules)(rows, cols, kind, depth - 1)

    def operator(self, left, symbol, right):
        level = LEVELS.get(symbol, PRODUCT)
        after = right.at(level + 1)
        # Octave takes -- and ++ for operators of their own.
        gap = " " if after[0] in "+-" else self.pick(["", " "])
        return Term(f"{left.at(level)}{gap}{symbol}{gap}{after}", level)

    # Leaves

    def matrix(self, rows, cols, kind, largest=9):
        def cells(draw, low, high):
            return np.array([[round(draw(low, high), 3) for _ in range(cols)] for _ in range(rows)])

        bits = self.pick(self.precisions)
        if kind == INT:
            matrix = cells(self.random.randint, -largest, largest).astype(np.int32)
        elif kind == REAL:
            matrix = cells(self.random.uniform, -2, 2).astype(f"float{bits}")
        else:
            matrix = cells(self.random.uniform, -2, 2) + 1j * cells(self.random.uniform, -2, 2)
            matrix = matrix.astype(f"complex{2 * bits}")
        name = f"{matrix.dtype.kind.upper()}{len(self.matrices)}"
        self.matrices[name] = matrix
        return Term(name)

    def index(self, count):
        """A size, and an index that takes `count` of its places."""
        first, step, spare = self.pick([1, 2, 3]), self.pick([1, 2, 3]), self.pick([0, 1, 2])
        last = first + (count - 1) * step
        forms = [f"{first}:{step}:{last}", f"end-{spare}:-{step}:{first}"]
        forms += [f"{first}:end - {spare}"] * (step == 1)
        forms += [f"{first}", f"end-{spare}"] * (count == 1)
        return self.pick([(count, ":")] + [(last + spare, form) for form in forms])

    def part(self, rows, cols, kind):
        (height, down), (width, across) = self.index(rows), self.index(cols)
        if rows == 1 and across != ":" and self.pick([True, False]):
            tall = self.pick([n for n in range(1, max(width, 2)) if width % n == 0])
            return call(self.matrix(tall, width // tall, kind), across)
        if cols == 1 and self.pick([True, False]):
            return call(self.matrix(height, 1, kind), down)
        return call(self.matrix(height, width, kind), down, across)

    def number(self, kind):
        if kind == INT:
            return call("int32", self.pick([3, -2, 2.5, 7]))
        return Term(self.pick(["2i", "1.5j"] if kind == COMPLEX else ["2", ".5", "1e-1", "pi"]))

    def made(self, rows, cols, kind):
        if rows * cols <= 12 and self.pick([True, False]):
            cells = [[self.pick(["", "-"]) + self.number(kind).text for _ in range(cols)]
                     for _ in range(rows)]  # fmt: skip
            return self.brackets(cells)
        if kind == COMPLEX:
            return call("complex", self.matrix(rows, cols, REAL), self.made(rows, cols, REAL))
        if kind == INT:
            return call(self.pick(["zeros", "ones", "eye"]), rows, cols, "'int32'")
        if rows == 1 and self.pick([True, False]):
            step = self.pick([0.1, -0.1, 0.125])
            return Term(f"-0.5:{step}:{-0.5 + (cols - 1) * step:.3f}", RANGE)
        sizes = self.pick([f"{rows}, {cols}", f"[{rows} {cols}]"] + [rows] * (rows == cols))
        name = self.pick(["zeros", "ones", "eye", "rand", "randn"])
        return Term(f"0*{name}({sizes})", PRODUCT) if "rand" in name else call(name, sizes)

    def brackets(self, rows):
        beside, below = self.pick([" ", ", ", ",", "  "]), self.pick([";", "; ", "\n"])
        return Term(f"[{below.join(beside.join(map(str, row)) for row in rows)}]")

    # Rules

    def operand(self, rows, cols, kind, depth):
        """One that may stand beside a matrix of `kind`."""
        if kind == INT and self.pick([True, False]):
            # Exact values only: a rounding error could tip the rounding to int32.
            return self.matrix(rows, cols, self.pick([REAL, INT]), largest=2**31 - 1)
        return self.grow(rows, cols, self.pick([kind, REAL]) if kind == COMPLEX else kind, depth)

    def arithmetic(self, rows, cols, kind, depth):
        shapes = [(rows, cols), (rows, cols), (1, cols), (rows, 1), (1, 1)]
        shape = self.pick(shapes)
        whole = (rows, 1) if shape == (1, cols) and self.pick([True, False]) else (rows, cols)
        x, y = self.grow(*whole, kind, depth), self.operand(*shape, kind, depth)
        symbol = self.pick(["+", "-", ".*", "./"] + ["*", "/", "\\"] * (shape == (1, 1)))
        if symbol in ("./", "/", "\\"):
            y = y if kind == INT else self.operator(call("abs", y), "+", Term("1"))
            y = self.pick([y, y, self.matrix(*shape, COMPLEX)]) if kind == COMPLEX else y
        swaps = symbol == "\\" or ("/" not in symbol and self.pick([True, False]))
        return self.operator(y, symbol, x) if swaps else self.operator(x, symbol, y)

    def function(self, rows, cols, kind, depth):
        def any_of(kind):
            return self.grow(rows, cols, kind, depth)

        def given(kind):
            """For what has poles, cuts or ties, or grows fast."""
            return self.matrix(rows, cols, kind)

        def positive():
            return self.operator(call("abs", any_of(self.pick([REAL, COMPLEX]))), "+", Term("1"))

        extreme = self.pick(["min", "max"])
        forms = [
            lambda: self.operator(any_of(kind), ".^", Term("2")),
            lambda: self.operator(given(kind), ".^", Term("3")),
        ]
        if kind == COMPLEX:
            names = ["sqrt", "exp", "log", "sin", "cos", "tan", "tanh"]
            forms += [lambda: call(self.pick(names), given(kind))] * 5
            forms += [
                lambda: call("conj", any_of(kind)),
                lambda: call(extreme, given(kind), given(self.pick([REAL, COMPLEX]))),
                lambda: self.operator(given(kind), ".^", given(self.pick([REAL, COMPLEX]))),
            ]
        else:
            forms += [
                lambda: call(self.pick(["abs", "real", "imag", "conj"]), any_of(kind)),
                lambda: call(extreme, any_of(kind), self.operand(1, cols, kind, depth)),
            ]
        if kind == REAL:
            forms += [
                lambda: call(self.pick(["sin", "cos", "tanh"]), any_of(kind)),
                lambda: call(self.pick(["exp", "tan"]), given(kind)),
                lambda: call(self.pick(["sqrt", "log"]), positive()),
                lambda: call(self.pick(["abs", "real", "imag"]), any_of(COMPLEX)),
                lambda: self.operator(positive(), ".^", given(kind)),
            ]
        return self.pick(forms)()

    def signed(self, rows, cols, kind, depth):
        return Term(self.pick("--+") + self.grow(rows, cols, kind, depth).at(POWER), SIGN)

    def transposed(self, rows, cols, kind, depth):
        return Term(self.grow(cols, rows, kind, depth).at(POWER) + self.pick(["'", ".'"]), POWER)

    def joined(self, rows, cols, kind, depth):
        def cut(size):
            first = self.random.randint(1, size)
            return [first, size - first] if first < size else [size]

        def band(height):
            first, *rest = cut(cols)
            others = [self.operand(height, width, kind, depth - 1) for width in rest]
            return [self.grow(height, first, kind, depth), *others]

        return self.brackets([band(height) for height in cut(rows)])

    def rearranged(self, rows, cols, kind, depth):
        cells = rows * cols
        height = self.pick([n for n in range(1, cells + 1) if cells % n == 0 and n <= 40])
        sizes = self.pick([f"{rows}, {cols}", f"[], {cols}", f"{rows}, []", f"[{rows} {cols}]"])
        shift = self.pick(["fftshift", "ifftshift"])
        forms = [
            lambda: call("reshape", self.grow(height, cells // height, kind, depth), sizes),
            lambda: call(shift, self.grow(rows, cols, kind, depth), *self.pick([[], [1], [2]])),
        ]
        if rows == cols:
            shape = self.pick([(rows, 1), (1, rows)])
            forms += [lambda: call("diag", self.grow(*shape, kind, depth))] * 2
        if cols == 1 < rows:
            forms.append(lambda: call("diag", self.grow(rows, rows + 1, kind, depth)))
            forms.append(lambda: call(self.matrix(height, cells // height, kind), ":"))
        return self.pick(forms)()

    def converted(self, rows, cols, kind, depth):
        if kind == INT:
            return call("int32", self.operator(Term("3"), "*", self.grow(rows, cols, REAL, 0)))
        name = "single" if 32 in self.precisions and self.pick([True, False]) else "double"
        if kind == REAL and self.pick([True, False]):
            return call(name, self.matrix(rows, cols, INT))
        if kind == COMPLEX and self.pick([True, False]):
            return call("complex", self.grow(rows, cols, REAL, depth))
        return call(name, self.grow(rows, cols, kind, depth))

    def product(self, rows, cols, kind, depth):
        inner = self.size()
        left = self.pick([self.grow, self.transposed])(rows, inner, kind, depth - 1)
        return self.operator(left, "*", self.operand(inner, cols, kind, depth))

    def regular(self, size, kind):
        """A diagonally dominant matrix."""
        return Term(f"{self.matrix(size, size, kind)}/{4 * size} + eye({size})", SUM)

    def solved(self, rows, cols, kind, depth):
        more = self.pick([0, 0, 1, 4])
        left = self.regular(rows, kind)
        if more:
            left = self.brackets([[left], [self.matrix(more, rows, kind)]])
        return self.operator(left, "\\", self.operand(rows + more, cols, kind, depth))

    def square(self, rows, cols, kind, depth):
        exponent = self.pick(["0", "1", "2", "3", "5", "-1", "-2", None, None, None])
        matrix = self.regular(rows, kind)
        return self.operator(matrix, "^", Term(exponent)) if exponent else call("inv", matrix)

    def resized(self, rows, cols, kind, depth):
        corners = self.pick([[], ["'corners'"]])
        return call(
            "resize", self.grow(self.size(), self.size(), kind, depth), rows, cols, *corners
        )

    def transformed(self, rows, cols, kind, depth):
        name = self.pick(["fft", "ifft", "fft2", "ifft2"])
        axis = [] if "2" in name else self.pick([[], ["[]", 1], ["[]", 2]])
        return call(name, self.grow(rows, cols, self.pick([REAL, COMPLEX]), depth), *axis)

    def reduction(self, shape, kind, depth, axis):
        name = self.pick(["sum", "min", "max"] + ["mean"] * (kind != INT))
        if name in ("sum", "mean"):
            counts = name == "mean" and kind == REAL and self.pick([True, False, False])
            x = self.matrix(*shape, INT) if counts else self.grow(*shape, kind, depth)
            return call(name, x, *axis)
        x = self.matrix(*shape, kind) if kind == COMPLEX else self.grow(*shape, kind, depth)
        return call(name, x, *["[]"] * len(axis), *axis)

    def reduced(self, rows, cols, kind, depth):
        if rows == 1:
            return self.reduction((1 + self.size(), cols), kind, depth, self.pick([[], [1]]))
        return self.reduction((rows, self.size()), kind, depth, [2])

    def scalar(self, rows, cols, kind, depth):
        height, width = self.size(), self.size()
        forms = [
            lambda: self.reduction((height, width), kind, depth, ["'all'"]),
            lambda: self.reduction((1, width), kind, depth, []),
            lambda: call("trace", self.grow(height, height, kind, depth)),
        ]
        if kind != INT:
            any_kind = self.pick([REAL, COMPLEX])
            forms += [
                lambda: call("det", self.regular(height, kind)),
                lambda: call("norm", self.grow(height, width, any_kind, depth), "'fro'"),
                lambda: call("norm", self.grow(1, width, any_kind, depth)),
            ]
        return self.pick(forms)()
