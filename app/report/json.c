#include "report/json.h"

#include "core/error.h"
#include "core/matrix.h"
#include "gpuarith_report.h"

#include <math.h>

json_t *ga_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *spread_to_json(ga_time time)
{
    return json_pack("{s:f, s:f, s:I}", "q1", time.q1, "q3", time.q3, "samples",
                     (json_int_t)time.samples);
}

static json_t *pair_to_json(const int32_t pair[2])
{
    return pair[0] > 0 ? json_pack("[i, i]", pair[0], pair[1]) : json_null();
}

json_t *ga_json_record(const ga_run_record *r, ga_shape shape)
{
    json_t *ms = json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "setup", r->setup_ms, "upload",
                           r->upload.median, "kernel", r->kernel.median, "download",
                           r->download.median, "total", r->total.median, "first", r->first_ms);
    json_t *spread = json_pack("{s:o, s:o, s:o, s:o}", "upload", spread_to_json(r->upload),
                               "kernel", spread_to_json(r->kernel), "download",
                               spread_to_json(r->download), "total", spread_to_json(r->total));
    return json_pack("{s:I, s:I, s:s, s:s, s:s, s:s, s:o, s:o, s:i, s:o, s:o, s:I, s:I, s:I}",
                     "rows", (json_int_t)shape.rows, "cols", (json_int_t)shape.cols, "dtype",
                     ga_dtype_name(shape.dtype), "device", r->device, "device_name", r->device_name,
                     "variant", r->variant, "ms", ms, "spread", spread, "threads", r->threads,
                     "grid", pair_to_json(r->grid), "block", pair_to_json(r->block), "tiles",
                     (json_int_t)r->tiles, "bytes", (json_int_t)r->bytes, "flops",
                     (json_int_t)r->flops);
}

json_t *ga_json_comparison(const ga_comparison *c, ga_shape shape)
{
    json_t *runs = json_array();
    for (int side = 0; side < 2 && c->runs[side]->device[0]; side++) {
        json_t *run = ga_json_record(c->runs[side], shape);
        json_object_set_new(run, "verdict", json_string(ga_verdict_name(c->verdicts[side])));
        json_object_set_new(run, "max_error", ga_json_number(c->max_error[side]));
        json_object_set_new(run, "wrong_cells", json_integer(c->wrong_cells[side]));
        json_array_append_new(runs, run);
    }
    return json_pack("{s:s, s:s?, s:s, s:s?, s:{s:I, s:I}, s:I, s:o, s:o, s:b, s:s, s:f, s:o}",
                     "verdict", ga_verdict_name(c->verdict), "cause", ga_cause_name(c->cause),
                     "sentence", c->sentence, "speed", c->speed[0] ? c->speed : NULL, "worst",
                     "row", (json_int_t)c->worst_row + 1, "col", (json_int_t)c->worst_col + 1,
                     "differing_cells", (json_int_t)c->differing_cells, "max_difference",
                     ga_json_number(c->max_difference), "closer",
                     c->closer < 0 ? json_null() : json_integer(c->closer), "sampled",
                     c->is_sampled, "coverage", c->coverage, "check_ms", c->check_ms, "runs", runs);
}

ga_status ga_json_text(json_t *value, char **text, ga_error *error)
{
    *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(value);
    return *text ? GA_OK : ga_fail(error, GA_NO_MEMORY, "There is no memory left to write JSON.");
}

ga_status ga_run_record_json(const ga_run_record *record, char **text, ga_error *error)
{
    return ga_json_text(ga_json_record(record, ga_matrix_shape(record->result)), text, error);
}

ga_status ga_comparison_json(const ga_comparison *comparison, char **text, ga_error *error)
{
    const ga_shape shape = ga_matrix_shape(comparison->runs[0]->result);
    return ga_json_text(ga_json_comparison(comparison, shape), text, error);
}
