/* Finding how many of its last terms a sum has left out. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "expr/sampling.h"
#include "verify/findings.h"

#include <math.h>

enum {
    STEPS_TRIED = 3,
    LARGEST_TILE = 1024,
    SMALL_COUNTS = 32,
    MOST_GUESSES = 64,
    /* In so many cells, dropping more terms surely moves the result further. */
    MANY_CELLS = 16,
    FEWEST_TRIES = 6
};
#define WORK_ALLOWED 2e8 /* cells evaluated in all tries, beyond the fewest */
#define STEP_WORK 1e3    /* cells that take as long as starting one step of a script */

typedef struct term_search {
    const ga_verdict_context *ctx;
    ga_finding *finding;
    ga_model model;
    int64_t terms, low, high; /* the count is between the last two */
    bool is_over;
} term_search;

/* One too few; what a tile leaves over; a whole tile; any other few. Returns how many guesses there
 * are, and in `*likely` how many are of the first two kinds. */
static int list_guesses(int64_t terms, int64_t guesses[MOST_GUESSES], int *likely)
{
    int count = 0;
    guesses[count++] = 1;
    for (int64_t tile = 4; tile <= LARGEST_TILE; tile *= 2)
        guesses[count++] = terms % tile;
    *likely = count;
    for (int64_t tile = 2; tile <= LARGEST_TILE; tile *= 2)
        guesses[count++] = tile;
    for (int64_t few = 3; few < SMALL_COUNTS; few++)
        guesses[count++] = few;
    return count;
}

static ga_status confirm(term_search *s, int64_t count)
{
    ga_model model = s->model;
    ga_tally left;
    model.traits = GA_THOROUGH;
    GA_TRY(ga_try_model(s->ctx, s->finding, &model, &left));
    s->is_over = !ga_tally_fails(&left) && left.undecided <= s->finding->usual.undecided;
    if (s->is_over)
        ga_name_cause(s->finding, GA_WRONG, GA_CAUSE_DROPPED_TERMS,
                      "It leaves out the last %s of the %s terms of %s. Does a loop stop early, or "
                      "skip a partial tile?",
                      count == 1 ? "one" : ga_count_text(count, NULL),
                      ga_count_text(s->terms, NULL), ga_step_text(s->ctx, model.step));
    return GA_OK;
}

/* Any error of a few cells is close to that of some count. So for them, what is left of it must be
 * below `closeness` times one term. */
static ga_status try_count(term_search *s, int64_t count, double closeness)
{
    const ga_verdict_context *ctx = s->ctx;
    const ga_matrix *result = ga_result_of(ctx, s->finding);
    ga_reference shorter = {0};
    s->model.dropped_terms = count;
    const ga_status status = ga_fetch_reference(ctx, &s->model, &shorter);
    double left = 0;
    double moved = 0;
    for (int64_t k = 0; status == GA_OK && k < ga_checked_cells(&shorter); k++) {
        left += ga_error_of(ga_cell_of(result, ga_result_index(&shorter, k)), &shorter, k);
        moved += ga_error_of(ga_cell_of(shorter.value, k), &ctx->usual, k);
    }
    ga_reference_release(&shorter);
    GA_TRY(status);
    const double error = s->finding->usual.summed_error;
    const bool is_many = ga_checked_cells(&ctx->usual) >= MANY_CELLS;
    if (left < error / 4 && (is_many || left < closeness * moved / (double)count))
        GA_TRY(confirm(s, count));
    *(moved < error ? &s->low : &s->high) = count;
    /* Dropping some of the missing terms brings the reference nearer. */
    s->is_over |= is_many && moved < error && moved > error / 4 && left >= error;
    return GA_OK;
}

static ga_status search_step(term_search *s, int tries)
{
    const bool is_many = ga_checked_cells(&s->ctx->usual) >= MANY_CELLS;
    const bool is_wrong = s->finding->verdict == GA_WRONG;
    int64_t guesses[MOST_GUESSES];
    int likely = 0;
    const int count = list_guesses(s->terms, guesses, &likely);
    for (int i = 0; i < (is_wrong || is_many ? count : likely) && tries > 0 && !s->is_over; i++) {
        bool is_new =
            guesses[i] > (is_many ? s->low : 0) && guesses[i] < (is_many ? s->high : s->terms);
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= guesses[earlier] != guesses[i];
        tries -= is_new;
        if (is_new)
            GA_TRY(try_count(s, guesses[i], is_wrong ? 1.0 / 4 : 1.0 / 32));
    }
    for (; tries > 0 && is_wrong && !s->is_over && s->high - s->low > 1; tries--)
        GA_TRY(try_count(s, (s->low + s->high) / 2, 1e-3));
    return GA_OK;
}

/* A function that sorts, such as median, adds only to find a place, and each try would sort again.
 */
static bool is_sum(const ga_graph *graph, const ga_node *node)
{
    if (ga_node_terms(graph, node) <= 1)
        return false;
    for (const ga_node *other = graph->nodes; other < node; other++)
        if (other->kind == GA_NODE_SORT && ga_step_of(other) == ga_step_of(node))
            return false;
    return true;
}

ga_status ga_test_dropped_terms(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_graph *graph = ctx->references->graph;
    if (!isfinite(finding->usual.summed_error))
        return GA_OK;
    double work = ctx->sample.count > 0 ? 0 : ga_graph_product_work(graph) / 100;
    for (const ga_node *node = graph->nodes; node <= ga_graph_result(graph); node++)
        work += (double)node->shape.rows * (double)node->shape.cols;
    if (ctx->references->passes > 1) /* the graph has each step of a loop once */
        work = (work + (double)graph->count * STEP_WORK) * (double)ctx->references->passes;
    int32_t steps[STEPS_TRIED];
    const int count = ga_last_steps(graph, is_sum, steps, STEPS_TRIED);
    for (int i = 0; i < count && !finding->cause; i++) {
        term_search s = {ctx, finding, {GA_VALUES_ONLY, .step = steps[i]}, .is_over = false};
        for (const ga_node *node = graph->nodes; node <= ga_graph_result(graph); node++)
            if (ga_step_of(node) == steps[i])
                s.terms = s.high = ga_max(s.terms, ga_node_terms(graph, node));
        const double tries = (FEWEST_TRIES + WORK_ALLOWED / work) / (i + 1);
        GA_TRY(search_step(&s, (int)fmin(tries, 2 * MOST_GUESSES)));
    }
    return GA_OK;
}
