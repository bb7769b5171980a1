/* Grid and block shapes. */
#include "expr/naive.h"
#include "host/context.h"

ga_status ga_check_block(const ga_context *context, const ga_task *task)
{
    const ga_device *device = &context->device;
    const int64_t threads = (int64_t)task->block[0] * task->block[1];
    if (threads <= device->max_threads_per_block && task->block[0] <= device->max_block[0] &&
        task->block[1] <= device->max_block[1])
        return GA_OK;
    return ga_fail(task->error, GA_BAD_INPUT,
                   "A block of %d×%d has %lld threads, but the %s allows at most %d.",
                   task->block[0], task->block[1], (long long)threads, device->name,
                   device->max_threads_per_block);
}

ga_launch ga_naive_launch(const ga_context *context, const ga_task *task, int64_t rows,
                          int64_t cols)
{
    const ga_naive_grid laid =
        ga_naive_grid_over(rows, cols, task->block, context->device.max_grid);
    return (ga_launch){{(unsigned)laid.grid[0], (unsigned)laid.grid[1]},
                       {(unsigned)laid.block[0], (unsigned)laid.block[1]}};
}

ga_launch ga_linear_launch(int64_t blocks, int block_x, int block_y)
{
    return (ga_launch){{(unsigned)blocks, 1}, {(unsigned)block_x, (unsigned)block_y}};
}

ga_status ga_report_launch(const ga_task *task, ga_variant variant, const ga_launch *launch)
{
    ga_outcome *outcome = task->outcome;
    outcome->variants |= GA_VARIANT_BIT(variant);
    for (int i = 0; launch && i < 2; i++) {
        outcome->grid[i] = (int32_t)launch->grid[i];
        outcome->block[i] = (int32_t)launch->block[i];
    }
    return ga_cuda_check(cudaGetLastError(), ga_step_name(task->step), task->error);
}
