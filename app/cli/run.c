/* The commands run, compare and judge. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ga_status choose_devices(console *c, ga_request *r, ga_device_list **list)
{
    TRY(ga_devices(c->session, &c->observer, list, &c->error));
    ga_request_choose_devices(r, *list);
    console_clear_progress(c);
    const char *variant = r->run->variant;
    const char *reason = (*list)->no_gpu_reason;
    ga_device *const *device = (*list)->devices;
    while (strcmp((*device)->id, (*list)->preferred) != 0)
        device++;
    if (r->command == GA_COMMAND_COMPARE)
        (void)fprintf(stderr, "note: Comparing %s with %s%s%s.%s%s\n", r->first_device,
                      r->run->device, variant ? "@" : "", variant ? variant : "", reason ? " " : "",
                      reason ? reason : "");
    else if (reason)
        (void)fprintf(stderr, "note: Running on cpu. %s\n", reason);
    else
        (void)fprintf(stderr, "note: Running on %s, %s.\n", r->run->device, (*device)->name);
    return GA_OK;
}

/* Reads the files while the worker starts, and makes the job. The request borrows from `*list`. */
static ga_status prepare(console *c, ga_request *r, ga_job **job, ga_device_list **list)
{
    const bool is_judging = r->command == GA_COMMAND_JUDGE;
    ga_session_warm_up(c->session, is_judging ? "cpu" : r->run->device);
    ga_status status = load_inputs(c, r);
    if (status == GA_OK)
        status = ga_job_create(r->job, &c->observer, job, &c->error);
    release_inputs(r);
    return status == GA_OK && !is_judging && !r->run->device ? choose_devices(c, r, list) : status;
}

static ga_status deliver(console *c, const ga_request *r, const ga_job *job,
                         const ga_run_record *record)
{
    const ga_status status = r->output_file ? ga_write(r->output_file, ga_job_result_name(job),
                                                       record->result, &c->observer, &c->error)
                                            : GA_OK;
    console_clear_progress(c);
    TRY(status);
    if (r->as_json) {
        char *text = NULL;
        TRY(ga_run_record_json(record, &text, &c->error));
        json_t *object = json_loads(text, 0, NULL);
        free(text);
        json_object_set_new(object, "name", json_string(ga_job_result_name(job)));
        console_print_json(c, object);
        return GA_OK;
    }
    if (r->run->measure_ms > 0)
        print_record(r->output_file ? stdout : stderr, record);
    return r->output_file ? GA_OK : ga_write_csv_fd(STDOUT_FILENO, record->result, &c->error);
}

ga_status command_run(console *c, ga_request *r)
{
    ga_job *job = NULL;
    ga_device_list *list = NULL;
    ga_run_record *record = NULL;
    ga_status status = r->output_file ? ga_write_check(r->output_file, &c->error) : GA_OK;
    if (status == GA_OK)
        status = prepare(c, r, &job, &list);
    if (status == GA_OK)
        status = ga_run(c->session, job, r->run, &c->observer, &record, &c->error);
    if (status == GA_OK)
        status = deliver(c, r, job, record);
    ga_run_record_free(record);
    ga_device_list_free(list);
    ga_job_free(job);
    return status;
}

ga_status command_compare(console *c, ga_request *r)
{
    if (r->command == GA_COMMAND_JUDGE && !r->given_file)
        return refuse(&c->error, "judge needs --result FILE: the result that your program gave.");
    ga_job *job = NULL;
    ga_device_list *list = NULL;
    ga_matrix *given = NULL;
    ga_comparison *comparison = NULL;
    ga_status status = check_report_path(c, r);
    if (status == GA_OK)
        status = prepare(c, r, &job, &list);
    if (status == GA_OK && r->given_file)
        status = ga_read(r->given_file, r->read, &c->observer, &given, &c->error);
    r->given = given;
    if (status == GA_OK)
        status = ga_request_perform(c->session, r, job, &c->observer, &comparison, &c->error);
    if (status == GA_OK)
        status = deliver_comparison(c, job, comparison, NULL);
    ga_comparison_free(comparison);
    ga_matrix_release(given);
    ga_device_list_free(list);
    ga_job_free(job);
    return status;
}
