/* The options, and how each reads its value. */
#include "cli/cli.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads digits, and returns what follows them; NULL if there are none or too many. */
static const char *read_whole(const char *text, uint64_t most, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && errno == 0 && *value <= most ? end : NULL;
}

bool is_whole(const char *text, uint64_t most, uint64_t *value)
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

static bool set_worker(request *r, char *value)
{
    r->route.worker = value;
    return true;
}

static bool set_launcher(request *r, char *value)
{
    r->route.launcher = value;
    return true;
}

static bool set_added(request *r, char *value)
{
    r->added = value;
    return true;
}

static bool set_removed(request *r, char *value)
{
    r->removed = value;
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

static bool set_requirement(request *r, char *value)
{
    return ga_requirement_parse(value, &r->requirement);
}

static bool set_dtype(request *r, char *value)
{
    return ga_dtype_parse(value, &r->job.dtype, NULL) == GA_OK;
}

static bool set_seed(request *r, char *value)
{
    return is_whole(value, UINT64_MAX, &r->job.seed);
}

static bool read_ms(const char *text, double *ms)
{
    uint64_t whole = 0;
    const bool is_valid = is_whole(text, INT32_MAX, &whole);
    *ms = (double)whole;
    return is_valid;
}

static bool set_measure(request *r, char *value)
{
    return read_ms(value, &r->run.measure_ms);
}

static bool set_limit(request *r, char *value)
{
    return read_ms(value, &r->sweep.limit_ms);
}

static bool set_sizes(request *r, char *value)
{
    uint64_t from = 0;
    uint64_t to = 0;
    const char *end = read_whole(value, INT64_MAX, &from);
    const bool is_valid = end && *end == ':' && is_whole(end + 1, INT64_MAX, &to);
    r->sweep.from = (int64_t)from;
    r->sweep.to = (int64_t)to;
    return is_valid && from > 0 && from <= to;
}

static bool set_steps(request *r, char *value)
{
    uint64_t steps = 0;
    const bool is_valid = is_whole(value, INT32_MAX, &steps);
    r->sweep.steps = (int32_t)steps;
    return is_valid;
}

static bool set_dtypes(request *r, char *value)
{
    r->sweep.dtype_count = 0;
    for (const char *at = value; r->sweep.dtype_count < MOST_LISTED; at++) {
        char name[GA_TEXT_SIZE];
        const int length = (int)strcspn(at, ",");
        (void)snprintf(name, sizeof name, "%.*s", length, at);
        if (ga_dtype_parse(name, &r->dtypes[r->sweep.dtype_count++], NULL) != GA_OK)
            return false;
        at += length;
        if (*at == '\0')
            return true;
    }
    return false;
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

static bool set_skip_columns(request *r, char *value)
{
    r->read.skip_columns = value;
    return value[0] != '\0';
}

static bool set_encoding(request *r, char *value)
{
    r->read.encoding_name = value;
    return value[0] != '\0';
}
// NOLINTEND(readability-non-const-parameter)

/* Cuts a list of `fewest` to `most` items at its commas. Any other is left whole, and gives 0. */
static size_t split(char *list, size_t fewest, size_t most, const char **items)
{
    size_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == ',';
    if (count < fewest || count > most || list[0] == '\0' || list[0] == ',' || strstr(list, ",,") ||
        list[strlen(list) - 1] == ',')
        return 0;
    for (size_t i = 0; i < count; i++)
        items[i] = strsep(&list, ",");
    return count;
}

static bool set_pair(request *r, char *value)
{
    return split(value, 2, 2, r->pair) > 0;
}

static bool set_devices(request *r, char *value)
{
    r->sweep.device_count = split(value, 1, MOST_LISTED, r->devices);
    return r->sweep.device_count > 0;
}

static const option options[] = {
    {"--device", DEVICES | RUN | KERNEL | DOCTOR, set_device, "a device, such as cpu or cuda:0"},
    {"--remote-worker", DEVICES | RUN | COMPARE | SWEEP | KERNEL | DOCTOR, set_worker,
     "the worker's path"},
    {"--launcher", DEVICES | RUN | COMPARE | SWEEP | KERNEL | DOCTOR, set_launcher,
     "a command, such as \"srun --gres=gpu:1\""},
    {"--add", DEVICES, set_added, "a device, such as ssh://host/cuda:0"},
    {"--remove", DEVICES, set_removed, "a saved device"},
    {"--devices", COMPARE, set_pair, "two devices, such as cpu,cuda:0"},
    {"--devices", SWEEP, set_devices, "a list of devices, such as cpu,cuda:0,cuda:0@naive"},
    {"--variant", RUN | COMPARE | KERNEL, set_variant, "a variant, such as naive"},
    {"--block", RUN | COMPARE | SWEEP | KERNEL, set_block, "threads in x and y, such as 32x8"},
    {"--dtype", RUN | COMPARE | JUDGE | KERNEL, set_dtype,
     "float32, float64, int32, complex64 or complex128"},
    {"--dtype", SWEEP, set_dtypes, "a list of float32, float64, int32, complex64 or complex128"},
    {"--sizes", SWEEP, set_sizes, "the smallest and the largest size, such as 64:4096"},
    {"--steps", SWEEP, set_steps, "a whole number"},
    {"--limit", SWEEP, set_limit, "a whole number of milliseconds"},
    {"--memory", RUN | COMPARE | SWEEP, set_memory,
     "a number of bytes, such as 1000000, 512M or 2G"},
    {"--seed", RUN | COMPARE | JUDGE | SWEEP | KERNEL, set_seed, "a whole number"},
    {"--measure", RUN | COMPARE | SWEEP | KERNEL, set_measure, "a whole number of milliseconds"},
    {"-o", RUN | SWEEP, set_output, "a file name"},
    {"--output", RUN | SWEEP, set_output, "a file name"},
    {"--result", JUDGE, set_result, "a file name"},
    {"--report", COMPARE | JUDGE | KERNEL, set_report, "a file name"},
    {"--check", COMPARE | JUDGE | KERNEL, set_check, "auto, full or sample"},
    {"--require", COMPARE | JUDGE | KERNEL, set_requirement, "identical, rounding or imprecise"},
    {"--separator", RUN | COMPARE | JUDGE | KERNEL, set_separator, "one character, tab or space"},
    {"--decimal", RUN | COMPARE | JUDGE | KERNEL, set_decimal, ". or ,"},
    {"--header", RUN | COMPARE | JUDGE | KERNEL, set_header, "yes or no"},
    {"--row-labels", RUN | COMPARE | JUDGE | KERNEL, set_row_labels, "yes or no"},
    {"--skip-lines", RUN | COMPARE | JUDGE | KERNEL, set_skip_lines, "a whole number"},
    {"--skip-columns", RUN | COMPARE | JUDGE | KERNEL, set_skip_columns,
     "numbers, ranges or labels, such as 1,4-6,date"},
    {"--encoding", RUN | COMPARE | JUDGE | KERNEL, set_encoding,
     "a name that iconv knows, such as utf-8, windows-1252 or gbk"},
    {NULL},
};

const option *find_option(const char *argument, command_bit command, unsigned *owners)
{
    const size_t length = strcspn(argument, "=");
    const option *const tables[] = {options, kernel_options};
    const option *found = NULL;
    *owners = 0;
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        for (const option *o = tables[i]; o->name; o++) {
            if (strlen(o->name) != length || strncmp(argument, o->name, length) != 0)
                continue;
            *owners |= o->commands;
            found = !found || (o->commands & command) ? o : found;
        }
    }
    return found;
}
