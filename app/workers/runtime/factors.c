/* A factorisation: the library's call, and putting its factors into the step's result. */
#include "runtime/dense_job.h"

#include <math.h>
#include <stdlib.h>

/* Past these powers of two a matrix is scaled, since not every routine guards its squares. */
enum { WIDEST_EXPONENT = 30, LARGEST_SHIFT = 1000 };
enum { SURVEYED_PIECES = 256 };

typedef struct factoring {
    ga_dense_job job;
    ga_factoring asked;
    int64_t items;
    ga_tensor in, a, out[GA_FACTORS];
    ga_dense_call calls[2];
    int call_count;
} factoring;

static void choose_calls(factoring *f)
{
    const int m = f->job.rows;
    const int n = f->job.cols;
    const int wanted = (int)f->out[GA_FIRST_FACTOR].cols;
    static const ga_dense_routine routines[GA_METHOD_COUNT] = {
        [GA_LU] = GA_GETRF,         [GA_CHOLESKY] = GA_POTRF,      [GA_QR] = GA_GEQRF,
        [GA_GENERAL_EIG] = GA_GEEV, [GA_SYMMETRIC_EIG] = GA_SYEVD, [GA_SVD] = GA_GESVD};
    const bool is_qr = f->asked.method == GA_QR;
    f->calls[0] = ga_dense_call_of(
        &f->job, is_qr && f->asked.pivoting != GA_NO_PIVOTS ? GA_GEQP3 : routines[f->asked.method],
        m, n, wanted);
    f->calls[0].has_vectors = f->asked.has_all;
    f->calls[1] = ga_dense_call_of(&f->job, GA_ORGQR, m, wanted, (int)ga_min(m, n));
    f->call_count = is_qr && f->asked.has_all ? 2 : 1;
}

static factoring describe(const ga_dense_device *device, const ga_task *task)
{
    const ga_step *step = task->step;
    const int64_t m = step->in[0].rows;
    const int64_t n = step->in[0].cols;
    factoring f = {.asked = step->factoring, .in = step->in[0]};
    const ga_packing packing = ga_packing_of(f.asked, (ga_shape){m, n, f.in.dtype});
    const int64_t size = (int64_t)ga_dtype_size(step->out.dtype);
    for (int i = 0; i < GA_FACTORS; i++)
        f.out[i] = ga_tensor_dense(
            packing.factors[i],
            step->out.data ? (char *)step->out.data + packing.offsets[i] * size : NULL);
    const int64_t wanted = f.out[GA_FIRST_FACTOR].cols;
    const bool is_svd = f.asked.method == GA_SVD;
    const int64_t cells[3] = {
        f.asked.method == GA_CHOLESKY ? 0 : m * ga_max(n, f.asked.method == GA_QR ? wanted : 0),
        is_svd ? m * ga_max(wanted, n) : 0, is_svd || f.asked.method == GA_GENERAL_EIG ? n * n : 0};
    f.items = f.asked.method == GA_LU ? m : ga_max(n, SURVEYED_PIECES);
    f.job = ga_dense_job_of(device, task, cells, f.items);
    f.a = ga_by_columns(f.job.a, f.in.dtype, m, n);
    choose_calls(&f);
    return f;
}

ga_status ga_factors_prepare(const ga_dense_device *device, const ga_task *task,
                             int64_t *workspace_bytes)
{
    const factoring f = describe(device, task);
    *workspace_bytes = 0;
    return ga_dense_job_measure(&f.job, f.calls, f.call_count, workspace_bytes);
}

/* ---- Triangular factors ---------------------------------------------------------------------- */

/* `order` counts from 0. The matrix has its ones at (rows_to[j], j), and `rows_to` is on the
 * device.
 */
static ga_status put_pivots(const factoring *f, const int64_t *order, const int64_t *rows_to)
{
    const ga_tensor out = f->out[GA_THIRD_FACTOR];
    if (f->asked.pivoting != GA_PIVOT_LIST) {
        ga_dense_copy_cells(&f->job, (ga_dense_copy){out, .omits = GA_ALL_CELLS, .diagonal = 1,
                                                     .rows_to = rows_to});
        return GA_OK;
    }
    void *cells = f->job.facts;
    for (int64_t i = 0; i < out.cols; i++)
        ga_cell_store(cells, out.dtype, i, (ga_scalar){(double)order[i] + 1, 0});
    return ga_dense_move(&f->job, GA_UPLOAD, cells, out.data, ga_tensor_bytes(&out));
}

