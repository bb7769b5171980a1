/* A run's record, as JSON and as text. */
#include "cli/cli.h"

#include "gpuarith.h"

#include <stdio.h>
#include <stdlib.h>

json_t *record_to_json(const ga_run_record *record)
{
    char *text = NULL;
    json_t *object =
        ga_run_record_json(record, &text, NULL) == GA_OK ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return object;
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
    if (r->network.samples > 0)
        print_time(stream, "network", r->network, "");
    print_time(stream, "total", r->total, "");
    char size[GA_TEXT_SIZE];
    if (r->sent_bytes > 0)
        (void)fprintf(stream, "  %-9s %s, sent once in %s\n", "inputs",
                      ga_format_bytes(r->sent_bytes, size), ga_format_ms(r->send_ms, text));
    if (r->share > 0)
        (void)fprintf(stream, "  %-9s %s%s%s\n", "share", r->share_sentence,
                      r->share_remark[0] ? " " : "", r->share_remark);
}
