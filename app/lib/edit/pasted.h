/* Cells that are gathered from pasted text, row by row. */
#ifndef GA_EDIT_PASTED_H
#define GA_EDIT_PASTED_H

#include "io/progress.h"
#include "io/source.h"

typedef struct ga_pasted {
    ga_source source;
    ga_meter meter;
    ga_scalar *values;
    int64_t count, rows, cols;
    bool is_complex;
} ga_pasted;

/* The cell's column in its row, from 1, if it were added now. */
static inline int64_t ga_pasted_column(const ga_pasted *pasted)
{
    return pasted->count - pasted->rows * pasted->cols + 1;
}

/* `at` is the place in the text, for progress. */
ga_status ga_pasted_add(ga_pasted *pasted, ga_scalar value, const char *at, ga_error *error);
ga_status ga_pasted_end_row(ga_pasted *pasted, int64_t line, ga_error *error);

/* Where the first row begins if the text is "[1 2; 3 4]" or "A = [1 2; 3 4];", else NULL. */
const char *ga_literal_start(const char *text);
ga_status ga_pasted_read_literal(ga_pasted *pasted, const char *start, ga_error *error);
ga_status ga_pasted_read_table(ga_pasted *pasted, ga_error *error);

#endif
