/* Compiled kernels on disk, so that a new worker need not load the compiler. */
#ifndef GA_CUDA_HOST_CODE_CACHE_H
#define GA_CUDA_HOST_CODE_CACHE_H

#include "host/compiler.h"

/* ga_compile, unless the cache has the result. A cache that cannot be used is passed over. */
ga_status ga_cached_compile(const char *source, int architecture, ga_code *code, ga_error *error);

#endif
