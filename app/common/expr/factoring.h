/* What a factorisation is asked for. Its node has one result, so the factors lie in one column,
 * one after the other and each in row order. A lone factor keeps its own shape. */
#ifndef GA_EXPR_FACTORING_H
#define GA_EXPR_FACTORING_H

#include "core/dtype.h"

GA_BEGIN_C

/* With the factors that each has. The second is always there. */
typedef enum ga_method {
    GA_LU,            /* L, U, P. Without L, U holds it below the diagonal. */
    GA_CHOLESKY,      /* none, R, and the first column that is not positive definite, or 0 */
    GA_QR,            /* Q, R, P */
    GA_SYMMETRIC_EIG, /* V, eigenvalues */
    GA_GENERAL_EIG,   /* the same, always complex */
    GA_SVD,           /* U, singular values, V; only of a matrix that is not wide */
    GA_METHOD_COUNT
} ga_method;
enum { GA_FIRST_FACTOR, GA_SECOND_FACTOR, GA_THIRD_FACTOR, GA_FACTORS };

/* Without P, the rows of L are permuted, and QR does not pivot. */
typedef enum ga_pivoting { GA_NO_PIVOTS, GA_PIVOT_LIST, GA_PIVOT_MATRIX } ga_pivoting;

typedef struct ga_factoring {
    uint8_t method, pivoting;
    uint8_t has_all; /* and not only the second factor */
    uint8_t is_full; /* Q or U is square */
} ga_factoring;

typedef struct ga_packing {
    ga_shape whole;
    ga_shape factors[GA_FACTORS]; /* of no cells, for one that is not asked for */
    int64_t offsets[GA_FACTORS];
} ga_packing;

ga_packing ga_packing_of(ga_factoring asked, ga_shape matrix);
const char *ga_method_name(ga_method method);                            /* of its function */
double ga_factoring_flops(ga_factoring asked, double rows, double cols); /* if it is real */

/* An eigenvector or a right singular vector is turned so that its cells, times these weights, have
 * a positive sum. Unlike a choice by the largest cell, that has no ties in a symmetric vector. */
double ga_sign_weight(int64_t row);
/* The eigenvalues of a general matrix rise by this. It keeps conjugates together, and does not
 * leave the order to rounding where the real parts are equal. */
double ga_eigenvalue_key(ga_scalar value);
/* A least-squares problem counts a column of length 1 as dependent if it is at most this far from
 * the span of the others. */
double ga_rank_tolerance(ga_shape matrix);

GA_END_C
#endif
