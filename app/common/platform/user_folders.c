#include "platform/user_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool ga_user_path(ga_user_folder folder, const char *name, char path[GA_PATH_SIZE])
{
    static const struct {
        const char *variable, *usual;
    } places[] = {[GA_USER_CACHE] = {"XDG_CACHE_HOME", "/.cache"},
                  [GA_USER_SETTINGS] = {"XDG_CONFIG_HOME", "/.config"},
                  [GA_USER_STATE] = {"XDG_STATE_HOME", "/.local/state"}};
    const char *chosen = getenv(places[folder].variable);
    const char *usual = places[folder].usual;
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
