/* Three pages as red, green and blue, and one as grey. */
#include "core/dtype.h"
#include "core/matrix.h"

#include <limits.h>
#include <math.h>

enum { COLOURS = 3, BRIGHTEST = 255, LEAST_PHOTO_SIDE = 24, PHOTO_SAMPLES = 251 };
/* Filtering takes a picture a little beyond its range. */
#define OVERSHOOT 1.5
#define FAR_OVERSHOOT 5

bool ga_can_be_photo(const ga_matrix *matrix)
{
    return (matrix->pages <= 1 || matrix->pages == COLOURS) &&
           !ga_dtype_is_complex(matrix->dtype) && matrix->rows * matrix->cols > 0;
}

bool ga_has_colours(const ga_matrix *matrix)
{
    return matrix->pages == COLOURS && ga_can_be_photo(matrix);
}

bool ga_is_photo(const ga_matrix *matrix)
{
    return matrix->photo_bits > 0 && ga_can_be_photo(matrix);
}

bool ga_looks_like_photo(const ga_matrix *matrix)
{
    bool does = ga_has_colours(matrix) &&
                ga_min(ga_matrix_page_rows(matrix), matrix->cols) >= LEAST_PHOTO_SIDE;
    const int64_t cells = matrix->rows * matrix->cols;
    for (int64_t i = 0; does && i < PHOTO_SAMPLES; i++) {
        const double value =
            ga_cell_load(matrix->cells, matrix->dtype, i * cells / PHOTO_SAMPLES).re;
        does = value >= 0 && value <= BRIGHTEST;
    }
    return does || ga_is_photo(matrix);
}

static bool fits(const ga_matrix *matrix, ga_summary scale, double white)
{
    /* What would be too dark to see is stretched: grey sooner, as its scale is shown. */
    if (scale.max < white / (matrix->pages == COLOURS ? 16 : 4))
        return false;
    if (scale.max <= OVERSHOOT * white && scale.min >= (1 - OVERSHOOT) * white / 2)
        return true;
    /* Brightening, sharpening and finding edges take some of a photo's pixels further. */
    return matrix->photo_bits == CHAR_BIT && (scale.min >= 0 || scale.mean >= white / 8) &&
           scale.mean <= white && scale.max <= FAR_OVERSHOOT * white &&
           scale.min >= (1 - FAR_OVERSHOOT) * white;
}

ga_brightness ga_brightness_of(const ga_matrix *matrix, ga_summary scale)
{
    const bool is_flat = !(scale.max > scale.min); /* so it cannot be stretched */
    if (fits(matrix, scale, 1) || (is_flat && !(scale.max > 1)))
        return (ga_brightness){0, 1};
    if (fits(matrix, scale, BRIGHTEST) || is_flat)
        return (ga_brightness){0, BRIGHTEST};
    return (ga_brightness){scale.min, scale.max};
}

typedef struct palette {
    double black, gain;
} palette;

/* The cells under the two halves of a pixel, in one direction. */
typedef struct halves {
    int64_t at[2];
} halves;

static halves halves_of(double start, double step, int32_t pixel, int64_t count)
{
    halves h;
    for (int i = 0; i < 2; i++)
        h.at[i] =
            (int64_t)fmin(fmax(start + (pixel + 0.25 + 0.5 * i) * step, 0), (double)count - 1);
    return h;
}

static uint32_t colour_of(const ga_matrix *matrix, palette p, halves rows, halves cols)
{
    const int64_t page_rows = ga_matrix_page_rows(matrix);
    uint32_t colour = 0;
    for (int page = 0; page < ga_matrix_pages(matrix); page++) {
        double mean = 0;
        for (int i = 0; i < 4; i++)
            mean +=
                ga_cell_load(matrix->cells, matrix->dtype,
                             (page * page_rows + rows.at[i / 2]) * matrix->cols + cols.at[i % 2])
                    .re /
                4;
        if (!isfinite(mean))
            return isnan(mean) ? GA_NAN_COLOUR : GA_INFINITY_COLOUR;
        const double level = (mean - p.black) * p.gain + 0.5;
        colour = colour << 8 | (level >= BRIGHTEST ? BRIGHTEST : level > 0 ? (uint32_t)level : 0);
    }
    return 0xff000000U | (matrix->pages == COLOURS ? colour : colour * 0x010101U);
}

void ga_colours_draw(const ga_matrix *matrix, ga_summary scale, ga_region region, int32_t width,
                     int32_t height, uint32_t *pixels)
{
    const ga_brightness ends = ga_brightness_of(matrix, scale);
    const palette p = {ends.black, BRIGHTEST / (ends.white - ends.black)};
    for (int32_t y = 0; y < height; y++) {
        const halves rows =
            halves_of(region.top, region.rows / height, y, ga_matrix_page_rows(matrix));
        for (int32_t x = 0; x < width; x++)
            *pixels++ = colour_of(matrix, p, rows,
                                  halves_of(region.left, region.cols / width, x, matrix->cols));
    }
}
