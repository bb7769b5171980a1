/* Runs a script once, for its results, and then again and again for its timings. */
#include "core/matrix.h"
#include "core/samples.h"
#include "platform/threads.h"
#include "runtime/runner.h"
#include "runtime/script.h"

#include <math.h>
#include <string.h>

typedef struct script_run {
    ga_script_device *device;
    const ga_script_job *job;
    ga_script_setup setup;
    ga_block *blocks; /* of the inputs */
    void **inputs;
    ga_reply outputs[GA_MAX_SCRIPT_OUTPUTS];
    ga_script_trail trail; /* of the first pass */
    double total_ms;
} script_run;

/* On the CPU, the inputs are used where they lie. */
static ga_status upload(script_run *run)
{
    const ga_script_device *device = run->device;
    const ga_graph *graph = run->job->inputs;
    ga_status status = GA_OK;
    if (!device->backend->is_gpu || graph->leaf_count == 0)
        return GA_OK;
    device->backend->begin(device->context, GA_UPLOAD, GA_ONLY_LANE);
    for (int32_t i = 0; i < graph->leaf_count && status == GA_OK; i++) {
        const ga_tensor host = ga_tensor_dense(graph->nodes[i].shape, run->job->cells[i]);
        if (host.rows * host.cols > 1)
            status =
                device->backend->copy(device->context, &host, run->blocks[i].data, run->job->error);
    }
    device->backend->end(device->context);
    return status;
}

static ga_value_header header_of(const ga_script_variable *variable, int32_t number)
{
    ga_value_header header = {
        number,          {"", NULL, variable->is_output, variable->is_plotted, variable->is_clock},
        variable->shape, false,
        variable->pages, {(ga_labels *)variable->labels[0], (ga_labels *)variable->labels[1]}};
    GA_PRINT(header.variable.name, "%s", variable->name);
    header.shape.dtype = variable->is_logical ? GA_LOGICAL : header.shape.dtype;
    return header;
}

static ga_status download(const script_run *run, const ga_script_variable *variable,
                          const ga_reply *reply)
{
    const ga_script_device *device = run->device;
    const ga_shape shape = variable->shape;
    const int64_t bytes = (int64_t)ga_shape_bytes(shape);
    const ga_shape room = reply->header.shape;
    if (ga_shape_cells(shape) == 0 ||
        ga_shape_bytes(header_of(variable, 0).shape) != ga_shape_bytes(room))
        return GA_OK; /* a repeat that the clock has steered another way */
    if (!variable->array) {
        ga_cell_store(reply->cells, room.dtype, 0, variable->value);
        return GA_OK;
    }
    void *cells = variable->is_logical ? malloc((size_t)bytes) : reply->cells;
    const ga_status status =
        cells ? device->backend->move(device->context, GA_DOWNLOAD, cells,
                                      ((ga_block *)variable->array)->data, bytes, run->job->error)
              : ga_fail_memory(run->job->error, bytes);
    for (int64_t i = 0; variable->is_logical && status == GA_OK && i < ga_shape_cells(shape); i++)
        ((uint8_t *)reply->cells)[i] = ga_cell_load(cells, shape.dtype, i).re != 0;
    if (variable->is_logical)
        free(cells);
    return status;
}

static ga_status download_outputs(script_run *run, ga_machine *machine, bool is_first)
{
    const ga_script_device *device = run->device;
    const int32_t count = ga_machine_variable_count(machine, true);
    ga_script_variable variables[GA_MAX_SCRIPT_OUTPUTS];
    for (int32_t i = 0; i < count; i++) {
        GA_TRY(ga_machine_variable(machine, i, &variables[i]));
        if (is_first)
            GA_TRY(ga_reply_open(run->job->replies, header_of(&variables[i], i), &run->outputs[i],
                                 run->job->error));
    }
    ga_status status = GA_OK;
    device->backend->begin(device->context, GA_DOWNLOAD, GA_ONLY_LANE);
    for (int32_t i = 0; i < count && status == GA_OK; i++)
        status = download(run, &variables[i], &run->outputs[i]);
    device->backend->end(device->context);
    return status;
}

/* They are computed only now, if at all, so they are no part of any time. */
static ga_status send_other_variables(const script_run *run, ga_machine *machine)
{
    const ga_script_job *job = run->job;
    for (int32_t i = ga_machine_variable_count(machine, true);
         i < ga_machine_variable_count(machine, false); i++) {
        ga_script_variable variable;
        ga_reply reply = {0};
        GA_TRY(ga_machine_variable(machine, i, &variable));
        ga_status status = ga_reply_open(job->replies, header_of(&variable, i), &reply, job->error);
        if (status == GA_OK)
            status = download(run, &variable, &reply);
        GA_TRY(ga_reply_close(job->replies, &reply, status, job->error));
    }
    return GA_OK;
}

