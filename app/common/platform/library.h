/* Shared libraries that are loaded at run time, and stay loaded. */
#ifndef GA_PLATFORM_LIBRARY_H
#define GA_PLATFORM_LIBRARY_H

#include <limits.h>
#include <stdbool.h>

/* NULL on failure, with the system's reason in `*cause`. */
void *ga_library_open(const char *name, const char **cause);
void *ga_library_find(void *library, const char *symbol);
/* Where the library that holds `address` really lies. */
bool ga_library_folder(const void *address, char folder[PATH_MAX]);

#endif
