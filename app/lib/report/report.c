/* Picks a report's writer, and puts its text in a file. */
#include "report/report.h"

#include "core/matrix.h"
#include "platform/file.h"

#include <stdlib.h>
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

const char *ga_check_name(ga_check check)
{
    return check == GA_CHECK_FULL ? "full" : check == GA_CHECK_SAMPLE ? "sample" : "auto";
}

const char *ga_report_date(const ga_report *report, const char *format, char text[GA_TEXT_SIZE])
{
    struct tm parts;
    if (!gmtime_r(&(time_t){report->time}, &parts) || !strftime(text, GA_TEXT_SIZE, format, &parts))
        text[0] = '\0';
    return text;
}

ga_status ga_report_complete(const ga_report *given, ga_whole_report *whole, ga_error *error)
{
    *whole = (ga_whole_report){GA_REPORT_INIT, GA_JOB_SPEC_INIT, GA_RUN_OPTIONS_INIT,
                               GA_READ_OPTIONS_INIT, GA_KERNEL_SPEC_INIT};
    ga_report *r = &whole->report;
    whole->options.measure_ms = GA_DEFAULT_MEASURE_MS;
    ga_options_copy(r, given);
    ga_options_copy(&whole->job, r->job);
    ga_options_copy(&whole->options, r->options);
    ga_options_copy(&whole->read, r->read);
    r->job = &whole->job;
    r->options = &whole->options;
    r->read = &whole->read;
    if (!r->comparison || !r->job->expression)
        return ga_fail(error, GA_BAD_INPUT, "A report needs a comparison and its expression.");
    if (r->kernel) {
        ga_options_copy(&whole->kernel, r->kernel);
        whole->kernel.source = whole->kernel.source ? whole->kernel.source : "";
        r->kernel = &whole->kernel;
    }
    for (int side = 0; r->kernel && side < 2; side++)
        r->devices[side] = r->comparison->runs[side]->device;
    if (!r->given && !(r->devices[0] && r->devices[1]))
        return ga_fail(error, GA_BAD_INPUT, "A report needs two devices, or a given result.");
    if (r->comparison->runs[0]->result)
        r->shape = ga_matrix_shape(r->comparison->runs[0]->result);
    if (r->time == 0)
        r->time = time(NULL);
    return ga_shape_check(r->shape, error);
}

ga_status ga_report_text(const ga_report *report, ga_report_format format,
                         const ga_observer *observer, char **text, ga_error *error)
{
    static ga_report_writer *const writers[] = {[GA_REPORT_HTML] = ga_report_put_html,
                                                [GA_REPORT_JSON] = ga_report_put_json,
                                                [GA_REPORT_CSV] = ga_report_put_csv,
                                                [GA_REPORT_COMMAND] = ga_report_put_command};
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

static ga_status outcome(int cause, const char *path, ga_error *error)
{
    return cause == 0
               ? GA_OK
               : ga_fail(error, GA_FILE_ERROR, "Cannot write %s: %s.", path, strerror(cause));
}

ga_status ga_report_write(const char *path, const ga_report *report, const ga_observer *observer,
                          ga_error *error)
{
    ga_report_format format = GA_REPORT_HTML;
    char *text = NULL;
    GA_TRY(find_format(path, &format, error));
    GA_TRY(ga_report_text(report, format, observer, &text, error));
    const int cause = ga_file_replace(path, text, strlen(text));
    free(text);
    return outcome(cause, path, error);
}

ga_status ga_report_write_check(const char *path, ga_error *error)
{
    ga_report_format format = GA_REPORT_HTML;
    GA_TRY(find_format(path, &format, error));
    return outcome(ga_draft_check(path), path, error);
}
