/* LAPACK's routines for any floating-point type, on column-major matrices without padding. Each
 * returns LAPACK's `info`: positive for a zero pivot, or -1 when memory ran out. */
#ifndef GA_CPU_LAPACK_CALLS_H
#define GA_CPU_LAPACK_CALLS_H

#include "gpuarith.h"

typedef struct ga_lapack {
    /* Leaves LU in `a`, and estimates 1 / condition unless `rcond` is NULL. */
    int (*factor)(int n, void *a, int *pivots, double *rcond);
    int (*solve)(int n, int sides, void *lu, int *pivots, void *b);
    /* Least squares by QR, for m ≥ n; the solution replaces the first n rows of `b`. With
     * `adjoint`, the least-norm solution of aᴴ·x = those rows replaces all of `b`. */
    int (*fit)(int m, int n, int sides, void *a, void *b, bool adjoint, double *rcond);
} ga_lapack;

const ga_lapack *ga_lapack_for(ga_dtype dtype);

/* dense_calls.c */
struct ga_dense_call;
ga_status ga_lapack_run(struct ga_dense_call *call, ga_error *error);

#endif
