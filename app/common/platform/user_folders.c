#include "platform/user_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool ga_user_path(ga_user_folder folder, const char *name, char path[GA_PATH_SIZE])
{
    const char *chosen = getenv(folder == GA_USER_CACHE ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME");
    const char *usual = folder == GA_USER_CACHE ? "/.cache" : "/.config";
    const bool is_chosen = chosen && chosen[0] == '/';
    const char *base = is_chosen ? chosen : getenv("HOME");
    return base && snprintf(path, GA_PATH_SIZE, "%s%s/gpuarith/%s", base, is_chosen ? "" : usual,
                            name) < GA_PATH_SIZE;
}

void ga_user_make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}
