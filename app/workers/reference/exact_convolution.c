/* Convolutions. Each cell is a sum, with the errors of one. By way of transforms, every cell has
 * about the errors of the largest instead. */
#include "reference/convolving.h"
#include "reference/product.h"
#include "reference/sums.h"

/* A transform's errors are about u·(1 + √log₂n) times the root mean square of its cells. This is
 * their share of the largest cell's, calibrated by tests/bench/calibration.py. */
#define TRANSFORM_NOISE 0.5
/* A result by transforms is as good as any while it errs at most this many times more than a sum.
 */
#define NEAR_ENOUGH 8
/* Beyond this ratio between the cells of a matrix, products of their squares leave the range. */
#define WIDE_RANGE 0x1p220

typedef struct operand {
    ga_table table;        /* with replicas, if it has errors to pass on */
    double largest, least; /* of its finite magnitudes, other than zero */
    double unit,
        squares; /* a power of two above those, and the sum of their squares in that unit */
    double largest_spread;
    int64_t nonzeros, repeats; /* the latter equal the cell before them */
    bool is_finite, is_whole, has_errors;
} operand;

typedef struct convolution {
    const ga_evaluation *e;
    const ga_node *node;
    ga_convolution c;
    operand image, kernel;
    bool by_transforms; /* the reference itself is computed so */
    bool has_wide_range;
    ga_table lengths; /* of each cell's terms, in the product of the two units */
    double transform_noise;
    const ga_table *out;
    ga_table work[3]; /* two operands and their convolution */
} convolution;

/* ---- The operands ---------------------------------------------------------------------------- */

typedef struct filler {
    const convolution *v;
    ga_side side;
    const ga_table *table;
    bool is_turned;
} filler;

static void fill_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    const filler *f = context;
    ga_bounded cells[GA_LINE_CELLS];
    ga_replicas replicas[GA_LINE_CELLS];
    ga_evaluate_factor(f->v->e, f->v->node, f->side, line, cells,
                       f->table->replicas ? replicas : NULL);
    first = f->is_turned ? ga_table_cells(f->table) - 1 - first : first;
    step = f->is_turned ? -step : step;
    ga_table_set_all(f->table, first, step, cells, line.count);
    for (int i = 0; f->table->replicas && i < line.count; i++)
        ga_table_set_replicas(f->table, first + i * step, &replicas[i]);
}

static void measure(operand *o)
{
    const ga_table *t = &o->table;
    o->least = INFINITY;
    o->is_finite = o->is_whole = true;
    for (int64_t i = 0; i < ga_table_cells(t); i++) {
        const double size = ga_table_size(t, i);
        const double re = t->planes[GA_RE][i];
        const double im = ga_table_read(t, GA_IM, i);
        const double error = ga_table_read(t, GA_ERROR, i);
        const double spread = ga_table_read(t, GA_SPREAD, i);
        o->is_finite &= size + error < INFINITY;
        o->is_whole = o->is_whole && error == 0 && re == rint(re) && im == rint(im);
        o->has_errors |= spread > 0;
        o->largest_spread = spread > o->largest_spread ? spread : o->largest_spread;
        o->nonzeros += !(size + error == 0);
        o->repeats += i > 0 && size > 0 && re == t->planes[GA_RE][i - 1];
        o->largest = size > o->largest && size < INFINITY ? size : o->largest;
        o->least = size < o->least && size > 0 ? size : o->least;
    }
    o->unit = ga_unit_above(o->largest);
}

static ga_status read_operand(const convolution *v, ga_side side, operand *o)
{
    const ga_evaluation *e = v->e;
    const int32_t id = v->node->args[side];
    const bool is_narrowed = ga_assumes(e, GA_NARROW_FACTORS);
    const bool is_exact = e->states[id].is_exact && !is_narrowed;
    const bool inherits = ga_passes_on_error(e, id) || (is_narrowed && e->states[id].is_exact);
    const filler f = {v, side, &o->table,
                      o == &v->kernel && ga_assumes(e, GA_UNTURNED_KERNEL) &&
                          ga_model_covers(e->model, v->node)};
    const ga_shape shape = e->graph->nodes[id].shape;
    GA_TRY(ga_table_create(shape, is_exact ? 0 : GA_WITH_LOW | GA_WITH_ERRORS,
                           inherits ? e->lanes.count : 0, &o->table, e->error));
    if (!is_exact || f.is_turned || !ga_copy_leaf(e, id, &o->table))
        ga_for_each_line(shape, fill_line, &f);
    measure(o);
    return GA_OK;
}

/* ---- Convolving what is derived from them ---------------------------------------------------- */

