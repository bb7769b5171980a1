/* What rounding does to a solve.
 *
 * Elimination and substitution compute the sums in L·U·X, so they leave the residual that rounding
 * leaves in such sums (Higham, Accuracy and Stability of Numerical Algorithms, theorem 9.4, with
 * variances for bounds). Householder's QR is exact for columns that each moved by a few roundings
 * of their length (theorem 20.3). Random residuals of these sizes are put through the solver. */
#include "reference/system.h"

#include <cblas.h>

/* Blocked factorisations add up a block's terms first, so no run in order is longer than this. The
 * other constants in this file are calibrated by tests/bench/calibration.py. */
enum { LONGEST_RUN = 256, LONGEST_REFLECTION = 1024, MOST_GROWTH = 1024 };

static inline double square_of(const ga_table *table, int64_t index)
{
    const double re = table->planes[GA_RE][index];
    const double im = ga_table_read(table, GA_IM, index);
    return re * re + im * im;
}

/* Row i is column i of the factors. Returns how many cells are not zero. */
static double square_factors(const ga_system *s, const ga_table *squares)
{
    const int64_t n = s->a.cols;
    const int parts = s->wide == GA_COMPLEX128 ? 2 : 1;
    double nonzeros = 0;
#pragma omp parallel for schedule(static) reduction(+ : nonzeros) if (n * n > GA_FEW_CELLS)
    for (int64_t col = 0; col < n; col++) {
        const double *cells = s->factors.planes[GA_RE] + col * s->a.rows * parts;
        for (int64_t row = 0; row < n; row++, cells += parts) {
            const double square = cells[0] * cells[0] + (parts == 2 ? cells[1] * cells[1] : 0);
            squares->planes[GA_RE][col * n + row] = square > 0x1p-500 ? square : 0;
            nonzeros += square > 0;
        }
    }
    return nonzeros;
}

static void undo_pivoting(const ga_system *s, const ga_table *table)
{
    for (int64_t row = table->rows - 1; row >= 0; row--)
        cblas_dswap((int)table->cols, table->planes[GA_RE] + row * table->cols, 1,
                    table->planes[GA_RE] + (s->pivots[row] - 1) * table->cols, 1);
}

ga_status ga_system_variances(const ga_system *s, ga_table *variances)
{
    const int n = (int)s->a.cols;
    const int sides = (int)s->x.cols;
    ga_table squares;
    GA_TRY(ga_table_create((ga_shape){n, sides, GA_FLOAT64}, 0, 0, variances, s->e->error));
    GA_TRY(ga_table_create((ga_shape){n, n, GA_FLOAT64}, 0, 0, &squares, s->e->error));
    const double run = fmin(square_factors(s, &squares) / n, LONGEST_RUN);
    const double reflection = 2 + sqrt(fmin((double)s->a.rows, LONGEST_REFLECTION)) / 4;
    const double weight = s->is_tall ? reflection * reflection
                                     : GA_ROUNDING_NOISE * GA_ROUNDING_NOISE * (run / 3 + 4);
    double *cells = variances->planes[GA_RE];
#pragma omp parallel for schedule(static) if (ga_table_cells(&s->x) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(&s->x); i++)
        cells[i] = weight * square_of(&s->x, i) * (s->wide == GA_COMPLEX128 ? 2 : 1);
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, n, sides, 1,
                squares.planes[GA_RE], n, cells, sides);
    if (!s->is_tall) {
        cblas_dtrmm(CblasRowMajor, CblasLeft, CblasUpper, CblasTrans, CblasUnit, n, sides, 1,
                    squares.planes[GA_RE], n, cells, sides);
        undo_pivoting(s, variances);
        /* Terms of one sign have partial sums as large as B. */
#pragma omp parallel for schedule(static) if (ga_table_cells(&s->x) > GA_FEW_CELLS)
        for (int64_t i = 0; i < ga_table_cells(&s->x); i++)
            cells[i] += 2 * weight * square_of(&s->b, i);
    }
    ga_table_free(&squares);
    return GA_OK;
}

