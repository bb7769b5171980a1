/* Products, and the minima and maxima of complex cells. */
#include "cpu/complex_math.h"
#include "cpu/loops.h"

/* value · 2^exponent */
typedef struct total {
    ga_scalar value;
    int64_t exponent;
} total;

/* Afterwards, the product of two such values cannot leave the range of float64. */
static inline void rescale(ga_scalar *value, int64_t *exponent)
{
    const double size = fabs(value->re) > fabs(value->im) ? fabs(value->re) : fabs(value->im);
    if ((size > 0x1p-400 && size < 0x1p400) || size == 0 || !isfinite(size))
        return;
    const int shift = ilogb(size);
    *value = (ga_scalar){ldexp(value->re, -shift), ldexp(value->im, -shift)};
    *exponent += shift;
}

static inline void take(ga_reduction reduction, bool is_complex, total *t, ga_scalar cell)
{
    const double complex before = CMPLX(t->value.re, t->value.im);
    if (ga_reductions[reduction].kind == GA_PICKS) {
        if (ga_complex_beats(CMPLX(cell.re, cell.im), before, reduction == GA_REDUCE_MAX))
            t->value = cell;
        return;
    }
    rescale(&cell, &t->exponent);
    const double complex after =
        is_complex ? ga_multiply(before, CMPLX(cell.re, cell.im)) : t->value.re * cell.re;
    t->value = (ga_scalar){creal(after), cimag(after)};
    rescale(&t->value, &t->exponent);
}

GA_INLINED void take_row(ga_reduction reduction, ga_dtype dtype, int numbers, ga_totals totals,
                         const char *cells, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        double *values = totals.values + numbers * i;
        int64_t *exponents = totals.exponents + numbers * i;
        total t = {{values[0], numbers == 2 ? values[1] : 0}, exponents[0]};
        take(reduction, numbers == 2, &t, ga_cell_load(cells, dtype, i));
        values[numbers - 1] = t.value.im;
        values[0] = t.value.re;
        exponents[0] = exponents[numbers - 1] = t.exponent;
    }
}

void ga_fold_cells(ga_reduction reduction, ga_dtype dtype, ga_totals totals, const ga_arguments *in)
{
    const bool is_complex = ga_dtype_is_complex(dtype);
    for (int64_t row = 0; row < in->rows; row++) {
        const char *cells = ga_view_from(*in->a, row, 0).data;
        if (is_complex)
            take_row(reduction, dtype, 2, totals, cells, in->cols / 2);
        else
            take_row(reduction, dtype, 1, totals, cells, in->cols);
    }
}
