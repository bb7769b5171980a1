/* Two runs side by side. */
#include "core/array.h"
#include "core/format.h"
#include "core/matrix.h"
#include "report/report.h"
#include "speed/speed.h"

#include <math.h>
#include <string.h>

/* Larger inputs are not compared cell by cell, so that a contrast is always quick. */
#define MOST_BYTES_COMPARED ((size_t)64 << 20)

typedef struct builder {
    ga_contrast *contrast;
    const ga_report *reports[2];
    const char *group;
    bool has_failed;
} builder;

static void add_row(builder *b, const char *name, const char *first, const char *second,
                    const char *change, bool differs)
{
    ga_contrast *c = b->contrast;
    ga_contrast_row *row = ga_list_add(&c->rows, &c->count, sizeof *row);
    if (row)
        *row = (ga_contrast_row){b->group,
                                 ga_printable(name),
                                 {ga_printable(first), ga_printable(second)},
                                 ga_printable(change),
                                 differs};
    b->has_failed |= !row || !row->name || !row->values[0] || !row->values[1] || !row->change;
}

static void add_texts(builder *b, const char *name, const char *first, const char *second)
{
    if (first[0] || second[0])
        add_row(b, name, first, second, "", strcmp(first, second) != 0);
}

/* False within the noise of timing, which includes times whose quartiles overlap. */
static bool say_ratio(ga_time from, ga_time to, char text[GA_TEXT_SIZE])
{
    const bool overlap = from.q1 <= to.q3 && to.q1 <= from.q3;
    const double ms = overlap ? from.median : to.median;
    ga_format_ratio(from.median, ms, text);
    return fmax(from.median, ms) / fmin(from.median, ms) >= GA_NOTICEABLE_RATIO;
}

static void add_facts(builder *b, const ga_fact_list facts[2], bool gives_ratios)
{
    for (size_t i = 0; i < facts[0].count; i++) {
        const ga_fact *first = &facts[0].items[i];
        const ga_fact *second = &facts[1].items[i];
        char change[GA_TEXT_SIZE] = "";
        const bool differs = gives_ratios && first->time.median > 0 && second->time.median > 0 &&
                             say_ratio(first->time, second->time, change);
        if (!first->is_measured)
            add_texts(b, first->name, first->value, second->value);
        else if (first->value[0] || second->value[0])
            add_row(b, first->name, first->value, second->value, change, differs);
    }
}

static const char *change_of_cells(const ga_report_input *first, const ga_report_input *second,
                                   bool *differs)
{
    const ga_matrix *x = first->matrix;
    const ga_matrix *y = second->matrix;
    if (*differs || (x && x == y))
        return "";
    if (!x || !y || x->dtype != y->dtype || ga_matrix_bytes(x) > MOST_BYTES_COMPARED)
        return "cells not compared";
    *differs = memcmp(x->cells, y->cells, ga_matrix_bytes(x)) != 0;
    return *differs ? "other cells" : "";
}

/* Either input may be NULL. */
static void add_input(builder *b, const char *name, const ga_report_input *const inputs[2])
{
    char shapes[2][GA_TEXT_SIZE] = {"", ""};
    char values[2][1024] = {"", ""};
    for (int run = 0; run < 2; run++)
        if (inputs[run])
            GA_APPEND(values[run], "%s · %s",
                      ga_format_array(inputs[run]->shape,
                                      ga_input_pages(b->reports[run], inputs[run]), shapes[run]),
                      inputs[run]->origin ? inputs[run]->origin : ga_input_place(inputs[run]));
    bool differs = strcmp(shapes[0], shapes[1]) != 0;
    const char *change =
        inputs[0] && inputs[1] ? change_of_cells(inputs[0], inputs[1], &differs) : "";
    add_row(b, name, values[0], values[1], change, differs || strcmp(values[0], values[1]) != 0);
}

static const ga_report_input *find_input(const ga_report *report, const char *name)
{
    for (size_t i = 0; i < report->input_count; i++)
        if (strcmp(report->inputs[i].name, name) == 0)
            return &report->inputs[i];
    return NULL;
}

/* Texts that are too long for a cell. */
static void add_source(builder *b, const char *name, const char *first, const char *second)
{
    char change[GA_TEXT_SIZE] = "";
    size_t same = 0;
    size_t line = 1;
    for (; first[same] && first[same] == second[same]; same++)
        line += first[same] == '\n';
    if (first[same] != second[same])
        GA_PRINT(change, "differs from line %zu", line);
    add_row(b, name, ga_bytes_text(strlen(first)), ga_bytes_text(strlen(second)), change,
            change[0]);
}

static void add_kernel(builder *b)
{
    const ga_report *const *r = b->reports;
    ga_fact_list facts[2];
    for (int run = 0; run < 2; run++)
        ga_kernel_facts(r[run], &facts[run]);
    add_facts(b, facts, false);
    if (!r[0]->kernel || !r[1]->kernel)
        return;
    add_source(b, "Source", r[0]->kernel->source, r[1]->kernel->source);
}

