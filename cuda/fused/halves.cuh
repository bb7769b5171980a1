// float16 and bfloat16 cells. They are only stored: an operation reads them as float32, and its
// result is rounded when it is assigned. NVRTC may lack cuda_fp16.h, hence the assembly.
#pragma once

#include "scalar.cuh"

namespace ga
{

// Rounding this once more, to two or more bits fewer, gives what rounding `x` directly would.
__device__ inline float rounded_to_odd(double x)
{
    const float cut = __double2float_rz(x);
    return __int_as_float(__float_as_int(cut) | (cut != x));
}

template <bool is_brain>
struct Half {
    unsigned short bits;

    Half() = default;

    __device__ Half(float x)
    {
        if constexpr (!is_brain) {
            asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        } else {
            unsigned word = __float_as_uint(x);
#if __CUDA_ARCH__ >= 800 // the instruction for a pair is the quicker one
            asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(x), "f"(0.0F));
#else
            word = x != x ? 0x7FFFFFFFU : word + 0x7FFFU + (word >> 16 & 1);
#endif
            bits = word >> 16;
        }
    }

    template <class From>
    __device__ Half(From x) : Half(sizeof x < 4 ? float(x) : rounded_to_odd(double(x)))
    {
    }

    __device__ operator float() const
    {
        float x = __uint_as_float(unsigned(bits) << 16);
        if constexpr (!is_brain)
            asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
};

using Float16 = Half<false>;
using Bfloat16 = Half<true>;

// A cell in the type that it computes in.
template <class T>
__device__ T computed(T cell)
{
    return cell;
}

template <bool is_brain>
__device__ float computed(Half<is_brain> cell)
{
    return cell;
}

} // namespace ga
