/* Determinants, by elimination in long double. */
#include "cpu/reference/reference.h"
#include "platform/memory.h"

/* Real and imaginary planes; `im` is NULL for a real matrix. */
typedef struct square {
    int64_t n;
    long double *re, *im;
} square;

static long double complex at(const square *s, int64_t row, int64_t col)
{
    return CMPLXL(s->re[row * s->n + col], s->im ? s->im[row * s->n + col] : 0);
}

static void swap_rows(long double *plane, int64_t n, int64_t a, int64_t b)
{
    for (int64_t col = 0; plane && col < n; col++) {
        const long double held = plane[a * n + col];
        plane[a * n + col] = plane[b * n + col];
        plane[b * n + col] = held;
    }
}

static void eliminate(const square *s, int64_t k, int64_t row)
{
    const int64_t n = s->n;
    const long double complex factor = at(s, row, k) / at(s, k, k);
    const long double re = creall(factor);
    const long double im = cimagl(factor);
    for (int64_t col = k + 1; col < n; col++) {
        s->re[row * n + col] -= re * s->re[k * n + col];
        if (s->im) {
            s->re[row * n + col] += im * s->im[k * n + col];
            s->im[row * n + col] -= re * s->im[k * n + col] + im * s->re[k * n + col];
        }
    }
}

static long double complex determinant(const ga_evaluation *e, const square *s)
{
    long double complex product = 1;
    for (int64_t k = 0; k < s->n && product != 0; k++) {
        ga_progress(e->observer, "Computing the reference", (double)k / (double)s->n);
        int64_t pivot = k;
        for (int64_t row = k + 1; row < s->n; row++)
            pivot = cabsl(at(s, row, k)) > cabsl(at(s, pivot, k)) ? row : pivot;
        swap_rows(s->re, s->n, k, pivot);
        swap_rows(s->im, s->n, k, pivot);
        const long double complex value = pivot == k ? at(s, k, k) : -at(s, k, k);
        product = s->im ? product * value : creall(product) * creall(value);
#pragma omp parallel for schedule(static) if (s->n - k > 128)
        for (int64_t row = k + 1; row < s->n; row++)
            eliminate(s, k, row);
    }
    return product;
}

/* The Euclidean length of `count` cells, and in `*error` that of their errors. */
static long double length_of(const ga_table *table, int64_t first, int64_t count,
                             long double *error)
{
    long double squares = 0;
    long double errors = 0;
    for (int64_t i = first; i < first + count; i++) {
        const ga_bounded cell = ga_table_get(table, i);
        squares += cell.re * cell.re + cell.im * cell.im;
        errors += (long double)cell.error * cell.error;
    }
    *error = sqrtl(errors);
    return sqrtl(squares);
}

/* A change E multiplies the determinant by about 1 + trace(A⁻¹·E). For a matrix that is singular
 * or nearly so, Hadamard's inequality bounds the change instead. */
static long double bound(const ga_table *a, const ga_table *inverse, ga_dtype dtype,
                         long double size)
{
    const int64_t n = a->rows;
    long double error = 0;
    const long double change =
        ga_factorisation_error(a, dtype) * length_of(a, 0, n * n, &error) + error;
    if (inverse->planes[GA_RE]) {
        const long double relative = change * length_of(inverse, 0, n * n, &error);
        if (relative < 1)
            return size * expm1l(relative);
    }
    long double volume = 1;
    long double widened = 1;
    for (int64_t row = 0; row < n; row++) {
        const long double length = length_of(a, row * n, n, &error);
        volume *= length;
        widened *= length + change;
    }
    const long double gap = fmaxl(widened - volume, 0x1p-60 * widened);
    return isnan(gap) ? INFINITY : gap;
}

static ga_status compute(const ga_evaluation *e, const ga_node *node, const ga_table *a,
                         const ga_table *inverse, const ga_table *out)
{
    const int64_t cells = a->rows * a->cols;
    const size_t bytes = (size_t)cells * sizeof(long double) * (a->planes[GA_IM] ? 2 : 1);
    GA_TRY(ga_require_memory((double)bytes, "The high-precision reference", e->error));
    square s = {a->rows, ga_pages_alloc(bytes), NULL};
    if (!s.re)
        return ga_fail_memory(e->error, bytes);
    s.im = a->planes[GA_IM] ? s.re + cells : NULL;
    for (int64_t i = 0; i < cells; i++) {
        s.re[i] = ga_table_get(a, i).re;
        if (s.im)
            s.im[i] = ga_table_get(a, i).im;
    }
    const long double complex value = determinant(e, &s);
    ga_pages_free(s.re, bytes);
    const ga_dtype dtype = node->shape.dtype;
    ga_bounded cell = {creall(value), cimagl(value), 0};
    const long double error = bound(a, inverse, dtype, ga_magnitude(cell));
    const bool surely_overflows =
        ga_magnitude(cell) - error > 2 * (long double)ga_largest_of(dtype);
    cell.error = surely_overflows ? 0 : (double)error;
    ga_table_set(out, 0, ga_settle(cell, dtype, (double)a->rows));
    return GA_OK;
}

ga_status ga_reference_determinant(const ga_evaluation *e, const ga_node *node, const ga_table *out)
{
    ga_table a = {0};
    ga_table inverse = {0};
    ga_status status = ga_tabulate(e, node->args[0], &a);
    if (status == GA_OK)
        status = ga_table_invert(&a, &inverse, e->error);
    if (status == GA_OK)
        status = compute(e, node, &a, &inverse, out);
    ga_table_free(&a);
    ga_table_free(&inverse);
    return status;
}
