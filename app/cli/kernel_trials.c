/* A stress, a search for the best block and a tuning, as text and as JSON. */
#include "cli/cli.h"

#include <string.h>

static const ga_trial *trial_with(const ga_trials *trials, int32_t x, int32_t y)
{
    for (size_t i = 0; i < trials->count; i++)
        if (trials->trials[i]->shape.block[0] == x && trials->trials[i]->shape.block[1] == y)
            return trials->trials[i];
    return NULL;
}

static void print_block_table(const ga_trials *trials)
{
    enum { MOST = 1024 };
    printf("Time over the best, with x across and y down:\n    ");
    for (int32_t x = 1; x <= MOST; x *= 2)
        printf("%7d", x);
    const ga_trial *last = trials->trials[trials->count - 1];
    for (int32_t y = 1; y <= last->shape.block[1]; y *= 2) {
        printf("\n%4d", y);
        for (int32_t x = 1; x * y <= MOST; x *= 2) {
            const ga_trial *trial = trial_with(trials, x, y);
            if (trial && trial != trials->notable && trial->verdict != GA_WRONG)
                printf("%7.2f", trial->slowdown);
            else
                printf("%7s", !trial ? "" : trial == trials->notable ? "best" : "wrong");
        }
    }
    putchar('\n');
}

/* The right candidates by their ranks, and then the others. */
static const ga_trial *ranked_at(const ga_trials *trials, size_t place)
{
    size_t ranked = 0;
    for (size_t i = 0; i < trials->count; i++) {
        if ((size_t)trials->trials[i]->rank == place + 1)
            return trials->trials[i];
        ranked += trials->trials[i]->rank > 0;
    }
    size_t i = 0;
    while (trials->trials[i]->rank > 0 || ranked++ < place)
        i++;
    return trials->trials[i];
}

static void print_ranking(const ga_trials *trials)
{
    enum { MOST_SHOWN = 40 };
    int width = 0;
    for (size_t i = 0; i < trials->count; i++)
        width = (int)strlen(trials->trials[i]->title) > width
                    ? (int)strlen(trials->trials[i]->title)
                    : width;
    for (size_t i = 0; i < trials->count && i < MOST_SHOWN; i++) {
        const ga_trial *t = ranked_at(trials, i);
        if (t->rank > 0)
            printf("%4d  %-*s  %5.2f×  %s\n", t->rank, width, t->title, t->slowdown,
                   MS_TEXT(t->kernel.median));
        else
            printf("      %-*s  %s%s%s\n", width, t->title,
                   t->is_skipped ? "not run" : ga_verdict_name(t->verdict), t->cause ? ": " : "",
                   t->cause ? ga_cause_name(t->cause) : "");
    }
    if (trials->count > MOST_SHOWN)
        printf("      --json lists all %zu.\n", trials->count);
}

void print_trials(const ga_trials *trials, trials_kind kind)
{
    static const char *const titles[] = {
        [STRESS] = "Stress", [BLOCKS] = "Block shapes", [TUNING] = "Tuning"};
    printf("\n%s: %s %s\n", titles[kind], trials->headline, trials->detail);
    if (kind == BLOCKS && trials->count > 1)
        print_block_table(trials);
    if (kind == TUNING)
        print_ranking(trials);
}

static json_t *values_to_json(const char *title)
{
    json_t *values = json_object();
    for (const char *at = title; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        const size_t name = strcspn(at, "= ");
        json_object_setn_new(
            values, at, name,
            json_stringn(at + name + (name < length), length - name - (name < length)));
        at += length;
    }
    return values;
}

static json_t *trial_to_json(const ga_trial *trial, trials_kind kind)
{
    const ga_launch_shape *shape = &trial->shape;
    json_t *object =
        json_pack("{s:s, s:s, s:s?, s:s, s:b}", "title", trial->title, "verdict",
                  ga_verdict_name(trial->verdict), "cause", ga_cause_name(trial->cause), "sentence",
                  trial->sentence, "skipped", trial->is_skipped);
    json_object_update_new(
        object, kind != STRESS
                    ? json_pack("{s:[i, i], s:o?, s:f}", "block", shape->block[0], shape->block[1],
                                "ms", trial->slowdown > 0 ? json_real(trial->kernel.median) : NULL,
                                "occupancy", trial->occupancy)
                    : json_pack("{s:I, s:I, s:b}", "rows", (json_int_t)shape->rows, "cols",
                                (json_int_t)shape->cols, "varies", trial->varies));
    if (kind == TUNING)
        json_object_update_new(
            object, json_pack("{s:o, s:o?}", "values", values_to_json(trial->title), "rank",
                              trial->rank > 0 ? json_integer(trial->rank) : NULL));
    return object;
}

json_t *trials_to_json(const ga_trials *trials, trials_kind kind)
{
    json_t *all = json_array();
    for (size_t i = 0; i < trials->count; i++)
        json_array_append_new(
            all, trial_to_json(kind == TUNING ? ranked_at(trials, i) : trials->trials[i], kind));
    const bool has_notable = trials->notable && (kind != STRESS || trials->verdict == GA_WRONG);
    return json_pack("{s:s, s:s, s:s, s:o?, s:o}", "verdict", ga_verdict_name(trials->verdict),
                     "headline", trials->headline, "detail", trials->detail,
                     kind == STRESS ? "smallest_failing" : "best",
                     has_notable ? trial_to_json(trials->notable, kind) : NULL, "trials", all);
}
