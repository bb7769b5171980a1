/* Solves, inverses and determinants, on column-major copies in the workspace. */
#include "host/solve.h"

#include "host/blas.h"
#include "host/dense.h"
#include "host/solver.h"

#include <math.h>

enum { ALIGNMENT = 256 };

typedef struct job {
    ga_factorisation system;
    void *probe;
    int *shifts;
    ga_findings *findings;
    int64_t bytes;
} job;

static void *take(job *j, void *workspace, int64_t bytes)
{
    void *start = workspace ? (char *)workspace + j->bytes : NULL;
    j->bytes += ga_ceil_div(bytes, ALIGNMENT) * ALIGNMENT;
    return start;
}

static ga_status lay_out(ga_context *context, const ga_task *task, job *j)
{
    const ga_step *step = task->step;
    const ga_tensor *a = &step->in[0];
    const int64_t size = (int64_t)ga_dtype_size(a->dtype);
    *j = (job){.system = {a->dtype, (int)a->rows, (int)a->cols, (int)step->out.cols}};
    ga_factorisation *system = &j->system;
    GA_TRY(ga_solver_measure(context, system, task->error));
    system->a = take(j, task->workspace, ga_tensor_bytes(a));
    system->b = take(j, task->workspace, a->rows * system->sides * size);
    system->pivots = take(j, task->workspace, a->cols * ga_max(size, sizeof(int64_t)));
    system->work = take(j, task->workspace, (int64_t)system->work_bytes);
    j->probe = take(j, task->workspace, a->cols * size);
    j->shifts = take(j, task->workspace, (a->cols + system->sides) * (int64_t)sizeof(int));
    j->findings = take(j, task->workspace, sizeof *j->findings);
    system->zero_pivot = j->findings ? &j->findings->zero_pivot : NULL;
    system->ignored_info = j->findings ? &j->findings->ignored_info : NULL;
    return GA_OK;
}

ga_status ga_cuda_solve_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_tensor *a = &task->step->in[0];
    const ga_dense_device device = ga_cuda_dense(context);
    job j = {0};
    GA_TRY(ga_blas_prepare(context, task));
    if (a->rows >= a->cols)
        GA_TRY(lay_out(context, task, &j));
    *workspace = j.bytes;
    return a->rows == a->cols ? GA_OK : ga_least_norm_prepare(&device, task, workspace);
}

/* One round of Hager's estimate: U⁻¹·probe points where the inverse stretches most, and the largest
 * cell of A⁻ᴴ·sign(that) is a lower bound of ‖A⁻¹‖₁ that is close for a nearly singular matrix.
 * Pivoting does not change the norm. */
static ga_status estimate_inverse_norm(const ga_context *context, cudaStream_t stream, const job *j,
                                       ga_error *error)
{
    const ga_factorisation *s = &j->system;
    ga_triangle triangle = {s->a, s->dtype, s->cols, s->rows, false};
    ga_set_probe(stream, s->dtype, j->probe, s->cols);
    GA_TRY(ga_blas_solve(context, stream, triangle, false, j->probe, 1, s->cols, error));
    ga_keep_signs(stream, s->dtype, j->probe, s->cols);
    GA_TRY(ga_blas_solve(context, stream, triangle, true, j->probe, 1, s->cols, error));
    triangle.is_lower = true;
    if (s->rows == s->cols)
        GA_TRY(ga_blas_solve(context, stream, triangle, true, j->probe, 1, s->cols, error));
    ga_find_norm(stream, s->dtype, j->probe, 1, s->cols, 1, false, &j->findings->inverse_norm);
    return GA_OK;
}

static void wait_for(cudaStream_t waiting, cudaStream_t awaited)
{
    cudaEvent_t event = NULL;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event, awaited);
    cudaStreamWaitEvent(waiting, event, 0);
    cudaEventDestroy(event);
}

/* Triangular solves leave most of the device idle, so the estimate runs beside the real one. */
static ga_status solve_and_estimate(const ga_context *context, const job *j, ga_error *error)
{
    cudaStream_t beside = context->streams[GA_UPLOAD];
    wait_for(beside, context->stream);
    ga_status status = estimate_inverse_norm(context, beside, j, error);
    if (status == GA_OK)
        status = ga_solver_solve(context, &j->system, error);
    wait_for(context->stream, beside);
    return status;
}

