/* Element-wise steps. A copy or a single + - .* ./ has a kernel that was built with the worker;
 * anything longer gets one written for it and compiled at run time. */
#ifndef GA_CUDA_HOST_MAP_H
#define GA_CUDA_HOST_MAP_H

#include "host/context.h"
#include "map_arguments.h"

GA_BEGIN_C

/* map_builtin.cu: NULL if there is none. Its slots after the output are the last instruction's
 * two arguments. */
const void *ga_map_builtin(const ga_map_program *program, ga_map_kind kind);

/* map_source.c */
enum { GA_SOURCE_SIZE = 16384 };
int ga_map_width(const ga_step *step);
/* A kernel named "entry". Its slots after the output are the inputs, then the constants. */
void ga_map_source(const ga_step *step, ga_map_kind kind, char source[GA_SOURCE_SIZE]);

GA_END_C
#endif
