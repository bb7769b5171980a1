/* Reduces the lines of a region, tile by tile, in float64. A complex sum or norm is a real one over
 * twice as many numbers. */
#include "cpu/halves.h"
#include "cpu/reduce.h"
#include "ops/generic_math.h"

#include <fenv.h>
#include <string.h>

enum { MOST_LANES = 256 }; /* totals that a few lines are spread over, to fill the vectors */

void ga_folding_make_plain(ga_folding *f)
{
    const ga_reduction which = f->value->reduction;
    const bool is_by_cells = ga_has_exponents(f);
    f->start = ga_reductions[which].start;
    f->folds.rows = NULL;
    f->folds.columns = is_by_cells ? NULL : ga_plain_folds[which][ga_dtype_real(f->cells->dtype)];
    f->merge = is_by_cells ? NULL : ga_plain_folds[ga_reductions[which].merge][GA_FLOAT64];
}

void ga_folding_init(ga_folding *f, const ga_tile_program *p, const ga_value *value)
{
    const ga_reduction_info *info = &ga_reductions[value->reduction];
    const ga_value *cells = &p->values[value->a];
    const ga_dtype real = ga_dtype_real(cells->dtype);
    *f = (ga_folding){p,
                      value,
                      cells,
                      info->kind,
                      .numbers = cells->dtype == real ? 1 : 2,
                      .start = info->start,
                      .scale = 1};
    f->channels = info->result == GA_TO_REAL ? 1 : f->numbers;
    if (p->is_naive || (f->numbers == 2 && f->kind != GA_ADDS)) {
        ga_folding_make_plain(f);
        return;
    }
    f->folds = ga_quick_folds[value->reduction][real];
    f->folds.rows = f->channels == 1 ? f->folds.rows : NULL;
    f->merge = ga_quick_folds[info->merge][GA_FLOAT64].columns;
    if (f->kind == GA_PICKS)
        f->start = value->reduction == GA_REDUCE_MAX ? -INFINITY : INFINITY;
    f->of_pairs = value->of_pairs;
}

GA_FOR_EACH_ISA static void fill(double *values, double value, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = value;
}

GA_FOR_EACH_ISA static void divide(double *values, double divisor, int count)
{
    for (int i = 0; i < count; i++)
        values[i] /= divisor;
}

GA_FOR_EACH_ISA static bool are_finite(const double *values, int count)
{
    int64_t others = 0;
    for (int i = 0; i < count; i++)
        others += !(fabs(values[i]) <= DBL_MAX);
    return others == 0;
}

GA_FOR_EACH_ISA static bool contains(const double *values, int count, double value)
{
    int64_t found = 0;
    for (int i = 0; i < count; i++)
        found += values[i] == value;
    return found > 0;
}

static void start(const ga_folding *f, ga_totals totals, int count)
{
    fill(totals.values, f->start, count * f->channels);
    for (int i = 0; f->channels == 2 && i < count; i++)
        totals.values[2 * i + 1] = 0;
    if (ga_has_exponents(f))
        memset(totals.exponents, 0, (size_t)(count * f->channels) * sizeof *totals.exponents);
}

void ga_merge_totals(const ga_folding *f, ga_totals totals, ga_totals more, int lines)
{
    const ga_view values = {(char *)more.values, 0, sizeof(double)};
    const ga_arguments row = {&values, &values, 1, lines * f->channels, 0};
    if (f->merge)
        f->merge(totals, &row);
    else
        ga_fold_cells(f->value->reduction, ga_dtype_wide(f->cells->dtype), totals, &row);
    for (int i = 0; ga_has_exponents(f) && i < row.cols; i++)
        totals.exponents[i] += more.exponents[i];
}

static void fold_columns(const ga_folding *f, ga_fold_loop *loop, ga_totals totals,
                         const ga_arguments *numbers)
{
    if (loop)
        loop(totals, numbers);
    else
        ga_fold_cells(f->value->reduction, f->cells->dtype, totals, numbers);
}