static ga_status factor_lu(factoring *f)
{
    const ga_dense_job *job = &f->job;
    const int64_t m = job->rows;
    const int64_t k = ga_min(m, job->cols);
    ga_dense_copy_cells(job, (ga_dense_copy){f->a, .in = f->in});
    GA_TRY(ga_dense_run(job, f->calls));
    ga_dense_copy_cells(job, (ga_dense_copy){f->out[GA_SECOND_FACTOR], f->a,
                                             .omits = f->asked.has_all ? GA_BELOW_DIAGONAL : 0});
    if (!f->asked.has_all)
        return GA_OK;
    int64_t *order = job->order;
    int64_t *other = order + m; /* the exchanges, and then the inverse of the order */
    GA_TRY(ga_dense_move(job, GA_DOWNLOAD, other, job->pivots, k * (int64_t)sizeof *other));
    for (int64_t i = 0; i < m; i++)
        order[i] = i;
    for (int64_t i = 0; i < k; i++) {
        const int64_t partner = ga_max(0, ga_min(other[i], m) - 1); /* NaN may mislead a search */
        const int64_t row = order[partner];
        order[partner] = order[i];
        order[i] = row;
    }
    for (int64_t i = 0; i < m; i++)
        other[order[i]] = i;
    const bool permutes = f->asked.pivoting == GA_NO_PIVOTS;
    GA_TRY(ga_dense_move(job, GA_UPLOAD, permutes ? order : other, job->pivots,
                         m * (int64_t)sizeof *order));
    ga_dense_copy_cells(job, (ga_dense_copy){f->out[GA_FIRST_FACTOR], f->a,
                                             GA_ON_DIAGONAL | GA_ABOVE_DIAGONAL, .diagonal = 1,
                                             .rows_to = permutes ? job->pivots : NULL});
    return put_pivots(f, order, job->pivots);
}

/* R in row order is the lower factor of the conjugate in column order, so nothing is transposed. */
static ga_status factor_cholesky(factoring *f)
{
    const ga_tensor r = f->out[GA_SECOND_FACTOR];
    ga_dense_call *call = f->calls;
    ga_dense_copy_cells(&f->job, (ga_dense_copy){r, f->in, .omits = GA_BELOW_DIAGONAL});
    call->a = r.data;
    GA_TRY(ga_dense_run(&f->job, call));
    if (call->info > 0 && !f->asked.has_all)
        return ga_fail(f->job.task->error, GA_BAD_INPUT,
                       "The matrix in chol is not positive definite: its leading %d×%d block is "
                       "not. Write [R, p] = chol(A) to test for that.",
                       call->info, call->info);
    ga_dense_copy_cells(&f->job, (ga_dense_copy){f->out[GA_THIRD_FACTOR], .omits = GA_ALL_CELLS,
                                                 .diagonal = call->info});
    return GA_OK;
}

static ga_status factor_qr(factoring *f)
{
    const ga_dense_job *job = &f->job;
    const ga_tensor q = f->out[GA_FIRST_FACTOR];
    const int64_t pivot_bytes = job->cols * (int64_t)sizeof *job->order;
    ga_dense_copy_cells(job, (ga_dense_copy){f->a, .in = f->in});
    GA_TRY(ga_dense_run(job, f->calls));
    ga_dense_copy_cells(
        job, (ga_dense_copy){f->out[GA_SECOND_FACTOR], f->a, .omits = GA_BELOW_DIAGONAL});
    if (!f->asked.has_all)
        return GA_OK;
    GA_TRY(ga_dense_run(job, &f->calls[1]));
    ga_dense_copy_cells(job,
                        (ga_dense_copy){q, .in = ga_by_columns(job->a, q.dtype, q.rows, q.cols)});
    if (f->asked.pivoting == GA_NO_PIVOTS)
        return GA_OK;
    GA_TRY(ga_dense_move(job, GA_DOWNLOAD, job->order, job->pivots, pivot_bytes));
    for (int64_t i = 0; i < job->cols; i++)
        job->order[i]--;
    GA_TRY(ga_dense_move(job, GA_UPLOAD, job->order, job->pivots, pivot_bytes));
    return put_pivots(f, job->order, job->pivots);
}

