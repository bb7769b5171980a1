// What a reduction computes. A fold has a running Value, and says how it starts, takes in a cell,
// merges with another, and becomes the result. Its neutral cell changes nothing.
// ops/reduction_rows.h names one for each reduction, which takes the cell's type and the GA_FOLD
// flags.
#pragma once

#include "fused/cursor.cuh"
#include "fused/pair.cuh"

namespace ga
{

using Wide = Complex<double>;

template <class T>
__device__ Wide widen(T x)
{
    if constexpr (is_complex<T>)
        return {x.re, x.im};
    else
        return {double(x), 0};
}

// In float64, so that a long float32 sum does not stall; exactly, for integers.
template <class T, bool is_mean>
struct PlainSum {
    using Value = Choose<is_same<T, Index>, ga_wide, Choose<is_integer<T>, Index, double>>;

    static __device__ Value start() { return 0; }
    static __device__ T neutral() { return 0; }
    static __device__ Value merge(Value a, Value b) { return a + b; }
    static __device__ Value take(Value total, T cell) { return total + cell; }
    static __device__ auto result(Value total, [[maybe_unused]] const ga_map_header &h)
    {
        if constexpr (is_mean)
            return is_same<T, float> ? double(total) * h.reciprocal : double(total) / h.divisor;
        else
            return total;
    }
};

// A sum in the cells' own range can overflow where its result would not, so a smaller copy of it is
// kept as well. `Number` is double, or a Pair for float32 cells.
template <class T, class Number, bool is_mean>
struct GuardedSum {
    struct Value {
        Number plain, reduced;
    };
    static constexpr T scale = T(sizeof(T) == 4 ? 0x1p-40 : 0x1p-64);

    static __device__ Value start() { return {}; }
    static __device__ T neutral() { return 0; }
    static __device__ Value merge(Value a, Value b)
    {
        return {a.plain + b.plain, a.reduced + b.reduced};
    }
    static __device__ Value take(Value sums, T cell)
    {
        return merge(sums, {Number{cell}, Number{cell * scale}});
    }

    static __device__ T divided(Number sum, const ga_map_header &h)
    {
        if constexpr (is_same<Number, double>)
            return sum / h.divisor;
        else
            return is_mean ? quotient(sum, {h.divisor_pair[0], h.divisor_pair[1]}) : sum.high;
    }

    static __device__ T result(Value sums, const ga_map_header &h)
    {
        const T plain = divided(sums.plain, h);
        return isfinite(plain) ? plain : divided(sums.reduced, h) / scale;
    }
};

// Folds the real and the imaginary parts apart.
template <class Fold>
struct ByParts {
    struct Value {
        typename Fold::Value re, im;
    };

    static __device__ Value start() { return {Fold::start(), Fold::start()}; }
    static __device__ auto neutral() { return ga_complex(Fold::neutral(), Fold::neutral()); }
    static __device__ Value merge(Value a, Value b)
    {
        return {Fold::merge(a.re, b.re), Fold::merge(a.im, b.im)};
    }

    template <class T>
    static __device__ Value take(Value total, Complex<T> cell)
    {
        return {Fold::take(total.re, cell.re), Fold::take(total.im, cell.im)};
    }

    static __device__ auto result(Value total, const ga_map_header &h)
    {
        return ga_complex(Fold::result(total.re, h), Fold::result(total.im, h));
    }
};

template <bool is_mean>
struct SingleSum {
    using Value = float;

    static __device__ float start() { return 0; }
    static __device__ float neutral() { return 0; }
    static __device__ float merge(float a, float b) { return a + b; }
    static __device__ float take(float total, float cell) { return total + cell; }
    static __device__ float result(float total, const ga_map_header &h)
    {
        return is_mean ? total / h.divisor_pair[0] : total;
    }
};

template <class T, int flags, bool is_mean = (flags & GA_FOLD_MEAN) != 0>
using RealSum =
    Choose<(flags & GA_FOLD_SHORT) != 0, SingleSum<is_mean>,
           Choose<is_same<T, float> && (flags & GA_FOLD_FLOAT32), GuardedSum<T, Pair, is_mean>,
                  Choose<is_same<T, double> && is_mean, GuardedSum<T, double, true>,
                         PlainSum<T, is_mean>>>>;
template <class T, int flags>
using Sum = Choose<is_complex<T>, ByParts<RealSum<PartOf<T>, flags>>, RealSum<PartOf<T>, flags>>;

// In float64, with the exponent kept apart, so that no order of the cells overflows on the way.
template <class T, int>
struct Product {
    using Number = Choose<is_complex<T>, Wide, double>;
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