static ga_status make_work(convolution *v, ga_dtype dtype)
{
    const ga_table *likes[] = {&v->image.table, &v->kernel.table, v->out};
    for (int i = 0; i < 3; i++) {
        ga_table_free(&v->work[i]);
        GA_TRY(ga_table_create((ga_shape){likes[i]->rows, likes[i]->cols, dtype}, 0, 0, &v->work[i],
                               v->e->error));
    }
    return GA_OK;
}

static ga_status convolve(const convolution *v, const ga_table *image, const ga_table *kernel,
                          const ga_table *out)
{
    return ga_table_convolve(&v->c, image, kernel, v->by_transforms, out, v->e->error);
}

/* The finite magnitudes, in the operand's unit, or their squares. */
static void take_sizes(operand *o, bool squares, const ga_table *to)
{
    const double scale = 1 / o->unit;
    double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) if (ga_table_cells(to) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(to); i++) {
        const double size = ga_table_size(&o->table, i) * scale;
        const double kept = size < INFINITY ? size : 0;
        to->planes[GA_RE][i] = squares ? kept * kept : kept;
        sum += kept * kept;
    }
    o->squares = sum;
}

/* The root sum of squares of each cell's terms or, where that is out of range, their sum. */
static ga_status find_lengths(convolution *v)
{
    GA_TRY(make_work(v, GA_FLOAT64));
    take_sizes(&v->image, !v->has_wide_range, &v->work[0]);
    take_sizes(&v->kernel, !v->has_wide_range, &v->work[1]);
    GA_TRY(convolve(v, &v->work[0], &v->work[1], &v->work[2]));
    v->lengths = v->work[2];
    v->work[2] = (ga_table){0};
    double *lengths = v->lengths.planes[GA_RE];
    double longest = 0;
    double peak = 0;
    for (int64_t i = 0; i < ga_table_cells(&v->lengths); i++) {
        const double own = lengths[i] > 0 ? lengths[i] : 0;
        const double size = ga_table_size(v->out, i);
        lengths[i] = v->has_wide_range ? own : sqrt(own);
        longest = lengths[i] > longest ? lengths[i] : longest;
        peak = size > peak && size < INFINITY ? size : peak;
    }
    /* The cells that are not wanted have a hand in the transforms too. */
    const double cells = (double)ga_table_cells(&v->image.table);
    longest = fmax(longest, sqrt(v->image.squares * v->kernel.squares / cells));
    longest = fmax(longest, v->image.largest / v->image.unit * v->kernel.largest / v->kernel.unit);
    v->transform_noise = TRANSFORM_NOISE * (1 + sqrt(log2(cells + 1))) *
                         ga_dtype_roundoff(v->node->shape.dtype) *
                         hypot(M_SQRT2 * longest * v->image.unit * v->kernel.unit, peak);
    return GA_OK;
}

/* Gives each cell a bound on its replicas as their spread, so that they fit float32. */
static ga_status find_spreads(convolution *v)
{
    const ga_table sums = {
        v->out->rows, v->out->cols, {[GA_RE] = v->out->planes[GA_SPREAD]}, NULL, 0, 0};
    operand *operands[] = {&v->image, &v->kernel};
    if (v->by_transforms) {
        const double bound = v->image.largest_spread * v->kernel.largest +
                             v->kernel.largest_spread * v->image.largest;
        for (int64_t i = 0; i < ga_table_cells(&sums); i++)
            sums.planes[GA_RE][i] = bound;
        return GA_OK;
    }
    GA_TRY(make_work(v, GA_FLOAT64));
    for (int side = 0; side < 2; side++) {
        const operand *other = operands[!side];
        ga_table both[2] = {v->work[0], v->work[1]};
        if (!operands[side]->has_errors)
            continue;
        both[side].planes[GA_RE] = operands[side]->table.planes[GA_SPREAD];
        for (int64_t i = 0; i < ga_table_cells(&other->table); i++)
            both[!side].planes[GA_RE][i] =
                ga_table_size(&other->table, i) + ga_table_read(&other->table, GA_SPREAD, i);
        GA_TRY(convolve(v, &both[0], &both[1], &sums));
    }
    return GA_OK;
}

static void take_lane(const ga_table *from, int lane, const ga_table *to)
{
#pragma omp parallel for schedule(static) if (ga_table_cells(to) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(to); i++) {
        const double spread = from->planes[GA_SPREAD][i];
        for (int part = GA_RE; part <= GA_IM && to->planes[part]; part++)
            to->planes[part][i] =
                spread < INFINITY ? spread * ga_table_lanes(from, i)[part * from->lanes + lane] : 0;
    }
}