/* ---- Eigenvalues and singular values --------------------------------------------------------- */

/* The power of two that the matrix is multiplied by; NaN if a cell is not finite. */
static ga_status find_scale(const factoring *f, double *scale)
{
    /* Pieces of its memory, which may overlap, share the work better than a few long columns. */
    const int64_t cells = f->a.rows * f->a.cols;
    ga_tensor pieces = f->a;
    pieces.cols = ga_min(cells, SURVEYED_PIECES);
    pieces.row_stride = 1;
    pieces.col_stride = cells / pieces.cols;
    pieces.rows = cells - (pieces.cols - 1) * pieces.col_stride;
    GA_TRY(ga_dense_survey(&f->job, pieces, false, NULL));
    double longest = 0;
    for (int64_t col = 0; col < pieces.cols; col++)
        longest = fmax(longest, f->job.facts[col].length);
    const int exponent = longest > 0 && isfinite(longest) ? ilogb(longest) : 0;
    *scale = isinf(longest)                     ? NAN
             : abs(exponent) <= WIDEST_EXPONENT ? 1
                                                : ldexp(1, (int)ga_min(-exponent, LARGEST_SHIFT));
    return GA_OK;
}

typedef struct keyed {
    double key;
    int32_t index;
    ga_scalar value;
} keyed;

static int by_key(const void *first, const void *second)
{
    const keyed *a = first;
    const keyed *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->index - b->index;
}

/* A real matrix has the two parts of a pair's vectors side by side, in the pair's columns. */
static ga_status order_eigenvalues(const factoring *f, double scale)
{
    const ga_dense_job *job = &f->job;
    const ga_tensor out = f->out[GA_SECOND_FACTOR];
    const bool is_real = !ga_dtype_is_complex(job->dtype);
    void *cells = job->order;
    keyed *list = NULL;
    GA_TRY(ga_dense_move(job, GA_DOWNLOAD, cells, job->values, ga_tensor_bytes(&out)));
    GA_TRY(ga_allocate(list, job->cols, job->task->error));
    for (int32_t i = 0; i < job->cols; i++) {
        ga_scalar value = ga_cell_load(cells, job->dtype, i);
        value.im = is_real ? ga_cell_load(cells, job->dtype, job->cols + i).re : value.im;
        list[i] = (keyed){ga_eigenvalue_key(value), i, {value.re / scale, value.im / scale}};
        const int sign = is_real ? (value.im > 0) - (value.im < 0) : 0;
        job->facts[i].diagonal = sign;
    }
    qsort(list, (size_t)job->cols, sizeof *list, by_key);
    for (int32_t i = 0; i < job->cols; i++) {
        const double sign = job->facts[list[i].index].diagonal;
        const int32_t from = list[i].index - (sign < 0);
        job->columns[i] = (ga_column){from, from + (sign != 0), sign, {1, 0}};
        ga_cell_store(cells, out.dtype, i, list[i].value);
    }
    free(list);
    return ga_dense_move(job, GA_UPLOAD, cells, out.data, ga_tensor_bytes(&out));
}

/* Gives `columns` the factors that turn the vectors as ga_sign_weight says. */
static ga_status turn_vectors(const factoring *f, ga_tensor vectors, bool conjugates)
{
    const ga_dense_job *job = &f->job;
    double *weights = (void *)job->facts;
    for (int64_t i = 0; i < vectors.rows; i++)
        weights[i] = ga_sign_weight(i);
    GA_TRY(ga_dense_move(job, GA_UPLOAD, weights, job->weights,
                         vectors.rows * (int64_t)sizeof *weights));
    GA_TRY(ga_dense_survey(job, vectors, false, job->weights));
    for (ga_column *column = job->columns; column < job->columns + vectors.cols; column++) {
        ga_scalar sum = job->facts[column->from].weighted;
        sum.im = (conjugates ? -sum.im : sum.im) +
                 column->sign * job->facts[column->partner].weighted.re;
        const double size = hypot(sum.re, sum.im);
        if (size > 0)
            column->factor = (ga_scalar){sum.re / size, -sum.im / size};
    }
    return GA_OK;
}

