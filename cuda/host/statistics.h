/* Scans, sorts, the extremes of lines with their places, and tallies. */
#ifndef GA_CUDA_HOST_STATISTICS_H
#define GA_CUDA_HOST_STATISTICS_H

#include "host/context.h"

GA_BEGIN_C

ga_status ga_cuda_scan_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_scan(ga_context *context, const ga_task *task);
ga_status ga_cuda_sort_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_sort(ga_context *context, const ga_task *task);
ga_status ga_cuda_extreme_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_extreme(ga_context *context, const ga_task *task);
ga_status ga_cuda_tally_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_tally(ga_context *context, const ga_task *task);

/* sort_radix.cu: CUB's stable sort of unsigned keys of 4 or 8 bytes, from the first of each pair of
 * buffers. `*current` says which has the result. `places` may be NULL. Without `scratch`, this
 * only sets `*scratch_bytes`. */
cudaError_t ga_radix_sort(void *const keys[2], size_t key_size, unsigned *const places[2],
                          int count, int *current, void *scratch, size_t *scratch_bytes,
                          cudaStream_t stream);

GA_END_C
#endif
