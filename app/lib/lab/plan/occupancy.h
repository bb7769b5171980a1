/* What a multiprocessor can hold, by compute capability. */
#ifndef GA_LAB_OCCUPANCY_H
#define GA_LAB_OCCUPANCY_H

#include "gpuarith.h"

enum { GA_WARP = 32, GA_MAX_BLOCK_THREADS = 1024, GA_MAX_GRID_Y = 65535 }; /* on every GPU */

int32_t ga_threads_for_registers(int32_t registers); /* the most in one block */
int32_t ga_most_shared_bytes(int32_t architecture);  /* of one block, static and dynamic */
ga_occupancy ga_occupancy_of(int32_t architecture, int32_t threads, int32_t registers,
                             int32_t shared_bytes);

#endif
