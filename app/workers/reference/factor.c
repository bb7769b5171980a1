/* Making matrices ready to multiply. */
#include "reference/product.h"

#include <float.h>
#include <stdlib.h>

static bool is_narrowed(const ga_evaluation *e, const ga_node *user)
{
    return ga_assumes(e, GA_NARROW_FACTORS) &&
           (user->kind == GA_NODE_PRODUCT || user->kind == GA_NODE_CONVOLVE) &&
           ga_computes_in_single(user->shape.dtype) && ga_model_covers(e->model, user);
}

/* Where the program's value could have gone either way, at a tie or because it has an error of its
 * own, `*doubt` grows by the distance between the two. */
static long double narrowed(ga_narrow format, long double value, long double error, double *doubt)
{
    const double near = (double)value;
    if (!isfinite(near) || !isfinite(error))
        return value;
    const double slack = (double)error + (format == GA_TF32_CHOPPED ? 0 : 0x1p-40 * fabs(near));
    if (ga_narrow_round(format, near - slack) != ga_narrow_round(format, near + slack))
        *doubt += ga_narrow_spacing(format, near);
    return ga_narrow_round(format, near);
}

void ga_evaluate_factor(const ga_evaluation *e, const ga_node *user, ga_side side, ga_line line,
                        ga_bounded *cells, ga_replicas *replicas)
{
    const int32_t id = user->args[side];
    ga_evaluate_line(e, id, line, cells, replicas);
    for (int i = 0; is_narrowed(e, user) && i < line.count; i++) {
        ga_bounded *cell = &cells[i];
        double doubt = 0;
        cell->re = narrowed(e->model->narrow, cell->re, cell->error, &doubt);
        if (cell->im != 0)
            cell->im = narrowed(e->model->narrow, cell->im, cell->error, &doubt);
        cell->error += doubt;
        const int64_t index = ga_line_index(line, e->graph->nodes[id].shape.cols, i);
        const ga_seed seed = {(uint64_t)id << 32 | side, index, ga_group_of(*cell)};
        if (replicas && doubt > 0)
            ga_replicas_add_noise(&replicas[i], &e->lanes, seed, GA_ROUNDING_NOISE * doubt);
    }
}

double ga_unit_above(double size)
{
    if (!(size < 0x1p1023))
        return 0x1p1023;
    return size < DBL_MIN ? DBL_MIN : ldexp(2, ilogb(size));
}

static int64_t count_lines(const ga_factor *factor)
{
    return factor->side == GA_LEFT ? factor->values.rows : factor->values.cols;
}

ga_status ga_factor_create(ga_table *values, ga_side side, ga_factor **factor, ga_error *error)
{
    ga_factor *f = *factor = calloc(1, sizeof *f);
    if (!f) {
        ga_table_free(values);
        return ga_fail_memory(error, sizeof *f);
    }
    *f = (ga_factor){.side = side, .values = *values};
    *values = (ga_table){0};
    ga_line_norms *lines = NULL;
    GA_TRY(ga_table_norms(&f->values, side == GA_LEFT ? GA_ACROSS : GA_DOWN, &lines, error));
    f->lines = lines;
    GA_TRY(ga_allocate(f->units, count_lines(f), error));
    for (int64_t i = 0; i < count_lines(f); i++)
        f->units[i] = ga_unit_above(f->lines[i].largest_finite);
    return GA_OK;
}

void ga_factor_free(ga_factor *factor)
{
    if (!factor)
        return;
    ga_tables_free(&factor->values, &factor->squares, &factor->singles);
    free(factor->lines);
    free(factor->units);
    free(factor);
}

typedef struct factor_filler {
    const ga_evaluation *e;
    const ga_node *user;
    ga_side side;
    ga_table table;
} factor_filler;

static void tabulate_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    const factor_filler *t = context;
    ga_bounded cells[GA_LINE_CELLS];
    ga_evaluate_factor(t->e, t->user, t->side, line, cells, NULL);
    ga_table_set_all(&t->table, first, step, cells, line.count);
}

ga_status ga_factor_of(const ga_evaluation *e, const ga_node *user, ga_side side,
                       ga_factor **factor)
{
    ga_factor **kept = &e->states[user->args[side]].factors[side];
    if (*kept && ga_assumes(e, GA_NARROW_FACTORS)) { /* another product may have rounded it */
        ga_factor_free(*kept);
        *kept = NULL;
    }
    if (!*kept) {
        const ga_shape shape = e->graph->nodes[user->args[side]].shape;
        const bool is_exact = e->states[user->args[side]].is_exact && !is_narrowed(e, user);
        const int with = is_exact ? 0 : GA_WITH_LOW | GA_WITH_ERRORS;
        factor_filler t = {e, user, side, {0}};
        GA_TRY(ga_table_create(shape, with, 0, &t.table, e->error));
        if (with != 0 || !ga_copy_leaf(e, user->args[side], &t.table))
            ga_for_each_line(shape, tabulate_line, &t);
        GA_TRY(ga_factor_create(&t.table, side, kept, e->error));
    }
    *factor = *kept;
    return GA_OK;
}

/* Cell (row, col) of a plane in the unit of its line, or 0 if it is below `least` or not finite. */
static inline double scaled(const ga_factor *f, const double *plane, int64_t row, int64_t col,
                            double least)
{
    const double x = plane[row * f->values.cols + col] / f->units[f->side == GA_LEFT ? row : col];
    return fabs(x) > least && fabs(x) <= 2 ? x : 0;
}

ga_status ga_factor_square(ga_factor *factor, ga_error *error)
{
    const ga_table *values = &factor->values;
    if (factor->squares.planes[GA_RE])
        return GA_OK;
    GA_TRY(ga_table_create((ga_shape){values->rows, values->cols, GA_FLOAT64}, 0, 0,
                           &factor->squares, error));
    const ga_factor f = *factor;
#pragma omp parallel for schedule(static) if (ga_table_cells(values) > GA_FEW_CELLS)
    for (int64_t row = 0; row < values->rows; row++) {
        double *restrict squares = f.squares.planes[GA_RE] + row * values->cols;
        for (int part = GA_RE; part <= GA_IM && values->planes[part]; part++) {
            for (int64_t col = 0; col < values->cols; col++) {
                const double x = scaled(&f, values->planes[part], row, col, 0x1p-500);
                squares[col] = part == GA_RE ? x * x : squares[col] + x * x;
            }
        }
    }
    return GA_OK;
}

ga_status ga_factor_singles(ga_factor *factor, const float **singles, ga_error *error)
{
    const ga_table *values = &factor->values;
    const int64_t cells = ga_table_cells(values);
    const int parts = values->planes[GA_IM] ? 2 : 1;
    const bool is_made = factor->singles.planes[GA_RE];
    if (!is_made)
        GA_TRY(ga_table_create((ga_shape){1, (cells * parts + 1) / 2, GA_FLOAT64}, 0, 0,
                               &factor->singles, error));
    float *out = (float *)factor->singles.planes[GA_RE];
    *singles = out;
    if (is_made)
        return GA_OK;
    const ga_factor f = *factor;
#pragma omp parallel for collapse(2) schedule(static) if (cells > GA_FEW_CELLS)
    for (int part = 0; part < parts; part++)
        for (int64_t row = 0; row < values->rows; row++)
            for (int64_t col = 0; col < values->cols; col++)
                out[part * cells + row * values->cols + col] =
                    (float)(GA_SINGLE_TOP * scaled(&f, values->planes[part], row, col,
                                                   GA_SINGLE_BOTTOM / GA_SINGLE_TOP));
    return GA_OK;
}
