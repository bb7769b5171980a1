/* The builder's rules for scans, sorts and tallies, and for leaving out NaN. */
#ifndef GA_EXPR_RULES_STATISTICS_H
#define GA_EXPR_RULES_STATISTICS_H

#include "expr/builder.h"

/* In float32, if its own type is narrower. That holds each of its values. */
ga_id ga_widened(ga_builder *b, ga_id a);
ga_id ga_nan_mask(ga_builder *b, ga_id a);
ga_id ga_replace_nan(ga_builder *b, ga_id a, double value);

/* Where `axes` is 0, each cell is a line. */
ga_id ga_scan(ga_builder *b, ga_reduction kind, int axes, ga_id a);
/* Of real cells. `places` may be NULL. */
ga_id ga_sort(ga_builder *b, ga_statistic how, int axes, ga_id a, ga_id *places);
ga_id ga_extreme_of(ga_builder *b, ga_reduction kind, int axes, ga_id a, ga_id *places);
/* Turns places along the lines of a matrix of that shape into single indices. */
ga_id ga_linear_places(ga_builder *b, int axes, ga_shape from, ga_id places);
/* A column of `count` totals. `bins` is a vector of whole numbers from 1 to that, and `values`
 * has a real cell for each, or one for all. */
ga_id ga_tally(ga_builder *b, ga_reduction kind, ga_id values, ga_id bins, int64_t count);
/* A row of counts or, with `gives_places`, the bin of each cell. */
ga_id ga_count_between(ga_builder *b, ga_id a, ga_id edges, bool gives_places);
/* The norm that the call's second argument asks for; 0 if that is 2 or 'fro'. */
ga_id ga_other_norm(ga_builder *b, const ga_call *call, ga_id a);

#endif