    static __device__ Number times(Number number, double factor)
    {
        if constexpr (is_complex<T>)
            return Alu().scale(number, factor);
        else
            return number * factor;
    }

    static __device__ int exponent_bits(Number number)
    {
        const Wide z = widen(number);
        return max(__double2hiint(z.re) >> 20 & 0x7FF, __double2hiint(z.im) >> 20 & 0x7FF);
    }

    static __device__ Value start() { return {narrow({1, 0}), 0}; }
    static __device__ T neutral() { return T{1}; }

    // Brings the number back near 1, unless it is zero or not finite.
    static __device__ Value merge(Value a, Value b)
    {
        const Number number = Alu().multiply(a.number, b.number);
        const int bits = exponent_bits(number),
                  shift = bits == 0 || bits == 0x7FF ? 0 : bits - 1023;
        return {times(number, __hiloint2double((1023 - shift) << 20, 0)),
                a.exponent + b.exponent + shift};
    }

    // A float64 is first moved away from the ends of its range.
    static __device__ Value take(Value total, T cell)
    {
        const Number number = narrow(widen(cell));
        const int shift = sizeof(PartOf<T>) == 4 ? 0 : exponent_bits(number) < 1023 ? -500 : 500;
        return merge(total, {times(number, __hiloint2double((1023 - shift) << 20, 0)), shift});
    }

    static __device__ Number result(Value total, const ga_map_header &)
    {
        const Wide z = widen(total.number);
        const int shift = int(max(-4096LL, min(total.exponent, 4096LL)));
        return narrow({ldexp(z.re, shift), ldexp(z.im, shift)});
    }
};

template <int flags>
struct Product<Index, flags> {
    using Value = ga_wide;

    static __device__ Value start() { return 1; }
    static __device__ Index neutral() { return 1; }
    static __device__ Value merge(Value a, Value b) { return ga_wide_times(a, b); }
    static __device__ Value take(Value total, Index cell) { return merge(total, cell); }
    static __device__ Value result(Value total, const ga_map_header &) { return total; }
};

template <class Cell, bool larger_wins, class T = Choose<is_same<Cell, Byte>, int, Cell>>
struct Extreme {
    using Value = T; // which moves between threads in whole words

    static __device__ T start()
    {
        const float nan = __int_as_float(0x7FC00000);
        if constexpr (is_complex<T>)
            return {nan, nan};
        else if constexpr (is_integer<T>)
            return larger_wins ? lowest_of<Cell> : largest_of<Cell>;
        else
            return nan;
    }

    static __device__ T neutral() { return start(); }
    static __device__ T merge(T a, T b) { return larger_wins ? Alu().max(a, b) : Alu().min(a, b); }
    static __device__ T take(T best, T cell) { return merge(best, cell); }
    static __device__ T result(T best, const ga_map_header &) { return best; }
};

template <class T, int>
using Minimum = Extreme<T, false>;
template <class T, int>
using Maximum = Extreme<T, true>;

// Squares of float32 fit in float64.
struct WidenedSquares {
    using Value = double;

    static __device__ double start() { return 0; }
    static __device__ double merge(double a, double b) { return a + b; }
    static __device__ double take(double sum, double x) { return fma(x, x, sum); }
    static __device__ double result(double sum, const ga_map_header &) { return sqrt(sum); }
};

// Squares in the cells' own range are summed at three scales, as Blue proposed, so that none
// overflows or vanishes.
template <class T>
struct ScaledSquares {
    using Number = Choose<sizeof(T) == 4, Pair, double>;
    struct Value {
        Number small, medium, large;
    };
    static constexpr T scale = T(sizeof(T) == 4 ? 0x1p90 : 0x1p600);
    static constexpr T limit = T(sizeof(T) == 4 ? 0x1p40 : 0x1p480);

