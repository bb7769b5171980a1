/* What a user asks for, in the one form that every front end fills in. */
#ifndef GPUARITH_REQUEST_H
#define GPUARITH_REQUEST_H

#include "files.h"
#include "lab.h"
#include "sweep.h"

GA_BEGIN_C

/* Bits, so that an option can belong to several. */
typedef enum ga_command {
    GA_COMMAND_DEVICES = 1,
    GA_COMMAND_RUN = 2,
    GA_COMMAND_COMPARE = 4,
    GA_COMMAND_JUDGE = 8,
    GA_COMMAND_SWEEP = 16,
    GA_COMMAND_KERNEL = 32,
    GA_COMMAND_DOCTOR = 64
} ga_command;

/* The library allocates it with its parts, all at their defaults. Fill it in by ga_request_set, or
 * assign to the fields: what is assigned is only borrowed. */
typedef struct ga_request {
    ga_command command;
    ga_job_spec *job;
    ga_run_options *run; /* in a comparison, of the second side */
    ga_read_options *read;
    ga_route *route;
    ga_sweep_spec *sweep;
    ga_kernel_spec *kernel;
    const char *first_device; /* of a comparison; it gets neither the variant nor the budget */
    const ga_matrix *given;   /* the result to judge */
    ga_requirement requirement;
    bool defers_verdict; /* a comparison is left unjudged, as by ga_compare_runs */
    /* The front end acts on the rest. */
    const char *given_file, *output_file, *report_file;
    const char *added_device, *removed_device, *lesson;
    bool as_json, stress, try_blocks, compile_only, prints_ptx;
    /* In place of `given`: a result for each of a script's outputs, in their order. */
    const ga_matrix *const *givens;
    size_t given_count;
    ga_choice labels; /* whether the front end writes those of a result */
    bool sanitize;    /* the front end acts on it */
} ga_request;

GA_API ga_status ga_request_create(ga_command command, ga_request **request, ga_error *error);
GA_API void ga_request_free(ga_request *request);

typedef enum ga_option_kind {
    GA_OPTION_FLAG, /* takes no value */
    GA_OPTION_TEXT,
    GA_OPTION_WORD, /* one of a few, in either case */
    GA_OPTION_CHARACTER,
    GA_OPTION_DTYPE,
    GA_OPTION_WHOLE,
    GA_OPTION_MS,
    GA_OPTION_BYTES,       /* "512M" */
    GA_OPTION_BLOCK,       /* "32x8" */
    GA_OPTION_SIZES,       /* "64:4096" */
    GA_OPTION_DEVICE_PAIR, /* this and the next two are lists with commas */
    GA_OPTION_DEVICES,
    GA_OPTION_DTYPES,
    GA_OPTION_LIST, /* each one is added to those before */
    GA_OPTION_NAMES /* "x,r"; the same */
} ga_option_kind;

/* A row of the table of options. Several share a flag where commands read it differently. */
typedef struct ga_option {
    const char *flag;  /* "--seed" */
    unsigned commands; /* bits of ga_command */
    ga_option_kind kind;
    const char *value_name; /* "N"; empty for a flag */
    const char *expects;    /* "a whole number" */
    const char *help;       /* may have several lines; NULL: help leaves it out */
    const char *in_matlab;  /* `expects` for the MEX function; NULL if that lacks the option */
    const char *heading;    /* of the part of the help that begins with this row, else NULL */
} ga_option;
GA_API const ga_option *ga_option_at(size_t index);                          /* NULL past the end */
GA_API const ga_option *ga_option_find(const char *flag, unsigned commands); /* or NULL */

/* `option` is a row of the table. `value` is copied, and is NULL where none was given. */
GA_API ga_status ga_request_set(ga_request *request, const ga_option *option, const char *value,
                                ga_error *error);
/* Gives a run or a comparison the default devices where it names none. It borrows their ids. */
GA_API void ga_request_choose_devices(ga_request *request, const ga_device_list *list);
/* Calls ga_compare, ga_judge or ga_kernel_compare, as the command says. `job` is made from the
 * request's; a kernel needs none. */
GA_API ga_status ga_request_perform(ga_session *session, const ga_request *request,
                                    const ga_job *job, const ga_observer *observer,
                                    ga_comparison **comparison, ga_error *error);

GA_END_C
#endif
