/* A call's verdict as a file: a workspace that opens at that run, or a report. */
#include "array_call/call.h"
#include "core/matrix.h"

#include <string.h>
#include <strings.h>

#define GIVEN_NAME "result"
#define ORIGIN "from a program"

static ga_workspace_request request_of(const ga_array_call *call)
{
    const ga_request *r = call->request;
    const ga_comparison *c = call->attempt.comparison;
    const bool is_given = ga_given_entry(call) != NULL;
    const bool is_script = call->attempt.has_lines;
    return (ga_workspace_request){
        .size = sizeof(ga_workspace_request),
        .expression = call->code,
        .dtype = r->job->dtype,
        .devices = {is_given || !r->first_device ? "cpu" : r->first_device, r->run->device},
        .block_x = r->run->block_x,
        .block_y = r->run->block_y,
        .memory = r->run->memory,
        .seed = r->job->seed,
        .check = r->job->check,
        .given_file = is_given ? GIVEN_NAME : NULL,
        /* A run has room for one given result. */
        .outputs = is_given && is_script ? c->runs[0]->result_name : r->job->outputs,
        .is_script = is_script,
        .sets_parameters = true};
}

static ga_workspace_matrix matrix_of(const char *name, const ga_matrix *matrix)
{
    return (ga_workspace_matrix){sizeof(ga_workspace_matrix), name, ga_matrix_shape(matrix), matrix,
                                 .origin = ORIGIN};
}

/* Both lists have room for the report's inputs and one more. */
static ga_status write_workspace(const ga_array_call *call, const ga_report *report,
                                 ga_workspace_matrix *matrices, const ga_workspace_matrix **list,
                                 const char *path, ga_error *error)
{
    const ga_comparison *c = report->comparison;
    const size_t count = report->input_count + (report->given != NULL);
    for (size_t i = 0; i < count; i++) {
        matrices[i] = matrix_of(report->inputs[i].name, report->inputs[i].matrix);
        list[i] = &matrices[i];
    }
    const ga_workspace_request asked = request_of(call);
    const ga_workspace_run run = {.size = sizeof run,
                                  .request = &asked,
                                  .comparison = c,
                                  .result_name = c->runs[0]->result_name,
                                  .shape = ga_matrix_shape(c->runs[0]->result),
                                  .time = 1000 * call->time,
                                  .inputs = list,
                                  .input_count = count,
                                  .notes = report->notes,
                                  .note_count = report->note_count};
    ga_workspace_request next = asked;
    next.given_file = NULL;
    const ga_workspace workspace = {.size = sizeof workspace,
                                    .matrices = list,
                                    .matrix_count = report->input_count,
                                    .request = &next,
                                    .runs = (const ga_workspace_run *[]){&run},
                                    .run_count = 1,
                                    .script_request = next.is_script ? &next : NULL};
    return ga_workspace_write(path, &workspace, INT64_MAX, NULL, error);
}

static ga_status save_workspace(const ga_array_call *call, const ga_report *report,
                                const char *path, ga_error *error)
{
    const size_t room = report->input_count + 1;
    ga_workspace_matrix *matrices = calloc(room, sizeof *matrices);
    const ga_workspace_matrix **list = calloc(room, sizeof(ga_workspace_matrix *));
    const ga_status status = matrices && list
                                 ? write_workspace(call, report, matrices, list, path, error)
                                 : ga_fail_memory(error, room * sizeof *matrices);
    free(matrices);
    free(list);
    return status;
}

static ga_status save(const ga_array_call *call, const ga_report *report, const char *path,
                      ga_error *error)
{
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".gpuarith") == 0)
        return save_workspace(call, report, path, error);
    if (ga_report_write_check(path, NULL) == GA_BAD_INPUT)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: the name must end in .gpuarith for a workspace, or in "
                       ".html, .json or .csv for a report.",
                       path);
    return ga_report_write(path, report, NULL, error);
}

ga_status ga_array_call_save(const ga_array_call *call, const char *path, ga_error *error)
{
    ga_report report;
    ga_report_input *inputs = NULL;
    ga_status status = ga_report_of_call(call, &report, &inputs, error);
    if (status == GA_OK)
        status = save(call, &report, path, error);
    free(inputs);
    return status;
}
