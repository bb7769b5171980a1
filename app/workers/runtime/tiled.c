#include "core/dtype.h"
#include "core/matrix.h"
#include "runtime/tiling.h"

#include <math.h>

typedef struct stream {
    ga_runner *runner;
    const ga_step *step;
    ga_tiling tiling;
    ga_block blocks[GA_LANES * (GA_MAX_OPERANDS + 2)];
    /* The window that each block holds. One that is needed again is not sent again. */
    const void *held[GA_LANES * (GA_MAX_OPERANDS + 2)];
} stream;

static ga_status upload(stream *s, const ga_step *tile, int lane)
{
    ga_runner *runner = s->runner;
    ga_status status = GA_OK;
    runner->backend->begin(runner->context, GA_UPLOAD, lane);
    for (int32_t i = 0; i < tile->input_count && status == GA_OK; i++) {
        const int32_t block = lane * s->tiling.block_count + i;
        const ga_tensor host = ga_tensor_distinct(tile->in[i]);
        if (s->held[block] != host.data)
            status =
                runner->backend->copy(runner->context, &host, s->blocks[block].data, runner->error);
        s->held[block] = host.data;
    }
    runner->backend->end(runner->context);
    return status;
}

static ga_status run_tile(stream *s, ga_extent at, int lane)
{
    ga_runner *runner = s->runner;
    const ga_backend *backend = runner->backend;
    const ga_block *blocks = s->blocks + (ptrdiff_t)lane * s->tiling.block_count;
    ga_step tile;
    ga_tiling_cut(&s->tiling, s->step, at, &tile);
    const ga_tensor destination = tile.out;
    GA_TRY(upload(s, &tile, lane));

    ga_tile_pack(&tile, blocks);
    const ga_task task = ga_runner_task(runner, &tile, blocks[tile.input_count + 1].data);
    backend->begin(runner->context, GA_KERNEL, lane);
    ga_status status = backend->execute(runner->context, &task);
    backend->end(runner->context);
    runner->tiles++;
    if (status != GA_OK || at.inner + s->tiling.tile.inner < s->tiling.whole.inner)
        return status;

    backend->begin(runner->context, GA_DOWNLOAD, lane);
    status = backend->copy(runner->context, &destination, tile.out.data, runner->error);
    backend->end(runner->context);
    return status;
}

static ga_status run_tiles(stream *s)
{
    const ga_extent whole = s->tiling.whole;
    const ga_extent tile = s->tiling.tile;
    const int64_t across = ga_ceil_div(whole.cols, tile.cols);
    const int64_t count = ga_ceil_div(whole.rows, tile.rows) * across;
    for (int64_t i = 0; i < count; i++) {
        ga_progress(s->runner->observer, "Streaming tiles", (double)i / (double)count);
        ga_extent at = {i / across * tile.rows, i % across * tile.cols, 0};
        for (; at.inner < whole.inner; at.inner += tile.inner)
            GA_TRY(run_tile(s, at, (int)(i % s->tiling.lanes)));
    }
    return GA_OK;
}

static ga_status stream_tiles(ga_runner *runner, const ga_step *step, const ga_tiling *tiling)
{
    stream s = {.runner = runner, .step = step, .tiling = *tiling};
    const int32_t blocks = tiling->lanes * tiling->block_count;
    for (int32_t i = 0; i < blocks; i++)
        s.blocks[i].bytes = tiling->bytes[i % tiling->block_count];
    GA_TRY(ga_pool_reserve(runner->pool, s.blocks, blocks, runner->error));
    const ga_status status = run_tiles(&s);
    const ga_status finished = runner->backend->finish(runner->context, &runner->outcome,
                                                       status == GA_OK ? runner->error : NULL);
    return status == GA_OK ? finished : status;
}

static ga_status stream_step(ga_runner *runner, const ga_step *step)
{
    ga_tiling tiling;
    GA_TRY(ga_tiling_choose(runner, step, &tiling));
    const ga_shape partials = ga_tiling_partials(&tiling, step);
    if (partials.rows == 0)
        return stream_tiles(runner, step, &tiling);

    /* Each tile of a reduction gives a partial result, and those are reduced in turn. */
    const size_t bytes = (size_t)ga_shape_bytes(partials);
    void *cells = ga_pages_alloc(bytes);
    if (!cells)
        return ga_fail_memory(runner->error, bytes);
    ga_step part = *step;
    part.out = ga_tensor_dense(partials, cells);
    /* A power of two keeps the parts of a mean exact, and from overflowing. */
    const double share = exp2(ceil(log2(step->divisor)));
    part.divisor = share;
    ga_status status = stream_tiles(runner, &part, &tiling);
    part = *step;
    part.in[0] = ga_tensor_dense(partials, cells);
    part.divisor /= share;
    if (status == GA_OK)
        status = stream_step(runner, &part);
    ga_pages_free(cells, bytes);
    return status;
}

ga_status ga_tiled_check(ga_runner *runner)
{
    ga_tiling tiling;
    for (int32_t i = 0; i < runner->plan.step_count; i++)
        GA_TRY(ga_tiling_choose(runner, &runner->plan.steps[i], &tiling));
    return GA_OK;
}

ga_status ga_tiled_pass(ga_runner *runner)
{
    ga_step step;
    runner->tiles = 0;
    for (int32_t i = 0; i < runner->plan.step_count; i++) {
        ga_layout_bind(runner, i, &step);
        GA_TRY(stream_step(runner, &step));
    }
    return GA_OK;
}
