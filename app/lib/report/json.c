#include "report/json.h"

#include "core/error.h"
#include "core/matrix.h"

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

static json_t *samples_to_json(const double *ms, int64_t count)
{
    json_t *samples = json_array();
    for (int64_t i = 0; i < count && i < GA_MAX_SAMPLES; i++)
        json_array_append_new(samples, json_real(ms[i]));
    return samples;
}

static json_t *sentence_to_json(const char *sentence)
{
    return sentence[0] ? json_string(sentence) : json_null();
}

static json_t *positive_to_json(double value)
{
    return value > 0 ? ga_json_number(value) : json_null();
}

static json_t *peak_to_json(const ga_run_record *r)
{
    if (r->peak_gb_per_s <= 0 && r->peak_gflop_per_s <= 0)
        return json_null();
    return json_pack("{s:o, s:o, s:o}", "gb_per_s", positive_to_json(r->peak_gb_per_s),
                     "gflop_per_s", positive_to_json(r->peak_gflop_per_s), "arithmetic",
                     sentence_to_json(r->peak_arithmetic));
}

static void add_timings(json_t *object, const ga_run_record *r)
{
    json_object_set_new(object, "ms",
                        json_pack("{s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "setup", r->setup_ms,
                                  "upload", r->upload.median, "kernel", r->kernel.median,
                                  "download", r->download.median, "total", r->total.median, "first",
                                  r->first_ms, "network", r->network.median, "send", r->send_ms));
    json_object_set_new(object, "sent_bytes", json_integer((json_int_t)r->sent_bytes));
    json_object_set_new(object, "spread",
                        json_pack("{s:o, s:o, s:o, s:o, s:o}", "upload", spread_to_json(r->upload),
                                  "kernel", spread_to_json(r->kernel), "download",
                                  spread_to_json(r->download), "total", spread_to_json(r->total),
                                  "network", spread_to_json(r->network)));
    json_object_set_new(object, "samples_ms",
                        json_pack("{s:o, s:o}", "kernel",
                                  samples_to_json(r->kernel_ms, r->kernel.samples), "total",
                                  samples_to_json(r->total_ms, r->total.samples)));
    json_object_set_new(object, "peak", peak_to_json(r));
    json_object_set_new(object, "limit", json_pack("s?", ga_limit_name(r->limit)));
    json_object_set_new(object, "share", positive_to_json(r->share));
    json_object_set_new(object, "share_sentence", sentence_to_json(r->share_sentence));
    json_object_set_new(object, "share_remark", sentence_to_json(r->share_remark));
}

json_t *ga_json_record(const ga_run_record *r, ga_shape shape)
{
    json_t *object = json_pack(
        "{s:I, s:I, s:s, s:s, s:s, s:s, s:i, s:o, s:o, s:I, s:I, s:I}", "rows",
        (json_int_t)shape.rows, "cols", (json_int_t)shape.cols, "dtype", ga_dtype_name(shape.dtype),
        "device", r->device, "device_name", r->device_name, "variant", r->variant, "threads",
        r->threads, "grid", pair_to_json(r->grid), "block", pair_to_json(r->block), "tiles",
        (json_int_t)r->tiles, "bytes", (json_int_t)r->bytes, "flops", (json_int_t)r->flops);
    add_timings(object, r);
    return object;
}

json_t *ga_json_finding(const ga_comparison *c, int64_t count)
{
    return c->is_unjudged ? json_null() : json_integer(count);
}

json_t *ga_json_add_finding(json_t *object, const ga_comparison *c, int side)
{
    json_object_set_new(object, "label", json_string(c->runs[side]->label));
    json_object_set_new(object, "verdict", json_string(ga_verdict_name(c->verdicts[side])));
    json_object_set_new(object, "max_error", ga_json_number(c->max_error[side]));
    json_object_set_new(object, "wrong_cells", ga_json_finding(c, c->wrong_cells[side]));
    json_object_set_new(object, "right_digits", ga_json_finding(c, c->right_digits[side]));
    return object;
}

json_t *ga_json_comparison(const ga_comparison *c, ga_shape shape)
{
    json_t *runs = json_array();
    for (int side = 0; side < 2 && c->runs[side]->device[0]; side++)
        json_array_append_new(runs,
                              ga_json_add_finding(ga_json_record(c->runs[side], shape), c, side));
    json_t *object = json_pack("{s:s, s:s?, s:s, s:b, s:s}", "verdict", ga_verdict_name(c->verdict),
                               "cause", ga_cause_name(c->cause), "sentence", c->sentence, "sampled",
                               c->is_sampled, "coverage", c->coverage);
    json_object_set_new(object, "judged", json_boolean(!c->is_unjudged));
    json_object_set_new(object, "digits", json_integer(c->digits));
    json_object_set_new(object, "cancels", json_boolean(c->cancels));
    json_object_set_new(object, "undecided_cells", ga_json_finding(c, c->undecided_cells));
    json_object_set_new(object, "check_ms", json_real(c->check_ms));
    json_object_set_new(object, "speed", sentence_to_json(c->speed));
    json_object_set_new(object, "worth", sentence_to_json(c->worth));
    json_object_set_new(object, "worth_detail", sentence_to_json(c->worth_detail));
    json_object_set_new(object, "break_even_steps",
                        c->break_even_steps > 0 ? json_integer(c->break_even_steps) : json_null());
    json_object_set_new(object, "worst",
                        c->is_unjudged
                            ? json_null()
                            : json_pack("{s:I, s:I}", "row", (json_int_t)c->worst_row + 1, "col",
                                        (json_int_t)c->worst_col + 1));
    json_object_set_new(object, "differing_cells", ga_json_finding(c, c->differing_cells));
    json_object_set_new(object, "max_difference", ga_json_number(c->max_difference));
    json_object_set_new(object, "closer", c->closer < 0 ? json_null() : json_integer(c->closer));
    json_object_set_new(object, "runs", runs);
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
