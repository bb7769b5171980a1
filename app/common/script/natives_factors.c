/* The native function behind lu, chol, qr, eig and svd. */
#include "script/natives.h"

#include <string.h>

static ga_method method_named(const char *word)
{
    if (strcmp(word, "symmetric") == 0)
        return GA_SYMMETRIC_EIG;
    if (strcmp(word, "general") == 0)
        return GA_GENERAL_EIG;
    int method = 0;
    while (method < GA_METHOD_COUNT - 1 && strcmp(word, ga_method_name((ga_method)method)) != 0)
        method++;
    return (ga_method)method;
}

/* factor(A, method, has_all, is_full, pivots), where the last is '', 'vector' or 'matrix'. */
void ga_native_factor(ga_machine *m, ga_invocation *in)
{
    const char *pivots = ga_text_argument(m, in, 4);
    const ga_factoring asked = {.method = method_named(ga_text_argument(m, in, 1)),
                                .pivoting = pivots[0] == 'v'   ? GA_PIVOT_LIST
                                            : pivots[0] == 'm' ? GA_PIVOT_MATRIX
                                                               : GA_NO_PIVOTS,
                                .has_all = ga_is_true(m, &in->args[2]),
                                .is_full = ga_is_true(m, &in->args[3])};
    ga_id factors[GA_FACTORS];
    ga_factorise(&m->builder, asked, ga_numbers_of(m, in->args), factors);
    for (int i = 0; i < GA_FACTORS; i++)
        in->results[i] = ga_matrix_item(factors[i]);
}
