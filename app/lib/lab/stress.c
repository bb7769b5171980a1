/* Odd and tiny shapes, and repeated launches. */
#include "core/matrix.h"
#include "lab/experiment.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHAPES = 32, LAUNCHES = 8, LAUNCHES_AS_GIVEN = 40, FEWEST_LAUNCHES = 3 };
#define LAUNCHING_MS 2000.0 /* at one shape */

typedef struct stress {
    ga_experiment *e;
    ga_trials *trials;
    ga_reshaper reshaper;

    int launches;
} stress;

static ga_status launch_repeatedly(stress *s, ga_experiment *e, int most, ga_trial *trial,
                                   ga_error *error)
{
    ga_comparison *known = NULL;
    ga_status status = GA_OK;
    const double start = ga_now_ms();
    for (int i = 0; i < most && status == GA_OK && trial->verdict != GA_WRONG; i++) {
        if (i >= FEWEST_LAUNCHES && ga_now_ms() - start > LAUNCHING_MS)
            break;
        const bool was_right = trial->verdict == GA_ROUNDING;
        status = ga_progress(e->observer, NULL, 0) ? ga_try_launch(e, &known, trial, error)
                                                   : ga_fail_cancelled(error);
        s->launches++;
        if (i > 0 && trial->verdict == GA_WRONG)
            GA_APPEND(trial->sentence,
                      " That was launch %d, and those before it were %s: look for a race.", i + 1,
                      was_right ? "right" : "not shown to be wrong");
    }
    ga_comparison_free(known);
    return status;
}

static ga_trial *begin_trial(stress *s, const ga_input *inputs)
{
    ga_trial *trial = ga_trials_add(s->trials);
    for (size_t i = 0; trial && i < s->reshaper.count; i++)
        GA_APPEND(trial->title, "%s%s %" PRId64 "×%" PRId64, i > 0 ? ", " : "", inputs[i].name,
                  inputs[i].matrix->rows, inputs[i].matrix->cols);
    if (trial && s->reshaper.count == 0)
        GA_APPEND(trial->title, "the one shape that it has");
    if (trial)
        GA_PRINT(s->e->progress->stage, "Trying %s", trial->title);
    return trial;
}

static bool has_digits_only(const char *text)
{
    return text && strpbrk(text, "0123456789") && !text[strspn(text, "0123456789x, ")];
}

/* A grid that is given in numbers is not meant for more than it covers now. */
static bool outgrows_grid(const ga_experiment *small, const ga_experiment *e)
{
    const ga_launch_shape *own = &e->plan->shape;
    const ga_launch_shape *shape = &small->plan->shape;
    return has_digits_only(e->spec.grid) && (shape->rows > own->rows || shape->cols > own->cols);
}

static ga_status try_inputs(stress *s, const ga_input *inputs, ga_error *error)
{
    ga_experiment small = *s->e;
    small.inputs.inputs = inputs;
    small.inputs.input_count = s->reshaper.count;
    small.plan = NULL;
    small.job = NULL;
    if (ga_job_check(&small.inputs, NULL, NULL) != GA_OK)
        return GA_OK;
    ga_error refusal;
    ga_status status = ga_experiment_plan(&small, &refusal);
    ga_trial *trial = NULL;
    if (status == GA_OK && outgrows_grid(&small, s->e)) {
        status = GA_OK;
    } else if (!(trial = begin_trial(s, inputs))) {
        status = ga_fail_memory(error, sizeof *trial);
    } else if (status != GA_OK) {
        trial->verdict = GA_WRONG;
        GA_APPEND(trial->sentence, "%s", refusal.message);
        status = GA_OK;
    } else if ((status = ga_job_create(&small.inputs, small.observer, &small.job, error)) ==
               GA_OK) {
        status = launch_repeatedly(s, &small, LAUNCHES, trial, error);
    }
    ga_kernel_plan_free(small.plan);
    ga_job_free(small.job);
    return status;
}

static ga_status try_sizes(stress *s, const int64_t sizes[GA_SIZE_VARIABLES], ga_error *error)
{
    ga_input inputs[GA_MOST_STRESSED] = {0};
    ga_status status = GA_OK;
    for (size_t i = 0; i < s->reshaper.count && status == GA_OK; i++) {
        ga_matrix *matrix = NULL;
        status = ga_reshape_input(&s->reshaper, i, sizes, &matrix, error);
        inputs[i] = (ga_input){s->reshaper.inputs[i].name, matrix};
    }
    if (status == GA_OK)
        status = try_inputs(s, inputs, error);
    for (size_t i = 0; i < s->reshaper.count; i++)
        ga_matrix_release((ga_matrix *)inputs[i].matrix);
    return status;
}

static int by_cells(const void *first, const void *second)
{
    const int64_t *a = first;
    const int64_t *b = second;
    const int64_t more = a[0] * a[1] * a[2] - b[0] * b[1] * b[2];
    return more != 0 ? (more > 0) - (more < 0) : memcmp(a, b, GA_SIZE_VARIABLES * sizeof *a);
}

