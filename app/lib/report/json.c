#include "report/json.h"

#include "core/format.h"
#include "core/matrix.h"
#include "report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *ga_json_string(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    char *printable = ga_printable(text);
    string = json_string(printable);
    free(printable);
    return string;
}

const json_t *ga_json_at(const json_t *object, const char *path)
{
    const int length = (int)strcspn(path, ".");
    const json_t *value = json_object_get(object, ga_text("%.*s", length, path));
    return path[length] ? ga_json_at(value, path + length + 1) : value;
}

static void set_at(json_t *object, const char *path, json_t *value)
{
    for (const char *dot = NULL; (dot = strchr(path, '.')); path = dot + 1) {
        const char *key = ga_text("%.*s", (int)(dot - path), path);
        if (!json_object_get(object, key))
            json_object_set_new(object, key, json_object());
        object = json_object_get(object, key);
    }
    json_object_set_new(object, path, value);
}

static json_t *value_to_json(const ga_run_field *field, size_t index)
{
    switch (field->kind) {
    case GA_VALUE_TEXT: {
        char *text = strndup(field->text, field->count);
        json_t *string = ga_json_string(text);
        free(text);
        return string;
    }
    case GA_VALUE_FLAG:
        return json_boolean(field->numbers[index] != 0);
    case GA_VALUE_INTEGER:
        return json_integer((json_int_t)field->numbers[index]);
    case GA_VALUE_REAL:
        return isfinite(field->numbers[index]) ? json_real(field->numbers[index]) : json_null();
    }
    return NULL;
}

static json_t *item_of(json_t *object, const ga_run_field *field)
{
    if (!json_object_get(object, field->list))
        json_object_set_new(object, field->list, json_array());
    json_t *list = json_object_get(object, field->list);
    if (json_array_size(list) == field->item)
        json_array_append_new(list, json_object());
    return json_array_get(list, field->item);
}

static void add_field(void *object, const ga_run_field *field)
{
    json_t *value = field->is_null   ? json_null()
                    : field->is_list ? json_array()
                                     : value_to_json(field, 0);
    for (size_t i = 0; field->is_list && i < field->count; i++)
        json_array_append_new(value, value_to_json(field, i));
    set_at(field->list ? item_of(object, field) : object, field->path, value);
}

static json_t *without_empty_peak(json_t *object, const ga_run_record *record)
{
    if (record->device[0] && record->peak_gb_per_s <= 0 && record->peak_gflop_per_s <= 0)
        set_at(object, "peak", json_null());
    return object;
}

json_t *ga_json_record(const ga_run_record *record, ga_shape shape)
{
    json_t *object = json_object();
    ga_run_record_fields(record, shape, add_field, object);
    return without_empty_peak(object, record);
}

static json_t *side_to_json(const ga_report *r, int32_t side)
{
    json_t *object = json_object();
    ga_comparison_side_fields(r->comparison, side, r->shape, add_field, object);
    return without_empty_peak(object, r->comparison->runs[side]);
}

static json_t *comparison_to_json(const ga_report *r)
{
    const ga_comparison *c = r->comparison;
    json_t *object = json_object();
    ga_comparison_fields(c, r->job->expression, add_field, object);
    if (c->is_unjudged)
        set_at(object, "worst", json_null());
    else if (r->kernel)
        set_at(object, "right_digits", json_integer(c->right_digits[1]));
    json_t *runs = json_array();
    for (int32_t side = 0; side < 2 && c->runs[side]->device[0]; side++)
        json_array_append_new(runs, side_to_json(r, side));
    set_at(object, "runs", runs);
    if (r->given) {
        set_at(object, "given", side_to_json(r, 1));
        set_at(object, "given.file", ga_json_string(r->given->path));
    }
    return object;
}

ga_status ga_json_text(json_t *value, char **text, ga_error *error)
{
    *text = json_dumps(value, JSON_INDENT(2) | GA_JSON_PRECISION);
    json_decref(value);
    return *text ? GA_OK : ga_fail(error, GA_NO_MEMORY, "There is no memory left to write JSON.");
}

