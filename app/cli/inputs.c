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

ga_status load_job(console *c, const request *r, ga_job **job)
{
    ga_input *inputs = calloc(r->input_count + 1, sizeof *inputs);
    if (!inputs)
        return refuse(&c->error, "Out of memory.");
    ga_status status = name_inputs(r, inputs, &c->error);
    for (size_t i = 0; i < r->input_count && status == GA_OK; i++) {
        const char *path = r->inputs[i] + strlen(r->inputs[i]) + 1;
        ga_matrix *matrix = NULL;
        status = ga_read(path, &r->read, &c->observer, &matrix, &c->error);
        inputs[i].matrix = matrix;
    }
    ga_job_spec spec = r->job;
    spec.inputs = inputs;
    spec.input_count = r->input_count;
    if (status == GA_OK)
        status = ga_job_create(&spec, &c->observer, job, &c->error);
    for (size_t i = 0; i < r->input_count; i++)
        ga_matrix_release((ga_matrix *)inputs[i].matrix);
    free(inputs);
    return status;
}
