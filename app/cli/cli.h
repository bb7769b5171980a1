#ifndef GA_CLI_CLI_H
#define GA_CLI_CLI_H

#include "gpuarith.h"

#include <jansson.h>
#include <stdio.h>

enum { EXIT_WRONG = 1, EXIT_BAD_INPUT = 2, EXIT_DEVICE = 3, EXIT_INTERRUPTED = 130 };
enum { MOST_LISTED = 64 };

typedef enum command_bit { DEVICES = 1, RUN = 2, COMPARE = 4, JUDGE = 8, SWEEP = 16 } command_bit;

/* A command line, parsed. Its strings point into argv. */
typedef struct request {
    ga_job_spec job;
    ga_run_options run;
    ga_read_options read;
    const char *pair[2];
    ga_sweep_spec sweep; /* only what no other command has; its lists are the next two */
    const char *devices[MOST_LISTED];
    ga_dtype dtypes[MOST_LISTED];
    const char *output, *result, *report;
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
    double started;
    ga_error error;
} console;

/* options.c */
typedef struct option {
    const char *name;
    unsigned commands;
    bool (*set)(request *r, char *value);
    const char *expects;
} option;
/* The option that an argument names, as `command` has it if it does, or NULL. `*owners` are all the
 * commands that have one of that name. */
const option *find_option(const char *argument, command_bit command, unsigned *owners);

/* arguments.c */
ga_status parse_arguments(command_bit command, int count, char **arguments, request *r,
                          ga_error *error);
ga_status refuse(ga_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* help.c */
void print_help(void);
void print_operations(void);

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
ga_status command_run(console *c, request *r, int *exit_status);
ga_status command_compare(console *c, request *r, int *exit_status);
ga_status command_judge(console *c, request *r, int *exit_status);
ga_status command_sweep(console *c, request *r, int *exit_status);

/* inputs.c: reads the files and makes the job. */
ga_status load_job(console *c, const request *r, ga_job **job);

#endif