ga_status ga_run_record_json(const ga_run_record *record, char **text, ga_error *error)
{
    return ga_json_text(ga_json_record(record, ga_matrix_shape(record->result)), text, error);
}

static json_t *words_to_json(const char *text)
{
    json_t *words = json_array();
    while (*text) {
        const size_t length = strcspn(text, " ");
        json_array_append_new(words, json_stringn(text, length));
        text += length + (text[length] == ' ');
    }
    return words;
}

static json_t *triple_to_json(const int32_t triple[3])
{
    return json_pack("[i, i, i]", triple[0], triple[1], triple[2]);
}

static json_t *device_to_json(const ga_device *d)
{
    json_t *object =
        json_pack("{s:s, s:s, s:b, s:I, s:I, s:o}", "id", d->id, "name", d->name, "gpu", d->is_gpu,
                  "memory_total", (json_int_t)d->memory_total, "memory_free",
                  (json_int_t)d->memory_free, "variants", words_to_json(d->variants));
    json_t *more =
        d->is_gpu ? json_pack("{s:o, s:i, s:i, s:o, s:o, s:s, s:s}", "compute_capability",
                              json_sprintf("%d.%d", d->capability_major, d->capability_minor),
                              "multiprocessors", d->multiprocessors, "max_threads_per_block",
                              d->max_threads_per_block, "max_block", triple_to_json(d->max_block),
                              "max_grid", triple_to_json(d->max_grid), "driver_version",
                              d->driver_version, "runtime_version", d->runtime_version)
                  : json_pack("{s:i, s:s}", "threads", d->threads, "blas", d->blas);
    json_object_update_new(object, more);
    json_object_set_new(object, "saved", json_boolean(d->is_saved));
    json_object_set_new(object, "worker", json_pack("s?", d->worker[0] ? d->worker : NULL));
    json_object_set_new(object, "launcher", json_pack("s?", d->launcher[0] ? d->launcher : NULL));
    return object;
}

static json_t *devices_to_json(const ga_device_list *list)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(devices, device_to_json(list->devices[i]));
    return devices;
}

ga_status ga_device_list_json(const ga_device_list *list, char **text, ga_error *error)
{
    return ga_json_text(json_pack("{s:o, s:s, s:s?}", "devices", devices_to_json(list), "default",
                                  list->preferred, "no_gpu_reason", list->no_gpu_reason),
                        text, error);
}

static json_t *input_to_json(const ga_report *r, const ga_report_input *input)
{
    const json_int_t pages = ga_input_pages(r, input);
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:s}", "name", ga_json_string(input->name), "file",
                     ga_json_string(input->path), "rows", (json_int_t)input->shape.rows / pages,
                     "cols", (json_int_t)input->shape.cols, "pages", pages, "dtype",
                     ga_dtype_name(input->shape.dtype));
}

static json_t *context_to_json(const ga_report *r, const char *command)
{
    json_t *inputs = json_array();
    json_t *notes = json_array();
    for (size_t i = 0; i < r->input_count; i++)
        json_array_append_new(inputs, input_to_json(r, &r->inputs[i]));
    for (size_t i = 0; i < r->note_count; i++)
        json_array_append_new(notes, ga_json_string(r->notes[i]));
    return json_pack("{s:o, s:o*, s:o, s:s, s:s, s:s, s:o*, s:o}", "expression",
                     ga_json_string(r->job->expression), "script_file",
                     r->job->is_script ? ga_json_string(r->script_path) : NULL, "inputs", inputs,
                     "command", command, "date", ga_report_date(r, GA_ISO_DATE, GA_TEMPORARY_TEXT),
                     "version", GA_VERSION, "devices",
                     r->hardware ? devices_to_json(r->hardware) : NULL, "notes", notes);
}

ga_status ga_json_report(const ga_report *report, json_t **value, ga_error *error)
{
    char *command = NULL;
    GA_TRY(ga_report_text(report, GA_REPORT_COMMAND, NULL, &command, error));
    *value = comparison_to_json(report);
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