/* Takes `count` contiguous numbers as rows of `width`. That may be several of the tile's rows, if
 * one has too few to fill the vectors. */
static void fold_packed(const ga_folding *f, ga_fold_loop *loop, ga_totals totals, char *a, char *b,
                        int count, int width, int64_t ahead)
{
    const int64_t size = f->cells->size / f->numbers;
    ga_view views[2] = {{a, width * size, size}, {b, width * size, size}};
    const int rows = count / width;
    fold_columns(f, loop, totals, &(ga_arguments){views, views + 1, rows, width, ahead});
    if (count == rows * width)
        return;
    views[0].data += rows * width * size;
    views[1].data += rows * width * size;
    fold_columns(f, loop, totals, &(ga_arguments){views, views + 1, 1, count - rows * width, 0});
}

static ga_view scaled(const ga_folding *f, ga_interpreter *in, const ga_view *cells,
                      const ga_tile *tile)
{
    const ga_view to = {in->registers + f->program->spare[0], tile->cols * f->cells->size,
                        f->cells->size};
    const ga_view numbers = {cells->data, cells->row_stride, sizeof(double)};
    const ga_view scale = {(char *)&f->scale, 0, 0};
    const ga_arguments arguments = {&numbers, &scale, tile->rows, tile->cols * f->numbers, 0};
    f->program->loops->map[GA_OP_MULTIPLY][GA_FLOAT64](to.data, to.row_stride, &arguments);
    return to;
}

/* Into `width` totals, which may be several for each line. */
static void fold_tile(const ga_folding *f, ga_interpreter *in, const ga_tile *tile,
                      ga_totals totals, int width)
{
    const ga_tile_program *p = f->program;
    const int64_t size = f->cells->size;
    const int count = (int)(tile->rows * tile->cols * f->numbers);
    const bool is_one_line = p->axes == GA_BOTH || (p->axes == GA_ACROSS && tile->rows == 1);
    const bool turns =
        p->axes == GA_ACROSS && !is_one_line && (!f->folds.rows || tile->cols < GA_SHORTEST_FOLD);
    const bool takes_pairs =
        f->of_pairs && (p->axes != GA_ACROSS || tile->cols >= GA_SHORTEST_FOLD);
    const ga_folds *folds = takes_pairs ? f->of_pairs : &f->folds;
    const int first = takes_pairs ? f->value->pair[0] : f->value->a;
    const ga_view *a = ga_evaluate(in, first, tile);
    ga_view rescaled;
    if (f->scale != 1) {
        rescaled = scaled(f, in, a, tile);
        a = &rescaled;
    }
    const ga_view *b = takes_pairs ? ga_evaluate(in, f->value->pair[1], tile) : a;
    const int64_t ahead = p->values[first].ahead;
    const ga_arguments numbers = {a, b, tile->rows, tile->cols * f->numbers, ahead};
    const bool is_packed = ga_view_is_dense(*a, tile->rows, tile->cols, size) &&
                           ga_view_is_dense(*b, tile->rows, tile->cols, size);
    if (turns) {
        const ga_view columns = {in->registers + p->spare[1], tile->rows * size, size};
        ga_copy_tile(columns, ga_view_transposed(*a), tile->cols, tile->rows, size);
        fold_packed(f, folds->columns, totals, columns.data, columns.data, count, width, 0);
    } else if (is_one_line) {
        const int length = is_packed ? count : (int)numbers.cols;
        for (int64_t row = 0; row < (is_packed ? 1 : tile->rows); row++) {
            const ga_view run[2] = {ga_view_from(*a, row, 0), ga_view_from(*b, row, 0)};
            if (folds->rows && length >= GA_SHORTEST_FOLD)
                folds->rows(totals, &(ga_arguments){run, run + 1, 1, length, ahead});
            else
                fold_packed(f, folds->columns, totals, run[0].data, run[1].data, length, width, 0);
        }
    } else if (p->axes == GA_ACROSS) {
        folds->rows(totals, &numbers);
    } else if (is_packed) {
        fold_packed(f, folds->columns, totals, a->data, b->data, count, width, numbers.ahead);
    } else {
        fold_columns(f, folds->columns, totals, &numbers);
    }
}

