#include "reference/transform.h"

#include "core/dtype.h"
#include "core/error.h"
#include "ops/ops.h"
#include "platform/memory.h"

#include <fftw3.h>
#include <omp.h>
#include <stdlib.h>

/* Each thread copies a few lines next to each other, which is far kinder to the caches than
 * FFTW's own way down the columns. */
enum { BLOCK = 8, LONG_LINE = 1 << 16, PADDING = 12 };

typedef struct fft_pass {
    const ga_table *table;
    bool is_wide;
    int64_t length, count, step, line_step; /* the last two lead to the next cell and line */
    int64_t pitch;                          /* cells between the copies of two lines */
    long double factor;
    fftw_plan narrow_plan;
    fftwl_plan wide_plan;
} fft_pass;

static void transform_narrow(const fft_pass *p, int64_t first, int lines, double complex *copy,
                             ga_spectrum *spectra)
{
    double *re = p->table->planes[GA_RE] + first * p->line_step;
    double *im = p->table->planes[GA_IM] + first * p->line_step;
    const double factor = (double)p->factor;
    for (int64_t i = 0; i < p->length; i++)
        for (int64_t n = 0, at = i * p->step; n < lines; n++, at += p->line_step)
            copy[n * p->pitch + i] = CMPLX(re[at], im[at]);
    for (int n = 0; n < lines; n++) {
        double complex *line = copy + n * p->pitch;
        double squares = 0;
        double peak = 0;
        int64_t peak_at = 0;
        fftw_execute_dft(p->narrow_plan, line, line);
        for (int64_t i = 0; i < p->length; i++) {
            const double square = creal(line[i]) * creal(line[i]) + cimag(line[i]) * cimag(line[i]);
            squares += square;
            peak_at = square > peak ? i : peak_at;
            peak = square > peak ? square : peak;
        }
        spectra[n] = (ga_spectrum){squares * factor * factor, peak * factor * factor, peak_at};
    }
    for (int64_t i = 0; i < p->length; i++) {
        for (int64_t n = 0, at = i * p->step; n < lines; n++, at += p->line_step) {
            re[at] = factor * creal(copy[n * p->pitch + i]);
            im[at] = factor * cimag(copy[n * p->pitch + i]);
        }
    }
}

static void transform_wide(const fft_pass *p, int64_t first, int lines, long double complex *copy,
                           ga_spectrum *spectra)
{
    const ga_table t = *p->table;
    first *= p->line_step;
    for (int64_t i = 0; i < p->length; i++)
        for (int64_t n = 0, at = first + i * p->step; n < lines; n++, at += p->line_step)
            copy[n * p->pitch + i] =
                CMPLXL((long double)t.planes[GA_RE][at] + t.planes[GA_RE_LOW][at],
                       (long double)t.planes[GA_IM][at] + t.planes[GA_IM_LOW][at]);
    for (int n = 0; n < lines; n++) {
        fftwl_execute_dft(p->wide_plan, copy + n * p->pitch, copy + n * p->pitch);
        spectra[n] = (ga_spectrum){0, 0, 0};
    }
    for (int64_t i = 0; i < p->length; i++) {
        for (int64_t n = 0, at = first + i * p->step; n < lines; n++, at += p->line_step) {
            const long double re = p->factor * creall(copy[n * p->pitch + i]);
            const long double im = p->factor * cimagl(copy[n * p->pitch + i]);
            const long double square = re * re + im * im;
            const double highs[2] = {t.planes[GA_RE][at] = (double)re,
                                     t.planes[GA_IM][at] = (double)im};
            t.planes[GA_RE_LOW][at] = isfinite(highs[0]) ? (double)(re - highs[0]) : 0;
            t.planes[GA_IM_LOW][at] = isfinite(highs[1]) ? (double)(im - highs[1]) : 0;
            spectra[n].squares += square;
            if (square > spectra[n].peak_square)
                spectra[n] = (ga_spectrum){spectra[n].squares, square, i};
        }
    }
}

static bool make_plan(fft_pass *p, void *copy, int sign, int threads)
{
    const fftw_iodim64 line = {p->length, 1, 1};
    if (p->is_wide && fftwl_init_threads()) {
        fftwl_plan_with_nthreads(threads);
        p->wide_plan = fftwl_plan_guru64_dft(1, &line, 0, NULL, copy, copy, sign, FFTW_ESTIMATE);
    } else if (!p->is_wide && fftw_init_threads()) {
        fftw_plan_with_nthreads(threads);
        p->narrow_plan = fftw_plan_guru64_dft(1, &line, 0, NULL, copy, copy, sign, FFTW_ESTIMATE);
    }
    return p->wide_plan || p->narrow_plan;
}

