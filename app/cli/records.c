/* A run's record, as JSON and as text. */
#include "cli/cli.h"

#include <math.h>
#include <stdio.h>

json_t *json_number_or_null(double value)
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

json_t *record_to_json(const ga_run_record *r)
{
    json_t *ms = json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "setup", r->setup_ms, "upload",
                           r->upload.median, "kernel", r->kernel.median, "download",
                           r->download.median, "total", r->total.median, "first", r->first_ms);
    json_t *spread = json_pack("{s:o, s:o, s:o, s:o}", "upload", spread_to_json(r->upload),
                               "kernel", spread_to_json(r->kernel), "download",
                               spread_to_json(r->download), "total", spread_to_json(r->total));
    return json_pack(
        "{s:I, s:I, s:s, s:s, s:s, s:s, s:o, s:o, s:i, s:o, s:o, s:I, s:I, s:I}", "rows",
        (json_int_t)ga_matrix_rows(r->result), "cols", (json_int_t)ga_matrix_cols(r->result),
        "dtype", ga_dtype_name(ga_matrix_dtype(r->result)), "device", r->device, "device_name",
        r->device_name, "variant", r->variant, "ms", ms, "spread", spread, "threads", r->threads,
        "grid", pair_to_json(r->grid), "block", pair_to_json(r->block), "tiles",
        (json_int_t)r->tiles, "bytes", (json_int_t)r->bytes, "flops", (json_int_t)r->flops);
}

static void print_time(FILE *stream, const char *name, ga_time time, const char *remark)
{
    char text[3][GA_TEXT_SIZE];
    (void)fprintf(stream, "  %-9s %s", name, ga_format_ms(time.median, text[0]));
    if (time.samples > 1)
        (void)fprintf(stream, " (quartiles %s and %s, %lld samples)",
                      ga_format_ms(time.q1, text[1]), ga_format_ms(time.q3, text[2]),
                      (long long)time.samples);
    (void)fprintf(stream, "%s%s\n", *remark ? ", " : "", remark);
}

void print_record(FILE *stream, const ga_run_record *r)
{
    char text[GA_TEXT_SIZE];
    (void)fprintf(stream, "%s: %s, %s, %s", r->label, r->device, r->device_name, r->variant);
    if (r->threads > 0)
        (void)fprintf(stream, ", %d thread%s", r->threads, r->threads == 1 ? "" : "s");
    if (r->grid[0] > 0)
        (void)fprintf(stream, ", grid %d×%d of %d×%d blocks", r->grid[0], r->grid[1], r->block[0],
                      r->block[1]);
    if (r->tiles > 1)
        (void)fprintf(stream, ", %lld tiles", (long long)r->tiles);
    (void)fprintf(stream, "\n  %-9s %s\n", "setup", ga_format_ms(r->setup_ms, text));
    if (r->upload.median > 0)
        print_time(stream, "upload", r->upload, "");
    print_time(stream, "kernel", r->kernel, ga_format_rate(r, text));
    if (r->download.median > 0)
        print_time(stream, "download", r->download, "");
    print_time(stream, "total", r->total, "");
}
