#include "runtime/tiling.h"

#include "expr/families.h"

enum {
    SHORTEST_PRODUCT_SIDE = 4,
    AMPLE_ROW_BYTES = 6 << 10, /* of a window; shorter rows travel much more slowly */
    AMPLE_INNER_SIZE = AMPLE_ROW_BYTES / sizeof(float),
    MOST_PANELS = 8,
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

ga_extent ga_tiling_place(const ga_tiling *tiling, int64_t index)
{
    const ga_extent count = tiling->count;
    const int64_t tile = index / count.inner;
    return (ga_extent){tile / count.cols * tiling->tile.rows, tile % count.cols * tiling->tile.cols,
                       index % count.inner * tiling->tile.inner};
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

void ga_tile_pack(ga_step *tile, void *const *blocks)
{
    for (int32_t i = 0; i < tile->input_count; i++)
        pack(&tile->in[i], blocks ? blocks[i] : NULL);
    pack(&tile->out, blocks ? blocks[tile->input_count] : NULL);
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
        /* These must see a whole sum before they saturate or round. */
        const bool keeps_sums =
            ga_dtype_is_integer(step->out.dtype) || ga_dtype_is_half(step->out.dtype);
        /* The larger a tile of the result, the fewer times the inputs go up. */
        const bool is_deep = tile->inner > ga_min(*longer, ga_max(AMPLE_INNER_SIZE, *longer / 16));
        longer = !keeps_sums && is_deep ? &tile->inner : longer;
        return *longer > (keeps_sums ? 1 : SHORTEST_PRODUCT_SIDE) ? longer : NULL;
    }
    if (tile->rows * tile->cols <= FEWEST_CELLS)
        return NULL;
    if (rule_of(step) == GA_TILES_TRANSPOSED)
        return longer;
    /* Partial results are float64, which would not keep an int64 exact. */
    if (rule_of(step) == GA_TILES_OF_INPUT && step->out.dtype == GA_INT64 &&
        ga_reductions[step->reduction].kind != GA_PICKS) {
        int64_t *lines = step->axes == GA_DOWN ? &tile->cols : &tile->rows;
        return step->axes != GA_BOTH && *lines > 1 ? lines : NULL;
    }
    /* Whole rows travel best. */
    const bool sums_columns = rule_of(step) == GA_TILES_OF_INPUT && step->axes == GA_DOWN;
    const int64_t fewest_rows = sums_columns && tile->cols > 1 ? COLUMN_SUM_ROWS : 1;
    return tile->rows > fewest_rows ? &tile->rows : &tile->cols;
}

static ga_status measure(ga_runner *runner, const ga_step *step, ga_tiling *tiling)
{
    tiling->count = (ga_extent){ga_ceil_div(tiling->whole.rows, tiling->tile.rows),
                                ga_ceil_div(tiling->whole.cols, tiling->tile.cols),
                                ga_ceil_div(tiling->whole.inner, tiling->tile.inner)};
    ga_step tile;
    ga_tiling_cut(tiling, step, (ga_extent){0, 0, 0}, &tile);
    tile.out.dtype = ga_tiling_partials(tiling, step).dtype;
    ga_tile_pack(&tile, NULL);
    const int32_t inputs = step->input_count;
    for (int32_t i = 0; i <= inputs; i++)
        tiling->bytes[i] = ga_tensor_bytes(i < inputs ? &tile.in[i] : &tile.out);
    const ga_task task = ga_runner_task(runner, &tile, NULL);
    return runner->backend->prepare(runner->context, &task, &tiling->bytes[inputs + 1]);
}

/* Gives each input and the output that many blocks, or one for each of its tiles if those are
 * fewer. Kernels run in turn, and share a workspace. Returns the bytes of all. */
static int64_t allot(const ga_step *step, ga_tiling *tiling, int32_t for_input, int32_t for_output)
{
    const ga_extent count = tiling->count;
    const int32_t inputs = step->input_count;
    const int64_t product_tiles[] = {count.rows * count.inner, count.cols * count.inner};
    int64_t bytes = tiling->bytes[inputs + 1];
    tiling->blocks[inputs + 1] = 1;
    for (int32_t i = 0; i <= inputs; i++) {
        const bool is_factor = rule_of(step) == GA_TILES_OF_PRODUCT && i < 2;
        tiling->blocks[i] = (int32_t)ga_min(i < inputs ? for_input : for_output,
                                            is_factor ? product_tiles[i] : count.rows * count.cols);
        bytes += tiling->blocks[i] * tiling->bytes[i];
    }
    return bytes;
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

/* Panels of whole rows travel best. More of them would overlap better, but each prepares the other
 * factor anew. Columns travel more slowly, which only a result of some size makes up for. */
static void cut_into_panels(const ga_step *step, ga_extent *tile)
{
    const bool cuts_rows = 2 * tile->rows >= tile->cols;
    int64_t *side = cuts_rows ? &tile->rows : &tile->cols;
    int64_t panels = ga_min(MOST_PANELS, tile->rows * tile->cols / GA_PANEL_CELLS);
    if (!cuts_rows || step->orientation[0] != GA_PLAIN) {
        const int64_t bytes = *side * (int64_t)ga_dtype_size(step->out.dtype);
        const bool gains = 8 * ga_min(tile->rows, tile->cols) >= tile->inner;
        panels = gains ? ga_min(panels, bytes / AMPLE_ROW_BYTES) : 1;
    }
    *side = ga_ceil_div(*side, ga_max(1, panels));
}

ga_status ga_tiling_choose(ga_runner *runner, const ga_step *step, ga_tiling *tiling)
{
    *tiling = (ga_tiling){.whole = extent_of(step), .tile = extent_of(step)};
    const bool is_product = rule_of(step) == GA_TILES_OF_PRODUCT;
    if (is_product && runner->overlaps)
        cut_into_panels(step, &tiling->tile);
    for (;;) {
        GA_TRY(measure(runner, step, tiling));
        const int64_t least = allot(step, tiling, 1, 1);
        /* A result that is added to seldom comes down, and does better with a larger block. */
        const int64_t bytes = tiling->count.inner > 1 ? allot(step, tiling, 2, 1)
                                                      : allot(step, tiling, GA_LANES, GA_LANES);
        const bool fits = bytes <= runner->budget && (is_product || least <= runner->tile_limit);
        int64_t *side = side_to_halve(step, &tiling->tile);
        if (!fits && side) {
            /* The inner size stops at an ample one on its way down. */
            const bool is_ample = side == &tiling->tile.inner && *side > AMPLE_INNER_SIZE;
            *side = ga_max(ga_ceil_div(*side, 2), is_ample ? AMPLE_INNER_SIZE : 1);
            continue;
        }
        if (!fits)
            allot(step, tiling, 1, 1);
        return least <= runner->budget ? GA_OK : refuse(runner, step, least);
    }
}
