#include "expr/factoring.h"

#include "core/matrix.h"
#include "ops/generate.h"

#include <math.h>

static void set_size(ga_shape *shape, bool is_wanted, int64_t rows, int64_t cols)
{
    shape->rows = is_wanted ? rows : 0;
    shape->cols = is_wanted ? cols : 0;
}

static void set_sizes(ga_factoring asked, int64_t m, int64_t n, ga_shape factors[GA_FACTORS])
{
    const int64_t k = asked.is_full ? m : ga_min(m, n);
    const int64_t pivots = asked.method == GA_LU ? m : n;
    set_size(&factors[GA_FIRST_FACTOR], asked.has_all && asked.method != GA_CHOLESKY, m, k);
    switch ((ga_method)asked.method) {
    case GA_LU:
    case GA_QR:
        set_size(&factors[GA_SECOND_FACTOR], true,
                 asked.method == GA_LU && !asked.has_all ? m : ga_min(m, n), n);
        set_size(&factors[GA_THIRD_FACTOR], asked.pivoting != GA_NO_PIVOTS,
                 asked.pivoting == GA_PIVOT_LIST ? 1 : pivots, pivots);
        break;
    case GA_CHOLESKY:
        set_size(&factors[GA_SECOND_FACTOR], true, n, n);
        set_size(&factors[GA_THIRD_FACTOR], asked.has_all, 1, 1);
        break;
    case GA_SYMMETRIC_EIG:
    case GA_GENERAL_EIG:
    case GA_SVD:
        set_size(&factors[GA_SECOND_FACTOR], true, n, 1);
        set_size(&factors[GA_THIRD_FACTOR], asked.has_all && asked.method == GA_SVD, n, n);
        break;
    case GA_METHOD_COUNT:
        break;
    }
}

ga_packing ga_packing_of(ga_factoring asked, ga_shape matrix)
{
    const ga_dtype dtype =
        asked.method == GA_GENERAL_EIG ? ga_dtype_complex(matrix.dtype) : matrix.dtype;
    ga_packing packing = {.whole = {0, 1, dtype}};
    set_sizes(asked, matrix.rows, matrix.cols, packing.factors);
    for (int i = 0; i < GA_FACTORS; i++) {
        packing.factors[i].dtype = dtype;
        packing.offsets[i] = packing.whole.rows;
        /* A count that is too large must stay so, for the builder to refuse it. */
        const double cells = (double)packing.factors[i].rows * (double)packing.factors[i].cols;
        packing.whole.rows += (int64_t)fmin(cells, 0x1p60);
    }
    if (!asked.has_all)
        packing.whole = packing.factors[GA_SECOND_FACTOR];
    return packing;
}

const char *ga_method_name(ga_method method)
{
    static const char *const names[GA_METHOD_COUNT] = {
        [GA_LU] = "lu",           [GA_CHOLESKY] = "chol",     [GA_QR] = "qr",
        [GA_GENERAL_EIG] = "eig", [GA_SYMMETRIC_EIG] = "eig", [GA_SVD] = "svd"};
    return names[method];
}

/* The customary counts, from Golub and Van Loan's Matrix Computations. */
double ga_factoring_flops(ga_factoring asked, double rows, double cols)
{
    const double k = fmin(rows, cols);
    const double elimination = k * k * (fmax(rows, cols) - k / 3);
    const double wanted = asked.is_full ? rows : k;
    const double basis = 4 * k * (rows * wanted - (rows + wanted) * k / 2 + k * k / 3);
    switch ((ga_method)asked.method) {
    case GA_LU:
        return elimination;
    case GA_CHOLESKY:
        return elimination / 2;
    case GA_QR:
        return 2 * elimination + (asked.has_all ? basis : 0);
    case GA_SYMMETRIC_EIG:
        return k * k * k * (asked.has_all ? 14.0 / 3 : 4.0 / 3);
    case GA_GENERAL_EIG:
        return k * k * k * (asked.has_all ? 25 : 10);
    case GA_SVD:
        return 4 * elimination + (asked.has_all ? basis + 4 * k * k * k : 0);
    case GA_METHOD_COUNT:
        break;
    }
    return 0;
}

double ga_sign_weight(int64_t row)
{
    return 0.5 + (double)(ga_random_bits(0, (uint64_t)row) >> 44) * 0x1p-20;
}

double ga_eigenvalue_key(ga_scalar value)
{
    return value.re + fabs(value.im) / 64;
}

/* Reflections leave a few roundings of each column's length, and more in a long one. */
double ga_rank_tolerance(ga_shape matrix)
{
    return (32 + 2 * sqrt((double)ga_max(matrix.rows, matrix.cols))) *
           ga_dtype_roundoff(matrix.dtype);
}
