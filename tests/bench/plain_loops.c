/* The loops that anyone would write with OpenMP, as a yardstick for the CPU device. Built by
 * processor.py with -O3 -march=native, and REAL defined as float or double. */
#include <stdint.h>
#include <tgmath.h>

#ifndef REAL
#define REAL float
#endif

typedef void loop(int64_t n, REAL *out, const REAL *a, const REAL *b, const REAL *c);
loop add, chain, sum_all, sum_columns, sum_rows, transpose, enlarge;

#define LOOP(name)                                                                                 \
    void name(int64_t n, REAL *restrict out, const REAL *a, __attribute__((unused)) const REAL *b, \
              __attribute__((unused)) const REAL *c)

LOOP(add)
{
#pragma omp parallel for
    for (int64_t i = 0; i < n * n; i++)
        out[i] = a[i] + b[i];
}

LOOP(chain)
{
#pragma omp parallel for
    for (int64_t i = 0; i < n * n; i++)
        out[i] = 2 * a[i] + b[i] * c[i] - sin(a[i]);
}

LOOP(sum_all)
{
    REAL sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int64_t i = 0; i < n * n; i++)
        sum += a[i];
    *out = sum;
}

LOOP(sum_columns)
{
    for (int64_t col = 0; col < n; col++)
        out[col] = 0;
#pragma omp parallel for reduction(+ : out[:n])
    for (int64_t row = 0; row < n; row++)
        for (int64_t col = 0; col < n; col++)
            out[col] += a[row * n + col];
}

LOOP(sum_rows)
{
#pragma omp parallel for
    for (int64_t row = 0; row < n; row++) {
        REAL sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t col = 0; col < n; col++)
            sum += a[row * n + col];
        out[row] = sum;
    }
}

LOOP(transpose)
{
#pragma omp parallel for
    for (int64_t row = 0; row < n; row++)
        for (int64_t col = 0; col < n; col++)
            out[row * n + col] = a[col * n + row];
}

/* Bilinear, from n×n to 3n×3n. */
LOOP(enlarge)
{
#pragma omp parallel for
    for (int64_t row = 0; row < 3 * n; row++) {
        const REAL y = row < 1 ? 0 : (REAL)(row - 1) / 3;
        const REAL *top = a + (int64_t)y * n;
        const REAL *bottom = (int64_t)y + 1 < n ? top + n : top;
        const REAL down = y - (REAL)(int64_t)y;
        for (int col = 0; col < 3 * n; col++) {
            const REAL x = col < 1 ? 0 : (REAL)(col - 1) / 3;
            const int left = (int)x;
            const int right = left + 1 < n ? left + 1 : left;
            const REAL across = x - (REAL)left;
            out[row * 3 * n + col] = (1 - down) * ((1 - across) * top[left] + across * top[right]) +
                                     down * ((1 - across) * bottom[left] + across * bottom[right]);
        }
    }
}
