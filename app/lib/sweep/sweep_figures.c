/* A sweep as JSON and as CSV. */
#include "gpuarith.h"
#include "io/text/fields.h"
#include "platform/file.h"
#include "report/json.h"
#include "report/writing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *type_name(const ga_series *series)
{
    return ga_dtype_name(series->dtype ? series->dtype : GA_FLOAT64);
}

static json_t *point_to_json(const ga_point *point)
{
    return json_pack("{s:I, s:s, s:s?, s:o}", "n", (json_int_t)point->n, "state",
                     ga_point_state_name(point->state), "remark",
                     point->remark[0] ? point->remark : NULL, "run",
                     point->record ? ga_json_record(point->record, point->shape) : json_null());
}

static json_t *break_even_to_json(const ga_series *series, const ga_series *baseline,
                                  const ga_break_even *even)
{
    const char *leader = even->leader > 0 ? series->label : baseline->label;
    return json_pack("{s:o, s:s?}", "n", even->n > 0 ? json_real(even->n) : json_null(), "leader",
                     even->leader ? leader : NULL);
}

static json_t *series_to_json(const ga_sweep *sweep, const ga_series *series)
{
    json_t *points = json_array();
    for (size_t i = 0; i < sweep->size_count; i++)
        json_array_append_new(points, point_to_json(series->points[i]));
    const ga_series *baseline = series->baseline < 0 ? NULL : sweep->series[series->baseline];
    json_t *break_even =
        baseline ? json_pack("{s:s, s:o, s:o}", "against", baseline->label, "total",
                             break_even_to_json(series, baseline, series->total), "kernel",
                             break_even_to_json(series, baseline, series->kernel))
                 : json_null();
    return json_pack("{s:s, s:s, s:s, s:b, s:o, s:o}", "label", series->label, "device",
                     series->device, "dtype", type_name(series), "gpu", series->is_gpu,
                     "break_even", break_even, "points", points);
}

ga_status ga_sweep_json(const ga_sweep *sweep, char **text, ga_error *error)
{
    json_t *sizes = json_array();
    json_t *series = json_array();
    for (size_t i = 0; i < sweep->size_count; i++)
        json_array_append_new(sizes, json_integer(sweep->sizes[i]));
    for (size_t i = 0; i < sweep->series_count; i++)
        json_array_append_new(series, series_to_json(sweep, sweep->series[i]));
    json_t *sentence =
        json_sprintf("%s%s%s", sweep->headline, sweep->detail[0] ? " " : "", sweep->detail);
    return ga_json_text(json_pack("{s:s, s:s, s:o, s:b, s:o, s:o}", "expression", sweep->expression,
                                  "command", sweep->command, "sentence", sentence, "stopped",
                                  sweep->is_stopped, "sizes", sizes, "series", series),
                        text, error);
}

static void put_ms(FILE *out, double ms)
{
    char text[GA_TEXT_SIZE];
    ga_format_scalar((ga_scalar){ms, 0}, GA_FLOAT64, 6, text);
    ga_put(out, "%s,", text);
}

static void put_time(FILE *out, ga_time time)
{
    put_ms(out, time.median);
    put_ms(out, time.q1);
    put_ms(out, time.q3);
    ga_put(out, "%" PRId64 ",", time.samples);
}

/* Only the remark can hold a comma. */
static void put_point(FILE *out, const ga_series *series, const ga_point *point)
{
    const ga_run_record *record = point->record;
    ga_put(out, "%" PRId64 ",%s,%s,%s,%s,", point->n, series->label, series->device,
           type_name(series), ga_point_state_name(point->state));
    if (record) {
        ga_put(out, "%s,%" PRId32 ",%" PRId64 ",", record->variant, record->threads, record->tiles);
        put_time(out, record->total);
        put_time(out, record->kernel);
        put_ms(out, record->upload.median);
        put_ms(out, record->download.median);
        put_ms(out, record->network.median);
    } else {
        ga_put(out, ",,,,,,,,,,,,,,");
    }
    char quoted[2 * sizeof point->remark + 4];
    ga_put(out, "%.*s\n", point->remark[0] ? (int)ga_label_quote(point->remark, quoted) : 0,
           quoted);
}

static ga_status sweep_csv(const ga_sweep *sweep, char **text, ga_error *error)
{
    ga_memory_text memory;
    GA_TRY(ga_memory_text_open(&memory, error));
    ga_put(memory.stream, "n,series,device,dtype,state,variant,threads,tiles,"
                          "total_ms,total_q1_ms,total_q3_ms,total_samples,"
                          "kernel_ms,kernel_q1_ms,kernel_q3_ms,kernel_samples,"
                          "upload_ms,download_ms,network_ms,remark\n");
    for (size_t i = 0; i < sweep->series_count; i++)
        for (size_t size = 0; size < sweep->size_count; size++)
            put_point(memory.stream, sweep->series[i], sweep->series[i]->points[size]);
    return ga_memory_text_close(&memory, GA_OK, text, error);
}

ga_status ga_sweep_write(const char *path, const ga_sweep *sweep, ga_error *error)
{
    const char *extension = strrchr(path, '.');
    const bool is_json = extension && strcasecmp(extension, ".json") == 0;
    if (!is_json && !(extension && strcasecmp(extension, ".csv") == 0))
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: the name must end in .csv or .json, which chooses the "
                       "format.",
                       path);
    char *text = NULL;
    if (sweep)
        GA_TRY((is_json ? ga_sweep_json : sweep_csv)(sweep, &text, error));
    const int cause = text ? ga_file_replace(path, text, strlen(text)) : ga_draft_check(path);
    free(text);
    return cause == 0
               ? GA_OK
               : ga_fail(error, GA_FILE_ERROR, "Cannot write %s: %s.", path, strerror(cause));
}