static ga_status keep_trail(script_run *run, const ga_script_trail *trail)
{
    const size_t bytes = (size_t)trail->path.count * sizeof(ga_turn);
    run->trail = *trail;
    run->trail.printed = trail->printed ? strdup(trail->printed) : NULL;
    if (!(run->trail.path.turns = malloc(bytes + 1)))
        return ga_fail_memory(run->job->error, bytes);
    if (bytes > 0)
        memcpy(run->trail.path.turns, trail->path.turns, bytes);
    return GA_OK;
}

static ga_status compute(script_run *run, ga_machine **machine, bool is_first)
{
    ga_script_device *device = run->device;
    const ga_script_job *job = run->job;
    ga_script_setup setup = run->setup;
    setup.keeps_variables = is_first && job->settings->script.keeps_variables;
    setup.follows_labels = is_first && job->settings->script.auditing == GA_NO_AUDIT;
    setup.lines = device->is_profiled ? device->lines : NULL;
    setup.host_ms = device->is_profiled ? &device->host_ms : NULL;
    device->backend->begin(device->context, GA_KERNEL, GA_ONLY_LANE);
    if (device->is_profiled) {
        memset(device->lines, 0,
               ((size_t)ga_script_line_count(job->script) + 1) * sizeof *device->lines);
        device->bytes = device->flops = 0;
        ga_profile_start(device);
    }
    const ga_status status = ga_machine_run(job->script, &setup, machine, job->error);
    device->backend->end(device->context);
    if (device->is_profiled)
        ga_profile_finish(device);
    const char *printed = *machine ? ga_machine_trail(*machine)->printed : NULL;
    if (status != GA_OK && printed)
        ga_note(job->observer, "Before it failed, the script printed: %s",
                printed + ga_max((int64_t)strlen(printed) - 768, 0));
    return status;
}

static ga_status pass(script_run *run, bool is_first, bool is_profiled)
{
    ga_script_device *device = run->device;
    ga_error *error = run->job->error;
    ga_machine *machine = NULL;
    const bool delivers = run->job->settings->script.auditing == GA_NO_AUDIT;
    const double start = ga_now_ms();
    device->outcome = (ga_outcome){0};
    device->setup_ms = 0;
    device->is_profiled = is_profiled;
    ga_status status = upload(run);
    if (status == GA_OK)
        status = compute(run, &machine, is_first);
    if (status == GA_OK && delivers)
        status = download_outputs(run, machine, is_first);
    const ga_status finished =
        device->backend->finish(device->context, &device->outcome, status == GA_OK ? error : NULL);
    status = status == GA_OK ? finished : status;
    run->total_ms = fmax(ga_now_ms() - start - device->setup_ms, 0);
    device->outcome.ms[GA_KERNEL] = fmax(device->outcome.ms[GA_KERNEL] - device->setup_ms, 0);
    device->is_profiled = false;
    const ga_outcome outcome = device->outcome;
    if (status == GA_OK && is_first)
        status = keep_trail(run, ga_machine_trail(machine));
    if (status == GA_OK && is_first && delivers)
        status = send_other_variables(run, machine);
    device->outcome = outcome;
    ga_machine_free(machine);
    return status;
}

/* Finds the kernels that the script will most likely need, so that they are compiled side by side.
 */
static ga_status rehearse(script_run *run)
{
    ga_script_device *device = run->device;
    ga_script_setup setup = run->setup;
    ga_machine *machine = NULL;
    ga_error unasked;
    device->is_rehearsal = setup.is_rehearsal = true;
    ga_machine_run(run->job->script, &setup, &machine, &unasked);
    ga_machine_free(machine);
    device->is_rehearsal = false;
    return device->backend->catch_up(device->context, run->job->error);
}

static ga_status measure(script_run *run, ga_run_record *record)
{
    const ga_script_device *device = run->device;
    ga_samples samples[GA_PHASE_COUNT + 1];
    if (run->job->replies->mappings)
        ga_mappings_pin(run->job->replies->mappings, true);
    GA_TRY(pass(run, false, true));
    for (int i = 0; i <= GA_PHASE_COUNT; i++)
        ga_samples_start(&samples[i], run->job->settings->measure_ms);
    while (!ga_samples_suffice(&samples[GA_PHASE_COUNT])) {
        ga_progress(run->job->observer, "Timing", -1);
        GA_TRY(pass(run, false, false));
        for (int i = 0; i <= GA_PHASE_COUNT; i++)
            ga_samples_add(&samples[i], i < GA_PHASE_COUNT ? device->outcome.ms[i] : run->total_ms);
    }
    record->upload = ga_samples_summary(&samples[GA_UPLOAD]);
    record->kernel = ga_samples_keep(&samples[GA_KERNEL], record->kernel_ms);
    record->download = ga_samples_summary(&samples[GA_DOWNLOAD]);
    record->total = ga_samples_keep(&samples[GA_PHASE_COUNT], record->total_ms);
    return GA_OK;
}

