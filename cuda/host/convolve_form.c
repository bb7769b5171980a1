/* The tile and the piece of the kernel that a convolution is compiled for. */
#include "host/convolve.h"

enum {
    PACK_BYTES = 16,
    WEIGHT_BYTES = 81 * 8, /* that a thread's registers hold */
    MOST_WEIGHTS = 81,
    LONGEST_SIDE = 32,
    WIDE_ENOUGH = 12,
    DEEPEST = 8
};

/* The length of the fewest equal parts that are no longer than `most`. */
static int32_t part_of(int64_t length, int64_t most)
{
    return (int32_t)ga_ceil_div(length, ga_ceil_div(length, most));
}

ga_extent ga_convolving_tile(const ga_convolving_form *form)
{
    const int64_t rows = (int64_t)GA_CONVOLVING_WARPS * form->depth;
    const int64_t cols = (int64_t)32 * PACK_BYTES / (int64_t)ga_dtype_size(form->dtype);
    return form->is_line ? (ga_extent){1, rows * cols} : (ga_extent){rows, cols};
}

ga_convolving_form ga_convolving_form_of(const ga_convolution *c, ga_dtype dtype, ga_card card)
{
    const int64_t weights = ga_min(MOST_WEIGHTS, WEIGHT_BYTES / (int64_t)ga_dtype_size(dtype));
    ga_convolving_form form = {.dtype = dtype,
                               .depth = DEEPEST,
                               .is_line = c->image.rows == 1 && c->kernel.rows == 1,
                               .is_async = card.copies_async};
    form.piece_cols = part_of(c->kernel.cols,
                              ga_max(WIDE_ENOUGH, ga_min(LONGEST_SIDE, weights / c->kernel.rows)));
    form.piece_rows = part_of(c->kernel.rows, ga_min(LONGEST_SIDE, weights / form.piece_cols));
    /* A small or a low result needs small tiles to fill the device. */
    for (; form.depth > 1; form.depth /= 2) {
        const ga_extent tile = ga_convolving_tile(&form);
        const int64_t tiles =
            ga_ceil_div(c->out.rows, tile.rows) * ga_ceil_div(c->out.cols, tile.cols);
        if (tiles >= 2 * (int64_t)card.multiprocessors && 2 * c->out.rows > tile.rows)
            break;
    }
    return form;
}

void ga_convolving_source(const void *kernel, char source[GA_SOURCE_SIZE])
{
    const ga_convolving_form *form = kernel;
    ga_print(source, GA_SOURCE_SIZE,
             "#include \"fused/convolution.cuh\"\n"
             "using namespace ga;\n"
             "extern \"C\" __global__ __launch_bounds__(32 * GA_CONVOLVING_WARPS)\n"
             "void entry(const ga_convolution_arguments arguments) {\n"
             "  ConvolvingTile<%s, %d, %d, %d, %d, %d>::run(arguments);\n"
             "}\n",
             ga_cell_type_name(form->dtype), form->piece_rows, form->piece_cols, form->depth,
             form->is_line, form->is_async);
}
