/* One request to launch a user's code, and its reply. */
#include "lab/check/experiment.h"

#include "core/matrix.h"
#include "core/printable.h"
#include "platform/threads.h"
#include "run/run.h"

#include <string.h>

#define TWICE(word) ((uint64_t)(word) << 32 | (word))

void ga_outcome_free(ga_launch_outcome *outcome)
{
    ga_run_record_free(outcome->record);
    for (int i = 0; i < GA_MAX_KERNEL_RESULTS; i++)
        ga_matrix_release(outcome->results[i]);
    ga_examination_free(outcome->trace);
    free(outcome->inspection.printed);
    free(outcome->inspection.log);
    *outcome = (ga_launch_outcome){0};
}

/* fmaxf and fminf drop a NaN. The bytes from 0x78 to 0x7B, and those with the sign's bit too,
 * repeat to a huge finite number in every type. Each part of memory has one of its own. */
static uint64_t pattern_of(ga_poisoning poisoning, ga_poisoned part, uint64_t nan)
{
    const uint64_t high = (0x7BU - (unsigned)part) * UINT64_C(0x0101010101010101);
    const uint64_t patterns[] = {[GA_POISON_NAN] = nan,
                                 [GA_POISON_HIGH] = high,
                                 [GA_POISON_LOW] = high | UINT64_C(0x8080808080808080),
                                 [GA_POISON_ZERO] = 0};
    return patterns[poisoning.of[part]];
}

static void poison(ga_user_launch *launch, ga_poisoning poisoning)
{
    launch->shared_pattern = pattern_of(poisoning, GA_SHARED_MEMORY, GA_SHARED_POISON_WORD);
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        ga_user_buffer *buffer = &launch->buffers[i];
        const size_t size = ga_dtype_size(buffer->dtype);
        const uint32_t word = size == 1   ? 0xA5A5A5A5U
                              : size == 2 ? 0x7FF57FF5U
                                          : GA_GUARD_WORD + (uint32_t)i;
        buffer->guard = pattern_of(poisoning, GA_GUARD_ZONES, TWICE(word));
        buffer->unset = buffer->is_result
                            ? pattern_of(poisoning, GA_UNSET_RESULTS, UINT64_MAX)
                            : pattern_of(poisoning, GA_UNSET_SCRATCH, TWICE(0xFFFEFFFEU));
    }
}

static ga_status exchange_launch(ga_experiment *e, ga_exchange *exchange,
                                 ga_launch_outcome *outcome, ga_error *error)
{
    ga_link *link = e->link;
    const double start = ga_now_ms();
    GA_TRY(ga_link_connect(link, e->observer, error));
    const double connected = ga_now_ms();
    GA_PRINT(link->stage, "%s on %s",
             exchange->launch->purpose == GA_TO_SANITIZE ? "Running compute-sanitizer" : "Running",
             link->id);
    GA_TRY(ga_exchange_open(exchange, error));
    link->inspection = &outcome->inspection;
    const ga_status status = ga_exchange_run(exchange, &(ga_settings){0}, outcome->record, error);
    link->inspection = NULL;
    ga_exchange_close(exchange);
    outcome->record->setup_ms += connected - start;
    return status;
}

ga_status ga_send_launch(ga_experiment *e, const ga_case *inputs, ga_user_launch *launch,
                         ga_launch_outcome *outcome, ga_error *error)
{
    ga_matrix *starts[GA_MAX_PARAMETERS];
    ga_matrix *results[GA_MAX_PARAMETERS];
    ga_exchange exchange = {
        .link = e->link, .outputs = results, .launch = launch, .inputs = starts};
    *outcome = (ga_launch_outcome){0};
    GA_TRY(ga_allocate(outcome->record, 1, error));
    for (int32_t i = 0; i < launch->buffer_count; i++) {
        ga_user_buffer *buffer = &launch->buffers[i];
        const int32_t index = inputs->plan->uses[i].result;
        if (buffer->is_input)
            starts[exchange.input_count++] = inputs->starts[i];
        buffer->is_result &= launch->purpose != GA_TO_SANITIZE;
        if (!buffer->is_result)
            continue;
        if (outcome->results[index])
            return ga_fail(error, GA_BAD_INPUT, "Two pointers take %s in different ways.",
                           inputs->plan->uses[i].name);
        const ga_plan_matrix *expected = &inputs->plan->results[index];
        GA_TRY(ga_take_result(e->link,
                              (ga_shape){expected->shape.rows, expected->shape.cols, buffer->dtype},
                              false, &outcome->results[index], error));
        outcome->results[index]->pages = expected->pages;
        results[exchange.output_count++] = outcome->results[index];
        outcome->unset = buffer->unset;
    }
    return exchange_launch(e, &exchange, outcome, error);
}

