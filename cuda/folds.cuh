// What a reduction computes. A fold has a running Value, and says how it starts, takes in a cell,
// merges with another, and becomes the result.
#pragma once

#include "scalar.cuh"

#include <climits>
#include <cmath>
#include <type_traits>

namespace ga
{

using Wide = Complex<double>;

template <class T>
constexpr bool is_complex = !std::is_arithmetic_v<T>;

template <class T>
__device__ Wide widen(T x)
{
    if constexpr (is_complex<T>)
        return {x.re, x.im};
    else
        return {double(x), 0};
}

// In float64, so that a long float32 sum does not stall; in int64, exactly, for int32.
template <class T>
struct Sum {
    using Cell = T;
    using Value = std::conditional_t<is_complex<T>, Wide,
                                     std::conditional_t<std::is_same_v<T, int>, Index, double>>;

    static __device__ Value start() { return {}; }
    static __device__ Value merge(Value a, Value b) { return Alu().add(a, b); }

    static __device__ Wide result(Value total, double divisor)
    {
        return divisor == 1 ? widen(total) : Alu().unscale(widen(total), divisor);
    }

    static __device__ Value take(Value total, T cell)
    {
        if constexpr (is_complex<T>)
            return merge(total, widen(cell));
        else
            return total + cell;
    }
};

// A sum of float64 can overflow where its mean would not, so a smaller copy of it is kept as well.
template <class T>
struct Mean {
    using Cell = T;
    struct Value {
        T plain, reduced;
    };
    static constexpr double scale = 0x1p-64;

    static __device__ Value start() { return {}; }

    static __device__ Value merge(Value a, Value b)
    {
        return {Alu().add(a.plain, b.plain), Alu().add(a.reduced, b.reduced)};
    }

    static __device__ Value take(Value sums, T cell)
    {
        if constexpr (is_complex<T>)
            return merge(sums, {cell, {cell.re * scale, cell.im * scale}});
        else
            return merge(sums, {cell, cell * scale});
    }

    static __device__ Wide result(Value sums, double divisor)
    {
        const auto mean = [&](double plain, double reduced) {
            return isfinite(plain) ? plain / divisor : reduced / divisor / scale;
        };
        return {mean(widen(sums.plain).re, widen(sums.reduced).re),
                mean(widen(sums.plain).im, widen(sums.reduced).im)};
    }
};

// In float64, with the exponent kept apart, so that no order of the cells overflows on the way.
template <class T>
struct Product {
    using Cell = T;
    using Number = std::conditional_t<is_complex<T>, Wide, double>;
    struct Value {
        Number number;
        Index exponent;
    };

    static __device__ Number narrow(Wide z)
    {
        if constexpr (is_complex<T>)
            return z;
        else
            return z.re;
    }

    static __device__ Wide shifted(Wide z, int shift)
    {
        return {ldexp(z.re, shift), ldexp(z.im, shift)};
    }

    // The product of two such numbers cannot leave the range of float64.
    static __device__ Value rescaled(Value value)
    {
        const Wide z = widen(value.number);
        const double size = fmax(fabs(z.re), fabs(z.im));
        if ((size > 0x1p-400 && size < 0x1p400) || size == 0 || !isfinite(size))
            return value;
        return {narrow(shifted(z, -ilogb(size))), value.exponent + ilogb(size)};
    }

    static __device__ Value start() { return {narrow({1, 0}), 0}; }

    static __device__ Value merge(Value a, Value b)
    {
        return rescaled({Alu().multiply(a.number, b.number), a.exponent + b.exponent});
    }

    static __device__ Value take(Value total, T cell)
    {
        return merge(total, rescaled({narrow(widen(cell)), 0}));
    }

    static __device__ Wide result(Value total, double)
    {
        return shifted(widen(total.number), int(max(-4096LL, min(total.exponent, 4096LL))));
    }
};

template <class T, bool larger_wins>
struct Extreme {
    using Cell = T;
    using Value = T;

    static __device__ T start()
    {
        if constexpr (is_complex<T>)
            return {NAN, NAN};
        else if constexpr (std::is_same_v<T, int>)
            return larger_wins ? INT_MIN : INT_MAX;
        else
            return NAN;
    }

    static __device__ T merge(T a, T b) { return larger_wins ? Alu().max(a, b) : Alu().min(a, b); }
    static __device__ T take(T best, T cell) { return merge(best, cell); }
    static __device__ Wide result(T best, double) { return widen(best); }
};

template <class T>
using Minimum = Extreme<T, false>;
template <class T>
using Maximum = Extreme<T, true>;

// Squares of float32 fit in float64. Those of float64 are summed at three scales, as Blue proposed,
// so that none overflows or vanishes.
template <class T>
struct Norm {
    using Cell = T;
    struct Value {
        double small, medium, large;
    };
    static constexpr bool is_single = sizeof(T) == (is_complex<T> ? 8 : 4);
    static constexpr double scale = 0x1p600;

    static __device__ Value start() { return {}; }

    static __device__ Value merge(Value a, Value b)
    {
        if (is_single)
            return {0, a.medium + b.medium, 0};
        return {a.small + b.small, a.medium + b.medium, a.large + b.large};
    }

    static __device__ Value take_part(Value sums, double x)
    {
        if (!is_single && fabs(x) > 0x1p480)
            sums.large = fma(x / scale, x / scale, sums.large);
        else if (!is_single && fabs(x) < 0x1p-480)
            sums.small = fma(x * scale, x * scale, sums.small);
        else
            sums.medium = fma(x, x, sums.medium);
        return sums;
    }

    static __device__ Value take(Value sums, T cell)
    {
        sums = take_part(sums, widen(cell).re);
        return is_complex<T> ? take_part(sums, widen(cell).im) : sums;
    }

    static __device__ Wide result(Value sums, double)
    {
        if (sums.large > 0)
            return {sqrt(sums.large + sums.medium / scale / scale) * scale, 0};
        return {sums.small == 0 ? sqrt(sums.medium)
                                : hypot(sqrt(sums.medium), sqrt(sums.small) / scale),
                0};
    }
};

template <class Fold>
constexpr bool is_norm = std::is_same_v<Fold, Norm<typename Fold::Cell>>;

} // namespace ga
