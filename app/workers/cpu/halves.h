/* float16 and bfloat16 on the CPU. They are only stored: all arithmetic is float32's. */
#ifndef GA_CPU_HALVES_H
#define GA_CPU_HALVES_H

#include "cpu/loops.h"

/* From a half type to float32, or from float32 or float64 to a half type. */
ga_map_loop *ga_half_conversion(ga_dtype from, ga_dtype to, bool is_naive);
void ga_convert_halves(void *to, ga_dtype to_dtype, void *from, ga_dtype from_dtype, int64_t count,
                       bool is_naive, int threads);

#endif
