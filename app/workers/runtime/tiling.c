#include "runtime/tiling.h"

#include "expr/families.h"

enum {
    SHORTEST_PRODUCT_SIDE = 4,
    FEWEST_CELLS = 64,    /* of a tile; also makes each round of a reduction shrink its input */
    COLUMN_SUM_ROWS = 256 /* tiles this tall keep the partial sums of columns small */
};

static ga_tiling_rule rule_of(const ga_step *step)
{
    return ga_family_of(step->kind)->tiling;
}

static ga_extent extent_of(const ga_step *step)
{
    const ga_tensor *cut = rule_of(step) == GA_TILES_OF_INPUT ? &step->in[0] : &step->out;
    return (ga_extent){cut->rows, cut->cols,
                       rule_of(step) == GA_TILES_OF_PRODUCT ? ga_step_inner_size(step) : 1};
}

static ga_tensor oriented_window(const ga_step *step, int input, int64_t row, int64_t col,
                                 int64_t rows, int64_t cols)
{
    // NOLINTBEGIN(readability-suspicious-call-argument): transposing swaps them
    return step->orientation[input] == GA_PLAIN
               ? ga_tensor_window(step->in[input], row, col, rows, cols)
               : ga_tensor_window(step->in[input], col, row, cols, rows);
    // NOLINTEND(readability-suspicious-call-argument)
}

void ga_tiling_cut(const ga_tiling *tiling, const ga_step *step, ga_extent at, ga_step *tile)
{
    const int64_t rows = ga_min(tiling->tile.rows, tiling->whole.rows - at.rows);
    const int64_t cols = ga_min(tiling->tile.cols, tiling->whole.cols - at.cols);
    const int64_t inner = ga_min(tiling->tile.inner, tiling->whole.inner - at.inner);
    *tile = *step;
    tile->out = ga_tensor_window(step->out, at.rows, at.cols, rows, cols);
    switch (rule_of(step)) {
    case GA_TILES_OF_CELLS:
        for (int32_t i = 0; i < step->input_count; i++)
            tile->in[i] = ga_tensor_window(step->in[i], at.rows, at.cols, rows, cols);
        break;
    case GA_TILES_TRANSPOSED:
        tile->in[0] = oriented_window(step, 0, at.rows, at.cols, rows, cols);
        break;
    case GA_TILES_OF_PRODUCT:
        tile->in[0] = oriented_window(step, 0, at.rows, at.inner, rows, inner);
        tile->in[1] = oriented_window(step, 1, at.inner, at.cols, inner, cols);
        tile->accumulate = at.inner > 0;
        break;
    case GA_TILES_OF_INPUT: {
        const bool down = step->axes & GA_DOWN;
        const bool across = step->axes & GA_ACROSS;
        tile->in[0] = ga_tensor_window(step->in[0], at.rows, at.cols, rows, cols);
        tile->out = ga_tensor_window(step->out, down ? at.rows / tiling->tile.rows : at.rows,
                                     across ? at.cols / tiling->tile.cols : at.cols,
                                     down ? 1 : rows, across ? 1 : cols);
        break;
    }
    case GA_NO_TILES:
        break;
    }
}

static void pack(ga_tensor *tensor, void *data)
{
    const ga_tensor distinct = ga_tensor_distinct(*tensor);
    const ga_shape shape = {distinct.rows, distinct.cols, tensor->dtype};
    *tensor = ga_tensor_expand(ga_tensor_dense(shape, data), tensor->rows, tensor->cols);
}

void ga_tile_pack(ga_step *tile, const ga_block *blocks)
{
    for (int32_t i = 0; i < tile->input_count; i++)
        pack(&tile->in[i], blocks ? blocks[i].data : NULL);
    pack(&tile->out, blocks ? blocks[tile->input_count].data : NULL);
}

ga_shape ga_tiling_partials(const ga_tiling *tiling, const ga_step *step)
{
    ga_shape shape = {step->out.rows, step->out.cols, step->out.dtype};
    if (rule_of(step) == GA_TILES_OF_INPUT && (step->axes & GA_DOWN))
        shape.rows = ga_ceil_div(tiling->whole.rows, tiling->tile.rows);
    if (rule_of(step) == GA_TILES_OF_INPUT && (step->axes & GA_ACROSS))
        shape.cols = ga_ceil_div(tiling->whole.cols, tiling->tile.cols);
    if (shape.rows == step->out.rows && shape.cols == step->out.cols)
        return (ga_shape){0, 0, shape.dtype};
    if (ga_reductions[step->reduction].kind != GA_PICKS)
        shape.dtype = ga_dtype_wide(shape.dtype);
    return shape;
}

