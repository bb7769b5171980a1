/* The tile and the piece of the kernel that a convolution is compiled for. */
#include "host/convolve.h"

enum {
    WARP = 32,
    PACK_BYTES = 16,
    BAND_BYTES = 216, /* of weights, which a warp's uniform registers hold */
    SHARED_BYTES = 36 << 10,
    LONGEST_SIDE = 32,
    WIDE_ENOUGH = 18,
    DEEPEST = 8,
    SHORT_ROW = 9 /* of a kernel, of which three make a band */
};

/* The length of the fewest equal parts that are no longer than `most`. */
static int32_t part_of(int64_t length, int64_t most)
{
    return (int32_t)ga_ceil_div(length, ga_ceil_div(length, most));
}

static int64_t width_of(const ga_convolving_form *form)
{
    return PACK_BYTES / (int64_t)ga_dtype_size(form->dtype);
}

static int64_t rows_of(const ga_convolving_form *form)
{
    return (int64_t)GA_CONVOLVING_THREADS / form->lanes * form->depth;
}

ga_extent ga_convolving_tile(const ga_convolving_form *form)
{
    const int64_t cols = form->lanes * width_of(form);
    return form->is_line ? (ga_extent){1, rows_of(form) * cols} : (ga_extent){rows_of(form), cols};
}

static int64_t shared_bytes(const ga_convolving_form *form)
{
    const int64_t packs = form->lanes + ga_ceil_div(form->piece_cols - 1, width_of(form));
    return (rows_of(form) + form->piece_rows - 1) * packs * PACK_BYTES +
           (int64_t)form->piece_rows * form->piece_cols * PACK_BYTES / width_of(form);
}

/* A small or a low result needs small tiles to fill the device. */
static bool is_too_deep(const ga_convolving_form *form, ga_extent out, ga_card card)
{
    const ga_extent tile = ga_convolving_tile(form);
    const int64_t tiles = ga_ceil_div(out.rows, tile.rows) * ga_ceil_div(out.cols, tile.cols);
    return tiles < 2 * (int64_t)card.multiprocessors || 2 * out.rows <= tile.rows ||
           shared_bytes(form) > SHARED_BYTES;
}

ga_convolving_form ga_convolving_form_of(const ga_convolution *c, ga_dtype dtype, ga_card card)
{
    const int64_t weights = BAND_BYTES / (int64_t)ga_dtype_size(dtype);
    ga_convolving_form form = {.dtype = dtype,
                               .is_large = ga_max(c->image.rows + c->kernel.rows,
                                                  c->image.cols + c->kernel.cols) > INT32_MAX / 4,
                               .lanes = WARP,
                               .depth = DEEPEST,
                               .is_line = c->image.rows == 1 && c->kernel.rows == 1,
                               .is_async = card.copies_async};
    while (!form.is_line && form.lanes / 2 * width_of(&form) >= c->out.cols)
        form.lanes /= 2;
    form.piece_cols =
        part_of(c->kernel.cols, ga_min(weights, c->kernel.rows == 1 ? LONGEST_SIDE : WIDE_ENOUGH));
    form.piece_rows = part_of(c->kernel.rows, LONGEST_SIDE);
    const bool is_short = dtype == GA_FLOAT32 && form.piece_cols <= SHORT_ROW;
    form.band =
        part_of(form.piece_rows, (is_short ? 3 * SHORT_ROW + 1 : weights) / form.piece_cols);
    /* Where threads lie above each other, an odd depth spreads them over the banks. */
    form.depth -= form.lanes < 8;
    while (form.depth > 1 && is_too_deep(&form, c->out, card))
        form.depth /= 2;
    form.is_one_piece = form.piece_rows == c->kernel.rows && form.piece_cols == c->kernel.cols;
    return form;
}

/* This caps a thread's registers, so that the compiler keeps the weights in uniform ones. */
static int blocks_at_once(const ga_convolving_form *form)
{
    return form->dtype != GA_FLOAT32 ? 4 : form->piece_cols <= SHORT_ROW ? 8 : 6;
}

void ga_convolving_source(const void *kernel, char source[GA_SOURCE_SIZE])
{
    const ga_convolving_form *form = kernel;
    ga_print(source, GA_SOURCE_SIZE,
             "#include \"fused/convolution.cuh\"\n"
             "using namespace ga;\n"
             "struct Form {\n"
             "  static constexpr int piece_rows = %d, piece_cols = %d, band = %d, lanes = %d, "
             "depth = %d;\n"
             "  static constexpr bool is_one_piece = %d, is_line = %d, is_async = %d;\n"
             "};\n"
             "extern \"C\" __global__ __launch_bounds__(GA_CONVOLVING_THREADS, %d)\n"
             "void entry(const ga_convolution_arguments arguments) {\n"
             "  ConvolvingTile<%s, %s, Form>::run(arguments);\n"
             "}\n",
             form->piece_rows, form->piece_cols, form->band, form->lanes, form->depth,
             form->is_one_piece, form->is_line, form->is_async, blocks_at_once(form),
             ga_cell_type_name(form->dtype), form->is_large ? "Index" : "int");
}