static int spread_for(const ga_folding *f, const ga_tile *region, int lines)
{
    const ga_tile_program *p = f->program;
    if (p->is_naive || !f->folds.columns || (f->folds.rows && p->axes != GA_DOWN))
        return 1;
    int spread = 1;
    while (2 * spread * lines <= MOST_LANES &&
           2 * spread * lines * 8 <= region->rows * region->cols)
        spread *= 2;
    return spread;
}

static void fold_tiles(const ga_folding *f, ga_interpreter *in, const ga_tile *region,
                       ga_totals totals, int spread)
{
    const ga_tile_program *p = f->program;
    const int lines = ga_lines_of(p, region);
    start(f, totals, lines * spread);
    for (int64_t row = 0; row < region->rows; row += p->tile_rows)
        for (int64_t col = 0; col < region->cols; col += p->tile_cols) {
            const ga_tile tile = {region->row + row, region->col + col,
                                  ga_min(p->tile_rows, region->rows - row),
                                  ga_min(p->tile_cols, region->cols - col)};
            fold_tile(f, in, &tile, totals, lines * spread * f->channels);
        }
    for (int count = lines * spread / 2; count >= lines; count /= 2)
        ga_merge_totals(f, totals, ga_totals_from(f, totals, count), count);
}

/* A flag may be left from other work, so a second run must give the same wherever the first was
 * right. */
static bool was_raised(int flags)
{
    const bool is_raised = fetestexcept(flags);
    if (is_raised)
        feclearexcept(flags);
    return is_raised;
}

/* Sums and squares of float64 can overflow or vanish on the way to a result that would not. Returns
 * the power of two that a line's numbers need in a second run, or 0. */
static int shift_for_second_run(const ga_folding *f, double total)
{
    if (f->value->reduction == GA_REDUCE_NORM)
        return isinf(total) ? -600 : total < 0x1p-900 ? 600 : 0;
    return isfinite(total) ? 0 : -64;
}

static bool may_need_second_run(const ga_folding *f, const double *values, int count)
{
    if (ga_dtype_real(f->cells->dtype) != GA_FLOAT64)
        return false;
    if (f->value->reduction == GA_REDUCE_NORM)
        return true;
    if (f->program->is_naive && f->value->divisor == 1)
        return false;
    /* The flag tells an overflow from cells that were not finite to begin with. */
    return !are_finite(values, count) && was_raised(FE_OVERFLOW);
}

/* The norms of some lines may need one shift, and those of others the opposite. */
static bool add_again(const ga_folding *f, ga_interpreter *in, const ga_tile *region,
                      ga_totals totals, int spread)
{
    const int count = ga_lines_of(f->program, region) * f->channels;
    const int powers = f->value->reduction == GA_REDUCE_NORM ? 2 : 1;
    if (!may_need_second_run(f, totals.values, count))
        return false;
    int shifts[2 * GA_MOST_LINES];
    bool is_scaled = false;
    for (int i = 0; i < count; i++)
        shifts[i] = shift_for_second_run(f, totals.values[i]);
    for (int first = 0; first < count; first++) {
        const int shift = shifts[first];
        if (shift == 0)
            continue;
        ga_folding second = *f;
        second.scale = ldexp(1, shift);
        second.of_pairs = NULL;
        double again[2 * GA_MOST_LINES];
        fold_tiles(&second, in, region, (ga_totals){again, totals.exponents}, spread);
        for (int i = 0; i < count; i++) {
            const bool is_replaced = shifts[i] == shift && !isnan(again[i]);
            const int64_t before = is_scaled ? totals.exponents[i] : 0;
            totals.values[i] = is_replaced ? again[i] : totals.values[i];
            totals.exponents[i] = is_replaced ? -shift * powers : before;
            shifts[i] = shifts[i] == shift ? 0 : shifts[i];
        }
        is_scaled = true;
    }
    return is_scaled;
}

