#include "expr/convolution.h"

#include "core/matrix.h"
#include "expr/builder.h"

#include <stdlib.h>

/* Up to so many terms for each cell, adding them is as quick. A small job adds more of them, since
 * that keeps whole numbers and small cells exact. */
enum { MOST_TERMS = 1100, MOST_TERMS_IN_LINE = 512, MOST_TERMS_IF_SMALL = 2048 };
#define SMALL_WORK 0x1p24
enum { SHORTEST_BLOCK = 1 << 12, LONGEST_BLOCK = 1 << 16, LONG_SIGNAL = 1 << 21 };

static ga_extent turned(ga_extent extent)
{
    return (ga_extent){extent.cols, extent.rows};
}

ga_convolution ga_convolution_of(ga_extent image, ga_extent kernel, ga_extent out, int64_t top,
                                 int64_t left)
{
    if (image.cols == 1 && kernel.cols == 1)
        return (ga_convolution){turned(image), turned(kernel), turned(out), 0, top};
    return (ga_convolution){image, kernel, out, top, left};
}

ga_convolution ga_step_convolution(const ga_step *step)
{
    const ga_tensor *in = step->in;
    return ga_convolution_of((ga_extent){in[0].rows, in[0].cols},
                             (ga_extent){in[1].rows, in[1].cols},
                             (ga_extent){step->out.rows, step->out.cols}, step->corners_of[0].row,
                             step->corners_of[0].col);
}

int64_t ga_convolution_terms(const ga_convolution *c)
{
    return ga_min(c->image.rows, c->kernel.rows) * ga_min(c->image.cols, c->kernel.cols);
}

static ga_extent overlap_of(const ga_graph *graph, const ga_node *node)
{
    const ga_shape x = graph->nodes[node->args[0]].shape;
    const ga_shape y = graph->nodes[node->args[1]].shape;
    return (ga_extent){ga_min(x.rows, y.rows), ga_min(x.cols, y.cols)};
}

bool ga_goes_by_transforms(const ga_graph *graph, const ga_node *node)
{
    if (node->kind != GA_NODE_CONVOLVE)
        return false;
    const ga_extent overlap = overlap_of(graph, node);
    const int64_t terms = overlap.rows * overlap.cols;
    if ((double)terms * (double)node->shape.rows * (double)node->shape.cols <= SMALL_WORK)
        return terms > MOST_TERMS_IF_SMALL;
    return terms > (overlap.rows == 1 || overlap.cols == 1 ? MOST_TERMS_IN_LINE : MOST_TERMS);
}

/* A multiple of 16 with no prime factor above 5, and few that are not 2. */
int64_t ga_circular_length(int64_t image, int64_t kernel, int64_t out, int64_t first)
{
    static const int64_t odd_parts[] = {1, 3, 5, 9, 15, 25, 27, 45, 75, 81, 135};
    const int64_t least =
        ga_max(ga_max(image, kernel), ga_max(first + out, image + kernel - 1 - first));
    int64_t best = INT64_MAX;
    for (size_t i = 0; i < GA_COUNT(odd_parts); i++) {
        int64_t length = 16 * odd_parts[i];
        while (length < least)
            length *= 2;
        best = ga_min(best, length);
    }
    return best;
}

static ga_id spectrum_of(ga_builder *b, ga_id a, ga_extent padded, int axes)
{
    if (axes & GA_ACROSS)
        a = ga_with_length(b, a, GA_ACROSS, padded.cols);
    if (axes & GA_DOWN)
        a = ga_with_length(b, a, GA_DOWN, padded.rows);
    return ga_fourier(b, a, axes, false);
}

/* The same cells in row order. */
static ga_id reshaped(ga_builder *b, ga_id a, int64_t rows, int64_t cols)
{
    const ga_shape shape = {rows, cols, ga_shape_of(b, a).dtype};
    return ga_add_unary(b, (ga_node){.kind = GA_NODE_RESHAPE, .shape = shape}, a);
}

/* Overlap and save: a long signal is cut into rows that overlap by the kernel's length, since many
 * short transforms are several times quicker than one long one. Gives the full convolution, as far
 * as cell `end` at least. */
