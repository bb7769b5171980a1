// A sum of two float32 with about 48 bits, for cards whose float64 is slow.
#pragma once

namespace ga
{

struct Pair {
    float high, low;
};

// Knuth's two-sum gives the exact error of the first addition.
__device__ inline Pair operator+(Pair a, Pair b)
{
    const float sum = a.high + b.high;
    const float part = sum - a.high;
    const float error = ((a.high - (sum - part)) + (b.high - part)) + (a.low + b.low);
    const float high = sum + error;
    return isfinite(high) ? Pair{high, error - (high - sum)} : Pair{sum, 0};
}

__device__ inline Pair exact_square(float x)
{
    return {x * x, fmaf(x, x, -(x * x))};
}

__device__ inline Pair times(Pair a, float power_of_two)
{
    return {a.high * power_of_two, a.low * power_of_two};
}

__device__ inline float quotient(Pair a, Pair b)
{
    const float first = a.high / b.high;
    const float rest = fmaf(-first, b.low, fmaf(-first, b.high, a.high) + a.low);
    return isfinite(first) ? first + rest / b.high : first;
}

__device__ inline float root(Pair a)
{
    const float first = sqrtf(a.high);
    return first > 0 && isfinite(first)
               ? first + (fmaf(-first, first, a.high) + a.low) / (2 * first)
               : first;
}

} // namespace ga
