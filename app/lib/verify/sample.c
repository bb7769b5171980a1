/* Choosing the rows that stand for a result whose whole reference would be slow. Two passes over
 * every cell point to the suspects: one compares the results with each other, the other each with
 * a projection of the exact result. Neither gives a verdict; the reference for the rows does. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/pieces.h"
#include "expr/sampling.h"
#include "verify/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EDGE_ROWS = 2, SUSPECTS = 24, SCALE_ROWS = 64, PIECE_CELLS = 1 << 16 };
enum { DIFFERENCE = 2, SCORES }; /* after each side's distance from the projection */

typedef struct row_search {

    const ga_matrix *results[2];
    const ga_matrix *projection; /* may be NULL */
    int64_t rows, cols;
    double *weights, *scales; /* per column */
    double *scores[SCORES];   /* per row */
} row_search;

static double size_of(ga_scalar value)
{
    const double size = fabs(value.re) + fabs(value.im);
    return isfinite(size) ? size : 0;
}

/* So that a column of small numbers counts as much as one of large numbers. */
static void weigh_columns(const row_search *s)
{
    for (int64_t i = 0; i < SCALE_ROWS; i++) {
        const int64_t first = i * s->rows / SCALE_ROWS * s->cols;
        for (int64_t col = 0; col < s->cols; col++)
            s->scales[col] = fmax(s->scales[col], size_of(ga_cell_of(s->results[0], first + col)));
    }
    for (int64_t col = 0; col < s->cols; col++) {
        s->scales[col] = isnormal(s->scales[col]) ? 1 / s->scales[col] : 1;
        s->weights[col] = ga_projection_weight(col);
    }
}

static double ratio(double gap, double size)
{
    return gap > 0 ? gap / size : 0;
}

static void score_row(const row_search *s, int64_t row)
{
    const bool is_complex = ga_dtype_is_complex(s->results[0]->dtype);
    long double sums[2][2] = {{0}};
    double largest = 0;
    double largest_scaled = 0;
    double widest_gap = 0;
    for (int64_t col = 0; col < s->cols; col++) {
        const ga_scalar x[2] = {ga_cell_of(s->results[0], row * s->cols + col),
                                ga_cell_of(s->results[1], row * s->cols + col)};
        const double size = size_of(x[0]);
        const double scaled = size * s->scales[col];
        const double gap = ga_gap(x[0], x[1], is_complex) * s->scales[col];
        largest = size > largest ? size : largest;
        largest_scaled = scaled > largest_scaled ? scaled : largest_scaled;
        widest_gap = gap > widest_gap ? gap : widest_gap;
        for (int side = 0; side < 2; side++) {
            sums[side][0] += (long double)x[side].re * s->weights[col];
            sums[side][1] += (long double)x[side].im * s->weights[col];
        }
    }
    s->scores[DIFFERENCE][row] = ratio(widest_gap, largest_scaled);
    for (int side = 0; side < 2 && s->projection; side++) {
        const ga_scalar sum = {(double)sums[side][0], (double)sums[side][1]};
        s->scores[side][row] = ratio(ga_gap(sum, ga_cell_of(s->projection, row), true), largest);
    }
}

static void score_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    for (int64_t row = first; row < end; row++)
        score_row(context, row);
}

/* Keeps the rows in order. Returns whether this one is new. */
static bool add_row(ga_sample *sample, int64_t row)
{
    int32_t place = 0;
    while (place < sample->count && sample->rows[place] < row)
        place++;
    if (place < sample->count && sample->rows[place] == row)
        return false;
    memmove(&sample->rows[place + 1], &sample->rows[place],
            (size_t)(sample->count++ - place) * sizeof row);
    sample->rows[place] = row;
    return true;
}

static void add_suspects(ga_sample *sample, double *scores, int64_t rows)
{
    for (int n = 0; n < SUSPECTS; n++) {
        int64_t worst = 0;
        for (int64_t row = 1; row < rows; row++)
            worst = scores[row] > scores[worst] ? row : worst;
        if (!(scores[worst] > 0))
            return;
        scores[worst] = 0;
        add_row(sample, worst);
    }
}

