/* The parts of the page that only a script has. */
#include "core/format.h"
#include "report/report.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool ga_report_has_lines(const ga_report *report)
{
    const ga_run_record *run = report->comparison->runs[0];
    return report->job->is_script || run->line_count > 0;
}

static void put_outputs(FILE *out, const ga_comparison *c)
{
    ga_put(out, "<section><h2>Outputs</h2>\n<table class=\"outputs\">\n");
    for (const ga_output_verdict *o = c->outputs; o < c->outputs + c->output_count; o++)
        ga_html(out, "<tr><th>%s</th><td><span class=\"tag %s\">%s</span></td><td>%s</td></tr>\n",
                o->name, ga_verdict_name(o->verdict), ga_verdict_name(o->verdict), o->sentence);
    ga_put(out, "</table></section>\n");
}

static bool is_keyword(const char *word, size_t length)
{
    static const char *const keywords[] = {"break",  "case",   "continue", "else", "elseif",
                                           "end",    "for",    "function", "if",   "otherwise",
                                           "parfor", "return", "switch",   "while"};
    for (size_t i = 0; i < GA_COUNT(keywords); i++)
        if (strlen(keywords[i]) == length && strncmp(keywords[i], word, length) == 0)
            return true;
    return false;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Gives the end of the piece that starts at `at`, and the class that colours it, or NULL. */
static const char *end_of_piece(const ga_listed_line *line, const char *at, const char **colour)
{
    const char *const stop = line->text + line->bytes;
    const char *end = at + 1;
    const bool follows_value = at > line->text && (is_in_word(at[-1]) || strchr(")]}.'", at[-1]));
    *colour = NULL;
    if (strchr("%#", *at) || strncmp(at, "...", 3) == 0) {
        *colour = "comment";
        return stop;
    }
    if (*at == '"' || (*at == '\'' && !follows_value)) {
        while (end < stop && (*end++ != *at || (*end == *at && end++))) {
        }
        *colour = "text";
    } else if (is_in_word(*at)) {
        while (end < stop && is_in_word(*end))
            end++;
        *colour = is_keyword(at, (size_t)(end - at)) ? "keyword" : NULL;
    }
    return end;
}

static void put_code(FILE *out, const ga_listed_line *line)
{
    const char *plain = line->text;
    for (const char *at = plain; at < line->text + line->bytes;) {
        const char *colour = NULL;
        const char *end = end_of_piece(line, at, &colour);
        if (colour) {
            ga_html_source(out, plain, (size_t)(at - plain));
            ga_html(out, "<span class=\"%s\">", colour);
            ga_html_source(out, at, (size_t)(end - at));
            ga_put(out, "</span>");
            plain = end;
        }
        at = end;
    }
    ga_html_source(out, plain, (size_t)(line->text + line->bytes - plain));
}

/* All bars have one scale, so that lines and sides can be compared by eye. */
static void put_time(FILE *out, const ga_line_time *time, int side, double longest)
{
    if (time && time->ms > 0)
        ga_html(out, "<td class=\"time side%d\" style=\"--share:%d%%\">%s</td>", side,
                (int)(100 * time->ms / longest), ga_ms_text(time->ms));
    else
        ga_put(out, "<td></td>");
}

static void put_count(FILE *out, bool has_column, int64_t count)
{
    if (has_column)
        ga_html(out, "<td>%s</td>", count > 0 ? ga_text("%lld", (long long)count) : "");
}

static void put_line(FILE *out, const ga_report *r, const ga_listed_line *line, ga_line_counts most,
                     double longest)
{
    const ga_comparison *c = r->comparison;
    const ga_line_time *counts = line->times[most.side];
    const char *verdict = line->verdict ? ga_verdict_name(line->verdict->verdict) : "";
    const bool is_parting = line->line == c->parting_line;
    const bool passes = c->verdict == GA_IDENTICAL || c->verdict == GA_ROUNDING;
    const char *tone = !is_parting              ? ""
                       : passes                 ? "parting"
                       : c->verdict == GA_WRONG ? "parting wrong"
                                                : "parting imprecise";
    ga_html(out, "<tr class=\"%s\"><th>%d</th><td class=\"code\">", tone, line->line);
    put_code(out, line);
    if (is_parting)
        ga_html(out, "<small>%s</small>", c->parting);
    ga_put(out, "</td>");
    for (int side = 0; side < 2 && !r->given; side++)
        put_time(out, line->times[side], side, longest);
    put_count(out, most.runs > 0, counts ? counts->runs : 0);
    put_count(out, most.waits > 0, counts ? counts->waits : 0);
    if (line->verdict)
        ga_html(out, "<td><span class=\"tag %s\" title=\"%s\">%s</span></td>", verdict,
                line->verdict->sentence, verdict);
    else if (c->line_count > 0)
        ga_put(out, "<td></td>");
    ga_put(out, "</tr>\n");
}

static void put_listing(FILE *out, const ga_report *r)
{
    const ga_comparison *c = r->comparison;
    const ga_line_counts most = ga_line_counts_of(c->runs[0], r->given ? NULL : c->runs[1]);
    double longest = 0;
    ga_put(out, "<section><h2>Script</h2>\n<div class=\"listing\"><table><thead><tr><th></th>"
                "<th></th>");
    for (int side = 0; side < 2 && !r->given; side++) {
        ga_html(out, "<th>%s</th>", c->runs[side]->label);
        for (size_t i = 0; i < c->runs[side]->line_count; i++)
            longest = fmax(longest, c->runs[side]->lines[i].ms);
    }
    ga_put(out, "%s%s%s</tr></thead>\n", most.runs > 0 ? "<th>Runs</th>" : "",
           most.waits > 0 ? "<th>Waits</th>" : "", c->line_count > 0 ? "<th>Verdict</th>" : "");
    for (ga_listed_line line = {0};
         ga_listing_next(r->job->expression, c->runs[0], c->runs[1], c, &line);)
        put_line(out, r, &line, most, longest);
    ga_put(out, "</table></div>\n");
    if (c->losses[0])
        ga_html(out, "<p>%s</p>\n", c->losses);
    if (!r->given)
        ga_put(out,
               "<p class=\"faint\">A time covers all runs of its line. Lines that are fused "
               "into one step share its time.%s</p>",
               c->line_count > 0 ? " A verdict is on some runs of that line alone, from the values "
                                   "that the device gave it."
                                 : "");
    ga_put(out, "</section>\n");
}

/* What both sides printed is shown once. */
static void put_printed(FILE *out, const ga_comparison *c)
{
    const char *printed[2];
    for (int side = 0; side < 2; side++)
        printed[side] = c->runs[side]->printed ? c->runs[side]->printed : "";
    const bool is_same = strcmp(printed[0], printed[1]) == 0;
    if (is_same && !printed[0][0])
        return;
    ga_put(out, "<section><h2>Printed</h2>\n<div class=\"printed\">");
    for (int side = is_same; side < 2; side++) {
        if (!printed[side][0])
            continue;
        ga_html(out, "<figure><figcaption>%s</figcaption><pre>\n",
                is_same ? "Both sides" : c->runs[side]->label);
        ga_html_source(out, printed[side], strlen(printed[side]));
        ga_put(out, "</pre></figure>");
    }
    ga_put(out, "</div></section>\n");
}

void ga_html_script(FILE *out, const ga_report *report)
{
    if (report->comparison->output_count > 1)
        put_outputs(out, report->comparison);
    put_listing(out, report);
    put_printed(out, report->comparison);
}
