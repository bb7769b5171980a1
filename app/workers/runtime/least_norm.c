/* Systems with many solutions, of which this finds the shortest. A wide matrix of full rank needs
 * only the QR of its adjoint. Any other is first cut down to one, by QR with column pivoting. Its
 * columns are scaled for that, so that the rank does not depend on their units. */
#include "runtime/dense_job.h"

#include <math.h>

/* Without pivoting, R shows a dependence less clearly, by up to about this factor. */
enum { SUSPICION = 256 };

static ga_dense_job job_of(const ga_dense_device *device, const ga_task *task)
{
    const int64_t m = task->step->in[0].rows;
    const int64_t n = task->step->in[0].cols;
    const int64_t cells[3] = {m * n, ga_max(m, n) * task->step->out.cols, n * ga_min(m, n)};
    return ga_dense_job_of(device, task, cells, n);
}

static double tolerance_of(const ga_dense_job *job)
{
    return ga_rank_tolerance((ga_shape){job->rows, job->cols, job->dtype});
}

ga_status ga_least_norm_prepare(const ga_dense_device *device, const ga_task *task,
                                int64_t *workspace_bytes)
{
    const ga_dense_job job = job_of(device, task);
    const int k = (int)ga_min(job.rows, job.cols);
    const int sides = (int)task->step->out.cols;
    const ga_dense_call calls[] = {ga_dense_call_of(&job, GA_GEQP3, job.rows, job.cols, 0),
                                   ga_dense_call_of(&job, GA_ORMQR_ADJOINT, job.rows, sides, k),
                                   ga_dense_call_of(&job, GA_GEQRF, job.cols, k, 0),
                                   ga_dense_call_of(&job, GA_ORMQR, job.cols, sides, k)};
    return ga_dense_job_measure(&job, calls, GA_COUNT(calls), workspace_bytes);
}

static ga_status looks_deficient(const ga_dense_job *job, ga_tensor r, bool *looks_so)
{
    GA_TRY(ga_dense_survey(job, r, true, NULL));
    *looks_so = false;
    for (const ga_column_facts *col = job->facts; col < job->facts + r.cols; col++) {
        if (isinf(col->length)) {
            *looks_so = false;
            break;
        }
        *looks_so |= col->diagonal <= SUSPICION * tolerance_of(job) * col->length;
    }
    return GA_OK;
}

/* `right` has the adjoint of the equations. Zeros fill it up, so that every call has the size that
 * was measured. */
static ga_status factor_adjoint(const ga_dense_job *job)
{
    ga_dense_call call =
        ga_dense_call_of(job, GA_GEQRF, job->cols, (int)ga_min(job->rows, job->cols), 0);
    call.a = job->right;
    return ga_dense_run(job, &call);
}

/* After that. `sides` has their right-hand sides, and is not in `left`. */
static ga_status solve_shortest(const ga_dense_job *job, int rank, ga_tensor sides)
{
    const ga_tensor out = job->task->step->out;
    const ga_tensor x = ga_by_columns(job->left, job->dtype, out.rows, out.cols);
    ga_dense_copy known = {x, .in = sides};
    known.out.rows = rank;
    ga_dense_copy_cells(job, (ga_dense_copy){x, .omits = GA_ALL_CELLS});
    ga_dense_copy_cells(job, known);
    for (int step = 0; step < 2 && rank > 0; step++) {
        ga_dense_call call =
            ga_dense_call_of(job, step ? GA_ORMQR : GA_TRSM_ADJOINT, job->cols, (int)out.cols,
                             step ? (int)ga_min(job->rows, job->cols) : rank);
        call.a = job->right;
        GA_TRY(ga_dense_run(job, &call));
    }
    ga_dense_copy_cells(job, (ga_dense_copy){out, .in = x});
    return GA_OK;
}

/* Leaves the pivoted QR in `a`, and what each column was multiplied by in `columns`. */
static ga_status find_rank(const ga_dense_job *job, int *rank)
{
    const ga_tensor in = job->task->step->in[0];
    ga_tensor a = ga_by_columns(job->a, job->dtype, job->rows, job->cols);
    ga_dense_copy_cells(job, (ga_dense_copy){a, .in = in});
    GA_TRY(ga_dense_survey(job, a, false, NULL));
    for (int32_t i = 0; i < job->cols; i++) {
        const double length = job->facts[i].length;
        job->columns[i] = (ga_column){i, i, 0, {length >= DBL_MIN ? 1 / length : 1, 0}};
    }
    GA_TRY(ga_dense_copy_columns(job, (ga_dense_copy){a, .in = in}));
    ga_dense_call call = ga_dense_call_of(job, GA_GEQP3, job->rows, job->cols, 0);
    GA_TRY(ga_dense_run(job, &call));
    a.cols = ga_min(job->rows, job->cols);
    GA_TRY(ga_dense_survey(job, a, true, NULL));
    for (*rank = 0; *rank < a.cols && job->facts[*rank].diagonal > tolerance_of(job);)
        ++*rank;
    return GA_OK;
}

