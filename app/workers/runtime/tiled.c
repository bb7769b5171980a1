/* Streaming a step through the device. Each input, and the output, has a few blocks that its tiles
 * take in turn, and uploads run as far ahead of the kernels as those allow. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "runtime/tiling.h"

#include <math.h>

enum { MOST_BLOCKS = GA_LANES * (GA_MAX_OPERANDS + 1) + 1 };

typedef struct stream {
    ga_runner *runner;
    const ga_step *step;
    const ga_tiling *tiling;
    int32_t first_block[GA_MAX_OPERANDS + 3]; /* of each input, the output and the workspace */
    int32_t turn[GA_MAX_OPERANDS];            /* which of its blocks an input fills next */
    ga_block blocks[MOST_BLOCKS];
    /* The window that each block holds. One that is needed again is not sent again. */
    const void *held[MOST_BLOCKS];
    int64_t needed_until[MOST_BLOCKS]; /* that many tiles have been computed */
    int64_t count, sent, computed;     /* tiles */
} stream;

/* Every phase that uses a block is in its lane. Blocks that share one only wait more than needed.
 */
static int lane_of(int32_t block)
{
    return 1 << block % GA_MAX_LANES;
}

static int32_t block_holding(const stream *s, const ga_step *tile, int32_t input)
{
    for (int32_t block = s->first_block[input]; block < s->first_block[input + 1]; block++)
        if (s->held[block] == tile->in[input].data)
            return block;
    return -1;
}

static int32_t block_for(const stream *s, const ga_step *tile, int32_t input)
{
    const int32_t block = block_holding(s, tile, input);
    return block >= 0 ? block : s->first_block[input] + s->turn[input];
}

static bool has_room_for(const stream *s, const ga_step *tile)
{
    for (int32_t i = 0; i < tile->input_count; i++)
        if (block_holding(s, tile, i) < 0 && s->needed_until[block_for(s, tile, i)] > s->computed)
            return false;
    return true;
}

static ga_status upload(stream *s, const ga_step *tile)
{
    ga_runner *runner = s->runner;
    int lanes = 0;
    for (int32_t i = 0; i < tile->input_count; i++)
        lanes |= block_holding(s, tile, i) < 0 ? lane_of(block_for(s, tile, i)) : 0;
    if (lanes)
        runner->backend->begin(runner->context, GA_UPLOAD, lanes);
    ga_status status = GA_OK;
    s->sent++;
    for (int32_t i = 0; i < tile->input_count && status == GA_OK; i++) {
        const int32_t block = block_for(s, tile, i);
        const ga_tensor host = ga_tensor_distinct(tile->in[i]);
        s->needed_until[block] = s->sent;
        if (s->held[block] == host.data)
            continue;
        s->held[block] = host.data;
        s->turn[i] = (s->turn[i] + 1) % s->tiling->blocks[i];
        status =
            runner->backend->copy(runner->context, &host, s->blocks[block].data, runner->error);
    }
    if (lanes)
        runner->backend->end(runner->context);
    return status;
}

static ga_status upload_ahead(stream *s)
{
    ga_step tile;
    while (s->sent < s->count) {
        ga_tiling_cut(s->tiling, s->step, ga_tiling_place(s->tiling, s->sent), &tile);
        if (!has_room_for(s, &tile))
            break;
        GA_TRY(upload(s, &tile));
    }
    return GA_OK;
}

static ga_status compute_next(stream *s)
{
    ga_runner *runner = s->runner;
    const ga_backend *backend = runner->backend;
    const ga_tiling *tiling = s->tiling;
    const int32_t inputs = s->step->input_count;
    ga_step tile;
    ga_tiling_cut(tiling, s->step, ga_tiling_place(tiling, s->computed), &tile);
    const ga_tensor destination = tile.out;
    const int32_t output = s->first_block[inputs] +
                           (int32_t)(s->computed / tiling->count.inner % tiling->blocks[inputs]);
    void *cells[GA_MAX_OPERANDS + 1];
    int lanes = 0;
    for (int32_t i = 0; i <= inputs; i++) {
        const int32_t block = i < inputs ? block_for(s, &tile, i) : output;
        cells[i] = s->blocks[block].data;
        lanes |= lane_of(block);
    }
    ga_tile_pack(&tile, cells);
    const ga_task task = ga_runner_task(runner, &tile, s->blocks[s->first_block[inputs + 1]].data);
    backend->begin(runner->context, GA_KERNEL, lanes);
    ga_status status = backend->execute(runner->context, &task);
    backend->end(runner->context);
    runner->tiles++;
    if (++s->computed % tiling->count.inner != 0 || status != GA_OK)
        return status;

    backend->begin(runner->context, GA_DOWNLOAD, lane_of(output));
    status = backend->copy(runner->context, &destination, tile.out.data, runner->error);
    backend->end(runner->context);
    return status;
}

static ga_status run_tiles(stream *s)
{
    while (s->computed < s->count) {
        ga_progress(s->runner->observer, "Streaming tiles", (double)s->computed / (double)s->count);
        GA_TRY(upload_ahead(s));
        GA_TRY(compute_next(s));
    }
    return GA_OK;
}

static ga_status stream_tiles(ga_runner *runner, const ga_step *step, const ga_tiling *tiling)
{
    stream s = {.runner = runner, .step = step, .tiling = tiling};
    s.count = tiling->count.rows * tiling->count.cols * tiling->count.inner;
    int32_t blocks = 0;
    for (int32_t i = 0; i < step->input_count + 2; i++) {
        for (int32_t copy = 0; copy < tiling->blocks[i]; copy++)
            s.blocks[blocks++].bytes = tiling->bytes[i];
        s.first_block[i + 1] = blocks;
    }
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
