/* Compiling and launching users' own kernels. */
#ifndef GA_CUDA_HOST_LAB_H
#define GA_CUDA_HOST_LAB_H

#include "host/context.h"

GA_BEGIN_C

extern const ga_lab_backend ga_cuda_lab;

/* lab_poison.cu */
void ga_cuda_poison_shared_memory(ga_context *context);

GA_END_C
#endif
