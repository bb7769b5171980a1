/* The block, the grid and the shared memory of a launch, checked against every GPU's limits. */
#include "core/dtype.h"
#include "lab/occupancy.h"
#include "lab/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_given(const char *text)
{
    return text && text[strspn(text, " \t")];
}

static ga_status choose_block(const ga_planner *planner, ga_error *error)
{
    const ga_function *function = &planner->kernel->function;
    ga_launch_shape *shape = &planner->made->plan.shape;
    const int32_t x = planner->spec->block_x;
    const int32_t y = planner->spec->block_y;
    const int32_t usual = (int32_t)ga_max(1, ga_min(256, function->max_threads));
    shape->block[0] = x ? x : function->is_two_dimensional ? (int32_t)ga_min(32, usual) : usual;
    shape->block[1] = y ? y : x ? 1 : usual / shape->block[0];
    shape->is_linear = shape->block[1] == 1 && !function->is_two_dimensional;
    const int64_t threads = (int64_t)shape->block[0] * shape->block[1];
    if (x < 0 || y < 0)
        return ga_fail(error, GA_BAD_INPUT, "A block of %d×%d threads is not possible.", x, y);
    if (threads <= function->max_threads)
        return GA_OK;
    ga_error_set(error, GA_BAD_INPUT, "A block of %d×%d has %" PRId64 " threads, but ",
                 shape->block[0], shape->block[1], threads);
    if (function->max_threads == GA_MAX_BLOCK_THREADS)
        GA_APPEND(error->message, "a GPU allows at most %d.", GA_MAX_BLOCK_THREADS);
    else if (function->max_threads == ga_threads_for_registers(function->registers))
        GA_APPEND(error->message, "with %d registers each, only %d fit.", function->registers,
                  function->max_threads);
    else
        GA_APPEND(error->message, "the kernel's __launch_bounds__ allow %d.",
                  function->max_threads);
    return GA_BAD_INPUT;
}

static ga_status read_grid(const ga_planner *planner, double grid[2], ga_error *error)
{
    char text[1024];
    GA_PRINT(text, "%s", planner->spec->grid);
    char *times = text + strspn(text, "0123456789 ");
    if (times > text && *times == 'x')
        *times = ',';
    const char *at = text;
    ga_error cause;
    ga_status status = ga_formula_take(planner, &at, &grid[0], &cause);
    if (status == GA_OK && *at == ',')
        status = ga_formula_value(planner, at + 1, &grid[1], &cause);
    return status == GA_OK
               ? GA_OK
               : ga_fail(error, status, "The grid %s: %s", planner->spec->grid, cause.message);
}

static ga_status choose_grid(const ga_planner *planner, ga_error *error)
{
    ga_launch_shape *shape = &planner->made->plan.shape;
    double grid[2] = {1, 1};
    if (is_given(planner->spec->grid)) {
        GA_TRY(read_grid(planner, grid, error));
    } else if (shape->is_linear) {
        grid[0] = (double)ga_ceil_div(shape->rows * shape->cols, shape->block[0]);
    } else {
        grid[0] = (double)ga_ceil_div(shape->cols, shape->block[0]);
        grid[1] = (double)ga_ceil_div(shape->rows, shape->block[1]);
    }
    const double x = trunc(grid[0]) + 0.0;
    const double y = trunc(grid[1]) + 0.0;
    if (!(x >= 1 && y >= 1))
        return ga_fail(error, GA_BAD_INPUT,
                       "The grid comes to %.0f×%.0f blocks, and a GPU refuses an empty one. Is it "
                       "rounded down?",
                       x, y);
    if (x > INT32_MAX || y > GA_MAX_GRID_Y)
        return ga_fail(error, GA_BAD_INPUT,
                       "The grid comes to %.0f×%.0f blocks, but a GPU allows at most %d×%d. Take a "
                       "larger block, or a smaller grid and a loop.",
                       x, y, INT32_MAX, GA_MAX_GRID_Y);
    shape->grid[0] = (int32_t)x;
    shape->grid[1] = (int32_t)y;
    shape->is_linear &= y == 1;
    return GA_OK;
}

static ga_status choose_shared(const ga_planner *planner, int32_t architecture, ga_error *error)
{
    const ga_function *function = &planner->kernel->function;
    ga_kernel_plan *plan = &planner->made->plan;
    double bytes = 0;
    ga_error cause;
    if (is_given(planner->spec->shared) &&
        ga_formula_value(planner, planner->spec->shared, &bytes, &cause) != GA_OK)
        return ga_fail(error, GA_BAD_INPUT, "The shared memory %s: %s", planner->spec->shared,
                       cause.message);
    const int32_t most = ga_most_shared_bytes(architecture) - function->shared_bytes;
    if (!(bytes >= 0 && bytes <= most))
        return ga_fail(error, GA_BAD_INPUT,
                       "Dynamic shared memory comes to %.0f bytes, but this kernel can have from 0 "
                       "to %d.",
                       bytes, most);
    plan->shared_bytes = (int32_t)bytes;
    plan->occupancy =
        ga_occupancy_of(architecture, plan->shape.block[0] * plan->shape.block[1],
                        function->registers, function->shared_bytes + plan->shared_bytes);
    return GA_OK;
}

