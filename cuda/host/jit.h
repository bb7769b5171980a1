/* Kernels compiled at run time, cached in this process and on disk. */
#ifndef GA_CUDA_HOST_JIT_H
#define GA_CUDA_HOST_JIT_H

#include "host/context.h"
#include "host/source.h"

typedef struct CUfunc_st *ga_jit_kernel;

/* `form` is all that `write` needs, and is compared byte by byte. */
ga_status ga_jit_find(ga_context *context, ga_source_writer *write, const void *form, size_t size,
                      ga_jit_kernel *kernel, ga_error *error);
/* Compiles, side by side, the forms that were looked for with a `kernel` of NULL. */
ga_status ga_jit_catch_up(ga_context *context, ga_error *error);
int64_t ga_jit_blocks_at_once(const ga_context *context, ga_jit_kernel kernel, int threads);
ga_status ga_jit_launch(const ga_context *context, ga_jit_kernel kernel, ga_launch shape,
                        void **parameters, ga_error *error);

#endif
