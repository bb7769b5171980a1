#include "platform/library.h"

#include <dlfcn.h>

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
