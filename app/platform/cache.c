#include "platform/cache.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_ENTRY = 64 << 20 };

static bool find_path(const char *name, char path[PATH_MAX])
{
    const char *chosen = getenv("XDG_CACHE_HOME");
    const bool is_chosen = chosen && chosen[0] == '/';
    const char *base = is_chosen ? chosen : getenv("HOME");
    return base && snprintf(path, PATH_MAX, "%s%s/gpuarith/%s", base, is_chosen ? "" : "/.cache",
                            name) < PATH_MAX;
}

char *ga_cache_read(const char *name, size_t *size)
{
    char path[PATH_MAX];
    FILE *file = find_path(name, path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    struct stat status;
    char *bytes = NULL;
    if (fstat(fileno(file), &status) == 0 && status.st_size <= LARGEST_ENTRY)
        bytes = malloc((size_t)status.st_size + 1);
    if (bytes)
        *size = fread(bytes, 1, (size_t)status.st_size, file);
    (void)fclose(file);
    return bytes;
}

void ga_cache_write(const char *name, const char *bytes, size_t size)
{
    char path[PATH_MAX];
    if (!find_path(name, path))
        return;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "wbe");
    if (!file)
        return;
    (void)fwrite(bytes, 1, size, file);
    (void)fclose(file);
}