static ga_status put_vectors(const factoring *f)
{
    const ga_dense_job *job = &f->job;
    const ga_dense_call *call = f->calls;
    const int64_t n = job->cols;
    const bool is_svd = call->routine == GA_GESVD;
    ga_tensor vectors =
        ga_by_columns(call->routine == GA_SYEVD ? job->a : job->right, job->dtype, n, n);
    if (call->is_adjoint)
        vectors = ga_tensor_transposed(vectors);
    GA_TRY(turn_vectors(f, vectors, call->is_adjoint));
    GA_TRY(ga_dense_copy_columns(job,
                                 (ga_dense_copy){f->out[is_svd ? GA_THIRD_FACTOR : GA_FIRST_FACTOR],
                                                 vectors, .conjugates = call->is_adjoint}));
    if (!is_svd)
        return GA_OK;
    const int64_t size = (int64_t)ga_dtype_size(job->dtype);
    ga_dense_copy u = {f->out[GA_FIRST_FACTOR], ga_by_columns(job->left, job->dtype, job->rows, n),
                       .columns = job->list};
    const int64_t others = u.out.cols - n;
    u.out.cols = n;
    ga_dense_copy_cells(job, u);
    u.out.data = (char *)u.out.data + n * size;
    u.in.data = (char *)u.in.data + job->rows * n * size;
    u.out.cols = others;
    u.columns = NULL;
    ga_dense_copy_cells(job, u);
    return GA_OK;
}

static ga_status factor_spectrum(factoring *f)
{
    const ga_dense_job *job = &f->job;
    ga_dense_call *call = f->calls;
    double scale = 1;
    ga_dense_copy_cells(job, (ga_dense_copy){f->a, .in = f->in});
    GA_TRY(find_scale(f, &scale));
    for (int i = 0; isnan(scale) && i < GA_FACTORS; i++)
        ga_dense_copy_cells(job, (ga_dense_copy){f->out[i], .omits = GA_ALL_CELLS, .diagonal = NAN,
                                                 .elsewhere = NAN});
    if (isnan(scale))
        return GA_OK;
    for (int attempt = 0; attempt == 0 || (attempt == 1 && call->info > 0); attempt++) {
        call->is_retry = attempt > 0;
        if (scale != 1 || call->is_retry)
            ga_dense_copy_cells(job, (ga_dense_copy){f->a, f->in, .scale = scale});
        GA_TRY(ga_dense_run(job, call));
    }
    if (call->info > 0)
        return ga_fail(job->task->error, GA_BAD_INPUT, "%s does not converge for this matrix.",
                       ga_method_name((ga_method)f->asked.method));
    if (call->routine == GA_GEEV) {
        GA_TRY(order_eigenvalues(f, scale));
    } else {
        const ga_tensor values =
            ga_by_columns(job->values, ga_dtype_real(job->dtype), job->cols, 1);
        ga_dense_copy_cells(job,
                            (ga_dense_copy){f->out[GA_SECOND_FACTOR], values, .scale = 1 / scale});
        for (int32_t i = 0; i < job->cols; i++)
            job->columns[i] = (ga_column){i, i, 0, {1, 0}};
    }
    return f->asked.has_all ? put_vectors(f) : GA_OK;
}

ga_status ga_factors_execute(const ga_dense_device *device, const ga_task *task)
{
    static ga_status (*const methods[GA_METHOD_COUNT])(factoring *) = {
        [GA_LU] = factor_lu,
        [GA_CHOLESKY] = factor_cholesky,
        [GA_QR] = factor_qr,
        [GA_SYMMETRIC_EIG] = factor_spectrum,
        [GA_GENERAL_EIG] = factor_spectrum,
        [GA_SVD] = factor_spectrum};
    factoring f = describe(device, task);
    ga_status status = ga_dense_job_open(&f.job, f.items);
    if (status == GA_OK)
        status = methods[f.asked.method](&f);
    ga_dense_job_close(&f.job);
    return status;
}
