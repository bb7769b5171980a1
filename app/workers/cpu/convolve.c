/* Convolution by adding the terms. Each cell takes them in the order of the kernel's cells. */
#include "cpu/cpu.h"
#include "expr/convolution.h"

#include <math.h>
#include <string.h>

enum {
    STRIP = 2048,      /* cells of a row, which stay in the nearest cache */
    BLOCK_BYTES = 256, /* of sums, which stay in registers */
    NARROW = 128
};

typedef struct job {
    ga_convolution c;
    int64_t gap; /* between the image's cells under neighbours in the kernel's row */
    int parts;   /* of a cell */
    const void *image, *kernel;
    void *out;
} job;

#define REAL float
#define F(name) name##_single
#include "cpu/convolve.inc"

#define REAL double
#define F(name) name##_double
#include "cpu/convolve.inc"

/* Under a kernel of one column, a narrow image is one long row whose terms lie a row apart. */
static job job_of(const ga_step *step)
{
    const ga_convolution c = ga_step_convolution(step);
    job j = {c,
             1,
             ga_dtype_is_complex(step->out.dtype) ? 2 : 1,
             step->in[0].data,
             step->in[1].data,
             step->out.data};
    if (c.kernel.cols == 1 && c.out.cols == c.image.cols && c.out.cols < NARROW) {
        j.gap = c.out.cols;
        j.c = (ga_convolution){{1, c.image.rows * j.gap},
                               {1, c.kernel.rows},
                               {1, c.out.rows * j.gap},
                               0,
                               c.top * j.gap};
    }
    return j;
}

/* False if one of the wanted cells of the circular convolution is not finite. */
static bool copy_circular(const ga_step *step, int threads)
{
    const ga_tensor *out = &step->out;
    const int64_t size = (int64_t)ga_dtype_size(out->dtype);
    const int64_t parts = ga_dtype_is_complex(out->dtype) ? 2 : 1;
    bool is_finite = true;
#pragma omp parallel for schedule(static) reduction(&& : is_finite) if (threads > 1)
    for (int64_t row = 0; row < out->rows; row++) {
        const ga_tensor from = ga_tensor_window(step->in[2], step->corners_of[0].row + row,
                                                step->corners_of[0].col, 1, out->cols);
        is_finite = (ga_computes_in_single(out->dtype) ? copy_single : copy_double)(
                        (char *)out->data + row * out->cols * size, from.data, out->cols * parts) &&
                    is_finite;
    }
    return is_finite;
}

ga_status ga_cpu_convolve(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const job j = job_of(step);
    const bool is_single = ga_computes_in_single(step->out.dtype);
    const double cells = (double)j.c.out.rows * (double)j.c.out.cols;
    const int threads =
        ga_cpu_begin(context, task, GA_SIMD, cells * (1 + (double)ga_convolution_terms(&j.c) / 16));
    if (step->input_count == 3 && copy_circular(step, threads))
        return GA_OK;
#pragma omp parallel for collapse(2) schedule(static) if (threads > 1)
    for (int64_t row = 0; row < j.c.out.rows; row++) {
        for (int64_t first = 0; first < j.c.out.cols; first += STRIP) {
            const int64_t end = ga_min(first + STRIP, j.c.out.cols);
            if (task->variant == GA_NAIVE)
                (is_single ? add_plainly_single : add_plainly_double)(&j, row, first, end);
            else
                (is_single ? add_strip_single : add_strip_double)(&j, row, first, end);
        }
    }
    return GA_OK;
}
