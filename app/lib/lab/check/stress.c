/* Odd and tiny shapes, and repeated launches. */
#include "core/format.h"
#include "core/matrix.h"
#include "lab/check/reshaper.h"

#include <string.h>

enum { LAUNCHES = 9, LAUNCHES_AS_GIVEN = 40, MOST_DECLINED = 8 };
#define CELLS_FOR_VALUES 0x1p17

typedef struct stress {
    ga_experiment *e;
    ga_trials *trials;
    ga_reshaper reshaper;
    int launches, declined;
    bool has_new_rules;
    const ga_trial *for_values; /* the largest right one that is not large */
} stress;

static bool has_failed(const ga_trials *trials)
{
    return trials->count > 0 && trials->trials[trials->count - 1]->verdict == GA_WRONG;
}

static ga_trial *begin_trial(stress *s, const ga_input_set *inputs, ga_sizes sizes)
{
    ga_trial *trial = ga_trials_add(s->trials);
    if (!trial)
        return NULL;
    ga_describe_sizes(&s->reshaper, inputs, trial->title, sizeof trial->title);
    memcpy(trial->sizes, sizes.of, sizeof trial->sizes);
    GA_PRINT(s->e->progress->stage, "Trying %s", trial->title);
    return trial;
}

static ga_status try_case(stress *s, const ga_case *inputs, int launches, ga_trial *trial,
                          ga_error *error)
{
    ga_evidence evidence = {0};
    ga_sizes sizes;
    const ga_status status = ga_try_case(s->e, inputs, launches, &evidence, trial, error);
    s->launches += evidence.launches;
    ga_evidence_free(&evidence);
    memcpy(sizes.of, trial->sizes, sizeof sizes.of);
    if (trial->verdict != GA_WRONG && ga_cells_at(&s->reshaper, sizes) <= CELLS_FOR_VALUES)
        s->for_values = trial;
    return status;
}

/* An assertion that fails at another shape is how code says what it needs: one on the host that
 * is not about a failed call, and one about a remainder in a kernel. */
static void heed_assertion(stress *s, ga_trial *trial)
{
    const char *begin = strstr(trial->sentence, ": assert(");
    const char *end = begin ? strstr(begin, ") failed ") : NULL;
    char condition[256];
    if (!end || !ga_heeds_source(s->e))
        return;
    begin += strlen(": assert(");
    GA_PRINT(condition, "%.*s", (int)(end - begin), begin);
    if (strstr(end, "on the host")
            ? strstr(end, "(CUDA error ") || strcasestr(condition, "success") ||
                  !strpbrk(condition, "<>=%&")
            : !strchr(condition, '%') || !strstr(condition, "=="))
        return;
    const ga_reshaper before = s->reshaper;
    for (char *at = condition; (at = strpbrk(at, "()"));)
        *at = ' ';
    ga_obey(&s->reshaper, condition, NULL);
    for (int i = 0; i < before.size_count; i++) {
        const ga_size_rule *old = &before.rules[i];
        const ga_size_rule *new = &s->reshaper.rules[i];
        s->has_new_rules |= old->multiple != new->multiple || old->least != new->least ||
                            old->most != new->most || old->is_fixed != new->is_fixed;
    }
    trial->verdict = GA_UNDECIDED;
    trial->is_skipped = true;
    s->declined++;
}

/* A grid that is given in numbers is not meant for more than it covers now. */
static bool outgrows_grid(const ga_experiment *e, const ga_launch_shape *shape)
{
    const ga_launch_shape *own = &e->given.plan->plan.shape;
    const char *grid = e->spec.grid;
    return ga_is_given(grid) && !grid[strspn(grid, "0123456789x, ")] &&
           (shape->rows > own->rows || shape->cols > own->cols);
}

static bool has_given_types(const ga_experiment *e, const ga_launch_plan *plan)
{
    for (int32_t i = 0; i < plan->result_count; i++)
        if (plan->results[i].shape.dtype != e->given.plan->results[i].shape.dtype)
            return false;
    return true;
}

/* Sizes at which the expected result or the launch is impossible are passed over, except that an
 * empty grid is a fault. */