ga_status ga_transform_values(const ga_table *table, int axis, int sign, long double factor,
                              ga_spectrum *spectra, ga_error *error)
{
    const bool is_down = axis == GA_DOWN;
    fft_pass p = {table,
                  table->planes[GA_RE_LOW],
                  .length = is_down ? table->rows : table->cols,
                  .count = is_down ? table->cols : table->rows,
                  .step = is_down ? table->cols : 1,
                  .line_step = is_down ? 1 : table->cols,
                  .factor = factor};
    p.pitch = (p.length + PADDING) / 4 * 4;
    const int block = is_down && p.length < LONG_LINE ? BLOCK : 1;
    const int all_threads = ga_table_cells(table) > 4 * GA_FEW_CELLS ? omp_get_max_threads() : 1;
    const bool shares_lines = p.length >= LONG_LINE && p.count < all_threads;
    const int threads = shares_lines ? 1 : all_threads;
    const size_t each = (size_t)(block * p.pitch) *
                        (p.is_wide ? sizeof(long double complex) : sizeof(double complex));
    GA_TRY(ga_require_memory(2.0 * (double)each * threads, "The high-precision reference", error));
    char *copies = ga_pages_alloc(each * (size_t)threads);
    const bool is_ready = copies && make_plan(&p, copies, sign, shares_lines ? all_threads : 1);
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
    for (int64_t first = 0; first < (is_ready ? p.count : 0); first += block) {
        void *copy = copies + each * (size_t)omp_get_thread_num();
        const int lines = (int)ga_min(block, p.count - first);
        if (p.is_wide)
            transform_wide(&p, first, lines, copy, spectra + first);
        else
            transform_narrow(&p, first, lines, copy, spectra + first);
    }
    fftw_destroy_plan(p.narrow_plan);
    fftwl_destroy_plan(p.wide_plan);
    ga_pages_free(copies, each * (size_t)threads);
    return is_ready ? GA_OK : ga_fail_memory(error, each * (size_t)threads);
}

static int64_t transform_of(const ga_table *table, int axes, int64_t index)
{
    return axes == GA_DOWN ? index % table->cols : axes == GA_ACROSS ? index / table->cols : 0;
}

/* Gives all cells of a transform the largest of their spreads. */
static void level_spreads(const ga_table *table, int axes, double *largest)
{
    const double *spreads = table->planes[GA_SPREAD];
    for (int64_t i = 0; i < ga_table_cells(table); i++) {
        double *own = &largest[transform_of(table, axes, i)];
        *own = spreads[i] > *own ? spreads[i] : *own;
    }
#pragma omp parallel for schedule(static) if (ga_table_cells(table) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(table); i++) {
        const double share = spreads[i] / largest[transform_of(table, axes, i)];
        float *lanes = ga_table_lanes(table, i);
        for (int k = 0; k < 2 * table->lanes; k++)
            lanes[k] = share > 1e-12 ? (float)share * lanes[k] : 0;
    }
}

static bool transform_lanes(const ga_table *table, int axes, int sign)
{
    const int64_t cell = 2 * (int64_t)table->lanes;
    const fftwf_iodim64 down = {table->rows, table->cols * cell, table->cols * cell};
    const fftwf_iodim64 across = {table->cols, cell, cell};
    const fftwf_iodim64 dims[3] = {
        axes == GA_ACROSS ? across : down, axes == GA_ACROSS ? down : across, {table->lanes, 1, 1}};
    const int rank = axes == GA_BOTH ? 2 : 1;
    /* With the parts swapped, a forward transform is a backward one. */
    float *re = table->replicas + (sign == FFTW_FORWARD ? 0 : table->lanes);
    float *im = table->replicas + (sign == FFTW_FORWARD ? table->lanes : 0);
    if (!fftwf_init_threads())
        return false;
    fftwf_plan_with_nthreads(ga_table_cells(table) > GA_FEW_CELLS ? omp_get_max_threads() : 1);
    fftwf_plan plan = fftwf_plan_guru64_split_dft(rank, dims, 3 - rank, dims + rank, re, im, re, im,
                                                  FFTW_ESTIMATE);
    if (plan)
        fftwf_execute(plan);
    fftwf_destroy_plan(plan);
    return plan != NULL;
}

ga_status ga_transform_replicas(const ga_table *table, int axes, int sign, double factor,
                                const ga_lanes *lanes, ga_error *error)
{
    const size_t count = (size_t)ga_max(table->rows, table->cols);
    double *largest = calloc(count, sizeof *largest);
    if (largest)
        level_spreads(table, axes, largest);
    const bool is_done = largest && transform_lanes(table, axes, sign);
#pragma omp parallel for schedule(static) if (ga_table_cells(table) > GA_FEW_CELLS)
    for (int64_t i = 0; i < (is_done ? ga_table_cells(table) : 0); i++) {
        ga_replicas replicas;
        table->planes[GA_SPREAD][i] = factor * largest[transform_of(table, axes, i)];
        ga_table_get_replicas(table, i, &replicas);
        ga_replicas_normalise(&replicas, lanes);
        ga_table_set_replicas(table, i, &replicas);
    }
    free(largest);
    return is_done ? GA_OK : ga_fail_memory(error, count * sizeof *largest);
}
