/* Solves, inverses and determinants. LAPACK works on column-major copies in the workspace. */
#include "cpu/cpu.h"
#include "cpu/lapack_calls.h"

#include <math.h>
#include <string.h>

typedef struct linear_system {
    int rows, cols, sides;
    int64_t b_offset, pivot_offset, bytes;
} linear_system;

static linear_system describe(const ga_step *step)
{
    const ga_tensor *a = &step->in[0];
    linear_system s = {.rows = (int)a->rows, .cols = (int)a->cols, .b_offset = ga_tensor_bytes(a)};
    s.sides = step->kind == GA_STEP_DETERMINANT ? 0 : (int)step->out.cols;
    s.pivot_offset = s.b_offset + a->rows * s.sides * (int64_t)ga_dtype_size(a->dtype);
    s.bytes = s.pivot_offset + a->cols * (int64_t)sizeof(int);
    return s;
}

ga_status ga_cpu_solve_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    (void)context;
    *workspace = describe(task->step).bytes;
    return ga_blas_check_sizes(task);
}

/* The exponent is carried apart, so that only the final product can overflow. */
static ga_scalar determinant(const void *lu, ga_dtype dtype, int64_t n, const int *pivots)
{
    const bool is_complex = ga_dtype_is_complex(dtype);
    long double re = 1;
    long double im = 0;
    long exponent = 0;
    for (int64_t i = 0; i < n; i++) {
        const ga_scalar u = ga_cell_load(lu, dtype, i * (n + 1));
        const long double sign = pivots[i] == i + 1 ? 1 : -1;
        const long double next_re = sign * (is_complex ? re * u.re - im * u.im : re * u.re);
        const long double next_im = is_complex ? sign * (re * u.im + im * u.re) : 0;
        if (u.re == 0 && u.im == 0)
            return (ga_scalar){0, 0};
        int shift = 0;
        if (isfinite(next_re) && isfinite(next_im))
            (void)frexpl(fmaxl(fabsl(next_re), fabsl(next_im)), &shift);
        re = ldexpl(next_re, -shift);
        im = ldexpl(next_im, -shift);
        exponent += shift;
    }
    return (ga_scalar){(double)scalblnl(re, exponent), (double)scalblnl(im, exponent)};
}

ga_status ga_cpu_solve(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_dtype dtype = step->out.dtype;
    const ga_lapack *lapack = ga_lapack_for(dtype);
    const linear_system s = describe(step);
    char *a = task->workspace;
    void *b = a + s.b_offset;
    int *pivots = (void *)(a + s.pivot_offset);
    const int threads = s.rows < 100 ? 1 : context->threads;
    ga_cpu_report(task, GA_LAPACK, threads);
    ga_transpose_cells(a, step->in[0].data, s.rows, s.cols, s.cols, dtype, threads);

    if (step->kind == GA_STEP_DETERMINANT) {
        lapack->factor(s.cols, a, pivots, NULL);
        ga_cell_store(step->out.data, dtype, 0, determinant(a, dtype, s.cols, pivots));
        return GA_OK;
    }
    if (step->kind == GA_STEP_SOLVE) {
        ga_transpose_cells(b, step->in[1].data, s.rows, s.sides, s.sides, dtype, threads);
    } else {
        memset(b, 0, (size_t)s.b_offset);
        for (int64_t i = 0; i < s.cols; i++)
            ga_cell_store(b, dtype, i * s.cols + i, (ga_scalar){1, 0});
    }
    double rcond = NAN;
    int info = s.rows > s.cols ? lapack->fit(s.rows, s.cols, s.sides, a, b, false, &rcond)
                               : lapack->factor(s.cols, a, pivots, &rcond);
    if (info == 0 && s.rows == s.cols)
        info = lapack->solve(s.cols, s.sides, a, pivots, b);
    if (info != 0)
        return info > 0 ? ga_fail_singular(task, info) : ga_fail_memory(task->error, s.bytes);
    ga_report_condition(task, rcond);
    ga_transpose_cells(step->out.data, b, s.sides, s.cols, s.rows, dtype, threads);
    return GA_OK;
}