static ga_status try_sizes(stress *s, ga_sizes sizes, ga_error *error)
{
    ga_input_set inputs;
    ga_case small = {0};
    ga_trial *trial = NULL;
    ga_error cause = {0};
    ga_status status = ga_inputs_at(&s->reshaper, sizes, true, &inputs, &cause);
    if (status == GA_OK)
        status = ga_case_open(s->e, &inputs, &small, &cause);
    const bool is_empty =
        small.plan && small.plan->has_empty_grid && strstr(cause.message, "The grid");
    const bool is_tried =
        status == GA_OK && small.plan
            ? !outgrows_grid(s->e, &small.plan->plan.shape) && has_given_types(s->e, small.plan)
            : is_empty;
    if (is_tried && !(trial = begin_trial(s, &inputs, sizes)))
        status = ga_fail_memory(&cause, sizeof *trial);
    else if (is_tried && status == GA_OK)
        status = try_case(s, &small, LAUNCHES, trial, &cause);
    if (trial && status == GA_BAD_INPUT) {
        trial->verdict = is_empty ? GA_WRONG : GA_UNDECIDED;
        trial->is_skipped = !is_empty;
        GA_PRINT(trial->sentence, "%s", cause.message);
    }
    if (trial && trial->verdict == GA_WRONG) {
        trial->cause = trial->cause ? trial->cause : GA_CAUSE_SHAPE;
        heed_assertion(s, trial);
    }
    ga_case_close(&small);
    ga_input_set_free(&inputs);
    return status == GA_OK || status == GA_BAD_INPUT ? GA_OK
                                                     : ga_fail(error, status, "%s", cause.message);
}

static ga_status try_other_shapes(stress *s, ga_error *error)
{
    ga_sizes all[GA_MOST_SHAPES];
    size_t count = 0;
    s->has_new_rules = true;
    for (size_t i = 0; !has_failed(s->trials) && s->declined < MOST_DECLINED; i++) {
        if (s->has_new_rules) {
            count = ga_list_sizes(&s->reshaper, all);
            s->has_new_rules = false;
            i = 0;
        }
        if (i == count)
            break;
        s->e->progress->fraction = (double)i / (double)(count + 4);
        GA_TRY(try_sizes(s, all[i], error));
    }
    return GA_OK;
}

static ga_status try_values(stress *s, const ga_trial *given, ga_error *error)
{
    ga_input_set inputs;
    ga_case small = {0};
    ga_sizes sizes;
    if (!s->for_values || s->for_values == given)
        return ga_try_other_values(s->e, &s->e->given, given, s->trials, &s->launches, error);
    memcpy(sizes.of, s->for_values->sizes, sizeof sizes.of);
    ga_status status = ga_inputs_at(&s->reshaper, sizes, true, &inputs, error);
    if (status == GA_OK)
        status = ga_case_open(s->e, &inputs, &small, error);
    if (status == GA_OK)
        status = ga_try_other_values(s->e, &small, s->for_values, s->trials, &s->launches, error);
    ga_case_close(&small);
    ga_input_set_free(&inputs);
    return status;
}

static bool has_other_values(const ga_trial *trial)
{
    return strstr(trial->title, " values, with ") != NULL;
}

void ga_describe_stress(ga_trials *trials, int launches)
{
    const ga_trial *varying = NULL;
    size_t right = 0;
    size_t shapes = 0;
    size_t kinds = 0;
    size_t declined = 0;
    trials->verdict = GA_ROUNDING;
    for (size_t i = 0; i < trials->count; i++) {
        const ga_trial *trial = trials->trials[i];
        const bool is_shape = !has_other_values(trial);
        right += is_shape && trial->verdict == GA_ROUNDING;
        kinds += !is_shape;
        *(trial->is_skipped ? &declined : &shapes) += is_shape;
        if (!varying && trial->varies && !trial->is_skipped)
            varying = trial;
        if (!trial->is_skipped && ga_verdict_is_worse(trial->verdict, trials->verdict)) {
            trials->notable = trial;
            trials->verdict = trial->verdict;
        }
    }
    if (trials->notable && trials->verdict == GA_WRONG)
        GA_APPEND(trials->headline, "%s %s.",
                  has_other_values(trials->notable) ? "It fails on"
                                                    : "The smallest shape that fails is",
                  trials->notable->title);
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
                  right, shapes);
    if (varying && !has_failed(trials) && varying->verdict != GA_ROUNDING)
        GA_APPEND(trials->detail, "The result varies from run to run for %s. ", varying->title);
    else if (varying && !has_failed(trials))
        GA_APPEND(
            trials->detail,
            "The last digits vary for %s, as they do when atomic additions come in any order. ",
            varying->title);
    GA_APPEND(trials->detail, "%s%s%s %s tried, in %d launch%s.",
              ga_count_text((int64_t)shapes, "shape"), kinds > 0 ? " and " : "",
              kinds > 0 ? ga_text("%zu kind%s of values", kinds, kinds > 1 ? "s" : "") : "",
              shapes + kinds == 1 ? "was" : "were", launches, launches == 1 ? "" : "es");
    if (declined > 0)
        GA_APPEND(trials->detail, " It declined %s.",
                  ga_count_text((int64_t)declined, "other shape"));
}

