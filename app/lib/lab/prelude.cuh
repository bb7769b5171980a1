// Stands before every user's source. NVRTC has none of the C library's headers, so this gives what
// a kernel takes from them; and it lets the compiler describe a kernel's parameters.
// clang-format off
typedef signed char int8_t;   typedef unsigned char uint8_t;
typedef short int16_t;        typedef unsigned short uint16_t;
typedef int int32_t;          typedef unsigned int uint32_t;
typedef long long int64_t;    typedef unsigned long long uint64_t; // as <cuda/std/cstdint> has them
typedef int64_t intptr_t;     typedef uint64_t uintptr_t;
typedef unsigned int uint;    typedef unsigned long ulong;
// clang-format on

#ifndef NULL
#define NULL 0
#endif
#define NAN __int_as_float(0x7fffffff)
#define INFINITY __int_as_float(0x7f800000)
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_LN2 0.69314718055994530942
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN

namespace std
{
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::isnan, ::isinf, ::isfinite;
using ::size_t, ::ptrdiff_t, ::printf, ::min, ::max, ::abs, ::fabs, ::fmin, ::fmax, ::fma;
using ::sqrt, ::exp, ::log, ::pow, ::sin, ::cos, ::tan, ::tanh, ::floor, ::ceil, ::round;
} // namespace std

// Two bytes for each parameter, as `ga_parameter_type` in program.h reads them.
namespace __ga
{
template <typename T>
struct kind {
    enum { code = 1 };
};
// clang-format off
#define __GA_KIND(number, T) template <> struct kind<T> { enum { code = number }; };
__GA_KIND(2, void)
__GA_KIND(3, float) __GA_KIND(3, double) __GA_KIND(4, bool)
__GA_KIND(5, char) __GA_KIND(5, signed char) __GA_KIND(5, short) __GA_KIND(5, int)
__GA_KIND(5, long) __GA_KIND(5, long long)
__GA_KIND(6, unsigned char) __GA_KIND(6, unsigned short) __GA_KIND(6, unsigned)
__GA_KIND(6, unsigned long) __GA_KIND(6, unsigned long long)
__GA_KIND(7, float2) __GA_KIND(7, float3) __GA_KIND(7, float4)
__GA_KIND(8, double2) __GA_KIND(8, double3)
__GA_KIND(9, int2) __GA_KIND(9, int3) __GA_KIND(9, int4)

template <typename T> struct cell { enum { code = kind<T>::code, size = sizeof(T) < 255 ? sizeof(T) : 255 }; };
template <> struct cell<void> { enum { code = kind<void>::code, size = 1 }; };
template <typename T> struct cell<T *> { enum { code = 1, size = 255 }; };
template <typename T> struct cell<const T> { enum { code = cell<T>::code | 64, size = cell<T>::size }; };
template <typename T> struct cell<volatile T> : cell<T> {};
template <typename T> struct cell<const volatile T> : cell<const T> {};

template <typename T> struct parameter : cell<T> {};
template <typename T> struct parameter<T *> { enum { code = cell<T>::code | 128, size = cell<T>::size }; };
template <typename T, size_t N> struct parameter<T (*)[N]> : parameter<T *> {};
// clang-format on

template <int N>
struct bytes {
    unsigned char values[N];
};

// The count and one, every code, then every size.
template <typename... T>
constexpr bytes<1 + 2 * sizeof...(T)> describe(void (*)(T...))
{
    return {{1 + sizeof...(T), parameter<T>::code..., parameter<T>::size...}};
}
} // namespace __ga

#define __GA_PROBE(index, ...)                                                                     \
    __device__ auto __ga_entry_##index##_ = __VA_ARGS__;                                           \
    __device__ auto __ga_types_##index##_ = __ga::describe(decltype(__VA_ARGS__){});
