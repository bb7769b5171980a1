/* Other shapes for a kernel's inputs, at which the expected result still holds. */
#ifndef GA_LAB_STRESS_SHAPES_H
#define GA_LAB_STRESS_SHAPES_H

#include "lab/experiment.h"

enum { GA_MOST_STRESSED = 16, GA_SIZE_VARIABLES = 3 };

/* Each side of each input follows one of three variables, or stays as it is. */
typedef struct ga_reshaper {
    size_t count;
    ga_input inputs[GA_MOST_STRESSED];
    int variables[GA_MOST_STRESSED][2]; /* of the rows and the columns; -1 for a side of 1 */
    int variable_count;
} ga_reshaper;

ga_status ga_reshaper_create(const ga_experiment *e, ga_reshaper *reshaper, ga_error *error);
/* The values of the variables, from the smallest shape up. False past the end. */
bool ga_reshaper_sizes(const ga_reshaper *reshaper, size_t index, int64_t sizes[GA_SIZE_VARIABLES]);
/* An input in its new shape, filled by repeating its own cells. */
ga_status ga_reshape_input(const ga_reshaper *reshaper, size_t index,
                           const int64_t sizes[GA_SIZE_VARIABLES], ga_matrix **matrix,
                           ga_error *error);

#endif
