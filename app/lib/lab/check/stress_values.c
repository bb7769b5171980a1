/* Other kinds of values, on which code fails that is right for numbers near zero. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "lab/check/experiment.h"

#include <math.h>
#include <string.h>

/* A cell becomes offset + factor · x, where x is the cell over the root mean square of all. Both
 * are in units at which exp overflows float32, or else float64. Sorted cells stay sorted. */
typedef struct value_kind {
    const char *name;
    double offset, factor;
    bool is_below;      /* x is counted from the largest cell */
    int levels;         /* that x is rounded to, per unit; 0 for any */
    bool is_of_numbers; /* only the single numbers change, such as a factor alpha */
} value_kind;

static const value_kind kinds[] = {{"large", .factor = 2},
                                   {"negative", .offset = -2, .factor = 0.25, .is_below = true},
                                   {"offset", .offset = 4, .factor = 0.01},
                                   {"tiny", .factor = 1e-5},
                                   {"repeated", .factor = 0.01, .levels = 1},
                                   {"other scalar", .is_of_numbers = true}};

static double unit_for(ga_dtype dtype)
{
    return ga_computes_in_single(dtype) ? 100 : 800;
}

static bool is_whole(const ga_matrix *m, double *root_mean_square, double *largest)
{
    const int64_t count = m->rows * m->cols;
    bool has_fractions = false;
    double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const ga_scalar cell = ga_cell_load(m->cells, m->dtype, i);
        has_fractions |= cell.re != trunc(cell.re);
        squares += isfinite(cell.re) ? cell.re * cell.re : 0;
        *largest = isfinite(cell.re) ? fmax(*largest, cell.re) : *largest;
    }
    *root_mean_square = sqrt(squares / (double)count);
    return !has_fractions;
}

/* Whole numbers may be indices, counts or masks, so `*made` stays NULL for those. */
static ga_status change_values(const ga_matrix *from, const value_kind *kind, ga_matrix **made,
                               ga_error *error)
{
    const double unit = unit_for(from->dtype);
    double scale = 0;
    double largest = -INFINITY;
    if (ga_dtype_is_integer(from->dtype) || is_whole(from, &scale, &largest) ||
        !(scale > 0 && isfinite(scale)))
        return GA_OK;
    GA_TRY(ga_matrix_create(from->rows, from->cols, from->dtype, NULL, made, error));
    (*made)->pages = from->pages;
    for (int64_t i = 0; i < from->rows * from->cols; i++) {
        const ga_scalar cell = ga_cell_load(from->cells, from->dtype, i);
        const double x = (cell.re - (kind->is_below ? largest : 0)) / scale;
        const double level = kind->levels > 0 ? round(x * kind->levels) / kind->levels + 0.0 : x;
        ga_cell_store((*made)->cells, from->dtype, i,
                      (ga_scalar){unit * (kind->offset + kind->factor * level),
                                  unit * kind->factor * cell.im / scale});
    }
    return GA_OK;
}

/* An expected result that overflows as it is written excuses no kernel that does. */
static bool overflows(const ga_comparison *c)
{
    const ga_matrix *result = c->runs[1]->result;
    const double moderate = sqrt(ga_type(result->dtype)->largest);
    if (!ga_matrix_has_shape(c->allowed, (ga_shape){result->rows, result->cols, GA_FLOAT64}))
        return false;
    for (int64_t i = 0; i < result->rows * result->cols; i++)
        if (!isfinite(ga_cell_load(result->cells, result->dtype, i).re) &&
            fabs(ga_cell_load(c->reference->cells, c->reference->dtype, i).re) < moderate)
            return true;
    return false;
}

static void settle(const ga_comparison *c, ga_trial *trial)
{
    const bool is_labs = trial->cause == GA_CAUSE_OUT_OF_BOUNDS || trial->cause == GA_CAUSE_RACE;
    if (c && !is_labs && (trial->verdict == GA_WRONG || c->cause == GA_CAUSE_OVERFLOW) &&
        overflows(c)) {
        trial->verdict = GA_WRONG;
        trial->cause = GA_CAUSE_OVERFLOW;
        GA_PRINT(trial->sentence,
                 "The kernel gives NaN or Inf where the right result is a moderate number. Does a "
                 "step overflow or vanish, as exp does unless the maximum is subtracted first?");
    } else if (trial->verdict == GA_WRONG) {
        trial->cause = is_labs ? trial->cause : GA_CAUSE_VALUES;
    } else {
        trial->is_skipped = trial->verdict != GA_ROUNDING;
    }
}

