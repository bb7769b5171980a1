/* Text that is not what it first seems: a number in disguise, or a word in a number's place. */
#ifndef GA_IO_TEXT_LOOKALIKE_H
#define GA_IO_TEXT_LOOKALIKE_H

#include "io/source.h"

bool ga_is_adorned_number(ga_span text); /* 5%, $1.50, (5), <0.01 */
bool ga_is_glued_numbers(ga_span text);  /* 1.000-2.000, from Fortran's fixed widths */
bool ga_is_failed_reading(ga_span text); /* OVLD, -, ****** */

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
