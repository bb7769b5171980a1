/* Expressions and scripts, and the jobs that are made of them. */
#ifndef GPUARITH_EXPRESSION_H
#define GPUARITH_EXPRESSION_H

#include "matrix.h"

GA_BEGIN_C

/* ---- Expressions ---------------------------------------------------------------------------- */

#define GA_NAME_SIZE 64

typedef struct ga_input {
    const char *name;
    const ga_matrix *matrix;
} ga_input;

/* Refuses what cannot name a matrix: not an identifier, too long, or a word of the language. */
GA_API ga_status ga_name_check(const char *name, ga_error *error);

/* Splits a command-line argument "NAME=FILE". For a bare FILE, `name` is left empty. `*path` points
 * into `argument`. */
GA_API ga_status ga_input_split(const char *argument, char name[GA_NAME_SIZE], const char **path,
                                ga_error *error);

/* A row of the table of operations, for menus and help. */
typedef struct ga_operation {
    const char *group;   /* "Element-wise" */
    const char *title;   /* "Add" */
    const char *pattern; /* "%1 + %2": %1 and %2 stand for matrices */
} ga_operation;
GA_API const ga_operation *ga_operation_at(size_t index); /* NULL past the end */

/* The names of all functions, in no order. False past the end. */
GA_API bool ga_function_name_at(size_t index, char name[GA_NAME_SIZE]);

/* Which cells of a result are held against the reference. */
typedef enum ga_check {
    GA_CHECK_AUTO = 0, /* all, unless that is slow */
    GA_CHECK_FULL,
    GA_CHECK_SAMPLE /* a sample, wherever the expression allows one */
} ga_check;

typedef struct ga_job_spec {
    size_t size;
    const char *expression; /* or a script: any text that is not one expression */
    const ga_input *inputs; /* those that the expression does not name are ignored */
    size_t input_count;
    ga_dtype dtype; /* converts the inputs and generated matrices first */
    uint64_t seed;  /* for rand and randn */
    ga_check check; /* for ga_compare and ga_judge */
    /* A script's variables to fetch and judge, as in "x,r". NULL: the matrix assigned last. */
    const char *outputs;
    bool is_script;       /* it is a .m file, where a line break always ends a statement */
    bool sets_parameters; /* an input replaces a first assignment to its name, as in n = 100 */
    /* A run fetches the script's other variables too, untimed, and a comparison checks its lines
     * even if the outputs are right. */
    bool inspects;
} ga_job_spec;
#define GA_JOB_SPEC_INIT                                                                           \
    {                                                                                              \
        sizeof(ga_job_spec), NULL, NULL, 0, GA_DTYPE_AUTO, 0, GA_CHECK_AUTO, NULL, false, false,   \
            false                                                                                  \
    }

/* Checks syntax, shapes and types and gives the result's shape. Touches no cell, so it is quick
 * enough to call on every key press. It follows a script only until that needs a cell, or has taken
 * many steps; the shape is then all zeros. */
GA_API ga_status ga_job_check(const ga_job_spec *spec, ga_shape *result, ga_error *error);
/* The same, with the number of pages that share the result's rows. */
GA_API ga_status ga_job_check_pages(const ga_job_spec *spec, ga_shape *result, int64_t *pages,
                                    ga_error *error);

/* Whether the text only gives names to numbers that the host works out, as "N = 128" and "h = 1/N"
 * do, so that two devices would have nothing to be compared on. As quick as ga_job_check. */
GA_API bool ga_job_only_names_numbers(const ga_job_spec *spec);

/* A checked expression with its matrices, converted and generated, ready for any device. */
typedef struct ga_job ga_job;
GA_API ga_status ga_job_create(const ga_job_spec *spec, const ga_observer *observer, ga_job **job,
                               ga_error *error);
GA_API void ga_job_free(ga_job *job);
/* "C" for "C = A*B", else "ans". Of a script, only the run's own `result_name` is certain. */
GA_API const char *ga_job_result_name(const ga_job *job);
GA_API bool ga_job_has_lines(const ga_job *job); /* it is a script, and not one expression */

/* Takes the next name off a list such as `outputs`, which may be NULL. False at its end. */
GA_API bool ga_next_name(const char **list, char name[GA_NAME_SIZE]);

/* ---- Examples ------------------------------------------------------------------------------- */

typedef struct ga_example {
    const char *title;
    const char *description;
    const char *expression;
    const char *variant; /* for the GPU; NULL: "auto" */
    int32_t block_x, block_y;
    const char *inputs[3]; /* expressions that make the named inputs, "A = rand(3)"; NULL ends */
    const char *file_name; /* "waves.m" if `expression` is a script, else NULL */
} ga_example;
GA_API const ga_example *ga_example_at(size_t index); /* NULL past the end */

GA_END_C
#endif