bool ga_fold_region(const ga_folding *f, ga_interpreter *in, const ga_tile *region,
                    ga_totals totals)
{
    const int lines = ga_lines_of(f->program, region);
    const int spread = spread_for(f, region, lines);
    if (f->kind == GA_MULTIPLIES)
        was_raised(FE_OVERFLOW | FE_UNDERFLOW); /* by earlier results */
    fold_tiles(f, in, region, totals, spread);
    bool is_doubtful = !f->program->is_naive && f->numbers == 1;
    switch (f->kind) {
    case GA_ADDS:
        return add_again(f, in, region, totals, spread);
    case GA_MULTIPLIES:
        is_doubtful = is_doubtful && was_raised(FE_OVERFLOW | FE_UNDERFLOW);
        break;
    case GA_PICKS: /* an infinity may stand for a line of NaN */
        is_doubtful = is_doubtful && contains(totals.values, lines, f->start);
        break;
    }
    if (is_doubtful) {
        ga_folding second = *f;
        ga_folding_make_plain(&second);
        fold_tiles(&second, in, region, totals, spread);
    }
    return ga_has_exponents(f);
}

long double ga_finish_total(const ga_folding *f, long double x)
{
#define FINISH(id, kind, merge, result, start, step, value, Fold)                                  \
    case GA_REDUCE_##id:                                                                           \
        x = (value);                                                                               \
        break;
    switch (f->value->reduction) {
        GA_REDUCTION_ROWS(FINISH) // NOLINT(bugprone-branch-clone): rows may agree
    }
    return f->value->divisor == 1 ? x : x / f->value->divisor;
}

void ga_finish_totals(const ga_folding *f, ga_totals totals, int lines, bool is_scaled)
{
    const int count = lines * f->channels;
    if (f->kind == GA_MULTIPLIES && f->numbers == 1)
        ga_apply_exponents(totals, count);
    else if (is_scaled || f->value->reduction == GA_REDUCE_NORM)
        for (int i = 0; i < count; i++) {

            const int64_t exponent = is_scaled ? totals.exponents[i] : 0;
            totals.values[i] = (double)ga_finish_total(f, ga_widened(totals.values[i], exponent));
        }
    else if (f->value->divisor != 1)
        divide(totals.values, f->value->divisor, count);
}

bool ga_store_results(const ga_folding *f, void *results, const double *values, int lines)
{
    const ga_dtype real = ga_dtype_real(f->value->dtype);
    const int count = lines * f->channels;
    const ga_view row = {(char *)values, 0, sizeof *values};
    if (ga_dtype_is_half(real))
        return ga_half_conversion(GA_FLOAT64, real,
                                  false)(results, 0, &(ga_arguments){&row, &row, 1, count, 0});
    if (real != GA_FLOAT64)
        return f->program->loops->cast[GA_FLOAT64][real](results, 0,
                                                         &(ga_arguments){&row, &row, 1, count, 0});
    memcpy(results, values, (size_t)count * sizeof *values);
    return false;
}

void ga_reduce_lines(ga_interpreter *in, const ga_value *value, const ga_tile *tile, void *results)
{
    const ga_tile_program *p = in->program;
    ga_folding f;
    ga_folding_init(&f, p, value);
    const ga_tile region = {tile->row, tile->col, p->axes & GA_DOWN ? p->rows : tile->rows,
                            p->axes & GA_ACROSS ? p->cols : tile->cols};
    const int lines = ga_lines_of(p, &region);
    if (f.cells->dtype == GA_INT64) {
        ga_wide wholes[GA_MOST_LINES];
        ga_fold_int64(in, value, &region, wholes);
        in->saturated |= ga_store_int64(value, wholes, 1, lines, results);
        return;
    }
    ga_totals_room room;
    const ga_totals totals = {room.values, room.exponents};
    ga_finish_totals(&f, totals, lines, ga_fold_region(&f, in, &region, totals));
    in->saturated |= ga_store_results(&f, results, totals.values, lines);
}
