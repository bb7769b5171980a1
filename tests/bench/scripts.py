"""Whole programs on the GPU, beside CuPy, PyTorch and torch.compile, and the wait after an edit."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy as cp
import numpy as np
import torch
from gpuarith_api import Array
from measuring import BUDGET_MS, GPU, Setting, print_heading, print_row, wall_ms
from programs import Module, Program, Wrap, agree, all_programs

# Each edit changes a kernel, in a way that no earlier run has left in the cache.
EDITED = """n = 1024; dt = 0.1;
[x, y] = meshgrid(linspace(-1, 1, n));
u = exp(-20 * (x.^2 + y.^2));
v = 0 * u;
i = 2:n-1;
energy = zeros(1, 20);
for k = 1:20
    force = u(i-1, i) + u(i+1, i) + u(i, i-1) + u(i, i+1) - 4 * u(i, i);
    v(i, i) = v(i, i) + dt * (force - {edit});
    u = u + dt * v;
    u(abs(u) > 2) = 0;
    energy(k) = sum(u(:).^2 + v(:).^2);
    if energy(k) > 1e9
        break
    end
end
spread = sqrt(mean((u(:) - mean(u(:))).^2));
R = (u - min(u(:))) / (max(u(:)) - min(u(:)));
R = R .* (R > 0.1) / spread;
R = R(1:8:end, 1:8:end);"""


def peer_ms(
    program: Program, inputs: dict[str, Array], own: Array, xp: Module, wrap: Wrap
) -> float:
    to_device: Callable[[Array], Any] = cp.asarray if xp is cp else lambda a: torch.tensor(a).cuda()
    arrays = [to_device(array) for array in inputs.values()]
    work = program.python(xp, wrap)
    if not agree(own, cp.asnumpy(cp.asarray(work(*arrays)))):
        raise SystemExit(f"{program.name}: {xp.__name__} has another result")

    def waited() -> None:
        work(*arrays)
        cp.cuda.Device().synchronize()

    return wall_ms(waited)


def report_edits(setting: Setting) -> None:
    random = np.random.default_rng()
    waits = []
    for _ in range(6):
        edit = "v(i, i)"
        for name in random.choice(["sin", "cos", "tanh", "abs", "real", "floor", "exp"], 5):
            edit = f"{name}(0.5 * {edit})"
        start = time.perf_counter()
        setting.library.run(EDITED.format(edit=edit), {}, GPU, output="R")
        waits.append(time.perf_counter() - start)
    print_heading("From 20 lines to their result, in s", "First run", "After an edit")
    print_row(waits[0], statistics.median(waits[1:]))


def report(setting: Setting) -> None:
    columns = "gpuarith", "CuPy", "PyTorch", "torch.compile", "Lead on eager", "Lead on compiled"
    print_heading("Programs on the GPU, in ms, with their data there", "Program", *columns)
    for dtype in setting.dtypes:
        for program in all_programs(setting.size // 2, dtype):
            inputs = program.inputs()
            run = setting.library.run(program.script, inputs, GPU, measure_ms=BUDGET_MS, output="R")
            own, result = run.record.kernel.median, run.array()
            eager = [peer_ms(program, inputs, result, xp, lambda f: f) for xp in (cp, torch)]
            compiled = None
            if not setting.is_eager:
                torch.compiler.reset()
                compiled = peer_ms(program, inputs, result, torch, torch.compile)
            leads = min(eager) / own, compiled and compiled / own
            print_row(program.name, own, *eager, compiled, *leads)
    report_edits(setting)