static void add_job(builder *b)
{
    const ga_report *const *r = b->reports;
    b->group = "Job";
    const char *const texts[] = {r[0]->job->expression, r[1]->job->expression};
    if ((ga_report_has_lines(r[0]) && strchr(texts[0], '\n')) ||
        (ga_report_has_lines(r[1]) && strchr(texts[1], '\n')))
        add_source(b, "Script", texts[0], texts[1]);
    else
        add_texts(b, "Expression", texts[0], texts[1]);
    for (int run = 0; run < 2; run++) {
        for (size_t i = 0; i < r[run]->input_count; i++) {
            const char *name = r[run]->inputs[i].name;
            const ga_report_input *const inputs[] = {find_input(r[0], name),
                                                     find_input(r[1], name)};
            if (run == 0 || !inputs[0])
                add_input(b, name, inputs);
        }
    }
    if (r[0]->given || r[1]->given)
        add_input(b, "Given result", (const ga_report_input *[]){r[0]->given, r[1]->given});
    ga_fact_list facts[2];
    for (int run = 0; run < 2; run++)
        ga_setting_facts(r[run], &facts[run]);
    add_facts(b, facts, false);
    add_kernel(b);
}

static bool is_either_unjudged(const builder *b)
{
    return b->reports[0]->comparison->is_unjudged || b->reports[1]->comparison->is_unjudged;
}

static bool has_speed(const builder *b, int side)
{
    return !b->reports[0]->given && !b->reports[1]->given && !is_either_unjudged(b) &&
           b->reports[0]->comparison->verdicts[side] != GA_WRONG &&
           b->reports[1]->comparison->verdicts[side] != GA_WRONG;
}

static void add_outcome(builder *b)
{
    ga_fact_list facts[2];
    for (int side = 0; side < 2; side++) {
        b->group = side == 0 ? "First side" : "Second side";
        for (int run = 0; run < 2; run++)
            ga_side_facts(b->reports[run], side, &facts[run]);
        add_facts(b, facts, has_speed(b, side));
    }
    b->group = "Both sides";
    for (int run = 0; run < 2; run++)
        ga_verdict_facts(b->reports[run], &facts[run]);
    add_facts(b, facts, false);
}

static void describe(const builder *b)
{
    ga_contrast *c = b->contrast;
    const ga_comparison *from = b->reports[0]->comparison;
    const ga_comparison *to = b->reports[1]->comparison;
    if (from->is_unjudged && to->is_unjudged)
        GA_APPEND(c->headline, "Neither run was checked.");
    else if (is_either_unjudged(b))
        GA_APPEND(c->headline, "The %s run was not checked; the other has the verdict “%s”.",
                  from->is_unjudged ? "first" : "second",
                  ga_verdict_name((from->is_unjudged ? to : from)->verdict));
    else if (from->verdict == to->verdict)
        GA_APPEND(c->headline, "Both runs have the verdict “%s”.", ga_verdict_name(to->verdict));
    else
        GA_APPEND(c->headline, "The verdict went from “%s” to “%s”.",
                  ga_verdict_name(from->verdict), ga_verdict_name(to->verdict));
    if (!has_speed(b, 1)) {
        GA_APPEND(c->detail, "%s",
                  b->reports[0]->given || b->reports[1]->given
                      ? "A given result has no timings to compare."
                  : is_either_unjudged(b)
                      ? "No speed-up is given for a result that was not checked."
                      : "No speed-up is given for a wrong result.");
        return;
    }
    char total[GA_TEXT_SIZE];
    char kernel[GA_TEXT_SIZE];
    (void)say_ratio(from->runs[1]->total, to->runs[1]->total, total);
    (void)say_ratio(from->runs[1]->kernel, to->runs[1]->kernel, kernel);
    if (strcmp(from->runs[1]->label, to->runs[1]->label) == 0)
        GA_APPEND(c->detail, "In the second run, the");
    else
        GA_APPEND(c->detail, "Against the first run's %s, the second run's", from->runs[1]->label);
    GA_APPEND(c->detail, " %s is %s in total, and %s for the kernel alone.", to->runs[1]->label,
              total, kernel);
    if (from->runs[0]->flops != to->runs[0]->flops || from->runs[0]->bytes != to->runs[0]->bytes)
        GA_APPEND(c->detail, " The runs did different amounts of work.");
}

ga_status ga_contrast_create(const ga_report *first, const ga_report *second,
                             ga_contrast **contrast, ga_error *error)
{
    *contrast = NULL;
    ga_whole_report wholes[2];
    GA_TRY(ga_report_complete(first, &wholes[0], error));
    GA_TRY(ga_report_complete(second, &wholes[1], error));
    builder b = {calloc(1, sizeof(ga_contrast)), {&wholes[0].report, &wholes[1].report}, "", false};
    if (b.contrast) {
        add_job(&b);
        add_outcome(&b);
        describe(&b);
    }
    if (!b.contrast || b.has_failed) {
        ga_contrast_free(b.contrast);
        return ga_fail_memory(error, sizeof(ga_contrast));
    }
    *contrast = b.contrast;
    return GA_OK;
}

void ga_contrast_free(ga_contrast *contrast)
{
    if (!contrast)
        return;
    for (size_t i = 0; i < contrast->count; i++) {
        ga_contrast_row *row = contrast->rows[i];
        free((void *)row->name);
        free((void *)row->values[0]);
        free((void *)row->values[1]);
        free((void *)row->change);
        free(row);
    }
    free(contrast->rows);
    free(contrast);
}
