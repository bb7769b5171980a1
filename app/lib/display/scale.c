#include "display/scale.h"

#include "core/error.h"
#include "core/format.h"
#include "display/surface.h"

#include <float.h>

enum { STOPS = 11 };

/* Viridis and magma (van der Walt, Smith and Firing; CC0) and twilight (Bechtold; matplotlib),
 * which are perceptually uniform. Twilight ends as it begins, as a phase does. */
static const uint32_t stops_of[][STOPS] = {
    [GA_SCALE_VALUES] = {0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884,
                         0x44bf70, 0x7ad151, 0xbddf26, 0xfde725},
    [GA_SCALE_DISTANCES] = {0x000004, 0x140e36, 0x3b0f70, 0x641a80, 0x8c2981, 0xb73779, 0xde4968,
                            0xf7705c, 0xfe9f6d, 0xfecf92, 0xfcfdbf},
    [GA_SCALE_PHASES] = {0xe2d9e2, 0xa6bfca, 0x6d90c0, 0x5f58b0, 0x531e7c, 0x301437, 0x63184b,
                         0x9e3b50, 0xc0745d, 0xd0b29c, 0xe2d9e2}};

ga_scale ga_scale_of(ga_surface surface, ga_summary summary)
{
    if (ga_surface_is_phase(surface))
        return (ga_scale){.kind = GA_SCALE_PHASES, .low = -M_PI, .high = M_PI};
    ga_scale scale = {.kind = surface.other ? GA_SCALE_DISTANCES : GA_SCALE_VALUES};
    if (summary.finite == 0)
        return scale;
    if (surface.is_log && summary.least > 0) {
        scale.is_log = true;
        scale.has_zero = summary.zeros > 0;
        scale.low = log2(summary.least);
        scale.high = log2(fmax(fabs(summary.min), fabs(summary.max)));
    } else {
        scale.low = surface.other ? 0 : summary.min;
        scale.high = summary.max;
        scale.ordinary = surface.other ? 0 : summary.mean;
    }
    return scale;
}

static double value_at(const ga_scale *scale, double fraction)
{
    if (scale->has_zero && fraction < GA_ZERO_GAP)
        return 0;
    if (scale->has_zero)
        fraction = (fraction - GA_ZERO_GAP) / (1 - GA_ZERO_GAP);
    const double value = scale->low * (1 - fraction) + scale->high * fraction;
    return scale->is_log ? fmin(exp2(value), DBL_MAX) : value;
}

static const char *label_of(const ga_scale *scale, double fraction, char text[GA_TEXT_SIZE])
{
    if (scale->kind == GA_SCALE_PHASES && (fraction == 0 || fraction == 1)) {
        ga_print(text, GA_TEXT_SIZE, "%sπ", fraction == 0 ? "-" : "");
        return text;
    }
    const double range = value_at(scale, 1) - value_at(scale, 0);
    double value = value_at(scale, fraction);
    if (!scale->is_log && fraction > 0 && fraction < 1 && fabs(value) < range / 1000)
        value = 0; /* the middle of -0.9999 and 1 */
    const double size = fabs(value);
    double digits = 3;
    if (range > 0)
        digits = fmax(digits, ceil(log10(size / range)) + 2);
    if (size < 1e7) /* all of its whole part is shorter than an exponent */
        digits = fmax(digits, floor(log10(size)) + 1);
    ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT64, (int)fmin(digits, 17), text);
    return text;
}

const char *ga_scale_label(const ga_scale *scale, double fraction, char text[GA_TEXT_SIZE])
{
    if (fraction > 0 || !scale->is_log || scale->kind != GA_SCALE_VALUES)
        return label_of(scale, fraction, text);
    /* Smaller magnitudes may lie below the start. */
    ga_print(text, GA_TEXT_SIZE, "%s≤ %s", scale->has_zero ? "0, " : "",
             label_of(scale, scale->has_zero ? GA_ZERO_GAP : 0, GA_TEMPORARY_TEXT));
    return text;
}

uint32_t ga_scale_colour(const ga_scale *scale, double fraction)
{
    const uint32_t *stops = stops_of[scale->kind];
    const double position = fmin(fmax(fraction, 0), 1) * (STOPS - 1);
    const int64_t stop = ga_min((int64_t)position, STOPS - 2);
    uint32_t colour = 0xff000000U;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = (stops[stop] >> shift) & 0xff;
        const double to = (stops[stop + 1] >> shift) & 0xff;
        colour |= (uint32_t)lround(from + (to - from) * (position - (double)stop)) << shift;
    }
    return colour;
}

uint32_t ga_summary_colour(ga_summary scale, double value)
{
    if (!isfinite(value))
        return isnan(value) ? GA_NAN_COLOUR : GA_INFINITY_COLOUR;
    const ga_scale values = ga_scale_of((ga_surface){0}, scale);
    return ga_scale_colour(&values, ga_scale_fraction(&values, value));
}
