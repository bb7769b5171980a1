/* Whether the GPU is worth it. */
#ifndef GA_SPEED_SPEED_H
#define GA_SPEED_SPEED_H

#include "gpuarith.h"

/* Fills in what a comparison that has its verdict says about speed. */
void ga_describe_speed(ga_comparison *comparison);

#endif