/* Leaves zeros in `from`. */
static void put_lane(const ga_table *from, int lane, const ga_table *to)
{
#pragma omp parallel for schedule(static) if (ga_table_cells(to) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(to); i++) {
        const double spread = to->planes[GA_SPREAD][i];
        for (int part = GA_RE; part <= GA_IM && to->planes[part]; part++) {
            ga_table_lanes(to, i)[part * to->lanes + lane] =
                spread > 0 && spread < INFINITY ? (float)(from->planes[part][i] / spread) : 0;
            from->planes[part][i] = 0;
        }
    }
}

/* Each replica of one operand's errors is convolved with the other operand. */
static ga_status inherit(convolution *v)
{
    const ga_evaluation *e = v->e;
    GA_TRY(find_spreads(v));
    GA_TRY(make_work(v, ga_dtype_wide(v->node->shape.dtype)));
    for (int lane = 0; lane < e->lanes.count; lane++) {
        if (ga_table_cells(v->out) > 256 * GA_FEW_CELLS)
            ga_progress(e->observer, "Measuring how errors travel", (double)lane / e->lanes.count);
        if (v->image.has_errors) {
            take_lane(&v->image.table, lane, &v->work[0]);
            GA_TRY(convolve(v, &v->work[0], &v->kernel.table, &v->work[2]));
        }
        if (v->kernel.has_errors) {
            take_lane(&v->kernel.table, lane, &v->work[1]);
            GA_TRY(convolve(v, &v->image.table, &v->work[1], &v->work[2]));
        }
        put_lane(&v->work[2], lane, v->out);
    }
    return GA_OK;
}

/* ---- Each cell's allowance ------------------------------------------------------------------- */

/* Some programs multiply by a weight of zero, which lets a NaN or an infinity in. */
static ga_status allow_for_zero_weights(convolution *v)
{
    GA_TRY(make_work(v, GA_FLOAT64));
    for (int64_t i = 0; i < ga_table_cells(&v->image.table); i++)
        v->work[0].planes[GA_RE][i] = !isfinite(ga_table_size(&v->image.table, i));
    for (int64_t i = 0; i < ga_table_cells(&v->kernel.table); i++)
        v->work[1].planes[GA_RE][i] = ga_table_size(&v->kernel.table, i) == 0;
    GA_TRY(convolve(v, &v->work[0], &v->work[1], &v->work[2]));
    for (int64_t i = 0; i < ga_table_cells(v->out); i++)
        if (v->work[2].planes[GA_RE][i] > 0 && !isnan(ga_table_size(v->out, i)))
            v->out->planes[GA_ERROR][i] = INFINITY;
    return GA_OK;
}

/* Overflow depends on the order of the terms, and each library has its own way with complex
 * infinities. */
static bool is_certainly_not_finite(const convolution *v, int64_t index)
{
    const ga_convolution *c = &v->c;
    const int64_t row = index / c->out.cols + c->top;
    const int64_t col = index % c->out.cols + c->left;
    bool has_infinity = false;
    bool is_open = v->out->planes[GA_IM];
    for (int64_t i = ga_max(row - c->image.rows + 1, 0); i < ga_min(row + 1, c->kernel.rows); i++) {
        for (int64_t j = ga_max(col - c->image.cols + 1, 0); j < ga_min(col + 1, c->kernel.cols);
             j++) {
            const ga_bounded x = ga_table_get(&v->image.table, (row - i) * c->image.cols + col - j);
            const ga_bounded y = ga_table_get(&v->kernel.table, i * c->kernel.cols + j);
            const bool is_sure = !(ga_magnitude(x) <= x.error) && !(ga_magnitude(y) <= y.error) &&
                                 x.error + y.error < INFINITY;
            if (is_sure && (ga_is_nan(x) || ga_is_nan(y)))
                return true;
            if (ga_is_finite(x) && ga_is_finite(y)) {
                is_open |= !(ga_magnitude(x) * ga_magnitude(y) * ga_convolution_terms(c) <
                             ga_largest_of(v->node->shape.dtype));
            } else {
                has_infinity = true;
                is_open |= !is_sure;
            }
        }
    }
    if (!has_infinity)
        ga_report_hazard(v->e, v->node, GA_MAY_OVERFLOW);
    return has_infinity && !is_open;
}

static void normalise_replicas(const convolution *v, int64_t index)
{
    double *spread = &v->out->planes[GA_SPREAD][index];
    ga_replicas replicas;
    *spread = isnan(*spread) ? INFINITY : *spread;
    ga_table_get_replicas(v->out, index, &replicas);
    ga_replicas_normalise(&replicas, &v->e->lanes);
    ga_table_set_replicas(v->out, index, &replicas);
}

