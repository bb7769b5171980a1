#include "cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    command_bit bit;
    ga_status (*run)(console *, request *, int *);
} commands[] = {{"devices", DEVICES, command_devices}, {"run", RUN, command_run},
                {"compare", COMPARE, command_compare}, {"judge", JUDGE, command_judge},
                {"sweep", SWEEP, command_sweep},       {"kernel", KERNEL, command_kernel},
                {"doctor", DOCTOR, command_doctor}};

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

static ga_status dispatch(console *c, int count, char **arguments, request *r, int *exit_status)
{
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        if (strcmp(arguments[1], commands[i].name) != 0)
            continue;
        ga_status status = parse_arguments(commands[i].bit, count - 2, arguments + 2, r, &c->error);
        if (status == GA_OK)
            status = ga_session_create(&c->session, &c->error);
        r->route.may_prompt = isatty(STDIN_FILENO) || isatty(STDERR_FILENO);
        if (status == GA_OK)
            status = ga_session_route(c->session, &r->route, &c->error);
        if (status == GA_OK)
            status = commands[i].run(c, r, exit_status);
        if (status == GA_OK && fflush(stdout) != 0)
            status = refuse(&c->error, "Standard output could not be written.");
        return status;
    }
    return refuse(&c->error,
                  "'%s' is not a command. There are devices, doctor, run, compare, judge, sweep, "
                  "kernel, lessons and "
                  "operations; see --help.",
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
    request r = {.job = GA_JOB_SPEC_INIT,
                 .run = GA_RUN_OPTIONS_INIT,
                 .read = GA_READ_OPTIONS_INIT,
                 .route = GA_ROUTE_INIT,
                 .sweep = GA_SWEEP_SPEC_INIT,
                 .kernel = GA_KERNEL_SPEC_INIT};
    int exit_status = 0;
    console_open(&c);
    const ga_status status = dispatch(&c, count, arguments, &r, &exit_status);
    if (status != GA_OK) {
        console_report_error(&c, r.job.expression);
        exit_status =
            status == GA_NO_DEVICE || status == GA_DEVICE_FAILED ? EXIT_DEVICE : EXIT_BAD_INPUT;
    }
    ga_session_free(c.session);
    json_decref(c.notes);
    return exit_status;
}
