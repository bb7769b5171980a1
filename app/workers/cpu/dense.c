/* The CPU as the device of runtime/dense.h. */
#include "runtime/dense.h"
#include "cpu/cpu.h"
#include "cpu/lapack_calls.h"

#include <math.h>
#include <string.h>

enum { TILE = 32, PARALLEL_CELLS = 1 << 15 };

static ga_status measure(ga_context *context, const ga_dense_call *call, int64_t *work_bytes,
                         ga_error *error)
{
    (void)context, (void)call, (void)error;
    *work_bytes = 0;
    return GA_OK;
}

static ga_status run(ga_context *context, ga_dense_call *call, ga_error *error)
{
    (void)context;
    return ga_lapack_run(call, error);
}

/* With `is_single` and `parts` known where these are inlined, they are plain loads and stores. */
static inline ga_scalar load(const ga_tensor *t, bool is_single, int parts, int64_t row,
                             int64_t col)
{
    const int64_t at = (row * t->row_stride + col * t->col_stride) * parts;
    const float *singles = t->data;
    const double *doubles = t->data;
    return (ga_scalar){is_single ? singles[at] : doubles[at],
                       parts == 1 ? 0 : (is_single ? singles[at + 1] : doubles[at + 1])};
}

static inline void store(const ga_tensor *t, bool is_single, int parts, int64_t row, int64_t col,
                         ga_scalar cell)
{
    const int64_t at = (row * t->row_stride + col * t->col_stride) * parts;
    for (int part = 0; part < parts; part++) {
        if (is_single)
            ((float *)t->data)[at + part] = (float)(part ? cell.im : cell.re);
        else
            ((double *)t->data)[at + part] = part ? cell.im : cell.re;
    }
}

static inline int parts_of(const ga_tensor *t)
{
    return ga_dtype_is_complex(t->dtype) ? 2 : 1;
}

static inline __attribute__((always_inline)) void copy_tile(const ga_dense_copy c, bool is_single,
                                                            int in_parts, int out_parts,
                                                            int64_t top, int64_t left)
{
    const double scale = c.scale == 0 ? 1 : c.scale;
    for (int64_t row = top; row < ga_min(top + TILE, c.out.rows); row++) {
        const int64_t to = c.rows_to ? c.rows_to[row] : row;
        for (int64_t col = left; col < ga_min(left + TILE, c.out.cols); col++) {
            const ga_column *column = c.columns ? &c.columns[col] : NULL;
            const int64_t from = column ? column->from : col;
            const int place = row > from    ? GA_BELOW_DIAGONAL
                              : row == from ? GA_ON_DIAGONAL
                                            : GA_ABOVE_DIAGONAL;
            ga_scalar x = {row == from ? c.diagonal : c.elsewhere, 0};
            if (!(c.omits & place))
                x = load(&c.in, is_single, in_parts, row, from);
            x = (ga_scalar){x.re * scale, (c.conjugates ? 0 - x.im : x.im) * scale};
            if (column && column->sign != 0)
                x.im = column->sign * load(&c.in, is_single, in_parts, row, column->partner).re;
            if (column)
                x = (ga_scalar){x.re * column->factor.re - x.im * column->factor.im,
                                x.re * column->factor.im + x.im * column->factor.re};
            store(&c.out, is_single, out_parts, to, col, x);
        }
    }
}

/* A plain copy between the two orders, which has a faster way. */
static bool only_transposes(const ga_dense_copy *c)
{
    const bool is_plain = !c->omits && !c->conjugates && c->scale == 0 && !c->columns &&
                          !c->rows_to && c->in.dtype == c->out.dtype;
    return is_plain && ga_tensor_is_dense(&c->out) && c->in.row_stride == 1 && c->out.rows > 1;
}

static void copy(ga_context *context, const ga_dense_copy *c)
{
    const int threads = c->out.rows * c->out.cols < PARALLEL_CELLS ? 1 : context->threads;
    ga_dense_copy turned = *c;
    turned.out = ga_tensor_transposed(c->out);
    turned.in = ga_tensor_transposed(c->in);
    const ga_dense_copy *plain = only_transposes(c) ? c : only_transposes(&turned) ? &turned : NULL;
    if (plain) {
        ga_transpose_cells(plain->out.data, plain->in.data, plain->out.cols, plain->out.rows,
                           plain->in.col_stride, c->in.dtype, threads);
        return;
    }
    const bool is_single = ga_computes_in_single(c->out.dtype);
    const bool is_real = parts_of(&c->out) == 1;
    const int in_parts = parts_of(&c->in);
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads)
    for (int64_t top = 0; top < c->out.rows; top += TILE) {
        for (int64_t left = 0; left < c->out.cols; left += TILE) {
            if (is_real && is_single)
                copy_tile(*c, true, 1, 1, top, left);
            else if (is_real)
                copy_tile(*c, false, 1, 1, top, left);
            else
                copy_tile(*c, is_single, in_parts, 2, top, left);
        }
    }
}

static void survey(ga_context *context, const ga_tensor *matrix, bool is_upper,
                   const double *weights, ga_column_facts *facts)
{
    const bool is_single = ga_computes_in_single(matrix->dtype);
    const int parts = parts_of(matrix);
    (void)context;
#pragma omp parallel for schedule(static) if (matrix->rows * matrix->cols >= PARALLEL_CELLS)
    for (int64_t col = 0; col < matrix->cols; col++) {
        const int64_t end = is_upper ? ga_min(col + 1, matrix->rows) : matrix->rows;
        ga_column_facts own = {0};
        long double squares = 0;
        for (int64_t row = 0; row < end; row++) {
            const ga_scalar x = load(matrix, is_single, parts, row, col);
            squares += (long double)x.re * x.re + (long double)x.im * x.im;
            own.diagonal = row == col ? hypot(x.re, x.im) : own.diagonal;
            own.weighted.re += weights ? weights[row] * x.re : 0;
            own.weighted.im += weights ? weights[row] * x.im : 0;
        }
        own.length = isfinite(squares) ? (double)fminl(sqrtl(squares), DBL_MAX) : INFINITY;
        facts[col] = own;
    }
}

static ga_status move(ga_context *context, ga_phase direction, void *host, void *device,
                      int64_t bytes, ga_error *error)
{
    (void)context, (void)error;
    memcpy(direction == GA_UPLOAD ? device : host, direction == GA_UPLOAD ? host : device,
           (size_t)bytes);
    return GA_OK;
}

ga_dense_device ga_cpu_dense(ga_context *context)
{
    return (ga_dense_device){context, measure, run, copy, survey, move};
}

ga_status ga_cpu_factor_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_dense_device device = ga_cpu_dense(context);
    GA_TRY(ga_blas_check_sizes(task));
    return ga_factors_prepare(&device, task, workspace);
}

ga_status ga_cpu_factor(ga_context *context, const ga_task *task)
{
    const ga_dense_device device = ga_cpu_dense(context);
    ga_cpu_report(task, GA_LAPACK, task->step->in[0].rows < 100 ? 1 : context->threads);
    return ga_factors_execute(&device, task);
}
