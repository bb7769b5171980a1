/* Three pages as red, green and blue. */
#include "core/dtype.h"
#include "core/matrix.h"

#include <math.h>

enum { COLOURS = 3, BRIGHTEST = 255, LEAST_PHOTO_SIDE = 24, PHOTO_SAMPLES = 251 };
/* Filtering takes a picture a little beyond its range. */
#define OVERSHOOT 1.5

bool ga_has_colours(const ga_matrix *matrix)
{
    return matrix->pages == COLOURS && !ga_dtype_is_complex(matrix->dtype) &&
           matrix->rows * matrix->cols > 0;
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
    return does;
}

typedef struct palette {
    double black, gain;
} palette;

static palette palette_of(ga_summary scale)
{
    static const double whites[] = {1, BRIGHTEST};
    for (size_t i = 0; i < sizeof whites / sizeof *whites; i++)
        if (scale.max <= OVERSHOOT * whites[i] && scale.max >= whites[i] / 16 &&
            scale.min >= (1 - OVERSHOOT) * whites[i] / 2)
            return (palette){0, BRIGHTEST / whites[i]};
    return (palette){scale.min, scale.max > scale.min ? BRIGHTEST / (scale.max - scale.min) : 0};
}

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
    uint32_t colour = BRIGHTEST;
    for (int page = 0; page < COLOURS; page++) {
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
    return colour;
}

void ga_colours_draw(const ga_matrix *matrix, ga_summary scale, ga_region region, int32_t width,
                     int32_t height, uint32_t *pixels)
{
    const palette p = palette_of(scale);
    for (int32_t y = 0; y < height; y++) {
        const halves rows =
            halves_of(region.top, region.rows / height, y, ga_matrix_page_rows(matrix));
        for (int32_t x = 0; x < width; x++)
            *pixels++ = colour_of(matrix, p, rows,
                                  halves_of(region.left, region.cols / width, x, matrix->cols));
    }
}
