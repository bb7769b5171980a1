/* Loops that show the most that the processor can move and compute, on all its threads. */
#include "cpu/cpu.h"
#include "platform/processor.h"
#include "platform/threads.h"

#include <math.h>
#include <string.h>

enum {
    SLICE_BYTES = 16 << 20,
    LEAST_BYTES = 128 << 20,
    MOST_BYTES = 1 << 30,
    CHAIN_VECTORS = 12, /* more than two units' latency, and fewer than AVX2's registers */
    WIDEST_VECTOR = 64,
    CHAIN_ROUNDS = 8192
};
#define CHAIN_MS 4.0

#define CHAINS float32_chains
#define REAL float
#define MULTIPLY_ADD fmaf
#include "cpu/probe_chains.inc"

#define CHAINS float64_chains
#define REAL double
#define MULTIPLY_ADD fma
#include "cpu/probe_chains.inc"

#define CHAINS int32_chains
#define REAL uint32_t
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#include "cpu/probe_chains.inc"

static inline __attribute__((always_inline)) double chains(ga_probe probe, size_t vector_bytes,
                                                           bool has_fma)
{
    if (probe == GA_PROBE_INT32)
        return int32_chains(vector_bytes, has_fma);
    return probe == GA_PROBE_FLOAT32 ? float32_chains(vector_bytes, has_fma)
                                     : float64_chains(vector_bytes, has_fma);
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) static double avx512_chains(ga_probe probe)
{
    return chains(probe, 64, true);
}

__attribute__((target("avx2,fma"))) static double avx2_chains(ga_probe probe)
{
    return chains(probe, 32, true);
}
#endif

static double widest_chains(ga_probe probe)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return avx512_chains(probe);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return avx2_chains(probe);
#endif
#ifdef FP_FAST_FMA
    return chains(probe, 16, true);
#else
    return chains(probe, 16, false);
#endif
}

/* All threads stop together, so that none waits for a slower one. */
static double compute(const ga_context *context, ga_probe probe)
{
    const double deadline = ga_now_ms() + CHAIN_MS;
    double operations = 0;
#pragma omp parallel num_threads(context->threads) reduction(+ : operations)
    do
        operations += widest_chains(probe);
    while (ga_now_ms() < deadline);
    return operations;
}

/* Several streams at once keep more of the memory's lines in flight than one does. */
GA_FOR_EACH_ISA static uint64_t read_slice(const uint64_t *words)
{
    const size_t quarter = SLICE_BYTES / sizeof *words / 4;
    uint64_t sum = 0;
    for (size_t i = 0; i < quarter; i++)
        sum += words[i] + words[quarter + i] + words[2 * quarter + i] + words[3 * quarter + i];
    return sum;
}

static double stream(const ga_context *context, ga_probe probe, char *block, int64_t bytes)
{
#pragma omp parallel for schedule(static) num_threads(context->threads)
    for (int64_t i = 0; i < bytes / SLICE_BYTES; i++) {
        char *slice = block + i * SLICE_BYTES;
        if (probe == GA_PROBE_FILL)
            memset(slice, 1, SLICE_BYTES);
        else if (probe == GA_PROBE_COPY)
            memcpy(slice, slice + SLICE_BYTES / 2, SLICE_BYTES / 2);
        else
            *(uint64_t *)slice = read_slice((const uint64_t *)slice);
    }
    return (double)bytes;
}

/* Four times the cache, within bounds, and the same number of slices for every thread. */
int64_t ga_cpu_probe_bytes(ga_context *context)
{
    const int64_t wanted = ga_min(ga_max(4 * ga_processor_cache_bytes(), LEAST_BYTES), MOST_BYTES);
    const int64_t round = (int64_t)context->threads * SLICE_BYTES;
    return ga_ceil_div(wanted, round) * round;
}

double ga_cpu_probe(ga_context *context, ga_probe probe, void *block, int64_t bytes)
{
    return probe <= GA_PROBE_COPY ? stream(context, probe, block, bytes) : compute(context, probe);
}
