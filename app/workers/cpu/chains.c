/* A vector stays in a register only if the instruction set has its size, so the loops are compiled
 * from a template for each set, rather than cloned. */
#include "cpu/chains.h"

#define EACH_VECTOR _Pragma("GCC unroll 8") for (int i = 0; i < vectors; i++)
#define APPLY(id, value)                                                                           \
    case GA_LINK_##id:                                                                             \
        EACH_VECTOR                                                                                \
        {                                                                                          \
            const OWN(vector) x = running[i];                                                      \
            const OWN(vector) y = operand[i];                                                      \
            (void)x;                                                                               \
            running[i] = (value);                                                                  \
        }                                                                                          \
        break;

#define TARGET
#define VECTOR_BYTES 16
#define MOST_VECTORS 4
#define FLOAT float
#define OWN(name) any_float_##name
#include "cpu/chains.inc"
#define FLOAT double
#define OWN(name) any_double_##name
#include "cpu/chains.inc"
#undef TARGET
#undef VECTOR_BYTES
#undef MOST_VECTORS

#ifdef __x86_64__
#define TARGET __attribute__((target("avx")))
#define VECTOR_BYTES 32
#define MOST_VECTORS 4
#define FLOAT float
#define OWN(name) avx_float_##name
#include "cpu/chains.inc"
#define FLOAT double
#define OWN(name) avx_double_##name
#include "cpu/chains.inc"
#undef TARGET
#undef VECTOR_BYTES
#undef MOST_VECTORS

#define TARGET __attribute__((target("avx512f")))
#define VECTOR_BYTES 64
#define MOST_VECTORS 8
#define FLOAT float
#define OWN(name) avx512_float_##name
#include "cpu/chains.inc"
#define FLOAT double
#define OWN(name) avx512_double_##name
#include "cpu/chains.inc"
#undef TARGET
#undef VECTOR_BYTES
#undef MOST_VECTORS

#define BEST(type)                                                                                 \
    (__builtin_cpu_supports("avx512f") ? avx512_##type##_loop                                      \
     : __builtin_cpu_supports("avx")   ? avx_##type##_loop                                         \
                                       : any_##type##_loop)
#else
#define BEST(type) any_##type##_loop
#endif

ga_chain_loop *ga_chain_loop_for(ga_dtype dtype)
{
    return dtype == GA_FLOAT32 ? BEST(float) : dtype == GA_FLOAT64 ? BEST(double) : NULL;
}
