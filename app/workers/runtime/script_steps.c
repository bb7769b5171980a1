/* The executor of a device: it plans each segment, and runs its steps. */
#include "core/matrix.h"
#include "expr/pipeline.h"
#include "platform/threads.h"
#include "runtime/script.h"

/* Preparing a step takes longer only when it loads, compiles or plans, which is set-up. */
#define SLOW_PREPARATION_MS 0.5

static void release(void *self, void *array)
{
    ga_script_device *device = self;
    ga_heap_give(device->heap, *(ga_block *)array);
    free(array);
}

static ga_status create(void *self, ga_shape shape, const void *cells, void **array,
                        ga_error *error)
{
    ga_script_device *device = self;
    const int64_t bytes = (int64_t)ga_shape_bytes(shape);
    ga_block *block = NULL;
    GA_TRY(ga_allocate(block, 1, error));
    *array = block;
    block->bytes = bytes;
    if (device->is_rehearsal)
        return GA_OK;
    GA_TRY(ga_heap_take(device->heap, bytes, block, error));
    return cells ? device->backend->move(device->context, GA_UPLOAD, (void *)cells, block->data,
                                         bytes, error)
                 : GA_OK;
}

static bool grow(void *self, void *array, ga_shape shape)
{
    const ga_script_device *device = self;
    return device->is_rehearsal || ga_shape_bytes(shape) <= (double)((ga_block *)array)->bytes;
}

static ga_status bind(ga_script_device *device, const ga_plan *plan, ga_block *blocks,
                      ga_tensor *tensor, ga_error *error)
{
    ga_block *block = &blocks[tensor->buffer];
    if (plan->buffers[tensor->buffer].bytes == 0 && !block->data)
        return GA_OK;
    if (!block->data)
        GA_TRY(ga_heap_take(device->heap, plan->buffers[tensor->buffer].bytes, block, error));
    tensor->data = (char *)block->data + tensor->offset * (int64_t)ga_dtype_size(tensor->dtype);
    return GA_OK;
}

/* Set-up is timed only where there can be any, since the clock is slow beside a small step. */
static ga_status prepare(ga_script_device *device, const ga_task *task, bool is_known,
                         int64_t *workspace)
{
    const double start = is_known ? 0 : ga_now_ms();
    GA_TRY(device->backend->prepare(device->context, task, workspace));
    const double ms = is_known || device->is_rehearsal ? 0 : ga_now_ms() - start;
    if (ms > SLOW_PREPARATION_MS) {
        device->setup_ms += ms;
        device->host_ms += ms;
    }
    return GA_OK;
}

static int32_t steps_from(const ga_step *step)
{
    return step->pipeline ? step->pipeline->step_count : 1;
}

/* A pipeline's time goes to the steps that compute, and not to those that copy borders. */
static void profile(ga_script_device *device, const ga_step *first, double bytes)
{
    const ga_step *last = first + steps_from(first) - 1;
    for (const ga_step *step = first; step <= last; step++) {
        if (step->program.count > 1 || step == last)
            ga_profile_step(device, step, step == last ? bytes : 0);
        device->flops += ga_step_flops(step);
    }
    device->bytes += bytes;
}

static ga_status run_step(ga_script_device *device, const ga_kept_plan *kept, ga_step *step,
                          ga_error *error)
{
    const ga_settings *settings = device->job->settings;
    ga_task task = {step,
                    settings->variant,
                    {settings->block[0], settings->block[1]},
                    .outcome = &device->outcome,
                    .error = error,
                    .is_rehearsal = device->is_rehearsal,
                    .may_wait = true};
    ga_block workspace = {0};
    for (int32_t i = 0; i <= step->input_count; i++)
        (i ? &step->in[i - 1] : &step->out)->data = NULL;
    GA_TRY(prepare(device, &task, kept->is_prepared, &workspace.bytes));
    if (device->is_rehearsal)
        return GA_OK;
    for (ga_step *own = step; own < step + steps_from(step); own++)
        for (int32_t i = 0; i <= own->input_count; i++)
            GA_TRY(bind(device, &kept->plan, kept->blocks, i ? &own->in[i - 1] : &own->out, error));
    if (workspace.bytes > 0)
        GA_TRY(ga_heap_take(device->heap, workspace.bytes, &workspace, error));
    task.workspace = workspace.data;
    const double bytes = !device->is_profiled ? 0
                         : step->pipeline     ? step->pipeline->bytes
                                              : ga_step_bytes(step);
    if (device->is_profiled)
        ga_profile_before(device, bytes);
    const ga_status status = device->backend->execute(device->context, &task);
    ga_heap_give(device->heap, workspace);
    if (device->is_profiled)
        profile(device, step, bytes);
    return status;
}

static ga_status run(void *self, const ga_graph *segment, void *const *leaves, ga_moment now,
                     ga_error *error)
{
    (void)now;
    ga_script_device *device = self;
    ga_kept_plan *kept = NULL;
    GA_TRY(ga_plan_of(device, segment, &kept, error));
    const ga_plan *plan = &kept->plan;
    ga_block *blocks = kept->blocks;
    for (int32_t i = 0; i < plan->buffer_count; i++)
        blocks[i] = i < plan->leaf_count && !device->is_rehearsal ? *(const ga_block *)leaves[i]
                                                                  : (ga_block){0};
    ga_status status = GA_OK;
    for (int32_t i = 0; i < plan->step_count && status == GA_OK; i++) {
        status = run_step(device, kept, &plan->steps[i], error);
        if (status != GA_OK)
            error->line = plan->steps[i].line;
        i += steps_from(&plan->steps[i]) - 1;
        for (int32_t buffer = plan->leaf_count; buffer < plan->buffer_count; buffer++) {
            if (plan->buffers[buffer].last_step == i || status != GA_OK) {
                ga_heap_give(device->heap, blocks[buffer]);
                blocks[buffer].data = NULL;
            }
        }
    }
    kept->is_prepared = !device->is_rehearsal;
    return status;
}

static ga_status
read_cells(void *self, void *array, ga_shape shape, ga_scalar *cells,
           double *allowed, // NOLINT(readability-non-const-parameter): the table's type
           ga_moment now, ga_error *error)
{
    (void)allowed;
    ga_script_device *device = self;
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    void *narrow = malloc(bytes);
    const ga_status status =
        narrow ? device->backend->move(device->context, GA_DOWNLOAD, narrow,
                                       ((ga_block *)array)->data, (int64_t)bytes, error)
               : ga_fail_memory(error, bytes);
    for (int64_t i = 0; status == GA_OK && i < ga_shape_cells(shape); i++)
        cells[i] = ga_cell_load(narrow, shape.dtype, i);
    free(narrow);
    if (device->is_profiled)
        ga_profile_wait(device, now.line);
    return status;
}

static void wait_for_steps(void *self)
{
    const ga_script_device *device = self;
    device->backend->stamp(device->context, GA_STAMPS - 1);
    device->backend->between(device->context, GA_STAMPS - 1, GA_STAMPS - 1);
}

const ga_executor ga_device_executor = {create,     grow,           release,        run,
                                        read_cells, wait_for_steps, ga_wants_audit, ga_send_audit};
