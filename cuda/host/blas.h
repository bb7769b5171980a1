/* cuBLAS, loaded when first needed. It sees a row-major matrix as its column-major transpose. */
#ifndef GA_CUDA_HOST_BLAS_H
#define GA_CUDA_HOST_BLAS_H

#include "host/context.h"

#include <library_types.h>

cudaDataType ga_cuda_type(ga_dtype dtype);

ga_status ga_blas_prepare(ga_context *context, const ga_task *task);
ga_status ga_blas_product(const ga_context *context, const ga_task *task, bool tf32);
/* The lower triangle of a symmetric product. */
ga_status ga_blas_triangle(const ga_context *context, const ga_task *task);

/* A triangle of a column-major matrix. The lower one has ones on its diagonal, as LU leaves it. */
typedef struct ga_triangle {
    const void *cells;
    ga_dtype dtype;
    int size, stride;
    bool is_lower;
} ga_triangle;

/* Replaces `sides` columns, `stride` apart, by the solutions for the triangle or its adjoint. */
ga_status ga_blas_solve(const ga_context *context, cudaStream_t stream, ga_triangle triangle,
                        bool adjoint, void *b, int sides, int stride, ga_error *error);

#endif
