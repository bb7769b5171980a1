/* What a call that has succeeded hands to its caller. */
#include "array_call/call.h"
#include "core/format.h"
#include "core/matrix.h"
#include "report/json.h"

#include <string.h>

static ga_status needs_success(const ga_array_call *call, ga_error *error)
{
    return call->is_done ? GA_OK : ga_fail(error, GA_BAD_INPUT, "The call has no answer.");
}

static ga_status needs_verdict(const ga_array_call *call, ga_error *error)
{
    GA_TRY(needs_success(call, error));
    return call->attempt.comparison
               ? GA_OK
               : ga_fail(error, GA_BAD_INPUT, "Only compare and judge give a verdict.");
}

const ga_array_entry *ga_given_entry(const ga_array_call *call)
{
    const ga_attempt *a = &call->attempt;
    const ga_array_entry *given = NULL;
    const char *outputs = call->request->job->outputs;
    for (const ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++) {
        char name[GA_NAME_SIZE];
        if (!ga_is_result(entry))
            continue;
        ga_next_name(&outputs, name);
        if (!given || strcmp(name, a->comparison->runs[0]->result_name) == 0)
            given = entry;
    }
    return given;
}

static ga_report_input describe(const ga_array_entry *entry)
{
    return (ga_report_input){entry->name, ga_matrix_shape(entry->matrix), .matrix = entry->matrix};
}

ga_status ga_report_of_call(const ga_array_call *call, ga_report *report, ga_report_input **inputs,
                            ga_error *error)
{
    const ga_attempt *a = &call->attempt;
    GA_TRY(needs_verdict(call, error));
    GA_TRY(ga_allocate(*inputs, a->count + 1, error));
    *report = (ga_report){.size = sizeof *report,
                          .comparison = a->comparison,
                          .inputs = *inputs,
                          .hardware = call->devices,
                          .notes = (const char *const *)call->notes,
                          .note_count = call->note_count,
                          .time = call->time,
                          .request = call->request,
                          .script_path = call->script_path};
    for (const ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++)
        if (entry->is_used)
            (*inputs)[report->input_count++] = describe(entry);
    if (ga_given_entry(call)) {
        (*inputs)[report->input_count] = describe(ga_given_entry(call));
        report->given = *inputs + report->input_count;
    }
    return GA_OK;
}

/* ---- Texts ----------------------------------------------------------------------------------- */

static ga_status report_text(const ga_array_call *call, ga_report_format format, char **text,
                             ga_error *error)
{
    ga_report report;
    ga_report_input *inputs = NULL;
    ga_status status = ga_report_of_call(call, &report, &inputs, error);
    if (status == GA_OK)
        status = ga_report_text(&report, format, NULL, text, error);
    free(inputs);
    return status;
}

static ga_status put_verdict(FILE *out, const ga_array_call *call, ga_error *error)
{
    ga_memory_text memory;
    char *summary = NULL;
    GA_TRY(ga_memory_text_open(&memory, error));
    ga_put_summary(memory.stream, call);
    GA_TRY(ga_memory_text_close(&memory, GA_OK, &summary, error));
    int64_t indices[GA_VIEW_AXES];
    const int count = ga_worst_indices(call, indices);
    json_t *worst = count < 0 ? json_null() : json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(worst, json_integer(indices[i]));
    json_t *keys =
        json_pack("{s:b, s:o, s:o}", "meets",
                  ga_comparison_meets(call->attempt.comparison, call->request->requirement, NULL),
                  "summary", ga_json_string(summary), "worst", worst);
    json_dumpf(keys, out, JSON_EMBED);
    ga_put(out, ", ");
    json_decref(keys);
    free(summary);
    return GA_OK;
}

static ga_status put_answer(FILE *out, const ga_array_call *call, ga_error *error)
{
    const ga_attempt *a = &call->attempt;
    const ga_run_record *record = a->comparison ? a->comparison->runs[0] : a->record;
    ga_put(out, "{");
    if (a->comparison)
        GA_TRY(put_verdict(out, call, error));
    char *report = NULL;
    GA_TRY(a->comparison ? report_text(call, GA_REPORT_JSON, &report, error)
           : a->record   ? ga_run_record_json(a->record, &report, error)
                         : ga_device_list_json(call->devices, &report, error));
    json_t *notes = json_array();
    for (size_t i = 0; i < call->note_count; i++)
        json_array_append_new(notes, ga_json_string(call->notes[i]));
    json_t *keys = json_pack("{s:o, s:o}", "notes", notes, "printed",
                             ga_json_string(record && record->printed ? record->printed : ""));
    json_dumpf(keys, out, JSON_EMBED);
    ga_put(out, ", \"report\": %s}", report);
    json_decref(keys);
    free(report);
    return GA_OK;
}

static ga_status make_json(ga_array_call *call, ga_error *error)
{
    ga_memory_text memory;
    GA_TRY(ga_memory_text_open(&memory, error));
    const ga_status status = put_answer(memory.stream, call, error);
    return ga_memory_text_close(&memory, status, &call->json, error);
}

ga_status ga_array_call_text(ga_array_call *call, ga_answer_format format, const char **text,
                             ga_error *error)
{
    *text = NULL;
    GA_TRY(needs_success(call, error));
    switch (format) {
    case GA_ANSWER_JSON:
        GA_TRY(call->json ? GA_OK : make_json(call, error));
        *text = call->json;
        return GA_OK;
    case GA_ANSWER_CARD:
        GA_TRY(call->card ? GA_OK : report_text(call, GA_REPORT_CARD, &call->card, error));
        *text = call->card;
        return GA_OK;
    }
    return ga_fail(error, GA_BAD_INPUT, "%d is not a call's format.", (int)format);
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

static const ga_matrix *matrix_of(const ga_attempt *a, ga_answer_part part, size_t index)
{
    const ga_comparison *c = a->comparison;
    switch (part) {
    case GA_ANSWER_OUTPUT:
        if (c)
            return index < GA_COUNT(c->runs) ? c->runs[index]->result : NULL;
        if (a->record && index < ga_run_output_count(a->record))
            return a->record->variables[index].matrix;
        return a->record && index == 0 ? a->record->result : NULL;
    case GA_ANSWER_REFERENCE:
        return c && index == 0 ? c->reference : NULL;
    case GA_ANSWER_ALLOWED:
        return c && index == 0 ? c->allowed : NULL;
    }
    return NULL;
}

ga_status ga_array_call_view(ga_array_call *call, ga_answer_part part, size_t index,
                             ga_array_view *view, ga_error *error)
{
    GA_TRY(needs_success(call, error));
    const ga_matrix *matrix = matrix_of(&call->attempt, part, index);
    if (!matrix)
        return ga_fail(error, GA_BAD_INPUT, "The answer has no such array.");
    if (matrix->dtype == GA_BFLOAT16) { /* which only an output can be */
        if (!call->widened[index])
            GA_TRY(ga_matrix_convert(matrix, GA_FLOAT32, NULL, &call->widened[index], error));
        matrix = call->widened[index];
    }
    *view = ga_view_of(call, matrix);
    return GA_OK;
}
