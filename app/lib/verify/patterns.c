/* Causes that show in a wrong result's own cells. Each test must account for every cell that
 * the reference has; `k` counts those. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define SAY(...) GA_APPEND(s->finding->explanation, __VA_ARGS__)

typedef struct suspect {
    const ga_matrix *result;
    const ga_reference *reference;
    ga_finding *finding;
    int64_t rows, cols, cells, checked; /* the rows of all pages */
    int64_t pages, page_rows;
} suspect;

static ga_scalar value_at(const suspect *s, int64_t index)
{
    return ga_cell_of(s->result, index);
}

static int64_t index_of(const suspect *s, int64_t k)
{
    return ga_result_index(s->reference, k);
}

static bool is_wrong(const suspect *s, int64_t k)
{
    return !ga_is_allowed(value_at(s, index_of(s, k)), s->reference, k);
}

static bool equals(ga_scalar a, ga_scalar b)
{
    return (a.re == b.re && a.im == b.im) || (ga_cell_is_nan(a) && ga_cell_is_nan(b));
}

static bool is_filled(const suspect *s, ga_scalar fill, int64_t first, int64_t step, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (!equals(value_at(s, first + i * step), fill))
            return false;
    return true;
}

static void say_range(const suspect *s, const char *unit, int64_t first, int64_t count)
{
    if (first == count)
        return;
    if (s->finding->explanation[0])
        SAY(" and %c%s", tolower(unit[0]), unit + 1);
    else
        SAY("%s", unit);
    if (first + 1 == count)
        SAY(" %" PRId64, count);
    else
        SAY("s %" PRId64 " to %" PRId64, first + 1, count);
}

/* How many of each page's rows come before those that are filled in all of the first `pages`. */
static int64_t written_rows(const suspect *s, ga_scalar fill, int64_t pages)
{
    int64_t rows = 0;
    for (int64_t row = 0; row < pages * s->page_rows; row++)
        if (row % s->page_rows >= rows && !is_filled(s, fill, row * s->cols, 1, s->cols))
            rows = row % s->page_rows + 1;
    return rows;
}

/* Too small a grid leaves the last pages, rows, columns or cells as they were. */
static bool is_unwritten(const suspect *s)
{
    const ga_scalar fill = value_at(s, s->cells - 1);
    const bool is_poison = ga_dtype_is_integer(s->result->dtype)
                               ? fill.re == (s->result->dtype == GA_UINT8 ? UINT8_MAX : -1)
                               : ga_cell_is_nan(fill);
    if (!is_poison && !equals(fill, (ga_scalar){0, 0}))
        return false;
    int64_t tail = s->cells;
    int64_t cols = s->cols;
    while (tail > 0 && equals(value_at(s, tail - 1), fill))
        tail--;
    while (tail > 0 && is_filled(s, fill, cols - 1, s->cols, s->rows))
        cols--;
    const int64_t page_cells = s->page_rows * s->cols;
    const int64_t pages = ga_ceil_div(tail, page_cells);
    const int64_t rows = s->pages > 1 ? written_rows(s, fill, pages) : ga_ceil_div(tail, s->cols);
    for (int64_t k = 0; k < s->checked && index_of(s, k) < tail; k++)
        if (k % s->cols < cols && index_of(s, k) % page_cells < rows * s->cols && is_wrong(s, k))
            return false;
    const bool is_ragged =
        cols == s->cols &&
        (s->pages > 1 ? rows == s->page_rows && tail % page_cells != 0 : tail % s->cols != 0);
    if (tail + 1 == s->cells && cols == s->cols && s->cols > 1)
        return false; /* one cell of a matrix is no pattern */
    const bool has_lines = tail > 0 && !is_ragged;
    if (tail == 0)
        SAY("All cells");
    else if (is_ragged)
        SAY("The last %" PRId64 " cells", s->cells - tail);
    if (has_lines) {
        say_range(s, "Page", pages, s->pages);
        say_range(s, "Row", rows, s->page_rows);
        say_range(s, "Column", cols, s->cols);
    }
    if (has_lines && s->pages > 1 && (rows < s->page_rows || cols < s->cols))
        SAY(" of each page");
    const bool is_one_line =
        has_lines && s->pages - pages + s->page_rows - rows + s->cols - cols == 1;
    SAY(" look%s unwritten (all %s). %s", is_one_line ? "s" : "",
        !is_poison             ? "zero"
        : ga_cell_is_nan(fill) ? "NaN"
                               : "-1",
        tail == 0 ? "Did the kernel run?" : "Is the grid rounded down?");
    return true;
}