/* After that. The equations are the first rows of R, with the columns as they were. */
static ga_status solve_reduced(const ga_dense_job *job, int rank)
{
    const ga_step *step = job->task->step;
    const int n = job->cols;
    const ga_tensor b = ga_by_columns(job->left, job->dtype, job->rows, step->out.cols);
    ga_dense_call call =
        ga_dense_call_of(job, GA_ORMQR_ADJOINT, job->rows, (int)b.cols, (int)ga_min(job->rows, n));
    ga_dense_copy_cells(job, (ga_dense_copy){b, .in = step->in[1]});
    GA_TRY(ga_dense_run(job, &call));
    ga_dense_copy sides = {step->out, .in = b};
    sides.out.rows = rank;
    ga_dense_copy_cells(job, sides);
    GA_TRY(ga_dense_move(job, GA_DOWNLOAD, job->order, job->pivots, n * (int64_t)sizeof(int64_t)));
    for (int32_t i = 0; i < n; i++) {
        ga_column *column = &job->columns[job->order[i] - 1];
        *column = (ga_column){i, i, 0, {1 / column->factor.re, 0}};
    }
    const ga_tensor adjoint = ga_by_columns(job->right, job->dtype, n, call.count);
    ga_dense_copy_cells(job, (ga_dense_copy){adjoint, .omits = GA_ALL_CELLS});
    GA_TRY(ga_dense_copy_columns(
        job, (ga_dense_copy){ga_tensor_dense((ga_shape){rank, n, job->dtype}, job->right),
                             ga_by_columns(job->a, job->dtype, job->rows, n), GA_BELOW_DIAGONAL,
                             .conjugates = true}));
    GA_TRY(factor_adjoint(job));
    if (rank < ga_min(job->rows, n)) {
        job->task->outcome->rank = rank;
        job->task->outcome->full_rank = (int32_t)ga_min(job->rows, n);
    }
    return solve_shortest(job, rank, step->out);
}

static ga_status solve_wide(const ga_dense_job *job)
{
    const ga_step *step = job->task->step;
    const ga_tensor adjoint = ga_by_columns(job->right, job->dtype, job->cols, job->rows);
    bool is_suspect = false;
    int rank = job->rows;
    ga_dense_copy_cells(
        job, (ga_dense_copy){adjoint, ga_tensor_transposed(step->in[0]), .conjugates = true});
    GA_TRY(factor_adjoint(job));
    GA_TRY(looks_deficient(job, adjoint, &is_suspect));
    if (!is_suspect)
        return solve_shortest(job, rank, step->in[1]);
    GA_TRY(find_rank(job, &rank));
    return solve_reduced(job, rank);
}

ga_status ga_solve_wide(const ga_dense_device *device, const ga_task *task)
{
    ga_dense_job job = job_of(device, task);
    ga_status status = ga_dense_job_open(&job, job.cols);
    if (status == GA_OK)
        status = solve_wide(&job);
    ga_dense_job_close(&job);
    return status;
}

static ga_status solve_if_deficient(const ga_dense_job *job, bool *is_deficient)
{
    bool is_suspect = false;
    int rank = job->cols;
    GA_TRY(
        looks_deficient(job, ga_by_columns(job->a, job->dtype, job->rows, job->cols), &is_suspect));
    if (is_suspect)
        GA_TRY(find_rank(job, &rank));
    *is_deficient = rank < job->cols;
    return *is_deficient ? solve_reduced(job, rank) : GA_OK;
}

ga_status ga_solve_if_deficient(const ga_dense_device *device, const ga_task *task, double rcond,
                                bool *is_deficient)
{
    ga_dense_job job = job_of(device, task);
    *is_deficient = false;
    if (rcond > SUSPICION * tolerance_of(&job))
        return GA_OK;
    ga_status status = ga_dense_job_open(&job, job.cols);
    if (status == GA_OK)
        status = solve_if_deficient(&job, is_deficient);
    ga_dense_job_close(&job);
    return status;
}
