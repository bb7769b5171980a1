/* Runs and comparisons on standard output, and reports. */
#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void print_time(FILE *stream, const char *name, ga_time time, const char *remark)
{

    (void)fprintf(stream, "  %-9s %s", name, MS_TEXT(time.median));
    if (time.samples > 1)
        (void)fprintf(stream, " (quartiles %s and %s, %lld samples)", MS_TEXT(time.q1),
                      MS_TEXT(time.q3), (long long)time.samples);
    (void)fprintf(stream, "%s%s\n", *remark ? ", " : "", remark);
}

void print_record(FILE *stream, const ga_run_record *r)
{
    char text[GA_TEXT_SIZE];
    (void)fprintf(stream, "%s: %s, %s, %s", r->label, r->device, r->device_name, r->variant);
    if (r->threads > 0)
        (void)fprintf(stream, ", %d thread%s", r->threads, r->threads == 1 ? "" : "s");
    if (r->grid[0] > 0)
        (void)fprintf(stream, ", grid %d×%d of %d×%d blocks", r->grid[0], r->grid[1], r->block[0],
                      r->block[1]);
    if (r->tiles > 1)
        (void)fprintf(stream, ", %lld tiles", (long long)r->tiles);
    (void)fprintf(stream, "\n  %-9s %s\n", "setup", MS_TEXT(r->setup_ms));
    if (r->upload.median > 0)
        print_time(stream, "upload", r->upload, "");
    print_time(stream, "kernel", r->kernel, ga_format_rate(r, text));
    if (r->download.median > 0)
        print_time(stream, "download", r->download, "");
    if (r->network.samples > 0)
        print_time(stream, "network", r->network, "");
    print_time(stream, "total", r->total, "");

    if (r->sent_bytes > 0)
        (void)fprintf(stream, "  %-9s %s, sent once in %s\n", "inputs", BYTES_TEXT(r->sent_bytes),
                      MS_TEXT(r->send_ms));
    if (r->share > 0)
        (void)fprintf(stream, "  %-9s %s%s%s\n", "share", r->share_sentence,
                      r->share_remark[0] ? " " : "", r->share_remark);
}

void print_listing(FILE *stream, const char *script, const ga_run_record *first,
                   const ga_run_record *second, const ga_comparison *comparison)
{
    char *text = NULL;
    ga_error error;
    const ga_status status = ga_listing_text(script, first, second, comparison, &text, &error);
    (void)fputs(status == GA_OK ? text : error.message, stream);
    free(text);
}

