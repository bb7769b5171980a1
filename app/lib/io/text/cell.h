/* The many ways in which programs and people spell one number. */
#ifndef GA_IO_TEXT_CELL_H
#define GA_IO_TEXT_CELL_H

#include "io/source.h"

typedef enum ga_cell_kind {
    GA_CELL_TEXT,
    GA_CELL_EMPTY,   /* NaN */
    GA_CELL_MISSING, /* NaN, from a word such as NA */
    GA_CELL_REAL,
    GA_CELL_COMPLEX
} ga_cell_kind;

typedef struct ga_cell {
    ga_cell_kind kind;
    bool is_grouped;        /* it has thousands marks */
    bool is_out_of_range;   /* like 1e400 and 1e-400, so it has become infinite or 0 */
    bool has_bare_exponent; /* like 0.15-100, which could also be two numbers that touch */
    ga_scalar value;
} ga_cell;

/* Of '.' and ',', the one that is not `decimal` counts as a thousands mark. */
ga_cell ga_cell_parse(ga_span text, char decimal);
/* Says nothing for a count of 0, and names no line for line 0. */
void ga_note_out_of_range(const ga_source *source, int64_t count, int64_t first_line);
void ga_note_bare_exponents(const ga_source *source, int64_t count, int64_t first_line);

static inline bool ga_cell_is_number(ga_cell cell)
{
    return cell.kind == GA_CELL_REAL || cell.kind == GA_CELL_COMPLEX;
}

#endif
