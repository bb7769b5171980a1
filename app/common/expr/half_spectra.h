/* A real matrix's spectrum is conjugate-symmetric, so half of it says everything. */
#ifndef GA_EXPR_HALF_SPECTRA_H
#define GA_EXPR_HALF_SPECTRA_H

#include "expr/graph.h"

/* A new graph, with the same leaves and without the literals, in which every transform of a
 * symmetric spectrum works from half of it, and so do the steps that make that spectrum.
 *
 * Its FFT nodes with `half` go forward from real cells to a half spectrum, or back without dividing
 * by the length. Each row of a half spectrum holds the first n/2 + 1 bins of a line of n cells: of
 * a column for a transform down the columns alone, and otherwise of a row. The argument of a
 * transform back has no other user, so a backend may overwrite it. */
ga_status ga_graph_halve_spectra(const ga_graph *graph, ga_graph *halved, ga_error *error);

#endif