/* Stamping slows short steps down, so the lines share the time of the passes without it. */
static void list_lines(const script_run *run, ga_run_record *record)
{
    ga_line_time *lines = record->lines = run->device->lines;
    const int32_t count = ga_script_line_count(run->job->script);
    double ms = 0;
    for (int32_t line = 1; line <= count; line++)
        ms += lines[line].ms;
    for (int32_t line = 1; line <= count; line++) {
        lines[line].line = line;
        lines[line].ms *= ms > 0 ? record->kernel.median / ms : 0;
        if (lines[line].runs > 0)
            lines[record->line_count++] = lines[line];
    }
}

/* The pass before has counted each line's runs. */
static ga_status audit(script_run *run)
{
    ga_script_device *device = run->device;
    const int32_t count = ga_script_line_count(run->job->script) + 1;
    GA_TRY(ga_allocate(device->last_runs, count, run->job->error));
    for (int32_t line = 0; line < count; line++)
        device->last_runs[line] = device->lines[line].runs;
    return pass(run, false, true);
}

static ga_status run_passes(script_run *run, ga_run_record *record)
{
    ga_script_device *device = run->device;
    const ga_script_job *job = run->job;
    const double start = ga_now_ms();
    if (device->backend->catch_up)
        GA_TRY(rehearse(run));
    if (job->replies->mappings)
        ga_mappings_pin(job->replies->mappings, false);
    const double ready = ga_now_ms();
    GA_TRY(pass(run, true, true));
    record->setup_ms = ready - start + device->setup_ms;
    record->first_ms = record->total_ms[0] = run->total_ms;
    record->total = ga_time_of_one(run->total_ms);
    record->bytes = device->bytes;
    record->flops = device->flops;
    record->tiles = 1;
    ga_describe_outcome(&device->outcome, job->settings, device->backend->is_gpu, job->observer,
                        record);
    if (job->settings->script.auditing != GA_NO_AUDIT)
        GA_TRY(audit(run));
    else if (ga_is_worth_repeating(record, job->settings))
        GA_TRY(measure(run, record));
    list_lines(run, record);
    return GA_OK;
}

static ga_status place_inputs(script_run *run)
{
    const ga_script_job *job = run->job;
    const int32_t count = job->inputs->leaf_count;
    GA_TRY(ga_allocate(run->blocks, count + 1, job->error));
    GA_TRY(ga_allocate(run->inputs, count + 1, job->error));
    for (int32_t i = 0; i < count; i++) {
        run->inputs[i] = &run->blocks[i];
        if (run->device->backend->is_gpu)
            GA_TRY(ga_heap_take(run->device->heap,
                                (int64_t)ga_shape_bytes(job->inputs->nodes[i].shape),
                                &run->blocks[i], job->error));
        else
            run->blocks[i].data = job->cells[i];
    }
    run->setup.inputs = run->inputs;
    return ga_allocate(run->device->lines, ga_script_line_count(job->script) + 1, job->error);
}

ga_status ga_script_run(ga_script_device *device, const ga_device *description,
                        ga_run_record *record)
{
    const ga_script_job *job = device->job;
    script_run run = {.device = device,
                      .job = job,
                      .setup = {.executor = &ga_device_executor,
                                .self = device,
                                .graph = job->inputs,
                                .device_name = description->name,
                                .device_bytes = (double)description->memory_total}};
    device->fusion = device->backend->fusion(device->context);
    device->fusion.saves_launches = true;
    if (job->settings->variant != GA_AUTO)
        device->fusion.piped_dtypes = 0;
    run.setup.piped_dtypes = device->fusion.piped_dtypes;
    device->heap->limit = job->settings->memory;
    device->heap->poisons = job->settings->poison;
    device->heap->peak_bytes = 0;
    for (int32_t i = 0; job->settings->poison && i < device->heap->idle_count; i++)
        device->backend->poison(device->context, device->heap->idle[i].data,
                                device->heap->idle[i].bytes);
    ga_status status = place_inputs(&run);
    if (status == GA_OK)
        status = run_passes(&run, record);
    for (int i = 0; i < GA_MAX_SCRIPT_OUTPUTS; i++)
        status = ga_reply_close(job->replies, &run.outputs[i], status, job->error);
    if (status == GA_OK)
        status = ga_reply_trail(job->replies, &run.trail, record, job->error);
    for (int32_t i = 0; device->backend->is_gpu && run.blocks && i < job->inputs->leaf_count; i++)
        ga_heap_give(device->heap, run.blocks[i]);
    record->lines = NULL;
    ga_forget_plans(device);
    void *const owned[] = {run.blocks,        run.inputs,        device->lines,
                           device->last_runs, run.trail.printed, run.trail.path.turns};
    for (size_t i = 0; i < GA_COUNT(owned); i++)
        free(owned[i]);
    return status;
}
