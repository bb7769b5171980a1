/* The sizes and the types of a sweep. */
#include "core/dtype.h"
#include "core/error.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <string.h>

enum { USUAL_FROM = 16, USUAL_TO = 8192, USUAL_CELLS = USUAL_TO * USUAL_TO };
#define MOST_N (INT64_C(1) << GA_MAX_DOUBLINGS)

static bool holds(const ga_family *family, ga_sweep_case instance, ga_error *error)
{
    ga_outline outline;
    return ga_family_outline(family, instance, &outline, error) == GA_OK;
}

/* So that fft(rand(n,1)) goes on to millions, and resize(A,4*n,4*n) stops early. */
static int64_t usual_end(const ga_family *family)
{
    for (int64_t n = USUAL_CELLS; n >= USUAL_FROM; n /= 2) {
        ga_outline outline;
        if (ga_family_outline(family, (ga_sweep_case){n, GA_DTYPE_AUTO}, &outline, NULL) == GA_OK &&
            outline.most_cells <= USUAL_CELLS)
            return n;
    }
    return USUAL_TO;
}

/* Within a doubling the steps are even, which keeps sizes round: 1024, 1280, 1536, 1792, 2048. */
static ga_status plan_sizes(ga_sweep_store *store, ga_error *error)
{
    const ga_sweep_spec *spec = &store->spec;
    const int64_t to = spec->to ? spec->to : ga_max(usual_end(&store->family), spec->from);
    const int64_t from = spec->from ? spec->from : ga_min(USUAL_FROM, to);
    if (from < 1 || to < from || to > MOST_N)
        return ga_fail(error, GA_BAD_INPUT,
                       "The sizes cannot go from %" PRId64 " to %" PRId64
                       ". They rise, from at least 1 to at most %" PRId64 ".",
                       from, to, MOST_N);
    if (spec->steps < 1 || spec->steps > GA_MAX_STEPS)
        return ga_fail(error, GA_BAD_INPUT, "A doubling has from 1 to %d steps, not %d.",
                       GA_MAX_STEPS, spec->steps);
    size_t count = 0;
    for (int64_t start = from; start < to; start *= 2) {
        for (int step = 0; step < spec->steps; step++) {
            const int64_t n = start + start * step / spec->steps;
            if (n < to && (count == 0 || n > store->sizes[count - 1]))
                store->sizes[count++] = n;
        }
    }
    store->sizes[count++] = to;
    store->sweep.size_count = count;
    return GA_OK;
}

static int64_t first_size_that_holds(const ga_sweep_store *store, ga_dtype dtype)
{
    for (size_t i = 0; i < store->sweep.size_count; i++)
        if (holds(&store->family, (ga_sweep_case){store->sizes[i], dtype}, NULL))
            return store->sizes[i];
    return 0;
}

int64_t ga_sweep_trial_size(const ga_sweep_store *store, ga_dtype dtype)
{
    const int64_t first = first_size_that_holds(store, dtype);
    for (int64_t n = USUAL_FROM; n < first; n *= 2)
        if (holds(&store->family, (ga_sweep_case){n, dtype}, NULL))
            return n;
    return first;
}

/* Gives the fault at the largest size, and names that size if the fault depends on it. */
static void explain_refusal(const ga_sweep_store *store, ga_dtype dtype, ga_error *error)
{
    const int64_t last = store->sizes[store->sweep.size_count - 1];
    ga_error other = {0};
    holds(&store->family, (ga_sweep_case){2 * last, dtype}, &other);
    holds(&store->family, (ga_sweep_case){last, dtype}, error);
    if (strcmp(other.message, error->message) != 0)
        GA_APPEND(error->message,
                  " That is at %s = %" PRId64 ", and no other size of the sweep works.",
                  store->sweep.size_name, last);
}

static ga_dtype implied_dtype(const ga_sweep_store *store)
{
    const ga_input *like = store->spec.like;
    for (int32_t name = 0; name < store->family.name_count; name++)
        for (size_t i = 0; i < store->spec.like_count; i++)
            if (like[i].name && like[i].matrix &&
                strcmp(like[i].name, store->family.names[name]) == 0)
                return ga_matrix_dtype(like[i].matrix);
    return GA_DTYPE_AUTO;
}

