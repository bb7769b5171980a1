"""The peaks that the workers measure, beside the best that PyTorch and NumPy reach."""

import numpy as np
import torch
from device_clock import device_ms
from gpuarith_api import Library
from measuring import GPU, Setting, print_heading, print_row, wall_ms

# The device and the type of a product, and the type in which the peer multiplies.
CASES = [
    (f"{GPU}@cublas", "float32", "float32"),
    (f"{GPU}@tf32", "float32", "tf32"),
    (f"{GPU}@split", "float32", "float16"),
    (f"{GPU}@cublas", "float64", "float64"),
    (f"{GPU}@register", "float64", ""),
    (f"{GPU}@register", "int32", ""),
    ("cpu", "float32", "float32"),
    ("cpu", "float64", "float64"),
]


def peer_gflops(device: str, dtype: str, n: int) -> float:
    if device == "cpu":
        a = np.random.default_rng(1).random((n // 2, n // 2), np.dtype(dtype))
        return 2 * len(a) ** 3 / wall_ms(lambda: a @ a) / 1e6
    torch.backends.cuda.matmul.allow_tf32 = dtype == "tf32"
    t = torch.randn(n, n, device="cuda", dtype=getattr(torch, dtype.replace("tf", "float")))
    ms = device_ms(lambda: t @ t)
    torch.backends.cuda.matmul.allow_tf32 = False
    return 2 * n**3 / ms / 1e6 / (3 if dtype == "float16" else 1)


def peer_gb_per_s(device: str, n: int) -> float:
    source = torch.randn(2 * n, n, device="cpu" if device == "cpu" else "cuda")
    copy = torch.empty_like(source)
    clock = wall_ms if device == "cpu" else device_ms
    return float(2 * source.nbytes / clock(lambda: copy.copy_(source)) / 1e6)


def report(setting: Setting) -> None:
    library = Library(setting.bin)  # whose workers have measured nothing yet
    # All before the peers run, whose idle threads spin for a while and would lower the CPU's peaks.
    sums = {
        device: library.run("ones(256) + 1", {}, device, measure_ms=30).record
        for device in (GPU, "cpu")
    }
    products = [
        library.run("rand(512) * rand(512)", {}, device, dtype=dtype, measure_ms=30).record
        for device, dtype, _ in CASES
    ]
    print_heading("Measured peaks", "Device", "Peak", "gpuarith", "Peer")
    for device, record in sums.items():
        print_row(device, "GB/s", record.peak_gb_per_s, peer_gb_per_s(device, setting.size))
    for (device, _, peer_dtype), record in zip(CASES, products, strict=True):
        print_row(
            record.device.decode(),
            f"{record.peak_arithmetic.decode()} TFLOP/s",
            record.peak_gflop_per_s / 1e3,
            peer_gflops(device, peer_dtype, setting.size) / 1e3 if peer_dtype else None,
        )
