/* What follows from the kind of card, driver and system. No function here calls CUDA. */
#ifndef GA_CUDA_HOST_CARD_H
#define GA_CUDA_HOST_CARD_H

#include "core/error.h"
#include "expr/plan.h"
#include "platform/system.h"

#include <cuda_runtime_api.h>

/* Why counting the devices gave `code`, whose own text is `words`, or found none. `driver` is
 * written as CUDART_VERSION is, and is 0 if there is none. */
ga_status ga_fail_driver(cudaError_t code, const char *words, int driver, ga_system_kind system,
                         ga_error *error);
/* Why loading a built-in kernel gave `code`. */
ga_status ga_fail_code(cudaError_t code, const char *words, const ga_device *device,
                       ga_error *error);

/* A display's watchdog ends a kernel after a few seconds. This gives the rows of a product's result
 * that even a slow card computes in well under one. */
int64_t ga_band_rows(const ga_step *product, ga_variant variant, int multiprocessors);
/* The part of a product that gives those rows. A transposed factor then has gaps between rows. */
void ga_cut_band(const ga_step *product, int64_t first, int64_t rows, ga_step *band);

#endif