/* The sizes of the noises for a column of weight 1, in units of u. The last two are for a tall A.
 */
enum { IN_RESIDUAL, BEFORE, BETWEEN, NOISES };

typedef struct estimate {
    const ga_system *s;
    ga_table variances;
    ga_table sizes;   /* a row for each noise */
    ga_table lengths; /* of the columns of a tall A, of B and of the residual: a row each */
    ga_table noises[NOISES];
    double *weights;
} estimate;

static double *row_of(const ga_table *table, int row)
{
    return table->planes[GA_RE] + row * table->cols;
}

static void measure_columns(const ga_table *table, double *lengths)
{
    for (int64_t row = 0; row < table->rows; row++)
        for (int64_t col = 0; col < table->cols; col++)
            lengths[col] += square_of(table, row * table->cols + col);
    for (int64_t col = 0; col < table->cols; col++)
        lengths[col] = sqrt(lengths[col]);
}

/* What underflow may leave in a column's residual, in units of u. */
static double underflow_in(const ga_system *s, int64_t col)
{
    long double largest = 1;
    for (int64_t row = 0; row < s->x.rows; row++)
        largest = fmaxl(largest,
                        ga_table_size(&s->x, row * s->x.cols + col) * ga_system_scale(s, row, col));
    const ga_dtype dtype = s->node->shape.dtype;
    return (double)(largest * ga_underflow_of(s->e, dtype) / ga_dtype_roundoff(dtype) *
                    sqrt((double)s->a.cols) / s->b_units[col]);
}

/* Makes sizes[i] · weights[j] cover the deviation of every cell. */
static void cover_variances(const estimate *t, double *sizes)
{
    const ga_table *v = &t->variances;
    for (int64_t row = 0; row < v->rows; row++) {
        double largest = 0;
        for (int64_t col = 0; col < v->cols; col++) {
            const double ratio =
                v->planes[GA_RE][row * v->cols + col] / (t->weights[col] * t->weights[col]);
            largest = ratio > largest ? ratio : largest;
        }
        sizes[row] = sqrt(largest);
    }
}

static void size_for_elimination(const estimate *t)
{
    const ga_system *s = t->s;
    const ga_table *v = &t->variances;
    double *sizes = row_of(&t->sizes, IN_RESIDUAL);
    for (int64_t i = 0; i < ga_table_cells(v); i++)
        t->weights[i % v->cols] = fmax(t->weights[i % v->cols], v->planes[GA_RE][i]);
    double floor = 0;
    for (int64_t col = 0; col < v->cols; col++) {
        t->weights[col] = sqrt(t->weights[col]);
        floor = t->weights[col] > 0 ? fmax(floor, underflow_in(s, col) / t->weights[col]) : floor;
    }
    cover_variances(t, sizes);
    /* Other stable methods, such as QR, give a small row the errors of a large one. */
    for (int64_t row = 0; row < v->rows; row++)
        sizes[row] = floor + (ga_assumes(s->e, GA_LENIENT) ? 1 : sizes[row]);
}

