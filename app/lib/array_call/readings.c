/* Where NumPy's habits and MATLAB's rules part, the same call can be read in two ways. The other
 * way is never taken silently. It is tried after a failure, and named if it mends that. */
#include "array_call/call.h"
#include "core/matrix.h"

#include <string.h>

/* Each reading that is tried costs as much as the verdict did. */
enum { MOST_CELLS = 1 << 24 };

static bool is_list(const ga_array_call *call, const ga_array_entry *entry)
{
    bool meets_matrix = false; /* among lists alone, rows give the same values */
    for (size_t i = 0; i < call->attempt.count; i++)
        meets_matrix |= call->attempt.entries[i].view.dimensions > 1;
    return meets_matrix && !ga_is_result(entry) && entry->view.dimensions == 1;
}

static bool has_pages_last(const ga_array_call *call, const ga_array_entry *entry)
{
    return entry->view.dimensions == GA_VIEW_AXES && call->request->read->pages == GA_PAGES_LAST;
}

static bool is_whole(const ga_array_call *call, const ga_array_entry *entry)
{
    const ga_dtype dtype = entry->matrix->dtype;
    return !ga_is_result(entry) && call->request->job->dtype == GA_DTYPE_AUTO &&
           ga_dtype_info_of(dtype)->is_integer && dtype != GA_LOGICAL;
}

static void make_row(ga_array_view *view)
{
    view->dimensions = 2;
    view->extents[1] = view->extents[0];
    view->strides[1] = view->strides[0];
    view->extents[0] = 1;
}

static const struct reading {
    bool (*applies)(const ga_array_call *call, const ga_array_entry *entry);
    void (*rearrange)(ga_array_view *view); /* may be NULL */
    ga_dtype dtype;
    const char *condition;
    const char *remedy[2]; /* before and after each input's name; only the first: no names */
} readings[] = {
    {has_pages_last,
     ga_view_move_pages_last,
     GA_DTYPE_AUTO,
     "with the first dimension counting the pages",
     {"Add --pages first"}},
    {is_list,
     make_row,
     GA_DTYPE_AUTO,
     "with rows for the arrays of one dimension, which are columns here",
     {"", "'"}},
    {is_whole,
     NULL,
     GA_FLOAT64,
     "with float64 for the integers, whose arithmetic rounds to whole numbers here",
     {"double(", ")"}},
};

static bool is_chosen(unsigned choice, size_t index)
{
    return choice >> index & 1U;
}

/* Gives `other` the arrays as the chosen readings take them. False if one changes nothing. */
static bool reread(const ga_array_call *call, unsigned choice, const ga_observer *observer,
                   ga_attempt *other)
{
    unsigned applied = 0;
    for (; other->count < call->attempt.count; other->count++) {
        const ga_array_entry *own = &call->attempt.entries[other->count];
        ga_array_entry *entry = &other->entries[other->count];
        ga_dtype dtype = GA_DTYPE_AUTO;
        bool has_moved = false;
        *entry = *own;
        for (size_t i = 0; i < GA_COUNT(readings); i++) {
            if (!is_chosen(choice, i) || !readings[i].applies(call, own))
                continue;
            applied |= 1U << i;
            dtype = readings[i].dtype ? readings[i].dtype : dtype;
            has_moved |= readings[i].rearrange != NULL;
            if (readings[i].rearrange)
                readings[i].rearrange(&entry->view);
        }
        ga_matrix *loaded = has_moved ? NULL : ga_matrix_retain(own->matrix);
        const bool is_made =
            (loaded || ga_view_load(entry, observer, &loaded, NULL) == GA_OK) &&
            ga_matrix_convert(loaded, dtype, observer, &entry->matrix, NULL) == GA_OK;
        ga_matrix_release(loaded);
        if (!is_made)
            return false;
    }
    return applied == choice;
}

