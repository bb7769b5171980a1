/* Judging a script line by line. The device runs it again, and sends the graph of a line with the
 * values that went in and the one that came out. That is judged as an expression, so no error from
 * before counts against the line, and even a chaotic script can be checked. */
#include "core/array.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/script.h"

#include <string.h>

static ga_line_verdict *verdict_of(ga_comparison *c, int32_t line)
{
    size_t at = 0;
    while (at < c->line_count && c->lines[at].line < line)
        at++;
    if (at < c->line_count && c->lines[at].line == line)
        return &c->lines[at];
    ga_line_verdict *lines = ga_array_grow(c->lines, c->line_count, sizeof *lines);
    if (!lines)
        return NULL;
    memmove(&lines[at + 1], &lines[at], (c->line_count++ - at) * sizeof *lines);
    lines[at] = (ga_line_verdict){.line = line, .verdict = GA_IDENTICAL};
    return &(c->lines = lines)[at];
}

/* Whether the matrices that follow a graph are its leaves and its result. */
static bool fits(const ga_script_check *check, const ga_graph *graph, const ga_run_variable *values,
                 int32_t count)
{
    const int64_t length = (int64_t)strlen(check->job->source.text);
    bool is_sound =
        graph->count > 0 && count > graph->leaf_count &&
        ga_matrix_has_shape(values[graph->leaf_count].matrix, ga_graph_result(graph)->shape);
    for (const ga_node *node = graph->nodes; is_sound && node <= ga_graph_result(graph); node++)
        is_sound = (int64_t)node->place.start + node->place.length <= length &&
                   !ga_node_only_writes(node) &&
                   (node->kind != GA_NODE_LEAF ||
                    ga_matrix_has_shape(values[node->leaf.index].matrix, node->shape));
    return is_sound;
}

static ga_status judge_run(const ga_script_check *check, const ga_run_record *side,
                           const ga_graph *graph, const ga_run_variable *values,
                           ga_comparison *judged)
{
    ga_job job = {.source = check->job->source,
                  .graph = *graph,
                  .check = check->job->check,
                  .is_audit = true};
    ga_run_record run = *side;
    ga_relay quiet;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    GA_TRY(ga_allocate(job.leaves, graph->leaf_count + 1, check->error));
    for (int32_t i = 0; i < graph->leaf_count; i++)
        job.leaves[i] = values[i].matrix;
    run.result = values[graph->leaf_count].matrix;
    *judged = (ga_comparison){.runs = {&run, &run}};
    const ga_observer *observer = ga_relay_start(&quiet, check->observer, GA_NO_NOTES);
    GA_PRINT(quiet.stage, "Checking single lines of the %s", side->label);
    quiet.fraction = -1;
    const ga_status status =
        ga_session_verify(check->session, &job, NULL, false, observer, judged, check->error);
    ga_matrix_release(judged->reference);
    ga_matrix_release(judged->allowed);
    judged->runs[0] = judged->runs[1] = NULL;
    free(job.leaves);
    return status;
}

static bool fails(ga_verdict verdict)
{
    return verdict == GA_WRONG || verdict == GA_IMPRECISE;
}

static ga_status judge_runs(const ga_script_check *check, int side, const ga_script_reply *reply,
                            ga_comparison *c, ga_line_verdict *first)
{
    int32_t next = 0;
    for (const ga_sent_graph *sent = reply->graphs; sent < reply->graphs + reply->graph_count;
         sent++) {
        const ga_run_variable *values = reply->values + next;
        ga_line_verdict *line = verdict_of(c, sent->at.line);
        if (!line)
            return ga_fail_memory(check->error, sizeof *line);
        if (!fits(check, &sent->graph, values, reply->value_count - next))
            return ga_fail(check->error, GA_DEVICE_FAILED,
                           "The %s worker sent something that is not part of the protocol.",
                           c->runs[side]->device);
        next += sent->graph.leaf_count + 1;
        if (fails(line->verdict)) /* the search for its cause is slow */
            continue;
        ga_comparison judged;
        GA_TRY(judge_run(check, c->runs[side], &sent->graph, values, &judged));
        line->checks++;
        if (ga_verdict_is_worse(judged.verdicts[1], line->verdict)) {
            *line = (ga_line_verdict){line->line,    judged.verdicts[1], judged.cause,
                                      sent->at.pass, line->checks,       ""};
            if (line->verdict == GA_ROUNDING)
                GA_PRINT(line->sentence,
                         "Right within rounding, from the values that the %s gave it.",
                         c->runs[side]->label);
            else
                GA_PRINT(line->sentence, "%s", judged.sentence);
        }
        if (fails(line->verdict) && first->line == 0)
            *first = *line;
    }
    return GA_OK;
}

ga_status ga_check_lines(const ga_script_check *check, int side, ga_auditing auditing,
                         ga_comparison *comparison, ga_line_verdict *first)
{
    const ga_run_record *run = comparison->runs[side];
    ga_settings settings = {.variant = run->path->variant, .script = {.auditing = auditing}};
    ga_link *link = NULL;
    ga_run_record unused = {0};
    ga_script_reply reply = {0};
    ga_relay quiet;
    *first = (ga_line_verdict){0};
    GA_TRY(ga_session_link(check->session, run->device, &link, check->error));
    GA_TRY(
        ga_link_connect(link, ga_relay_start(&quiet, check->observer, GA_NO_NOTES), check->error));
    GA_PRINT(link->stage, "Running line by line on %s", link->id);
    ga_status status = ga_ask_script(link, check->job, &settings, &unused, &reply, check->error);
    free(unused.lines);
    if (status == GA_OK)
        status = judge_runs(check, side, &reply, comparison, first);
    ga_script_reply_free(&reply);
    return status;
}
