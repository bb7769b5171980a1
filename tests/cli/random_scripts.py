"""Seeded random scripts. Their cells stay small whole numbers, so that no rounding can steer them.

A variable's letter gives its kind: A to C are matrices of one size, L is a mask of that size, u and
v are rows, s and t are scalars, and x and y have any size, since they grow and shrink.
"""

import random

MATRICES, ROWS, SCALARS, FREE = "ABC", "uv", "st", "xy"
NAMES = [*MATRICES, *ROWS, *SCALARS, *FREE, "L"]

FUNCTIONS = """\
function [p, q] = split(a, b)
p = mod(a + b, 7);
a(1) = 3;
q = a;
end
function a = poke(a, k)
if isempty(a)
    return
end
a(mod(k, numel(a)) + 1) = k;
end
function n = depth(k)
if k <= 0
    n = 0;
else
    n = 1 + depth(k - 2);
end
end
"""


class Writer:
    """`text` is the script. Its matrices have up to `most` rows and columns."""

    def __init__(self, seed, most=5):
        self.random = random.Random(seed)
        self.rows, self.cols = (self.random.randint(max(2, most - 30), most) for _ in "rc")
        self.kind = self.pick(*["double"] * 4, "single")
        self.is_large = most > 50  # too much so for Octave's arrayfun
        self.counters, self.loops, self.kernels = [], 0, []
        self.lines = [f"m = {self.rows}; n = {self.cols};"]
        for name in MATRICES:
            cells = f"mod((1:m)' * {self.small()} + (1:n) .^ 2 * {self.small()}, 11) - 4"
            self.lines.append(f"{name} = {self.kind}({cells});")
        self.lines += [
            f"u = A(1, :); v = {self.kind}(n:-1:1); s = {self.kind}(2); t = B(2); L = A > B;",
            f"x = u(1:0); y = {self.pick('u', 'A', 'B(:, 1)', 's')};",
            "f = @(a, b) mod(a .* b + u(1), 5);",
        ]
        self.lines += self.block(self.random.randint(4, 12), 0)
        self.text = "\n".join([*self.lines, FUNCTIONS, *self.kernels])

    def pick(self, *choices):
        return self.random.choice(choices)

    def small(self):
        return self.random.randint(1, 6)

    def fill(self, depth, *patterns):
        """One of the patterns, with each «kind» written out. The first two end the recursion."""
        patterns = [text for text in patterns if not (self.is_large and "arrayfun" in text)]
        head, *parts = self.pick(*(patterns if depth > 0 else patterns[:2])).split("«")
        for part in parts:
            kind, rest = part.split("»")
            head += getattr(self, kind)(depth - 1) + rest
        return head

    # Expressions

    def number(self, _):
        return str(self.pick(*range(-3, 8), *self.counters * 4))

    def row_index(self, _):
        own = [f"mod({k}, m) + 1" for k in self.counters] * 2
        return self.pick("1", "2", "end", "end - 1", "mod(s, m) + 1", *own)

    def col_index(self, _):
        own = [f"mod({k}, n) + 1" for k in self.counters] * 2
        return self.pick("1", "2", "end", "n - 1", "mod(t, n) + 1", *own)

    def part(self, _):
        """Indices that suit rows, columns, or the cells of any vector."""
        return self.pick(
            *[":", "1:2:end", "2:end", "1:end-1", "end:-1:1", "[2 1]", "[1 1 2]", "[end; 1]"],
            *["2:1", "end:-2:1", "[true false]", "[2:end 1]", "1", "end"],
        )

    def name(self, _):
        return self.pick(*MATRICES)

    def row_name(self, _):
        return self.pick(*ROWS)

    def scalar_name(self, _):
        return self.pick(*SCALARS)

    def free_name(self, _):
        return self.pick(*FREE)

    def sign(self, _):
        return self.pick("<", "<=", ">", ">=", "==", "~=")

    def scalar(self, depth):
        return self.fill(
            depth,
            *["«scalar_name»", "«name»(«row_index», «col_index»)", "«row_name»(«col_index»)"],
            *["«name»(«row_index»)", "(«scalar» + «number»)", "(«scalar» - «scalar»)"],
            *["mod(«scalar» * «scalar», 9)", "mod(sum(sum(«matrix»)), 13)", "max(«row»)"],
            *["mod(s + nnz(«mask»), 7)", "mod(t + numel(«free»), 7)", "(s + depth(«scalar»))"],
            *["mod(sum(A(«mask»)), 11)", "min(«matrix», [], 'all')", "mod(«row» * «row»', 5)"],
            *["f(«scalar», «number»)", "(t + «truth»)", "floor(«scalar» / 2)"],
            "mod(sum(«free_name»(:)), 7)",
        )

    def row(self, depth):
        return self.fill(
            depth,
            *["«row_name»", "«name»(«row_index», :)", "(«row» + «scalar»)", "(«row» - «row»)"],
            *["mod(sum(«matrix», 1), 9)", "max(«matrix»)", "«row_name»(end:-1:1)"],
            *["«row_name»([2:n 1])", "«row_name»(mod(«row», n) + 1)", "(u + any(«mask»))"],
            *["circshift(«row», «number»)", "[«row_name»(2:end), «scalar»]", "(v - (1:n))"],
            *["poke(«row», «scalar»)", "mod(«name»(:, 1)' * «matrix», 7)", "(u .* all(«mask»))"],
        )

    def matrix(self, depth):
        return self.fill(
            depth,
            *["«name»", "«name»", "(«matrix» + «matrix»)", "(«matrix» - «row»)"],
            *["mod(«matrix» .* «matrix», 7)", "(«matrix» + «scalar»)", "(«matrix» .* «mask»)"],
            *["max(«matrix», «number»)", "-«name»", "abs(«matrix»)", "round(«matrix» / 2)"],
            *["«name»(end:-1:1, :)", "«name»(:, [n 1:n-1])", "«name»(mod(«matrix», m * n) + 1)"],
            *["circshift(«matrix», [«number», «number»])", "repmat(«row», m, 1)"],
            *["reshape(«matrix»', m, n)", "[«name»(2:end, :); «row»]", "f(«matrix», «row»)"],
            *["poke(«matrix», «scalar»)", "(«name» - «name»(:, «col_index»))"],
            *["arrayfun(«kernel», «matrix», «matrix»)", "mod(«matrix» * («matrix»' * A), 5)"],
            *["arrayfun(@(a) a * s - u(mod(a, n) + 1), «matrix»)", "«name»(:, :)"],
        )

    def mask(self, depth):
        return self.fill(
            depth,
            *["L", "(«name» «sign» «number»)", "(«matrix» «sign» «matrix»)", "~«mask»"],
            *["(«mask» & «mask»)", "(«mask» | «row» > 2)", "logical(«matrix»)", "L(end:-1:1, :)"],
            *["(«matrix» «sign» «scalar»)", "(«mask» ~= «mask»)", "isinf(1 ./ «matrix»)"],
        )

    def truth(self, depth):
        return self.fill(
            depth,
            *["(«scalar_name» «sign» «number»)", "L(«row_index»)", "(«scalar» «sign» «scalar»)"],
            *["(«truth» && «truth»)", "(«truth» || «truth»)", "~«truth»", "isempty(«free»)"],
            *["any(any(«mask»))", "all(«row» > -3)", "(length(«free») > 3)"],
            "isequal(«free», «free»)",
        )

    def free(self, depth):
        return self.fill(
            depth,
            *["«free_name»", "«name»(«part», «part»)", "«row_name»(«part»)", "«name»(«part»)"],
            *["«name»(«mask»)", "«row_name»(«row» > 1)", "«free»'", "(«free» + «scalar»)"],
            *["x(x > «number»)", "y(mod(y, 2) == 0)", "(s * 0 + find(«mask»))", "«row»"],
            *["[reshape(«free», 1, []), «row»]", "«name»(«name»(:, 1) > 0, «part»)"],
            *["«name»(«part», «row» < 2)", "mod(sum(«free», 1), 9)", "repmat(«free», 1, 2)"],
            *["poke(«free», «scalar»)", "(s * 0 + find(«free», 2))", "«free_name»(end:-2:1)"],
        )

    def kernel(self, _):
        """A function for arrayfun, whose cells take different ways."""
        name = f"kernel{len(self.kernels)}"
        steps = [
            "if a > b\n r = r + a;\nelseif a == b\n r = -r;\nelse\n b = b - 1;\nend",
            "while r < a && r < 5\n r = r + 2;\n if r == b\n  break\n end\nend",
            "for k = 1:3\n if mod(a + k, 2)\n  continue\n end\n r = r + k;\nend",
            f"if a < {self.small() - 3} || b > 4\n return\nend",
            "for k = 1:mod(a, 3)\n r = r - 1;\nend",
            "k = 0;\nwhile true\n k = k + 1;\n if k > mod(b, 4), break, end\nend\nr = r + k;",
            "switch mod(a, 3)\n case 0\n  r = r + 1;\n case {1, 5}\n  r = b;\nend",
            "k = 0;\nfor k = 1:3\n if k > a, break, end\nend\nr = r + k;",
            "for k = a:-2:min(a, b)\n r = r + depth(2) * k;\nend",
            "r = mod(r * a + (b > 0), 7);",
            "w = a;\nif b > 1\n w = depth(2) - b;\nend\nr = max(r, w);",
            "for k = 1:2\n j = 0;\n while j < mod(a + k, 3)\n  j = j + 1;\n  r = r + k;\n end\nend",
        ]
        body = "\n".join(self.random.sample(steps, self.random.randint(1, 3)))
        self.kernels.append(f"function r = {name}(a, b)\nr = a - b;\n{body}\nend\n")
        return f"@{name}"

    # Statements

    def assignment(self):
        a, b, x = self.name(0), self.name(0), self.free_name(0)
        part, other = self.part(0), self.part(0)
        mask = self.mask(self.pick(0, 1))
        return self.fill(
            self.pick(1, 2, 2, 3),
            *[f"{a} = mod(«matrix», 17) - 5;", f"{a} = {b};", "L = «mask»;", "u = v;"],
            *["«row_name» = mod(«row», 13) - 3;", "«scalar_name» = mod(«scalar», 11);"],
            *[
                f"{a}(«row_index», «col_index») = mod(«scalar», 9);",
                f"{a}(«row_index») = «number»;",
            ],
            *[f"{a}(«row_index», :) = mod(«row», 9);", f"{a}(:, «col_index») = {b}(:, 1);"],
            *[f"{a}({part}, {other}) = mod({b}({part}, {other}) + «scalar», 9);"] * 2,
            *[f"{a}({part}, {other}) = «number»;", f"{a}({part}) = -{b}({part});"],
            *[f"{a}(2:end, :) = {b}(1:end-1, :);", f"{a}(:, end:-1:1) = {b};", f"{a}(:) = {b}';"],
            f"{a}(2:end-1, 2:end-1) = mod({b}(1:end-2, 2:end-1) + {a}(2:end-1, 3:end), 9);",
            *[f"{a}({mask}) = mod(«scalar», 9);", f"{a}({mask}) = mod({b}({mask}) * 2 + s, 9);"],
            *[f"{a}({mask}) = mod(1:nnz({mask}), 5);", f"{a}(mod(«row», m * n) + 1) = v;"],
            *[f"«row_name»({part}) = «row_name»({part});", "«row_name»(«row» > 0) = «number»;"],
            *[f"L({part}, {other}) = «truth»;", f"L({mask}) = false;", f"{a}(L(:, 1), :) = t;"],
            *[f"{x} = mod(«free», 9);", f"{x} = «free_name»;", f"{x} = {a};", f"{x} = {a}(L);"],
            *[f"{x} = {x}(:)'; {x}(end + 1) = «scalar»;", f"{x}(end + 1, end + 2) = «scalar»;"],
            *[
                f"{x} = {self.kind}([]); {x}(end + 1, :) = «row»;",
                f"{x} = {self.kind}([]); {x}(3) = t;",
            ],
            *[f"{x} = {x}(:); {x}(end + 2) = «scalar»;", f"{x}(end + 1, :) = «scalar»;"],
            *[f"{x}(:, end + 1) = «scalar»;", f"{x}(1:2, 2:3) = {a}(1:2, 1:2);"],
            *[f"{x} = {x}(:)'; {x}({x} > 2) = [];", f"{x}(1:2:end, :) = [];"],
            *[f"{x} = {a}; {x}(:, «col_index») = [];", f"{x} = [{x}(:); {a}(«mask»)];"],
            *[f"{x} = u; {x}([n + 2, 1]) = [s t];", f"{x}({x} < 1) = «number»;"],
            *[f"[{a}, {b}] = split(«name», «matrix»);", "[~, «row_name»] = split(u, «row»);"],
            *[f"[{a}, {b}] = deal({b}, {a});", f"[u(1), {a}(end)] = split(s, «scalar»);"],
            *["f = @(a, b) mod(a + b + «name»(2), 6);", "fprintf('%d,', mod(«free», 9) + 0);"],
        )

    def block(self, count, depth):
        return [line for _ in range(count) for line in self.statement(depth)]

    def body(self, depth):
        return ["  " + line for line in self.block(self.random.randint(1, 4), depth + 1)]

    def loop(self, depth):
        self.loops += 1
        k = f"k{self.loops}"
        values = self.pick(
            "1:3", "4:-2:0", "1:7", "[3 1 2]", "double(u(1:2))", "1:mod(double(s), 3)"
        )
        head = self.pick(
            *[[f"for {k} = {values}"]] * 2,
            [f"{k} = 0;", f"while {k} < 4 && ({k} < 1 || {self.truth(1)})", f"  {k} = {k} + 1;"],
        )
        self.counters.append(k)
        body = self.body(depth)
        self.counters.pop()
        return [*head, "  if numel(x) + numel(y) > 9 * m * n, x = u; y = s; end", *body, "end"]

    def statement(self, depth):
        chance = self.random.random() if depth < 3 else 1
        if chance < 0.14 and len(self.counters) < 2:
            return self.loop(depth)
        if chance < 0.24:
            lines = [f"if {self.pick(self.truth, self.truth, self.mask)(2)}", *self.body(depth)]
            for word in self.pick([], ["else"], [f"elseif {self.truth(1)}", "else"]):
                lines += [word, *self.body(depth)]
            return [*lines, "end"]
        if chance < 0.3 and self.counters:
            return [f"if {self.truth(1)}, {self.pick('break', 'continue')}, end"]
        return [self.assignment()]
