/* The lab's occupancy, against the toolkit's own calculator. That knows how registers and shared
 * memory are dealt out, and how many blocks fit; the sizes that a device would report are here. */
#include "lab/plan/occupancy.h"

#include <cuda_occupancy.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { KIB = 1024 };

typedef struct chip {
    int32_t architecture, threads, shared_kib, block_shared_kib;
} chip;

static const chip chips[] = {
    {50, 2048, 64, 48},    {52, 2048, 96, 48},    {60, 2048, 64, 48},    {61, 2048, 96, 48},
    {70, 2048, 96, 96},    {72, 2048, 96, 96},    {75, 1024, 64, 64},    {80, 2048, 164, 163},
    {86, 1536, 100, 99},   {87, 1536, 164, 163},  {88, 1536, 100, 99},   {89, 1536, 100, 99},
    {90, 2048, 228, 227},  {100, 2048, 228, 227}, {101, 1536, 228, 227}, {103, 2048, 228, 227},
    {110, 1536, 228, 227}, {120, 1536, 100, 99},  {121, 1536, 100, 99}};

static cudaOccError calculate(const chip *c, int threads, int registers, int shared,
                              cudaOccResult *result)
{
    const cudaOccDeviceProp device = {.computeMajor = c->architecture / 10,
                                      .computeMinor = c->architecture % 10,
                                      .maxThreadsPerBlock = 1024,
                                      .maxThreadsPerMultiprocessor = c->threads,
                                      .regsPerBlock = 64 * KIB,
                                      .regsPerMultiprocessor = 64 * KIB,
                                      .warpSize = 32,
                                      .sharedMemPerBlock = (size_t)48 * KIB,
                                      .sharedMemPerMultiprocessor = (size_t)c->shared_kib * KIB,
                                      .numSms = 1,
                                      .sharedMemPerBlockOptin = (size_t)c->block_shared_kib * KIB,
                                      .reservedSharedMemPerBlock = c->architecture >= 80 ? KIB : 0};
    const cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                          .numRegs = registers,
                                          .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                          .maxDynamicSharedSizeBytes = (size_t)shared,
                                          .numBlockBarriers = 1};
    const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    return cudaOccMaxActiveBlocksPerMultiprocessor(result, &device, &kernel, &state, threads,
                                                   (size_t)shared);
}

static void compare(const chip *c, int threads, int registers, int shared)
{
    static const unsigned factors[GA_RESOURCE_COUNT] = {
        OCC_LIMIT_WARPS, OCC_LIMIT_BLOCKS, OCC_LIMIT_REGISTERS, OCC_LIMIT_SHARED_MEMORY};
    cudaOccResult theirs = {0};
    assert_int_equal(calculate(c, threads, registers, shared, &theirs), CUDA_OCC_SUCCESS);
    const ga_occupancy ours = ga_occupancy_of(c->architecture, threads, registers, shared);
    const int32_t *allowed = ours.blocks_allowed;
    if (ours.blocks != theirs.activeBlocksPerMultiprocessor ||
        !(theirs.limitingFactors & factors[ours.limit]) ||
        allowed[GA_RESOURCE_WARPS] != theirs.blockLimitWarps ||
        allowed[GA_RESOURCE_BLOCKS] != theirs.blockLimitBlocks ||
        allowed[GA_RESOURCE_REGISTERS] != theirs.blockLimitRegs ||
        (shared > 0 && allowed[GA_RESOURCE_SHARED_MEMORY] != theirs.blockLimitSharedMem) ||
        (threads <= ga_threads_for_registers(registers)) != (theirs.blockLimitRegs > 0))
        fail_msg("sm_%d, %d threads, %d registers, %d bytes: %s The toolkit allows %d, %d, %d and "
                 "%d blocks.",
                 c->architecture, threads, registers, shared, ours.sentence, theirs.blockLimitWarps,
                 theirs.blockLimitBlocks, theirs.blockLimitRegs, theirs.blockLimitSharedMem);
}

static void compare_chip(const chip *c)
{
    for (int threads = 1; threads <= 1024; threads += threads % 32 == 0 ? 1 : 31)
        for (int registers = 1; registers <= 255; registers++)
            compare(c, threads, registers, registers % 4 * 5000);
    const int most = ga_most_shared_bytes(c->architecture);
    for (int shared = 0; shared <= most; shared += shared % 128 == 0 ? 1 : 127)
        for (int threads = 32; threads <= 1024; threads *= 2)
            compare(c, threads, 40, shared);
    cudaOccResult beyond = {0};
    assert_int_equal(calculate(c, 32, 16, most + 1, &beyond), CUDA_OCC_SUCCESS);
    assert_int_equal(beyond.activeBlocksPerMultiprocessor, 0);
    assert_int_equal(most, c->block_shared_kib * KIB);
}

static void occupancy_is_the_toolkits(void **state)
{
    (void)state;
    for (const chip *c = chips; c < chips + sizeof chips / sizeof *chips; c++)
        if (c->architecture <= 90 || /* an older toolkit does not know the later ones */
            calculate(c, 32, 16, 0, &(cudaOccResult){0}) != CUDA_OCC_ERROR_UNKNOWN_DEVICE)
            compare_chip(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(occupancy_is_the_toolkits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
