/* The block, the grid and the shared memory of a launch, checked against every GPU's limits. */
#include "core/dtype.h"
#include "core/format.h"
#include "lab/plan/occupancy.h"
#include "lab/plan/plan.h"

#include <math.h>
#include <string.h>

enum { MOST_BLOCK_Z = 64 };

/* "4x8x2", or formulas with commas. It leaves the sides that it does not name. */
static ga_status read_sides(const ga_planner *planner, const char *what, const char *given,
                            double sides[3], ga_error *error)
{
    char text[1024];
    GA_PRINT(text, "%s", given);
    const bool is_plain = !text[strspn(text, "0123456789xX ")];
    for (char *at = text; is_plain && (at = strpbrk(at, "xX"));)
        *at = ',';
    const char *at = text;
    ga_error cause;
    ga_status status = ga_formula_take(planner, &at, &sides[0], &cause);
    for (int i = 1; i < 3 && status == GA_OK && *at++ == ','; i++)
        status = i < 2 ? ga_formula_take(planner, &at, &sides[i], &cause)
                       : ga_formula_value(planner, at, &sides[i], &cause);
    for (int i = 0; i < 3; i++)
        sides[i] = trunc(sides[i]) + 0.0;
    return status == GA_OK ? GA_OK
                           : ga_fail(error, status, "The %s %s: %s", what, given, cause.message);
}

static const char *sides_text(const double sides[3], char text[GA_TEXT_SIZE])
{
    ga_format_text(text, "%.0f×%.0f", sides[0], sides[1]);
    if (sides[2] != 1)
        ga_append(text, GA_TEXT_SIZE, "×%.0f", sides[2]);
    return text;
}

static const char *defined(const ga_planner *planner, const char *name)
{
    const ga_constant *define = ga_constant_named(planner->build, name, strlen(name));
    return define && define->is_given ? define->value : NULL;
}

static ga_status read_block(const ga_planner *planner, double block[3], ga_error *error)
{
    static const char *const names[] = {"block_x", "block_y", "block_z"};
    const ga_function *function = &planner->kernel->function;
    const ga_kernel_spec *spec = planner->spec;
    const char *text = defined(planner, "block") ? defined(planner, "block") : spec->block;
    const int64_t usual = ga_max(1, ga_min(256, function->max_threads));
    const int64_t x = function->is_two_dimensional ? ga_min(32, usual) : usual;
    block[0] = spec->block_x ? spec->block_x : (double)x;
    block[1] = spec->block_y ? spec->block_y : spec->block_x ? 1 : (double)(int32_t)(usual / x);
    block[2] = 1;
    if (ga_is_given(text)) {
        block[1] = 1;
        GA_TRY(read_sides(planner, "block", text, block, error));
    }
    for (int i = 0; i < 3; i++) {
        double sides[3] = {0};
        if (!defined(planner, names[i]))
            continue;
        GA_TRY(read_sides(planner, "block", defined(planner, names[i]), sides, error));
        block[i] = sides[0];
    }
    return GA_OK;
}

ga_status ga_choose_block(const ga_planner *planner, ga_error *error)
{
    const ga_function *function = &planner->kernel->function;
    double block[3];
    GA_TRY(read_block(planner, block, error));
    const char *text = sides_text(block, GA_TEMPORARY_TEXT);
    const double threads = block[0] * block[1] * block[2];
    if (!(block[0] >= 1 && block[1] >= 1 && block[2] >= 1 && block[2] <= MOST_BLOCK_Z))
        return ga_fail(error, GA_BAD_INPUT, "A block of %s threads is not possible.", text);
    for (int i = 0; i < 3; i++)
        planner->made->launch.block[i] = (int32_t)fmin(block[i], INT32_MAX);
    planner->made->plan.shape.is_linear = threads == block[0] && !function->is_two_dimensional;
    if (threads <= function->max_threads)
        return GA_OK;
    ga_error_set(error, GA_BAD_INPUT, "A block of %s has %.0f threads, but ", text, threads);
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

ga_status ga_choose_grid(const ga_planner *planner, ga_error *error)
{
    ga_launch_plan *made = planner->made;
    ga_launch_shape *shape = &made->plan.shape;
    const int32_t *block = made->launch.block;
    const int64_t pages =
        planner->kernel->is_three_dimensional ? ga_max(made->results[0].pages, 1) : 1;
    double grid[3] = {1, 1, 1};
    shape->rows /= pages;
    if (ga_is_given(planner->spec->grid)) {
        GA_TRY(read_sides(planner, "grid", planner->spec->grid, grid, error));
    } else {
        grid[0] = (double)ga_ceil_div(shape->cols * (shape->is_linear ? shape->rows : 1), block[0]);
        grid[1] = shape->is_linear ? 1 : (double)ga_ceil_div(shape->rows, block[1]);
        grid[2] = (double)ga_ceil_div(pages, block[2]);
    }
    const char *text = sides_text(grid, GA_TEMPORARY_TEXT);
    made->has_empty_grid = !(grid[0] >= 1 && grid[1] >= 1 && grid[2] >= 1);
    if (made->has_empty_grid)
        return made->lacks_sizes
                   ? GA_OK
                   : ga_fail(error, GA_BAD_INPUT,
                             "The grid comes to %s blocks, and a GPU refuses an empty one. Is it "
                             "rounded down?",
                             text);
    if (grid[0] > INT32_MAX || grid[1] > GA_MAX_GRID_Y || grid[2] > GA_MAX_GRID_Y)
        return ga_fail(error, GA_BAD_INPUT,
                       "The grid comes to %s blocks, but a GPU allows at most %d×%d×%d. Take a "
                       "larger block, or a smaller grid and a loop.",
                       text, INT32_MAX, GA_MAX_GRID_Y, GA_MAX_GRID_Y);
    for (int i = 0; i < 3; i++)
        made->launch.grid[i] = (int32_t)grid[i];
    shape->is_linear &= grid[1] == 1;
    return GA_OK;
}

ga_status ga_choose_shared_memory(const ga_planner *planner, ga_error *error)
{
    const ga_function *function = &planner->kernel->function;
    const int32_t architecture = planner->build->card_architecture;
    const int32_t *block = planner->made->launch.block;
    ga_kernel_plan *plan = &planner->made->plan;
    double bytes = 0;
    ga_error cause;
    if (ga_is_given(planner->spec->shared) &&
        ga_formula_value(planner, planner->spec->shared, &bytes, &cause) != GA_OK)
        return ga_fail(error, GA_BAD_INPUT, "The shared memory %s: %s", planner->spec->shared,
                       cause.message);
    const int32_t most = ga_most_shared_bytes(architecture) - function->shared_bytes;
    if (!(bytes >= 0 && bytes <= most))
        return ga_fail(error, GA_BAD_INPUT,
                       "Dynamic shared memory comes to %.0f bytes, but this kernel can have from 0 "
                       "to %d.",
                       bytes, most);
    plan->shared_bytes = planner->made->launch.shared_bytes = (int32_t)bytes;
    plan->occupancy =
        ga_occupancy_of(architecture, block[0] * block[1] * block[2], function->registers,
                        function->shared_bytes + plan->shared_bytes);
    return GA_OK;
}
