/* Options are parsed by hand because an expression may begin with a minus sign, which getopt would
 * take for one. */
#include "cli/cli.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

ga_status refuse(ga_error *error, const char *format, ...)
{
    *error = (ga_error){.status = GA_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return GA_BAD_INPUT;
}

/* Reads digits, and returns what follows them; NULL if there are none or too many. */
static const char *read_whole(const char *text, uint64_t most, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && errno == 0 && *value <= most ? end : NULL;
}

static bool is_whole(const char *text, uint64_t most, uint64_t *value)
{
    const char *end = read_whole(text, most, value);
    return end && *end == '\0';
}

static bool read_choice(const char *text, ga_choice *choice)
{
    *choice = strcmp(text, "yes") == 0 ? GA_YES : GA_NO;
    return *choice == GA_YES || strcmp(text, "no") == 0;
}

// NOLINTBEGIN(readability-non-const-parameter): all setters have one signature
static bool set_device(request *r, char *value)
{
    r->run.device = value;
    return true;
}

static bool set_variant(request *r, char *value)
{
    r->run.variant = value;
    return true;
}

static bool set_output(request *r, char *value)
{
    r->output = value;
    return true;
}

static bool set_result(request *r, char *value)
{
    r->result = value;
    return true;
}

static bool set_report(request *r, char *value)
{
    r->report = value;
    return true;
}

static bool set_check(request *r, char *value)
{
    static const char *const names[] = {"auto", "full", "sample"};
    for (r->job.check = GA_CHECK_AUTO; r->job.check <= GA_CHECK_SAMPLE; r->job.check++)
        if (strcmp(value, names[r->job.check]) == 0)
            return true;
    return false;
}

static bool set_dtype(request *r, char *value)
{
    return ga_dtype_parse(value, &r->job.dtype, NULL) == GA_OK;
}

static bool set_seed(request *r, char *value)
{
    return is_whole(value, UINT64_MAX, &r->job.seed);
}

static bool set_measure(request *r, char *value)
{
    uint64_t ms = 0;
    const bool is_valid = is_whole(value, INT32_MAX, &ms);
    r->run.measure_ms = (double)ms;
    return is_valid;
}

static bool set_block(request *r, char *value)
{
    uint64_t x = 0;
    uint64_t y = 1;
    const char *end = read_whole(value, INT32_MAX, &x);
    if (!end ||
        (*end != '\0' && !((*end == 'x' || *end == 'X') && is_whole(end + 1, INT32_MAX, &y))))
        return false;
    r->run.block_x = (int32_t)x;
    r->run.block_y = (int32_t)y;
    return x > 0 && y > 0;
}

static bool set_memory(request *r, char *value)
{
    static const char units[] = "KMGT";
    char *end = NULL;
    double bytes = strtod(value, &end);
    for (int i = 0; units[i]; i++) {
        if (strncasecmp(end, &units[i], 1) == 0) {
            bytes = ldexp(bytes, 10 * (i + 1));
            end += end[1] == 'i' ? 2 : 1;
            break;
        }
    }
    if (!(bytes >= 1 && bytes < 0x1p62) || (*end != '\0' && strcasecmp(end, "B") != 0))
        return false;
    r->run.memory = (int64_t)bytes;
    return true;
}

static bool set_separator(request *r, char *value)
{
    const bool is_tab = strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0;
    const bool is_space = strcmp(value, "space") == 0;
    r->read.separator = (char)(is_tab ? '\t' : is_space ? ' ' : value[0]);
    return is_tab || is_space || strlen(value) == 1;
}

static bool set_decimal(request *r, char *value)
{
    r->read.decimal = value[0];
    return strcmp(value, ".") == 0 || strcmp(value, ",") == 0;
}

static bool set_header(request *r, char *value)
{
    return read_choice(value, &r->read.header);
}

static bool set_row_labels(request *r, char *value)
{
    return read_choice(value, &r->read.row_labels);
}

static bool set_skip_lines(request *r, char *value)
{
    uint64_t lines = 0;
    const bool is_valid = is_whole(value, INT64_MAX, &lines);
    r->read.skip_lines = (int64_t)lines;
    return is_valid;
}
// NOLINTEND(readability-non-const-parameter)

static bool set_devices(request *r, char *value)
{
    char *comma = strchr(value, ',');
    if (!comma || comma == value || comma[1] == '\0' || strchr(comma + 1, ','))
        return false;
    *comma = '\0';
    r->pair[0] = value;
    r->pair[1] = comma + 1;
    return true;
}

typedef struct option {
    const char *name;
    unsigned commands;
    bool (*set)(request *r, char *value);
    const char *expects;
} option;

static const option options[] = {
    {"--device", RUN, set_device, "a device, such as cpu or cuda:0"},
    {"--devices", COMPARE, set_devices, "two devices, such as cpu,cuda:0"},
    {"--variant", RUN | COMPARE, set_variant, "a variant, such as naive"},
    {"--block", RUN | COMPARE, set_block, "threads in x and y, such as 32x8"},
    {"--dtype", RUN | COMPARE | JUDGE, set_dtype,
     "float32, float64, int32, complex64 or complex128"},
    {"--memory", RUN | COMPARE, set_memory, "a number of bytes, such as 1000000, 512M or 2G"},
    {"--seed", RUN | COMPARE | JUDGE, set_seed, "a whole number"},
    {"--measure", RUN | COMPARE, set_measure, "a whole number of milliseconds"},
    {"-o", RUN, set_output, "a file name"},
    {"--output", RUN, set_output, "a file name"},
    {"--result", JUDGE, set_result, "a file name"},
    {"--report", COMPARE | JUDGE, set_report, "a file name"},
    {"--check", COMPARE | JUDGE, set_check, "auto, full or sample"},
    {"--separator", RUN | COMPARE | JUDGE, set_separator, "one character, tab or space"},
    {"--decimal", RUN | COMPARE | JUDGE, set_decimal, ". or ,"},
    {"--header", RUN | COMPARE | JUDGE, set_header, "yes or no"},
    {"--row-labels", RUN | COMPARE | JUDGE, set_row_labels, "yes or no"},
    {"--skip-lines", RUN | COMPARE | JUDGE, set_skip_lines, "a whole number"},
};

static const option *find_option(const char *argument)
{
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof options / sizeof options[0]; i++)
        if (strlen(options[i].name) == length && strncmp(argument, options[i].name, length) == 0)
            return &options[i];
    return NULL;
}

