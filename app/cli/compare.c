#include "cli/cli.h"

#include <stdio.h>

static ga_status choose_devices(console *c, ga_device_list **list, request *r)
{
    const ga_status status = ga_devices(c->session, &c->observer, list, &c->error);
    if (status != GA_OK)
        return status;
    r->pair[0] = (*list)->pair[0];
    /* A variant that was asked for takes the place of the naive one. */
    r->pair[1] = r->run.variant ? (*list)->preferred : (*list)->pair[1];
    console_clear_progress(c);
    (void)fprintf(stderr, "note: Comparing %s with %s%s%s.%s%s\n", r->pair[0], r->pair[1],
                  r->run.variant ? "@" : "", r->run.variant ? r->run.variant : "",
                  (*list)->no_gpu_reason ? " " : "",
                  (*list)->no_gpu_reason ? (*list)->no_gpu_reason : "");
    return GA_OK;
}

ga_status command_compare(console *c, request *r, int *exit_status)
{
    ga_job *job = NULL;
    ga_device_list *list = NULL;
    ga_comparison *comparison = NULL;
    ga_status status = check_report_path(r, &c->error);
    if (status == GA_OK) {
        ga_session_warm_up(c->session, r->pair[1]);
        status = load_job(c, r, &job);
    }
    if (status == GA_OK && !r->pair[0])
        status = choose_devices(c, &list, r);
    /* The first side is the yardstick: the variant and the budget are for the second. */
    ga_run_options sides[2] = {r->run, r->run};
    sides[0].device = r->pair[0];
    sides[0].variant = NULL;
    sides[0].memory = 0;
    sides[1].device = r->pair[1];
    if (status == GA_OK)
        status =
            ga_compare(c->session, job, &sides[0], &sides[1], &c->observer, &comparison, &c->error);
    const ga_report report = {.size = sizeof report,
                              .comparison = comparison,
                              .devices = {r->pair[0], r->pair[1]},
                              .options = &sides[1]};
    if (status == GA_OK)
        status = deliver_comparison(c, r, job, report, NULL, exit_status);
    ga_comparison_free(comparison);
    ga_device_list_free(list);
    ga_job_free(job);
    return status;
}

ga_status command_judge(console *c, request *r, int *exit_status)
{
    if (!r->result)
        return refuse(&c->error, "judge needs --result FILE: the result that your program gave.");
    ga_job *job = NULL;
    ga_matrix *result = NULL;
    ga_comparison *comparison = NULL;
    ga_status status = check_report_path(r, &c->error);
    if (status == GA_OK) {
        ga_session_warm_up(c->session, "cpu");
        status = load_job(c, r, &job);
    }
    if (status == GA_OK)
        status = ga_read(r->result, &r->read, &c->observer, &result, &c->error);
    if (status == GA_OK)
        status = ga_judge(c->session, job, result, &c->observer, &comparison, &c->error);
    if (status == GA_OK) {
        const ga_report_input given = {
            .shape = {ga_matrix_rows(result), ga_matrix_cols(result), ga_matrix_dtype(result)},
            .matrix = result,
            .path = lasting_path(r->result),
            .origin = r->result};
        const ga_report report = {.size = sizeof report, .comparison = comparison, .given = &given};
        status = deliver_comparison(c, r, job, report, NULL, exit_status);
    }
    ga_comparison_free(comparison);
    ga_matrix_release(result);
    ga_job_free(job);
    return status;
}
