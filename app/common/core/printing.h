/* How a matrix from a text file was printed, as far as its values show: with a number of
 * significant digits (%g, %e) or of decimals (%f). Whichever is coarser for a value counts. */
#ifndef GA_CORE_PRINTING_H
#define GA_CORE_PRINTING_H

#include "gpuarith.h"

typedef struct ga_printing {
    int32_t digits; /* the most significant digits of any number */
    double quantum; /* the finest decimal place of any number, at most 1 */
} ga_printing;

/* Zeros for NULL, for a matrix that is not from text, and for one of nothing but zeros. */
ga_printing ga_printing_of(const ga_matrix *matrix);
/* How far printing can have moved a number. */
double ga_printing_slack(ga_printing printing, double value);

#endif