void print_printed(FILE *stream, const ga_run_record *record)
{
    const char *text = record->printed;
    if (text && text[0])
        (void)fprintf(stream, "%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
}

/* A kernel may be wrong for another launch than this one, whose worst cell then shows nothing. */
static bool is_blamed_for_more(const ga_comparison *c)
{
    if (c->verdict != GA_WRONG || c->verdicts[0] == GA_WRONG || !c->reference || !c->allowed ||
        strcmp(c->runs[1]->label, "kernel") != 0)
        return false;
    const ga_scalar own = ga_matrix_get(c->runs[1]->result, c->worst_row, c->worst_col);
    const ga_scalar right = ga_matrix_get(c->reference, c->worst_row, c->worst_col);
    return hypot(own.re - right.re, own.im - right.im) <=
           ga_matrix_get(c->allowed, c->worst_row, c->worst_col).re;
}

static void print_worst_cell(const ga_comparison *c)
{
    char text[GA_TEXT_SIZE];
    char labels[GA_CELL_LABELS_SIZE];
    ga_format_cell_labels(c->runs[0]->result, c->worst_row, c->worst_col, labels);
    printf(
        "Worst cell (%s)%s%s:", ga_format_indices(c->worst_row, c->worst_col, c->page_rows, text),
        labels[0] ? ", " : "", labels);
    for (int side = 0; side <= 2; side++) {
        const ga_matrix *matrix = side < 2 ? c->runs[side]->result : c->reference;
        ga_format_scalar(ga_matrix_get(matrix, c->worst_row, c->worst_col), ga_matrix_dtype(matrix),
                         0, text);
        printf(" %s %s%s", side < 2 ? c->runs[side]->label : "exact", text, side < 2 ? "," : "\n");
    }
}

static void print_outputs(const ga_comparison *c)
{
    int width = 0;
    for (size_t i = 0; i < c->output_count; i++)
        width = (int)strlen(c->outputs[i].name) > width ? (int)strlen(c->outputs[i].name) : width;
    putchar('\n');
    for (const ga_output_verdict *o = c->outputs; o < c->outputs + c->output_count; o++)
        printf("  %-*s  %s\n", width, o->name, o->sentence);
}

/* What both sides printed is shown once. */
static void print_script(const ga_comparison *c, const char *script)
{
    const char *printed[] = {c->runs[0]->printed, c->runs[1]->printed};
    const bool is_same = printed[0] && printed[1] && strcmp(printed[0], printed[1]) == 0;
    for (int side = is_same; side < 2; side++) {
        if (!printed[side] || !printed[side][0])
            continue;
        printf("\nPrinted on %s%s:\n", is_same ? "" : "the ",
               is_same ? "both sides" : c->runs[side]->label);
        print_printed(stdout, c->runs[side]);
    }
    if (!c->runs[1]->device[0])
        return;
    putchar('\n');
    print_listing(stdout, script, c->runs[0], c->runs[1], c);
}

static void print_comparison(const ga_comparison *c, const char *script, bool names_outputs)
{
    const ga_matrix *result = c->runs[0]->result;
    puts(c->sentence);
    if (c->parting[0] && !strstr(c->sentence, c->parting))
        puts(c->parting);
    if (c->is_sampled)
        printf("%s To check every cell, add --check full.\n", c->coverage);
    if (c->worth[0])
        printf("%s%s%s\n", c->worth, c->worth_detail[0] ? " " : "", c->worth_detail);
    if (c->losses[0] && !strstr(c->worth_detail, c->losses))
        puts(c->losses);
    if (c->output_count > 1)
        print_outputs(c);
    printf("\nResult: %s%s%s %s\n", script ? c->runs[0]->result_name : "", script ? ", " : "",
           SIZE_TEXT(result), ga_dtype_name(ga_matrix_dtype(result)));
    /* A lone number that is assigned last is often a count or a tolerance, not the answer. */
    if (script && !names_outputs && ga_matrix_rows(result) * ga_matrix_cols(result) == 1)
        printf(
            "The verdict is about %s alone. To judge other variables, name them with --output.\n",
            c->runs[0]->result_name);
    if (c->verdict != GA_IDENTICAL && ga_matrix_rows(result) * ga_matrix_cols(result) > 0 &&
        !is_blamed_for_more(c))
        print_worst_cell(c);
    if (script)
        print_script(c, script);
    for (int side = 0; side < 2 && c->runs[1]->device[0]; side++) {
        putchar('\n');
        print_record(stdout, c->runs[side]);
    }
}

static const char *lesson_input(const ga_lesson *lesson, const char *name)
{
    const char *const *input = lesson->inputs;
    while (strncmp(*input, name, strlen(name)) != 0)
        input++;
    return strchr(*input, '=') + 2;
}

static size_t describe_inputs(const console *c, const ga_job *job, ga_report_input *inputs)
{
    size_t count = 0;
    size_t last_computed = 0; /* whose expression may use any input before it */
    for (size_t i = 0; i < c->input_count; i++)
        last_computed = names_a_file(input_text(c, i)) ? last_computed : i;
    for (size_t i = 0; i < c->request->job->input_count; i++) {
        ga_report_input *input = &inputs[count];
        if (!ga_job_input(job, i, input) && i >= last_computed)
            continue;
        count++;
        if (i >= c->input_count) {
            input->origin = input->expression = lesson_input(c->lesson, input->name);
            continue;
        }
        input->origin = input_text(c, i);
        input->path = lasting_path(input->origin);
        input->expression = names_a_file(input->origin) ? NULL : input->origin;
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
static ga_status print_and_write(console *c, const ga_request *r, const ga_report *report,
                                 bool has_lines, json_t *more)
{
    char *text = NULL;
    ga_status status = GA_OK;
    console_clear_progress(c);
    if (!r->as_json)
        print_comparison(report->comparison, has_lines ? r->job->expression : NULL,
                         r->job->outputs && r->job->outputs[0]);
    else if ((status = ga_report_text(report, GA_REPORT_JSON, NULL, &text, &c->error)) == GA_OK)
        print_json(c, text, more);
    free(text);
    if (status == GA_OK && r->report_file)
        status = ga_report_write(r->report_file, report, &c->observer, &c->error);
    console_clear_progress(c);
    return status;
}

void fall_short(console *c, const char *reason)
{
    (void)fflush(stdout); /* keeps the order where both go to one log */
    (void)fprintf(stderr, "error: %s\n", reason);
    c->exit_status = EXIT_WRONG;
}

ga_status deliver_comparison(console *c, const ga_job *job, const ga_comparison *comparison,
                             json_t *more)
{
    const ga_request *r = c->request;
    ga_report report = {.size = sizeof report,
                        .comparison = comparison,
                        .request = r,
                        .kernel_path = c->kernel_file ? lasting_path(c->kernel_file) : NULL,
                        .script_path = c->script_path ? lasting_path(c->script_path) : NULL,
                        .has_arguments = !c->lesson};
    ga_report_input given = {.matrix = r->given, .origin = r->given_file};
    if (r->given) {
        given.shape = ga_matrix_shape(r->given);
        given.path = r->given_count > 1 ? r->given_file : lasting_path(r->given_file);
        report.given = &given;
    }
    ga_device_list *hardware = NULL;
    ga_status status =
        r->report_file ? ga_devices(c->session, &c->observer, &hardware, &c->error) : GA_OK;
    report.note_count = json_array_size(c->notes);
    ga_report_input *inputs = calloc(r->job->input_count + 1, sizeof *inputs);
    const char **notes = calloc(report.note_count + 1, sizeof *notes);
    if (status == GA_OK && inputs && notes) {
        for (size_t i = 0; i < report.note_count; i++)
            notes[i] = json_string_value(json_array_get(c->notes, i));
        report.notes = notes;
        report.inputs = inputs;
        report.input_count = describe_inputs(c, job, inputs);
        report.hardware = hardware;
        status = print_and_write(c, r, &report,
                                 ga_job_has_lines(job) && r->command != GA_COMMAND_KERNEL, more);
    } else if (status == GA_OK) {
        status = refuse(&c->error, "Out of memory.");
    }
    if (comparison->verdict == GA_WRONG)
        c->exit_status = EXIT_WRONG;
    char reason[GA_REASON_SIZE];
    if (!ga_comparison_meets(comparison, r->requirement, reason))
        fall_short(c, reason);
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

ga_status check_report_path(console *c, const ga_request *r)
{
    struct stat file;
    if (r->report_file && stat(r->report_file, &file) == 0) {
        bool is_read = r->given_file && is_same_file(r->given_file, &file);
        is_read |= c->script_path && is_same_file(c->script_path, &file);
        for (size_t i = 0; i < c->input_count; i++) {
            const char *equals = strchr(c->inputs[i], '=');
            is_read |= equals && is_same_file(equals + 1, &file);
        }
        if (is_read)
            return refuse(&c->error, "The report would replace %s, which this command reads.",
                          r->report_file);
    }
    return r->report_file ? ga_report_write_check(r->report_file, &c->error) : GA_OK;
}
