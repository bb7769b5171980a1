/* The limits come from timing every route at some 140 shapes, with cuFFT 12.0 on an H100. They are
 * fixed, since a route that was chosen by timing could change a result's bits from run to run. */
#include "host/fft_route.h"

#include "host/fft.h"

enum {
    FEW_CELLS = 1 << 18, /* a kernel more then costs more than a pass over the cells */
    SHORT_LENGTH = 128,
    NARROW_COLS = 32,
    MOST_PASSES = 3
};

static bool has_no_factor_above(int64_t n, int64_t largest)
{
    for (int64_t factor = 2; factor <= largest; factor++)
        while (n % factor == 0)
            n /= factor;
    return n == 1;
}

/* Any other length takes cuFFT several kernels, or a convolution. */
static bool is_smooth(int64_t n, ga_dtype dtype)
{
    return has_no_factor_above(n, ga_dtype_is_complex(dtype) ? 19 : 7);
}

/* Whether cuFFT goes down the columns where they lie at about the rate of a copy. */
static bool has_quick_columns(ga_shape s)
{
    if (s.rows <= SHORT_LENGTH)
        return true;
    if (!ga_dtype_is_complex(s.dtype))
        return is_smooth(s.rows, s.dtype) && s.rows * (int64_t)ga_dtype_size(s.dtype) <= 4096 &&
               (s.rows % 2 == 1 || s.cols % 2 == 0);
    if (has_no_factor_above(s.rows, 2))
        return s.rows <= 4096;
    return ga_computes_in_single(s.dtype) ? s.rows <= 1024 && is_smooth(s.rows, s.dtype)
                                          : s.rows <= 400 && has_no_factor_above(s.rows, 7);
}

/* How many passes leave quick columns; 0 if none do. */
static int count_passes(ga_shape s)
{
    for (int passes = 1; passes <= MOST_PASSES && s.rows * s.cols <= INT32_MAX; passes++) {
        const int radix = ga_fft_pass_radix(s.rows);
        if (radix == 0)
            break;
        s = (ga_shape){s.rows / radix, s.cols * radix, s.dtype};
        if (has_quick_columns(s))
            return passes;
    }
    return 0;
}

static void route_columns(ga_shape s, bool may_take_passes, ga_fft_route *route)
{
    const bool is_real = !ga_dtype_is_complex(s.dtype);
    const bool smooth = is_smooth(s.rows, s.dtype);
    if (has_quick_columns(s) ||
        (!smooth && (s.rows * s.cols <= FEW_CELLS || (s.cols == 2 && !is_real))))
        return;
    route->passes = may_take_passes ? count_passes(s) : 0;
    route->transposes_out = route->passes == 0;
    /* A convolution begins with a pass of its own, which reads columns well enough. */
    route->transposes_in = route->passes == 0 &&
                           (smooth || (is_real && s.cols > 3 && (s.rows % 2 == 0 || s.cols < 100)));
}

/* At an odd length cuFFT's real transform takes two lines as one complex line, which costs two more
 * passes, and lets a NaN in one line into the other. That pays only for many long transforms. */
static bool widens(const ga_step *step, ga_shape s)
{
    const int64_t length = step->axes == GA_DOWN ? s.rows : s.cols;
    const bool is_small = s.rows * s.cols <= FEW_CELLS;
    const bool smooth = is_smooth(length, s.dtype);
    if (step->half)
        return is_small && length % 2 == 1 && !smooth && step->axes != GA_BOTH;
    if (is_small && length % 2 == 0) /* cuFFT would add a kernel to its complex transform */
        return length > 2 && length <= 4096 && ga_computes_in_single(s.dtype) &&
               (!smooth || step->axes == GA_ACROSS);
    if (is_small)
        return !smooth || step->axes != GA_DOWN;
    return length % 2 == 1 && (length == s.rows * s.cols ||
                               (step->axes == GA_ACROSS && smooth &&
                                (length > NARROW_COLS || ga_computes_in_single(s.dtype))));
}

/* cuFFT's 2-D plan gains nothing from real rows of a long odd length, and is slow down long columns
 * that need a convolution. */
static bool splits(const ga_step *step, ga_shape s)
{
    const bool is_real = !ga_dtype_is_complex(s.dtype);
    if (step->axes != GA_BOTH || s.rows * s.cols <= FEW_CELLS)
        return false;
    return (is_real && s.cols % 2 == 1 && s.cols > (step->half ? 4096 : SHORT_LENGTH)) ||
           (s.rows > 4096 && s.cols >= 8 && s.rows * s.cols > 8 * FEW_CELLS &&
            !has_no_factor_above(s.rows, 127));
}

ga_fft_route ga_fft_route_of(const ga_step *step)
{
    const ga_tensor *whole = step->half && step->inverse ? &step->out : &step->in[0];
    ga_shape s = {whole->rows, whole->cols, whole->dtype};
    const bool is_real = !ga_dtype_is_complex(s.dtype);
    ga_fft_route route = {.widens = is_real && widens(step, s), .splits = splits(step, s)};
    route.is_compact = is_real && !route.widens && !step->half && step->axes != GA_DOWN &&
                       s.cols > 2 && s.cols <= NARROW_COLS && s.rows * s.cols > FEW_CELLS;
    if (route.widens || route.splits)
        s.dtype = ga_dtype_complex(s.dtype);
    if (route.splits || (step->axes == GA_DOWN && s.cols > 1 && !route.widens))
        route_columns(s, !is_real && !route.splits, &route);
    return route;
}
