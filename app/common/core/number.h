/* Real numbers to and from text, correctly rounded and the same in every locale. */
#ifndef GA_CORE_NUMBER_H
#define GA_CORE_NUMBER_H

#include "gpuarith.h"

GA_BEGIN_C

/* Reads a number with an optional minus sign, or nan, inf or infinity in any case, from the start
 * of [first, last). Returns its end, or NULL when there is none. */
const char *ga_number_parse(const char *first, const char *last, char decimal_mark, double *value);
/* Whether the number that was read from there, such as 1e400 or 1e-400, became infinite or 0. */
bool ga_number_is_out_of_range(const char *first, const char *last, double value);

#define GA_NUMBER_SIZE 28 /* any of which may be overwritten */

/* Writes `digits` (at most 17) significant digits or, for 0, the fewest that read back as the same
 * float64, or float32 if `single`. Adds no terminator; returns the end. */
char *ga_number_format(double value, bool single, int digits, char text[GA_NUMBER_SIZE]);

GA_END_C
#endif
