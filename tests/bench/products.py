"""The ladder of float32 products: speed, and error against a float64 product."""

import cupy as cp
import numpy as np
import torch
from device_clock import device_ms
from measuring import BUDGET_MS, GPU, Setting, print_heading, print_row

VARIANTS = ["naive", "tiled", "register", "cublas", "tf32", "split"]


def report(setting: Setting) -> None:
    n = setting.size
    normal = [setting.inputs("float32")[name] for name in "AB"]
    positive = [np.random.default_rng(seed).random((n, n), np.float32) for seed in (2, 3)]
    inputs = [
        {name: setting.library.matrix(array) for name, array in zip("AB", pair, strict=True)}
        for pair in (normal, positive)
    ]
    exact = [cp.asarray(a, cp.float64) @ cp.asarray(b, cp.float64) for a, b in (normal, positive)]
    a, b = (torch.from_numpy(array).cuda() for array in normal)
    torch_ms = device_ms(lambda: a @ b)
    print_heading(
        f"float32 product (PyTorch takes {torch_ms:.1f} ms)",
        *("Variant", "ms", "TFLOP/s", "PyTorch ÷ this", "Error, normal", "Error, [0,1)"),
    )
    for variant in VARIANTS:
        errors = []
        for matrices, product in zip(inputs, exact, strict=True):
            run = setting.library.run("A * B", matrices, f"{GPU}@{variant}")
            difference = cp.asarray(run.result.view()) - product
            errors.append(f"{float(cp.linalg.norm(difference) / cp.linalg.norm(product)):.1e}")
        run = setting.library.run("A * B", inputs[0], f"{GPU}@{variant}", measure_ms=BUDGET_MS)
        ms = run.record.kernel.median
        print_row(f"`{run.variant}`", ms, 2 * n**3 / ms / 1e9, f"{torch_ms / ms:.2f}", *errors)