/* Those of the parameters in floating point. None, if the expected result ignores one, which may
 * have been made from another. */
static ga_status change_numbers(const ga_experiment *e, const ga_case *inputs, ga_input_set *values,
                                bool *has_changed, ga_error *error)
{
    const ga_kernel *kernel = ga_kernel_of(e->program->chosen);
    const ga_kernel_plan *plan = &inputs->plan->plan;
    for (size_t i = 0; i < plan->binding_count; i++) {
        const char *name = plan->bindings[i]->value;
        const int32_t input = ga_input_index(&e->inputs, name, strlen(name));
        if (kernel->parameters[i].is_pointer || kernel->types[i].kind != GA_TYPE_FLOATING ||
            input == GA_NONE || ga_is_declared_fixed(&e->spec, name))
            continue;
        *has_changed = ga_text_mentions(e->inputs.expression, name);
        if (!*has_changed)
            return GA_OK;
        const ga_matrix *old = inputs->inputs.items[input].matrix;
        const double value = ga_cell_load(old->cells, old->dtype, 0).re;
        ga_matrix *made = NULL;
        GA_TRY(ga_matrix_create(1, 1, old->dtype, NULL, &made, error));
        ga_cell_store(made->cells, made->dtype, 0, (ga_scalar){value == 0 ? 0.5 : 0.75 * value, 0});
        ga_input_set_replace(values, input, made);
    }
    return GA_OK;
}

static ga_status make_case(const ga_experiment *e, const ga_case *inputs, const value_kind *kind,
                           ga_case *made, ga_error *error)
{
    ga_input_set values;
    bool has_changed = false;
    ga_status status =
        ga_input_set_copy(inputs->inputs.items, inputs->inputs.count, &values, error);
    if (status == GA_OK && kind->is_of_numbers)
        status = change_numbers(e, inputs, &values, &has_changed, error);
    for (int32_t i = 0; i < inputs->plan->launch.buffer_count && status == GA_OK; i++) {
        ga_matrix *changed = NULL;
        if (!kind->is_of_numbers && inputs->starts[i] && ga_may_change_values(e, inputs, i))
            status = change_values(inputs->starts[i], kind, &changed, error);
        if (changed)
            ga_input_set_replace(&values, inputs->plan->uses[i].input, changed);
        has_changed |= changed != NULL;
    }
    if (status == GA_OK)
        status = has_changed ? ga_case_open(e, &values, made, error) : GA_BAD_INPUT;
    ga_input_set_free(&values);
    return status;
}

/* Values for which the expected result is complex, or an error, are passed over. */
ga_status ga_try_other_values(ga_experiment *e, const ga_case *inputs, const ga_trial *shape,
                              ga_trials *trials, int *launches, ga_error *error)
{
    ga_trial *trial = NULL;
    for (size_t i = 0; i < GA_COUNT(kinds) && !(trial && trial->verdict == GA_WRONG); i++) {
        ga_case other = {0};
        ga_evidence evidence = {0};
        ga_status status = make_case(e, inputs, &kinds[i], &other, error);
        if (status == GA_OK && !(trial = ga_trials_add(trials)))
            status = ga_fail_memory(error, sizeof *trial);
        if (status == GA_OK) {
            GA_PRINT(trial->title, "%s values, with %s", kinds[i].name, shape->title);
            GA_PRINT(e->progress->stage, "Trying %s values", kinds[i].name);
            memcpy(trial->sizes, shape->sizes, sizeof trial->sizes);
            status = ga_try_case(e, &other, 1, &evidence, trial, error);
            if (status != GA_OK)
                trial->verdict = GA_UNDECIDED;
            settle(evidence.comparison, trial);
        }
        *launches += evidence.launches;
        ga_evidence_free(&evidence);
        ga_case_close(&other);
        if (status != GA_OK && status != GA_BAD_INPUT)
            return status;
    }
    return GA_OK;
}
