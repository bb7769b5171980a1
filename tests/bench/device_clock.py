"""Times a peer's GPU work as the gpuarith worker times its own: CUDA events, and before each
sample a kernel that reads a buffer of twice the size of L2."""

from collections.abc import Callable

import cupy as cp
from measuring import median_of

# More passes than the worker makes, to hide Python's slower launches. The cache ends up the same.
PASSES = 8
FILLER = cp.zeros(2 * cp.cuda.Device().attributes["L2CacheSize"] // 4, cp.uint32)
READ_THROUGH = cp.RawKernel(
    """extern "C" __global__ void read_through(uint4 *filler, size_t count) {
        const size_t i = (blockIdx.x * size_t(blockDim.x) + threadIdx.x) % count;
        const uint4 value = __ldcg(filler + i);
        if (value.x | value.y | value.z | value.w) filler[i] = uint4{};
    }""",
    "read_through",
)


def device_ms(work: Callable[[], object], most: int = 50) -> float:
    """CuPy and PyTorch both work on the default stream, where these events are recorded."""
    start, stop = cp.cuda.Event(), cp.cuda.Event()
    count = FILLER.size // 4

    def sample() -> float:
        READ_THROUGH((PASSES * count // 256,), (256,), (FILLER, cp.uint64(count)))
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(cp.cuda.get_elapsed_time(start, stop))

    return median_of(sample, most)
