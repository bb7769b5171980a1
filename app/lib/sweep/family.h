/* An expression or a script as a family of jobs, one for each size. */
#ifndef GA_SWEEP_FAMILY_H
#define GA_SWEEP_FAMILY_H

#include "expr/graph.h"

enum { GA_MAX_FREE_NAMES = 64 };

/* An expression gets the size written into its text, so that it stays one graph. A script gets it
 * as an input. */
typedef struct ga_family {
    const ga_sweep_spec *spec;
    const char *text;
    bool is_script;
    char size_name[GA_NAME_SIZE];
    char names[GA_MAX_FREE_NAMES][GA_NAME_SIZE]; /* of the random matrices */
    int32_t name_count;
    int32_t *size_places; /* the bytes of the text that are the size */
    int32_t size_uses;
    bool uses_size;
} ga_family;

/* One size and type. The inputs are float64 under GA_DTYPE_AUTO. */
typedef struct ga_sweep_case {
    int64_t n;
    ga_dtype dtype;
} ga_sweep_case;

typedef struct ga_outline {
    double most_cells; /* of any matrix on the way */
    double bytes;      /* of the inputs and the result */
    bool inverts;      /* there is a solve, an inverse or a determinant */
} ga_outline;

/* Keeps `spec`. The family is to be freed whatever the outcome. */
ga_status ga_family_read(const ga_sweep_spec *spec, ga_family *family, ga_error *error);
void ga_family_free(ga_family *family);

ga_shape ga_case_shape(ga_sweep_case instance); /* of its inputs */
/* Checks a case without making it. An error points into the family's own text. */
ga_status ga_family_outline(const ga_family *family, ga_sweep_case instance, ga_outline *outline,
                            ga_error *error);

/* The job of one case, on random matrices. */
ga_status ga_family_job(const ga_family *family, ga_sweep_case instance,
                        const ga_observer *observer, ga_job **job, ga_error *error);

/* random_inputs.c: the matrix of the name at `index`. One that `inverts` is well conditioned. */
ga_status ga_random_input(ga_shape shape, bool inverts, uint64_t seed, int32_t index,
                          const ga_observer *observer, ga_matrix **matrix, ga_error *error);

#endif
