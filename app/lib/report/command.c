/* The command that repeats a run. An input that is in no file is made first, in a temporary folder:
 * written into the expression, its making would be timed and judged too. */
#include "core/dtype.h"
#include "report/report.h"
#include "report/shell.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CELLS_SPELLED_OUT = 256 };

static bool is_made_first(const ga_report_input *input)
{
    if (input->path) /* the command's own flags would apply to every file */
        return input->read || input->converted != GA_DTYPE_AUTO;
    return input->expression ||
           (input->matrix && input->shape.rows * input->shape.cols <= MOST_CELLS_SPELLED_OUT);
}

/* A literal is read as float64 and only then narrowed, which the shortest digits of a float32 do
 * not always survive. */
static void put_number(FILE *out, double value, bool is_single)
{
    char text[GA_TEXT_SIZE];
    ga_scalar read = {0, 0};
    ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT32, 0, text);
    if (!is_single || ga_parse_scalar(text, &read, NULL) != GA_OK || (float)read.re != value)
        ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT64, 0, text);
    ga_put(out, "%s", text);
}

static void put_part(FILE *out, const ga_matrix *matrix, bool is_imaginary)
{
    for (int64_t row = 0; row < ga_matrix_rows(matrix); row++) {
        for (int64_t col = 0; col < ga_matrix_cols(matrix); col++) {
            const ga_scalar cell = ga_matrix_get(matrix, row, col);
            ga_put(out, "%s", col > 0 ? ", " : row > 0 ? "; " : "[");
            put_number(out, is_imaginary ? cell.im : cell.re,
                       ga_computes_in_single(ga_matrix_dtype(matrix)));
        }
    }
    ga_put(out, "]");
}

static void put_literal(FILE *out, const ga_matrix *matrix)
{
    const bool is_complex = ga_dtype_is_complex(ga_matrix_dtype(matrix));
    ga_put(out, "'%s", is_complex ? "complex(" : "");
    put_part(out, matrix, false);
    if (is_complex) {
        ga_put(out, ", ");
        put_part(out, matrix, true);
    }
    ga_put(out, "%s' --dtype %s", is_complex ? ")" : "",
           ga_dtype_name(ga_dtype_real(ga_matrix_dtype(matrix))));
}

/* A value that begins with a minus sign could be taken for --help. */
static void put_option(FILE *out, const char *name, const char *value)
{
    ga_put(out, " --%s%c", name, value[0] == '-' ? '=' : ' ');
    ga_put_shell_word(out, value);
}

static void put_read_options(FILE *out, const ga_read_options *read)
{
    const char separator[] = {read->separator, '\0'};
    if (read->separator)
        put_option(out, "separator",
                   read->separator == '\t'  ? "tab"
                   : read->separator == ' ' ? "space"
                                            : separator);
    if (read->decimal)
        put_option(out, "decimal", (char[]){read->decimal, '\0'});
    if (read->header != GA_DETECT)
        put_option(out, "header", read->header == GA_YES ? "yes" : "no");
    if (read->row_labels != GA_DETECT)
        put_option(out, "row-labels", read->row_labels == GA_YES ? "yes" : "no");
    if (read->skip_lines > 0)
        ga_put(out, " --skip-lines %" PRId64, read->skip_lines);
    if (read->skip_columns)
        put_option(out, "skip-columns", read->skip_columns);
    const char *encoding =
        read->encoding_name ? read->encoding_name : ga_encoding_name(read->encoding);
    if (encoding)
        put_option(out, "encoding", encoding);
}

static void put_reading(FILE *out, const ga_report_input *input)
{
    ga_read_options read = GA_READ_OPTIONS_INIT;
    ga_options_copy(&read, input->read);
    ga_put(out, "A A=");
    ga_put_shell_word(out, input->path);
    put_read_options(out, &read);
    if (input->converted != GA_DTYPE_AUTO)
        put_option(out, "dtype", ga_dtype_name(input->converted));
}

static void put_saving_hint(FILE *out, const char *name, const char *extension,
                            const ga_observer *observer)
{
    char hint[3 * GA_NAME_SIZE + 128];
    ga_print(hint, sizeof hint,
             "No file is known to hold %s as it was in this run. Save it as %s.%s first.", name,
             name, extension);
    ga_note(observer, "%s", hint);
    ga_put(out, "# %s\n", hint);
}