/* The driver prints a line for each thread that fails, and the C library one for host code:
 *   add.cu:4: void add(float *): block: [0,0,0], thread: [9,0,0] Assertion `i < n` failed.
 *   worker: add.cu:9: void solve(float *): Assertion `n > 0' failed. */
static void add_assertion(const char *printed, const char *file_name, ga_error *error)
{
    const char *failed = strstr(printed, " Assertion `");
    const char *line = failed ? memrchr(printed, '\n', (size_t)(failed - printed)) : NULL;
    const char *file = failed ? strstr(line ? line : printed, file_name) : NULL;
    if (!file || file > failed)
        return;
    const char *block = memmem(file, (size_t)(failed - file), "block: ", strlen("block: "));
    const char *condition = strchr(failed, '`') + 1;
    const char *end = strstr(condition, " failed.");
    ga_error_set(error, GA_DEVICE_FAILED, "%s, line %ld: assert(%.*s) failed %s%.*s.", file_name,
                 strtol(file + strlen(file_name) + 1, NULL, 10),
                 end && end > condition ? (int)(end - 1 - condition) : 0, condition,
                 block ? "in " : "on the host", block ? (int)(failed - block) : 0,
                 block ? block : "");
}

static void explain_crash(const ga_experiment *e, const ga_case *inputs,
                          const ga_launch_outcome *outcome, ga_error *error)
{
    const ga_kernel_plan *plan = &inputs->plan->plan;
    if (outcome->inspection.printed)
        add_assertion(outcome->inspection.printed, ((const ga_build *)e->program)->file_name,
                      error);
    if (outcome->trace && outcome->trace->defect_count > 0)
        GA_APPEND(error->message, " %s", outcome->trace->defects[0]->sentence);
    for (size_t i = 0; i < plan->binding_count; i++)
        if (plan->bindings[i]->doubt[0])
            GA_APPEND(error->message, " %s", plan->bindings[i]->doubt);
}

void ga_deliver_print(ga_experiment *e, const char *printed)
{
    static const char cut[] = "\n[The rest is left out.]\n";
    const size_t size = 4 * strlen(printed) + sizeof cut;
    char *text = e->spec.print && printed[0] ? malloc(size) : NULL;
    if (text) {
        ga_copy_printable(text, size, printed);
        ga_append(text, size, "%s", strlen(printed) == GA_MAX_PRINTED_BYTES ? cut : "");
        e->spec.print(e->spec.print_user, text);
    }
    free(text);
    e->spec.print = NULL;
}

static ga_status name_record(const ga_experiment *e, ga_launch_outcome *outcome, ga_error *error)
{
    ga_run_record *record = outcome->record;
    const ga_examination *trace = outcome->trace;
    GA_PRINT(record->device, "%s", e->link->id);
    GA_PRINT(record->label, "kernel");
    GA_PRINT(record->variant, "%s", e->program->chosen->name);
    record->total_ms[0] = record->total.median;
    record->launch_count = trace ? trace->launch_count : 0;
    return ga_copy_items(&record->launches, trace ? trace->launches : NULL,
                         record->launch_count * sizeof *record->launches, error);
}

ga_status ga_launch_case(ga_experiment *e, const ga_case *inputs, ga_poisoning poisoning,
                         const ga_variation *variations, ga_launch_outcome *outcome,
                         ga_error *error)
{
    ga_user_launch *launch = NULL;
    *outcome = (ga_launch_outcome){0};
    GA_TRY(ga_copy_items(&launch, &inputs->plan->launch, sizeof *launch, error));
    poison(launch, poisoning);
    launch->purpose = variations ? GA_TO_TIME : GA_TO_CHECK;
    launch->measure_ms = e->spec.measure_ms;
    launch->seed = e->inputs.seed;
    launch->starts_afresh = !e->has_launched;
    for (int32_t i = 0; variations && i < launch->buffer_count; i++)
        launch->buffers[i].variation = variations[i];
    e->has_launched = true;
    ga_status status = ga_send_launch(e, inputs, launch, outcome, error);
    free(launch);
    if (outcome->inspection.printed)
        ga_deliver_print(e, outcome->inspection.printed);
    if (outcome->inspection.log)
        ga_read_trace(outcome->inspection.log, (const ga_build *)e->program, &outcome->trace, NULL);
    if (status == GA_DEVICE_FAILED && error)
        explain_crash(e, inputs, outcome, error);
    if (status == GA_OK)
        status = name_record(e, outcome, error);
    if (status != GA_OK)
        ga_outcome_free(outcome);
    return status;
}
