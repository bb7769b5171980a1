#include "runtime/runner.h"

/* Moves the client's buffers [first, last]. */
static ga_status transfer(ga_runner *runner, ga_phase phase, int32_t first, int32_t last)
{
    if (!runner->backend->is_gpu || first > last)
        return GA_OK;
    ga_status status = GA_OK;
    runner->backend->begin(runner->context, phase, GA_ONLY_LANE);
    for (int32_t i = first; i <= last && status == GA_OK; i++) {
        const ga_block *block = &runner->layout.blocks[runner->layout.block_of[i]];
        const ga_tensor host =
            ga_tensor_dense((ga_shape){1, block->bytes, GA_UINT8}, runner->host[i]);
        status = runner->backend->copy(runner->context, &host, block->data, runner->error);
    }
    runner->backend->end(runner->context);
    return status;
}

static ga_status run_steps(ga_runner *runner)
{
    const int32_t count = runner->plan.step_count;
    void *workspace = runner->layout.blocks[runner->layout.count - 1].data;
    ga_status status = GA_OK;
    ga_step step;
    runner->backend->begin(runner->context, GA_KERNEL, GA_ONLY_LANE);
    for (int32_t i = 0; i < count && status == GA_OK; i++) {
        if (i > 0)
            ga_progress(runner->observer, "Computing", (double)i / count);
        ga_layout_bind(runner, i, &step);
        const ga_task task = ga_runner_task(runner, &step, workspace);
        status = runner->backend->execute(runner->context, &task);
    }
    runner->backend->end(runner->context);
    return status;
}

ga_status ga_whole_pass(ga_runner *runner, bool with_transfers, bool cold_cache)
{
    const int32_t result = runner->plan.leaf_count;
    ga_status status = with_transfers ? transfer(runner, GA_UPLOAD, 0, result - 1) : GA_OK;
    if (cold_cache && runner->backend->clear_cache)
        runner->backend->clear_cache(runner->context);
    if (status == GA_OK)
        status = run_steps(runner);
    if (status == GA_OK && with_transfers)
        status = transfer(runner, GA_DOWNLOAD, result, result);
    const ga_status finished = runner->backend->finish(runner->context, &runner->outcome,
                                                       status == GA_OK ? runner->error : NULL);
    runner->tiles = 1;
    return status == GA_OK ? finished : status;
}
