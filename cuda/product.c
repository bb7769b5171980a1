/* Choosing among the product's variants. */
#include "product.h"

#include "blas.h"

static ga_variant choose(const ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_variant asked = task->variant;
    if (asked == GA_NAIVE || asked == GA_TILED || asked == GA_REGISTER)
        return asked;
    if (step->out.dtype == GA_INT32) /* cuBLAS has no exact product of int32 */
        return GA_REGISTER;
    if (asked == GA_TF32 && ga_dtype_is_single(step->out.dtype) &&
        context->device.capability_major >= 8)
        return GA_TF32;
    const bool wants_split =
        asked == GA_SPLIT || (asked == GA_AUTO && ga_split_is_faster(context, step));
    return wants_split && ga_split_is_possible(context, step) ? GA_SPLIT : GA_CUBLAS;
}

ga_status ga_cuda_product_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_variant variant = choose(context, task);
    if (variant == GA_SPLIT)
        *workspace = ga_split_workspace(task->step);
    return variant >= GA_CUBLAS ? ga_blas_prepare(context, task) : GA_OK;
}

ga_status ga_cuda_product(ga_context *context, const ga_task *task)
{
    ga_variant variant = choose(context, task);
    if (variant == GA_SPLIT && !ga_split_factors(context, task))
        variant = GA_CUBLAS;
    if (variant == GA_CUBLAS || variant == GA_TF32) {
        GA_TRY(ga_blas_product(context, task, variant == GA_TF32));
        return ga_report_launch(task, variant, NULL);
    }
    const ga_launch shape = variant == GA_SPLIT ? ga_split_product(context, task)
                                                : ga_ladder_product(context, task, variant);
    return ga_report_launch(task, variant, &shape);
}