static ga_status enqueue(ga_context *context, const ga_task *task, const job *j, int *shifts)
{
    const ga_step *step = task->step;
    cudaStream_t stream = context->stream;
    const ga_factorisation *s = &j->system;
    const bool is_square = s->rows == s->cols;
    const bool has_sides = step->kind != GA_STEP_DETERMINANT;
    cudaMemsetAsync(j->findings, 0, sizeof *j->findings, stream);
    ga_transpose_cells(context, s->a, step->in[0].data, s->rows, s->cols, s->cols, s->dtype, false);
    if (step->kind == GA_STEP_SOLVE)
        ga_transpose_cells(context, s->b, step->in[1].data, s->rows, s->sides, s->sides, s->dtype,
                           false);
    else if (has_sides)
        ga_set_identity(stream, s->dtype, s->b, s->cols);
    if (shifts)
        ga_balance_columns(stream, s->dtype, s->a, s->rows, s->cols, shifts);
    if (shifts && has_sides)
        ga_balance_columns(stream, s->dtype, s->b, s->rows, s->sides, shifts + s->cols);
    if (is_square && has_sides)
        ga_find_norm(stream, s->dtype, s->a, s->rows, s->cols, s->rows, false, &j->findings->norm);
    GA_TRY(ga_solver_factor(context, s, task->error));
    ga_find_extreme_pivot(stream, s->dtype, s->a, s->cols, s->rows,
                          &j->findings->has_extreme_pivot);
    if (!has_sides) {
        ga_multiply_pivots(stream, s->dtype, s->a, s->pivots, shifts, s->cols, step->out.data);
        return GA_OK;
    }
    if (!is_square) {
        ga_find_norm(stream, s->dtype, s->a, s->cols, s->cols, s->rows, true, &j->findings->norm);
        ga_find_zero_pivot(stream, s->dtype, s->a, s->cols, s->rows, s->zero_pivot);
    }
    GA_TRY(solve_and_estimate(context, j, task->error));
    if (shifts)
        ga_unbalance_solution(stream, s->dtype, s->b, s->cols, s->sides, s->rows, shifts);
    ga_transpose_cells(context, step->out.data, s->b, s->sides, s->cols, s->rows, s->dtype, false);
    return GA_OK;
}

static ga_status attempt(ga_context *context, const ga_task *task, const job *j, int *shifts,
                         ga_findings *found)
{
    GA_TRY(enqueue(context, task, j, shifts));
    cudaMemcpyAsync(found, j->findings, sizeof *found, cudaMemcpyDeviceToHost, context->stream);
    return ga_cuda_check(cudaStreamSynchronize(context->stream), ga_step_name(task->step),
                         task->error);
}

ga_status ga_cuda_solve(ga_context *context, const ga_task *task)
{
    const ga_tensor *a = &task->step->in[0];
    const ga_dense_device device = ga_cuda_dense(context);
    if (a->rows < a->cols) {
        GA_TRY(ga_solve_wide(&device, task));
        return ga_report_launch(task, GA_CUSOLVER, NULL);
    }
    job j;
    GA_TRY(lay_out(context, task, &j));
    ga_findings found = {0};
    GA_TRY(attempt(context, task, &j, NULL, &found));
    if (found.has_extreme_pivot)
        GA_TRY(attempt(context, task, &j, j.shifts, &found));
    if (task->step->kind != GA_STEP_DETERMINANT && isfinite(found.norm)) {
        const double rcond = isnan(found.inverse_norm) ? 0 : 1 / found.norm / found.inverse_norm;
        bool is_deficient = false;
        if (a->rows > a->cols)
            GA_TRY(ga_solve_if_deficient(&device, task, found.zero_pivot > 0 ? 0 : rcond,
                                         &is_deficient));
        if (found.zero_pivot > 0 && !is_deficient)
            return ga_fail_singular(task, found.zero_pivot);
        if (!is_deficient)
            ga_report_condition(task, rcond);
    }
    return ga_report_launch(task, GA_CUSOLVER, NULL);
}
