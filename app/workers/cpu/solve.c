/* Solves, inverses and determinants. LAPACK works on column-major copies in the workspace. */
#include "cpu/cpu.h"
#include "cpu/lapack_calls.h"
#include "runtime/balance.h"
#include "runtime/dense.h"

#include <math.h>
#include <string.h>

typedef struct linear_system {
    int rows, cols, sides;
    int64_t b_offset, pivot_offset, shift_offset, bytes;
} linear_system;

static linear_system describe(const ga_step *step)
{
    const ga_tensor *a = &step->in[0];
    linear_system s = {.rows = (int)a->rows, .cols = (int)a->cols, .b_offset = ga_tensor_bytes(a)};
    s.sides = step->kind == GA_STEP_DETERMINANT ? 0 : (int)step->out.cols;
    s.pivot_offset = s.b_offset + a->rows * s.sides * (int64_t)ga_dtype_size(a->dtype);
    s.shift_offset = s.pivot_offset + a->cols * (int64_t)sizeof(int);
    s.bytes = s.shift_offset + (a->cols + s.sides) * (int64_t)sizeof(int);
    return s;
}

ga_status ga_cpu_solve_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const linear_system s = describe(task->step);
    const ga_dense_device device = ga_cpu_dense(context);
    *workspace = s.bytes;
    GA_TRY(ga_blas_check_sizes(task));
    return s.rows == s.cols ? GA_OK : ga_least_norm_prepare(&device, task, workspace);
}

/* The exponent is carried apart, so that only the final product can overflow. */
static ga_scalar determinant(const void *lu, ga_dtype dtype, int64_t n, const int *pivots,
                             const int *shifts)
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
        exponent += shift - (shifts ? shifts[i] : 0);
    }
    return (ga_scalar){(double)scalblnl(re, exponent), (double)scalblnl(im, exponent)};
}

static double size_of(const void *cells, ga_dtype dtype, int64_t index)
{
    const ga_scalar cell = ga_cell_load(cells, dtype, index);
    return fmax(fabs(cell.re), fabs(cell.im));
}

static void shift_cell(void *cells, ga_dtype dtype, int64_t index, int shift)
{
    const ga_scalar cell = ga_cell_load(cells, dtype, index);
    ga_cell_store(cells, dtype, index, (ga_scalar){ldexp(cell.re, shift), ldexp(cell.im, shift)});
}

static bool has_extreme_pivot(const void *factors, ga_dtype dtype, const linear_system *s)
{
    const double least = ga_balance_for(dtype).least_pivot;
    for (int64_t i = 0; i < s->cols; i++) {
        const double size = size_of(factors, dtype, i * s->rows + i);
        if (size < least || size > 1 / least || isnan(size))
            return true;
    }
    return false;
}

/* Those of the right-hand sides follow the matrix's own. */
static void balance_columns(void *cells, ga_dtype dtype, const linear_system *s, int *shifts)
{
    const ga_balance balance = ga_balance_for(dtype);
    for (int64_t col = 0; col < (int64_t)s->cols + s->sides; col++) {
        double largest = 0;
        for (int64_t row = 0; row < s->rows; row++)
            largest = fmax(largest, size_of(cells, dtype, col * s->rows + row));
        const int exponent = largest > 0 && isfinite(largest) ? ilogb(largest) : balance.lowest;
        shifts[col] = (int)ga_max(balance.lowest, ga_min(exponent, balance.highest)) - exponent;
        for (int64_t row = 0; row < s->rows; row++)
            shift_cell(cells, dtype, col * s->rows + row, shifts[col]);
    }
}

/* Leaves the factors, and the solution if one is wanted, in the workspace. Returns LAPACK's `info`.
 */
static int attempt(const ga_task *task, int threads, int *shifts, double *rcond)
{
    const ga_step *step = task->step;
    const ga_dtype dtype = step->out.dtype;
    const ga_lapack *lapack = ga_lapack_for(dtype);
    const linear_system s = describe(step);
    char *a = task->workspace;
    void *b = a + s.b_offset;
    int *pivots = (void *)(a + s.pivot_offset);
    ga_transpose_cells(a, step->in[0].data, s.rows, s.cols, s.cols, dtype, threads);
    if (step->kind == GA_STEP_SOLVE) {
        ga_transpose_cells(b, step->in[1].data, s.rows, s.sides, s.sides, dtype, threads);
    } else if (step->kind != GA_STEP_DETERMINANT) {
        memset(b, 0, (size_t)s.b_offset);
        for (int64_t i = 0; i < s.cols; i++)
            ga_cell_store(b, dtype, i * s.cols + i, (ga_scalar){1, 0});
    }
    if (shifts)
        balance_columns(a, dtype, &s, shifts);
    if (step->kind == GA_STEP_DETERMINANT)
        return lapack->factor(s.cols, a, pivots, NULL);
    *rcond = NAN;
    int info = s.rows > s.cols ? lapack->fit(s.rows, s.cols, s.sides, a, b, false, rcond)
                               : lapack->factor(s.cols, a, pivots, rcond);
    if (info == 0 && s.rows == s.cols)
        info = lapack->solve(s.cols, s.sides, a, pivots, b);
    for (int64_t side = 0; shifts && side < s.sides; side++)
        for (int64_t i = 0; i < s.cols; i++)
            shift_cell(b, dtype, side * s.rows + i, shifts[i] - shifts[s.cols + side]);
    return info;
}

ga_status ga_cpu_solve(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_dtype dtype = step->out.dtype;
    const linear_system s = describe(step);
    char *a = task->workspace;
    const int threads = s.rows < 100 ? 1 : context->threads;
    ga_cpu_report(task, GA_LAPACK, threads);
    const ga_dense_device device = ga_cpu_dense(context);
    if (s.rows < s.cols)
        return ga_solve_wide(&device, task);
    double rcond = NAN;
    int *shifts = NULL;
    int info = attempt(task, threads, NULL, &rcond);
    if (has_extreme_pivot(a, dtype, &s)) {
        shifts = (void *)(a + s.shift_offset);
        info = attempt(task, threads, shifts, &rcond);
    }
    if (step->kind == GA_STEP_DETERMINANT) {
        const int *pivots = (void *)(a + s.pivot_offset);
        ga_cell_store(step->out.data, dtype, 0, determinant(a, dtype, s.cols, pivots, shifts));
        return GA_OK;
    }
    if (info < 0)
        return ga_fail_memory(task->error, s.bytes);
    ga_transpose_cells(step->out.data, a + s.b_offset, s.sides, s.cols, s.rows, dtype, threads);
    bool is_deficient = false;
    if (s.rows > s.cols)
        GA_TRY(ga_solve_if_deficient(&device, task, rcond, &is_deficient));
    if (info > 0 && !is_deficient)
        return ga_fail_singular(task, info);
    if (!is_deficient)
        ga_report_condition(task, rcond);
    return GA_OK;
}