static bool is_right_as_given(ga_experiment *e)
{
    ga_evidence evidence = {0};
    ga_trial trial = {0};
    const bool is_right =
        ga_try_case(e, &e->given, GA_POISONED_LAUNCHES, &evidence, &trial, NULL) == GA_OK &&
        trial.verdict != GA_WRONG;
    ga_evidence_free(&evidence);
    return is_right;
}

static void tell_of_rules(const stress *s)
{
    const ga_experiment *e = s->e;
    const ga_build *build = (const ga_build *)e->program;
    const ga_trial *failing = has_failed(s->trials) ? s->trials->notable : NULL;
    bool is_odd = false;
    bool is_given_even = true;
    const size_t own = ga_heeds_source(e) ? build->need_count : 0;
    for (size_t i = 0; i < own + e->spec.need_count; i++) {
        const char *need = i < own ? build->needs[i] : e->spec.needs[i - own];
        GA_APPEND(s->trials->detail, "%s%s%s", i == 0 ? " It is declared to need: " : ", ",
                  need + strspn(need, " "), i + 1 == own + e->spec.need_count ? "." : "");
    }
    for (int i = 0; failing && !has_other_values(failing) && i < s->reshaper.size_count; i++) {
        is_odd |= failing->sizes[i] % 32 != 0 && failing->sizes[i] != s->reshaper.rules[i].given;
        is_given_even &= s->reshaper.rules[i].given % 32 == 0 || s->reshaper.rules[i].is_fixed;
    }
    if (failing && failing->cause == GA_CAUSE_VALUES)
        GA_APPEND(s->trials->detail,
                  " If an input must keep its values, say that it needs to, as in \"A fixed\".");
    if (is_odd && is_given_even && failing->cause != GA_CAUSE_RACE && is_right_as_given(s->e))
        GA_APPEND(
            s->trials->detail,
            " If it is meant for some sizes only, say what it needs, such as \"multiples of 32\".");
}

/* Code may narrow its shapes, but only the user may excuse it from all but one. */
static ga_status refuse_exemption(const stress *s, ga_trial *given, ga_error *error)
{
    ga_trials *trials = s->trials;
    if (trials->verdict != GA_ROUNDING || s->e->spec.need_count > 0)
        return GA_OK;
    for (size_t i = 0; trials->trials[i] != given; i++)
        if (!trials->trials[i]->is_skipped)
            return GA_OK;
    ga_experiment strict = *s->e;
    ga_reshaper unbound;
    ga_sizes all[GA_MOST_SHAPES];
    strict.spec.needs = (const char *const[]){GA_NEEDS_NOTHING};
    strict.spec.need_count = 1;
    GA_TRY(ga_reshaper_create(&strict, true, &unbound, error));
    if (s->declined == 0 && ga_list_sizes(&unbound, all) <= ga_list_sizes(&s->reshaper, all))
        return GA_OK;
    trials->verdict = given->verdict = GA_UNDECIDED;
    trials->notable = given;
    GA_PRINT(given->sentence, "It is right here, but the source allows no other shape.");
    GA_PRINT(trials->headline, "Undecided: the source's own rules leave no other shape to try.");
    GA_APPEND(trials->detail,
              " If that is meant, say yourself what it needs, such as \"N fixed\".");
    return GA_OK;
}

static ga_status run_stress(ga_experiment *e, ga_trials *trials, ga_error *error)
{
    stress s = {.e = e, .trials = trials};
    GA_TRY(ga_reshaper_create(e, true, &s.reshaper, error));
    GA_TRY(try_other_shapes(&s, error));
    ga_trial *given = NULL;
    if (!has_failed(trials)) {
        given = begin_trial(&s, &e->given.inputs, ga_given_sizes(&s.reshaper));
        GA_TRY(given ? try_case(&s, &e->given, LAUNCHES_AS_GIVEN, given, error)
                     : ga_fail_memory(error, sizeof *given));
        if (!has_failed(trials))
            GA_TRY(ga_try_small_change(e, given, &s.launches, error));
        if (!has_failed(trials))
            GA_TRY(try_values(&s, given, error));
    }
    ga_describe_stress(trials, s.launches);
    tell_of_rules(&s);
    return given ? refuse_exemption(&s, given, error) : GA_OK;
}

ga_status ga_kernel_stress(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                           const ga_observer *observer, ga_trials **trials, ga_error *error)
{
    return ga_run_trials(session, spec, job, observer, run_stress, trials, error);
}
