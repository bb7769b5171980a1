/* Single cells of the reference: a value, its allowance, and replicas of its error. */
#ifndef GA_REFERENCE_CELL_H
#define GA_REFERENCE_CELL_H

#include "cpu/complex_math.h"

#include <stdint.h>

/* `error` is the allowance: how far correct arithmetic can stray from the value. It is infinite
 * where rounding could lead anywhere. */
typedef struct ga_bounded {
    long double re, im, error;
} ga_bounded;

/* Leaves room for the reference's own rounding, and for that of the bounds. */
#define GA_MARGIN 1.01
/* The standard deviation of one rounding, in units of u·|value|. The error is uniform within half
 * a unit in the last place, so it is between 1/√12 and 1/√3 across a binade, and 0.425 overall. */
#define GA_ROUNDING_NOISE 0.45
/* The allowance of a zero, or of an infinity, that may have either sign. */
#define GA_EITHER_SIGN 1e-2000L

static inline long double ga_magnitude(ga_bounded x)
{
    return x.im == 0 ? fabsl(x.re) : sqrtl(x.re * x.re + x.im * x.im);
}

static inline bool ga_is_finite(ga_bounded x)
{
    return isfinite(x.re) && isfinite(x.im);
}

static inline bool ga_is_nan(ga_bounded x)
{
    return isnan(x.re) || isnan(x.im);
}

/* The cell's error in each of several imagined runs, whose steps round at random. The replicas
 * follow the same way through the graph as real errors do, so they grow, shrink and cancel alike.
 * Replica k errs by spread · (re[k] + i·im[k]). The arrays mean nothing while `spread` is zero or
 * infinite, and `im` means nothing unless `is_complex`. */
enum { GA_REPLICAS = 16 };
typedef struct ga_replicas {
    float re[GA_REPLICAS], im[GA_REPLICAS];
    long double spread;
    bool is_complex;
} ga_replicas;

/* Which of the replicas are in use. The others stay zero. */
typedef struct ga_lanes {
    int count;
    float mask[GA_REPLICAS];
    uint64_t salt; /* sets the noise of a script's segment apart from that of the others */
} ga_lanes;
ga_lanes ga_lanes_of(int count);

static inline void ga_replicas_clear(ga_replicas *replicas, bool is_complex)
{
    replicas->spread = 0;
    replicas->is_complex = is_complex;
}

/* sum += (re + i·im) · term. A real `sum` takes the real part. */
void ga_replicas_add(ga_replicas *sum, long double re, long double im, const ga_replicas *term);
/* Adds a run of cells, faster than one by one. With `weights`, each is first multiplied by the
 * conjugate of its own. */
void ga_replicas_add_all(ga_replicas *sum, const ga_replicas *terms, const ga_bounded *weights,
                         int count);
void ga_replicas_conjugate(ga_replicas *replicas);
/* Makes `spread` the root mean square of the errors. */
void ga_replicas_normalise(ga_replicas *replicas, const ga_lanes *lanes);

/* Noise is a function of these, so that a cell has the same whenever it is read. Half of its
 * variance is the cell's own. The other half is shared by the step's cells that are in the same
 * `group`, since equal values round alike. */
typedef struct ga_seed {
    uint64_t step, cell, group;
} ga_seed;
uint64_t ga_group_of(ga_bounded value);
void ga_replicas_add_noise(ga_replicas *replicas, const ga_lanes *lanes, ga_seed seed,
                           long double deviation);

/* How many standard deviations are allowed in each of `cells` cells: where the deviation is known,
 * and where it is estimated from `replicas` replicas. */
double ga_known_multiple(double cells);
double ga_measured_multiple(double cells, int replicas);

#endif
