/* The loops that a competent user would write with OpenMP, as a yardstick for the CPU device: one
 * for each memory-bound entry of the race, under its name. Built by racing/on_cpu.py with -O3
 * -march=native, and REAL defined as float or double.
 *
 * The first input is m×n. The inputs come in the entry's order. `spare` has room for two rows. */
#include <stdint.h>
#include <tgmath.h>

#ifndef REAL
#define REAL float
#endif

#define UNUSED __attribute__((unused))
#define PRAGMA(text) _Pragma(#text)
#define LOOP(name)                                                                                 \
    loop name;                                                                                     \
    void name(int64_t m, int64_t n, REAL *restrict out, const REAL *a, UNUSED const REAL *b,       \
              UNUSED REAL *restrict spare)
typedef void loop(int64_t m, int64_t n, REAL *out, const REAL *a, const REAL *b, REAL *spare);

#define EACH_CELL PRAGMA(omp parallel for) for (int64_t k = 0; k < m * n; k++)
#define EACH_ROW PRAGMA(omp parallel for) for (int64_t i = 0; i < m; i++)
#define ALONG_ROW for (int64_t j = 0; j < n; j++)
// NOLINTBEGIN(bugprone-macro-parentheses): operators and names in pragmas
#define REDUCE_ROW(op, total) PRAGMA(omp simd reduction(op : total)) ALONG_ROW
#define REDUCE_ALL(total)                                                                          \
    PRAGMA(omp parallel for simd reduction(+ : total)) for (int64_t k = 0; k < m * n; k++)

