#include "expr/naive.h"

#include "core/dtype.h"
#include "core/error.h"
#include "expr/families.h"

#include <stdlib.h>

enum { DEFAULT_BLOCK_X = 32, DEFAULT_BLOCK_Y = 8 };

ga_naive_grid ga_naive_grid_over(int64_t rows, int64_t cols, const int32_t block[2],
                                 const int32_t max_grid[2])
{
    const int32_t x = block[0] > 0 ? block[0] : DEFAULT_BLOCK_X;
    const int32_t y = block[1] > 0 ? block[1] : DEFAULT_BLOCK_Y;
    return (ga_naive_grid){{(int32_t)ga_min(ga_ceil_div(cols, x), max_grid[0]),
                            (int32_t)ga_min(ga_ceil_div(rows, y), max_grid[1])},
                           {x, y}};
}

static ga_naive_cells cells_of(const ga_step *step)
{
    const ga_step_family *family = ga_family_of(step->kind);
    const bool is_input = family->naive == GA_THREAD_PER_INPUT;
    const ga_tensor *cells = is_input ? &step->in[0] : &step->out;
    if (family->naive == GA_NO_NAIVE_KERNEL)
        return (ga_naive_cells){.name = family->name};
    return (ga_naive_cells){family->name, cells->rows, cells->cols, is_input};
}

ga_status ga_naive_cells_of(const ga_graph *graph, ga_naive_cells **steps, size_t *count,
                            ga_error *error)
{
    ga_plan plan;
    GA_TRY(ga_plan_create(graph, NULL, &plan, error));
    *count = (size_t)plan.step_count;
    *steps = calloc(*count, sizeof **steps);
    for (size_t i = 0; *steps && i < *count; i++)
        (*steps)[i] = cells_of(&plan.steps[i]);
    ga_plan_free(&plan);
    return *steps ? GA_OK : ga_fail_memory(error, *count * sizeof **steps);
}
