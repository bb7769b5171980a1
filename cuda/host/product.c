/* Choosing among the product's variants. */
#include "host/product.h"

#include "host/blas.h"
#include "host/card.h"

/* What the card or the build lacks for the variant that was asked for, or NULL. */
static const char *lack_of(const ga_context *context, const ga_task *task)
{
    if (task->variant != GA_TF32 && task->variant != GA_SPLIT)
        return NULL;
    if (context->device.capability_major < 8)
        return "a newer card, of compute capability 8.0 or more";
    return task->variant == GA_SPLIT && task->step->out.dtype == GA_FLOAT32 &&
                   !ga_split_is_possible(context, task->step)
               ? "a build whose CUDA_ARCH is 80 or more"
               : NULL;
}

static ga_variant choose(const ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_variant asked = task->variant;
    if (asked == GA_NAIVE || asked == GA_TILED || asked == GA_REGISTER)
        return asked;
    if (step->out.dtype == GA_INT32) /* cuBLAS has no exact product of int32 */
        return GA_REGISTER;
    if (asked == GA_TF32 && ga_computes_in_single(step->out.dtype) && !lack_of(context, task))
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
    return variant == GA_CUBLAS || variant == GA_TF32 || variant == GA_SPLIT
               ? ga_blas_prepare(context, task)
               : GA_OK;
}

static ga_status launch(const ga_context *context, const ga_task *task, ga_variant variant)
{
    if (variant == GA_CUBLAS || variant == GA_TF32) {
        GA_TRY(ga_blas_product(context, task, variant == GA_TF32));
        return ga_report_launch(task, variant, NULL);
    }
    const ga_launch shape = variant == GA_SPLIT ? ga_split_product(context, task)
                                                : ga_ladder_product(context, task, variant);
    return ga_report_launch(task, variant, &shape);
}

/* From the last band to the first, so that the grid on record is a whole band's. */
static ga_status launch_in_bands(const ga_context *context, const ga_task *task, ga_variant variant)
{
    const int64_t rows = ga_band_rows(task->step, variant, context->device.multiprocessors);
    ga_step band;
    ga_task part = *task;
    part.step = &band;
    for (int64_t i = ga_ceil_div(task->step->out.rows, rows); i-- > 0;) {
        ga_cut_band(task->step, i * rows, rows, &band);
        GA_TRY(launch(context, &part, variant));
    }
    return GA_OK;
}

ga_status ga_cuda_product(ga_context *context, const ga_task *task)
{
    const char *lack = lack_of(context, task);
    if (lack)
        task->outcome->variant_needs = lack;
    ga_variant variant = choose(context, task);
    if (variant == GA_SPLIT && !ga_split_factors(context, task))
        variant = GA_CUBLAS;
    /* `split` packs its factors whole, and runs on tensor cores only. */
    return context->has_watchdog && variant != GA_SPLIT ? launch_in_bands(context, task, variant)
                                                        : launch(context, task, variant);
}