/* The side of the tile to halve next, or NULL when it cannot shrink. */
static int64_t *side_to_halve(const ga_step *step, ga_extent *tile)
{
    if (rule_of(step) == GA_NO_TILES)
        return NULL;
    int64_t *longer = tile->rows >= tile->cols ? &tile->rows : &tile->cols;
    if (rule_of(step) == GA_TILES_OF_PRODUCT) {
        /* An int32 product must see a whole sum before it saturates. */
        const bool keeps_sums = ga_dtype_is_integer(step->out.dtype);
        longer = !keeps_sums && tile->inner > *longer ? &tile->inner : longer;
        return *longer > (keeps_sums ? 1 : SHORTEST_PRODUCT_SIDE) ? longer : NULL;
    }
    if (tile->rows * tile->cols <= FEWEST_CELLS)
        return NULL;
    if (rule_of(step) == GA_TILES_TRANSPOSED)
        return longer;
    /* Whole rows travel best. */
    const bool sums_columns = rule_of(step) == GA_TILES_OF_INPUT && step->axes == GA_DOWN;
    const int64_t fewest_rows = sums_columns && tile->cols > 1 ? COLUMN_SUM_ROWS : 1;
    return tile->rows > fewest_rows ? &tile->rows : &tile->cols;
}

static ga_status measure(ga_runner *runner, const ga_step *step, ga_tiling *tiling, int64_t *bytes)
{
    ga_step tile;
    ga_tiling_cut(tiling, step, (ga_extent){0, 0, 0}, &tile);
    tile.out.dtype = ga_tiling_partials(tiling, step).dtype;
    ga_tile_pack(&tile, NULL);
    const int32_t inputs = step->input_count;
    for (int32_t i = 0; i <= inputs; i++)
        tiling->bytes[i] = ga_tensor_bytes(i < inputs ? &tile.in[i] : &tile.out);
    const ga_task task = ga_runner_task(runner, &tile, NULL);
    GA_TRY(runner->backend->prepare(runner->context, &task, &tiling->bytes[inputs + 1]));
    *bytes = 0;
    for (int32_t i = 0; i < tiling->block_count; i++)
        *bytes += tiling->bytes[i];
    return GA_OK;
}

static ga_status refuse(const ga_runner *runner, const ga_step *step, int64_t bytes)
{
    char needed[2 * GA_TEXT_SIZE];
    char budget[GA_TEXT_SIZE];
    ga_format_bytes((double)bytes, needed);
    if (bytes >= 1024)
        ga_append(needed, sizeof needed, " (%lld bytes)", (long long)bytes);
    return ga_fail(runner->error, GA_NO_MEMORY, "%s %s needs %s of device memory, but only %s %s.",
                   rule_of(step) == GA_NO_TILES ? "As it cannot be cut into tiles,"
                                                : "Even in the smallest tiles,",
                   ga_step_name(step), needed, ga_format_bytes((double)runner->budget, budget),
                   runner->budget == runner->settings->memory ? "may be used" : "can be had");
}

ga_status ga_tiling_choose(ga_runner *runner, const ga_step *step, ga_tiling *tiling)
{
    *tiling = (ga_tiling){.whole = extent_of(step), .block_count = step->input_count + 2};
    tiling->tile = tiling->whole;
    /* A product gains more from large tiles than from overlapping them. */
    const bool overlaps = rule_of(step) != GA_NO_TILES && rule_of(step) != GA_TILES_OF_PRODUCT;
    const int64_t limit =
        overlaps ? ga_min(runner->budget / GA_LANES, runner->tile_limit) : runner->budget;
    for (;;) {
        int64_t bytes = 0;
        GA_TRY(measure(runner, step, tiling, &bytes));
        int64_t *side = side_to_halve(step, &tiling->tile);
        if (bytes > limit && side) {
            *side = ga_ceil_div(*side, 2);
            continue;
        }
        tiling->lanes = overlaps && bytes <= limit ? GA_LANES : 1;
        return bytes <= runner->budget ? GA_OK : refuse(runner, step, bytes);
    }
}
