/* A row of figures for each side. The cells are picked from the report's JSON, so the two agree. */
#include "io/text/fields.h"
#include "report/json.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct column {
    const char *title;
    bool is_of_side;
    const char *path;
} column;

// clang-format off
#define OF_RUN(title) {title, false, title}
#define OF_SIDE(title) {title, true, title}
#define TIME(phase) {phase "_ms", true, "ms." phase}
#define SPREAD(phase, key, unit) {phase "_" key unit, true, "spread." phase "." key}
#define PEAK(key) {"peak_" key, true, "peak." key}
static const column columns[] = {
    OF_RUN("date"), OF_RUN("expression"), OF_SIDE("rows"), OF_SIDE("cols"), OF_SIDE("dtype"),
    OF_RUN("verdict"), OF_RUN("cause"), OF_RUN("sampled"), OF_RUN("differing_cells"),
    OF_RUN("max_difference"), OF_RUN("break_even_steps"),
    OF_SIDE("label"), OF_SIDE("device"), OF_SIDE("device_name"), OF_SIDE("variant"),
    OF_SIDE("threads"), OF_SIDE("tiles"),
    {"side_verdict", true, "verdict"}, OF_SIDE("max_error"), OF_SIDE("wrong_cells"),
    TIME("setup"), TIME("first"), TIME("upload"), TIME("kernel"), TIME("download"), TIME("total"),
    SPREAD("kernel", "q1", "_ms"), SPREAD("kernel", "q3", "_ms"), SPREAD("kernel", "samples", ""),
    SPREAD("total", "q1", "_ms"), SPREAD("total", "q3", "_ms"), SPREAD("total", "samples", ""),
    OF_SIDE("bytes"), OF_SIDE("flops"), PEAK("gb_per_s"), PEAK("gflop_per_s"),
    OF_SIDE("limit"), OF_SIDE("share"), TIME("network"), TIME("send"), OF_SIDE("sent_bytes"),
    OF_RUN("judged"), OF_RUN("digits"), OF_SIDE("right_digits"), OF_RUN("cancels"),
    OF_RUN("undecided_cells"), {"step", false, "step.text"},
    {"output", false, "name"}, {"parting_line", false, "parting.line"},
    {"parting_pass", false, "parting.pass"}, OF_RUN("losses"), OF_SIDE("pages"),
};
// clang-format on

/* Quoted, and so that no spreadsheet takes it for a formula. */
static bool put_text(FILE *out, const char *text)
{
    char *printable = ga_printable(text + strspn(text, " \t\r\n"));
    char *quoted = printable ? malloc(ga_label_quoted_size(printable)) : NULL;
    const bool has_memory = quoted != NULL;
    if (has_memory)
        ga_put(out, "%.*s", (int)ga_label_quote(printable, quoted), quoted);
    free(quoted);
    free(printable);
    return has_memory;
}

static bool put_cell(FILE *out, const column *c, const json_t *run, const json_t *side)
{
    const json_t *value = ga_json_at(c->is_of_side ? side : run, c->path);
    if (json_is_string(value))
        return put_text(out, json_string_value(value));
    return !value || json_is_null(value) ||
           json_dumpf(value, out, JSON_ENCODE_ANY | GA_JSON_PRECISION) == 0;
}

ga_status ga_report_put_csv(FILE *out, const ga_report *report, const ga_observer *observer,
                            ga_error *error)
{
    (void)observer;
    json_t *run = NULL;
    GA_TRY(ga_json_report(report, &run, error));
    const json_t *runs = json_object_get(run, "runs");
    const json_t *sides[] = {json_array_get(runs, 0), report->given ? json_object_get(run, "given")
                                                                    : json_array_get(runs, 1)};
    bool has_memory = true;
    for (int line = 0; line < 3; line++) {
        for (size_t i = 0; i < GA_COUNT(columns); i++) {
            if (line == 0)
                ga_put(out, "%s", columns[i].title);
            else
                has_memory &= put_cell(out, &columns[i], run, sides[line - 1]);
            ga_put(out, "%c", i + 1 < GA_COUNT(columns) ? ',' : '\n');
        }
    }
    json_decref(run);
    return has_memory ? GA_OK : ga_fail_memory(error, strlen(report->job->expression));
}
