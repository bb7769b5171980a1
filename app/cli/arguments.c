/* Options are parsed by hand because an expression may begin with a minus sign, which getopt would
 * take for one. */
#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ga_status refuse(ga_error *error, const char *format, ...)
{
    *error = (ga_error){.status = GA_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return GA_BAD_INPUT;
}

static ga_status refuse_stranger(const option *o, unsigned owners, ga_error *error)
{
    static const char *const names[] = {"devices", "run",    "compare", "judge",
                                        "sweep",   "kernel", "doctor"};
    char list[GA_TEXT_SIZE] = "";
    int used = 0;
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++, owners >>= 1)
        if (owners & 1)
            used += snprintf(list + used, sizeof list - (size_t)used, "%s%s",
                             used == 0     ? ""
                             : owners == 1 ? " and "
                                           : ", ",
                             names[i]);
    return refuse(error, "%s belongs to %s. See --help.", o->name, list);
}

/* Takes its value from after "=" or from the next argument, which it then steps over. */
static ga_status apply(const option *o, char ***next, char **end, request *r, ga_error *error)
{
    char *value = strchr(**next, '=');
    if (!o->expects)
        return !value && o->set(r, NULL) ? GA_OK : refuse(error, "%s takes no value.", o->name);
    if (!value && *next + 1 == end)
        return refuse(error, "%s needs %s.", o->name, o->expects);
    value = value ? value + 1 : *++*next;
    return o->set(r, value) ? GA_OK
                            : refuse(error, "%s needs %s, not '%s'.", o->name, o->expects, value);
}

/* As the expression, -A and --A are negations; --fast is a mistake, and so is -x after it. */
static bool looks_like_option(const char *argument, command_bit command, const request *r)
{
    if (r->job.expression || command == KERNEL)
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

ga_status parse_arguments(command_bit command, int count, char **arguments, request *r,
                          ga_error *error)
{
    r->run.measure_ms = command == COMPARE  ? GA_DEFAULT_MEASURE_MS
                        : command == SWEEP  ? r->sweep.measure_ms
                        : command == KERNEL ? GA_KERNEL_MEASURE_MS
                                            : 0;
    r->inputs = arguments; /* gathered in place, behind the argument being read */
    bool takes_options = true;
    for (char **next = arguments; next < arguments + count; next++) {
        unsigned owners = 0;
        const option *o = takes_options ? find_option(*next, command, &owners) : NULL;
        if (o && !(owners & command))
            return refuse_stranger(o, owners, error);
        if (o && apply(o, &next, arguments + count, r, error) != GA_OK)
            return GA_BAD_INPUT;
        if (o)
            continue;
        if (takes_options && strcmp(*next, "--") == 0)
            takes_options = false;
        else if (takes_options && strcmp(*next, "--json") == 0)
            r->json = true;
        else if ((command & (DEVICES | DOCTOR)) ||
                 (takes_options && looks_like_option(*next, command, r)))
            return refuse(error, "'%s' is not an option of this command. See --help.", *next);
        else if (command == KERNEL && !r->kernel_file && !names_an_input(*next))
            r->kernel_file = *next;
        else if (command != KERNEL && !r->job.expression)
            r->job.expression = *next;
        else
            r->inputs[r->input_count++] = *next;
    }
    if (command == KERNEL && !r->kernel_file && !r->lesson)
        return refuse(error,
                      "A kernel is needed, as in: add.cu --expect \"A + B\" A=a.csv B=b.csv.");
    if (!(command & (DEVICES | DOCTOR | KERNEL)) && !r->job.expression)
        return refuse(error, "An expression is needed, such as \"A + B\"%s.",
                      command == SWEEP ? "" : " A=a.csv B=b.csv");
    return GA_OK;
}
