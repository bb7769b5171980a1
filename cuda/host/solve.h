/* The small kernels around cuSOLVER's factorisations. Matrices are column-major. */
#ifndef GA_CUDA_HOST_SOLVE_H
#define GA_CUDA_HOST_SOLVE_H

#include "host/context.h"

GA_BEGIN_C

/* What the host reads back once a solve is done. Starts as zero. */
typedef struct ga_findings {
    double norm, inverse_norm; /* 1-norms; the second is an estimate from below */
    int zero_pivot;            /* counted from 1 */
    int has_extreme_pivot;     /* see worker/balance.h */
    int ignored_info;
} ga_findings;

void ga_set_identity(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t n);
/* Raises `*norm` to the 1-norm of a matrix, or of its upper triangle. NaN stays NaN. */
void ga_find_norm(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t rows,
                  int64_t cols, int64_t stride, bool is_upper, double *norm);
void ga_find_zero_pivot(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t n,
                        int64_t stride, int *pivot);
/* Fills a vector with fixed values that no matrix is likely to be blind to. */
void ga_set_probe(cudaStream_t stream, ga_dtype dtype, void *vector, int64_t n);
/* Replaces each cell by the one of magnitude 1 in its direction. */
void ga_keep_signs(cudaStream_t stream, ga_dtype dtype, void *vector, int64_t n);
/* `shifts`, unless NULL, are those of ga_balance_columns. */
void ga_multiply_pivots(cudaStream_t stream, ga_dtype dtype, const void *lu, const int64_t *pivots,
                        const int *shifts, int64_t n, void *determinant);

void ga_find_extreme_pivot(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t n,
                           int64_t stride, int *found);
/* Multiplies each column by a power of two, and keeps the exponent in `shifts`. */
void ga_balance_columns(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t rows,
                        int64_t cols, int *shifts);
/* Undoes that in a solution. The shifts of the right-hand sides follow the matrix's `n`. */
void ga_unbalance_solution(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t n,
                           int64_t sides, int64_t stride, const int *shifts);

GA_END_C
#endif
