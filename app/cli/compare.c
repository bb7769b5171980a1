#include "cli/cli.h"

#include "gpuarith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    if (c->worth[0])
        printf("%s%s%s\n", c->worth, c->worth_detail[0] ? " " : "", c->worth_detail);
    printf("\nResult: %lld×%lld %s\n", (long long)ga_matrix_rows(result),
           (long long)ga_matrix_cols(result), ga_dtype_name(ga_matrix_dtype(result)));
    if (c->verdict != GA_IDENTICAL)
        print_worst_cell(c);
    for (int side = 0; side < 2 && c->runs[1]->device[0]; side++) {
        putchar('\n');
        print_record(stdout, c->runs[side]);
    }
}

/* What came through a pipe cannot be read again. */
static const char *lasting_path(const char *path)
{
    struct stat file;
    const bool is_descriptor = strcmp(path, "/dev/stdin") == 0 ||
                               strstr(path, "/dev/fd/") == path ||
                               strstr(path, "/proc/self/") == path;
    return !is_descriptor && stat(path, &file) == 0 && S_ISREG(file.st_mode) ? path : NULL;
}

static size_t describe_inputs(const request *r, const ga_job *job, ga_report_input *inputs)
{
    size_t count = 0;
    for (size_t i = 0; i < r->input_count; i++) {
        if (!ga_job_input(job, i, &inputs[count]))
            continue;
        inputs[count].origin = r->inputs[i] + strlen(r->inputs[i]) + 1; /* split by load_job */
        inputs[count].path = lasting_path(inputs[count].origin);
        count++;
    }
    return count;
}

/* The answer is printed first, so that a report that cannot be written does not lose it. */
static ga_status print_and_write(console *c, const request *r, const ga_report *report)
{
    char *text = NULL;
    ga_status status = GA_OK;
    console_clear_progress(c);
    if (!r->json)
        print_comparison(report->comparison);
    else if ((status = ga_report_text(report, GA_REPORT_JSON, NULL, &text, &c->error)) == GA_OK)
        (void)fputs(text, stdout);
    free(text);
    if (status == GA_OK && r->report)
        status = ga_report_write(r->report, report, &c->observer, &c->error);
    console_clear_progress(c);
    return status;
}

/* `report` comes with the comparison, and with what only compare or only judge knows. */
static ga_status deliver(console *c, const request *r, const ga_job *job, ga_report report,
                         int *exit_status)
{
    ga_device_list *hardware = NULL;
    ga_status status =
        r->report ? ga_devices(c->session, &c->observer, &hardware, &c->error) : GA_OK;
    report.note_count = json_array_size(c->notes);
    ga_report_input *inputs = calloc(r->input_count + 1, sizeof *inputs);
    const char **notes = calloc(report.note_count + 1, sizeof *notes);
    if (status == GA_OK && inputs && notes) {
        for (size_t i = 0; i < report.note_count; i++)
            notes[i] = json_string_value(json_array_get(c->notes, i));
        report.notes = notes;
        report.inputs = inputs;
        report.input_count = describe_inputs(r, job, inputs);
        report.job = &r->job;
        report.read = &r->read;
        report.hardware = hardware;
        status = print_and_write(c, r, &report);
    } else if (status == GA_OK) {
        status = refuse(&c->error, "Out of memory.");
    }
    if (report.comparison->verdict == GA_WRONG)
        *exit_status = EXIT_WRONG;
    free(notes);
    free(inputs);
    ga_device_list_free(hardware);
    return status;
}

static bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static ga_status check_report_path(const request *r, ga_error *error)
{
    struct stat file;
    if (r->report && stat(r->report, &file) == 0) {
        bool is_read = r->result && is_same_file(r->result, &file);
        for (size_t i = 0; i < r->input_count; i++) {
            const char *equals = strchr(r->inputs[i], '=');
            is_read |= equals && is_same_file(equals + 1, &file);
        }
        if (is_read)
            return refuse(error, "The report would replace %s, which this command reads.",
                          r->report);
    }
    return r->report ? ga_report_write_check(r->report, error) : GA_OK;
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
        status = deliver(c, r, job, report, exit_status);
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
        status = deliver(c, r, job, report, exit_status);
    }
    ga_comparison_free(comparison);
    ga_matrix_release(result);
    ga_job_free(job);
    return status;
}
