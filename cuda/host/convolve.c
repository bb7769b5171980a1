#include "host/convolve.h"

#include "host/jit.h"

/* The built-in kernel is done with so few terms about as soon as any kernel, and needs no compiler.
 */
enum { FEW_TERMS = 1 << 22, FEW_TERMS_PER_CELL = 128 };

static bool takes_tiles(const ga_task *task, const ga_convolution *c)
{
    const int64_t terms = ga_convolution_terms(c);
    if (task->step->input_count == 3)
        return true;
    return task->variant != GA_NAIVE &&
           (terms > FEW_TERMS_PER_CELL || c->out.rows * c->out.cols > FEW_TERMS / terms);
}

static ga_status find_kernel(ga_context *context, const ga_task *task, const ga_convolution *c,
                             ga_convolving_form *form, ga_jit_kernel *kernel)
{
    *form = ga_convolving_form_of(c, task->step->out.dtype, context->card);
    return ga_jit_find(context, ga_convolving_source, form, sizeof *form,
                       task->is_rehearsal ? NULL : kernel, task->error);
}

ga_status ga_cuda_convolve_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_convolution c = ga_step_convolution(task->step);
    ga_convolving_form form;
    ga_jit_kernel kernel = NULL;
    *workspace = 0;
    return takes_tiles(task, &c) ? find_kernel(context, task, &c, &form, &kernel) : GA_OK;
}

static ga_convolution_arguments arguments_of(const ga_step *step, const ga_convolution *c)
{
    ga_convolution_arguments arguments = {step->out.data, step->in[0].data, step->in[1].data,
                                          c->image.rows,  c->image.cols,    c->kernel.rows,
                                          c->kernel.cols, c->out.rows,      c->out.cols,
                                          c->top,         .left = c->left};
    if (step->input_count == 3) {
        arguments.circular =
            ga_tensor_window(step->in[2], step->corners_of[0].row, step->corners_of[0].col, 1, 1)
                .data;
        arguments.circular_cols = step->in[2].cols;
    }
    return arguments;
}

ga_status ga_cuda_convolve(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_convolution c = ga_step_convolution(step);
    ga_convolution_arguments arguments = arguments_of(step, &c);
    if (!takes_tiles(task, &c)) {
        const bool is_naive = task->variant == GA_NAIVE;
        const ga_launch naive = ga_naive_launch(context, task, step->out.rows, step->out.cols);
        if (is_naive && c.out.rows != step->out.rows) /* its threads go over the columns as such */
            arguments = arguments_of(
                step, &(ga_convolution){
                          {c.image.cols, 1}, {c.kernel.cols, 1}, {c.out.cols, 1}, c.left, 0});
        const ga_launch shape =
            ga_convolve_cells(context, &arguments, step->out.dtype, is_naive ? &naive : NULL);
        return ga_report_launch(task, is_naive ? GA_NAIVE : GA_VECTOR, &shape);
    }
    ga_convolving_form form;
    ga_jit_kernel kernel = NULL;
    GA_TRY(find_kernel(context, task, &c, &form, &kernel));
    const ga_extent tile = ga_convolving_tile(&form);
    arguments.tiles_across = (unsigned)ga_ceil_div(c.out.cols, tile.cols);
    const ga_launch shape = ga_linear_launch(
        arguments.tiles_across * ga_ceil_div(c.out.rows, tile.rows), GA_CONVOLVING_THREADS, 1);
    GA_TRY(ga_jit_launch(context, kernel, shape, (void *[]){&arguments}, task->error));
    return ga_report_launch(task, GA_TILED, &shape);
}
