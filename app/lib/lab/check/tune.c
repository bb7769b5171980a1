/* Judging and ranking every combination of some defines' values. */
#include "core/format.h"
#include "lab/check/experiment.h"

#include <string.h>

enum { MOST_TUNINGS = 16, MOST_CANDIDATES = 4096, DEFINE_SIZE = 2 * GA_NAME_SIZE };
#define MEASURE_SHARE 0.5 /* of a comparison's budget, since there are many */

typedef struct tuner {
    ga_session *session;
    ga_kernel_spec spec;
    const ga_job_spec *job;
    ga_relay progress;
    size_t counts[MOST_TUNINGS];
    char chosen[MOST_TUNINGS][DEFINE_SIZE];
    const char **defines; /* the spec's own, then those */
    ga_evidence known;
} tuner;

static ga_status count_candidates(tuner *t, size_t *count, ga_error *error)
{
    *count = 1;
    if (t->spec.tuning_count == 0 || t->spec.tuning_count > MOST_TUNINGS)
        return ga_fail(error, GA_BAD_INPUT, "A tuning takes from 1 to %d names, as in TILE=16,32.",
                       MOST_TUNINGS);
    for (size_t i = 0; i < t->spec.tuning_count; i++) {
        const char *text = t->spec.tunings[i];
        const char *at = strchr(text, '=');
        for (; at && at[1] && at[1] != ','; at = strchr(at + 1, ','))
            t->counts[i]++;
        if (at || t->counts[i] == 0 || strpbrk(text, " \t"))
            return ga_fail(error, GA_BAD_INPUT, "'%s' is not NAME=V1,V2 without blanks.", text);
        if ((*count *= t->counts[i]) > MOST_CANDIDATES)
            return ga_fail(error, GA_BAD_INPUT, "A tuning can have at most %d candidates.",
                           MOST_CANDIDATES);
    }
    return GA_OK;
}

static void choose(tuner *t, size_t candidate, ga_trial *trial)
{
    for (size_t i = t->spec.tuning_count; i-- > 0; candidate /= t->counts[i]) {
        const char *text = t->spec.tunings[i];
        const char *value = strchr(text, '=') + 1;
        const int length = (int)(value - text);
        for (size_t skipped = candidate % t->counts[i]; skipped > 0; skipped--)
            value = strchr(value, ',') + 1;
        GA_PRINT(t->chosen[i], "%.*s%.*s", length, text, (int)strcspn(value, ","), value);
    }
    for (size_t i = 0; i < t->spec.tuning_count; i++)
        GA_APPEND(trial->title, "%s%s", i > 0 ? " " : "", t->chosen[i]);
}

/* A misspelt name would give the same candidate again and again. */
static ga_status check_names(const tuner *t, const ga_build *build, ga_error *error)
{
    const ga_kernel_spec *spec = &t->spec;
    for (size_t i = 0; i < spec->tuning_count; i++) {
        const char *name = ga_text("%.*s", (int)strcspn(t->chosen[i], "="), t->chosen[i]);
        const char *const texts[] = {spec->function, spec->entry, spec->block, spec->grid,
                                     spec->shared};
        bool is_used = build->has_unsent_files || (ga_is_block_name(name) && !build->launcher);
        for (size_t k = 0; k < GA_COUNT(texts); k++)
            is_used |= ga_text_mentions(texts[k], name);
        for (size_t k = 0; k < spec->argument_count; k++)
            is_used |= ga_text_mentions(spec->arguments[k], name);
        for (size_t k = 0; k < build->file_count && !ga_is_block_name(name); k++)
            is_used |= ga_text_mentions(build->files[k]->text, name);
        if (!is_used)
            return ga_fail(error, GA_BAD_INPUT,
                           "Nothing in %s or its launch uses %s, so it cannot be tuned.",
                           build->file_name, name);
    }
    return GA_OK;
}

static ga_status try_candidate(tuner *t, ga_trial *trial, ga_error *error)
{
    ga_experiment e;
    ga_error cause;
    ga_status status =
        ga_experiment_open(t->session, &t->spec, t->job, &t->progress.observer, &e, &cause);
    /* What keeps the set-up from being finished is the same for every candidate. */
    bool is_skipped = status == GA_BAD_INPUT && e.given.plan && !e.given.plan->plan.next_step[0];
    if (e.program && check_names(t, (const ga_build *)e.program, &cause) != GA_OK) {
        status = GA_BAD_INPUT;
        is_skipped = false;
    } else if (status == GA_OK && !ga_experiment_has_result(&e)) {
        status = ga_fail(&cause, GA_BAD_INPUT, "This needs an expected result.");
    } else if (status == GA_OK) {
        status = ga_try_and_time(&e, true, &t->known, trial, &cause);
        is_skipped = status == GA_BAD_INPUT || status == GA_NO_MEMORY;
    }
    ga_experiment_close(&e);
    if (is_skipped) {
        trial->is_skipped = true;
        trial->verdict = GA_UNDECIDED;
        GA_PRINT(trial->sentence, "%s", cause.message);
    }
    return status == GA_OK || is_skipped ? GA_OK : ga_fail(error, status, "%s", cause.message);
}

