/* A reference for a long run can take minutes. If the two sides agree closely, it is enough to
 * check some runs of each line, which catches a fault that they share. */
#include "core/matrix.h"
#include "verify/script.h"

/* These take the reference about 15 s on one core. Sides may then differ by so many roundings, and
 * by more in proportion to the work, up to half of their digits. */
#define SLOW_FLOPS 1e8
enum { FEW_ROUNDINGS = 16 };

static double size_of(ga_scalar cell)
{
    return ga_cell_is_finite(cell) ? hypot(cell.re, cell.im) : 0;
}

static int32_t digits_within(const ga_matrix *a, const ga_matrix *b, double roundings)
{
    if (!ga_matrix_has_shape(b, ga_matrix_shape(a)) || ga_matrix_pages(a) != ga_matrix_pages(b))
        return 0;
    const int64_t count = a->rows * a->cols;
    long double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const long double size = size_of(ga_cell_of(a, i));
        squares += size * size;
    }
    const double scale = (double)sqrtl(squares / (long double)count);
    const double u = ga_dtype_roundoff(a->dtype);
    /* A few more roundings of half precision could hide an accumulator of that type. */
    const double most = u > 0 ? fmin((ga_dtype_is_half(a->dtype) ? 2 : roundings) * u, sqrt(u)) : 0;
    double widest = u > 0 ? u : pow(10, -ga_type(a->dtype)->digits);
    for (int64_t i = 0; i < count; i++) {
        const ga_scalar x = ga_cell_of(a, i);
        const double gap = ga_gap(x, ga_cell_of(b, i), ga_dtype_is_complex(a->dtype));
        if (ga_cell_is_nan(x) || (gap > 0 && !(gap <= most * fmax(size_of(x), scale))))
            return 0;
        widest = gap > 0 ? fmax(widest, gap / fmax(size_of(x), scale)) : widest;
    }
    return scale > 0 ? (int32_t)-log10(widest) : 0;
}

int32_t ga_agreed_digits(const ga_matrix *a, const ga_matrix *b)
{
    return digits_within(a, b, INFINITY);
}

bool ga_agreement_suffices(const ga_job *job, ga_run_record *const runs[2], bool is_given)
{
    bool suffices = ga_job_has_lines(job) && job->check != GA_CHECK_FULL &&
                    (job->check == GA_CHECK_SAMPLE || runs[0]->flops > SLOW_FLOPS);
    const double roundings =
        job->check == GA_CHECK_SAMPLE ? INFINITY : FEW_ROUNDINGS * runs[0]->flops / SLOW_FLOPS;
    if (is_given)
        return suffices && digits_within(runs[0]->result, runs[1]->result, roundings) > 0;
    for (size_t i = 0; suffices && i < runs[0]->variable_count; i++) {
        const ga_run_variable *own = &runs[0]->variables[i];
        suffices = !own->is_output || own->is_clock ||
                   (i < runs[1]->variable_count &&
                    digits_within(own->matrix, runs[1]->variables[i].matrix, roundings) > 0);
    }
    return suffices;
}
