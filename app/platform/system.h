/* What the system has installed, as far as that can be told without CUDA. */
#ifndef GA_PLATFORM_SYSTEM_H
#define GA_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

/* Asks the PCI bus, where a card shows before it has a driver. */
bool ga_system_has_nvidia_card(void);

/* Names the shared libraries that a program links and the system cannot find, with ", " between.
 * The program does not run. False if there are none. */
bool ga_system_missing_libraries(const char *program, char *names, size_t size);

#endif