static void put_preparations(FILE *out, const ga_report *r, const ga_observer *observer)
{
    if (r->given && !r->given->path)
        put_saving_hint(out, "result", "npy", observer);
    if (r->kernel && !r->kernel_path)
        put_saving_hint(out, "kernel", "cu", observer);
    for (size_t i = 0; i < r->input_count; i++)
        if (!r->inputs[i].path && !is_made_first(&r->inputs[i]))
            put_saving_hint(out, r->inputs[i].name, "npy", observer);

    const char *opening = "inputs=$(mktemp -d) &&\n";
    for (const ga_report_input *input = r->inputs; input < r->inputs + r->input_count; input++) {
        if (!is_made_first(input))
            continue;
        ga_put(out, "%sgpuarith-cli run ", opening);
        opening = "";
        if (input->path)
            put_reading(out, input);
        else if (input->expression)
            ga_put_shell_word(out, input->expression);
        else
            put_literal(out, input->matrix);
        ga_put(out, " --device cpu -o \"$inputs/%s.npy\" &&\n", input->name);
    }
}

static void put_job(FILE *out, const ga_report *r)
{
    ga_put(out, " ");
    ga_put_shell_word(out, !r->kernel       ? r->job->expression
                           : r->kernel_path ? r->kernel_path
                                            : "kernel.cu");
    if (r->kernel)
        put_option(out, "expect", r->job->expression);
    for (const ga_report_input *input = r->inputs; input < r->inputs + r->input_count; input++) {
        ga_put(out, " %s=", input->name);
        if (is_made_first(input))
            ga_put(out, "\"$inputs/%s.npy\"", input->name);
        else if (input->path)
            ga_put_shell_word(out, input->path);
        else
            ga_put(out, "%s.npy", input->name);
    }
}

static void put_run_options(FILE *out, const ga_report *r)
{
    const ga_run_options *options = r->options;
    ga_put(out, " --devices ");
    ga_put_shell_word(out, r->devices[0]);
    ga_put(out, ",");
    ga_put_shell_word(out, r->devices[1]);
    if (options->variant)
        put_option(out, "variant", options->variant);
    if (options->block_x > 0)
        ga_put(out, " --block %" PRId32 "x%" PRId32, options->block_x, options->block_y);
    if (options->memory > 0 && options->memory % (1 << 20) == 0)
        ga_put(out, " --memory %" PRId64 "M", options->memory >> 20);
    else if (options->memory > 0)
        ga_put(out, " --memory %" PRId64, options->memory);
    if (options->measure_ms != GA_DEFAULT_MEASURE_MS)
        ga_put(out, " --measure %" PRId64, (int64_t)options->measure_ms);
}

static void put_kernel_options(FILE *out, const ga_report *r)
{
    const ga_kernel_spec *kernel = r->kernel;
    const char *const texts[][2] = {{"device", r->devices[1]},
                                    {"variant", kernel->variant},
                                    {"function", kernel->function},
                                    {"grid", kernel->grid},
                                    {"shared", kernel->shared}};
    for (size_t i = 0; i < GA_COUNT(texts); i++)
        if (texts[i][1] && texts[i][1][0])
            put_option(out, texts[i][0], texts[i][1]);
    if (kernel->block_x > 0)
        ga_put(out, " --block %" PRId32 "x%" PRId64, kernel->block_x, ga_max(1, kernel->block_y));
    for (size_t i = 0; i < kernel->argument_count; i++)
        put_option(out, "arg", kernel->arguments[i]);
    ga_put(out, "%s%s", kernel->zero_result ? " --zero" : "",
           kernel->fast_math ? " --fast-math" : "");
    if (kernel->limit_ms > 0 && kernel->limit_ms != GA_KERNEL_LIMIT_MS)
        ga_put(out, " --limit %" PRId64, (int64_t)kernel->limit_ms);
}

static void put_options(FILE *out, const ga_report *r)
{
    if (r->given)
        put_option(out, "result", r->given->path ? r->given->path : "result.npy");
    else if (r->kernel)
        put_kernel_options(out, r);
    else
        put_run_options(out, r);
    if (r->job->dtype != GA_DTYPE_AUTO)
        put_option(out, "dtype", ga_dtype_name(r->job->dtype));
    if (r->job->seed != 0)
        ga_put(out, " --seed %" PRIu64, r->job->seed);
    if (r->job->check != GA_CHECK_AUTO)
        put_option(out, "check", ga_check_name(r->job->check));
    if (ga_requirement_name(r->requirement))
        put_option(out, "require", ga_requirement_name(r->requirement));
    put_read_options(out, r->read);
}

ga_status ga_report_put_command(FILE *out, const ga_report *report, const ga_observer *observer,
                                ga_error *error)
{
    /* Names go into the command unquoted. */
    for (size_t i = 0; i < report->input_count; i++)
        GA_TRY(ga_name_check(report->inputs[i].name, error));
    put_preparations(out, report, observer);
    ga_put(out, "gpuarith-cli %s", report->given ? "judge" : report->kernel ? "kernel" : "compare");
    if (!report->kernel &&
        report->job->expression[0] == '-') { /* "-o" and "--json" are expressions too */
        put_options(out, report);
        ga_put(out, " --");
        put_job(out, report);
    } else {
        put_job(out, report);
        put_options(out, report);
    }
    return GA_OK;
}