static ga_id by_blocks(ga_builder *b, ga_id signal, ga_id kernel, int64_t block, int64_t end)
{
    const ga_shape x = ga_shape_of(b, signal);
    const int64_t overlap = ga_shape_cells(ga_shape_of(b, kernel)) - 1;
    const int64_t step = block - overlap;
    const int64_t count = ga_ceil_div(ga_max(end, ga_shape_cells(x) + 1), step);
    const ga_id parts[] = {
        ga_add_filled(b, (ga_shape){1, overlap, x.dtype}, 0),
        reshaped(b, signal, 1, ga_shape_cells(x)),
        ga_add_filled(b, (ga_shape){1, count * step - ga_shape_cells(x), x.dtype}, 0)};
    const ga_node rows = {
        .kind = GA_NODE_SLICE, .shape = {count, block, x.dtype}, .slice = {0, 0, 0, 1, step}};
    const ga_id spectra =
        ga_fourier(b, ga_add_unary(b, rows, ga_join(b, GA_ACROSS, parts, 3)), GA_ACROSS, false);
    const ga_id gains =
        spectrum_of(b, reshaped(b, kernel, 1, overlap + 1), (ga_extent){1, block}, GA_ACROSS);
    const ga_id back = ga_fourier(b, ga_binary(b, GA_OP_MULTIPLY, spectra, gains), GA_ACROSS, true);
    return reshaped(b, ga_take(b, back, (ga_slice){0, 1, overlap, 1, 0}, count, step),
                    x.rows == 1 ? 1 : count * step, x.rows == 1 ? count * step : 1);
}

/* Along an axis on which one of the two has a single cell, the product of the spectra expands. */
static ga_id at_once(ga_builder *b, const ga_node *node)
{
    const ga_shape x = ga_shape_of(b, node->args[0]);
    const ga_shape y = ga_shape_of(b, node->args[1]);
    const ga_extent overlap = overlap_of(b->graph, node);
    const int axes = (overlap.rows > 1 ? GA_DOWN : 0) | (overlap.cols > 1 ? GA_ACROSS : 0);
    const ga_extent padded = {
        ga_circular_length(x.rows, y.rows, node->shape.rows, node->slice.row),
        ga_circular_length(x.cols, y.cols, node->shape.cols, node->slice.col)};
    const ga_id first = spectrum_of(b, node->args[0], padded, axes);
    const ga_id second = spectrum_of(b, node->args[1], padded, axes);
    return ga_fourier(b, ga_binary(b, GA_OP_MULTIPLY, first, second), axes, true);
}

static void add_transforms(ga_builder *b, ga_node *node)
{
    const ga_shape x = ga_shape_of(b, node->args[0]);
    const ga_shape y = ga_shape_of(b, node->args[1]);
    const int longer = ga_shape_cells(x) < ga_shape_cells(y);
    const bool is_line = x.rows * y.rows == 1 || x.cols * y.cols == 1;
    int64_t block = SHORTEST_BLOCK;
    while (block < 4 * ga_shape_cells(longer ? x : y))
        block *= 2;
    const bool has_blocks =
        is_line && block <= LONGEST_BLOCK && ga_shape_cells(longer ? y : x) >= LONG_SIGNAL;
    const int64_t end = node->slice.row + node->slice.col + ga_shape_cells(node->shape);
    b->line = node->line;
    const ga_id circular = has_blocks
                               ? by_blocks(b, node->args[longer], node->args[!longer], block, end)
                               : at_once(b, node);
    node->args[0] = ga_add_binary(b, (ga_node){.kind = GA_NODE_PAIR, .shape = {1, 1, GA_FLOAT64}},
                                  node->args[0], node->args[1]);
    node->args[1] = ga_cast(b, circular, node->shape.dtype);
}

ga_status ga_graph_transform_convolutions(const ga_graph *graph, ga_graph *transformed,
                                          ga_error *error)
{
    ga_builder b = {.source = &(ga_formula){.text = ""}, .graph = transformed, .error = error};
    int32_t *new_ids = calloc((size_t)graph->count, sizeof *new_ids);
    *transformed = (ga_graph){0};
    if (!new_ids)
        return ga_fail_memory(error, (size_t)graph->count * sizeof *new_ids);
    for (int32_t id = 0; id < graph->count && b.status == GA_OK; id++) {
        ga_node node = graph->nodes[id];
        node.uses = 0;
        for (int i = 0; i < node.arg_count; i++)
            node.args[i] = new_ids[node.args[i]];
        if (ga_goes_by_transforms(graph, &graph->nodes[id]))
            add_transforms(&b, &node);
        b.line = node.line;
        new_ids[id] = ga_add_node(&b, node);
    }
    free(new_ids);
    if (b.status == GA_OK && !ga_graph_prune(transformed, transformed->count - 1))
        b.status = ga_fail_memory(error, (size_t)transformed->count * sizeof(int32_t));
    if (b.status != GA_OK)
        ga_graph_free(transformed);
    return b.status;
}