static void size_for_reflections(const estimate *t)
{
    const ga_system *s = t->s;
    double *a = row_of(&t->lengths, 0);
    double *b = row_of(&t->lengths, 1);
    double *residual = row_of(&t->lengths, 2);
    measure_columns(&s->a, a);
    measure_columns(&s->b, b);
    measure_columns(&s->residual, residual);
    double rows = (double)s->a.rows; /* over which a column's errors spread: few, if it is sparse */
    for (int64_t i = 0; i < s->a.cols; i++)
        rows = fmin(rows, pow(s->a_cols[i].sum.size / s->a_units[i] / a[i], 2));
    /* Other stable methods, such as the SVD, give a short column the errors of a long one. */
    long double longest = 0;
    for (int64_t i = 0; ga_assumes(s->e, GA_LENIENT) && i < s->a.cols; i++)
        longest = fmaxl(longest, (long double)a[i] * s->a_units[i]);
    for (int64_t i = 0; i < s->a.cols; i++)
        a[i] = fmax(a[i], (double)fminl(longest / s->a_units[i], 0x1p200));
    const double each = (1 + sqrt(fmin((double)s->a.cols, LONGEST_RUN)) / 2) / sqrt(rows);
    /* The normal equations round Aᴴ·A·x, which is as large as if nothing were explained. */
    double unexplained = ga_assumes(s->e, GA_LENIENT) ? 4 : 0;
    for (int64_t col = 0; col < s->x.cols; col++) {
        double squares = b[col] * b[col];
        for (int64_t i = 0; i < s->x.rows; i++)
            squares += a[i] * a[i] * square_of(&s->x, i * s->x.cols + col);
        t->weights[col] = sqrt(squares) + (squares > 0 ? underflow_in(s, col) / each : 0);
        unexplained = fmax(unexplained, residual[col] / t->weights[col]);
    }
    for (int64_t row = 0; row < s->a.rows; row++)
        row_of(&t->sizes, IN_RESIDUAL)[row] = each;
    /* What the fit leaves unexplained meets the errors of A, its own among them, in Aᴴ·r. */
    const double u = ga_dtype_roundoff(s->node->shape.dtype);
    for (int64_t i = 0; i < s->a.cols; i++) {
        const double inherited = s->a_cols[i].sum.error / (double)s->a.rows / s->a_units[i] / 4;
        row_of(&t->sizes, BEFORE)[i] = unexplained * (each * a[i] + inherited / u);
    }
    cover_variances(t, row_of(&t->sizes, BETWEEN));
}

/* All rows are one group, because the rows of a structured matrix round alike. */
ga_status ga_system_draw(const ga_system *s, int which, int64_t rows, ga_table *noise)
{
    ga_lanes lanes = ga_lanes_of(GA_REPLICAS);
    lanes.salt = s->e->lanes.salt;
    GA_TRY(ga_table_create((ga_shape){rows, GA_PROBES, s->wide}, 0, 0, noise, s->e->error));
#pragma omp parallel for schedule(static) if (rows * GA_PROBES > 4 * GA_FEW_CELLS)
    for (int64_t row = 0; row < rows; row++) {
        for (int first = 0; first < GA_PROBES; first += GA_REPLICAS) {
            const uint64_t step = (uint64_t)(which * GA_PROBES + first + 1) << 40;
            ga_replicas drawn;
            ga_replicas_clear(&drawn, noise->planes[GA_IM]);
            ga_replicas_add_noise(&drawn, &lanes, (ga_seed){step + ga_id_of(s->e, s->node), row, 0},
                                  1);
            for (int k = 0; k < GA_REPLICAS; k++) {
                noise->planes[GA_RE][row * GA_PROBES + first + k] = drawn.re[k];
                if (drawn.is_complex)
                    noise->planes[GA_IM][row * GA_PROBES + first + k] = drawn.im[k];
            }
        }
    }
    return GA_OK;
}

/* An inverse may be found by rows, as CuPy's is. Where the columns differ in size, their sizes then
 * choose the pivots, and the factors grow as if there were no pivoting. */
static double growth_by_rows(const ga_system *s)
{
    if (s->node->kind != GA_NODE_INVERSE || !ga_assumes(s->e, GA_LENIENT))
        return 1;
    double least = INFINITY;
    double most = 0;
    for (int64_t col = 0; col < s->a.cols; col++) {
        least = fmin(least, s->a_units[col]);
        most = fmax(most, s->a_units[col]);
    }
    return fmin(2 * most / least, MOST_GROWTH);
}

