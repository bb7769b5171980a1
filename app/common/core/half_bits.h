/* float16 and bfloat16 cells, which C has no types for, as bit patterns. */
#ifndef GA_CORE_HALF_BITS_H
#define GA_CORE_HALF_BITS_H

#include <stdint.h>
#include <string.h>

/* The nearest number with `fraction_bits`, ties to even. Going through float32 would round twice.
 */
static inline uint16_t ga_half_bits(double value, int fraction_bits)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const unsigned sign = (unsigned)(bits >> 48) & 0x8000U;
    const unsigned infinity = 0x7FFFU >> fraction_bits << fraction_bits;
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int exponent = (int)(bits >> 52 & 0x7FF) - 1023 + bias;
    if (value != value)
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1));
    if (exponent > 2 * bias)
        return (uint16_t)(sign | infinity);
    const int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53)
        return (uint16_t)sign;
    const uint64_t one = UINT64_C(1) << 52;
    const uint64_t digits = (bits & (one - 1)) | one;
    const uint64_t kept =
        (digits + (UINT64_C(1) << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    /* The leading digit, and a carry out of it, add to the exponent. */
    return (uint16_t)(sign |
                      ((exponent < 1 ? 0 : (unsigned)(exponent - 1) << fraction_bits) + kept));
}

static inline uint16_t ga_float16_bits(double value)
{
    return ga_half_bits(value, 10);
}

static inline uint16_t ga_bfloat16_bits(double value)
{
    return ga_half_bits(value, 7);
}

static inline float ga_float32_value(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float ga_float16_value(uint16_t bits)
{
    const uint32_t size = bits & 0x7FFFU;
    /* The exponent's bias grows by 112, and the largest exponent stays the largest. */
    const uint32_t rebiased = (size << 13) + ((size >= 0x7C00 ? 224U : 112U) << 23);
    const float magnitude = size < 0x400 ? (float)size / (1 << 24) : ga_float32_value(rebiased);
    return bits & 0x8000U ? -magnitude : magnitude;
}

static inline float ga_bfloat16_value(uint16_t bits)
{
    return ga_float32_value((uint32_t)bits << 16);
}

#endif
