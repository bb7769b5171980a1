/* The float64 inverse that solves and determinants are refined and bounded with. */
#include "cpu/lapack_calls.h"
#include "cpu/reference/reference.h"
#include "platform/memory.h"

/* LAPACK's own tests allow 30 u for small systems, and the error grows about as √n. */
double ga_factorisation_error(const ga_table *a, ga_dtype dtype)
{
    return (30 + 4 * sqrt((double)a->rows)) * ga_dtype_roundoff(dtype);
}

/* Solves for the identity with LU; for a tall matrix, for Aᴴ's least-norm inverse with QR. Both
 * matrices are column-major and of a's shape. Returns LAPACK's `info`. */
static int solve(const ga_table *a, ga_dtype dtype, void *copy, void *sides, int *pivots)
{
    const ga_lapack *lapack = ga_lapack_for(dtype);
    const int m = (int)a->rows;
    const int n = (int)a->cols;
    for (int64_t i = 0; i < a->rows * a->cols; i++) {
        const ga_bounded cell = ga_table_get(a, i);
        if (!ga_is_finite(cell))
            return 1;
        ga_cell_store(copy, dtype, i % n * m + i / n,
                      (ga_scalar){(double)cell.re, (double)cell.im});
    }
    for (int64_t i = 0; i < n; i++)
        ga_cell_store(sides, dtype, i * m + i, (ga_scalar){1, 0});
    if (m > n)
        return lapack->fit(m, n, n, copy, sides, true, NULL);
    const int info = lapack->factor(n, copy, pivots, NULL);
    return info != 0 ? info : lapack->solve(n, n, copy, pivots, sides);
}

ga_status ga_table_invert(const ga_table *a, ga_table *inverse, ga_error *error)
{
    const ga_dtype dtype = a->planes[GA_IM] ? GA_COMPLEX128 : GA_FLOAT64;
    const size_t matrix_bytes = (size_t)(a->rows * a->cols) * ga_dtype_size(dtype);
    const size_t bytes = 2 * matrix_bytes + (size_t)a->cols * sizeof(int);
    *inverse = (ga_table){0};
    GA_TRY(ga_require_memory((double)bytes, "The high-precision reference", error));
    char *buffer = ga_pages_alloc(bytes);
    if (!buffer)
        return ga_fail_memory(error, bytes);
    void *sides = buffer + matrix_bytes;
    const int info = solve(a, dtype, buffer, sides, (void *)(buffer + 2 * matrix_bytes));
    ga_status status = info < 0 ? ga_fail_memory(error, bytes) : GA_OK;
    if (info == 0)
        status = ga_table_create((ga_shape){a->cols, a->rows, dtype}, true, inverse, error);
    const bool is_adjoint = a->rows > a->cols;
    for (int64_t i = 0; inverse->planes[GA_RE] && i < a->rows * a->cols; i++) {
        const ga_scalar cell =
            ga_cell_load(sides, dtype, is_adjoint ? i : i % a->rows * a->rows + i / a->rows);
        ga_table_set(inverse, i, (ga_bounded){cell.re, is_adjoint ? -cell.im : cell.im, 0});
    }
    ga_pages_free(buffer, bytes);
    return status;
}
