#ifndef GA_PLATFORM_PROCESSOR_H
#define GA_PLATFORM_PROCESSOR_H

#include <stddef.h>

/* The processor's model name, or "CPU" where the system has none. */
void ga_processor_name(char *name, size_t size);

#endif
