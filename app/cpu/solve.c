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
        ga_cell_store(step->out.data, dtype, 0,
                      ga_determinant(a, dtype, s.cols, (int64_t)s.cols + 1, pivots));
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
