/* Cells into another type, with an account of what that changes. */
#ifndef GA_CORE_CONVERT_H
#define GA_CORE_CONVERT_H

#include "core/matrix.h"

typedef struct ga_conversion {
    const ga_matrix *from;
    ga_matrix *to;
    const ga_observer *observer;
    int64_t pieces;
    bool is_quick; /* it looks only for cells that are out of range */
    atomic_int_fast64_t rounded, out_of_range;
    /* The first cell that ga_cell_check would refuse, and the first that has lost an imaginary
     * part; INT64_MAX for none. */
    atomic_int_fast64_t first_unfit, first_complex;
} ga_conversion;

/* Makes `work->to`, which the caller releases in any case. */
ga_status ga_conversion_begin(const ga_matrix *from, ga_dtype dtype, const ga_observer *observer,
                              ga_conversion *work, ga_error *error);
void ga_convert_piece(void *conversion, int64_t piece); /* on any thread */
void ga_conversion_note(const ga_conversion *work);

#endif
