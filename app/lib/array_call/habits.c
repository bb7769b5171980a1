/* Notes and advice for those who know NumPy's rules and notation, and not MATLAB's. */
#include "array_call/call.h"
#include "core/matrix.h"

#include <string.h>

static void note_rounded_result(const ga_array_call *call)
{
    const ga_attempt *a = &call->attempt;
    const ga_dtype_info *type = ga_dtype_info_of(a->record->result->dtype);
    const char *whole = NULL;
    const char *floating = NULL;
    for (const ga_array_entry *e = a->entries; e < a->entries + a->count; e++) {
        const ga_dtype own = e->matrix->dtype;
        if (e->is_used && own == type->dtype)
            whole = e->name;
        else if (e->is_used && e->view.dimensions > 0 && !ga_dtype_info_of(own)->is_integer)
            floating = e->name;
    }
    if (type->is_integer && type->dtype != GA_LOGICAL && whole && floating)
        ga_note(&call->observer,
                "The result is %s like %s, as in MATLAB, although %s is floating point. To keep "
                "fractions, write double(%s).",
                type->name, whole, floating, whole);
}

static void note_narrowed_result(const ga_array_call *call, const ga_matrix *given)
{
    const ga_dtype_info *own = ga_dtype_info_of(call->attempt.comparison->runs[0]->result->dtype);
    const ga_dtype_info *theirs = ga_dtype_info_of(given->dtype);
    if (!theirs->is_integer && theirs->roundoff < own->roundoff)
        ga_note(&call->observer,
                "The given result is %s, but the code's is %s, and it was judged as that. To hold "
                "it to its own precision, add dtype=\"%s\".",
                theirs->name, own->name, ga_dtype_name(theirs->real));
}

void ga_note_types(const ga_array_call *call)
{
    if (call->request->job->dtype != GA_DTYPE_AUTO)
        return;
    if (call->attempt.record && !call->attempt.has_lines)
        note_rounded_result(call);
    if (call->attempt.comparison && ga_given_entry(call))
        note_narrowed_result(call, ga_given_entry(call)->matrix);
}

static bool has_any(const char *text, const char *const *marks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strstr(text, marks[i]))
            return true;
    return false;
}

const char *ga_notation_advice(const ga_array_call *call, const ga_error *error)
{
    static const char *const in_code[] = {"**", ".T", "np.", "torch.", "axis=", "dim="};
    static const char *const in_message[] = {"Found @", "Found [", "Structs are not"};
    static const char *const reductions[] = {"sum(", "mean(", "max(", "min(",
                                             "var(", "std(",  "prod("};
    if (error->status != GA_BAD_INPUT)
        return NULL;
    if (error->column > 0 && (has_any(call->code, in_code, GA_COUNT(in_code)) ||
                              has_any(error->message, in_message, GA_COUNT(in_message))))
        return "The code is MATLAB's, where A @ B is A * B, A * B is A .* B, A ** 2 is A .^ 2, A.T "
               "is A', A[0] is A(1, :), and A.sum(axis=1) is sum(A, 2).";
    if (strstr(error->message, "but the expression's is") &&
        has_any(call->code, reductions, GA_COUNT(reductions)))
        return "Dimensions count from 1 here: axis=1 is sum(A, 2) or max(A, [], 2), and no axis is "
               "sum(A, 'all').";
    return NULL;
}
