/* What a reference notes of its factorisations. However a script passes a factor on, an output that
 * is one is recognised by a digest of its cells. */
#ifndef GA_REFERENCE_LEDGER_H
#define GA_REFERENCE_LEDGER_H

#include "expr/query.h"
#include "reference/table.h"

enum { GA_LEDGER_ENTRIES = 64 };

typedef struct ga_ledger {
    const ga_query *query;
    const void *given[GA_FACTORS]; /* the cells of a GA_FACTOR_TEST */
    int32_t factorisations;        /* so far */
    bool has_choices;
    struct {
        uint64_t digest;
        ga_role role;
    } entries[GA_LEDGER_ENTRIES]; /* the latest, in a ring */
    int64_t count;
    /* The outcome of the test */
    double error, allowed;
    ga_flaw flaw;
} ga_ledger;

/* `given` has the cells of the matrices that came with the query. */
ga_ledger ga_ledger_for(const ga_query *query, void *const *given);
/* Enters a factor and its transpose, which may be conjugated too. */
void ga_ledger_enter(ga_ledger *ledger, const ga_table *packed, int64_t offset, ga_shape shape,
                     bool conjugates, ga_role role);
/* `values` is the output's reference, or NULL if the query has none. */
void ga_ledger_report(const ga_ledger *ledger, ga_shape shape, const double *values,
                      ga_facts *facts);

#endif
