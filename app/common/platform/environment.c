#include "platform/environment.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEARCH_PATH "LD_LIBRARY_PATH="

/* MATLAB and its Runtime keep all their libraries under folders named after the platform. */
static bool is_matlabs(const char *folder, size_t length)
{
    static const char platform[] = "/glnxa64";
    const char *at = memmem(folder, length, platform, strlen(platform));
    const char *end = at ? at + strlen(platform) : NULL;
    return end && (end == folder + length || *end == '/');
}

/* Writes the variable to `kept`, unless no folder remains. */
static bool keep_other_folders(const char *variable, char *kept)
{
    char *end = stpcpy(kept, SEARCH_PATH);
    bool has_any = false;
    for (const char *folder = variable + strlen(SEARCH_PATH);; folder++) {
        const size_t length = strcspn(folder, ":");
        if (!is_matlabs(folder, length)) {
            end = mempcpy(stpcpy(end, has_any ? ":" : ""), folder, length);
            has_any = true;
        }
        folder += length;
        if (!*folder)
            break;
    }
    *end = '\0';
    return has_any;
}

char **ga_child_environment(const char *extra)
{
    size_t count = 0;
    const char *search_path = NULL;
    for (; environ && environ[count]; count++)
        if (strncmp(environ[count], SEARCH_PATH, strlen(SEARCH_PATH)) == 0)
            search_path = environ[count];
    const size_t table_bytes = (count + 2) * sizeof(char *);
    char **variables = calloc(1, table_bytes + (search_path ? strlen(search_path) + 1 : 0));
    if (!variables)
        return NULL;
    char *text = (char *)variables + table_bytes;
    char **next = variables;
    for (size_t i = 0; i < count; i++) {
        if (!search_path || environ[i] != search_path)
            *next++ = environ[i];
        else if (keep_other_folders(search_path, text))
            *next++ = text;
    }
    *next = (char *)extra;
    return variables;
}
