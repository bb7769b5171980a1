/* Fourier transforms of a table in place, by FFTW. */
#ifndef GA_REFERENCE_TRANSFORM_H
#define GA_REFERENCE_TRANSFORM_H

#include "reference/table.h"

/* Of the outputs of one transform. */
typedef struct ga_spectrum {
    long double squares, peak_square;
    int64_t peak_at; /* along the transform */
} ga_spectrum;

/* Transforms each column for GA_DOWN, or each row for GA_ACROSS, and multiplies it by `factor`. It
 * works in long double if the table has low parts. `spectra` has room for one per transform. */
ga_status ga_transform_values(const ga_table *table, int axis, int sign, long double factor,
                              ga_spectrum *spectra, ga_error *error);
/* The same for the replicas, along one axis or both. */
ga_status ga_transform_replicas(const ga_table *table, int axes, int sign, double factor,
                                const ga_lanes *lanes, ga_error *error);

#endif
