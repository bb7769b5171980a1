#include "reference/ledger.h"

#include "ops/generate.h"

ga_ledger ga_ledger_for(const ga_query *query, void *const *given)
{
    ga_ledger ledger = {.query = query};
    for (int which = 0; which < GA_FACTORS; which++)
        if (query->factors[which].rows > 0)
            ledger.given[which] = *given++;
    return ledger;
}

/* Zeros add nothing, and a vector counts as a diagonal, so that neither padding nor diag hides a
 * factor. */
static uint64_t digest_of(ga_shape shape, int64_t index, double re, double im)
{
    const uint64_t row = (uint64_t)(index / shape.cols);
    const uint64_t col = (uint64_t)(index % shape.cols);
    const double parts[2] = {re + 0.0, im + 0.0}; /* without the sign of a zero */
    uint64_t bits[2];
    memcpy(bits, parts, sizeof bits);
    const uint64_t place = shape.rows == 1 || shape.cols == 1 ? (uint64_t)index
                           : row == col                       ? row
                                                              : (row + 1) << 32 ^ col;
    return re == 0 && im == 0 ? 0 : ga_random_bits(ga_random_bits(bits[0], bits[1]), place);
}

void ga_ledger_enter(ga_ledger *ledger, const ga_table *packed, int64_t offset, ga_shape shape,
                     bool conjugates, ga_role role)
{
    const ga_shape turned = {shape.cols, shape.rows, shape.dtype};
    uint64_t digests[2] = {0, 0};
    for (int64_t i = 0; i < shape.rows * shape.cols; i++) {
        const ga_bounded cell = ga_table_get(packed, offset + i);
        digests[0] += digest_of(shape, i, (double)cell.re, (double)cell.im);
        digests[1] += digest_of(turned, i % shape.cols * shape.rows + i / shape.cols,
                                (double)cell.re, (double)(conjugates ? -cell.im : cell.im));
    }
    for (int i = 0; i < 1 + (digests[1] != digests[0]) && digests[i] != 0; i++) {
        const int64_t at = ledger->count++ % GA_LEDGER_ENTRIES;
        role.is_turned = i;
        ledger->entries[at].digest = digests[i];
        ledger->entries[at].role = role;
    }
}

void ga_ledger_report(const ga_ledger *ledger, ga_shape shape, const double *values,
                      ga_facts *facts)
{
    facts->has_choices = ledger->has_choices;
    if (ledger->query->kind == GA_FACTOR_TEST) {
        facts->backward_error = ledger->error;
        facts->backward_allowed = ledger->allowed;
        facts->flaw = ledger->flaw;
    }
    const int parts = ga_dtype_is_complex(shape.dtype) ? 2 : 1;
    uint64_t digest = 0;
    for (int64_t i = 0; values && ledger->count > 0 && i < shape.rows * shape.cols; i++)
        digest += digest_of(shape, i, values[i * parts], parts == 2 ? values[2 * i + 1] : 0);
    /* Of equal factors, the first has the fuller test. */
    int matches = 0;
    for (int64_t i = ga_min(ledger->count, GA_LEDGER_ENTRIES) - 1; digest != 0 && i >= 0; i--) {
        const ga_role role = ledger->entries[i].role;
        if (ledger->entries[i].digest != digest)
            continue;
        const bool is_same = role.factorisation > 0 && facts->role.factorisation > 0 &&
                             role.factor == facts->role.factor;
        matches += !is_same;
        if (role.factorisation > 0)
            facts->role = role;
        facts->role.is_uncertain = matches > 1;
    }
}
