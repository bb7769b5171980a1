/* Reads the log of NVRTC or nvcc. A diagnostic is a paragraph:
 *
 *   add.cu(12): error: identifier "y" is undefined
 *     int x = y;
 *             ^
 *
 * Up to CUDA 12.0 it has only the first line. The assembler's lines begin with "ptxas", and those
 * of the host's compiler and linker have a form of their own: add.cu:12:9: error: … */
#include "core/array.h"
#include "core/dtype.h"
#include "core/printable.h"
#include "lab/source/program.h"

#include <ctype.h>
#include <string.h>

enum { LINE_SIZE = 1024, ECHO_INDENT = 2, LARGEST_NUMBER = 1 << 24 };
#define AT_END "At end of source"

/* Bounded, so that no sum or product of a damaged log's figures overflows. */
static int32_t number_at(const char *at)
{
    return (int32_t)ga_max(0, ga_min(strtol(at, NULL, 10), LARGEST_NUMBER));
}

static const char *take_line(const char *at, char line[LINE_SIZE])
{
    const size_t length = strcspn(at, "\n");
    ga_print(line, LINE_SIZE, "%.*s", (int)length, at);
    return at + length + (at[length] == '\n');
}

/* The column that a line points at with its caret, or 0. */
static int32_t caret_column(const char *line)
{
    const size_t blanks = strspn(line, " \t");
    return line[blanks] == '^' && blanks >= ECHO_INDENT ? (int32_t)blanks - ECHO_INDENT + 1 : 0;
}

static int32_t last_line(const ga_build *build)
{
    int32_t line = 0;
    int32_t last = 1;
    for (const char *at = build->files[0]->text; *at; at++) {
        line += *at == '\n';
        last = *at > ' ' ? line + 1 : last;
    }
    return last;
}

static bool read_host_line(const char *line, const char *file_name, ga_diagnostic *found)
{
    static const char *const marks[] = {": fatal error: ",
                                        ": error: ",
                                        "undefined reference to ",
                                        "multiple definition of ",
                                        "cannot find -l",
                                        "nvcc fatal ",
                                        "nvlink error "};
    for (size_t i = 0; i < GA_COUNT(marks); i++) {
        const char *mark = strstr(line, marks[i]);
        if (!mark || line[0] == ' ' || strstr(line, "collect2"))
            continue;
        const size_t length = strlen(file_name);
        const bool is_users =
            marks[i][0] == ':' && strncmp(line, file_name, length) == 0 && line[length] == ':';
        const char *column = is_users ? strchr(line + length + 1, ':') : NULL;
        *found = (ga_diagnostic){.is_error = true,
                                 .line = is_users ? number_at(line + length + 1) : 0,
                                 .column = column ? number_at(column + 1) : 0};
        GA_APPEND(found->message, "%s",
                  is_users             ? mark + strlen(marks[i])
                  : marks[i][0] == ':' ? line
                                       : mark);
        return true;
    }
    return false;
}

static bool read_first_line(const char *line, const char *file_name, ga_diagnostic *found)
{
    static const char *const marks[] = {
        "): error", "): catastrophic error", "ptxas error", "ptxas fatal", ", line ", "): warning"};
    for (size_t i = 0; i < GA_COUNT(marks); i++) {
        const char *mark = strstr(line, marks[i]);
        const char *colon = mark ? strstr(mark + 2, ": ") : NULL;
        if (!colon || line[0] == ' ' || (marks[i][0] == ',' && !strstr(line, "; error")))
            continue;
        const size_t length = strlen(file_name);
        const bool is_users = strncmp(line, file_name, length) == 0 && line[length] == '(';
        *found = (ga_diagnostic){.is_error = i + 1 < GA_COUNT(marks),
                                 .line = is_users ? number_at(line + length + 1) : 0};
        GA_APPEND(found->message, "%s", is_users || marks[i][0] != ')' ? colon + 2 : line);
        return true;
    }
    return false;
}

