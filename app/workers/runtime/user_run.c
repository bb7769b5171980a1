/* Runs a user's kernel in place of a job's steps. Each buffer that the kernel gets lies between two
 * guard zones, which a launch with poison fills before and reads back after. */
#include "core/dtype.h"
#include "runtime/runner.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_GUARD = 256 << 10, MOST_GUARD = 8 << 20 };

static int64_t bytes_of(const ga_runner *runner, int32_t buffer)
{
    return runner->plan.buffers[buffer].bytes;
}

static int64_t guard_of(const ga_runner *runner, int32_t buffer)
{
    return ga_min(MOST_GUARD, (bytes_of(runner, buffer) / 8 / LEAST_GUARD + 1) * LEAST_GUARD);
}

/* NULL for a leaf that the kernel does not get. */
static char *cells_of(const ga_runner *runner, int32_t buffer)
{
    char *block = runner->layout.blocks[buffer].data;
    return block ? block + guard_of(runner, buffer) : NULL;
}

static ga_status copy(ga_runner *runner, void *host, void *device, int64_t bytes)
{
    const ga_tensor cells = ga_tensor_dense((ga_shape){1, bytes, GA_UINT8}, host);
    return runner->backend->copy(runner->context, &cells, device, runner->error);
}

/* A copy that is no part of the timings. */
static ga_status copy_aside(ga_runner *runner, ga_phase phase, void *host, void *device,
                            int64_t bytes)
{
    runner->backend->begin(runner->context, phase, GA_ONLY_LANE);
    const ga_status status = copy(runner, host, device, bytes);
    runner->backend->end(runner->context);
    GA_TRY(runner->backend->finish(runner->context, &(ga_outcome){0}, runner->error));
    return status;
}

static void fill_with_guard(uint32_t *words, int64_t bytes, int32_t buffer)
{
    for (int64_t i = 0; i < bytes / 4; i++)
        words[i] = GA_GUARD_WORD + (uint32_t)buffer % 256;
}

static ga_status fill_guards(ga_runner *runner, int32_t buffer, uint32_t *scratch)
{
    const int64_t guard = guard_of(runner, buffer);
    char *cells = cells_of(runner, buffer);
    fill_with_guard(scratch, guard, buffer);
    GA_TRY(copy_aside(runner, GA_UPLOAD, scratch, cells - guard, guard));
    return copy_aside(runner, GA_UPLOAD, scratch, cells + bytes_of(runner, buffer), guard);
}

static ga_status for_each_buffer(ga_runner *runner,
                                 ga_status (*work)(ga_runner *, int32_t, uint32_t *scratch))
{
    uint32_t *scratch = malloc((size_t)2 * MOST_GUARD);
    ga_status status = scratch ? GA_OK : ga_fail_memory(runner->error, 2 * MOST_GUARD);
    for (int32_t i = 0; i <= runner->plan.leaf_count && status == GA_OK; i++)
        status = cells_of(runner, i) ? work(runner, i, scratch) : GA_OK;
    free(scratch);
    return status;
}

static bool fits_the_job(const ga_runner *runner, const ga_user_launch *launch)
{
    const int32_t result = runner->plan.leaf_count;
    for (int32_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].buffer > result)
            return false;
    return launch->start < 0 ||
           (launch->start < result && bytes_of(runner, launch->start) == bytes_of(runner, result));
}

ga_status ga_user_set_up(ga_runner *runner)
{
    const ga_user_launch *launch = runner->settings->user_launch;
    const int32_t result = runner->plan.leaf_count;
    if (!runner->backend->lab || !fits_the_job(runner, launch))
        return ga_fail(runner->error, GA_BAD_INPUT, "This device cannot run that kernel.");
    GA_TRY(runner->backend->lab->load(runner->context, launch, runner->settings->poison,
                                      runner->error));
    ga_block *blocks = runner->layout.blocks = calloc((size_t)result + 1, sizeof *blocks);
    if (!blocks)
        return ga_fail_memory(runner->error, (size_t)result * sizeof *blocks);
    runner->layout.count = result + 1;
    for (int32_t i = 0; i <= launch->argument_count; i++) {
        const int32_t buffer = i < launch->argument_count ? launch->arguments[i].buffer : result;
        if (buffer != GA_NO_BUFFER)
            blocks[buffer].bytes = bytes_of(runner, buffer) + 2 * guard_of(runner, buffer);
    }
    GA_TRY(ga_pool_reserve(runner->pool, blocks, result + 1, runner->error));
    ga_mappings_pin(runner->mappings, false);
    return runner->settings->poison ? for_each_buffer(runner, fill_guards) : GA_OK;
}

