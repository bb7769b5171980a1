/* Determinants, by elimination in long double. */
#include "platform/memory.h"
#include "reference/system.h"

/* Real and imaginary planes; `im` is NULL for a real matrix. */
typedef struct square {
    int64_t n;
    long double *re, *im;
} square;

static long double complex at(const square *s, int64_t row, int64_t col)
{
    return CMPLXL(s->re[row * s->n + col], s->im ? s->im[row * s->n + col] : 0);
}

static void swap_rows(long double *plane, int64_t n, int64_t a, int64_t b)
{
    for (int64_t col = 0; plane && col < n; col++) {
        const long double held = plane[a * n + col];
        plane[a * n + col] = plane[b * n + col];
        plane[b * n + col] = held;
    }
}

static void eliminate(const square *s, int64_t k, int64_t row)
{
    const int64_t n = s->n;
    const long double complex factor = at(s, row, k) / at(s, k, k);
    const long double re = creall(factor);
    const long double im = cimagl(factor);
    for (int64_t col = k + 1; col < n; col++) {
        s->re[row * n + col] -= re * s->re[k * n + col];
        if (s->im) {
            s->re[row * n + col] += im * s->im[k * n + col];
            s->im[row * n + col] -= re * s->im[k * n + col] + im * s->re[k * n + col];
        }
    }
}

static long double complex determinant(const ga_evaluation *e, const square *s)
{
    long double complex product = 1;
    for (int64_t k = 0; k < s->n && product != 0; k++) {
        ga_progress(e->observer, "Computing the reference", (double)k / (double)s->n);
        int64_t pivot = k;
        for (int64_t row = k + 1; row < s->n; row++)
            pivot = cabsl(at(s, row, k)) > cabsl(at(s, pivot, k)) ? row : pivot;
        swap_rows(s->re, s->n, k, pivot);
        swap_rows(s->im, s->n, k, pivot);
        const long double complex value = pivot == k ? at(s, k, k) : -at(s, k, k);
        product = s->im ? product * value : creall(product) * creall(value);
#pragma omp parallel for schedule(static) if (s->n - k > 128)
        for (int64_t row = k + 1; row < s->n; row++)
            eliminate(s, k, row);
    }
    return product;
}

static ga_status find_value(const ga_system *system, ga_bounded *cell)
{
    const ga_table *a = &system->a;
    const int64_t cells = ga_table_cells(a);
    const size_t bytes = (size_t)cells * sizeof(long double) * (a->planes[GA_IM] ? 2 : 1);
    GA_TRY(ga_require_memory((double)bytes, "The high-precision reference", system->e->error));
    square s = {a->rows, ga_pages_alloc(bytes), NULL};
    if (!s.re)
        return ga_fail_memory(system->e->error, bytes);
    s.im = a->planes[GA_IM] ? s.re + cells : NULL;
    for (int64_t i = 0; i < cells; i++) {
        s.re[i] = ga_table_get(a, i).re;
        if (s.im)
            s.im[i] = ga_table_get(a, i).im;
    }
    const long double complex value = determinant(system->e, &s);
    ga_pages_free(s.re, bytes);
    *cell = (ga_bounded){creall(value), cimagl(value), 0};
    return GA_OK;
}

/* For a matrix that is singular or nearly so: Hadamard's inequality, with each row changed by its
 * errors and by what LAPACK's tests allow a factorisation. Sums stand in for Euclidean lengths. */
static long double bound_by_volume(const ga_system *s)
{
    const double share =
        (30 + 4 * sqrt((double)s->a.rows)) * ga_dtype_roundoff(s->node->shape.dtype);
    long double longest = 0;
    for (int64_t row = 0; row < s->a.rows; row++)
        longest = fmaxl(longest, s->a_rows[row].sum.size);
    long double volume = 1;
    long double widened = 1;
    for (int64_t row = 0; row < s->a.rows; row++) {
        const ga_norms sum = s->a_rows[row].sum;
        volume *= sum.size;
        widened *= sum.size + share * longest + sum.error;
    }
    const long double gap = fmaxl(widened - volume, 0x1p-60 * widened);
    return isnan(gap) ? INFINITY : gap;
}

