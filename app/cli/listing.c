/* A script beside what each of its lines took. */
#include "cli/cli.h"

#include <string.h>

enum { TIME_WIDTH = 9, VERDICT_WIDTH = 9, GAP = 2 };

/* To the right, in a column that is as wide as its heading if that is wider. */
static void put_cell(FILE *stream, const char *heading, int width, const char *text)
{
    width = GAP + ((int)strlen(heading) > width ? (int)strlen(heading) : width);
    for (const char *at = text; *at; at++)
        width += (*at & 0xC0) == 0x80; /* µ has two bytes */
    (void)fprintf(stream, "%*s", width, text);
}

static void put_count(FILE *stream, const char *heading, int width, int64_t count)
{
    char text[GA_TEXT_SIZE] = "";
    if (count > 0)
        (void)snprintf(text, sizeof text, "%lld", (long long)count);
    if (width > 0)
        put_cell(stream, heading, width, text);
}

/* The digits of the largest count, or 0 where a column would say nothing. */
typedef struct widths {
    int runs, waits;
} widths;

static widths measure_counts(const ga_run_record *run)
{
    int64_t runs = 0;
    int64_t waits = 0;
    for (size_t i = 0; i < run->line_count; i++) {
        runs = run->lines[i].runs > runs ? run->lines[i].runs : runs;
        waits = run->lines[i].waits > waits ? run->lines[i].waits : waits;
    }
    return (widths){runs > 1 ? snprintf(NULL, 0, "%lld", (long long)runs) : 0,
                    waits > 0 && run->is_gpu ? snprintf(NULL, 0, "%lld", (long long)waits) : 0};
}

static void put_text(FILE *stream, const ga_listed_line *line)
{
    (void)fputs("  ", stream);
    for (const char *at = line->text; at < line->text + line->bytes; at++)
        put_plain(stream, *at == '\t' ? "    " : at, *at == '\t' ? 4 : 1);
    (void)fputc('\n', stream);
}

void print_listing(FILE *stream, const char *script, const ga_run_record *first,
                   const ga_run_record *second, const ga_comparison *comparison)
{
    const ga_run_record *const runs[] = {first, second};
    const int sides = second ? 2 : 1;
    const int counted = second && (second->is_gpu || !first->is_gpu);
    const widths w = measure_counts(runs[counted]);
    const bool has_verdicts = comparison && comparison->line_count > 0;
    (void)fputs("Line", stream);
    for (int side = 0; side < sides; side++)
        put_cell(stream, runs[side]->label, TIME_WIDTH, runs[side]->label);
    if (w.runs > 0)
        put_cell(stream, "Runs", w.runs, "Runs");
    if (w.waits > 0)
        put_cell(stream, "Waits", w.waits, "Waits");
    (void)fputs(has_verdicts ? "  Verdict\n" : "\n", stream);
    for (ga_listed_line line = {0}; ga_listing_next(script, first, second, comparison, &line);) {
        if (!line.is_code)
            continue;
        (void)fprintf(stream, "%4d", line.line);
        for (int side = 0; side < sides; side++) {
            const ga_line_time *time = line.times[side];
            put_cell(stream, runs[side]->label, TIME_WIDTH,
                     time && time->ms > 0 ? MS_TEXT(time->ms) : "");
        }
        const ga_line_time *counts = line.times[counted];
        put_count(stream, "Runs", w.runs, counts ? counts->runs : 0);
        put_count(stream, "Waits", w.waits, counts ? counts->waits : 0);
        if (has_verdicts)
            (void)fprintf(stream, "  %-*s", VERDICT_WIDTH,
                          line.verdict ? ga_verdict_name(line.verdict->verdict) : "");
        put_text(stream, &line);
    }
}

void print_printed(FILE *stream, const ga_run_record *record)
{
    const char *text = record->printed;
    if (text && text[0])
        (void)fprintf(stream, "%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
}