/* A structured matrix may exceed the model somewhat. */
static double unit_of(const ga_system *s)
{
    const double width = ga_assumes(s->e, GA_THOROUGH) ? 2 : 1;
    return ga_dtype_roundoff(s->node->shape.dtype) * width * ga_leniency(s->e) * growth_by_rows(s);
}

static ga_status draw(estimate *t, int which, int64_t rows)
{
    const ga_table *noise = &t->noises[which];
    GA_TRY(ga_system_draw(t->s, which, rows, &t->noises[which]));
    const double u = unit_of(t->s);
    for (int part = GA_RE; part <= GA_IM && noise->planes[part]; part++)
        for (int64_t i = 0; i < ga_table_cells(noise); i++)
            noise->planes[part][i] *= u * row_of(&t->sizes, which)[i / GA_PROBES];
    return GA_OK;
}

/* Forward substitution works on numbers of the size of B, however large X is. Backward substitution
 * errs in proportion to each row of U, so that a small pivot does not magnify its errors. */
static void weigh_substitutions(const estimate *t, const ga_table *weights)
{
    const ga_system *s = t->s;
    const double roundings =
        2 * GA_ROUNDING_NOISE * sqrt(fmin((double)s->a.cols, LONGEST_RUN) / 3 + 4);
    /* LAPACK's inverse divides by L from the right, which magnifies the errors of its rows
     * and spreads them over all columns. */
    const bool may_magnify = s->node->kind == GA_NODE_INVERSE && ga_assumes(s->e, GA_THOROUGH);
    const double spread = may_magnify ? 0.5 : 1 / sqrt((double)s->a.cols);
    double *forward = row_of(weights, GA_FORWARD);
    double *backward = row_of(weights, GA_BACKWARD);
    measure_columns(&s->b, forward);
    measure_columns(&s->x, backward);
    double longest = 0;
    for (int64_t col = 0; may_magnify && col < weights->cols; col++)
        longest = fmax(longest, backward[col]);
    const double unit = unit_of(s);
    for (int64_t col = 0; col < weights->cols; col++) {
        backward[col] = fmax(backward[col], longest);
        forward[col] =
            s->is_tall ? t->weights[col] : fmin(t->weights[col], roundings * forward[col]);
        backward[col] *= s->is_tall ? 0 : roundings * unit * spread / 2;
    }
}

static ga_status probe(estimate *t, ga_table *probes)
{
    const ga_system *s = t->s;
    ga_error *error = s->e->error;
    GA_TRY(ga_system_variances(s, &t->variances));
    GA_TRY(ga_table_create((ga_shape){NOISES, s->a.rows, GA_FLOAT64}, 0, 0, &t->sizes, error));
    GA_TRY(ga_table_create((ga_shape){3, ga_max(s->a.cols, s->b.cols), GA_FLOAT64}, 0, 0,
                           &t->lengths, error));
    if (s->is_tall)
        size_for_reflections(t);
    else
        size_for_elimination(t);
    for (int which = 0; which < (s->is_tall ? NOISES : 1); which++)
        GA_TRY(draw(t, which, which == IN_RESIDUAL ? s->a.rows : s->a.cols));
    return ga_system_apply(s, &t->noises[IN_RESIDUAL], &t->noises[BEFORE], &t->noises[BETWEEN],
                           probes);
}

ga_status ga_system_probe(const ga_system *s, ga_table *probes, ga_table *weights)
{
    GA_TRY(
        ga_table_create((ga_shape){GA_WEIGHTS, s->x.cols, GA_FLOAT64}, 0, 0, weights, s->e->error));
    estimate t = {s, .weights = weights->planes[GA_RE]};
    const ga_status status = probe(&t, probes);
    if (status == GA_OK)
        weigh_substitutions(&t, weights);
    ga_tables_free(&t.variances, &t.sizes, &t.lengths);
    for (int which = 0; which < NOISES; which++)
        ga_table_free(&t.noises[which]);
    return status;
}
