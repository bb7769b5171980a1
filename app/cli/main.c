/* Arguments are read by hand because an expression may begin with a minus sign, which getopt would
 * take for an option. */
#include "cli/cli.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    ga_command bit;
    ga_status (*run)(console *, ga_request *);
} commands[] = {
    {"devices", GA_COMMAND_DEVICES, command_devices}, {"run", GA_COMMAND_RUN, command_run},
    {"compare", GA_COMMAND_COMPARE, command_compare}, {"judge", GA_COMMAND_JUDGE, command_compare},
    {"sweep", GA_COMMAND_SWEEP, command_sweep},       {"kernel", GA_COMMAND_KERNEL, command_kernel},
    {"doctor", GA_COMMAND_DOCTOR, command_doctor}};
enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

ga_status refuse(ga_error *error, const char *format, ...)
{
    ga_error filled = {.status = GA_BAD_INPUT}; /* the arguments may point into `error` */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
    return GA_BAD_INPUT;
}

static ga_status refuse_stranger(const char *flag, ga_error *error)
{
    const char *owners[COMMAND_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (ga_option_find(flag, commands[i].bit))
            owners[count++] = commands[i].name;
    char list[GA_TEXT_SIZE] = "";
    for (size_t i = 0, used = 0; i < count; i++, used = strlen(list))
        (void)snprintf(list + used, sizeof list - used, "%s%s",
                       i == 0           ? ""
                       : i + 1 == count ? " and "
                                        : ", ",
                       owners[i]);
    return refuse(error, "%s belongs to %s. See --help.", flag, list);
}

/* Takes its value from after "=" or from the next argument, which it then steps over. */
static ga_status take_option(console *c, const char *flag, char ***next, char **end)
{
    const ga_option *option = ga_option_find(flag, c->request->command);
    if (!option)
        return refuse_stranger(flag, &c->error);
    const char *value = strchr(**next, '=');
    if (value)
        value++;
    else if (option->kind != GA_OPTION_FLAG && *next + 1 < end)
        value = *++*next;
    TRY(ga_request_set(c->request, option, value, &c->error));
    if (c->request->lesson && !(c->lesson = find_lesson(c->request->lesson)))
        return refuse(&c->error, "%s needs %s, not '%s'.", flag, option->expects, value);
    return GA_OK;
}

/* As the expression, -A and --A are negations; --fast is a mistake, and so is -x after it. */
static bool looks_like_option(const char *argument, const ga_request *r)
{
    if (r->job->expression || r->command == GA_COMMAND_KERNEL)
        return argument[0] == '-' && argument[1] != '\0';
    return strncmp(argument, "--", 2) == 0 &&
           strspn(argument + 2, "abcdefghijklmnopqrstuvwxyz-") == strcspn(argument + 2, "=") &&
           strlen(argument) > 3;
}

static bool names_an_input(const char *argument)
{
    char name[GA_NAME_SIZE];
    const char *path = NULL;
    return ga_input_split(argument, name, &path, NULL) != GA_OK || name[0];
}

/* After the first, a file of numbers that lacks its NAME= must not pass for one. */
static bool names_a_source(const console *c, const char *argument)
{
    const char *extension = strrchr(argument, '.');
    return !names_an_input(argument) &&
           (c->kernel_file_count == 0 ||
            (extension && strlen(extension) > 1 && strstr(".cu.cuh.cpp.cc.cxx.h.hpp", extension)));
}

/* For other commands, -I and -D are expressions. */
static bool is_compilers(const char *argument)
{
    return argument[0] == '-' && (argument[1] == 'I' || argument[1] == 'D');
}

static bool is_joined_option(const char *argument)
{
    return is_compilers(argument) && argument[2] && argument[2] != '=';
}

static ga_status parse_arguments(console *c, char **arguments, char **end)
{
    ga_request *r = c->request;
    const bool is_kernel = r->command == GA_COMMAND_KERNEL;
    const bool has_job = !(r->command & (GA_COMMAND_DEVICES | GA_COMMAND_DOCTOR));
    c->inputs = arguments; /* gathered in place, behind the argument being read */
    bool takes_options = true;
    for (char **next = arguments; next < end; next++) {
        char flag[GA_TEXT_SIZE];
        (void)snprintf(flag, sizeof flag, "%.*s", (int)strcspn(*next, "="), *next);
        if (takes_options && is_kernel && is_joined_option(*next))
            TRY(ga_request_set(r, ga_option_find((char[]){'-', (*next)[1], 0}, r->command),
                               *next + 2, &c->error));
        else if (takes_options && ga_option_find(flag, UINT_MAX) &&
                 (is_kernel || !is_compilers(flag)))
            TRY(take_option(c, flag, &next, end));
        else if (takes_options && strcmp(*next, "--") == 0)
            takes_options = false;
        else if (!has_job || (takes_options && looks_like_option(*next, r)))
            return refuse(&c->error, "'%s' is not an option of this command. See --help.", *next);
        else if (is_kernel && c->kernel_file_count < MOST_KERNEL_FILES && names_a_source(c, *next))
            c->kernel_files[c->kernel_file_count++] = *next;
        else if (!is_kernel && !r->job->expression)
            r->job->expression = *next;
        else
            c->inputs[c->input_count++] = *next;
    }
    c->kernel_file = c->kernel_files[0];
    if (is_kernel && !c->kernel_file && !c->lesson)
        return refuse(&c->error,
                      "A kernel is needed, as in: add.cu --expect \"A + B\" A=a.csv B=b.csv.");
    if (has_job && !is_kernel && !r->job->expression)
        return refuse(&c->error,
                      "An expression is needed, such as \"A + B\"%s, or a script's .m file.",
                      r->command == GA_COMMAND_SWEEP ? "" : " A=a.csv B=b.csv");
    return GA_OK;
}

static bool has_argument(int count, char **arguments, const char *word)
{
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], word) == 0)
            return true;
    return false;
}

