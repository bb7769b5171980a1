#ifndef GA_CLI_CLI_H
#define GA_CLI_CLI_H

#include "gpuarith.h"

#include <jansson.h>
#include <stdio.h>

enum { EXIT_WRONG = 1, EXIT_BAD_INPUT = 2, EXIT_DEVICE = 3, EXIT_INTERRUPTED = 130 };
enum { MOST_LISTED = 64, MOST_LESSON_INPUTS = 3 };

typedef enum command_bit {
    DEVICES = 1,
    RUN = 2,
    COMPARE = 4,
    JUDGE = 8,
    SWEEP = 16,
    KERNEL = 32,
    DOCTOR = 64
} command_bit;

/* A command line, parsed. Its strings point into argv. */
typedef struct request {
    ga_job_spec job;
    ga_run_options run;
    ga_read_options read;
    ga_route route;
    const char *added, *removed; /* devices */
    const char *pair[2];
    ga_sweep_spec sweep; /* only what no other command has; its lists are the next two */
    const char *devices[MOST_LISTED];
    ga_dtype dtypes[MOST_LISTED];
    ga_kernel_spec kernel; /* only what no other command has; its list is the next */
    const char *arguments[MOST_LISTED];
    const char *kernel_file;
    const ga_lesson *lesson;
    char lesson_names[MOST_LESSON_INPUTS][2];
    bool stress, try_blocks, compile_only, prints_ptx;
    const char *output, *result, *report;
    ga_requirement requirement;
    bool json;
    char **inputs; /* NAME=FILE */
    size_t input_count;
} request;

/* What a command works with. */
typedef struct console {
    ga_session *session;
    ga_observer observer;
    json_t *notes;
    bool shows_progress; /* a progress line is on the terminal */
    bool has_told_of_queue;
    double started;
    ga_error error;
} console;

/* options.c */
typedef struct option {
    const char *name;
    unsigned commands;
    bool (*set)(request *r, char *value);
    const char *expects; /* NULL for one that takes no value */
} option;
/* The option that an argument names, as `command` has it if it does, or NULL. `*owners` are all the
 * commands that have one of that name. */
const option *find_option(const char *argument, command_bit command, unsigned *owners);
bool is_whole(const char *text, uint64_t most, uint64_t *value);

/* kernel_options.c: those that only `kernel` has. The last has no name. */
extern const option kernel_options[];

/* arguments.c */
ga_status parse_arguments(command_bit command, int count, char **arguments, request *r,
                          ga_error *error);
ga_status refuse(ga_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* help.c */
void print_help(void);
void print_operations(void);
/* Lists the lessons or, given a name, prints that one's source. False if there is none such. */
bool print_lessons(const char *name);
const ga_lesson *find_lesson(const char *name);

/* console.c: notes, progress and errors go to standard error. */
void console_open(console *c);
void console_clear_progress(console *c);
void console_report_error(console *c, const char *expression);
/* Prints `value` with the notes so far, and releases it. */
void console_print_json(console *c, json_t *value);

/* records.c */
json_t *record_to_json(const ga_run_record *record);
void print_record(FILE *stream, const ga_run_record *record);

/* The commands. `*exit_status` changes only for an outcome that is not an error. */
ga_status command_devices(console *c, request *r, int *exit_status);
ga_status command_doctor(console *c, request *r, int *exit_status);
ga_status command_run(console *c, request *r, int *exit_status);
ga_status command_compare(console *c, request *r, int *exit_status);
ga_status command_judge(console *c, request *r, int *exit_status);
ga_status command_sweep(console *c, request *r, int *exit_status);
ga_status command_kernel(console *c, request *r, int *exit_status);

/* inputs.c */
/* Reads the files into the inputs of `r->job`, which release_inputs gives back. */
ga_status load_inputs(console *c, request *r);
void release_inputs(request *r);
/* Reads the files and makes the job. */
ga_status load_job(console *c, request *r, ga_job **job);

/* verdict.c */
void print_comparison(const ga_comparison *c);
ga_status check_report_path(const request *r, ga_error *error);
const char *lasting_path(const char *path); /* NULL if it cannot be read again */
/* Says on standard error why --require is not met, and sets the exit status. */
void fall_short(const char *reason, int *exit_status);
/* Prints a comparison, and writes its report. `report` comes with what only the command knows.
 * `more` (may be NULL) has further keys for the JSON. */
ga_status deliver_comparison(console *c, const request *r, const ga_job *job, ga_report report,
                             json_t *more, int *exit_status);

/* kernel_output.c */
void print_diagnostics(const ga_program *program, const char *file_name);
void print_function(const ga_function *function, const ga_kernel_plan *plan); /* may be NULL */
void print_trials(const ga_trials *trials, bool are_blocks);
json_t *program_to_json(const ga_program *program, const ga_kernel_plan *plan);
json_t *trials_to_json(const ga_trials *trials, bool are_blocks);

#endif
