#include "reference/convolving.h"

#include "cpu/cpu.h"
#include "reference/transform.h"

#include <stdlib.h>

enum { STRIP = 1024 };

/* One of the real convolutions that make up that of two tables. */
typedef struct planes {
    const double *image, *kernel;
    double sign;
    double *high, *low; /* the second may be NULL, and else collects every rounding error */
} planes;

GA_FOR_EACH_FMA_ISA static void add_strip(const ga_convolution *c, planes p, int64_t row,
                                          int64_t first)
{
    const int64_t end = ga_min(first + STRIP, c->out.cols);
    double *restrict high = p.high + row * c->out.cols;
    double *restrict low = p.low ? p.low + row * c->out.cols : NULL;
    for (int64_t i = ga_max(row + c->top - c->image.rows + 1, 0);
         i < ga_min(row + c->top + 1, c->kernel.rows); i++) {
        const double *cells = p.image + (row + c->top - i) * c->image.cols;
        for (int64_t j = ga_max(first + c->left - c->image.cols + 1, 0);
             j < ga_min(end + c->left, c->kernel.cols); j++) {
            const double weight = p.sign * p.kernel[i * c->kernel.cols + j];
            const int64_t shift = c->left - j;
            const int64_t stop = weight == 0 ? 0 : ga_min(end, c->image.cols - shift);
            for (int64_t n = ga_max(first, -shift); n < (low ? 0 : stop); n++)
                high[n] += weight * cells[n + shift];
            for (int64_t n = ga_max(first, -shift); n < (low ? stop : 0); n++) {
                const double term = weight * cells[n + shift];
                const double sum = high[n] + term;
                const double added = sum - high[n];
                low[n] += (high[n] - (sum - added)) + (term - added) +
                          fma(weight, cells[n + shift], -term);
                high[n] = sum;
            }
        }
    }
}

static void add_planes(const ga_convolution *c, planes p)
{
    const bool is_large = c->out.rows * c->out.cols > 16 * GA_FEW_CELLS / ga_convolution_terms(c);
    if (!p.image || !p.kernel || !p.high)
        return;
#pragma omp parallel for collapse(2) schedule(static) if (is_large)
    for (int64_t row = 0; row < c->out.rows; row++)
        for (int64_t first = 0; first < c->out.cols; first += STRIP)
            add_strip(c, p, row, first);
}

static void add_terms(const ga_convolution *c, const ga_table *image, const ga_table *kernel,
                      const ga_table *out)
{
    for (int x = GA_RE; x <= GA_IM; x++) {
        for (int y = GA_RE; y <= GA_IM; y++) {
            const double sign = x == GA_IM && y == GA_IM ? -1 : 1;
            const int part = x == y ? GA_RE : GA_IM;
            double *low = out->planes[GA_RE_LOW + part];
            add_planes(c,
                       (planes){image->planes[x], kernel->planes[y], sign, out->planes[part], low});
            add_planes(c,
                       (planes){image->planes[GA_RE_LOW + x], kernel->planes[y], sign, low, NULL});
            add_planes(c,
                       (planes){image->planes[x], kernel->planes[GA_RE_LOW + y], sign, low, NULL});
        }
    }
}

static ga_bounded value_at(const ga_table *table, int64_t index)
{
    return (ga_bounded){ga_table_join(table, GA_RE, index), ga_table_join(table, GA_IM, index), 0};
}

static ga_status transform(const ga_table *table, int axes, int sign, ga_error *error)
{
    ga_spectrum *spectra = NULL;
    GA_TRY(ga_allocate(spectra,
                       axes == GA_BOTH   ? ga_max(table->rows, table->cols)
                       : axes == GA_DOWN ? table->cols
                                         : table->rows,
                       error));
    ga_status status = GA_OK;
    for (int axis = GA_DOWN; axis <= GA_ACROSS && status == GA_OK; axis++) {
        const long double length = axis == GA_DOWN ? table->rows : table->cols;
        if (axes & axis)
            status =
                ga_transform_values(table, axis, sign, sign > 0 ? 1 / length : 1, spectra, error);
    }
    free(spectra);
    return status;
}

/* Along an axis that is not transformed, `padded` is the longer of the two matrices' sides. */
static ga_status make_spectrum(const ga_table *from, ga_extent size, ga_extent padded, int axes,
                               int with, ga_table *spectrum, ga_error *error)
{
    GA_TRY(ga_table_create((ga_shape){padded.rows, padded.cols, GA_COMPLEX128}, with, 0, spectrum,
                           error));
    const int64_t rows = axes & GA_DOWN ? size.rows : padded.rows;
    const int64_t cols = axes & GA_ACROSS ? size.cols : padded.cols;
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        for (int64_t row = 0; from->planes[plane] && spectrum->planes[plane] && row < rows; row++)
            for (int64_t col = 0; col < cols; col++)
                spectrum->planes[plane][row * padded.cols + col] =
                    from->planes[plane][(size.rows > 1) * row * size.cols + (size.cols > 1) * col];
    return transform(spectrum, axes, -1, error);
}

static ga_status add_by_transforms(const ga_convolution *c, const ga_table *image,
                                   const ga_table *kernel, const ga_table *out, ga_table spectra[2],
                                   ga_error *error)
{
    const int axes = (c->image.rows > 1 && c->kernel.rows > 1 ? GA_DOWN : 0) |
                     (c->image.cols > 1 && c->kernel.cols > 1 ? GA_ACROSS : 0);
    const ga_extent padded = {
        axes & GA_DOWN ? ga_circular_length(c->image.rows, c->kernel.rows, c->out.rows, c->top)
                       : c->image.rows * c->kernel.rows,
        axes & GA_ACROSS ? ga_circular_length(c->image.cols, c->kernel.cols, c->out.cols, c->left)
                         : c->image.cols * c->kernel.cols};
    const int with = out->planes[GA_RE_LOW] ? GA_WITH_LOW : 0;
    GA_TRY(make_spectrum(image, c->image, padded, axes, with, &spectra[0], error));
    GA_TRY(make_spectrum(kernel, c->kernel, padded, axes, with, &spectra[1], error));
#pragma omp parallel for schedule(static) if (ga_table_cells(spectra) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(spectra); i++) {
        const ga_bounded x = value_at(&spectra[0], i);
        const ga_bounded y = value_at(&spectra[1], i);
        ga_table_set(spectra, i,
                     (ga_bounded){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re, 0});
    }
    GA_TRY(transform(spectra, axes, 1, error));
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        for (int64_t row = 0; out->planes[plane] && row < c->out.rows; row++)
            for (int64_t col = 0; col < c->out.cols; col++)
                out->planes[plane][row * c->out.cols + col] +=
                    spectra->planes[plane][(row + c->top) * padded.cols + col + c->left];
    return GA_OK;
}

ga_status ga_table_convolve(const ga_convolution *c, const ga_table *image, const ga_table *kernel,
                            bool by_transforms, const ga_table *out, ga_error *error)
{
    if (!by_transforms) {
        add_terms(c, image, kernel, out);
        return GA_OK;
    }
    ga_table spectra[2] = {0};
    const ga_status status = add_by_transforms(c, image, kernel, out, spectra, error);
    ga_tables_free(&spectra[0], &spectra[1]);
    return status;
}