/* Takes its value from after "=" or from the next argument, which it then steps over. */
static ga_status apply(const option *o, command_bit command, char ***next, char **end, request *r,
                       ga_error *error)
{
    char *value = strchr(**next, '=');
    static const char *const owners[] = {[RUN] = "run",
                                         [COMPARE] = "compare",
                                         [JUDGE] = "judge",
                                         [RUN | COMPARE] = "run and compare",
                                         [RUN | COMPARE | JUDGE] = "run, compare and judge"};
    if (!(o->commands & command))
        return refuse(error, "%s belongs to %s. See --help.", o->name, owners[o->commands]);
    if (!value && *next + 1 == end)
        return refuse(error, "%s needs %s.", o->name, o->expects);
    value = value ? value + 1 : *++*next;
    return o->set(r, value) ? GA_OK
                            : refuse(error, "%s needs %s, not '%s'.", o->name, o->expects, value);
}

/* As the expression, -A and --A are negations; --fast is a mistake, and so is -x after it. */
static bool looks_like_option(const char *argument, const request *r)
{
    if (r->job.expression)
        return argument[0] == '-' && argument[1] != '\0';
    return strncmp(argument, "--", 2) == 0 &&
           strspn(argument + 2, "abcdefghijklmnopqrstuvwxyz-") == strcspn(argument + 2, "=") &&
           strlen(argument) > 3;
}

ga_status parse_arguments(command_bit command, int count, char **arguments, request *r,
                          ga_error *error)
{
    r->run.measure_ms = command == COMPARE ? GA_DEFAULT_MEASURE_MS : 0;
    r->inputs = arguments; /* gathered in place, behind the argument being read */
    bool takes_options = true;
    for (char **next = arguments; next < arguments + count; next++) {
        const option *o = takes_options ? find_option(*next) : NULL;
        if (o && apply(o, command, &next, arguments + count, r, error) != GA_OK)
            return GA_BAD_INPUT;
        if (o)
            continue;
        if (takes_options && strcmp(*next, "--") == 0)
            takes_options = false;
        else if (takes_options && strcmp(*next, "--json") == 0)
            r->json = true;
        else if (command == DEVICES || (takes_options && looks_like_option(*next, r)))
            return refuse(error, "'%s' is not an option of this command. See --help.", *next);
        else if (!r->job.expression)
            r->job.expression = *next;
        else
            r->inputs[r->input_count++] = *next;
    }
    if (command != DEVICES && !r->job.expression)
        return refuse(error, "An expression is needed, such as \"A + B\" A=a.csv B=b.csv.");
    return GA_OK;
}
