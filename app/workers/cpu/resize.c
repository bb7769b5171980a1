/* Bilinear resampling. A source row is stretched once and serves every output row that needs it. */
#include "cpu/cpu.h"
#include "runtime/resample.h"

enum { STRIP = 1024, BAND_ROWS = 96 }; /* a block of output, in real numbers and rows */

/* Where the numbers of a strip come from within a source row. */
typedef struct strip {
    int count;
    int64_t left[STRIP], right[STRIP];
    double weight[STRIP];
} strip;

#define REAL float
#define F(name) name##_single
#include "cpu/resize.inc"

#define REAL double
#define F(name) name##_double
#include "cpu/resize.inc"

static void locate(const ga_step *step, int width, int64_t first, strip *s)
{
    s->count = (int)ga_min(STRIP, step->out.cols * width - first);
    for (int i = 0; i < s->count; i++) {
        const ga_position x = ga_resample_position((first + i) / width, step->in[0].cols,
                                                   step->out.cols, step->corners);
        s->left[i] = x.index * width + (first + i) % width;
        s->right[i] = s->left[i] + (x.weight > 0 ? width : 0);
        s->weight[i] = x.weight;
    }
}

ga_status ga_cpu_resize(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_tensor *out = &step->out;
    const int width = ga_dtype_is_complex(out->dtype) ? 2 : 1;
    const bool is_single = ga_computes_in_single(out->dtype);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(out->rows * out->cols));
    if (task->variant == GA_NAIVE) {
        (is_single ? resize_plainly_single : resize_plainly_double)(step, width);
        return GA_OK;
    }
#pragma omp parallel for collapse(2) schedule(static) if (threads > 1)
    for (int64_t row = 0; row < out->rows; row += BAND_ROWS) {
        for (int64_t first = 0; first < out->cols * width; first += STRIP) {
            strip s;
            locate(step, width, first, &s);
            (is_single ? resize_block_single : resize_block_double)(step, width, &s, row, first);
        }
    }
    return GA_OK;
}