static bool has_failed(const ga_trials *trials)
{
    return trials->count > 0 && trials->trials[trials->count - 1]->verdict == GA_WRONG;
}

static ga_status try_all(stress *s, ga_error *error)
{
    int64_t sizes[MOST_SHAPES][GA_SIZE_VARIABLES];
    size_t count = 0;
    while (count < MOST_SHAPES && ga_reshaper_sizes(&s->reshaper, count, sizes[count]))
        count++;
    qsort(sizes, count, sizeof *sizes, by_cells);
    for (size_t i = 0; i < count && !has_failed(s->trials); i++) {
        s->e->progress->fraction = (double)i / (double)(count + 1);
        if (i == 0 || by_cells(sizes[i], sizes[i - 1]) != 0)
            GA_TRY(try_sizes(s, sizes[i], error));
    }
    if (has_failed(s->trials))
        return GA_OK;
    ga_trial *trial = begin_trial(s, s->reshaper.inputs);
    return trial ? launch_repeatedly(s, s->e, LAUNCHES_AS_GIVEN, trial, error)
                 : ga_fail_memory(error, sizeof *trial);
}

/* It would not follow the shapes, and the kernel would get the blame. */
static ga_status refuse_fixed_sizes(const stress *s, ga_error *error)
{
    const ga_experiment *e = s->e;
    for (size_t i = 0; i < e->plan->binding_count; i++) {
        const char *value = e->plan->bindings[i]->value;
        const int64_t number = has_digits_only(value) ? strtoll(value, NULL, 10) : 0;
        const bool is_whole = ga_kernel_of(e->program->chosen)->types[i].kind != GA_TYPE_FLOATING;
        for (size_t j = 0; is_whole && number > 1 && j < s->reshaper.count; j++) {
            const ga_matrix *m = s->reshaper.inputs[j].matrix;
            if (number == m->rows || number == m->cols || number == m->rows * m->cols)
                return ga_fail(error, GA_BAD_INPUT,
                               "A stress changes the shapes, but %s stays %s. Bind it to a size, "
                               "such as %s_%s.",
                               e->program->chosen->parameters[i]->name, value,
                               s->reshaper.inputs[j].name,
                               number == m->cols   ? "cols"
                               : number == m->rows ? "rows"
                                                   : "n");
        }
    }
    return GA_OK;
}

void ga_describe_stress(ga_trials *trials, int launches)
{
    const ga_trial *varying = NULL;
    size_t right = 0;
    trials->verdict = GA_ROUNDING;
    for (size_t i = 0; i < trials->count; i++) {
        const ga_trial *trial = trials->trials[i];
        right += trial->verdict == GA_ROUNDING;
        if (!varying && trial->varies)
            varying = trial;
        if (ga_verdict_is_worse(trial->verdict, trials->verdict)) {
            trials->notable = trial;
            trials->verdict = trial->verdict;
        }
    }
    if (trials->notable && trials->verdict == GA_WRONG)
        GA_APPEND(trials->headline, "The smallest shape that fails is %s.", trials->notable->title);
    else if (trials->notable)
        GA_APPEND(trials->headline, "The result is %s for %s.", ga_verdict_name(trials->verdict),
                  trials->notable->title);
    else if (varying)
        GA_APPEND(trials->headline, "Every result is right, but they vary from run to run.");
    else
        GA_APPEND(trials->headline, "Every result is right, and the same from run to run.");
    if (trials->notable)
        GA_APPEND(trials->detail, "%s ", trials->notable->sentence);
    if (trials->notable && !has_failed(trials))
        GA_APPEND(trials->detail, "No shape is shown to be wrong, and %zu of %zu to be right. ",
                  right, trials->count);
    if (varying && !has_failed(trials) && varying->verdict != GA_ROUNDING)
        GA_APPEND(trials->detail, "The result varies from run to run for %s. ", varying->title);
    else if (varying && !has_failed(trials))
        GA_APPEND(
            trials->detail,
            "The last digits vary for %s, as they do when atomic additions come in any order. ",
            varying->title);
    GA_APPEND(trials->detail, "%zu shape%s tried, in %d launch%s.", trials->count,
              trials->count == 1 ? " was" : "s were", launches, launches == 1 ? "" : "es");
}

static ga_status run_stress(ga_experiment *e, ga_trials *trials, ga_error *error)
{
    stress s = {.e = e, .trials = trials};
    GA_TRY(ga_reshaper_create(e, &s.reshaper, error));
    GA_TRY(refuse_fixed_sizes(&s, error));
    GA_TRY(try_all(&s, error));
    ga_describe_stress(trials, s.launches);
    return GA_OK;
}

ga_status ga_kernel_stress(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                           const ga_observer *observer, ga_trials **trials, ga_error *error)
{
    return ga_run_trials(session, spec, job, observer, run_stress, trials, error);
}
