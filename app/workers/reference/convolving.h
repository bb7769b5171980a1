/* Convolving tables, which have the sizes that the ga_convolution gives, or are columns of them. */
#ifndef GA_REFERENCE_CONVOLVING_H
#define GA_REFERENCE_CONVOLVING_H

#include "expr/convolution.h"
#include "reference/reference.h"

/* Adds the convolution to `out`, in double-double or long double if that has low parts. Leaves the
 * errors alone. `by_transforms` is for finite cells only. */
ga_status ga_table_convolve(const ga_convolution *c, const ga_table *image, const ga_table *kernel,
                            bool by_transforms, const ga_table *out, ga_error *error);

#endif
