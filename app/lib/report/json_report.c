/* A whole report as JSON: the comparison, and what led to it. */
#include "report/json.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

/* JSON cannot hold bytes that are not UTF-8, so those are spelled out. */
static json_t *text_to_json(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    char *printable = ga_printable(text);
    string = json_string(printable);
    free(printable);
    return string;
}

static json_t *input_to_json(const ga_report_input *input)
{
    return json_pack("{s:o, s:o, s:I, s:I, s:s}", "name", text_to_json(input->name), "file",
                     text_to_json(input->path), "rows", (json_int_t)input->shape.rows, "cols",
                     (json_int_t)input->shape.cols, "dtype", ga_dtype_name(input->shape.dtype));
}

static json_t *given_to_json(const ga_report *r)
{
    json_t *given = json_pack("{s:o, s:I, s:I, s:s}", "file", text_to_json(r->given->path), "rows",
                              (json_int_t)r->shape.rows, "cols", (json_int_t)r->shape.cols, "dtype",
                              ga_dtype_name(r->shape.dtype));
    return ga_json_add_finding(given, r->comparison, 1);
}

static json_t *step_to_json(const ga_report *r)
{
    const ga_comparison *c = r->comparison;
    size_t bytes = 0;
    const char *start = ga_comparison_step(c, r->job->expression, &bytes);
    if (!start)
        return json_null();
    char *text = strndup(start, bytes);
    json_t *step = json_pack("{s:I, s:I, s:o}", "column", (json_int_t)c->step_column, "length",
                             (json_int_t)c->step_length, "text", text_to_json(text));
    free(text);
    return step;
}

static json_t *context_to_json(const ga_report *r, const char *command)
{
    const ga_comparison *c = r->comparison;
    const int side = r->kernel ? 1 : ga_comparison_verdict_side(c);
    char date[GA_TEXT_SIZE];
    json_t *inputs = json_array();
    json_t *notes = json_array();
    for (size_t i = 0; i < r->input_count; i++)
        json_array_append_new(inputs, input_to_json(&r->inputs[i]));
    for (size_t i = 0; i < r->note_count; i++)
        json_array_append_new(notes, text_to_json(r->notes[i]));
    return json_pack("{s:o, s:o, s:o*, s:o, s:o, s:s, s:s, s:s, s:o*, s:o}", "right_digits",
                     ga_json_finding(c, c->right_digits[side]), "step", step_to_json(r), "given",
                     r->given ? given_to_json(r) : NULL, "expression",
                     text_to_json(r->job->expression), "inputs", inputs, "command", command, "date",
                     ga_report_date(r, GA_ISO_DATE, date), "version", GA_VERSION, "devices",
                     r->hardware ? ga_json_devices(r->hardware) : NULL, "notes", notes);
}

ga_status ga_json_report(const ga_report *report, json_t **value, ga_error *error)
{
    char *command = NULL;
    GA_TRY(ga_report_text(report, GA_REPORT_COMMAND, NULL, &command, error));
    *value = ga_json_comparison(report->comparison, report->shape);
    const bool is_whole = json_object_update_new(*value, context_to_json(report, command)) == 0;
    free(command);
    if (is_whole)
        return GA_OK;
    json_decref(*value);
    *value = NULL;
    return ga_fail_memory(error, BUFSIZ);
}

ga_status ga_report_put_json(FILE *out, const ga_report *report, const ga_observer *observer,
                             ga_error *error)
{
    (void)observer;
    json_t *value = NULL;
    char *text = NULL;
    GA_TRY(ga_json_report(report, &value, error));
    GA_TRY(ga_json_text(value, &text, error));
    ga_put(out, "%s\n", text);
    free(text);
    return GA_OK;
}