static bool has_stray_nans(const suspect *s)
{
    for (int64_t k = 0; k < s->checked; k++)
        if (!ga_cell_is_nan(value_at(s, index_of(s, k))) && is_wrong(s, k))
            return false;
    const int64_t count = s->finding->lenient.beyond;
    SAY("%" PRId64 "%s cell%s NaN where a number is right, and the rest are right.", count,
        s->checked < s->cells ? " checked" : "", count == 1 ? " is" : "s are");
    return true;
}

/* Whether the right result's rows, columns and pages lie so many cells apart in this one. */
static bool has_steps(const suspect *s, int64_t down, int64_t across, int64_t through)
{
    for (int64_t k = 0; k < s->checked; k++) {
        const int64_t row = index_of(s, k) / s->cols;
        const int64_t index =
            row % s->page_rows * down + k % s->cols * across + row / s->page_rows * through;
        if (!ga_is_allowed(value_at(s, index), s->reference, k))
            return false;
    }
    return true;
}

/* For a square, the transpose; for any shape, cells that lie in another order. */
static bool is_transposed(const suspect *s)
{
    const int64_t rows = s->page_rows;
    const int64_t cols = s->cols;
    const int64_t pages = s->pages;
    if (has_steps(s, 1, rows, rows * cols))
        SAY("It is the right result, %s%s. Were rows and columns, or their order in memory, mixed "
            "up?",
            pages > 1 ? "with each page " : "",
            rows == cols ? "transposed" : "stored column by column");
    else if (pages > 1 &&
             (has_steps(s, cols * pages, pages, 1) || has_steps(s, pages, rows * pages, 1) ||
              has_steps(s, cols * pages, 1, cols) || has_steps(s, 1, rows * pages, rows)))
        SAY("It is the right result, with its dimensions in another order. Were they mixed up, or "
            "does it need another --pages?");
    return s->finding->explanation[0];
}

static double size_of(ga_scalar value)
{
    return hypot(value.re, value.im);
}

void ga_name_factor(ga_finding *finding, double factor)
{
    char text[GA_TEXT_SIZE];
    const bool shrinks = fabs(factor) < 1;
    ga_format_scalar((ga_scalar){shrinks ? 1 / factor : factor, 0}, GA_FLOAT64, 5, text);
    ga_name_cause(finding, GA_WRONG, GA_CAUSE_SCALED,
                  "It is the right result %s %s. Is a scale factor missing, or applied twice?",
                  shrinks ? "divided by" : "times", text);
}

static bool is_scaled(const suspect *s)
{
    const ga_matrix *exact = s->reference->value;
    int64_t largest = 0;
    for (int64_t k = 0; k < s->checked; k++)
        largest = size_of(ga_cell_of(exact, k)) > size_of(ga_cell_of(exact, largest)) ? k : largest;
    const ga_scalar right = ga_cell_of(exact, largest);
    const ga_scalar got = value_at(s, index_of(s, largest));
    const double factor = fabs(right.re) >= fabs(right.im) ? got.re / right.re : got.im / right.im;
    const double doubt = ga_cell_of(s->reference->allowed, largest).re / size_of(right) +
                         4 * fmax(ga_dtype_roundoff(s->result->dtype), 0x1p-53);
    if (!isnormal(factor) || fabs(factor - 1) < fmax(100 * doubt, GA_LEAST_SCALING))
        return false;
    for (int64_t k = 0; k < s->checked; k++) {
        const ga_scalar x = value_at(s, index_of(s, k));
        const ga_scalar y = ga_cell_of(exact, k);
        const double allowed = ga_cell_of(s->reference->allowed, k).re + doubt * size_of(y);
        if (!(hypot(x.re / factor - y.re, x.im / factor - y.im) <= allowed))
            return false;
    }
    ga_name_factor(s->finding, factor);
    return true;
}