static ga_status plan_types(ga_sweep_store *store, const ga_observer *observer, ga_error *error)
{
    const ga_dtype implied = implied_dtype(store);
    const ga_dtype *wanted = store->spec.dtype_count ? store->spec.dtypes : &implied;
    ga_error refusals[GA_DTYPE_COUNT] = {0};
    unsigned seen = 0;
    for (size_t i = 0; i < store->spec.dtype_count || i == 0; i++) {
        const ga_dtype dtype = wanted[i];
        if (dtype != GA_DTYPE_AUTO && !ga_dtype_is_valid(dtype))
            return ga_fail(error, GA_BAD_INPUT, "%d is not a cell type.", (int)dtype);
        if (dtype == GA_LOGICAL)
            return ga_fail(error, GA_BAD_INPUT,
                           "Nothing is computed in logical. Choose a type of numbers.");
        if (seen & 1U << dtype)
            continue;
        seen |= 1U << dtype;
        if (first_size_that_holds(store, dtype))
            store->dtypes[store->dtype_count++] = dtype;
        else
            explain_refusal(store, dtype, &refusals[dtype]);
    }
    if (store->dtype_count == 0) {
        if (error)
            *error = refusals[wanted[0]];
        return refusals[wanted[0]].status;
    }
    for (int dtype = 0; dtype < GA_DTYPE_COUNT; dtype++)
        if (refusals[dtype].status != GA_OK)
            ga_note(observer, "%s is left out. %s", ga_dtype_name((ga_dtype)dtype),
                    refusals[dtype].message);
    return GA_OK;
}

static void describe_subject(ga_sweep_store *store)
{
    const int32_t count = store->family.name_count;
    const ga_dtype dtype = ga_case_shape((ga_sweep_case){1, store->dtypes[0]}).dtype;
    const bool names_type = store->dtype_count == 1 && (count > 0 || store->dtypes[0]);
    char *text = store->sweep.subject;
    const size_t size = sizeof store->sweep.subject;
    for (int32_t i = 0; i < count; i++)
        ga_append(text, size, "%s%s",
                  i == 0          ? ""
                  : i + 1 < count ? ", "
                                  : " and ",
                  store->family.names[i]);
    const char *name = store->sweep.size_name;
    if (count > 0)
        ga_append(text, size, " %s random %s×%s", count == 1 ? "is a" : "are", name, name);
    else if (store->family.is_script)
        ga_append(text, size, "The script is given each value of %s, and makes its own", name);
    else
        ga_append(text, size, "The expression makes its own");
    ga_append(text, size, " %s%s%s.", names_type ? ga_dtype_name(dtype) : "", names_type ? " " : "",
              count == 1 ? "matrix" : "matrices");
}

ga_status ga_sweep_plan(const ga_sweep_spec *spec, const ga_observer *observer,
                        ga_sweep_store *store, ga_error *error)
{
    store->spec = (ga_sweep_spec)GA_SWEEP_SPEC_INIT;
    ga_options_copy(&store->spec, spec);
    store->sweep.sizes = store->sizes;
    store->sweep.series = store->series;
    store->sweep.curves = store->curve_pointers;
    GA_TRY(ga_family_read(&store->spec, &store->family, error));
    GA_PRINT(store->sweep.size_name, "%s", store->family.size_name);
    store->sweep.expression = strdup(store->spec.expression);
    if (!store->sweep.expression)
        return ga_fail_memory(error, strlen(store->spec.expression));
    if (store->spec.memory < 0 || !(store->spec.measure_ms >= 0) || !(store->spec.limit_ms >= 0))
        return ga_fail(error, GA_BAD_INPUT, "A budget of memory or time cannot be negative.");
    GA_TRY(plan_sizes(store, error));
    GA_TRY(plan_types(store, observer, error));
    const bool grows = store->family.name_count > 0 || store->family.uses_size;
    if (!grows && (store->family.is_script || store->spec.size_name))
        return ga_fail(error, GA_BAD_INPUT,
                       "Nothing here grows with %s. The sweep varies a scalar that is never "
                       "assigned, or is first assigned outside any block, as in %s = 100. To "
                       "name another, use --vary.",
                       store->sweep.size_name, store->sweep.size_name);
    if (!grows)
        return ga_fail(error, GA_BAD_INPUT,
                       "Nothing in this expression grows. Name a matrix, as in A * B, or use the "
                       "size, as in fft(rand(n,1)).");
    describe_subject(store);
    return GA_OK;
}
