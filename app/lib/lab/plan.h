/* The inside of a ga_kernel_plan. */
#ifndef GA_LAB_PLAN_H
#define GA_LAB_PLAN_H

#include "lab/program.h"
#include "run/job.h"

typedef struct ga_launch_plan {
    ga_kernel_plan plan; /* first, so that a ga_kernel_plan leads here */
    ga_binding *binding_list[GA_MAX_PARAMETERS];
    ga_binding bindings[GA_MAX_PARAMETERS];
    ga_user_launch launch; /* borrows the program's source */
} ga_launch_plan;

/* What a plan is made from. */
typedef struct ga_planner {
    const ga_kernel *kernel;
    const ga_kernel_spec *spec;
    const ga_job_spec *inputs;
    const ga_job *job; /* needs no leaves; NULL without an expected result */
    ga_launch_plan *made;
} ga_planner;

/* The leaf of the expected result that is the matrix of this name, or NULL. */
const ga_node *ga_planner_input(const ga_planner *planner, const char *name);
/* The leaves that are named matrices, in order; NULL past the end. */
const ga_node *ga_planner_input_at(const ga_planner *planner, size_t index, const char **name);

/* formula.c: reads one formula from `*text`, up to a comma or the end. */
ga_status ga_formula_take(const ga_planner *planner, const char **text, double *value,
                          ga_error *error);
ga_status ga_formula_value(const ga_planner *planner, const char *text, double *value,
                           ga_error *error);

/* binding.c: needs the plan's block. */
void ga_bind_parameters(const ga_planner *planner);
/* suggestions.c: for the bindings that have a problem. */
void ga_suggest_bindings(const ga_planner *planner);

#endif
