/* The inside of a ga_kernel_plan. */
#ifndef GA_LAB_PLAN_H
#define GA_LAB_PLAN_H

#include "lab/source/program.h"
#include "run/job.h"

enum { GA_NONE = -1 };

/* A matrix as the plan knows it. The rows are those of all its pages. */
typedef struct ga_plan_matrix {
    char name[GA_NAME_SIZE];
    ga_shape shape;
    int64_t pages;
} ga_plan_matrix;

/* What one of the launch's buffers holds. With neither index, it is scratch memory. */
typedef struct ga_buffer_use {
    char name[GA_NAME_SIZE + 16]; /* for sentences: "A", "the result" */
    int64_t cols;
    int32_t input;       /* among the job's inputs */
    int32_t result;      /* among the plan's results */
    bool has_other_sign; /* its int32 stand for unsigned numbers, or its uint8 for signed ones */
} ga_buffer_use;

typedef struct ga_launch_plan {
    ga_kernel_plan plan; /* first, so that a ga_kernel_plan leads here */
    ga_binding *binding_list[GA_MAX_PARAMETERS];
    ga_binding bindings[GA_MAX_PARAMETERS];
    ga_user_launch launch; /* borrows the program's source */
    ga_buffer_use uses[GA_MAX_PARAMETERS];
    /* As the expected result has them. The launch is laid over the first. */
    ga_plan_matrix results[GA_MAX_KERNEL_RESULTS];
    int32_t result_count;
    char outputs[GA_MAX_KERNEL_RESULTS * GA_NAME_SIZE]; /* their names, for the job */
    /* The inputs that take their pointers' types, in the job too */
    struct {
        int32_t input;
        ga_dtype dtype;
    } adopted[GA_MAX_PARAMETERS];
    int32_t adopted_count;
    bool lacks_sizes; /* of results, which only a run of the script can tell */
    bool has_empty_grid;
} ga_launch_plan;

/* What a plan is made from. */
typedef struct ga_planner {
    const ga_build *build;
    const ga_kernel *kernel;
    const ga_kernel_spec *spec;
    ga_job_spec inputs;
    const ga_job *job;           /* needs no leaves; NULL without an expected result */
    const ga_launch_plan *model; /* of other inputs, whose bindings it keeps; may be NULL */
    const ga_run_record *run;    /* of the script; may be NULL */
    ga_launch_plan *made;
} ga_planner;

/* launch_plan.c: `planner` has the build, the spec, the inputs, the model and the run. */
ga_status ga_plan_launch(ga_planner planner, ga_launch_plan **plan, ga_error *error);

/* launch_sizes.c */
ga_status ga_choose_block(const ga_planner *planner, ga_error *error);
ga_status ga_choose_grid(const ga_planner *planner, ga_error *error);
ga_status ga_choose_shared_memory(const ga_planner *planner, ga_error *error);

/* operands.c */
int32_t ga_input_index(const ga_job_spec *inputs, const char *name, size_t length); /* or GA_NONE */
/* Its leaf in the expected result; NULL if that does not read it. */
const ga_node *ga_input_leaf(const ga_job *job, int32_t input);
bool ga_is_one_number(const ga_matrix *matrix);
/* The name of one of the expected result's inputs with several cells; NULL past the end. */
const char *ga_planner_matrix_at(const ga_planner *planner, size_t index);
const char *ga_generator_of(const ga_kernel_spec *spec, const char *name); /* or NULL */
/* A matrix with a size and a type, but only its first cell; NULL without memory. */
ga_matrix *ga_stand_in(ga_shape shape, int64_t pages);
/* Splits a pointer's value. Each name is empty if it has no such part. */
void ga_split_value(const ga_planner *planner, const char *value, char result[GA_NAME_SIZE],
                    char input[GA_NAME_SIZE]);
/* Lists the results that the pointers take, and the types that inputs adopt. */
void ga_list_operands(const ga_planner *planner);
/* Gives the results their sizes. `planner->inputs` has the adopted types. */
ga_status ga_size_results(const ga_planner *planner, ga_error *error);

/* formula.c: reads one formula from `*text`, up to a comma or the end. */
ga_status ga_formula_take(const ga_planner *planner, const char **text, double *value,
                          ga_error *error);
ga_status ga_formula_value(const ga_planner *planner, const char *text, double *value,
                           ga_error *error);
/* Whether the name is a 1×1 input, a side of the block, or a size. */
bool ga_size_named(const ga_planner *planner, const char *name, double *value);

/* naming.c: gives the bindings their values, or else suggestions. Numbers need the results' sizes
 * and the block. */
void ga_take_arguments(const ga_planner *planner);
void ga_name_pointers(const ga_planner *planner);
/* naming_sizes.c */
void ga_name_numbers(const ga_planner *planner);
/* In small letters, without underscores and marks such as d_. */
bool ga_parameter_is_called(const ga_planner *planner, size_t index, const char *names);

/* binding.c: turns the values into buffers and numbers, and checks their types. */
void ga_bind_parameters(const ga_planner *planner);

#endif