/* A change E multiplies the determinant by about 1 + trace(A⁻¹·E). */
static void inherit(const ga_system *s, ga_replicas *relative)
{
    const int64_t n = s->a.rows;
    for (int64_t row = 0; row < n; row++) {
        for (int64_t first = 0; first < n; first += GA_LINE_CELLS) {
            const ga_line line = {row, first, 0, 1, (int)ga_min(GA_LINE_CELLS, n - first)};
            ga_bounded cells[GA_LINE_CELLS];
            ga_replicas replicas[GA_LINE_CELLS];
            ga_evaluate_line(s->e, s->node->args[0], line, cells, replicas);
            for (int i = 0; i < line.count; i++) {
                const ga_bounded z = ga_table_get(&s->x, (first + i) * n + row);
                const long double scale = ga_system_scale(s, first + i, row);
                cells[i] = (ga_bounded){z.re * scale, -z.im * scale, 0};
            }
            ga_replicas_add_all(relative, replicas, cells, line.count);
        }
    }
    ga_replicas_normalise(relative, &s->e->lanes);
}

/* The relative deviation from the factorisation, and from multiplying its pivots or, as NumPy does,
 * adding their logarithms. The rows of a structured matrix round alike, so the deviations of the
 * trace's terms may also add up. */
static ga_status find_noise(const ga_system *s, long double size, long double *noise)
{
    ga_table variances = {0};
    const ga_status status = ga_system_variances(s, &variances);
    const int64_t n = s->a.rows;
    const long double logarithm = size > 0 ? logl(size) : 0;
    long double squares = n + (n / 12.0 + 1) * logarithm * logarithm;
    long double sum = 0;
    for (int64_t i = 0; status == GA_OK && i < n; i++) {
        const long double unit = s->b_units[i];
        squares += variances.planes[GA_RE][i * n + i] * unit * unit;
        sum += sqrtl(variances.planes[GA_RE][i * n + i]) * unit;
    }
    *noise = fmaxl(sqrtl(squares), ga_assumes(s->e, GA_THOROUGH) ? sum / 8 : 0) *
             ga_dtype_roundoff(s->node->shape.dtype) * ga_leniency(s->e);
    ga_table_free(&variances);
    return status;
}

static ga_status compute(ga_system *s, const ga_table *out)
{
    const ga_evaluation *e = s->e;
    const ga_state *state = ga_state_of(e, s->node);
    ga_bounded cell;
    ga_replicas relative;
    ga_replicas replicas;
    ga_replicas_clear(&relative, s->wide == GA_COMPLEX128);
    ga_replicas_clear(&replicas, relative.is_complex);
    long double noise = INFINITY;
    GA_TRY(find_value(s, &cell));
    GA_TRY(ga_system_solve(s));
    const long double size = ga_magnitude(cell);
    if (isfinite(s->condition))
        GA_TRY(find_noise(s, size, &noise));
    if (isfinite(s->condition) && ga_passes_on_error(e, s->node->args[0]))
        inherit(s, &relative);
    if (state->measured_multiple * (noise + relative.spread) < 0.5) {
        noise *= size;
        ga_replicas_add(&replicas, cell.re, cell.im, &relative);
        ga_replicas_normalise(&replicas, &e->lanes);
    } else {
        noise = bound_by_volume(s) / state->known_multiple;
    }
    cell.error = ga_is_finite(cell) ? 0 : INFINITY;
    cell = ga_conclude(e, s->node, cell, &noise, replicas.spread);
    ga_replicas_add_noise(&replicas, &e->lanes, (ga_seed){ga_id_of(e, s->node), 0, 0}, noise);
    ga_table_set(out, 0, cell);
    ga_table_set_replicas(out, 0, &replicas);
    return GA_OK;
}

ga_status ga_reference_determinant(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    GA_TRY(ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           e->lanes.count, out, e->error));
    ga_system s;
    ga_status status = ga_system_open(e, node, &s);
    if (status == GA_OK)
        status = compute(&s, out);
    ga_system_close(&s);
    return status;
}
