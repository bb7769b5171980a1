#include "cli/cli.h"

#include "gpuarith_report.h"

#include <stdio.h>
#include <stdlib.h>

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

static json_t *comparison_to_json(const ga_comparison *comparison)
{
    char *text = NULL;
    json_t *object =
        ga_comparison_json(comparison, &text, NULL) == GA_OK ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return object;
}

static void print_worst_cell(const ga_comparison *c)
{
    char text[GA_TEXT_SIZE];
    printf("Worst cell (%lld, %lld):", (long long)c->worst_row + 1, (long long)c->worst_col + 1);
    for (int side = 0; side <= 2; side++) {
        const ga_matrix *matrix = side < 2 ? c->runs[side]->result : c->reference;
        ga_format_scalar(ga_matrix_get(matrix, c->worst_row, c->worst_col), ga_matrix_dtype(matrix),
                         0, text);
        printf(" %s %s%s", side < 2 ? c->runs[side]->label : "exact", text, side < 2 ? "," : "\n");
    }
}

static void print_comparison(const ga_comparison *c)
{
    const ga_matrix *result = c->runs[0]->result;
    puts(c->sentence);
    if (c->is_sampled)
        printf("%s To check every cell, add --check full.\n", c->coverage);
    if (c->speed[0])
        puts(c->speed);
    printf("\nResult: %lld×%lld %s\n", (long long)ga_matrix_rows(result),
           (long long)ga_matrix_cols(result), ga_dtype_name(ga_matrix_dtype(result)));
    if (c->verdict != GA_IDENTICAL)
        print_worst_cell(c);
    for (int side = 0; side < 2 && c->runs[1]->device[0]; side++) {
        putchar('\n');
        print_record(stdout, c->runs[side]);
    }
}

/* Releases the comparison. */
static void deliver(console *c, const request *r, ga_comparison *comparison, int *exit_status)
{
    console_clear_progress(c);
    if (r->json)
        console_print_json(c, comparison_to_json(comparison));
    else
        print_comparison(comparison);
    if (comparison->verdict == GA_WRONG)
        *exit_status = EXIT_WRONG;
    ga_comparison_free(comparison);
}

ga_status command_compare(console *c, request *r, int *exit_status)
{
    ga_job *job = NULL;
    ga_device_list *list = NULL;
    ga_comparison *comparison = NULL;
    ga_session_warm_up(c->session, r->pair[1]);
    ga_status status = load_job(c, r, &job);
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
    if (status == GA_OK)
        deliver(c, r, comparison, exit_status);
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
    ga_session_warm_up(c->session, "cpu");
    ga_status status = load_job(c, r, &job);
    if (status == GA_OK)
        status = ga_read(r->result, &r->read, &c->observer, &result, &c->error);
    if (status == GA_OK)
        status = ga_judge(c->session, job, result, &c->observer, &comparison, &c->error);
    if (status == GA_OK)
        deliver(c, r, comparison, exit_status);
    ga_matrix_release(result);
    ga_job_free(job);
    return status;
}
