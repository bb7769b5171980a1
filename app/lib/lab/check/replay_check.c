/* Code that keeps its result while a sample of its inputs stays the same. New values everywhere, as
 * in timed launches, would not show that. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "lab/check/experiment.h"

#include <string.h>

enum { CHANGED_CELLS = 3, LEAST_CELLS = 16 };

/* A cell takes its neighbour's value, which keeps the range and the order. */
static ga_status change_cells(const ga_matrix *from, uint64_t key, ga_matrix **made,
                              ga_error *error)
{
    const size_t size = ga_dtype_size(from->dtype);
    GA_TRY(ga_matrix_create(from->rows, from->cols, from->dtype, from->cells, made, error));
    (*made)->pages = from->pages;
    for (int i = 0; i < CHANGED_CELLS; i++) {
        char *cell = (char *)(*made)->cells +
                     size * (size_t)(1 + ga_resampled(i, from->rows * from->cols - 2, key));
        memcpy(cell, cell + size, size);
    }
    return GA_OK;
}

static ga_status open_changed(const ga_experiment *e, ga_case *changed, ga_error *error)
{
    const ga_case *given = &e->given;
    ga_input_set values;
    ga_status status = ga_input_set_copy(given->inputs.items, given->inputs.count, &values, error);
    for (int32_t i = 0; i < given->plan->launch.buffer_count && status == GA_OK; i++) {
        const ga_matrix *start = given->starts[i];
        const int32_t input = given->plan->uses[i].input;
        ga_matrix *made = NULL;
        /* Whole numbers may be a permutation, or offsets. */
        if (start && start->rows * start->cols >= LEAST_CELLS &&
            ga_may_change_values(e, given, i) && ga_has_fractions(start))
            status = change_cells(start, ga_variation_key(e->inputs.seed, 0, input), &made, error);
        if (made)
            ga_input_set_replace(&values, input, made);
    }
    if (status == GA_OK)
        status = ga_case_open(e, &values, changed, error);
    ga_input_set_free(&values);
    return status;
}

enum { GIVEN, CHANGED, AFRESH, LAUNCHES };

/* It is only a replay if the code gives another result for the same cells when it starts afresh.
 * Otherwise it may rightly ignore them, as one half of a symmetric matrix. */
static ga_status find_replay(ga_experiment *e, const ga_case *changed, ga_launch_outcome *outcomes,
                             bool *replays, ga_error *error)
{
    ga_comparison *c = NULL;
    const ga_poisoning usual = {0};
    GA_TRY(ga_launch_case(e, &e->given, usual, NULL, &outcomes[GIVEN], error));
    GA_TRY(ga_launch_case(e, changed, usual, NULL, &outcomes[CHANGED], error));
    if (!ga_have_same_bits(&outcomes[GIVEN], &outcomes[CHANGED]))
        return GA_OK;
    GA_TRY(ga_judge_launch(e, changed, &outcomes[CHANGED], NULL, &c, error));
    const bool is_wrong = c->verdicts[1] == GA_WRONG;
    ga_comparison_free(c);
    if (!is_wrong)
        return GA_OK;
    ga_start_afresh(e);
    GA_TRY(ga_launch_case(e, changed, usual, NULL, &outcomes[AFRESH], error));
    *replays = !ga_have_same_bits(&outcomes[CHANGED], &outcomes[AFRESH]);
    return GA_OK;
}

ga_status ga_try_small_change(ga_experiment *e, ga_trial *given, int *launches, ga_error *error)
{
    ga_case changed = {0};
    ga_launch_outcome outcomes[LAUNCHES] = {0};
    bool replays = false;
    ga_status status = open_changed(e, &changed, error);
    if (status == GA_OK)
        status = find_replay(e, &changed, outcomes, &replays, error);
    for (int i = 0; i < LAUNCHES; i++) {
        *launches += outcomes[i].record != NULL;
        ga_outcome_free(&outcomes[i]);
    }
    ga_case_close(&changed);
    if (replays) {
        given->verdict = GA_WRONG;
        given->cause = GA_CAUSE_LATER_LAUNCH;
        GA_PRINT(given->sentence, "The kernel is wrong: it replays a stored result. A few cells of "
                                  "its inputs changed, and it gave the result for the old ones.");
    }
    /* The code or the expected result may refuse the changed cells. */
    return status == GA_BAD_INPUT || status == GA_DEVICE_FAILED ? GA_OK : status;
}