/* Every pass needs the result as it was before the first. */
static ga_status upload(ga_runner *runner, bool with_inputs)
{
    const int32_t result = runner->plan.leaf_count;
    const int32_t start = runner->settings->user_launch->start;
    ga_status status = GA_OK;
    if (start < 0)
        runner->backend->lab->fill(runner->context, cells_of(runner, result),
                                   bytes_of(runner, result), start == GA_START_ZEROED ? 0 : 0xFF);
    runner->backend->begin(runner->context, GA_UPLOAD, GA_ONLY_LANE);
    if (start >= 0)
        status =
            copy(runner, runner->host[start], cells_of(runner, result), bytes_of(runner, result));
    for (int32_t i = 0; with_inputs && i < result && status == GA_OK; i++)
        if (cells_of(runner, i))
            status = copy(runner, runner->host[i], cells_of(runner, i), bytes_of(runner, i));
    runner->backend->end(runner->context);
    return status;
}

static ga_status launch_and_wait(ga_runner *runner)
{
    ga_user_launch *launch = runner->settings->user_launch;
    void *pointers[GA_MAX_PARAMETERS];
    void *arguments[GA_MAX_PARAMETERS];
    for (int32_t i = 0; i < launch->argument_count; i++) {
        const int32_t buffer = launch->arguments[i].buffer;
        pointers[i] = buffer == GA_NO_BUFFER ? NULL : cells_of(runner, buffer);
        arguments[i] = pointers[i] ? (void *)&pointers[i] : &launch->arguments[i].bits;
    }
    const ga_lab_backend *lab = runner->backend->lab;
    runner->backend->begin(runner->context, GA_KERNEL, GA_ONLY_LANE);
    const ga_status status = lab->launch(runner->context, launch, arguments, runner->error);
    runner->backend->end(runner->context);
    return status == GA_OK ? lab->await(runner->context, launch->limit_ms, runner->error) : status;
}

ga_status ga_user_pass(ga_runner *runner, bool with_transfers, bool cold_cache)
{
    const ga_backend *backend = runner->backend;
    const int32_t result = runner->plan.leaf_count;
    ga_status status = upload(runner, with_transfers);
    if (runner->settings->poison)
        backend->lab->poison_shared_memory(runner->context);
    if (cold_cache)
        backend->clear_cache(runner->context);
    if (status == GA_OK)
        status = launch_and_wait(runner);
    if (status == GA_DEVICE_FAILED) /* the kernel may still be running: waiting would hang */
        return status;
    if (status == GA_OK && with_transfers) {
        backend->begin(runner->context, GA_DOWNLOAD, GA_ONLY_LANE);
        status =
            copy(runner, runner->host[result], cells_of(runner, result), bytes_of(runner, result));
        backend->end(runner->context);
    }
    const ga_status finished =
        backend->finish(runner->context, &runner->outcome, status == GA_OK ? runner->error : NULL);
    memcpy(runner->outcome.grid, runner->settings->user_launch->grid, sizeof runner->outcome.grid);
    memcpy(runner->outcome.block, runner->settings->user_launch->block,
           sizeof runner->outcome.block);
    runner->tiles = 1;
    return status == GA_OK ? finished : status;
}

static int64_t cell_size_of(const ga_graph *graph, int32_t buffer)
{
    const ga_node *node = graph->nodes;
    while (node < ga_graph_result(graph) &&
           (node->kind != GA_NODE_LEAF || node->leaf.index != buffer))
        node++;
    return (int64_t)ga_dtype_size(node->shape.dtype);
}

/* Counts the cells of a stretch of a buffer that are not as `expected`. */
static ga_status find_damage(ga_runner *runner, int64_t offset, int64_t bytes, const char *expected,
                             char *scratch, ga_damage *damage)
{
    GA_TRY(
        copy_aside(runner, GA_DOWNLOAD, scratch, cells_of(runner, damage->buffer) + offset, bytes));
    if (memcmp(scratch, expected, (size_t)bytes) == 0)
        return GA_OK;
    const int64_t size = cell_size_of(runner->graph, damage->buffer);
    for (int64_t at = 0; at < bytes; at += size)
        if (memcmp(scratch + at, expected + at, (size_t)size) != 0 && damage->count++ == 0)
            damage->first = (offset + at) / size;
    return GA_OK;
}

static ga_status inspect_buffer(ga_runner *runner, int32_t buffer, uint32_t *scratch)
{
    const int64_t guard = guard_of(runner, buffer);
    const int64_t bytes = bytes_of(runner, buffer);
    char *copy = (char *)scratch + MOST_GUARD;
    ga_damage stray = {.buffer = buffer};
    ga_damage changed = {.buffer = buffer};
    fill_with_guard(scratch, guard, buffer);
    GA_TRY(find_damage(runner, bytes, guard, (char *)scratch, copy, &stray));
    GA_TRY(find_damage(runner, -guard, guard, (char *)scratch, copy, &stray));
    for (int64_t at = 0; buffer < runner->plan.leaf_count && at < bytes; at += MOST_GUARD)
        GA_TRY(find_damage(runner, at, ga_min(MOST_GUARD, bytes - at),
                           (char *)runner->host[buffer] + at, copy, &changed));
    if (stray.count > 0)
        runner->inspection->stray = stray;
    if (changed.count > 0)
        runner->inspection->changed = changed;
    return GA_OK;
}

ga_status ga_user_inspect(ga_runner *runner)
{
    return for_each_buffer(runner, inspect_buffer);
}
