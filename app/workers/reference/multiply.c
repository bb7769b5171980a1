/* Multiplying tables: in float64, in double-double, and term by term in a given precision. */
#include "cpu/cpu.h"
#include "reference/product.h"
#include "reference/sums.h"

#include <cblas.h>

enum { BAND = 16, STRIP = 512, NARROW = 4, ROWS_PER_REPORT = 256 };

/* Some terms of a product of two planes. */
typedef struct gemm {
    int64_t rows, cols, terms;
    int64_t a_stride, stride; /* the second is of `b`, `high` and `low` */
    const double *a, *b;
    double sign;
    double *high, *low;
    bool is_single; /* `high` is rounded to the precision of float32 */
} gemm;

static void add_plain(gemm p)
{
    if (p.a && p.b && p.high && p.cols == 1)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)p.rows, (int)p.terms, p.sign, p.a,
                    (int)p.a_stride, p.b, 1, 1, p.high, 1);
    else if (p.a && p.b && p.high)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)p.rows, (int)p.cols,
                    (int)p.terms, p.sign, p.a, (int)p.a_stride, p.b, (int)p.stride, 1, p.high,
                    (int)p.stride);
}

/* The rounding error of the product and of the sum is found exactly, and collected in `low`. */
static inline void add_term(double x, double y, bool is_single, double *high, double *low)
{
    const double term = x * y;
    const double before = *high;
    const double sum = before + term;
    const double added = sum - before;
    *high = is_single ? ga_round_to_24_bits(sum) : sum;
    *low += is_single ? sum - *high : (before - (sum - added)) + (term - added) + fma(x, y, -term);
}

static inline void add_across(gemm p, bool is_single)
{
    double *restrict high = p.high;
    double *restrict low = p.low;
    for (int64_t k = 0; k < p.terms; k++) {
        for (int64_t i = 0; i < p.rows; i++) {
            const double x = p.sign * p.a[i * p.a_stride + k];
            for (int64_t j = 0; j < p.cols; j++)
                add_term(x, p.b[k * p.stride + j], is_single, &high[i * p.stride + j],
                         &low[i * p.stride + j]);
        }
    }
}

/* With few columns, it is the rows that fill the processor's lanes. */
static inline void add_down(gemm p, bool is_single)
{
    for (int64_t j = 0; j < p.cols; j++) {
        double high[BAND];
        double low[BAND];
        for (int i = 0; i < BAND; i++) {
            high[i] = p.high[i * p.stride + j];
            low[i] = p.low[i * p.stride + j];
        }
        for (int64_t k = 0; k < p.terms; k++) {
            const double y = p.sign * p.b[k * p.stride + j];
#pragma omp simd
            for (int i = 0; i < BAND; i++)
                add_term(p.a[i * p.a_stride + k], y, is_single, &high[i], &low[i]);
        }
        for (int i = 0; i < BAND; i++) {
            p.high[i * p.stride + j] = high[i];
            p.low[i * p.stride + j] = low[i];
        }
    }
}

GA_FOR_EACH_FMA_ISA static void add_band(gemm p)
{
    if (p.cols <= NARROW && p.rows == BAND)
        p.is_single ? add_down(p, true) : add_down(p, false);
    else
        p.is_single ? add_across(p, true) : add_across(p, false);
}

static void add_in_order(const ga_evaluation *e, gemm p)
{
    const bool is_large = (double)p.rows * (double)p.cols * (double)p.terms > 1e5;
    const int64_t stride = p.cols * p.terms > 1 << 16 ? ROWS_PER_REPORT : p.rows;
    for (int64_t first = 0; first < p.rows; first += stride) {
        ga_progress(e->observer, "Computing the reference", (double)first / (double)p.rows);
        const int64_t end = ga_min(first + stride, p.rows);
#pragma omp parallel for collapse(2) schedule(static) if (is_large)
        for (int64_t j = 0; j < p.cols; j += STRIP) {
            for (int64_t i = first; i < end; i += BAND) {
                gemm band = p;
                band.rows = ga_min(BAND, end - i);
                band.cols = ga_min(STRIP, p.cols - j);
                band.a += i * p.a_stride;
                band.b += j;
                band.high += i * p.stride + j;
                band.low += i * p.stride + j;
                add_band(band);
            }
        }
    }
}

/* One of the up to four real products that make a complex one. */
static gemm gemm_of(const ga_table *a, const ga_table *b, const ga_table *c, int a_part, int b_part,
                    int64_t terms)
{
    const int part = a_part == b_part ? GA_RE : GA_IM;
    return (gemm){.rows = a->rows,
                  .cols = b->cols,
                  .terms = terms,
                  .a_stride = a->cols,
                  .stride = b->cols,
                  .a = a->planes[a_part],
                  .b = b->planes[b_part],
                  .sign = a_part == GA_IM && b_part == GA_IM ? -1 : 1,
                  .high = c->planes[part],
                  .low = c->planes[GA_RE_LOW + part]};
}

void ga_table_multiply(const ga_evaluation *e, const ga_table *a, const ga_table *b, int64_t terms,
                       double sign, const ga_table *c)
{
    for (int a_part = GA_RE; a_part <= GA_IM && a->planes[a_part]; a_part++) {
        for (int b_part = GA_RE; b_part <= GA_IM && b->planes[b_part]; b_part++) {
            gemm p = gemm_of(a, b, c, a_part, b_part, terms);
            p.sign *= sign;
            if (p.low)
                add_in_order(e, p);
            else
                add_plain(p);
            p.high = p.low;
            p.a = a->planes[GA_RE_LOW + a_part];
            add_plain(p);
            p.a = a->planes[a_part];
            p.b = b->planes[GA_RE_LOW + b_part];
            add_plain(p);
        }
    }
}

/* Moves a stretch's errors from the low parts into the deviations. */
static void end_stretch(const ga_table *replay)
{
    double *const *planes = replay->planes;
#pragma omp parallel for schedule(static) if (ga_table_cells(replay) > 16 * GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(replay); i++) {
        long double squares = (long double)planes[GA_ERROR][i] * planes[GA_ERROR][i];
        for (int part = GA_RE_LOW; part <= GA_IM_LOW && planes[part]; part++) {
            squares += (long double)planes[part][i] * planes[part][i];
            planes[part][i] = 0;
        }
        planes[GA_ERROR][i] = (double)sqrtl(squares);
    }
}

ga_status ga_table_replay(const ga_evaluation *e, const ga_table *a, const ga_table *b,
                          int64_t terms, ga_dtype dtype, ga_table *replay)
{
    GA_TRY(ga_table_create((ga_shape){a->rows, b->cols, ga_dtype_wide(dtype)},
                           GA_WITH_LOW | GA_WITH_ERRORS, 0, replay, e->error));
    const int64_t stretch = ga_max(ga_ceil_div(terms, GA_REPLAY_STRETCHES), GA_REPLAY_STRETCHES);
    for (int64_t first = 0; first < terms; first += stretch) {
        for (int a_part = GA_RE; a_part <= GA_IM && a->planes[a_part]; a_part++) {
            for (int b_part = GA_RE; b_part <= GA_IM && b->planes[b_part]; b_part++) {
                gemm p = gemm_of(a, b, replay, a_part, b_part, ga_min(stretch, terms - first));
                p.a += first;
                p.b += first * p.stride;
                p.is_single = ga_computes_in_single(dtype);
                add_in_order(e, p);
            }
        }
        end_stretch(replay);
    }
    return GA_OK;
}
