/* Other sizes for a kernel's inputs, at which the expected result still holds, and of which the
 * kernel is told. */
#ifndef GA_LAB_RESHAPER_H
#define GA_LAB_RESHAPER_H

#include "lab/check/experiment.h"

enum { GA_MOST_STRESSED = 32 };

/* One of the sizes that can change, and what it must keep to. */
typedef struct ga_size_rule {
    int64_t given;
    int64_t multiple, remainder, least, most;
    bool is_power_of_two, is_fixed;
} ga_size_rule;

/* Where expressions have made the inputs from numbers such as M and N, those are the sizes, and the
 * inputs are made anew. Otherwise each side of an input follows a size, and its cells repeat. */
typedef struct ga_reshaper {
    const ga_experiment *e;
    bool is_generated;
    int count, size_count;
    int32_t inputs[GA_MOST_STRESSED]; /* among the job's */
    int sizes[GA_MOST_STRESSED][2]; /* of its rows and columns, or of its one number; or GA_NONE */
    ga_size_rule rules[GA_TRIAL_SIZES];
} ga_reshaper;

typedef struct ga_sizes {
    int64_t of[GA_TRIAL_SIZES];
} ga_sizes;

/* reshaper.c. With `is_strict`, it refuses a number that should follow a size and cannot. */
ga_status ga_reshaper_create(const ga_experiment *e, bool is_strict, ga_reshaper *r,
                             ga_error *error);
ga_sizes ga_given_sizes(const ga_reshaper *r);
/* Without `with_cells`, the matrices are stand-ins. Free the set whatever the outcome. */
ga_status ga_inputs_at(const ga_reshaper *r, ga_sizes sizes, bool with_cells, ga_input_set *inputs,
                       ga_error *error);
/* Of the largest input; -1 if the inputs cannot be made at those sizes. */
double ga_cells_at(const ga_reshaper *r, ga_sizes sizes);
/* A formula's value at those sizes, or -1. */
double ga_formula_at(const ga_reshaper *r, ga_sizes sizes, const char *formula);
void ga_describe_sizes(const ga_reshaper *r, const ga_input_set *inputs, char *text, size_t size);

/* size_rules.c */
#define GA_NEEDS_NOTHING "nothing"
bool ga_heeds_source(const ga_experiment *e); /* its comments and assertions on what it needs */
/* Narrows the rules by one of ga_kernel_spec's `needs`. */
ga_status ga_obey(ga_reshaper *r, const char *need, ga_error *error);
int64_t ga_nearest_allowed(const ga_size_rule *rule, int64_t wanted);
/* Odd and tiny sizes that keep to the rules, from the smallest up. Returns how many there are. */
enum { GA_MOST_SHAPES = 32 };
size_t ga_list_sizes(const ga_reshaper *r, ga_sizes all[GA_MOST_SHAPES]);
/* The given sizes or, if those are large, small ones with the same remainders. */
ga_sizes ga_small_sizes(const ga_reshaper *r);

#endif
