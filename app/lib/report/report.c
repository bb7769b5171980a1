/* Picks a report's writer, and puts its text in a file. */
#include "report/report.h"

#include "core/dtype.h"
#include "core/matrix.h"

#include <string.h>
#include <strings.h>
#include <time.h>

int32_t ga_comparison_kept_side(const ga_comparison *comparison)
{
    const bool is_given = comparison->runs[1]->device[0] == '\0';
    return is_given || comparison->wrong_cells[1] > comparison->wrong_cells[0] ? 0 : 1;
}

int32_t ga_comparison_verdict_side(const ga_comparison *comparison)
{
    const ga_verdict *verdicts = comparison->verdicts;
    if (comparison->runs[1]->device[0] == '\0')
        return 1;
    if (verdicts[0] != verdicts[1])
        return verdicts[1] == comparison->verdict;
    return comparison->right_digits[1] <= comparison->right_digits[0];
}

static const char *skip_characters(const char *text, int64_t count)
{
    for (; count > 0 && *text; count--)
        for (text++; (*text & 0xC0) == 0x80;)
            text++;
    return text;
}

const char *ga_comparison_step(const ga_comparison *comparison, const char *expression,
                               size_t *bytes)
{
    *bytes = 0;
    if (comparison->step_column < 1)
        return NULL;
    const char *step = skip_characters(expression, comparison->step_column - 1);
    *bytes = (size_t)(skip_characters(step, comparison->step_length) - step);
    return *bytes > 0 ? step : NULL;
}

int64_t ga_worst_page(const ga_comparison *comparison)
{
    return comparison->page_rows > 0 ? comparison->worst_row / comparison->page_rows : 0;
}

int64_t ga_input_pages(const ga_report *report, const ga_report_input *input)
{
    if (input->matrix)
        return ga_matrix_pages(input->matrix);
    const size_t index =
        input == report->given ? report->input_count : (size_t)(input - report->inputs);
    return report->input_pages ? ga_max(report->input_pages[index], 1) : 1;
}

const char *ga_report_date(const ga_report *report, const char *format, char text[GA_TEXT_SIZE])
{
    struct tm parts;
    if (!gmtime_r(&(time_t){report->time}, &parts) || !strftime(text, GA_TEXT_SIZE, format, &parts))
        text[0] = '\0';
    return text;
}

static void take_request(ga_report *r, const ga_request *request)
{
    r->job = request->job;
    r->options = request->run;
    r->read = request->read;
    r->devices[0] = request->first_device ? request->first_device : "cpu";
    r->devices[1] = request->run->device ? request->run->device : r->comparison->runs[1]->device;
    r->kernel = request->command == GA_COMMAND_KERNEL ? request->kernel : NULL;
    r->requirement = request->requirement;
}

ga_status ga_report_complete(const ga_report *given, ga_whole_report *whole, ga_error *error)
{
    ga_report *r = &whole->report;
    ga_request_store *asked = &whole->asked;
    *r = (ga_report)GA_REPORT_INIT;
    ga_options_copy(r, given);
    if (r->request && r->comparison)
        take_request(r, r->request);
    r->request = NULL;
    ga_request_init(asked, GA_COMMAND_COMPARE);
    ga_options_copy(&asked->job, r->job);
    ga_options_copy(&asked->run, r->options);
    ga_options_copy(&asked->read, r->read);
    r->job = &asked->job;
    r->options = &asked->run;
    r->read = &asked->read;
    if (!r->comparison || !r->job->expression)
        return ga_fail(error, GA_BAD_INPUT, "A report needs a comparison and its expression.");
    if (r->kernel) {
        ga_options_copy(&asked->kernel, r->kernel);
        asked->kernel.source = asked->kernel.source ? asked->kernel.source : "";
        r->kernel = &asked->kernel;
    }
    for (int side = 0; r->kernel && side < 2; side++)
        r->devices[side] = r->comparison->runs[side]->device;
    if (!r->given && !(r->devices[0] && r->devices[1]))
        return ga_fail(error, GA_BAD_INPUT, "A report needs two devices, or a given result.");
    if (r->comparison->runs[0]->result)
        r->shape = ga_matrix_shape(r->comparison->runs[0]->result);
    if (r->time == 0)
        r->time = time(NULL);
    return ga_shape_check_any(r->shape, error);
}

ga_status ga_report_text(const ga_report *report, ga_report_format format,
                         const ga_observer *observer, char **text, ga_error *error)
{
    static ga_report_writer *const writers[] = {[GA_REPORT_HTML] = ga_report_put_html,
                                                [GA_REPORT_JSON] = ga_report_put_json,
                                                [GA_REPORT_CSV] = ga_report_put_csv,
                                                [GA_REPORT_COMMAND] = ga_report_put_command,
                                                [GA_REPORT_CARD] = ga_report_put_card};
    *text = NULL;
    if ((size_t)format >= GA_COUNT(writers))
        return ga_fail(error, GA_BAD_INPUT, "%d is not a report's format.", (int)format);
    ga_whole_report whole;
    ga_memory_text memory;
    GA_TRY(ga_report_complete(report, &whole, error));
    GA_TRY(ga_memory_text_open(&memory, error));
    const ga_status status = writers[format](memory.stream, &whole.report, observer, error);
    return ga_memory_text_close(&memory, status, text, error);
}

static ga_status find_format(const char *path, ga_report_format *format, ga_error *error)
{
    static const char *const extensions[] = {
        [GA_REPORT_HTML] = ".html", [GA_REPORT_JSON] = ".json", [GA_REPORT_CSV] = ".csv"};
    const char *extension = strrchr(path, '.');
    for (*format = 0; extension && *format < GA_COUNT(extensions); ++*format)
        if (strcasecmp(extension, extensions[*format]) == 0)
            return GA_OK;
    return ga_fail(
        error, GA_BAD_INPUT,
        "Cannot write %s: the name must end in .html, .json or .csv, which chooses the format.",
        path);
}

ga_status ga_report_write(const char *path, const ga_report *report, const ga_observer *observer,
                          ga_error *error)
{
    ga_report_format format = GA_REPORT_HTML;
    char *text = NULL;
    GA_TRY(find_format(path, &format, error));
    GA_TRY(ga_report_text(report, format, observer, &text, error));
    return ga_write_text(path, text, error);
}

ga_status ga_report_write_check(const char *path, ga_error *error)
{
    ga_report_format format = GA_REPORT_HTML;
    GA_TRY(find_format(path, &format, error));
    return ga_write_text(path, NULL, error);
}