/* Adds the lines that go on with the message, but not the echo of the source. */
static const char *read_paragraph(const char *at, ga_diagnostic *found)
{
    char line[LINE_SIZE];
    char next[LINE_SIZE];
    while (*at == ' ') {
        at = take_line(at, line);
        take_line(at, next);
        if (caret_column(line) > 0)
            found->column =
                found->line > 0 && found->column == 0 ? caret_column(line) : found->column;
        else if (caret_column(next) == 0 && !strstr(line, "__ga"))
            GA_APPEND(found->message, "; %s", line + strspn(line, " "));
    }
    return at;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Where a name first stands in a line of the compiled text, or 0. */
static int32_t column_of_name(const ga_build *build, int32_t line, const char *name, size_t length)
{
    const char *start = strstr(build->source.text, "#line 1 ");
    for (int32_t i = 0; start && i < line; i++) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    for (const char *at = start; at && *at && *at != '\n'; at++)
        if (strncmp(at, name, length) == 0 && !is_in_name(at[-1]) && !is_in_name(at[length]))
            return (int32_t)(at - start) + 1;
    return 0;
}

/* With no caret, the message tells the column of an undefined name and of a probe's failure. */
static int32_t column_from_message(const ga_build *build, const ga_diagnostic *found)
{
    static const char undefined[] = "identifier \"";
    static const char *const of_probes[] = {"\"__ga::", "cannot deduce \"auto\"",
                                            "cannot determine which instance"};
    if (strncmp(found->message, undefined, strlen(undefined)) == 0) {
        const char *name = found->message + strlen(undefined);
        return column_of_name(build, found->line, name, strcspn(name, "\""));
    }
    for (size_t i = 0; i < GA_COUNT(of_probes); i++)
        if (strstr(found->message, of_probes[i]))
            return column_of_name(build, found->line, "__GA_PROBE", strlen("__GA_PROBE"));
    return 0;
}

/* Gives the column as in the user's own text. False if it lies in a probe. */
static bool move_past_probes(const ga_program *program, ga_diagnostic *found)
{
    bool is_outside = true;
    for (size_t i = program->function_count; i-- > 0;) {
        const ga_kernel *kernel = ga_kernel_of(program->functions[i]);
        const ga_probe_place probe = kernel->probe;
        if (probe.file > 0 || probe.line != found->line || found->column < probe.column)
            continue;
        found->column -= probe.length;
        if (found->column < probe.column) {
            found->column = 0;
            is_outside = false;
            if (kernel->is_template)
                GA_PRINT(found->message,
                         "the chosen arguments do not fit this template; try %s<%s>",
                         kernel->function.name, kernel->example);
        }
    }
    return is_outside;
}

static void add_advice(const ga_build *build, ga_diagnostic *found)
{
    char *folders = strstr(found->message, " (no directories");
    if (folders)
        *folders = '\0';
    if (strstr(found->message, "open source file") || strstr(found->message, "No such file"))
        GA_APPEND(found->message, "; it is not beside the source, so add its folder, as with -I");
    if (strstr(found->message, "undefined reference"))
        GA_APPEND(found->message, "; add the file that defines it, as with --source");
    if (strstr(found->message, "calling a __host__ function"))
        GA_APPEND(found->message, ": a function that a kernel calls needs __device__");
    for (const char *name = build->host_functions; *name; name += strspn(name, ", ")) {
        char undefined[LINE_SIZE];
        const int length = (int)strcspn(name, ",");
        GA_PRINT(undefined, "identifier \"%.*s\" is undefined", length, name);
        if (strcmp(found->message, undefined) == 0)
            GA_APPEND(found->message, " here: a function that a kernel calls needs __device__");
        name += length;
    }
}

static ga_status keep(const ga_diagnostic *found, ga_program *program, ga_error *error)
{
    ga_diagnostic *copy =
        ga_list_add(&program->diagnostics, &program->diagnostic_count, sizeof *copy);
    if (!copy)
        return ga_fail_memory(error, sizeof *copy);
    *copy = *found;
    ga_copy_printable(copy->message, sizeof copy->message, found->message);
    return GA_OK;
}

ga_status ga_read_diagnostics(const char *log, ga_build *build, ga_error *error)
{
    ga_program *program = &build->program;
    bool has_error = false;
    for (const char *at = log; *at && program->diagnostic_count < GA_MAX_DIAGNOSTICS;) {
        char line[LINE_SIZE];
        ga_diagnostic found;
        at = take_line(at, line);
        if (strncmp(line, AT_END, strlen(AT_END)) == 0) {
            char rest[LINE_SIZE];
            GA_PRINT(rest, "%s", line + strlen(AT_END));
            GA_PRINT(line, "%s(%d)%s", build->file_name, last_line(build), rest);
        }
        if (read_first_line(line, build->file_name, &found))
            at = read_paragraph(at, &found);
        else if (program->is_compiled || !read_host_line(line, build->file_name, &found))
            continue;
        /* nvcc points into the line as it is once its macros are expanded. */
        if (found.line > 0 && (found.column == 0 || build->source.kind != GA_BUILD_QUICKLY)) {
            const int32_t named = column_from_message(build, &found);
            found.column = named > 0 ? named : found.column;
        }
        add_advice(build, &found);
        /* A probe's error is an echo of an earlier one, or else is about a template's arguments. */
        const bool is_users = move_past_probes(program, &found) && found.line > 0;
        if (is_users || (found.is_error && !has_error))
            GA_TRY(keep(&found, program, error));
        has_error |= found.is_error;
    }
    if (program->is_compiled || has_error)
        return GA_OK;
    /* The one failure that the assembler does not log. */
    ga_diagnostic silent = {
        .is_error = true,
        .message =
            "the assembler refused it, probably for more than 48 KiB of static __shared__ memory"};
    if (build->source.kind != GA_BUILD_QUICKLY)
        GA_PRINT(silent.message, "nvcc failed: %s", log);
    return keep(&silent, program, error);
}

/* The number that stands before `words` in [begin, end), or 0. */
static int32_t number_before(const char *begin, const char *end, const char *words)
{
    const char *at = strstr(begin, words);
    if (!at || at > end)
        return 0;
    while (at > begin && at[-1] >= '0' && at[-1] <= '9')
        at--;
    return number_at(at);
}

void ga_read_resources(const char *log, ga_kernel *kernel)
{
    char heading[GA_SYMBOL_SIZE + 32];
    GA_PRINT(heading, "entry function '%s'", kernel->symbol);
    const char *begin = strstr(log, heading);
    const char *used = begin ? strstr(begin, ": Used ") : NULL;
    if (!used)
        return;
    const char *end = used + strcspn(used, "\n");
    ga_function *function = &kernel->function;
    function->registers = number_before(used, end, " registers");
    function->shared_bytes = number_before(used, end, " bytes smem");
    function->local_bytes = number_before(begin, end, " bytes stack frame");
    function->spill_bytes = number_before(begin, end, " bytes spill stores");
}
