/* Judging several results of one script that another program computed. ga_judge looks at a script's
 * first output, so each takes a turn at the head of the list. */
#include "core/error.h"
#include "core/format.h"
#include "run/run.h"
#include "verify/verify.h"

#include <string.h>

typedef struct turns {
    char names[GA_MAX_SCRIPT_OUTPUTS][GA_NAME_SIZE];
    size_t count;
    char list[GA_MAX_SCRIPT_OUTPUTS * GA_NAME_SIZE];
    ga_output_verdict verdicts[GA_MAX_SCRIPT_OUTPUTS];
} turns;

static void put_first(const char *name, char *text, size_t size)
{
    char rest[sizeof((ga_error *)NULL)->message];
    GA_PRINT(rest, "%s", text);
    ga_print(text, size, "%s: %s", name, rest);
}

static ga_status take_turn(ga_session *session, const ga_job *job, turns *t, size_t index,
                           const ga_matrix *const *results, const ga_observer *observer,
                           ga_comparison **worst, ga_error *error)
{
    ga_job turned = *job;
    ga_comparison *c = NULL;
    const ga_matrix *given[GA_MAX_SCRIPT_OUTPUTS] = {NULL};
    t->list[0] = '\0';
    for (size_t i = 0; i < t->count; i++) {
        GA_APPEND(t->list, "%s%s", i ? "," : "", t->names[(index + i) % t->count]);
        given[i] = results[(index + i) % t->count];
    }
    turned.source.outputs = t->list;
    turned.given_outputs = given;
    const ga_status status = ga_judge(session, &turned, given[0], observer, &c, error);
    if (status == GA_BAD_INPUT && error && error->column == 0)
        put_first(t->names[index], error->message, sizeof error->message);
    GA_TRY(status);
    t->verdicts[index] = c->outputs[0];
    put_first(t->names[index], c->headline, sizeof c->headline);
    put_first(t->names[index], c->sentence, sizeof c->sentence);
    const bool is_worse = !*worst || ga_verdict_is_worse(c->verdict, (*worst)->verdict);
    ga_comparison_free(is_worse ? *worst : c);
    *worst = is_worse ? c : *worst;
    return GA_OK;
}

static ga_status judge_each(ga_session *session, const ga_job *job, const ga_matrix *const *results,
                            turns *t, const ga_observer *observer, ga_comparison **worst,
                            ga_error *error)
{
    ga_relay relay;
    ga_relay_start(&relay, observer, GA_EACH_NOTE_ONCE);
    for (size_t i = 0; i < t->count; i++) {
        GA_PRINT(relay.stage, "Judging %s", t->names[i]);
        relay.fraction = (double)i / (double)t->count;
        GA_TRY(take_turn(session, job, t, i, results, &relay.observer, worst, error));
    }
    free((*worst)->outputs);
    (*worst)->output_count = t->count;
    return ga_copy_items(&(*worst)->outputs, t->verdicts, t->count * sizeof *t->verdicts, error);
}

ga_status ga_judge_outputs(ga_session *session, const ga_job *job, const ga_matrix *const *results,
                           size_t count, const ga_observer *observer, ga_comparison **comparison,
                           ga_error *error)
{
    turns *t = NULL;
    *comparison = NULL;
    GA_TRY(ga_allocate(t, 1, error));
    const char *list = job->script ? job->source.outputs : NULL;
    while (t->count < GA_MAX_SCRIPT_OUTPUTS && ga_next_name(&list, t->names[t->count]))
        t->count++;
    const int64_t wanted = t->count > 0 ? (int64_t)t->count : 1;
    ga_status status = GA_OK;
    if ((int64_t)count != wanted)
        status = ga_fail(error, GA_BAD_INPUT, "Each output needs a result, but %s came for %s.",
                         ga_count_text((int64_t)count, "result"), ga_count_text(wanted, "output"));
    else if (count == 1)
        status = ga_judge(session, job, results[0], observer, comparison, error);
    else
        status = judge_each(session, job, results, t, observer, comparison, error);
    free(t);
    return ga_comparison_return(status, comparison);
}
