#include "runtime/runner.h"

#include "core/dtype.h"

#include <stdlib.h>

/* The smallest idle block that is large enough, or a new one. */
static int32_t find_block(ga_memory_layout *layout, int32_t first_shared, const int32_t *busy_until,
                          const ga_buffer *buffer)
{
    int32_t best = -1;
    for (int32_t i = first_shared; i < layout->count; i++) {
        const int64_t bytes = layout->blocks[i].bytes;
        if (busy_until[i] < buffer->first_step && bytes >= buffer->bytes &&
            (best < 0 || bytes < layout->blocks[best].bytes))
            best = i;
    }
    if (best >= 0)
        return best;
    layout->blocks[layout->count].bytes = buffer->bytes;
    return layout->count++;
}

ga_status ga_layout_create(ga_runner *runner, bool with_client_buffers, int64_t workspace)
{
    const ga_plan *plan = &runner->plan;
    const size_t buffers = (size_t)plan->buffer_count;
    ga_memory_layout *layout = &runner->layout;
    ga_layout_free(layout);
    layout->block_of = calloc(buffers, sizeof *layout->block_of);
    layout->blocks = calloc(buffers + 1, sizeof *layout->blocks);
    int32_t *busy_until = calloc(buffers, sizeof *busy_until);
    if (!layout->block_of || !layout->blocks || !busy_until) {
        free(busy_until);
        return ga_fail_memory(runner->error, buffers * sizeof *layout->blocks);
    }
    /* Inputs keep their blocks to the end, so that the steps can be timed again and again. */
    for (int32_t i = 0; i <= plan->leaf_count; i++) {
        layout->block_of[i] = with_client_buffers ? layout->count : -1;
        if (with_client_buffers)
            layout->blocks[layout->count++].bytes = plan->buffers[i].bytes;
    }
    const int32_t first_shared = layout->count;
    for (int32_t i = plan->leaf_count + 1; i < plan->buffer_count; i++) {
        layout->block_of[i] = find_block(layout, first_shared, busy_until, &plan->buffers[i]);
        busy_until[layout->block_of[i]] = plan->buffers[i].last_step;
    }
    layout->blocks[layout->count++].bytes = workspace;
    for (int32_t i = 0; i < layout->count; i++)
        layout->bytes = ga_min(layout->bytes + layout->blocks[i].bytes, INT64_MAX / 2);
    free(busy_until);
    return GA_OK;
}

void ga_layout_free(ga_memory_layout *layout)
{
    free(layout->block_of);
    free(layout->blocks);
    *layout = (ga_memory_layout){0};
}

static void bind(const ga_runner *runner, ga_tensor *tensor)
{
    const int32_t block = runner->layout.block_of[tensor->buffer];
    char *start = block < 0 ? runner->host[tensor->buffer] : runner->layout.blocks[block].data;
    tensor->data = start + tensor->offset * (int64_t)ga_dtype_size(tensor->dtype);
}

void ga_layout_bind(const ga_runner *runner, int32_t index, ga_step *step)
{
    *step = runner->plan.steps[index];
    bind(runner, &step->out);
    for (int32_t i = 0; i < step->input_count; i++)
        bind(runner, &step->in[i]);
}
