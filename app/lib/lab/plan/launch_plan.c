/* Planning a launch: the pointers' matrices, then the results' sizes, the numbers, and the grid. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "lab/plan/plan.h"

#include <string.h>

static ga_status check_bindings(const ga_planner *planner, ga_error *error)
{
    const ga_launch_plan *made = planner->made;
    bool has_result = !planner->job;
    for (size_t i = 0; i < made->plan.binding_count; i++)
        if (made->bindings[i].problem[0])
            return ga_fail(error, GA_BAD_INPUT, "%s", made->bindings[i].problem);
    for (int32_t i = 0; i < made->launch.buffer_count; i++)
        has_result |= made->launch.buffers[i].is_result;
    return has_result ? GA_OK
                      : ga_fail(error, GA_BAD_INPUT,
                                "No parameter takes the result. Add a pointer named out, or leave "
                                "the expected result empty to run the kernel unchecked.");
}

static void remark(const ga_planner *planner)
{
    const ga_program *program = &planner->build->program;
    ga_kernel_plan *plan = &planner->made->plan;
    const char *name = ga_planner_matrix_at(planner, 0);
    if (name && plan->shape.rows * plan->shape.cols == 1 && !planner->made->lacks_sizes &&
        !ga_is_given(planner->spec->grid))
        GA_APPEND(plan->remark,
                  "The result is one cell, so the grid is one block. The size of %s is %s_n, and a "
                  "grid that covers it is ceil(%s_n / threads).",
                  name, name, name);
    else if (plan->shared_bytes == 0 && program->function_count == 1 &&
             strstr(program->ptx, ".extern .shared"))
        GA_APPEND(plan->remark, "The kernel has an extern __shared__ array, but dynamic shared "
                                "memory is 0. A float per thread would be 4 * threads.");
}

static void tell_next_step(const ga_planner *planner)
{
    ga_kernel_plan *plan = &planner->made->plan;
    char open[256] = "";
    bool has_suggestions = false;
    for (size_t i = 0; i < plan->binding_count; i++) {
        const ga_binding *binding = plan->bindings[i];
        if (binding->problem[0] && binding->origin == GA_BOUND_AS_GIVEN)
            return;
        if (binding->problem[0] && (!binding->value[0] || binding->suggestion[0]))
            GA_APPEND(open, "%s%s", open[0] ? ", " : "", planner->kernel->parameters[i].name);
        has_suggestions |= binding->suggestion[0] != '\0';
    }
    if (!ga_is_given(planner->inputs.expression) && plan->problem[0])
        GA_APPEND(plan->next_step,
                  "Next, say what the right result is: an expression or a script over matrices "
                  "that are named after the pointers.");
    else if (planner->job && open[0])
        GA_APPEND(plan->next_step, "Next, say what goes into %s%s.", open,
                  has_suggestions ? ", or accept the suggestions if they are right" : "");
}

static void keep_first(ga_status status, const ga_error *error, ga_kernel_plan *plan)
{
    if (status != GA_OK && !plan->problem[0])
        GA_APPEND(plan->problem, "%s", error->message);
}

static void plan_launch(const ga_planner *planner)
{
    ga_kernel_plan *plan = &planner->made->plan;
    ga_user_launch *launch = &planner->made->launch;
    const bool is_launcher = planner->kernel->function.is_launcher;
    const ga_shape result = planner->made->results[0].shape;
    ga_error error;
    plan->shape = (ga_launch_shape){.rows = ga_max(result.rows, 1), .cols = ga_max(result.cols, 1)};
    const ga_status block = is_launcher ? GA_OK : ga_choose_block(planner, &error);
    keep_first(block, &error, plan);
    ga_name_numbers(planner);
    ga_bind_parameters(planner);
    const bool had_problem = plan->problem[0];
    keep_first(check_bindings(planner, &error), &error, plan);
    if (!had_problem)
        tell_next_step(planner);
    if (block == GA_OK && !is_launcher) {
        keep_first(ga_choose_grid(planner, &error), &error, plan);
        keep_first(ga_choose_shared_memory(planner, &error), &error, plan);
        remark(planner);
    } else if (is_launcher &&
               (ga_is_given(planner->spec->grid) || ga_is_given(planner->spec->block))) {
        GA_APPEND(plan->remark, "A launcher chooses its own block and grid.");
    }
    memcpy(plan->shape.grid, launch->grid, sizeof plan->shape.grid);
    memcpy(plan->shape.block, launch->block, sizeof plan->shape.block);
    plan->grid_z = launch->grid[2];
    plan->block_z = launch->block[2];
    launch->source = planner->build->source;
    GA_APPEND(launch->symbol, "%s", planner->kernel->symbol);
    launch->is_cooperative = planner->kernel->is_cooperative;
    launch->is_in_host_memory = is_launcher && planner->spec->passes_host_memory;
    launch->limit_ms = planner->spec->limit_ms > 0 ? planner->spec->limit_ms : GA_KERNEL_LIMIT_MS;
}

/* Replaces `*job`. One that cannot be read is a problem of the plan. */
static void read_job(ga_planner *planner, ga_job **job)
{
    ga_error cause;
    ga_job_free(*job);
    *job = NULL;
    planner->job = NULL;
    if (!ga_is_given(planner->inputs.expression))
        return;
    const ga_status status = ga_job_read(&planner->inputs, job, &cause);
    keep_first(status, &cause, &planner->made->plan);
    planner->job = status == GA_OK ? *job : NULL;
}