static ga_status check_bindings(const ga_planner *planner, ga_error *error)
{
    const ga_launch_plan *made = planner->made;
    bool has_result = !planner->job;
    for (size_t i = 0; i < made->plan.binding_count; i++) {
        if (made->bindings[i].problem[0])
            return ga_fail(error, GA_BAD_INPUT, "%s", made->bindings[i].problem);
        has_result |=
            planner->job && made->launch.arguments[i].buffer == planner->job->graph.leaf_count;
    }
    return has_result ? GA_OK
                      : ga_fail(error, GA_BAD_INPUT,
                                "No parameter takes the result. Add a pointer named out, or leave "
                                "the expected result empty to run the kernel unchecked.");
}

static void remark(const ga_planner *planner, const ga_program *program)
{
    ga_kernel_plan *plan = &planner->made->plan;
    const char *name = NULL;
    const ga_node *input = ga_planner_input_at(planner, 0, &name);
    if (input && input->shape.rows * input->shape.cols > 1 &&
        plan->shape.rows * plan->shape.cols == 1 && !is_given(planner->spec->grid))
        GA_APPEND(plan->remark,
                  "The result is one cell, so n is 1 and the grid is one block. The size of %s is "
                  "%s_n, and a grid that covers it is ceil(%s_n / threads).",
                  name, name, name);
    else if (plan->shared_bytes == 0 && program->function_count == 1 &&
             strstr(program->ptx, ".extern .shared"))
        GA_APPEND(plan->remark, "The kernel has an extern __shared__ array, but dynamic shared "
                                "memory is 0. A float per thread would be 4 * threads.");
}

static void keep_first(ga_status status, const ga_error *error, ga_kernel_plan *plan)
{
    if (status != GA_OK && !plan->problem[0])
        GA_APPEND(plan->problem, "%s", error->message);
}

static void make_plan(const ga_planner *planner, const ga_program *program)
{
    ga_kernel_plan *plan = &planner->made->plan;
    ga_user_launch *launch = &planner->made->launch;
    const ga_shape result =
        planner->job ? ga_graph_result(&planner->job->graph)->shape : (ga_shape){1, 1, GA_FLOAT64};
    plan->shape = (ga_launch_shape){.rows = result.rows, .cols = result.cols};
    launch->start = planner->spec->zero_result ? GA_START_ZEROED : GA_START_POISONED;
    ga_error error;
    const ga_status block = choose_block(planner, &error);
    keep_first(block, &error, plan);
    ga_bind_parameters(planner);
    ga_suggest_bindings(planner);
    keep_first(check_bindings(planner, &error), &error, plan);
    if (block != GA_OK)
        return;
    const ga_build *build = (const ga_build *)program;
    keep_first(choose_grid(planner, &error), &error, plan);
    keep_first(choose_shared(planner, build->card_architecture, &error), &error, plan);
    remark(planner, program);
    launch->source = build->source;
    GA_APPEND(launch->symbol, "%s", planner->kernel->symbol);
    memcpy(launch->grid, plan->shape.grid, sizeof launch->grid);
    memcpy(launch->block, plan->shape.block, sizeof launch->block);
    launch->shared_bytes = plan->shared_bytes;
    launch->limit_ms = planner->spec->limit_ms;
}

ga_status ga_kernel_plan_create(const ga_program *program, const ga_kernel_spec *spec,
                                const ga_job_spec *job, ga_kernel_plan **plan, ga_error *error)
{
    ga_kernel_spec known = GA_KERNEL_SPEC_INIT;
    ga_job_spec inputs = GA_JOB_SPEC_INIT;
    ga_options_copy(&known, spec);
    ga_options_copy(&inputs, job);
    known.limit_ms = known.limit_ms > 0 ? known.limit_ms : GA_KERNEL_LIMIT_MS;
    ga_launch_plan *made = calloc(1, sizeof *made);
    *plan = made ? &made->plan : NULL;
    if (!made)
        return ga_fail_memory(error, sizeof *made);
    if (!program->chosen) {
        GA_APPEND(made->plan.problem, "%s", program->problem);
        return GA_OK;
    }
    ga_job *parsed = NULL;
    ga_error cause;
    const ga_status status =
        is_given(inputs.expression) ? ga_job_parse(&inputs, &parsed, &cause) : GA_OK;
    keep_first(status, &cause, &made->plan);
    make_plan(&(ga_planner){ga_kernel_of(program->chosen), &known, &inputs,
                            status == GA_OK ? parsed : NULL, made},
              program);
    ga_job_free(parsed);
    return GA_OK;
}

void ga_kernel_plan_free(ga_kernel_plan *plan)
{
    free(plan);
}
