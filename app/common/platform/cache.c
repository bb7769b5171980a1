#include "platform/cache.h"

#include "platform/user_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_ENTRY = 64 << 20 };

char *ga_cache_read(const char *name, size_t *size)
{
    char path[GA_PATH_SIZE];
    FILE *file = ga_user_path(GA_USER_CACHE, name, path) ? fopen(path, "rbe") : NULL;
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
    char path[GA_PATH_SIZE];
    if (!ga_user_path(GA_USER_CACHE, name, path))
        return;
    ga_user_make_folders(path);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return;
    (void)fwrite(bytes, 1, size, file);
    (void)fclose(file);
}
