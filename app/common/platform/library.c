#include "platform/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *ga_library_open(const char *name, const char **cause)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        *cause = dlerror();
    return library;
}

void *ga_library_find(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

bool ga_library_folder(const void *address, char folder[PATH_MAX])
{
    Dl_info library;
    if (!dladdr(address, &library) || !realpath(library.dli_fname, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}
