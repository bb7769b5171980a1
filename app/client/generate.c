/* Generated matrices are made once, on the host, so every device starts from the same values. */
#include "client/job.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"

#include <math.h>

enum { PIECE_CELLS = 1 << 17 };

typedef struct generator {
    const ga_node *node;
    uint64_t key;
    ga_matrix *matrix;
    int64_t pieces;
    const ga_observer *observer;
} generator;

/* The SplitMix64 generator, read at any position, so that threads need no shared state. */
static uint64_t random_bits(uint64_t key, uint64_t position)
{
    uint64_t bits = key + (position + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Strictly between 0 and 1. */
static double uniform(uint64_t key, uint64_t position)
{
    return ((double)(random_bits(key, position) >> 12) + 0.5) * 0x1p-52;
}

static double cell_value(const generator *g, int64_t index)
{
    const ga_leaf *leaf = &g->node->leaf;
    const uint64_t position = (uint64_t)index;
    switch (leaf->kind) {
    case GA_LEAF_RANGE: {
        const double value = leaf->first + (double)index * leaf->step;
        return leaf->step > 0 ? fmin(value, leaf->last) : fmax(value, leaf->last);
    }
    case GA_LEAF_EYE:
        return index / g->matrix->cols == index % g->matrix->cols;
    case GA_LEAF_RAND: /* rounding to float32 must not reach 1 */
        return fmin(uniform(g->key, position), 1 - ga_dtype_roundoff(g->matrix->dtype));
    case GA_LEAF_RANDN: /* Box and Muller's transform */
        return sqrt(-2 * log(uniform(g->key, 2 * position))) *
               cos(2 * M_PI * uniform(g->key, 2 * position + 1));
    default:
        return 1;
    }
}

static void fill_piece(void *context, int64_t piece)
{
    const generator *g = context;
    ga_matrix *matrix = g->matrix;
    const int64_t first = piece * PIECE_CELLS;
    const int64_t end = ga_min(first + PIECE_CELLS, matrix->rows * matrix->cols);
    const size_t size = ga_dtype_size(matrix->dtype);
    if (matrix->shared.data)
        ga_memory_prefault((char *)matrix->cells + (size_t)first * size,
                           (size_t)(end - first) * size, true);
    for (int64_t i = first; i < end; i++)
        ga_cell_store(matrix->cells, matrix->dtype, i, (ga_scalar){cell_value(g, i), 0});
}

static bool report(void *context, int64_t started)
{
    const generator *g = context;
    return ga_progress(g->observer, "Generating", (double)started / (double)g->pieces);
}

/* Goes through a conversion, which says what it had to round or saturate. */
static ga_status make_literal(const ga_graph *graph, const ga_node *leaf,
                              const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    const ga_shape shape = leaf->shape;
    const ga_dtype wide = ga_dtype_wide(shape.dtype);
    ga_matrix *written = NULL;
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, wide, NULL, &written, error));
    for (int64_t i = 0; i < shape.rows * shape.cols; i++)
        ga_cell_store(written->cells, wide, i, graph->literals[leaf->leaf.source + i]);
    const ga_status status = ga_matrix_convert(written, shape.dtype, observer, matrix, error);
    ga_matrix_release(written);
    return status;
}

ga_status ga_generate(const ga_graph *graph, const ga_node *leaf, uint64_t seed,
                      const ga_observer *observer, ga_matrix **matrix, ga_error *error)
{
    const ga_shape shape = leaf->shape;
    if (leaf->leaf.kind == GA_LEAF_LITERAL)
        return make_literal(graph, leaf, observer, matrix, error);
    const uint64_t call = 2 * (uint64_t)leaf->leaf.source + (leaf->leaf.kind == GA_LEAF_RANDN);
    generator g = {.node = leaf,
                   .key = random_bits(random_bits(seed, 0), call),
                   .pieces = ga_ceil_div(shape.rows * shape.cols, PIECE_CELLS),
                   .observer = observer};
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, &g.matrix, error));
    if (leaf->leaf.kind != GA_LEAF_ZEROS && !ga_parallel_for(g.pieces, fill_piece, report, &g)) {
        ga_matrix_release(g.matrix);
        return ga_fail_cancelled(error);
    }
    *matrix = g.matrix;
    return GA_OK;
}
