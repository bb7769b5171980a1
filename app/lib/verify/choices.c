/* What follows from the choices that a factorisation leaves open: signs, order, bases and pivots.
 * References with other choices show which cells of a result depend on them. Where whole columns or
 * rows only change their sign, or a list its order, the result is brought into line with the usual
 * reference, and judged in full. Any other cell that changes cannot be judged. */
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <string.h>

enum { OTHER_CHOICES = 6, CHANGE = 3 /* allowances */, LONGEST_LIST = 1 << 14 };

/* The columns or the rows of a matrix. */
typedef struct lines {
    int64_t count, length, line_step, cell_step;
} lines;

typedef struct evidence {
    const ga_reference *usual;
    lines ways[2];
    bool *is_changed; /* for each cell */
    bool *strays[2];  /* for each line: it changes by more than its sign */
    bool reorders;    /* every change is one of order */
} evidence;

static bool is_near(ga_scalar value, const ga_reference *usual, int64_t index)
{
    return ga_error_of(value, usual, index) <= CHANGE * ga_allowance_of(usual, index);
}

static ga_scalar times(ga_scalar x, ga_scalar y)
{
    return (ga_scalar){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

/* What brings a line of the matrix nearest to the reference's. */
static ga_scalar phase_for(const ga_matrix *matrix, const ga_reference *usual, lines way,
                           int64_t line)
{
    long double re = 0;
    long double im = 0;
    for (int64_t i = 0, at = line * way.line_step; i < way.length; i++, at += way.cell_step) {
        const ga_scalar x = ga_cell_of(matrix, at);
        const ga_scalar exact = ga_cell_of(usual->value, at);
        if (ga_cell_is_finite(x) && ga_cell_is_finite(exact)) {
            re += (long double)exact.re * x.re + (long double)exact.im * x.im;
            im += (long double)exact.im * x.re - (long double)exact.re * x.im;
        }
    }
    const long double size = hypotl(re, im);
    return size > 0 ? (ga_scalar){(double)(re / size), (double)(im / size)} : (ga_scalar){1, 0};
}

/* A vector, or the diagonal of a square. Its length is 0 for any other matrix. */
static lines list_of(const ga_matrix *matrix)
{
    const bool is_vector = matrix->rows == 1 || matrix->cols == 1;
    const int64_t length = is_vector                      ? matrix->rows * matrix->cols
                           : matrix->rows == matrix->cols ? matrix->rows
                                                          : 0;
    return (lines){1, length <= LONGEST_LIST ? length : 0, 0, is_vector ? 1 : matrix->cols + 1};
}

/* Gives each place of the list the nearest of the cells that are left. A place that none fits waits
 * for the second round, so that one wrong cell does not displace the others. */
static void sort_like(ga_matrix *matrix, const ga_reference *usual)
{
    const lines list = list_of(matrix);
    const int64_t end = list.length * list.cell_step;
    bool *is_placed = calloc((size_t)list.length + 1, sizeof *is_placed);
    for (int round = 0; is_placed && round < 2; round++) {
        for (int64_t place = 0; place < end; place += list.cell_step) {
            int64_t best = place;
            double least = ga_error_of(ga_cell_of(matrix, place), usual, place);
            if (is_placed[place / list.cell_step])
                continue;
            for (int64_t at = 0, i = 0; at < end; at += list.cell_step, i++) {
                const double error =
                    is_placed[i] ? INFINITY : ga_error_of(ga_cell_of(matrix, at), usual, place);
                best = error < least ? at : best;
                least = fmin(least, error);
            }
            if (round == 0 && !is_near(ga_cell_of(matrix, best), usual, place))
                continue;
            const ga_scalar cell = ga_cell_of(matrix, best);
            ga_cell_store(matrix->cells, matrix->dtype, best, ga_cell_of(matrix, place));
            ga_cell_store(matrix->cells, matrix->dtype, place, cell);
            is_placed[place / list.cell_step] = true;
        }
    }
    free(is_placed);
}

static void weigh(evidence *e, ga_matrix *other)
{
    const int64_t cells = ga_checked_cells(e->usual);
    bool is_changed = false;
    for (int64_t i = 0; i < cells; i++) {
        const bool changes = !is_near(ga_cell_of(other, i), e->usual, i);
        e->is_changed[i] |= changes;
        is_changed |= changes;
    }
    for (int w = 0; is_changed && w < 2; w++) {
        const lines way = e->ways[w];
        for (int64_t line = 0; line < way.count; line++) {
            const ga_scalar phase = phase_for(other, e->usual, way, line);
            for (int64_t i = 0, at = line * way.line_step; i < way.length; i++, at += way.cell_step)
                e->strays[w][line] |= !is_near(times(ga_cell_of(other, at), phase), e->usual, at);
        }
    }
    if (is_changed && e->reorders)
        sort_like(other, e->usual);
    for (int64_t i = 0; is_changed && e->reorders && i < cells; i++)
        e->reorders = is_near(ga_cell_of(other, i), e->usual, i);
}

static ga_status gather(const ga_verdict_context *ctx, evidence *e)
{
    for (int32_t choice = 1; choice <= OTHER_CHOICES; choice++) {
        const ga_query query = {GA_REFERENCE, ga_model_in(ctx, (ga_model){.choice = choice}),
                                .sample = ctx->sample};
        ga_reference other = {0};
        const ga_status status =
            ctx->references->ask(ctx->references->context, &query, NULL, &other, ctx->error);
        if (status == GA_OK)
            weigh(e, other.value);
        ga_reference_release(&other);
        GA_TRY(status);
    }
    return GA_OK;
}

static int64_t count_changes(const evidence *e, lines way, int64_t line)
{
    int64_t count = 0;
    for (int64_t i = 0; i < way.length; i++)
        count += e->is_changed[line * way.line_step + i * way.cell_step];
    return count;
}

/* The way whose signs explain the most changes, and of two such the one with fewer signs. */
static int choose_way(const evidence *e, int64_t *unexplained)
{
    int64_t left[2] = {0, 0};
    for (int w = 0; w < 2; w++)
        for (int64_t line = 0; line < e->ways[w].count; line++)
            left[w] += e->strays[w][line] ? count_changes(e, e->ways[w], line) : 0;
    const int w = left[0] == left[1] ? e->ways[1].count < e->ways[0].count : left[1] < left[0];
    *unexplained = left[w];
    return w;
}

static void turn_like(ga_matrix *matrix, const evidence *e, int w)
{
    const lines way = e->ways[w];
    for (int64_t line = 0; line < way.count; line++) {
        if (e->strays[w][line] || count_changes(e, way, line) == 0)
            continue;
        const ga_scalar phase = phase_for(matrix, e->usual, way, line);
        for (int64_t i = 0, at = line * way.line_step; i < way.length; i++, at += way.cell_step) {
            const ga_scalar cell = ga_cell_of(matrix, at);
            if (ga_cell_is_finite(cell))
                ga_cell_store(matrix->cells, matrix->dtype, at, times(cell, phase));
        }
    }
}

static ga_status conclude(ga_verdict_context *ctx, evidence *e)
{
    int64_t unexplained = 0;
    const int w = choose_way(e, &unexplained);
    const bool is_whole = ctx->sample.count == 0;
    const bool sorts =
        is_whole && (ctx->usual.facts.role.are_values || (unexplained && e->reorders));
    for (ga_finding *f = ctx->findings; is_whole && f < ctx->findings + 2; f++) {
        if (f->is_settled || !ga_tally_fails(&f->usual))
            continue;
        const ga_matrix *own = ga_result_of(ctx, f);
        GA_TRY(ga_matrix_create(own->rows, own->cols, own->dtype, own->cells, &f->aligned,
                                ctx->error));
        if (sorts)
            sort_like(f->aligned, e->usual);
        else
            turn_like(f->aligned, e, w);
        ctx->has_other_choices |= memcmp(f->aligned->cells, own->cells, ga_matrix_bytes(own)) != 0;
    }
    if (sorts || (is_whole && unexplained == 0))
        return GA_OK;
    for (int64_t i = 0; is_whole && i < ga_checked_cells(e->usual); i++)
        e->is_changed[i] &= e->strays[w][w ? i / e->ways[1].length : i % e->ways[1].length];
    ctx->open_cells = e->is_changed;
    e->is_changed = NULL;
    return GA_OK;
}

ga_status ga_allow_other_choices(ga_verdict_context *ctx)
{
    const int64_t rows = ctx->usual.value->rows;
    const int64_t cols = ctx->usual.value->cols;
    evidence e = {&ctx->usual,
                  {{cols, rows, 1, cols}, {rows, cols, cols, 1}},
                  .reorders = list_of(ctx->usual.value).length > 0};
    ga_status status = ga_allocate(e.is_changed, rows * cols, ctx->error);
    if (status == GA_OK)
        status = ga_allocate(e.strays[0], rows + cols, ctx->error);
    e.strays[1] = status == GA_OK ? e.strays[0] + cols : NULL;
    if (status == GA_OK && !ctx->usual.facts.role.are_values) /* whose only choice is their order */
        status = gather(ctx, &e);
    if (status == GA_OK)
        status = conclude(ctx, &e);
    free(e.is_changed);
    free(e.strays[0]);
    return status;
}

void ga_open_cells(const ga_verdict_context *ctx, ga_reference *reference)
{
    double *allowed = reference->allowed->cells;
    for (int64_t i = 0; ctx->open_cells && i < ga_checked_cells(reference); i++)
        allowed[i] = ctx->open_cells[i] ? INFINITY : allowed[i];
}
