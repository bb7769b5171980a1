/* Text that is not what it first seems: a number in disguise, or a word in a number's place. */
#ifndef GA_IO_TEXT_LOOKALIKE_H
#define GA_IO_TEXT_LOOKALIKE_H

#include "io/source.h"

/* For a text that is not read as a number: whether it is meant as one. Such are digits among
 * symbols that make no date, time or range (5%, <0.01, 3/2, 1.5*^-7), and a spreadsheet's errors.
 */
bool ga_is_disguised_number(ga_span text);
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
