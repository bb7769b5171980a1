/* A script's text beside its lines' times and verdicts. */
#include "core/dtype.h"
#include "core/format.h"
#include "report/report.h"

#include <string.h>

static const ga_line_time *time_of(const ga_run_record *run, int32_t line)
{
    for (size_t i = 0; run && i < run->line_count; i++)
        if (run->lines[i].line == line)
            return &run->lines[i];
    return NULL;
}

static const ga_line_verdict *verdict_of(const ga_comparison *c, int32_t line)
{
    for (size_t i = 0; c && i < c->line_count; i++)
        if (c->lines[i].line == line)
            return &c->lines[i];
    return NULL;
}

bool ga_listing_next(const char *script, const ga_run_record *first, const ga_run_record *second,
                     const ga_comparison *comparison, ga_listed_line *line)
{
    const char *text = line->text ? line->text + strcspn(line->text, "\n") : script;
    text += line->text && *text;
    if (!*text)
        return false;
    const int32_t number = line->line + 1;
    size_t bytes = strcspn(text, "\n");
    while (bytes > 0 && strchr(" \t\r", text[bytes - 1]))
        bytes--;
    *line = (ga_listed_line){number,
                             text,
                             bytes,
                             bytes > 0 && !strchr("%#", text[strspn(text, " \t")]),
                             {time_of(first, number), time_of(second, number)},
                             verdict_of(comparison, number)};
    return true;
}

ga_line_counts ga_line_counts_of(const ga_run_record *first, const ga_run_record *second)
{
    ga_line_counts most = {.side = second && (second->is_gpu || !first->is_gpu)};
    const ga_run_record *run = most.side ? second : first;
    for (size_t i = 0; i < run->line_count; i++) {
        most.runs = ga_max(most.runs, run->lines[i].runs > 1 ? run->lines[i].runs : 0);
        most.waits = ga_max(most.waits, run->is_gpu ? run->lines[i].waits : 0);
    }
    return most;
}

/* ---- As plain text ----------------------------------------------------------------------------
 */

enum { TIME_WIDTH = 9, VERDICT_WIDTH = 9, GAP = 2 };

/* To the right, in a column that is as wide as its heading if that is wider. */
static void put_cell(FILE *stream, const char *heading, int width, const char *text)
{
    width = GAP + ((int)strlen(heading) > width ? (int)strlen(heading) : width);
    for (const char *at = text; *at; at++)
        width += (*at & 0xC0) == 0x80; /* µ has two bytes */
    ga_put(stream, "%*s", width, text);
}

static void put_count(FILE *stream, const char *heading, int width, int64_t count)
{
    char text[GA_TEXT_SIZE] = "";
    if (count > 0)
        (void)snprintf(text, sizeof text, "%lld", (long long)count);
    if (width > 0)
        put_cell(stream, heading, width, text);
}

static int digits_of(int64_t count)
{
    return count > 0 ? snprintf(NULL, 0, "%lld", (long long)count) : 0;
}

static void put_text(FILE *stream, const ga_listed_line *line)
{
    ga_put(stream, "  ");
    for (const char *at = line->text; at < line->text + line->bytes;) {
        const int length = (int)ga_printable_length(at);
        ga_put(stream, "%.*s", length > 0 ? length : 4,
               length > 0    ? at
               : *at == '\t' ? "    "
                             : "?");
        at += length > 0 ? length : 1;
    }
    ga_put(stream, "\n");
}

static void put_listing(FILE *stream, const char *script, const ga_run_record *first,
                        const ga_run_record *second, const ga_comparison *comparison)
{
    const ga_run_record *const runs[] = {first, second};
    const int sides = second ? 2 : 1;
    const ga_line_counts most = ga_line_counts_of(first, second);
    const int run_width = digits_of(most.runs);
    const int wait_width = digits_of(most.waits);
    const bool has_verdicts = comparison && comparison->line_count > 0;
    (void)fputs("Line", stream);
    for (int side = 0; side < sides; side++)
        put_cell(stream, runs[side]->label, TIME_WIDTH, runs[side]->label);
    if (run_width > 0)
        put_cell(stream, "Runs", run_width, "Runs");
    if (wait_width > 0)
        put_cell(stream, "Waits", wait_width, "Waits");
    (void)fputs(has_verdicts ? "  Verdict\n" : "\n", stream);
    for (ga_listed_line line = {0}; ga_listing_next(script, first, second, comparison, &line);) {
        if (!line.is_code)
            continue;
        ga_put(stream, "%4d", line.line);
        for (int side = 0; side < sides; side++) {
            const ga_line_time *time = line.times[side];
            put_cell(stream, runs[side]->label, TIME_WIDTH,
                     time && time->ms > 0 ? ga_ms_text(time->ms) : "");
        }
        const ga_line_time *counts = line.times[most.side];
        put_count(stream, "Runs", run_width, counts ? counts->runs : 0);
        put_count(stream, "Waits", wait_width, counts ? counts->waits : 0);
        if (has_verdicts)
            ga_put(stream, "  %-*s", VERDICT_WIDTH,
                   line.verdict ? ga_verdict_name(line.verdict->verdict) : "");
        put_text(stream, &line);
    }
}

ga_status ga_listing_text(const char *script, const ga_run_record *first,
                          const ga_run_record *second, const ga_comparison *comparison, char **text,
                          ga_error *error)
{
    ga_memory_text memory;
    *text = NULL;
    GA_TRY(ga_memory_text_open(&memory, error));
    put_listing(memory.stream, script, first, second, comparison);
    return ga_memory_text_close(&memory, GA_OK, text, error);
}
