#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* All names are checked before any file is read. */
static ga_status name_inputs(const request *r, ga_input *inputs, ga_error *error)
{
    for (size_t i = 0; i < r->input_count; i++) {
        char *equals = strchr(r->inputs[i], '=');
        if (!equals || equals[1] == '\0')
            return refuse(
                error,
                "'%s' is not of the form NAME=FILE, such as A=a.csv. If it is part of the "
                "expression, put the whole expression in quotes.",
                r->inputs[i]);
        *equals = '\0';
        inputs[i].name = r->inputs[i];
        if (ga_name_check(inputs[i].name, error) != GA_OK)
            return GA_BAD_INPUT;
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

ga_status load_inputs(console *c, request *r)
{
    ga_input *inputs = calloc(r->input_count + MOST_LESSON_INPUTS, sizeof *inputs);
    if (!inputs)
        return refuse(&c->error, "Out of memory.");
    r->job.inputs = inputs;
    r->job.input_count = r->input_count;
    ga_status status = name_inputs(r, inputs, &c->error);
    for (size_t i = 0; i < r->input_count && status == GA_OK; i++) {
        const char *path = r->inputs[i] + strlen(r->inputs[i]) + 1;
        ga_matrix *matrix = NULL;
        status = ga_read(path, &r->read, &c->observer, &matrix, &c->error);
        inputs[i].matrix = matrix;
    }
    for (int i = 0; r->lesson && r->lesson->inputs[i] && status == GA_OK; i++)
        status = make_lesson_input(c, r->lesson->inputs[i], r->lesson_names[i],
                                   &inputs[r->job.input_count], &r->job);
    return status;
}

void release_inputs(request *r)
{
    for (size_t i = 0; r->job.inputs && i < r->job.input_count; i++)
        ga_matrix_release((ga_matrix *)r->job.inputs[i].matrix);
    free((void *)r->job.inputs);
    r->job.inputs = NULL;
}

ga_status load_job(console *c, request *r, ga_job **job)
{
    ga_status status = load_inputs(c, r);
    if (status == GA_OK)
        status = ga_job_create(&r->job, &c->observer, job, &c->error);
    release_inputs(r);
    return status;
}
