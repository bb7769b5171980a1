/* The launches of the built-in `naive` variant, worked out without a GPU. */
#include "expr/naive.h"
#include "lab/plan/occupancy.h"
#include "lab/source/program.h"
#include "run/job.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static ga_launch_shape shape_over(const ga_naive_cells *cells, const int32_t block[2])
{
    const ga_naive_grid laid = ga_naive_grid_over(cells->rows, cells->cols, block,
                                                  (const int32_t[]){INT32_MAX, GA_MAX_GRID_Y});
    return (ga_launch_shape){.rows = cells->rows,
                             .cols = cells->cols,
                             .grid = {laid.grid[0], laid.grid[1]},
                             .block = {laid.block[0], laid.block[1]},
                             .is_looping = true};
}

static ga_status check_block(const int32_t block[2], ga_error *error)
{
    if (block[0] < 0 || block[1] < 0)
        return ga_fail(error, GA_BAD_INPUT, "A block of %d×%d threads is not possible.", block[0],
                       block[1]);
    const ga_launch_shape shape = shape_over(&(ga_naive_cells){.rows = 1, .cols = 1}, block);
    const int64_t threads = (int64_t)shape.block[0] * shape.block[1];
    return threads <= GA_MAX_BLOCK_THREADS
               ? GA_OK
               : ga_fail(error, GA_BAD_INPUT,
                         "A block of %d×%d has %" PRId64 " threads, but a GPU allows at most %d.",
                         shape.block[0], shape.block[1], threads, GA_MAX_BLOCK_THREADS);
}

static void fill(const ga_naive_cells *cells, size_t count, const int32_t block[2],
                 ga_naive_steps *steps)
{
    char libraries[128] = "";
    for (size_t i = 0; i < count; i++) {
        if (cells[i].rows == 0) {
            if (!strstr(libraries, cells[i].name))
                GA_APPEND(libraries, "%s%s", libraries[0] ? " and " : "", cells[i].name);
            continue;
        }
        ga_naive_step *step = &steps->steps[steps->count++];
        step->shape = shape_over(&cells[i], block);
        if (count > 1)
            GA_APPEND(step->title, "Step %zu of %zu: ", i + 1, count);
        GA_APPEND(step->title, "%s%s", cells[i].name, cells[i].is_input ? ", over its input" : "");
        step->title[0] = (char)toupper(step->title[0]);
    }
    if (libraries[0])
        GA_APPEND(steps->remark, "There is no naive kernel for %s: a library does that.",
                  libraries);
}

ga_status ga_naive_steps_create(const ga_job_spec *job, int32_t block_x, int32_t block_y,
                                ga_naive_steps **steps, ga_error *error)
{
    const int32_t block[2] = {block_x, block_y};
    *steps = NULL;
    GA_TRY(check_block(block, error));
    ga_job *parsed = NULL;
    ga_naive_cells *cells = NULL;
    size_t count = 0;
    ga_status status = ga_job_parse(job, &parsed, error);
    if (status == GA_OK)
        status = ga_naive_cells_of(&parsed->graph, &cells, &count, error);
    const size_t bytes = sizeof **steps + count * sizeof(ga_naive_step);
    if (status == GA_OK)
        *steps = calloc(1, bytes);
    if (*steps) {
        (*steps)->steps = (ga_naive_step *)(*steps + 1);
        fill(cells, count, block, *steps);
    } else if (status == GA_OK) {
        status = ga_fail_memory(error, bytes);
    }
    free(cells);
    ga_job_free(parsed);
    return status;
}

void ga_naive_steps_free(ga_naive_steps *steps)
{
    free(steps);
}
