"""Products: the ladder of float32 variants, then other shapes and types beside the peers."""

from typing import Any, NamedTuple

import cupy as cp
import numpy as np
import torch
from device_clock import device_ms
from measuring import BUDGET_MS, GPU, Setting, print_heading, print_row

VARIANTS = ["naive", "tiled", "register", "cublas", "tf32", "split"]


class Product(NamedTuple):
    """Of rows×inner and inner×cols. A factor with a quote lies transposed."""

    rows: int
    inner: int
    cols: int
    dtype: str = "float32"
    expression: str = "A * B"


LARGE = [
    Product(2048, 2048, 2048),
    Product(512, 32768, 512),
    Product(32768, 512, 512),
    Product(4096, 512, 4096),
    Product(16384, 768, 3072),
    Product(2049, 2051, 2053),
    Product(701, 20011, 613, expression="A' * B"),
    Product(513, 32771, 513),
    Product(5003, 1709, 1013, expression="A * B'"),
    Product(2048, 2048, 2048, "complex64"),
    Product(517, 32771, 523, "complex64", "A' * B"),
    Product(4096, 8192, 4096, expression="A' * A"),
    Product(4096, 8192, 4096, "float64", "A' * A"),
    Product(4096, 4096, 4096, "complex64", "A * A'"),
    Product(4096, 4096, 4096, "complex128", "A' * A"),
]


def drawn(seed: int, count: int) -> list[Product]:
    """Each size is 1 at times, which gives the products with vectors."""
    random = np.random.default_rng(seed)
    products: list[Product] = []
    while len(products) < count:
        m, k, n = (max(1, int(10 ** random.uniform(-1.5, 7.5))) for _ in range(3))
        if 1e4 <= m * k + k * n + m * n <= 4e7 and m * k * n <= 1e10:
            dtype = str(random.choice(["float32", "float64"]))
            products.append(
                Product(m, k, n, dtype, str(random.choice(["A * B", "A' * B", "A * B'"])))
            )
    return products


def factors_of(product: Product) -> tuple[dict[str, Any], list[Any]]:
    """The named inputs as they lie on the device, and the two factors as views of them."""
    dtype = getattr(torch, product.dtype)
    shapes = (product.rows, product.inner), (product.inner, product.cols)
    inputs: dict[str, Any] = {}
    factors = []
    for term, shape in zip(product.expression.split(" * "), shapes, strict=True):
        is_turned = term.endswith("'")
        fresh = torch.randn(shape[::-1] if is_turned else shape, dtype=dtype, device="cuda")
        matrix = inputs.setdefault(term[0], fresh)
        factors.append(matrix.mH if is_turned else matrix)
    return inputs, factors


def race(setting: Setting, product: Product, device: str = GPU) -> None:
    inputs, (a, b) = factors_of(product)
    arrays = {name: matrix.cpu().numpy() for name, matrix in inputs.items()}
    run = setting.library.run(product.expression, arrays, device, measure_ms=BUDGET_MS / 6)
    left, right = (cp.asarray(factor.resolve_conj()) for factor in (a, b))
    peers = device_ms(lambda: a @ b), device_ms(lambda: left @ right)
    wide = torch.complex128 if a.is_complex() else torch.float64
    exact = a.to(wide) @ b.to(wide)
    results = torch.from_numpy(run.result.view()).cuda(), a @ b
    ms = run.record.kernel.median
    print_row(
        f"`{product.expression}`, {product.rows}×{product.inner}×{product.cols} {product.dtype}",
        *(f"`{run.variant}`", ms, *peers, f"{min(peers) / ms:.2f}"),
        *(f"{float((result - exact).norm() / exact.norm()):.1e}" for result in results),
    )


def report(setting: Setting) -> None:
    report_ladder(setting)
    for title, products in ("Large products", LARGE), ("Products of drawn shapes", drawn(1, 30)):
        print_heading(
            f"{title} (ms; rows×inner×columns)",
            *("Work", "Variant", "gpuarith", "PyTorch", "CuPy", "Best peer ÷ gpuarith"),
            *("Error", "PyTorch's error"),
        )
        for product in products:
            race(setting, product)


def report_ladder(setting: Setting) -> None:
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
