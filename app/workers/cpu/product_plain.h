/* Products as plain loops. */
#ifndef GA_CPU_PRODUCT_PLAIN_H
#define GA_CPU_PRODUCT_PLAIN_H

#include "cpu/cpu.h"

/* For floating-point inputs that are not transposed. Each cell is summed in order. */
void ga_plain_product(const ga_step *step);
/* For integers: sums exactly, then saturates. Returns whether it had to. */
bool ga_exact_product(const ga_step *step, int threads);

#endif