static bool is_conjugated(const suspect *s)
{
    for (int64_t k = 0; k < s->checked; k++) {
        const ga_scalar x = value_at(s, index_of(s, k));
        if (!ga_is_allowed((ga_scalar){x.re, -x.im}, s->reference, k))
            return false;
    }
    SAY("It is the conjugate of the right result. Is a conjugate missing, or taken twice?");
    return true;
}

typedef struct shift {
    int down, right, back;
    const char *words;
} shift;

/* The cell that is so far from that one, or -1 if it is outside. */
static int64_t moved(const suspect *s, int64_t index, shift by, int sign)
{
    const int64_t row = index / s->cols % s->page_rows + (int64_t)sign * by.down;
    const int64_t col = index % s->cols + (int64_t)sign * by.right;
    const int64_t page = index / s->cols / s->page_rows + (int64_t)sign * by.back;
    const bool is_inside = ga_min(ga_min(row, col), page) >= 0 && row < s->page_rows &&
                           col < s->cols && page < s->pages;
    return is_inside ? (page * s->page_rows + row) * s->cols + col : -1;
}

static bool is_shifted_by(const suspect *s, shift by)
{
    if ((s->page_rows - abs(by.down)) * (s->cols - abs(by.right)) * (s->pages - abs(by.back)) <
        GA_FEWEST_CELLS)
        return false;
    bool explains = false; /* a constant result matches itself shifted */
    for (int64_t k = 0; k < s->checked; k++) {
        const int64_t to = moved(s, index_of(s, k), by, 1);
        if (to >= 0 && !ga_is_allowed(value_at(s, to), s->reference, k))
            return false;
        explains = explains || (moved(s, index_of(s, k), by, -1) >= 0 && is_wrong(s, k));
    }
    return explains;
}

static bool is_shifted(const suspect *s)
{
    static const shift shifts[] = {{0, 1, 0, "one column to the right"},
                                   {0, -1, 0, "one column to the left"},
                                   {1, 0, 0, "down one row"},
                                   {-1, 0, 0, "up one row"},
                                   {1, 1, 0, "down and right by one"},
                                   {-1, -1, 0, "up and left by one"},
                                   {0, 0, 1, "on by one page"},
                                   {0, 0, -1, "back by one page"}};
    for (size_t i = 0; i < GA_COUNT(shifts); i++) {
        if (is_shifted_by(s, shifts[i])) {
            SAY("It is the right result moved %s. Is an index off by one?", shifts[i].words);
            return true;
        }
    }
    return false;
}

ga_status ga_test_patterns(const ga_verdict_context *ctx, ga_finding *finding)
{
    static const struct {
        bool (*test)(const suspect *);
        ga_cause cause;
        int64_t fewest_cells;
    } patterns[] = {{is_unwritten, GA_CAUSE_UNWRITTEN, GA_FEWEST_CELLS},
                    {has_stray_nans, GA_CAUSE_NAN, 1},
                    {is_transposed, GA_CAUSE_TRANSPOSED, GA_FEWEST_CELLS},
                    {is_scaled, GA_CAUSE_SCALED, GA_FEWEST_CELLS},
                    {is_shifted, GA_CAUSE_SHIFTED, GA_FEWEST_CELLS},
                    {is_conjugated, GA_CAUSE_CONJUGATE, 1}};
    const ga_matrix *result = ga_result_of(ctx, finding);
    const suspect s = {result,
                       &ctx->lenient,
                       finding,
                       result->rows,
                       result->cols,
                       result->rows * result->cols,
                       ga_checked_cells(&ctx->lenient),
                       ga_matrix_pages(result),
                       ga_matrix_page_rows(result)};
    /* Where every cell is within its allowance, so is every rearrangement that might be tried. */
    if (finding->lenient.beyond == 0)
        return GA_OK;
    /* A real matrix's transform with the other sign is its conjugate, and that is the cause. */
    const bool has_fft = ga_node_follows(ga_graph_result(ctx->references->graph), GA_NODE_FFT);
    for (size_t i = 0; i < GA_COUNT(patterns) - has_fft && !finding->cause; i++)
        if (s.cells >= patterns[i].fewest_cells && patterns[i].test(&s))
            finding->cause = patterns[i].cause;
    return GA_OK;
}
