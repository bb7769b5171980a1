/* Writes a matrix as a grey PNG, and three pages as one in colour. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "platform/file.h"

#include <errno.h>
#include <math.h>
#include <png.h>

/* On a scale up to 255, a picture that stays below this would be all but black. */
#define BRIGHTEST_FRACTION 8

/* How values become samples. */
typedef struct levels {
    int bits;
    double gain;
    double least, most; /* of the finite values */
    bool are_whole;
} levels;

static levels levels_of(const ga_matrix *matrix)
{
    levels l = {8, 1, INFINITY, -INFINITY, true};
    for (int64_t i = 0; i < matrix->rows * matrix->cols; i++) {
        const double value = ga_cell_load(matrix->cells, matrix->dtype, i).re;
        if (!isfinite(value))
            continue;
        l.least = value < l.least ? value : l.least;
        l.most = value > l.most ? value : l.most;
        l.are_whole &= value == floor(value);
    }
    const bool is_mask = l.are_whole && l.least >= 0 && l.most <= 1;
    /* A few values a little above 255 are the overshoot of a filter. */
    const bool looks_deep =
        l.are_whole && l.least >= 0 && l.most > 1.5 * UINT8_MAX && l.most <= UINT16_MAX;
    const bool stays_deep = matrix->photo_bits == 16 &&
                            (l.are_whole || l.most <= BRIGHTEST_FRACTION || l.most > UINT8_MAX + 1);
    if (matrix->dtype == GA_LOGICAL || (is_mask && matrix->photo_bits == 1))
        l.bits = 1;
    else if (matrix->dtype != GA_UINT8 && (stays_deep || (matrix->photo_bits == 0 && looks_deep)))
        l.bits = 16;
    if (l.bits == 1 && ga_matrix_pages(matrix) > 1) /* PNG has no such colours */
        l.bits = 8;
    const bool are_fractions =
        matrix->dtype == GA_LOGICAL ||
        (!ga_dtype_is_integer(matrix->dtype) && l.most <= (l.are_whole ? 1 : BRIGHTEST_FRACTION));
    l.gain = are_fractions ? (1 << l.bits) - 1 : 1;
    return l;
}

static int sample_of(const levels *l, double value)
{
    const int white = (1 << l->bits) - 1;
    const double level = value * l->gain + 0.5;
    return level >= white ? white : level > 0 ? (int)level : 0;
}

static void note_levels(const char *path, const ga_input *m, const ga_observer *observer)
{
    const ga_matrix *matrix = m->matrix;
    const levels l = levels_of(matrix);
    const double white = ((1 << l.bits) - 1) / l.gain;
    int64_t clipped = 0;
    int64_t nans = 0;
    for (int64_t i = 0; i < matrix->rows * matrix->cols; i++) {
        const double value = ga_cell_load(matrix->cells, matrix->dtype, i).re;
        clipped += value < -0.5 / l.gain || value > white + 0.5 / l.gain;
        nans += isnan(value) != 0;
    }
    if (l.gain > 1 && matrix->dtype != GA_LOGICAL)
        ga_note(observer, "%s takes 1 in %s for white, and holds it as %.0f.", path, m->name,
                l.gain);
    else if (!l.are_whole)
        ga_note(observer, "%s holds %s rounded to whole numbers, with %.0f for white.", path,
                m->name, white);
    else if (l.bits == 16 && matrix->photo_bits == 0)
        ga_note(observer, "%s has 16 bits, with 65535 for white, since %s exceeds 255.", path,
                m->name);
    else if (l.bits == 16 && l.most > 0 && l.most <= UINT8_MAX)
        ga_note(observer,
                "%s has 16 bits, as its source had, so values up to %.0f are all but black. For 8 "
                "bits, write uint8(%s).",
                path, l.most, m->name);
    if (clipped > 0)
        ga_note(observer,
                "In %s, %lld value%s outside 0 to %.0f %s clipped. For the whole range, write "
                "rescale(%s).",
                path, (long long)clipped, ga_plural_s(clipped), white, clipped == 1 ? "is" : "are",
                m->name);
    if (nans > 0)
        ga_note(observer, "In %s, %lld NaN %s black.", path, (long long)nans,
                nans == 1 ? "is" : "are");
}

ga_status ga_png_admit(const char *path, const ga_input *all, const ga_input *m,
                       const ga_observer *observer, ga_error *error)
{
    (void)all;
    const ga_matrix *matrix = m->matrix;
    const int64_t pages = ga_matrix_pages(matrix);
    if (ga_dtype_is_complex(matrix->dtype))
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: %s is complex. Write abs(%s) or real(%s).", path, m->name,
                       m->name, m->name);
    if ((pages != 1 && pages != 3) || matrix->rows * matrix->cols == 0 ||
        ga_max(matrix->rows, matrix->cols) > INT32_MAX)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: %s is %s. A picture is a matrix for grey, or has three "
                       "pages for red, green and blue.",
                       path, m->name, ga_size_text(matrix));
    if (observer)
        note_levels(path, m, observer);
    return GA_OK;
}

typedef struct encoding {
    const ga_sink *sink;
    const ga_matrix *matrix;
    uint8_t *row;
    int cause;
    png_structp png;
    png_infop info;
} encoding;

static void fail(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void put_bytes(png_structp png, png_bytep bytes, size_t size)
{
    encoding *e = png_get_io_ptr(png);
    e->cause = ga_file_write(e->sink->handle, bytes, size);
    if (e->cause != 0)
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void fill_row(const ga_matrix *matrix, const levels *l, int64_t row, uint8_t *to)
{
    const int64_t page_cells = ga_matrix_page_rows(matrix) * matrix->cols;
    for (int64_t first = row * matrix->cols; first < (row + 1) * matrix->cols; first++) {
        for (int64_t cell = first; cell < matrix->rows * matrix->cols; cell += page_cells) {
            const int sample = sample_of(l, ga_cell_load(matrix->cells, matrix->dtype, cell).re);
            if (l->bits == 16)
                *to++ = (uint8_t)(sample >> 8);
            *to++ = (uint8_t)sample;
        }
    }
}

static int put_picture(encoding *e)
{
    enum { QUICK_LEVEL = 3 };
    const levels l = levels_of(e->matrix);
    const int64_t height = ga_matrix_page_rows(e->matrix);
    png_set_write_fn(e->png, e, put_bytes, flush_nothing);
    png_set_user_limits(e->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(e->png, QUICK_LEVEL);
    png_set_IHDR(e->png, e->info, (png_uint_32)e->matrix->cols, (png_uint_32)height, l.bits,
                 ga_matrix_pages(e->matrix) > 1 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(e->png, e->info);
    png_set_packing(e->png);
    for (int64_t row = 0; row < height; row++) {
        if (!ga_meter_tick(e->sink->meter, (double)row / (double)height))
            return ECANCELED;
        fill_row(e->matrix, &l, row, e->row);
        png_write_row(e->png, e->row);
    }
    png_write_end(e->png, NULL);
    return 0;
}

static int run(encoding *e)
{
    if (setjmp(png_jmpbuf(e->png)))
        return e->cause != 0 ? e->cause : ENOMEM;
    return put_picture(e);
}

int ga_png_write(const ga_sink *sink, const ga_matrix *matrix)
{
    encoding e = {sink, matrix, .row = malloc(2 * (size_t)(matrix->cols * ga_matrix_pages(matrix))),
                  .png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL)};
    e.info = e.png ? png_create_info_struct(e.png) : NULL;
    const int cause = e.row && e.info ? run(&e) : ENOMEM;
    png_destroy_write_struct(&e.png, &e.info);
    free(e.row);
    return cause;
}
