/* A comparison on standard output, and its report. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

void print_comparison(const ga_comparison *c)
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

const char *lasting_path(const char *path)
{
    struct stat file;
    const bool is_descriptor = strcmp(path, "/dev/stdin") == 0 ||
                               strstr(path, "/dev/fd/") == path ||
                               strstr(path, "/proc/self/") == path;
    return !is_descriptor && stat(path, &file) == 0 && S_ISREG(file.st_mode) ? path : NULL;
}

static const char *lesson_input(const ga_lesson *lesson, const char *name)
{
    const char *const *input = lesson->inputs;
    while (strncmp(*input, name, strlen(name)) != 0)
        input++;
    return strchr(*input, '=') + 2;
}

static size_t describe_inputs(const request *r, const ga_job *job, ga_report_input *inputs)
{
    size_t count = 0;
    for (size_t i = 0; i < r->job.input_count; i++) {
        ga_report_input *input = &inputs[count];
        if (!ga_job_input(job, i, input))
            continue;
        count++;
        if (i >= r->input_count) {
            input->origin = input->expression = lesson_input(r->lesson, input->name);
            continue;
        }
        input->origin = r->inputs[i] + strlen(r->inputs[i]) + 1; /* split by load_inputs */
        input->path = lasting_path(input->origin);
    }
    return count;
}

static void print_json(console *c, const char *text, json_t *more)
{
    json_t *whole = more ? json_loads(text, 0, NULL) : NULL;
    if (!whole) {
        (void)fputs(text, stdout);
        return;
    }
    json_object_update(whole, more);
    console_print_json(c, whole);
}

/* The answer is printed first, so that a report that cannot be written does not lose it. */
static ga_status print_and_write(console *c, const request *r, const ga_report *report,
                                 json_t *more)
{
    char *text = NULL;
    ga_status status = GA_OK;
    console_clear_progress(c);
    if (!r->json)
        print_comparison(report->comparison);
    else if ((status = ga_report_text(report, GA_REPORT_JSON, NULL, &text, &c->error)) == GA_OK)
        print_json(c, text, more);
    free(text);
    if (status == GA_OK && r->report)
        status = ga_report_write(r->report, report, &c->observer, &c->error);
    console_clear_progress(c);
    return status;
}

void fall_short(const char *reason, int *exit_status)
{
    (void)fflush(stdout); /* keeps the order where both go to one log */
    (void)fprintf(stderr, "error: %s\n", reason);
    *exit_status = EXIT_WRONG;
}

ga_status deliver_comparison(console *c, const request *r, const ga_job *job, ga_report report,
                             json_t *more, int *exit_status)
{
    ga_device_list *hardware = NULL;
    ga_status status =
        r->report ? ga_devices(c->session, &c->observer, &hardware, &c->error) : GA_OK;
    report.note_count = json_array_size(c->notes);
    ga_report_input *inputs = calloc(r->job.input_count + 1, sizeof *inputs);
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
        report.requirement = r->requirement;
        status = print_and_write(c, r, &report, more);
    } else if (status == GA_OK) {
        status = refuse(&c->error, "Out of memory.");
    }
    if (report.comparison->verdict == GA_WRONG)
        *exit_status = EXIT_WRONG;
    char reason[GA_REASON_SIZE];
    if (!ga_comparison_meets(report.comparison, r->requirement, reason))
        fall_short(reason, exit_status);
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

ga_status check_report_path(const request *r, ga_error *error)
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
