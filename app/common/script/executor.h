/* Running a script. The machine follows its control flow, and works out its scalars. All else it
 * only records as a graph, of which it hands a segment to the executor when it must have a value,
 * or when a loop has recorded enough. So fusion reaches across lines, and across passes. */
#ifndef GA_SCRIPT_EXECUTOR_H
#define GA_SCRIPT_EXECUTOR_H

#include "script/script.h"

/* Where a run is. `pass` is of the innermost loop, from 1, or 0 outside any. */
typedef struct ga_moment {
    int32_t line;
    int64_t pass;
} ga_moment;

/* A device, or the reference. An `array` is its own handle on a matrix. */
typedef struct ga_executor {
    /* `cells` may be NULL, for a matrix that a segment will fill. */
    ga_status (*create)(void *self, ga_shape shape, const void *cells, void **array,
                        ga_error *error);
    /* Lets the array have more cells after its own, if it has room. */
    bool (*grow)(void *self, void *array, ga_shape shape);
    void (*release)(void *self, void *array);
    /* The segment ends in stores. A failure may leave its line in `error`. */
    ga_status (*run)(void *self, const ga_graph *segment, void *const *leaves, ga_moment now,
                     ga_error *error);
    /* `allowed` has zeros, and gets how far rounding may take each cell, if that is known. */
    ga_status (*read)(void *self, void *array, ga_shape shape, ga_scalar *cells, double *allowed,
                      ga_moment now, ga_error *error);
    void (*wait)(void *self);

    /* These two may be NULL. If `audits` says yes to a run of a line, counted from 1, that is
     * computed by itself, and `audit` gets the graph of each value that it assigns. */
    bool (*audits)(void *self, int32_t line, int64_t run);
    ga_status (*audit)(void *self, const ga_graph *graph, void *const *leaves, void *result,
                       ga_moment now, ga_error *error);
} ga_executor;

/* A value that steered a run, where it differs from the last one at that site of the script. */
typedef struct ga_turn {
    int64_t ordinal; /* among all such values, repeated ones included */
    int32_t site;
    double value;
    ga_moment at;
} ga_turn;

enum { GA_MAX_TURNS = 1 << 16, GA_MAX_PRINTED = 64 << 10 };

/* All that the device's values decided. Runs with equal paths have computed the same graph. */
typedef struct ga_path {
    ga_turn *turns;
    int32_t count;
    int64_t length;     /* of values that it covers; a run with too many turns goes on past those */
    ga_variant variant; /* that the run was asked for, and that a client needs to repeat it */
} ga_path;

typedef struct ga_script_setup {
    const ga_executor *executor;
    void *self;
    void *const *inputs;   /* an array for each leaf of the script's graph of inputs */
    const ga_graph *graph; /* that one */
    const char *device_name;
    double device_bytes;
    uint32_t piped_dtypes;  /* as in the executor's ga_fusion */
    const ga_path *follows; /* to be taken wherever rounding allows; may be NULL */
    bool is_reference;      /* it weighs the rounding of scalars too, and prints nothing */
    bool is_stepwise;       /* each assignment is a segment */
    bool is_rehearsal;      /* the executor computes nothing, so decisions are guessed */
    bool keeps_variables;   /* all, to the end */
    bool follows_labels;    /* of the inputs, which may take waits for indices */
    int32_t flips;          /* the doubtful decision of this number, from 1, goes the other way */
    /* These may be NULL. The first is indexed by line, and gets runs and waits. With the second it
     * gets the host's own time too, and that gets the sum. */
    ga_line_time *lines;
    double *host_ms;
} ga_script_setup;

/* What a run has left. */
typedef struct ga_script_trail {
    ga_path path;
    char *printed;       /* may be NULL */
    int32_t doubts;      /* decisions that rounding could have made otherwise */
    ga_moment doubt;     /* the first of those */
    ga_moment departure; /* where the path to follow is not one that rounding allows */
} ga_script_trail;

typedef struct ga_script_variable {
    const char *name;
    ga_shape shape; /* of `array` */
    bool is_output, is_plotted, is_logical, is_clock;
    void *array; /* NULL if it is empty, or a scalar that is just `value` */
    ga_scalar value;
    int32_t pages;                     /* as in a matrix */
    const struct ga_labels *labels[2]; /* of its rows and its columns; they are the machine's */
} ga_script_variable;

typedef struct ga_machine ga_machine;

/* Runs to the end, and computes the outputs. Free `*machine`, whatever the outcome. */
ga_status ga_machine_run(const ga_script *script, const ga_script_setup *setup,
                         ga_machine **machine, ga_error *error);
/* The outputs and then, if they are kept, the other matrices. */
int32_t ga_machine_variable_count(const ga_machine *m, bool only_outputs);
ga_status ga_machine_variable(ga_machine *m, int32_t index, ga_script_variable *variable);
const ga_script_trail *ga_machine_trail(const ga_machine *m);
void ga_machine_free(ga_machine *m);

#endif
