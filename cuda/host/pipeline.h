/* The kernel of a pipeline. */
#ifndef GA_CUDA_HOST_PIPELINE_H
#define GA_CUDA_HOST_PIPELINE_H

#include "expr/pipeline.h"
#include "fused/arguments.h"
#include "host/source.h"

GA_BEGIN_C

typedef struct ga_pipeline_kernel {
    ga_pipeline_form form;
    int16_t width, margin; /* cells of a thread, and those at each side of a warp's strip */
    int16_t is_aligned;
} ga_pipeline_kernel;

/* pipeline_source.c. The kernel's slots are the stages that are loaded or stored, and then for each
 * piece its window and its operands. */
void ga_pipeline_kernel_of(const ga_pipeline *pipeline, ga_pipeline_kernel *kernel);
ga_source_writer ga_pipeline_source;

GA_END_C
#endif
