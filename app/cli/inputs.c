#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* All names are checked before any file is read. */
static ga_status name_inputs(char **arguments, size_t count, ga_input *inputs, ga_error *error)
{
    for (size_t i = 0; i < count; i++) {
        inputs[i].name = arguments[i];
        char *equals = strchr(arguments[i], '=');
        if (!equals || equals[1] == '\0') {
            refuse(error,
                   "'%s' is not of the form NAME=FILE, such as A=a.csv. If it is part of the "
                   "expression, put the whole expression in quotes.",
                   arguments[i]);
            return GA_BAD_INPUT;
        }
        *equals = '\0';
        TRY(ga_name_check(inputs[i].name, error));
    }
    return GA_OK;
}

static bool has_input(const ga_job_spec *job, const char *name)
{
    for (size_t i = 0; i < job->input_count; i++)
        if (strcmp(job->inputs[i].name, name) == 0)
            return true;
    return false;
}

/* A file of the same name takes its place. Such names are single letters. */
static ga_status make_lesson_input(console *c, const char *expression, char name[2],
                                   ga_input *input, ga_job_spec *all)
{
    name[0] = expression[0];
    if (has_input(all, name))
        return GA_OK;
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    spec.expression = expression;
    on_cpu.device = "cpu";
    ga_job *job = NULL;
    ga_run_record *record = NULL;
    ga_status status = ga_job_create(&spec, &c->observer, &job, &c->error);
    if (status == GA_OK)
        status = ga_run(c->session, job, &on_cpu, &c->observer, &record, &c->error);
    if (status == GA_OK) {
        *input = (ga_input){name, ga_matrix_retain(record->result)};
        all->input_count++;
    }
    ga_run_record_free(record);
    ga_job_free(job);
    return status;
}

ga_status load_inputs(console *c, ga_request *r)
{
    ga_input *inputs = calloc(c->input_count + MOST_LESSON_INPUTS, sizeof *inputs);
    if (!inputs)
        return refuse(&c->error, "Out of memory.");
    r->job->inputs = inputs;
    r->job->input_count = c->input_count;
    TRY(name_inputs(c->inputs, c->input_count, inputs, &c->error));
    for (size_t i = 0; i < c->input_count; i++) {
        const char *path = c->inputs[i] + strlen(c->inputs[i]) + 1;
        ga_matrix *matrix = NULL;
        TRY(ga_read(path, r->read, &c->observer, &matrix, &c->error));
        inputs[i].matrix = matrix;
    }
    for (int i = 0; c->lesson && c->lesson->inputs[i]; i++)
        TRY(make_lesson_input(c, c->lesson->inputs[i], c->lesson_names[i],
                              &inputs[r->job->input_count], r->job));
    return GA_OK;
}

void release_inputs(ga_request *r)
{
    for (size_t i = 0; r->job->inputs && i < r->job->input_count; i++)
        ga_matrix_release((ga_matrix *)r->job->inputs[i].matrix);
    free((void *)r->job->inputs);
    r->job->inputs = NULL;
}
