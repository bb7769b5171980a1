/* Trying block shapes. */
#include "core/format.h"
#include "lab/check/experiment.h"
#include "lab/plan/occupancy.h"

#include <math.h>
#include <string.h>

enum { FEWEST_THREADS = 16, MOST_SHAPES = 66 };
#define MEASURE_SHARE 0.5 /* of a comparison's budget, since there are many */

static int list_blocks(const ga_experiment *e, int32_t blocks[MOST_SHAPES][2])
{
    memcpy(blocks[0], e->given.plan->plan.shape.block, sizeof blocks[0]);
    if (!ga_kernel_of(e->program->chosen)->reads_block_size)
        return 1;
    int count = 0;
    for (int32_t y = 1; y <= (e->given.plan->plan.shape.is_linear ? 1 : GA_MAX_BLOCK_THREADS);
         y *= 2) {
        for (int32_t x = 1; x * y <= e->program->chosen->max_threads; x *= 2) {
            blocks[count][0] = x;
            blocks[count][1] = y;
            count += x * y >= FEWEST_THREADS;
        }
    }
    return count;
}

/* A block that the plan refuses is left out. */
static ga_status try_block(ga_experiment *e, ga_evidence *known, ga_trials *trials, ga_error *error)
{
    ga_launch_plan *plan = NULL;
    GA_TRY(ga_experiment_plan(e, &e->given.inputs, e->given.run, &plan, error));
    if (plan->plan.problem[0]) {
        free(plan);
        return GA_OK;
    }
    free(e->given.plan);
    e->given.plan = plan;
    ga_trial *trial = ga_trials_add(trials);
    if (!trial)
        return ga_fail_memory(error, sizeof *trial);
    GA_APPEND(trial->title, "%d×%d", e->spec.block_x, e->spec.block_y);
    e->has_launched = false;
    GA_TRY(ga_try_and_time(e, false, known, trial, error));
    trial->varies = false; /* another block may well round differently */
    if (trial->verdict != GA_WRONG &&
        (!trials->notable || trial->kernel.median < trials->notable->kernel.median))
        trials->notable = trial;
    return GA_OK;
}

static void describe(const ga_launch_shape *own, ga_trials *trials)
{
    const ga_trial *best = trials->notable;
    const ga_trial *slowest = best;
    const ga_trial *first_wrong = NULL;
    size_t wrong = 0;
    for (size_t i = 0; i < trials->count; i++) {
        ga_trial *trial = trials->trials[i];
        if (trial->verdict == GA_WRONG || !best) {
            first_wrong = wrong++ == 0 ? trial : first_wrong;
            continue;
        }
        trial->slowdown = trial->kernel.median / best->kernel.median;
        slowest = trial->slowdown > slowest->slowdown ? trial : slowest;
        if (trial != best && memcmp(trial->shape.block, own->block, sizeof own->block) == 0)
            GA_APPEND(trials->detail, "The present %s takes %s× as long. ", trial->title,
                      ga_figure_text(trial->slowdown));
    }
    trials->verdict = best ? best->verdict : GA_WRONG;
    if (best)
        GA_APPEND(trials->headline, "A block of %s is the fastest: %s.", best->title,
                  ga_ms_text(best->kernel.median));
    else
        GA_APPEND(trials->headline, "No block gives the right result.");
    if (best && best->verdict != GA_ROUNDING)
        GA_APPEND(trials->headline, " Its result is %s.", ga_verdict_name(best->verdict));
    if (slowest != best)
        GA_APPEND(trials->detail, "The slowest, %s, takes %s× as long. ", slowest->title,
                  ga_figure_text(slowest->slowdown));
    if (first_wrong)
        GA_APPEND(trials->detail,
                  "%zu of %zu blocks give a wrong result, and are not timed. With %s: %s", wrong,
                  trials->count, first_wrong->title, first_wrong->sentence);
    else
        GA_APPEND(trials->detail, "No result of the %zu blocks is wrong.", trials->count);
}

static ga_status search(ga_experiment *e, ga_trials *trials, ga_error *error)
{
    const ga_launch_shape own = e->given.plan->plan.shape;
    int32_t blocks[MOST_SHAPES][2];
    if (e->program->has_host_code)
        return ga_fail(error, GA_BAD_INPUT,
                       "A launcher chooses its own block. Tune the constant that sets it.");
    const int count = list_blocks(e, blocks);

    e->spec.measure_ms = e->spec.measure_ms > 0 ? e->spec.measure_ms * MEASURE_SHARE : 1;
    e->spec.block = NULL;
    ga_evidence known = {0};
    ga_status status = GA_OK;
    for (int i = 0; i < count && status == GA_OK; i++) {
        e->spec.block_x = blocks[i][0];
        e->spec.block_y = blocks[i][1];
        GA_PRINT(e->progress->stage, "Trying %d×%d", blocks[i][0], blocks[i][1]);
        e->progress->fraction = (double)i / count;
        if (!ga_progress(e->observer, NULL, 0))
            status = ga_fail_cancelled(error);
        else
            status = try_block(e, &known, trials, error);
    }

    ga_evidence_free(&known);
    if (status == GA_OK)
        describe(&own, trials);
    if (!ga_kernel_of(e->program->chosen)->reads_block_size && trials->notable)
        GA_PRINT(trials->detail,
                 "The kernel never reads blockDim, so it is written for one block, and no other "
                 "was tried.");
    return status;
}

ga_status ga_kernel_try_blocks(ga_session *session, const ga_kernel_spec *spec,
                               const ga_job_spec *job, const ga_observer *observer,
                               ga_trials **trials, ga_error *error)
{
    return ga_run_trials(session, spec, job, observer, search, trials, error);
}

double ga_slowdown_end(const ga_trials *trials)
{
    double end = 2;
    for (size_t i = 0; i < trials->count; i++)
        end = fmax(end, trials->trials[i]->slowdown);
    return end;
}

/* The fastest is the brightest. */
uint32_t ga_slowdown_colour(double slowdown, double end)
{
    const ga_summary scale = {.min = -log(end), .max = 0, .finite = 1};
    return ga_summary_colour(scale, -log(slowdown));
}
