/* Half precision. The reference takes such a step for one of float32, whose result may then be
 * rounded to the type in `half` of its state. A program that rounds less often errs less. */
#ifndef GA_REFERENCE_HALVES_H
#define GA_REFERENCE_HALVES_H

#include "reference/elementwise.h"
#include "reference/sums.h"

/* An error that is uniform within half a spacing has a deviation of 1/√3 of that. */
#define GA_HALF_NOISE 0.6

/* Half the distance between the type's numbers around `size`. */
static inline double ga_half_spacing(const ga_dtype_info *type, double size)
{
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    bits &= 0x7FFULL << 52;
    memcpy(&size, &bits, sizeof size);
    return (size > type->least_normal ? size : type->least_normal) * type->roundoff;
}

/* What rounding to `half` adds to the error of a real cell. A less careful program cuts off. */
static inline double ga_half_error(const ga_evaluation *e, ga_dtype half, double value,
                                   double error)
{
    if (error == 0 && ga_is_representable(value, half))
        return 0;
    const double size = fabs(value) + error;
    const double most = ga_half_spacing(ga_type(half), size) * (ga_assumes(e, GA_LENIENT) ? 2 : 1);
    return most < size ? most : size;
}

/* halves.c */
void ga_find_halves(const ga_evaluation *e); /* gives each state its `half` */
/* Rounds a cell as a conversion to a half type must, if that leaves little doubt. */
bool ga_convert_to_half(const ga_map *map, ga_bounded *x, ga_effect *effect);

/* half_sums.c: sums whose running total is of half precision. */
static inline bool ga_sums_in_half(const ga_evaluation *e, const ga_node *node)
{
    return ga_assumes(e, GA_NARROW_SUMS) && ga_state_of(e, node)->half &&
           !ga_dtype_is_complex(node->shape.dtype);
}
double ga_half_sum_noise(const ga_evaluation *e, const ga_node *node, ga_sum sum);
/* The total, after the sum of a run of terms has been added to it. */
double ga_add_in_half(const ga_evaluation *e, const ga_node *node, double total, double run);
/* Writes to `out` what such additions make of the first `terms` terms of a·b. */
void ga_multiply_in_half(const ga_evaluation *e, const ga_node *node, const ga_table *a,
                         const ga_table *b, int64_t terms, const ga_table *out);

#endif