/* OpenMP keeps each thread's totals on its stack, so wide matrices are shared out by columns. */
enum { WIDE = 1 << 14, STRIP = 1 << 11 };
#define REDUCE_COLUMNS(op, totals, start, next)                                                    \
    if (n < WIDE) {                                                                                \
        ALONG_ROW totals[j] = start;                                                               \
        PRAGMA(omp parallel for reduction(op : totals[:n]))                                        \
        for (int64_t i = 0; i < m; i++)                                                            \
            ALONG_ROW totals[j] = next;                                                            \
    } else {                                                                                       \
        PRAGMA(omp parallel for)                                                                   \
        for (int64_t first = 0; first < n; first += STRIP) {                                       \
            const int64_t end = first + STRIP < n ? first + STRIP : n;                             \
            for (int64_t j = first; j < end; j++)                                                  \
                totals[j] = start;                                                                 \
            for (int64_t i = 0; i < m; i++)                                                        \
                for (int64_t j = first; j < end; j++)                                              \
                    totals[j] = next;                                                              \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Transposed operands are read in blocks that stay in the cache. */
enum { BLOCK = 32 };
#define EACH_CELL_BY_BLOCKS(rows, cols)                                                            \
    PRAGMA(omp parallel for collapse(2))                                                           \
    for (int64_t top = 0; top < (rows); top += BLOCK)                                              \
        for (int64_t left = 0; left < (cols); left += BLOCK)                                       \
            for (int64_t i = top; i < (top + BLOCK < (rows) ? top + BLOCK : (rows)); i++)          \
                for (int64_t j = left; j < (left + BLOCK < (cols) ? left + BLOCK : (cols)); j++)

#define A a[i * n + j]
#define OUT out[i * n + j]

static inline REAL larger(REAL x, REAL y)
{
    return x > y ? x : y;
}

LOOP(sum_of_two)
{
    EACH_CELL out[k] = a[k] + b[k];
}

LOOP(chain)
{
    EACH_CELL out[k] = 2 * a[k] + a[k] * b[k] - sin(b[k]);
}

LOOP(sigmoid)
{
    EACH_CELL out[k] = 1 / (1 + exp(-a[k]));
}

LOOP(minus_a_row)
{
    EACH_ROW ALONG_ROW OUT = A - b[j];
}

LOOP(times_a_column)
{
    EACH_ROW ALONG_ROW OUT = A * b[i];
}

LOOP(outer_sum)
{
    EACH_ROW ALONG_ROW OUT = a[i] + b[j];
}

LOOP(differences)
{
    m--;
    EACH_CELL out[k] = a[k + n] - a[k];
}

LOOP(stencil)
{
#pragma omp parallel for
    for (int64_t i = 1; i < m - 1; i++)
        for (int64_t j = 1; j < n - 1; j++)
            out[(i - 1) * (n - 2) + j - 1] = (&A)[-n] + (&A)[n] + (&A)[-1] + (&A)[1] - 4 * A;
}

LOOP(side_by_side)
{
    EACH_ROW
    {
        ALONG_ROW out[2 * i * n + j] = A;
        ALONG_ROW out[(2 * i + 1) * n + j] = b[i * n + j];
    }
}

LOOP(transpose)
{
    EACH_CELL_BY_BLOCKS(n, m) out[i * m + j] = a[j * n + i];
}

LOOP(plus_a_transpose)
{
    EACH_CELL_BY_BLOCKS(m, n) OUT = A + b[j * m + i];
}

LOOP(plus_its_transpose)
{
    plus_a_transpose(m, n, out, a, a, spare);
}

LOOP(sum_of_all)
{
    REAL sum = 0;
    REDUCE_ALL(sum) sum += a[k];
    *out = sum;
}

LOOP(column_sums)
{
    REDUCE_COLUMNS(+, out, 0, out[j] + A)
}

static inline REAL sum_of(const REAL *row, int64_t n)
{
    REAL sum = 0;
    REDUCE_ROW(+, sum) sum += row[j];
    return sum;
}

LOOP(row_sums)
{
    EACH_ROW out[i] = sum_of(a + i * n, n);
}

LOOP(column_maxima){REDUCE_COLUMNS(max, out, -INFINITY, larger(A, out[j]))}

LOOP(row_minima)
{
    EACH_ROW
    {
        REAL least = INFINITY;
        REDUCE_ROW(min, least) least = A < least ? A : least;
        out[i] = least;
    }
}

LOOP(row_means)
{
    EACH_ROW out[i] = sum_of(a + i * n, n) / (REAL)n;
}

LOOP(column_products){REDUCE_COLUMNS(*, out, 1, out[j] * A)}

LOOP(inner_product)
{
    REAL sum = 0;
    REDUCE_ALL(sum) sum += a[k] * b[k];
    *out = sum;
}

LOOP(norm)
{
    REAL sum = 0;
    REDUCE_ALL(sum) sum += a[k] * a[k];
    *out = sqrt(sum);
}

LOOP(squared_distances)
{
    EACH_ROW
    {
        REAL sum = 0;
        REDUCE_ROW(+, sum) sum += (A - b[j]) * (A - b[j]);
        out[i] = sum;
    }
}

LOOP(unit_rows)
{
    EACH_ROW
    {
        REAL sum = 0;
        REDUCE_ROW(+, sum) sum += A * A;
        const REAL length = sqrt(sum);
        ALONG_ROW OUT = A / length;
    }
}

LOOP(softmax_of_rows)
{
    EACH_ROW
    {
        REAL most = -INFINITY;
        REAL sum = 0;
        REDUCE_ROW(max, most) most = larger(A, most);
        REDUCE_ROW(+, sum) sum += OUT = exp(A - most);
        ALONG_ROW OUT /= sum;
    }
}

LOOP(softmax_of_columns)
{
    REAL *most = spare;
    REAL *sums = spare + n;
    REDUCE_COLUMNS(max, most, -INFINITY, larger(A, most[j]))
    REDUCE_COLUMNS(+, sums, 0, sums[j] + (OUT = exp(A - most[j])))
    EACH_ROW ALONG_ROW OUT /= sums[j];
}

LOOP(layer_norm)
{
    EACH_ROW
    {
        const REAL mean = sum_of(a + i * n, n) / (REAL)n;
        REAL squares = 0;
        REDUCE_ROW(+, squares) squares += (A - mean) * (A - mean);
        const REAL deviation = sqrt(squares / (REAL)n + (REAL)1e-5);
        ALONG_ROW OUT = (A - mean) / deviation;
    }
}

LOOP(standardised_columns)
{
    REAL *means = spare;
    REAL *deviations = spare + n;
    REDUCE_COLUMNS(+, means, 0, means[j] + A)
    ALONG_ROW means[j] /= (REAL)m;
    REDUCE_COLUMNS(+, deviations, 0, deviations[j] + (A - means[j]) * (A - means[j]))
    ALONG_ROW deviations[j] = sqrt(deviations[j] / (REAL)m + (REAL)1e-5);
    EACH_ROW ALONG_ROW OUT = (A - means[j]) / deviations[j];
}

/* Bilinear, to the size that `b` holds as two int64_t. */
LOOP(enlarging)
{
    const int64_t rows = ((const int64_t *)b)[0];
    const int64_t cols = ((const int64_t *)b)[1];
    const double row_step = (double)m / (double)rows;
    const double col_step = (double)n / (double)cols;
#pragma omp parallel for
    for (int64_t row = 0; row < rows; row++) {
        const double y = ((double)row + 0.5) * row_step - 0.5;
        const REAL *top = a + (int64_t)y * n;
        const REAL *bottom = (int64_t)y + 1 < m ? top + n : top;
        const REAL down = y < 0 ? 0 : (REAL)(y - (double)(int64_t)y);
        for (int col = 0; col < cols; col++) {
            const double x = (col + 0.5) * col_step - 0.5;
            const int left = (int)x;
            const int right = left + 1 < n ? left + 1 : left;
            const REAL across = x < 0 ? 0 : (REAL)(x - left);
            out[row * cols + col] = (1 - down) * ((1 - across) * top[left] + across * top[right]) +
                                    down * ((1 - across) * bottom[left] + across * bottom[right]);
        }
    }
}

LOOP(shrinking)
{
    enlarging(m, n, out, a, b, spare);
}