/* With inputs behind it, -h is an expression. */
static bool asks_for_help(int count, char **arguments)
{
    return has_argument(count, arguments, "--help") || strcmp(arguments[1], "help") == 0 ||
           strcmp(arguments[1], "-h") == 0 || (count == 3 && strcmp(arguments[2], "-h") == 0);
}

static ga_status dispatch(console *c, int count, char **arguments)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(arguments[1], commands[i].name) != 0)
            continue;
        TRY(ga_request_create(commands[i].bit, &c->request, &c->error));
        c->request->route->may_prompt = isatty(STDIN_FILENO) || isatty(STDERR_FILENO);
        TRY(parse_arguments(c, arguments + 2, arguments + count));
        TRY(load_script(c, c->request));
        TRY(ga_session_create(&c->session, &c->error));
        TRY(ga_session_route(c->session, c->request->route, &c->error));
        TRY(commands[i].run(c, c->request));
        return fflush(stdout) == 0 ? GA_OK
                                   : refuse(&c->error, "Standard output could not be written.");
    }
    return refuse(&c->error,
                  "'%s' is not a command. There are devices, doctor, run, compare, judge, sweep, "
                  "kernel, lessons and operations; see --help.",
                  arguments[1]);
}

int main(int count, char **arguments)
{
    if (count < 2 || asks_for_help(count, arguments)) {
        print_help();
        return count < 2 ? EXIT_BAD_INPUT : 0;
    }
    if (strcmp(arguments[1], "--version") == 0) {
        printf("gpuarith-cli %s\n", GA_VERSION);
        return 0;
    }
    if (strcmp(arguments[1], "operations") == 0) {
        print_operations();
        return 0;
    }
    if (strcmp(arguments[1], "lessons") == 0)
        return print_lessons(arguments[2]) ? 0 : EXIT_BAD_INPUT;
    console c;
    console_open(&c);
    const ga_status status = dispatch(&c, count, arguments);
    if (status != GA_OK) {
        console_report_error(&c);
        c.exit_status = exit_status_for(status);
    }
    ga_session_free(c.session);
    json_decref(c.notes);
    ga_request_free(c.request);
    free(c.script);
    return c.exit_status;
}
