/* cuSOLVER's factorisations, loaded when first needed. Matrices are column-major. */
#ifndef GA_CUDA_HOST_SOLVER_H
#define GA_CUDA_HOST_SOLVER_H

#include "host/context.h"

/* LU with partial pivoting if it is square, else QR. */
typedef struct ga_factorisation {
    ga_dtype dtype;
    int rows, cols, sides;
    void *a, *b;  /* both with `rows` rows */
    void *pivots; /* `cols` int64 for LU; `cols` cells for QR's reflections */
    void *work;
    size_t work_bytes, host_bytes;
    int *zero_pivot, *ignored_info; /* on the device */
} ga_factorisation;

/* Sets `work_bytes` and `host_bytes` from the shape. */
ga_status ga_solver_measure(ga_context *context, ga_factorisation *system, ga_error *error);
ga_status ga_solver_factor(const ga_context *context, const ga_factorisation *p, ga_error *error);
/* Leaves the solution in the first `cols` rows of `b`. */
ga_status ga_solver_solve(const ga_context *context, const ga_factorisation *p, ga_error *error);

#endif