static bool mends(const ga_array_call *call, const ga_request *request, unsigned choice,
                  ga_session *session)
{
    const ga_observer quiet = {call->observer.progress, NULL, call->observer.user};
    const bool judges = call->request->command == GA_COMMAND_JUDGE;
    ga_attempt other = {.entries = calloc(call->attempt.count + 1, sizeof *other.entries)};
    ga_error unused;
    const bool does =
        other.entries && reread(call, choice, &quiet, &other) &&
        ga_attempt_make(&other, request, judges ? session : NULL, &quiet, &unused) == GA_OK &&
        /* A refusal is mended by any verdict, since the result may really be wrong. */
        (!call->attempt.comparison ||
         ga_comparison_meets(other.comparison, GA_REQUIRE_IMPRECISE, NULL));
    ga_attempt_free(&other);
    return does;
}

static void give_remedy(ga_array_call *call, const struct reading *reading)
{
    const ga_attempt *a = &call->attempt;
    const char *start = " Write ";
    for (size_t i = 0; i < a->count && reading->remedy[1]; i++) {
        if (!reading->applies(call, &a->entries[i]))
            continue;
        GA_APPEND(call->advice, "%s%s%s%s", start, reading->remedy[0], a->entries[i].name,
                  reading->remedy[1]);
        start = " and ";
    }
    GA_APPEND(call->advice, "%s%s.", reading->remedy[1] ? "" : " ",
              reading->remedy[1] ? " in the code" : reading->remedy[0]);
}

static void give_advice(ga_array_call *call, unsigned choice)
{
    const char *start = call->attempt.comparison ? "The result is right" : "It works";
    for (size_t i = 0; i < GA_COUNT(readings); i++)
        if (is_chosen(choice, i))
            GA_APPEND(call->advice, "%s %s", call->advice[0] ? ", and" : start,
                      readings[i].condition);
    GA_APPEND(call->advice, ".");
    for (size_t i = 0; i < GA_COUNT(readings); i++)
        if (is_chosen(choice, i))
            give_remedy(call, &readings[i]);
    ga_spell_as_keywords(call->advice, sizeof call->advice);
}

/* Gives each *, / and ^ a dot. */
static void try_cell_by_cell(ga_array_call *call, ga_session *session)
{
    char *dotted = calloc(2 * strlen(call->code) + 1, 1);
    char *end = dotted;
    for (const char *at = call->code; dotted && *at; *end++ = *at++)
        if (strchr("*/^", *at) && at > call->code && at[-1] != '.')
            *end++ = '.';
    ga_job_spec job = *call->request->job;
    ga_request request = *call->request;
    job.expression = dotted;
    request.job = &job;
    if (dotted && strcmp(dotted, call->code) != 0 && mends(call, &request, 0, session))
        GA_PRINT(call->advice, "The result is right cell by cell. Write .* ./ and .^ for that: "
                               "without the dot, they are operations on whole matrices.");
    free(dotted);
}

/* Other matrices are refused if a dot is missing, and do not get as far as a verdict. */
static bool has_square(const ga_attempt *a)
{
    for (const ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++)
        if (entry->is_used && entry->matrix->rows == entry->matrix->cols && entry->matrix->rows > 1)
            return true;
    return false;
}

void ga_advise(ga_array_call *call, ga_session *session)
{
    const ga_attempt *a = &call->attempt;
    unsigned possible = 0;
    for (const ga_array_entry *entry = a->entries; entry < a->entries + a->count; entry++) {
        if (!entry->matrix || ga_shape_cells(ga_matrix_shape(entry->matrix)) > MOST_CELLS)
            return;
        for (size_t i = 0; i < GA_COUNT(readings); i++)
            possible |= (unsigned)readings[i].applies(call, entry) << i;
    }
    /* In this order a choice comes before any that contains it. */
    for (unsigned choice = 1; choice <= possible && !call->advice[0]; choice++)
        if ((choice & possible) == choice && mends(call, call->request, choice, session))
            give_advice(call, choice);
    if (!call->advice[0] && a->comparison && !a->comparison->cause && has_square(a))
        try_cell_by_cell(call, session);
}
