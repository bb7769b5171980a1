/* What the backends and the reference must agree on about a convolution. */
#ifndef GA_EXPR_CONVOLUTION_H
#define GA_EXPR_CONVOLUTION_H

#include "expr/plan.h"

GA_BEGIN_C

typedef struct ga_extent {
    int64_t rows, cols;
} ga_extent;

/* Cell (r, c) is the sum of kernel(i, j) · image(r + top − i, c + left − j) over the cells that
 * both have. The kernel is the one with fewer cells. As in Octave, a zero in it lets no NaN or
 * infinity in. */
typedef struct ga_convolution {
    ga_extent image, kernel, out;
    int64_t top, left;
} ga_convolution;

/* Columns are given as rows, which lie in memory in the same way. */
ga_convolution ga_convolution_of(ga_extent image, ga_extent kernel, ga_extent out, int64_t top,
                                 int64_t left);
ga_convolution ga_step_convolution(const ga_step *step);
int64_t ga_convolution_terms(const ga_convolution *c); /* of a cell, at most */

/* Whether Fourier transforms are quicker than adding the terms, on any device. */
bool ga_goes_by_transforms(const ga_graph *graph, const ga_node *node);
/* A length for which a circular convolution has the wanted cells right, and is quick. */
int64_t ga_circular_length(int64_t image, int64_t kernel, int64_t out, int64_t first);

/* A new graph, with the same leaves and without the literals, in which such convolutions are first
 * computed by transforms. Each then has a pair of its two arguments, and that circular convolution.
 * Its step copies the wanted cells, but adds the terms where those are not finite: a transform
 * spreads one NaN over all its cells. */
ga_status ga_graph_transform_convolutions(const ga_graph *graph, ga_graph *transformed,
                                          ga_error *error);

GA_END_C
#endif