static void rank(ga_trials *trials)
{
    ga_trial **all = trials->trials;
    for (size_t i = 0; i < trials->count; i++) {
        for (size_t k = 0; k < trials->count && all[i]->verdict == GA_ROUNDING; k++)
            all[i]->rank += all[k]->verdict == GA_ROUNDING &&
                            (all[k]->kernel.median < all[i]->kernel.median ||
                             (all[k]->kernel.median == all[i]->kernel.median && k <= i));
        trials->notable = all[i]->rank == 1 ? all[i] : trials->notable;
    }
    for (size_t i = 0; i < trials->count && trials->notable; i++)
        if (all[i]->rank > 0)
            all[i]->slowdown = all[i]->kernel.median / trials->notable->kernel.median;
}

static ga_status describe(ga_trials *trials, ga_error *error)
{
    const ga_trial *best = trials->notable;
    const ga_trial *failing = NULL;
    int64_t right = 0;
    int64_t skipped = 0;
    double slowest = 1;
    for (size_t i = 0; i < trials->count; i++) {
        const ga_trial *trial = trials->trials[i];
        right += trial->rank > 0;
        skipped += trial->is_skipped;
        slowest = trial->slowdown > slowest ? trial->slowdown : slowest;
        failing = !failing && !trial->rank && !trial->is_skipped ? trial : failing;
    }
    if (trials->count == 0)
        return ga_fail(error, GA_BAD_INPUT, "There is no candidate to try.");
    if (!best && !failing)
        return ga_fail(error, GA_BAD_INPUT, "No candidate can be run. With %s: %s",
                       trials->trials[0]->title, trials->trials[0]->sentence);
    trials->verdict = best ? GA_ROUNDING : failing->verdict;
    if (best)
        GA_APPEND(trials->headline, "The fastest right candidate is %s: %s.", best->title,
                  ga_ms_text(best->kernel.median));
    else
        GA_APPEND(trials->headline, "No candidate is right.");
    GA_APPEND(trials->detail, "%s of %s %s right", ga_count_text(right, NULL),
              ga_count_text((int64_t)trials->count, "candidate"), right == 1 ? "is" : "are");
    if (right > 1)
        GA_APPEND(trials->detail, ", and the slowest of those takes %s× as long",
                  ga_figure_text(slowest));
    GA_APPEND(trials->detail, ".");
    if (skipped > 0)
        GA_APPEND(trials->detail, " %s could not be compiled or launched.",
                  ga_count_text(skipped, NULL));
    if (failing)
        GA_APPEND(trials->detail, " With %s: %s", failing->title, failing->sentence);
    return GA_OK;
}

static ga_status tune(tuner *t, ga_trials *trials, ga_error *error)
{
    ga_kernel_spec *spec = &t->spec;
    size_t count = 0;
    GA_TRY(count_candidates(t, &count, error));
    GA_TRY(ga_allocate(t->defines, spec->define_count + spec->tuning_count, error));
    for (size_t i = 0; i < spec->define_count + spec->tuning_count; i++)
        t->defines[i] =
            i < spec->define_count ? spec->defines[i] : t->chosen[i - spec->define_count];
    spec->defines = t->defines;
    spec->define_count += spec->tuning_count;
    spec->measure_ms = spec->measure_ms > 0 ? spec->measure_ms * MEASURE_SHARE : 1;
    spec->print = NULL;
    for (size_t i = 0; i < count; i++) {
        ga_trial *trial = ga_trials_add(trials);
        if (!trial)
            return ga_fail_memory(error, sizeof *trial);
        choose(t, i, trial);
        GA_PRINT(t->progress.stage, "Trying %s", trial->title);
        t->progress.fraction = (double)i / (double)count;
        if (!ga_progress(&t->progress.observer, NULL, 0))
            return ga_fail_cancelled(error);
        GA_TRY(try_candidate(t, trial, error));
    }
    rank(trials);
    return describe(trials, error);
}

ga_status ga_kernel_tune(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                         const ga_observer *observer, ga_trials **trials, ga_error *error)
{
    tuner t = {.session = session, .spec = GA_KERNEL_SPEC_INIT, .job = job};
    ga_options_copy(&t.spec, spec);
    ga_relay_start(&t.progress, observer, GA_NO_NOTES);
    GA_TRY(ga_allocate(*trials, 1, error));
    const ga_status status = tune(&t, *trials, error);
    ga_evidence_free(&t.known);
    free(t.defines);
    if (status != GA_OK) {
        ga_trials_free(*trials);
        *trials = NULL;
    }
    return status;
}
