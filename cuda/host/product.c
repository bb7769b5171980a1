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
    return task->variant == GA_SPLIT && ga_split_takes(task->step->out.dtype) &&
                   !ga_split_is_possible(context)
               ? "a build whose CUDA_ARCH is 80 or more"
               : NULL;
}

static ga_variant choose(const ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_variant asked = task->variant;
    if (ga_dtype_is_half(step->out.dtype))
        return GA_CUBLAS;
    if (asked == GA_NAIVE || asked == GA_TILED || asked == GA_REGISTER)
        return asked;
    if (ga_dtype_is_integer(step->out.dtype)) /* cuBLAS has no exact product of these */
        return GA_REGISTER;
    if (asked == GA_TF32 && ga_computes_in_single(step->out.dtype) && !lack_of(context, task))
        return GA_TF32;
    if ((asked == GA_AUTO || asked == GA_VECTOR) && ga_product_is_thin(step))
        return GA_VECTOR;
    const bool wants_split =
        asked == GA_SPLIT || (asked == GA_AUTO && ga_split_is_faster(context, step));
    return wants_split && ga_split_takes(step->out.dtype) && ga_split_is_possible(context)
               ? GA_SPLIT
               : GA_CUBLAS;
}

static const ga_family_code plain = {ga_cuda_product_prepare, ga_cuda_product};

/* Otherwise one launch takes all the pages. Pages that are worth splitting fill the device, and
 * large ones must stay clear of a watchdog. */
static bool goes_by_pages(const ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    ga_step page = *step;
    page.pages = 0;
    const ga_variant variant = choose(context, &(ga_task){.step = &page, .variant = task->variant});
    const bool is_aligned = (ga_tensor_bytes(&step->in[0]) | ga_tensor_bytes(&step->in[1]) |
                             ga_tensor_bytes(&step->out)) %
                                16 ==
                            0;
    return (variant == GA_SPLIT && is_aligned) ||
           (context->has_watchdog && ga_step_flops(step) / step->pages > 1e9 &&
            variant == GA_CUBLAS);
}

static ga_status multiply_pages(ga_context *context, const ga_task *task)
{
    if (goes_by_pages(context, task))
        return ga_execute_by_pages(plain, context, task);
    if (task->variant != GA_CUBLAS && task->variant != GA_TF32 && ga_pages_are_tiny(task->step)) {
        const ga_launch shape = ga_multiply_tiny_pages(context, task->step);
        return ga_report_launch(task, GA_VECTOR, &shape);
    }
    const bool is_tf32 = choose(context, task) == GA_TF32;
    GA_TRY(ga_blas_product(context, task, is_tf32));
    return ga_report_launch(task, is_tf32 ? GA_TF32 : GA_CUBLAS, NULL);
}

ga_status ga_cuda_product_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    if (task->step->pages > 1)
        return goes_by_pages(context, task) ? ga_prepare_first_page(plain, context, task, workspace)
                                            : ga_blas_prepare(context, task);
    const ga_variant variant = choose(context, task);
    if (variant == GA_SPLIT)
        GA_TRY(ga_split_prepare(context, task, workspace));
    /* A part of a thin product may not be thin, and data may not suit the split. */
    return variant == GA_CUBLAS || variant == GA_TF32 || variant == GA_SPLIT || variant == GA_VECTOR
               ? ga_blas_prepare(context, task)
               : GA_OK;
}

static ga_status launch(const ga_context *context, const ga_task *task, ga_variant variant)
{
    if (variant == GA_CUBLAS || variant == GA_TF32) {
        GA_TRY(ga_blas_product(context, task, variant == GA_TF32));
        return ga_report_launch(task, variant, NULL);
    }
    const ga_launch shape = ga_ladder_product(context, task, variant);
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

/* Whether cuBLAS is quicker with one triangle than with the whole. */
static bool gains_from_triangle(const ga_context *context, const ga_step *step)
{
    const int multiprocessors = context->device.multiprocessors;
    if (ga_dtype_is_half(step->out.dtype)) /* it has no such routine */
        return false;
    if (context->has_watchdog && ga_band_rows(step, GA_CUBLAS, multiprocessors) < step->out.rows)
        return false;
    return step->out.rows >= 2048 && ga_step_inner_size(step) >= 512;
}

static void complete_triangle(const ga_context *context, const ga_task *task)
{
    ga_mirror_product(context, task->step);
    ga_report_triangle(task);
}

ga_status ga_cuda_product(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const char *lack = lack_of(context, task);
    if (lack)
        task->outcome->variant_needs = lack;
    if (step->pages > 1)
        return multiply_pages(context, task);
    const bool is_symmetric = ga_product_is_symmetric(step);
    ga_variant variant = choose(context, task);
    ga_launch shape = {0};
    if (variant == GA_VECTOR) {
        shape = ga_thin_product(context, step);
        return ga_report_launch(task, variant, &shape);
    }
    /* `split` runs on tensor cores only, and is quick enough for a watchdog. */
    if (variant == GA_SPLIT && ga_split_product(context, task, &shape)) {
        if (is_symmetric)
            complete_triangle(context, task);
        return ga_report_launch(task, variant, &shape);
    }
    variant = variant == GA_SPLIT ? GA_CUBLAS : variant;
    if (variant == GA_CUBLAS && is_symmetric && gains_from_triangle(context, step)) {
        GA_TRY(ga_blas_triangle(context, task));
        complete_triangle(context, task);
        return ga_report_launch(task, variant, NULL);
    }
    return (context->has_watchdog ? launch_in_bands : launch)(context, task, variant);
}