    static __device__ double add_square(double sum, double x) { return fma(x, x, sum); }
    static __device__ Pair add_square(Pair sum, float x) { return sum + exact_square(x); }
    static __device__ double length(double sum) { return sqrt(sum); }
    static __device__ float length(Pair sum) { return root(sum); }

    static __device__ Value start() { return {}; }
    static __device__ Value merge(Value a, Value b)
    {
        return {a.small + b.small, a.medium + b.medium, a.large + b.large};
    }

    static __device__ Value take(Value sums, T x)
    {
        if (fabs(x) > limit)
            sums.large = add_square(sums.large, x / scale);
        else if (fabs(x) < 1 / limit)
            sums.small = add_square(sums.small, x * scale);
        else
            sums.medium = add_square(sums.medium, x);
        return sums;
    }

    static __device__ T result(Value sums, const ga_map_header &)
    {
        const T small = length(sums.small) / scale, medium = length(sums.medium),
                large = length(sums.large) * scale;
        if (medium != medium || (small == 0 && large == 0))
            return medium;
        return large > 0 ? hypot(large, medium) : hypot(medium, small);
    }
};

template <class T, int flags,
          class Squares = Choose<sizeof(PartOf<T>) == 4 && !(flags & GA_FOLD_FLOAT32),
                                 WidenedSquares, ScaledSquares<PartOf<T>>>>
struct Norm : Squares {
    static __device__ T neutral() { return {}; }

    static __device__ typename Squares::Value take(typename Squares::Value sums, T cell)
    {
        if constexpr (is_complex<T>)
            return Squares::take(Squares::take(sums, cell.re), cell.im);
        else
            return Squares::take(sums, cell);
    }
};

// Skipping the cell would let the compiler move its load behind a branch, one load at a time.
template <class Fold, class T>
__device__ typename Fold::Value take_if(bool is_valid, typename Fold::Value total, T cell)
{
    const T neutral = Fold::neutral();
    if constexpr (is_complex<T>)
        return Fold::take(total,
                          T{is_valid ? cell.re : neutral.re, is_valid ? cell.im : neutral.im});
    else
        return Fold::take(total, is_valid ? cell : neutral);
}

// Applies `move` to each 32-bit word of a value.
template <class Value, class Move>
__device__ Value by_words(Value value, Move move)
{
    int words[sizeof(Value) / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; i++)
        words[i] = move(words[i], i);
    memcpy(&value, words, sizeof value);
    return value;
}

// The values of shared memory that merge_lanes needs.
__host__ __device__ constexpr int merge_slots(int threads, int stride, int span)
{
    return span <= 32 || span == stride ? 0 : threads / 32 * (stride < 32 ? stride : 32);
}

// Merges within each run of `span` threads, those that lie a multiple of `stride` apart, and gives
// each of them the result. Both are powers of two.
template <class Fold>
__device__ typename Fold::Value merge_lanes(typename Fold::Value value, int stride, int span,
                                            void *shared)
{
    static_assert(sizeof value <= GA_LARGEST_TOTAL);
#pragma unroll
    for (int gap = 16; gap >= 1; gap /= 2)
        if (gap < span && gap >= stride)
            value = Fold::merge(value, by_words(value, [&](int word, int) {
                                    return __shfl_xor_sync(~0U, word, gap);
                                }));
    if (span <= 32 || span == stride)
        return value;
    auto *of_warps = static_cast<typename Fold::Value *>(shared);
    const int kept = min(stride, 32), apart = max(stride, 32);
    const auto slot = [&](int thread) { return thread / 32 * kept + thread % kept; };
    __syncthreads();
    if (int(threadIdx.x % 32) < kept)
        of_warps[slot(threadIdx.x)] = value;
    __syncthreads();
    const int first = threadIdx.x / span * span + threadIdx.x % stride;
    value = of_warps[slot(first)];
    for (int gap = apart; gap < span; gap += apart)
        value = Fold::merge(value, of_warps[slot(first + gap)]);
    return value;
}

} // namespace ga