/* One from each of equal stretches, at a place that keeps out of step with any tile size. */
static void fill_up(ga_sample *sample, int64_t rows)
{
    const int64_t missing = GA_SAMPLE_ROWS - sample->count;
    for (int64_t i = 0; i < missing; i++) {
        const double place = (double)i + 2 * fabs(ga_projection_weight(i)) - 1;
        int64_t row = (int64_t)(place * (double)rows / (double)missing);
        while (!add_row(sample, row % rows))
            row++;
    }
}

static ga_status choose(ga_verdict_context *ctx, row_search *s)
{
    const size_t count = (size_t)(2 * s->cols + SCORES * s->rows);
    s->weights = calloc(count, sizeof(double));
    if (!s->weights)
        return ga_fail_memory(ctx->error, count * sizeof(double));
    s->scales = s->weights + s->cols;
    for (int i = 0; i < SCORES; i++)
        s->scores[i] = s->scales + s->cols + i * s->rows;
    weigh_columns(s);
    GA_TRY(ga_for_pieces(s->rows, ga_ceil_div(PIECE_CELLS, s->cols), score_piece, s,
                         "Choosing rows to check", ctx->observer, ctx->error));
    for (int64_t i = 0; i < EDGE_ROWS; i++) {
        add_row(&ctx->sample, i);
        add_row(&ctx->sample, s->rows - 1 - i);
    }
    for (int i = 0; i < SCORES; i++)
        add_suspects(&ctx->sample, s->scores[i], s->rows);
    fill_up(&ctx->sample, s->rows);
    /* A NaN or an infinity in a row's sum hides the rest of that row. */
    ctx->is_projected = s->projection != NULL;
    for (int64_t row = 0; ctx->is_projected && row < s->rows; row++) {
        const ga_scalar sum = ga_cell_of(s->projection, row);
        ctx->is_projected = ga_cell_is_finite(sum);
    }
    return GA_OK;
}

ga_status ga_choose_sample(ga_verdict_context *ctx)
{
    const ga_reference_source *references = ctx->references;
    const ga_matrix *first = ctx->comparison->runs[0]->result;
    ga_reference answer = {0};
    ga_status status = GA_OK;
    if (ga_graph_is_projectable(references->graph))
        status = references->ask(references->context, &(ga_query){.kind = GA_PROJECTION}, NULL,
                                 &answer, ctx->error);
    row_search s = {
        {first, ctx->comparison->runs[1]->result}, answer.value, first->rows, .cols = first->cols};
    if (status == GA_OK)
        status = choose(ctx, &s);
    free(s.weights);
    ga_reference_release(&answer);
    return status;
}

static void blank_piece(void *numbers, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    for (int64_t i = first; i < end; i++)
        ((double *)numbers)[i] = NAN;
}

ga_status ga_spread_sample(const ga_verdict_context *ctx, const ga_matrix *rows, ga_matrix **whole)
{
    if (ctx->sample.count == 0) {
        *whole = ga_matrix_retain(rows);
        return GA_OK;
    }
    GA_TRY(ga_matrix_create(ctx->comparison->runs[0]->result->rows, rows->cols, rows->dtype, NULL,
                            whole, ctx->error));
    const int64_t numbers = (int64_t)(ga_matrix_bytes(*whole) / sizeof(double));
    ga_for_pieces(numbers, PIECE_CELLS, blank_piece, (*whole)->cells, NULL, NULL, NULL);
    const size_t row_bytes = (size_t)rows->cols * ga_dtype_size(rows->dtype);
    for (int32_t i = 0; i < ctx->sample.count; i++)
        memcpy((char *)(*whole)->cells + (size_t)ctx->sample.rows[i] * row_bytes,
               (const char *)rows->cells + (size_t)i * row_bytes, row_bytes);
    return GA_OK;
}