/* `inputs` has room for a copy of the planner's, in which stand-ins have the adopted types. */
static ga_status make_plan(ga_planner planner, ga_input *inputs, ga_error *error)
{
    ga_launch_plan *made = planner.made;
    ga_matrix *stand_ins[GA_MAX_PARAMETERS] = {NULL};
    ga_status status = GA_OK;
    ga_job *job = NULL;
    ga_error cause;
    read_job(&planner, &job);
    ga_take_arguments(&planner);
    ga_name_pointers(&planner);
    ga_list_operands(&planner);
    for (size_t i = 0; i < planner.inputs.input_count; i++)
        inputs[i] = planner.inputs.inputs[i];
    planner.inputs.inputs = inputs;
    for (int32_t i = 0; i < made->adopted_count && status == GA_OK; i++) {
        ga_input *input = &inputs[made->adopted[i].input];
        const ga_matrix *own = input->matrix;
        if (!own)
            continue;
        if (ga_is_one_number(own))
            status = ga_matrix_convert(own, made->adopted[i].dtype, NULL, &stand_ins[i], error);
        else if (!(stand_ins[i] =
                       ga_stand_in((ga_shape){own->rows, own->cols, made->adopted[i].dtype},
                                   ga_matrix_pages(own))))
            status = ga_fail_memory(error, sizeof *own);
        input->matrix = stand_ins[i];
    }
    if (status == GA_OK && made->adopted_count > 0)
        read_job(&planner, &job);
    if (status == GA_OK && planner.job)
        keep_first(ga_size_results(&planner, &cause), &cause, &made->plan);
    if (status == GA_OK)
        plan_launch(&planner);
    for (int32_t i = 0; i < made->adopted_count; i++)
        ga_matrix_release(stand_ins[i]);
    ga_job_free(job);
    return status;
}

ga_status ga_plan_launch(ga_planner planner, ga_launch_plan **plan, ga_error *error)
{
    const ga_program *program = &planner.build->program;
    ga_input *inputs = NULL;
    GA_TRY(ga_allocate(*plan, 1, error));
    planner.made = *plan;
    planner.kernel = ga_kernel_of(program->chosen);
    if (!program->chosen) {
        GA_APPEND((*plan)->plan.problem, "%s", program->problem);
        if (program->needs_nvcc || (program->is_compiled && program->function_count > 0))
            GA_APPEND((*plan)->plan.next_step, "%.*s", (int)strcspn(program->problem, ":\n"),
                      program->problem);
        return GA_OK;
    }
    ga_status status = ga_allocate(inputs, planner.inputs.input_count + 1, error);
    if (status == GA_OK)
        status = make_plan(planner, inputs, error);
    free(inputs);
    if (status != GA_OK) {
        free(*plan);
        *plan = NULL;
    }
    return status;
}

ga_status ga_kernel_plan_create(const ga_program *program, const ga_kernel_spec *spec,
                                const ga_job_spec *job, ga_kernel_plan **plan, ga_error *error)
{
    ga_kernel_spec known = GA_KERNEL_SPEC_INIT;
    ga_planner planner = {
        .build = (const ga_build *)program, .spec = &known, .inputs = GA_JOB_SPEC_INIT};
    ga_options_copy(&known, spec);
    ga_options_copy(&planner.inputs, job);
    return ga_plan_launch(planner, (ga_launch_plan **)plan, error);
}

void ga_kernel_plan_free(ga_kernel_plan *plan)
{
    free(plan);
}
