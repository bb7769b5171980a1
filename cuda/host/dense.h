/* The GPU as the device of runtime/dense.h. */
#ifndef GA_CUDA_HOST_DENSE_H
#define GA_CUDA_HOST_DENSE_H

#include "host/context.h"
#include "runtime/dense.h"

GA_BEGIN_C

ga_dense_device ga_cuda_dense(ga_context *context);
ga_status ga_cuda_factor_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_factor(ga_context *context, const ga_task *task);

/* dense_kernels.cu */
void ga_cuda_dense_copy(ga_context *context, const ga_dense_copy *copy);
void ga_cuda_dense_survey(ga_context *context, const ga_tensor *matrix, bool is_upper,
                          const double *weights, ga_column_facts *facts);
/* `lengths` has room for one for each column. */
void ga_pivoted_qr(cudaStream_t stream, const ga_dense_call *call, double *lengths);

GA_END_C
#endif
