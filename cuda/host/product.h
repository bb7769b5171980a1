/* The product's own kernels. */
#ifndef GA_CUDA_HOST_PRODUCT_H
#define GA_CUDA_HOST_PRODUCT_H

#include "host/context.h"

GA_BEGIN_C

/* product_ladder.cu: naive, tiled or register, for every type. */
ga_launch ga_ladder_product(const ga_context *context, const ga_task *task, ga_variant rung);

/* product_thin.cu: outer products, and a few long sums, for the floating-point types. */
bool ga_product_is_thin(const ga_step *step);
ga_launch ga_thin_product(const ga_context *context, const ga_step *step);

/* product_split.cu: float32 accuracy from tensor cores. */
bool ga_split_takes(ga_dtype dtype);
bool ga_split_is_possible(const ga_context *context);
bool ga_split_is_faster(const ga_context *context, const ga_step *step);
ga_status ga_split_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
/* Waits to learn whether the factors suit the method. If not, it leaves the result as it was. Of a
 * symmetric product it computes the lower triangle. */
bool ga_split_product(const ga_context *context, const ga_task *task, ga_launch *shape);

/* product_mirror.cu: fills the upper triangle of a symmetric product from the lower one. */
void ga_mirror_product(const ga_context *context, const ga_step *step);

/* The part of the reductions' scratch memory that need not stay zero. */
static inline void *ga_free_scratch(const ga_context *context)
{
    return (char *)context->scratch + 16 * GA_BLOCKS_PER_SM * context->device.multiprocessors;
}

/* product_pages.cu */
bool ga_pages_are_tiny(const ga_step *step);
ga_launch ga_multiply_tiny_pages(const ga_context *context, const ga_step *step);

GA_END_C
#endif
