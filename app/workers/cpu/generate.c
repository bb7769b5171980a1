/* Ranges, identities and random matrices. */
#include "ops/generate.h"
#include "cpu/cpu.h"

enum { PIECE_CELLS = 2048, CELL_COST = 8 /* of a random one, against an addition */ };

/* A piece has whole pairs, even past the end of the matrix. */
#define RANDOM_PIECE(REAL, suffix)                                                                 \
    GA_FOR_EACH_FMA_ISA static void draw##suffix(const ga_leaf *leaf, int64_t first, int count,    \
                                                 void *to)                                         \
    {                                                                                              \
        REAL cells[PIECE_CELLS];                                                                   \
        const uint64_t key = leaf->key;                                                            \
        if (leaf->kind == GA_LEAF_RAND)                                                            \
            for (int i = 0; i < count; i++)                                                        \
                cells[i] = ga_uniform##suffix(ga_random_bits(key, (uint64_t)(first + i)));         \
        else                                                                                       \
            for (int64_t i = 0; i < (count + 1) / 2; i++)                                          \
                ga_normals##suffix(key, (uint64_t)(first / 2 + i), &cells[2 * i],                  \
                                   &cells[2 * i + 1]);                                             \
        memcpy(to, cells, (size_t)count * sizeof *cells);                                          \
    }
RANDOM_PIECE(float, f)
RANDOM_PIECE(double, )

static void fill_piece(const ga_step *step, int64_t first, int count)
{
    const ga_tensor *out = &step->out;
    const ga_leaf *leaf = &step->generated;
    const size_t size = ga_dtype_size(out->dtype);
    void *to = (char *)out->data + (size_t)first * size;
    if (leaf->kind == GA_LEAF_EYE) {
        memset(to, 0, (size_t)count * size);
    } else if (leaf->kind != GA_LEAF_RANGE) {
        (out->dtype == GA_FLOAT32 ? drawf : draw)(leaf, first, count, to);
    } else if (out->dtype == GA_FLOAT32) {
        for (int i = 0; i < count; i++)
            ((float *)to)[i] = (float)ga_range_cell(leaf->first, leaf->step, leaf->last, first + i);
    } else {
        for (int i = 0; i < count; i++)
            ((double *)to)[i] = ga_range_cell(leaf->first, leaf->step, leaf->last, first + i);
    }
}

ga_status ga_cpu_generate(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_tensor *out = &step->out;
    const int64_t cells = out->rows * out->cols;
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)cells * CELL_COST);
#pragma omp parallel for num_threads(threads) schedule(static) if (threads > 1)
    for (int64_t first = 0; first < cells; first += PIECE_CELLS)
        fill_piece(step, first, (int)ga_min(PIECE_CELLS, cells - first));
    for (int64_t i = 0; step->generated.kind == GA_LEAF_EYE && i < ga_min(out->rows, out->cols);
         i++)
        ga_cell_store(out->data, out->dtype, i * (out->cols + 1), (ga_scalar){1, 0});
    return GA_OK;
}
