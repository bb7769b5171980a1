/* The product's own kernels. */
#ifndef GA_CUDA_HOST_PRODUCT_H
#define GA_CUDA_HOST_PRODUCT_H

#include "host/context.h"

GA_BEGIN_C

/* product_ladder.cu: naive, tiled or register, for every type. */
ga_launch ga_ladder_product(const ga_context *context, const ga_task *task, ga_variant rung);

/* product_split.cu: float32 accuracy from tensor cores. */
bool ga_split_is_possible(const ga_context *context, const ga_step *step);
bool ga_split_is_faster(const ga_context *context, const ga_step *step);
ga_launch ga_split_product(const ga_context *context, const ga_task *task);

/* product_split_pack.cu */
int64_t ga_split_workspace(const ga_step *step);
/* Splits the factors into the workspace, and waits to learn whether they suit the method. */
bool ga_split_factors(const ga_context *context, const ga_task *task);

GA_END_C
#endif
