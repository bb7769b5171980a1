// Arithmetic on single cells. NVRTC compiles this file too, so it includes no system header.
#pragma once

#include "ops/wholes.h"

namespace ga
{

using Index = long long;
using Byte = unsigned char;

template <class T>
struct alignas(2 * sizeof(T)) Complex {
    T re, im;

    template <class Other>
    __device__ operator Complex<Other>() const
    {
        return {Other(re), Other(im)};
    }
};

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

template <class T>
constexpr bool is_integer = is_same<T, Byte> || is_same<T, int> || is_same<T, Index>;
template <class T>
constexpr T largest_of = is_same<T, Byte>  ? T(0xFF)
                         : is_same<T, int> ? T(0x7FFFFFFF)
                                           : T(~0ULL >> 1);
template <class T>
constexpr T lowest_of = is_same<T, Byte> ? T(0) : T(-largest_of<T> - 1);

template <bool condition, class A, class B>
struct Chosen {
    using Type = A;
};
template <class A, class B>
struct Chosen<false, A, B> {
    using Type = B;
};
template <bool condition, class A, class B>
using Choose = typename Chosen<condition, A, B>::Type;

template <class T>
struct Parts {
    using Type = T;
};
template <class T>
struct Parts<Complex<T>> {
    using Type = T;
};
template <class T>
using PartOf = typename Parts<T>::Type;
template <class T>
constexpr bool is_complex = !is_same<T, PartOf<T>>;

// The precision of the complex functions: float64, unless a card is slow at that.
#ifdef GA_SLOW_FLOAT64
template <class T>
using Working = T;
#else
template <class T>
using Working = double;
#endif

template <class T>
__device__ Complex<T> ga_complex(T re, T im)
{
    return {re, im};
}

template <class T>
__device__ T ga_remainder(T x, T y)
{
    return isinf(y) ? y - y : fmod(x, y);
}

template <class T>
__device__ T ga_modulo(T x, T y)
{
    if (y == 0)
        return x;
    const T rest = ga_remainder(x, y);
    return rest == 0 ? copysign(rest, y) : (rest < 0) == (y < 0) ? rest : rest + y;
}

// CUDA's pow may miss even 2^3 by an ulp. Scripts count on powers of two and on whole numbers.
template <class T>
__device__ T ga_real_power(T x, T y)
{
    const T power = pow(x, y);
    if (y != rint(y) || !(fabs(y) < 2000))
        return power;
    if (x == 2)
        return ldexp(T(1), int(y));
    return x == rint(x) && y >= 0 ? rint(power) : power;
}

// As in ops/generic_math.h, and with the same bits.
template <class T>
__device__ T ga_hypot(T x, T y)
{
    const T limit = T(sizeof(T) == 4 ? 0x1p50 : 0x1p500),
            shift = T(sizeof(T) == 4 ? 0x1p90 : 0x1p600);
    const T larger = fmax(fabs(x), fabs(y));
    const T scale = larger > limit ? 1 / shift : larger < 1 / limit ? shift : 1;
    const T back = larger > limit ? shift : larger < 1 / limit ? 1 / shift : 1;
    return isinf(larger) ? larger : sqrt(x * scale * (x * scale) + y * scale * (y * scale)) * back;
}

// CUDA's logarithms may miss a whole power by an ulp, which floor and ceil would show.
template <class T>
__device__ T ga_log2(T x)
{
    const T logarithm = log2(x), whole = rint(logarithm);
    return fabs(logarithm - whole) < T(1e-3) && x == ldexp(T(1), int(whole)) ? whole : logarithm;
}

template <class T>
__device__ T ga_log10(T x)
{
    const T logarithm = log10(x), whole = rint(logarithm);
    if (!(fabs(logarithm - whole) < T(1e-5)) || whole < 1 || whole > (sizeof(T) == 4 ? 10 : 22))
        return logarithm;
    T power = 1; // exact in that range
    for (int i = 0; i < int(whole); i++)
        power *= 10;
    return x == power ? whole : logarithm;
}

// Cells that move in one access.
template <class T, int count>
struct alignas(count * sizeof(T)) Pack {
    T cells[count];
};

template <class T>
__device__ T conjugate(T x)
{
    return x;
}

template <class T>
__device__ Complex<T> conjugate(Complex<T> x)
{
    return {x.re, -x.im};
}

// MATLAB orders complex numbers by magnitude, then by angle; NaN loses to everything.
template <class T>
__device__ bool beats(Complex<T> x, Complex<T> y, bool larger_wins)
{
    if (y.re != y.re || y.im != y.im)
        return true;
    if (x.re != x.re || x.im != x.im)
        return false;
    const T x_rough = hypot(x.re, x.im), y_rough = hypot(y.re, y.im);
    if (sizeof(T) == 4 && fabs(x_rough - y_rough) > T(1e-5) * x_rough + T(1e-30) &&
        isfinite(y_rough))
        return (x_rough > y_rough) == larger_wins;
    const double x_size = hypot(double(x.re), double(x.im));
    const double y_size = hypot(double(y.re), double(y.im));
    if (x_size != y_size)
        return (x_size > y_size) == larger_wins;
    return (atan2(double(x.im), double(x.re)) > atan2(double(y.im), double(y.re))) == larger_wins;
}

// The complex functions, in the Working precision.
namespace wide
{

// An even power of two that keeps |z| clear of overflow and of the subnormals.
template <class T>
__device__ int safe_shift(Complex<T> z)
{
    const T size = fmax(fabs(z.re), fabs(z.im)), limit = T(sizeof(T) == 4 ? 1e30 : 1e300);
    return size > limit ? -4 : size < 1 / limit ? 108 : 0;
}

template <class T>
__device__ Complex<T> sqrt(Complex<T> z)
{
    if (isinf(z.im) || (z.re == 0 && z.im == 0))
        return {fabs(z.im), z.im};
    const int shift = safe_shift(z);
    const T re = ldexp(z.re, shift);
    const T root = ldexp(::sqrt((fabs(re) + hypot(re, ldexp(z.im, shift))) / 2), -shift / 2);
    return z.re >= 0 ? ga_complex(root, z.im / (2 * root))
                     : ga_complex(fabs(z.im) / (2 * root), copysign(root, z.im));
}

template <class T>
__device__ Complex<T> exp(Complex<T> z)
{
    const T size = ::exp(z.re);
    return z.im == 0 ? ga_complex(size, z.im) : ga_complex(size * ::cos(z.im), size * ::sin(z.im));
}

template <class T>
__device__ Complex<T> log(Complex<T> z)
{
    const T larger = fmax(fabs(z.re), fabs(z.im)), smaller = fmin(fabs(z.re), fabs(z.im));
    if (sizeof(T) == 4 && larger > T(0.5) && larger < 2 && z.re == z.re &&
        z.im == z.im) // log |z| would cancel
        return {::log1p(fma(smaller, smaller, fma(larger, larger, T(-1)))) / 2, atan2(z.im, z.re)};
    const int shift = safe_shift(z);
    return {::log(hypot(ldexp(z.re, shift), ldexp(z.im, shift))) - shift * T(0.6931471805599453),
            atan2(z.im, z.re)};
}

// Kahan's formula, which does not cancel near the poles.
template <class T>
__device__ Complex<T> tanh(Complex<T> z)
{
    if (fabs(z.re) > (sizeof(T) == 4 ? 11 : 22))
        return {copysign(T(1), z.re), 4 * ::sin(z.im) * ::cos(z.im) * ::exp(-2 * fabs(z.re))};
    const T t = ::tan(z.im);
    const T s = sinh(z.re);
    const T secant_squared = 1 + t * t;
    const T size = 1 + secant_squared * s * s;
    return {secant_squared * ::sqrt(1 + s * s) * s / size, t / size};
}

// Turns an odd circular function into its hyperbolic twin, if it comes before and after it.
template <class T>
__device__ Complex<T> swapped(Complex<T> z)
{
    return {z.im, z.re};
}

template <class T>
__device__ Complex<T> tan(Complex<T> z)
{
    return swapped(tanh(swapped(z)));
}

// To another base.
template <class T>
__device__ Complex<T> log(Complex<T> z, double factor)
{
    const Complex<T> natural = log(z);
    return {natural.re * T(factor), natural.im * T(factor)};
}

template <class T>
__device__ Complex<T> log1p(Complex<T> z)
{
    if (fabs(z.re) < T(0.5) && fabs(z.im) < T(0.5))
        return {::log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2(z.im, 1 + z.re)};
    return log(ga_complex(1 + z.re, z.im));
}

template <class T>
__device__ Complex<T> expm1(Complex<T> z)
{
    const Complex<T> whole = exp(z);
    const T half = ::sin(z.im / 2);
    return {fabs(z.re) < 1 ? ::expm1(z.re) * ::cos(z.im) - 2 * half * half : whole.re - 1,
            whole.im};
}

// See ga_below_cut in ops/generic_math.h.
template <class T>
__device__ Complex<T> below_cut(Complex<T> z)
{
    return {z.re, z.im == 0 && z.re > 1 ? -fabs(z.im) : z.im};
}

// asinh(a·b + c·d), even where that sum overflows.
template <class T>
__device__ T asinh_of_sum(T a, T b, T c, T d)
{
    const T sum = a * b + c * d;
    return isinf(sum) ? asinh(a / 4 * b + c / 4 * d) + copysign(T(1.3862943611198906), sum)
                      : asinh(sum);
}

// These three are from Kahan's "Branch Cuts for Complex Elementary Functions".
template <class T>
__device__ Complex<T> asin(Complex<T> z)
{
    const Complex<T> less = sqrt(ga_complex(1 - z.re, -z.im)),
                     more = sqrt(ga_complex(1 + z.re, z.im));
    return {atan2(z.re, less.re * more.re - less.im * more.im),
            asinh_of_sum(less.re, more.im, -less.im, more.re)};
}

template <class T>
__device__ Complex<T> acos(Complex<T> z)
{
    const Complex<T> less = sqrt(ga_complex(1 - z.re, -z.im)),
                     more = sqrt(ga_complex(1 + z.re, z.im));
    return {2 * atan2(less.re, more.re), asinh_of_sum(more.re, less.im, -more.im, less.re)};
}

template <class T>
__device__ Complex<T> acosh(Complex<T> z)
{
    const Complex<T> less = sqrt(ga_complex(z.re - 1, z.im)),
                     more = sqrt(ga_complex(z.re + 1, z.im));
    return {asinh_of_sum(less.re, more.re, less.im, more.im), 2 * atan2(less.im, more.re)};
}

// Far from 0 it is 1/z ± iπ/2. Near a pole, the square of the distance could underflow.
template <class T>
__device__ Complex<T> atanh(Complex<T> z)
{
    const T x = fabs(z.re), y = z.im;
    const T distance = hypot(1 - x, y);
    if (distance > T(1e17) && y == y)
        return {isinf(distance) ? 0 : z.re / distance / distance,
                copysign(T(1.5707963267948966), y)};
    const T re = distance < T(0.5) ? (::log(hypot(1 + x, y)) - ::log(distance)) / 2
                                   : ::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    return {copysign(re, z.re), atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

} // namespace wide

// The operations that differ by type, or that report saturation.
// clang-format off
struct Alu {
    bool saturated = false;

    template <class T> __device__ T negate(T x) { return -x; }
    template <class T> __device__ T abs(T x) { return fabs(x); }
    template <class T> __device__ T imag(T) { return 0; }
    template <class T> __device__ T add(T x, T y) { return x + y; }
    template <class T> __device__ T subtract(T x, T y) { return x - y; }
    template <class T> __device__ T multiply(T x, T y) { return x * y; }
    template <class T> __device__ T divide(T x, T y) { return x / y; }
    template <class T> __device__ T where(T x, bool is_kept) { return is_kept ? x : negate(T{}); }
    template <class T> __device__ T min(T x, T y) { return y < x || x != x ? y : x; }
    template <class T> __device__ T max(T x, T y) { return y > x || x != x ? y : x; }

    // The integer T that is nearest to a number of any type.
    template <class T, class From> __device__ T nearest(From x)
    {
        if constexpr (is_same<From, float> || is_same<From, double>) {
            const From whole = x != x ? From(0) : round(x);
            const bool is_above = whole >= From(largest_of<T>) + 1, is_below = whole < From(lowest_of<T>);
            saturated |= is_above || is_below;
            return is_above ? largest_of<T> : is_below ? lowest_of<T> : T(whole);
        } else if constexpr (sizeof(From) <= sizeof(T)) {
            return x;
        } else {
            const From held = x > largest_of<T> ? From(largest_of<T>) : x < lowest_of<T> ? From(lowest_of<T>) : x;
            saturated |= held != x;
            return T(held);
        }
    }

#define GA_INTEGER(T, Wide)                                                                        \
    __device__ T negate(T x) { return nearest<T>(-Wide(x)); }                                      \
    __device__ T abs(T x) { return x > 0 ? x : negate(x); }                                        \
    __device__ T add(T x, T y) { return nearest<T>(Wide(x) + y); }                                 \
    __device__ T subtract(T x, T y) { return nearest<T>(Wide(x) - y); }                            \
    __device__ T multiply(T x, T y) { return nearest<T>(Wide(x) * y); }                            \
    template <class From> __device__ void cast(T &to, From x) { to = nearest<T>(x); }
    GA_INTEGER(Byte, int)
    GA_INTEGER(int, Index)
    GA_INTEGER(Index, ga_wide)
#undef GA_INTEGER
    __device__ Byte divide(Byte x, Byte y) { return nearest<Byte>(float(x) / y); }
    __device__ int divide(int x, int y) { return nearest<int>(double(x) / y); }
    __device__ Index divide(Index x, Index y) { return nearest<Index>(ga_wide_quotient(x, y)); }

    template <class T, class From> __device__ void cast(T &to, From x) { to = T(x); }
    template <class T, class From> __device__ void cast(Complex<T> &to, From x) { to = {T(x), 0}; }
    template <class T, class From> __device__ void cast(Complex<T> &to, Complex<From> x) { to = {T(x.re), T(x.im)}; }

#define GA_COMPLEX template <class T> __device__ Complex<T>
    template <class T> __device__ T abs(Complex<T> x) { return hypot(x.re, x.im); }
    template <class T> __device__ T imag(Complex<T> x) { return x.im; }
    GA_COMPLEX negate(Complex<T> x) { return {-x.re, -x.im}; }
    GA_COMPLEX add(Complex<T> x, Complex<T> y) { return {x.re + y.re, x.im + y.im}; }
    GA_COMPLEX subtract(Complex<T> x, Complex<T> y) { return {x.re - y.re, x.im - y.im}; }
    GA_COMPLEX multiply(Complex<T> x, Complex<T> y) { return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}; }
    GA_COMPLEX scale(Complex<T> x, T y) { return {x.re * y, x.im * y}; }
    GA_COMPLEX unscale(Complex<T> x, T y) { return {x.re / y, x.im / y}; }
    GA_COMPLEX min(Complex<T> x, Complex<T> y) { return beats(y, x, false) ? y : x; }
    GA_COMPLEX max(Complex<T> x, Complex<T> y) { return beats(y, x, true) ? y : x; }

    template <class T> __device__ T division_scale(Complex<T> z)
    {
        const T size = fabs(z.re) / 2 + fabs(z.im) / 2;
        if (size > T(sizeof(T) == 4 ? 0x1p125 : 0x1p1021))
            return T(0.5);
        return size < T(sizeof(T) == 4 ? 0x1p-100 : 0x1p-960) ? T(0x1p60) : T(1);
    }

    // Smith's method. Its sums may be twice as large as their terms, so parts near the largest number
    // are halved first. Parts near the least are raised, or their products would lose digits.
    GA_COMPLEX divide(Complex<T> x, Complex<T> y)
    {
        if (y.im == 0)
            return unscale(x, y.re);
        const T x_scale = division_scale(x), y_scale = division_scale(y);
        x = scale(x, x_scale);
        y = scale(y, y_scale);
        const bool by_real = fabs(y.re) >= fabs(y.im);
        const T ratio = by_real ? y.im / y.re : y.re / y.im;
        const auto quotient = by_real ? unscale<T>({x.re + x.im * ratio, x.im - x.re * ratio}, y.re + y.im * ratio)
                                      : unscale<T>({x.re * ratio + x.im, x.im * ratio - x.re}, y.re * ratio + y.im);
        return scale(quotient, y_scale / x_scale);
    }

    // Small whole powers are products, so that (1+2i)^3 is exact.
    GA_COMPLEX power(Complex<T> x, Complex<T> y)
    {
        if (y.im != 0 || y.re != floor(y.re) || fabs(y.re) > 1024)
            return x.re == 0 && x.im == 0 && y.re > 0 ? Complex<T>{0, 0} : Complex<T>(wide::exp<Working<T>>(multiply<T>(y, wide::log<Working<T>>(x))));
        Complex<T> result = {1, 0};
        if (y.re < 0)
            x = divide(result, x);
        for (int bits = int(fabs(y.re)); bits > 0; bits /= 2) {
            if (bits % 2)
                result = multiply(result, x);
            x = multiply(x, x);
        }
        return result;
    }
#undef GA_COMPLEX
};
// clang-format on

// Where cell `n` of a rows×cols tile lies in shared memory. The gaps let a warp go down the columns
// of a tile that is transposed, as well as along its rows, without two threads meeting in a bank.
__host__ __device__ constexpr unsigned padded_place(unsigned n, int rows, int cols,
                                                    bool is_transposed = true)
{
    return is_transposed ? n + n / (cols < 32 ? 32 : cols) * (rows < 32 ? 32 / rows : 1) : n;
}

// The naive variants' mapping: x runs along a row, y down a column. A grid is at most 65535 blocks
// high, so a thread may have to take several cells.
template <class Visit>
__device__ void for_own_cells(Index rows, Index cols, Visit visit)
{
    for (Index row = Index(blockIdx.y) * blockDim.y + threadIdx.y; row < rows;
         row += Index(gridDim.y) * blockDim.y)
        for (Index col = Index(blockIdx.x) * blockDim.x + threadIdx.x; col < cols;
             col += Index(gridDim.x) * blockDim.x)
            visit(row, col);
}

} // namespace ga
