/* Arithmetic on replicas, and the noise that starts them. */
#include "cpu/cpu.h"
#include "reference/cell.h"

#include <string.h>

/* Beside 1, less than this counts for nothing, and subnormal numbers would be slow. */
#define NEGLIGIBLE 1e-15F
/* Of two numbers that are uniform among -127.5 to 127.5: 1 over the deviation of their sum. */
#define NOISE_UNIT (1 / 104.51F)
/* The chance that some cell of a right result exceeds its allowance, if the noise were as large as
 * assumed. It is assumed for the least accurate of the usual methods. */
#define FALSE_ALARM 0.01

ga_lanes ga_lanes_of(int count)
{
    ga_lanes lanes = {count, {0}, 0};
    for (int k = 0; k < count; k++)
        lanes.mask[k] = 1;
    return lanes;
}

static inline float to_weight(long double x)
{
    return fabsl(x) < NEGLIGIBLE ? 0 : (float)x;
}

/* Prepares `sum` for something of `size`. False if there is nothing left to add. */
static inline bool make_room(ga_replicas *sum, long double size)
{
    if (!(size + sum->spread < INFINITY))
        sum->spread = INFINITY;
    if (size == 0 || isinf(sum->spread))
        return false;
    if (sum->spread == 0) {
        memset(sum->re, 0, sizeof sum->re);
        memset(sum->im, 0, sizeof sum->im);
        sum->spread = size;
    } else if (size > 16 * sum->spread) {
        const float kept = to_weight(sum->spread / size);
        for (int k = 0; k < GA_REPLICAS; k++) {
            sum->re[k] *= kept;
            sum->im[k] *= kept;
        }
        sum->spread = size;
    }
    return true;
}

static inline void accumulate(ga_replicas *restrict sum, float a, float b,
                              const ga_replicas *restrict term)
{
    for (int k = 0; k < GA_REPLICAS; k++)
        sum->re[k] += a * term->re[k];
    for (int k = 0; term->is_complex && k < GA_REPLICAS; k++)
        sum->re[k] -= b * term->im[k];
    if (!sum->is_complex)
        return;
    for (int k = 0; k < GA_REPLICAS; k++)
        sum->im[k] += b * term->re[k];
    for (int k = 0; term->is_complex && k < GA_REPLICAS; k++)
        sum->im[k] += a * term->im[k];
}

static inline void add(ga_replicas *sum, long double re, long double im, const ga_replicas *term)
{
    if (term->spread == 0 || !make_room(sum, (fabsl(re) + fabsl(im)) * term->spread))
        return;
    /* In this order, because the reciprocal of a subnormal weight overflows. */
    accumulate(sum, to_weight(re * term->spread / sum->spread),
               im == 0 ? 0 : to_weight(im * term->spread / sum->spread), term);
}

GA_FOR_EACH_ISA void ga_replicas_add(ga_replicas *sum, long double re, long double im,
                                     const ga_replicas *term)
{
    add(sum, re, im, term);
}

GA_FOR_EACH_ISA void ga_replicas_add_all(ga_replicas *sum, const ga_replicas *terms,
                                         const ga_bounded *weights, int count)
{
    /* So that a long sum is no stream of tiny additions to a float. */
    ga_replicas part = {.is_complex = sum->is_complex};
    for (int i = 0; i < count; i++)
        add(&part, weights ? weights[i].re : 1, weights ? -weights[i].im : 0, &terms[i]);
    add(sum, 1, 0, &part);
}

void ga_replicas_conjugate(ga_replicas *replicas)
{
    for (int k = 0; replicas->spread > 0 && replicas->is_complex && k < GA_REPLICAS; k++)
        replicas->im[k] = -replicas->im[k];
}

GA_FOR_EACH_ISA void ga_replicas_normalise(ga_replicas *replicas, const ga_lanes *lanes)
{
    if (replicas->spread == 0 || isinf(replicas->spread))
        return;
    if (!replicas->is_complex)
        memset(replicas->im, 0, sizeof replicas->im);
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int k = 0; k < GA_REPLICAS; k++)
        squares += replicas->re[k] * replicas->re[k] + replicas->im[k] * replicas->im[k];
    const float size = sqrtf(squares / (float)lanes->count);
    replicas->spread = !(size < INFINITY) ? INFINITY : replicas->spread * size;
    const float factor = size > 0 ? 1 / size : 0;
    for (int k = 0; k < GA_REPLICAS; k++) {
        replicas->re[k] *= factor;
        replicas->im[k] *= factor;
    }
}

static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

uint64_t ga_group_of(ga_bounded value)
{
    const double parts[2] = {(double)value.re, (double)value.im};
    uint64_t bits[2];
    memcpy(bits, parts, sizeof bits);
    return bits[0] + 3 * bits[1];
}

static inline void add_random(float *restrict sums, const ga_lanes *lanes, float weight,
                              uint64_t own, uint64_t shared)
{
    const uint64_t words[4] = {scramble(own), scramble(~own), scramble(shared), scramble(~shared)};
    uint8_t bytes[2][GA_REPLICAS];
    memcpy(bytes, words, sizeof bytes);
    for (int k = 0; k < GA_REPLICAS; k++)
        sums[k] += weight * lanes->mask[k] * (float)(bytes[0][k] + bytes[1][k] - 255);
}

GA_FOR_EACH_ISA void ga_replicas_add_noise(ga_replicas *replicas, const ga_lanes *lanes,
                                           ga_seed seed, long double deviation)
{
    if (!make_room(replicas, deviation))
        return;
    const uint64_t step = scramble(seed.step + 1) + scramble(lanes->salt);
    const uint64_t own = step + 2 * seed.cell;
    const uint64_t shared = 3 * step + 2 * seed.group + (seed.group >> 63) * 0x2545F4914F6CDD1EU;
    const float weight = NOISE_UNIT * to_weight(deviation / replicas->spread) *
                         (replicas->is_complex ? (float)M_SQRT1_2 : 1);
    add_random(replicas->re, lanes, weight, own, shared);
    if (replicas->is_complex)
        add_random(replicas->im, lanes, weight, own + 1, shared + 1);
}

/* More than the normal distribution needs (4.9 for a million cells), because the deviation of a sum
 * itself varies from cell to cell with its partial sums. Calibrated by tests/bench/calibration.py.
 */
double ga_known_multiple(double cells)
{
    return 5.5 + log2(cells) / 8;
}

/* An error over the root mean square of n replicas has Student's t distribution, whose two tails
 * beyond c hold about height · (c² + n)^(−n/2). */
double ga_measured_multiple(double cells, int replicas)
{
    const double n = replicas;
    const double height =
        2 * exp(lgamma((n + 1) / 2) - lgamma(n / 2)) / sqrt(n * M_PI) * pow(n, (n - 1) / 2);
    const double square = pow(height * cells / FALSE_ALARM, 2 / n) - n;
    return fmax(sqrt(fmax(square, 0)), ga_known_multiple(cells) + 16 / n);
}
