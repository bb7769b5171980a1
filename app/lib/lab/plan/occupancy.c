#include "lab/plan/occupancy.h"

#include "core/dtype.h"
#include "core/error.h"

#include <math.h>

enum { REGISTERS = 64 << 10, REGISTER_UNIT = 256, PARTITIONS = 4, KIB = 1024 };

typedef struct multiprocessor {
    int32_t architecture, warps, blocks, shared_kib;
} multiprocessor;

/* One that is not listed is taken for the nearest below it. */
static multiprocessor multiprocessor_of(int32_t architecture)
{
    static const multiprocessor all[] = {{50, 64, 32, 64},   {52, 64, 32, 96},   {53, 64, 32, 64},
                                         {61, 64, 32, 96},   {62, 64, 32, 64},   {70, 64, 32, 96},
                                         {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},
                                         {87, 48, 16, 164},  {88, 48, 16, 100},  {89, 48, 24, 100},
                                         {90, 64, 32, 228},  {101, 48, 24, 228}, {103, 64, 32, 228},
                                         {110, 48, 24, 228}, {120, 48, 24, 100}};
    size_t i = GA_COUNT(all) - 1;
    while (i > 0 && all[i].architecture > architecture)
        i--;
    return all[i];
}

static int32_t round_up(int32_t value, int32_t unit)
{
    return (int32_t)ga_ceil_div(value, unit) * unit;
}

/* Each partition of a multiprocessor has its own registers. */
static int32_t warps_for_registers(int32_t registers, int32_t partitions)
{
    const int32_t per_warp = round_up((int32_t)ga_max(registers, 1) * GA_WARP, REGISTER_UNIT);
    return REGISTERS / partitions / per_warp * partitions;
}

int32_t ga_threads_for_registers(int32_t registers)
{
    return warps_for_registers(registers, PARTITIONS) * GA_WARP;
}

/* 6.0 alone has two partitions, yet admits only a block that would fit into four. */
static int32_t blocks_for_registers(int32_t architecture, int32_t warps, int32_t registers)
{
    return warps * GA_WARP > ga_threads_for_registers(registers)
               ? 0
               : warps_for_registers(registers, architecture == 60 ? 2 : PARTITIONS) / warps;
}

/* The driver takes this much of every block's shared memory. */
static int32_t reserved_bytes(int32_t architecture)
{
    return architecture >= 80 ? KIB : 0;
}

int32_t ga_most_shared_bytes(int32_t architecture)
{
    return architecture < 70
               ? 48 * KIB
               : multiprocessor_of(architecture).shared_kib * KIB - reserved_bytes(architecture);
}

const char *ga_resource_name(ga_resource resource)
{
    static const char *const names[] = {"warps", "blocks", "registers", "shared memory"};
    return (size_t)resource < GA_COUNT(names) ? names[resource] : NULL;
}

static void describe(ga_occupancy *o, int32_t threads)
{
    static const char *const limits[GA_RESOURCE_COUNT] = {
        "Another block of this size does not fit.",
        "Blocks this small run into the limit on blocks.", "Registers limit it.",
        "Shared memory limits it."};
    GA_PRINT(o->sentence, "Occupancy %d%%: %d of a multiprocessor's %d warps, in %d block%s. %s",
             (int)lround(100.0 * o->warps / o->max_warps), o->warps, o->max_warps, o->blocks,
             o->blocks == 1 ? "" : "s",
             o->warps == o->max_warps ? "Nothing limits it." : limits[o->limit]);
    if (threads % GA_WARP != 0)
        GA_APPEND(o->sentence, " Each block's last warp has only %d of %d threads.",
                  threads % GA_WARP, GA_WARP);
}

ga_occupancy ga_occupancy_of(int32_t architecture, int32_t threads, int32_t registers,
                             int32_t shared_bytes)
{
    const multiprocessor sm = multiprocessor_of(architecture);
    const int32_t warps = (int32_t)ga_ceil_div(threads, GA_WARP);
    const int32_t shared =
        round_up(shared_bytes + reserved_bytes(architecture), architecture >= 80 ? 128 : 256);
    ga_occupancy o = {.max_warps = sm.warps,
                      .blocks_allowed = {sm.warps / warps, sm.blocks,
                                         blocks_for_registers(architecture, warps, registers),
                                         shared_bytes > 0 ? sm.shared_kib * KIB / shared : -1}};
    for (ga_resource r = GA_RESOURCE_WARPS; r < GA_RESOURCE_COUNT; r++)
        if (o.blocks_allowed[r] >= 0 && o.blocks_allowed[r] < o.blocks_allowed[o.limit])
            o.limit = r;
    o.blocks = o.blocks_allowed[o.limit];
    o.warps = o.blocks * warps;
    describe(&o, threads);
    return o;
}
