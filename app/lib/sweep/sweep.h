/* The inside of a sweep, and the stages of one. */
#ifndef GA_SWEEP_SWEEP_H
#define GA_SWEEP_SWEEP_H

#include "core/dtype.h"
#include "sweep/family.h"

enum {
    GA_MAX_DOUBLINGS = 40,
    GA_MAX_STEPS = 8,
    GA_MAX_SIZES = GA_MAX_DOUBLINGS * GA_MAX_STEPS + 2,
    GA_MAX_SERIES = 64,
    GA_MAX_CURVES = GA_MAX_SERIES
};

extern const char *const ga_point_states[GA_POINT_FAILED + 1]; /* workspaces have these words */

/* A series and all that it points to, in one allocation. */
typedef struct ga_series_store {
    ga_series series;
    ga_break_even total, kernel;
    ga_point *pointers[GA_MAX_SIZES];
    ga_point points[];
} ga_series_store;

/* The same for a sweep, with what is needed while it runs. */
typedef struct ga_sweep_store {
    ga_sweep sweep;
    ga_sweep_spec spec; /* its pointers are valid only during the call */
    ga_family family;
    ga_dtype dtypes[GA_DTYPE_COUNT];
    size_t dtype_count;
    int64_t sizes[GA_MAX_SIZES];
    ga_series *series[GA_MAX_SERIES];
    ga_curve *curve_pointers[GA_MAX_CURVES];
    ga_curve curves[GA_MAX_CURVES];
} ga_sweep_store;

/* sweep_plan.c: reads the spec and chooses the sizes and types. A type that the expression refuses
 * at every size is left out with a note, unless that leaves none. */
ga_status ga_sweep_plan(const ga_sweep_spec *spec, const ga_observer *observer,
                        ga_sweep_store *store, ga_error *error);
/* A size at which the expression holds for one of the plan's types, as small as can be found. */
int64_t ga_sweep_trial_size(const ga_sweep_store *store, ga_dtype dtype);

/* sweep_series.c: tries each device once, and adds a series for each variant that applies. */
ga_status ga_sweep_find_series(ga_session *session, const ga_observer *observer,
                               ga_sweep_store *store, ga_error *error);
/* sweep_curves.c: labels the series, pairs them with baselines, and chooses the curves. */
void ga_sweep_arrange(ga_sweep_store *store);
/* Whether the curves are kernels of one device, each labelled by its variant or type alone. */
bool ga_sweep_has_short_labels(const ga_sweep *sweep);

/* break_even.c */
ga_time ga_point_time(const ga_point *point, bool is_kernel); /* of a measured point */
bool ga_is_clearly_faster(ga_time a, ga_time b);              /* by more than noise explains */
ga_break_even ga_find_break_even(const ga_series *series, const ga_series *baseline,
                                 size_t size_count, bool is_kernel);
/* sweep_summary.c: these bring the break-even sizes and the sentences, or the remarks, up to date.
 */
void ga_sweep_summarise(ga_sweep *sweep);
void ga_sweep_gather_remarks(ga_sweep *sweep);

/* sweep_figures.c: fills in the command of a planned sweep. */
ga_status ga_sweep_write_command(ga_sweep_store *store, ga_error *error);

#endif
