/* What one cell's text means: the many ways in which programs and people spell a number. */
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
    bool is_percent;        /* like 66%, whose value is 0.66 */
    ga_scalar value;
} ga_cell;

/* Of '.' and ',', the one that is not `decimal` counts as a thousands mark. */
ga_cell ga_cell_parse(ga_span text, char decimal);

static inline bool ga_cell_is_number(ga_cell cell)
{
    return cell.kind == GA_CELL_REAL || cell.kind == GA_CELL_COMPLEX;
}

static inline char ga_other_decimal(char decimal)
{
    return decimal == '.' ? ',' : '.';
}

/* Whether it is a real number with either decimal mark. */
bool ga_could_be_real(ga_span text);

/* ---- Cells that are no numbers (non_numbers.c) ----------------------------------------------- */

/* For a text that is not read as a number: whether it is meant as one. Such are digits among
 * symbols that make no date, time or range (5%, <0.01, 3/2, 1.5*^-7), and a spreadsheet's errors.
 */
bool ga_is_malformed_number(ga_span text);
bool ga_is_quantity(ga_span text); /* 1.5ms, 0.5 V */
/* Stars, or a whole number with a prefix such as 10k or 4k7: either may begin a title, but a column
 * of them holds values. */
bool ga_is_unlike_label(ga_span text);
bool ga_begins_with_decimal(ga_span text); /* 1.5, 1.5V */
bool ga_is_scale_factor(ga_span line);     /* 1.0e+03 *, which MATLAB prints above a matrix */
bool ga_is_glued_numbers(ga_span text);    /* 1.000-2.000, from Fortran's fixed widths */
bool ga_is_failed_reading(ga_span text);   /* OVLD, -, ****** */

/* Whether a whole line could be one number with spaces as its thousands marks. */
typedef enum ga_spacing {
    GA_SPACING_OTHER,    /* it is not one number */
    GA_SPACING_NONE,     /* 234,5 */
    GA_SPACING_POSSIBLE, /* 1 234,5 */
    GA_SPACING_SURE,     /* 1 034,5, since no number of its own begins with 0 */
    GA_SPACINGS
} ga_spacing;

ga_spacing ga_spacing_of(ga_span line);

#endif
