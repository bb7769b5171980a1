#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *name_of_preferred(const ga_device_list *list)
{
    size_t index = 0;
    while (strcmp(list->devices[index]->id, list->preferred) != 0)
        index++;
    return list->devices[index]->name;
}

static ga_status choose_device(console *c, ga_device_list **list, ga_run_options *options)
{
    const ga_status status = ga_devices(c->session, &c->observer, list, &c->error);
    if (status != GA_OK)
        return status;
    options->device = (*list)->preferred;
    console_clear_progress(c);
    if ((*list)->no_gpu_reason)
        (void)fprintf(stderr, "note: Running on cpu. %s\n", (*list)->no_gpu_reason);
    else
        (void)fprintf(stderr, "note: Running on %s, %s.\n", options->device,
                      name_of_preferred(*list));
    return GA_OK;
}

static ga_status deliver(console *c, const request *r, const ga_job *job,
                         const ga_run_record *record)
{
    const ga_status status = r->output ? ga_write(r->output, ga_job_result_name(job),
                                                  record->result, &c->observer, &c->error)
                                       : GA_OK;
    console_clear_progress(c);
    if (status != GA_OK)
        return status;
    if (r->json) {
        json_t *object = record_to_json(record);
        json_object_set_new(object, "name", json_string(ga_job_result_name(job)));
        console_print_json(c, object);
        return GA_OK;
    }
    if (r->run.measure_ms > 0)
        print_record(r->output ? stdout : stderr, record);
    return r->output ? GA_OK : ga_write_csv_fd(STDOUT_FILENO, record->result, &c->error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): all commands have one signature
ga_status command_run(console *c, request *r, int *exit_status)
{
    (void)exit_status;
    ga_job *job = NULL;
    ga_device_list *list = NULL;
    ga_run_record *record = NULL;
    ga_status status = r->output ? ga_write_check(r->output, &c->error) : GA_OK;
    if (status == GA_OK) {
        ga_session_warm_up(c->session, r->run.device);
        status = load_job(c, r, &job);
    }
    if (status == GA_OK && !r->run.device)
        status = choose_device(c, &list, &r->run);
    if (status == GA_OK)
        status = ga_run(c->session, job, &r->run, &c->observer, &record, &c->error);
    if (status == GA_OK)
        status = deliver(c, r, job, record);
    ga_run_record_free(record);
    ga_device_list_free(list);
    ga_job_free(job);
    return status;
}
