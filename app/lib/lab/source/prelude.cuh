// Stands before a user's source for NVRTC, which has none of the C library's headers. It gives what
// a kernel takes from them.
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

// Host code that is left out may still name these in a using-directive.
// clang-format off
namespace at {} namespace cv {} namespace torch {}
// clang-format on