static double with_transforms(const convolution *v, double noise)
{
    const ga_evaluation *e = v->e;
    if (ga_goes_by_transforms(e->graph, v->node) || ga_assumes(e, GA_LENIENT | GA_BY_TRANSFORMS))
        return hypot(noise, ga_leniency(e) * v->transform_noise);
    return ga_assumes(e, GA_THOROUGH) ? fmax(noise, fmin(v->transform_noise, NEAR_ENOUGH * noise))
                                      : noise;
}

static void conclude_cell(const convolution *v, int64_t index)
{
    const ga_evaluation *e = v->e;
    const ga_dtype dtype = v->node->shape.dtype;
    const double size = ga_table_size(v->out, index);
    if (!isfinite(size)) {
        v->out->planes[GA_ERROR][index] = is_certainly_not_finite(v, index) ? 0 : INFINITY;
        if (v->out->replicas)
            v->out->planes[GA_SPREAD][index] = 0;
        return;
    }
    if (v->out->replicas)
        normalise_replicas(v, index);
    const double terms =
        (double)ga_min(ga_convolution_terms(&v->c), ga_min(v->image.nonzeros, v->kernel.nonzeros)) *
        (v->out->planes[GA_IM] ? 2 : 1);
    const double root = v->lengths.planes[GA_RE][index];
    const double length = root * v->image.unit * v->kernel.unit;
    const bool is_exact =
        v->image.is_whole && v->kernel.is_whole && ga_holds_whole_sum(v->node, terms, length);
    double noise = 0;
    double bound = 0;
    if (length > 0 && !is_exact)
        noise =
            length * ga_sum_noise(e, v->node, (ga_sum){terms, fmin(size / length, sqrt(terms)), 0});
    /* Equal weights on a flat image round one way: by up to half a unit of each partial sum. */
    if (noise > 0 && ga_assumes(e, GA_THOROUGH) && 2 * v->kernel.repeats > v->kernel.nonzeros)
        bound = fmin(terms, 4096) / 3 * ga_dtype_roundoff(dtype) * size;
    if ((root > 0 || v->has_wide_range) &&
        length * ga_dtype_roundoff(dtype) < ga_least_scale(dtype) * terms) {
        bound += terms * ga_underflow_of(e, dtype);
        ga_report_hazard(e, v->node, GA_MAY_UNDERFLOW);
    }
    if (length > 0x1p64 && ga_may_overflow(e, v->node, sqrt(terms) * (long double)length))
        bound = INFINITY;
    ga_conclude_cell(e, v->node, v->out, index, bound, with_transforms(v, noise));
}

static void conclude_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    for (int i = 0; i < line.count; i++)
        conclude_cell(context, first + i * step);
}

static ga_extent extent_of(const ga_table *table)
{
    return (ga_extent){table->rows, table->cols};
}

static bool is_moderate(const operand *o)
{
    return o->is_finite && o->largest < 0x1p400 && o->largest_spread < 0x1p400;
}

static ga_status compute(convolution *v, ga_table *out)
{
    const ga_evaluation *e = v->e;
    const ga_node *node = v->node;
    const ga_shape first = e->graph->nodes[node->args[0]].shape;
    const ga_shape second = e->graph->nodes[node->args[1]].shape;
    const bool is_swapped = first.rows * first.cols < second.rows * second.cols;
    GA_TRY(read_operand(v, is_swapped ? GA_RIGHT : GA_LEFT, &v->image));
    GA_TRY(read_operand(v, is_swapped ? GA_LEFT : GA_RIGHT, &v->kernel));
    GA_TRY(ga_result_table(e, node, v->image.has_errors || v->kernel.has_errors, out));
    v->c = ga_convolution_of(extent_of(&v->image.table), extent_of(&v->kernel.table),
                             extent_of(out), node->slice.row, node->slice.col);
    v->by_transforms =
        ga_goes_by_transforms(e->graph, node) && is_moderate(&v->image) && is_moderate(&v->kernel);
    v->has_wide_range = !v->by_transforms && (v->image.largest / WIDE_RANGE > v->image.least ||
                                              v->kernel.largest / WIDE_RANGE > v->kernel.least);
    GA_TRY(convolve(v, &v->image.table, &v->kernel.table, out));
    if (ga_assumes(e, GA_VALUES_ONLY))
        return GA_OK;
    GA_TRY(find_lengths(v));
    if (out->replicas)
        GA_TRY(inherit(v));
    ga_for_each_line(node->shape, conclude_line, v);
    const bool has_zeros = v->kernel.nonzeros < ga_table_cells(&v->kernel.table);
    return !v->image.is_finite && has_zeros ? allow_for_zero_weights(v) : GA_OK;
}

ga_status ga_reference_convolution(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    convolution v = {e, node, .out = out};
    const ga_status status = compute(&v, out);
    ga_tables_free(&v.image.table, &v.kernel.table, &v.lengths, &v.work[0], &v.work[1], &v.work[2]);
    return status;
}
