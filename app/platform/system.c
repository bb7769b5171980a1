#include "platform/system.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool starts_with(const char *folder, const char *name, const char *start)
{
    char path[PATH_MAX];
    char line[16] = "";
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_read = fgets(line, sizeof line, file) != NULL;
    (void)fclose(file);
    return is_read && strncmp(line, start, strlen(start)) == 0;
}

bool ga_system_has_nvidia_card(void)
{
    glob_t devices = {0};
    bool is_found = false;
    if (glob("/sys/bus/pci/devices/*", GLOB_NOSORT, NULL, &devices) == 0)
        for (size_t i = 0; i < devices.gl_pathc && !is_found; i++)
            is_found = starts_with(devices.gl_pathv[i], "vendor", "0x10de") &&
                       starts_with(devices.gl_pathv[i], "class", "0x03"); /* a display controller */
    globfree(&devices);
    return is_found;
}

/* As ldd does it: with this variable the loader lists the libraries, and then exits. */
static pid_t start_trace(const char *program, int output)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 2, sizeof *variables);
    if (!variables)
        return 0;
    for (size_t i = 0; i < count; i++)
        variables[i] = environ[i];
    variables[count] = "LD_TRACE_LOADED_OBJECTS=1";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    pid_t id = 0;
    char *const arguments[] = {(char *)program, NULL};
    const int cause = posix_spawn(&id, program, &actions, NULL, arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    free(variables);
    return cause == 0 ? id : 0;
}

static void read_trace(FILE *trace, char *names, size_t size)
{
    char line[PATH_MAX];
    while (fgets(line, sizeof line, trace)) {
        char *end = strstr(line, " => not found");
        if (!end)
            continue;
        *end = '\0';
        const char *name = line + strspn(line, " \t");
        const size_t used = strlen(names);
        if (!strstr(names, name))
            (void)snprintf(names + used, size - used, "%s%s", used > 0 ? ", " : "", name);
    }
}

bool ga_system_missing_libraries(const char *program, char *names, size_t size)
{
    names[0] = '\0';
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    const pid_t id = start_trace(program, ends[1]);
    close(ends[1]);
    FILE *trace = fdopen(ends[0], "r");
    if (trace) {
        read_trace(trace, names, size);
        (void)fclose(trace);
    } else {
        close(ends[0]);
    }
    if (id > 0)
        waitpid(id, NULL, 0);
    return names[0] != '\0';
}
