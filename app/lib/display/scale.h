/* Where a value lies between the ends of a picture's scale, and the colour that it gets there. */
#ifndef GA_DISPLAY_SCALE_H
#define GA_DISPLAY_SCALE_H

#include "gpuarith.h"

#include <math.h>

typedef enum ga_scale_kind { GA_SCALE_VALUES, GA_SCALE_DISTANCES, GA_SCALE_PHASES } ga_scale_kind;

typedef struct ga_scale {
    ga_scale_kind kind;
    bool is_log;
    bool has_zero;    /* a log scale gives its very start to 0 */
    double low, high; /* on a log scale, their logarithms to base 2 */
    double ordinary;  /* the value that stands out least */
} ga_scale;

ga_scale ga_scale_of(ga_surface surface, ga_summary summary);
const char *ga_scale_label(const ga_scale *scale, double fraction, char text[GA_TEXT_SIZE]);
uint32_t ga_scale_colour(const ga_scale *scale, double fraction);

/* On a log scale, the share that sets the least magnitude apart from 0. */
#define GA_ZERO_GAP 0.1

/* From 0 to 1, for a finite value. */
static inline double ga_scale_fraction(const ga_scale *scale, double value)
{
    if (scale->is_log && value == 0)
        return 0;
    const double at = scale->is_log ? log2(fabs(value)) : value;
    /* Halved, because high - low itself may overflow. */
    double fraction = (at / 2 - scale->low / 2) / (scale->high / 2 - scale->low / 2);
    if (isnan(fraction)) /* the scale is a single value */
        return scale->is_log ? 1 : scale->kind == GA_SCALE_DISTANCES ? 0 : 0.5;
    fraction = fraction > 0 ? fraction : 0;
    fraction = fraction < 1 ? fraction : 1;
    return scale->has_zero ? GA_ZERO_GAP + fraction * (1 - GA_ZERO_GAP) : fraction;
}

#endif
