/* Bilinear resampling. A source row is stretched once and serves every output row that needs it. */
#include "cpu/cpu.h"
#include "runtime/resample.h"

enum { STRIP = 1024, BAND_ROWS = 96 }; /* a block of output, in real numbers and rows */

/* The same for all of a step. */
typedef struct geometry {
    const ga_tensor *in, *out;
    int width; /* of a cell, in real numbers */
    ga_resampling down, across;
} geometry;

/* Goes from cell to cell without dividing. */
typedef struct cursor {
    const ga_resampling *axis;
    ga_position at, stride;
} cursor;

static cursor cursor_at(const ga_resampling *axis, int64_t cell)
{
    return (cursor){axis, ga_resample_unclamped(axis, cell), ga_resample_divide(axis, axis->step)};
}

static inline ga_position next_position(cursor *c)
{
    const ga_position position = ga_resample_clamp(c->axis, c->at);
    const bool carries = c->at.rest + c->stride.rest >= c->axis->denominator;
    c->at.index += c->stride.index + carries;
    c->at.rest += c->stride.rest - (carries ? c->axis->denominator : 0);
    return position;
}

#define REAL float
#define F(name) name##_single
#include "cpu/resize.inc"

#define REAL double
#define F(name) name##_double
#include "cpu/resize.inc"

ga_status ga_cpu_resize(ga_context *context, const ga_task *task)
{
    const ga_tensor *in = &task->step->in[0];
    const ga_tensor *out = &task->step->out;
    const geometry g = {in, out, ga_dtype_is_complex(out->dtype) ? 2 : 1,
                        ga_resampling_of(in->rows, out->rows, task->step->corners),
                        ga_resampling_of(in->cols, out->cols, task->step->corners)};
    const bool is_single = ga_computes_in_single(out->dtype);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(out->rows * out->cols));
    if (task->variant == GA_NAIVE) {
        (is_single ? resize_plainly_single : resize_plainly_double)(&g);
        return GA_OK;
    }
#pragma omp parallel for collapse(2) schedule(static) if (threads > 1)
    for (int64_t row = 0; row < out->rows; row += BAND_ROWS)
        for (int64_t first = 0; first < out->cols * g.width; first += STRIP)
            (is_single ? resize_block_single : resize_block_double)(&g, row, first);
    return GA_OK;
}
