/* A template. REAL: float or double. F: gives a name its suffix. Each add_ function computes the
 * cells of a row from `first` to before `end`. */

GA_FOR_EACH_ISA static bool F(copy)(void *to, const void *from, int64_t count)
{
    const REAL *in = from;
    REAL *restrict out = to;
    int has_others = 0;
    for (int64_t i = 0; i < count; i++) {
        out[i] = in[i];
        has_others |= in[i] * 0 != 0;
    }
    return !has_others;
}

/* A term at a time, for as many of the cells as have it. */
__attribute__((always_inline)) static inline void F(add_terms)(const job *j, int64_t row,
                                                               int64_t first, int64_t end)
{
    const ga_convolution c = j->c;
    const int parts = j->parts;
    REAL *restrict out = (REAL *)j->out + row * c.out.cols * parts;
    if (first >= end)
        return;
    memset(out + first * parts, 0, (size_t)((end - first) * parts) * sizeof *out);
    const int64_t first_tap = ga_max((first + c.left - c.image.cols + j->gap) / j->gap, 0);
    const int64_t taps = ga_min((end - 1 + c.left) / j->gap + 1, c.kernel.cols);
    for (int64_t i = ga_max(row + c.top - c.image.rows + 1, 0);
         i < ga_min(row + c.top + 1, c.kernel.rows); i++) {
        const REAL *in = (const REAL *)j->image + (row + c.top - i) * c.image.cols * parts;
        for (int64_t tap = first_tap; tap < taps; tap++) {
            const REAL *weight = (const REAL *)j->kernel + (i * c.kernel.cols + tap) * parts;
            const REAL re = weight[0];
            const REAL im = weight[parts - 1];
            const int64_t shift = c.left - tap * j->gap;
            const int64_t low = ga_max(first, -shift);
            const int64_t high = re == 0 && im == 0 ? 0 : ga_min(end, c.image.cols - shift);
            for (int64_t n = low; n < (parts == 1 ? high : 0); n++)
                out[n] += re * in[n + shift];
            for (int64_t n = low; n < (parts == 2 ? high : 0); n++) {
                const REAL *cell = in + 2 * (n + shift);
                out[2 * n] += re * cell[0] + -im * cell[1];
                out[2 * n + 1] += re * cell[1] + im * cell[0];
            }
        }
    }
}

static void F(add_plainly)(const job *j, int64_t row, int64_t first, int64_t end)
{
    for (int64_t col = first; col < end; col++)
        F(add_terms)(j, row, col, col + 1);
}

/* Real cells that have all the terms of the kernel's row go a block at a time. The last block
 * overlaps the one before it. */
GA_FOR_EACH_ISA static void F(add_strip)(const job *j, int64_t row, int64_t first, int64_t end)
{
    enum { BLOCK = BLOCK_BYTES / sizeof(REAL) };
    const ga_convolution c = j->c;
    const int64_t gap = j->gap;
    int64_t low = ga_max(first, (c.kernel.cols - 1) * gap - c.left);
    int64_t high = ga_min(end, c.image.cols - c.left);
    if (j->parts == 2 || high - low < BLOCK)
        low = high = end;
    for (int side = 0; side < 2; side++)
        F(add_terms)(j, row, side ? high : first, side ? end : low);
    for (int64_t next = low; next < high; next += BLOCK) {
        const int64_t col = ga_min(next, high - BLOCK);
        REAL sums[BLOCK] = {0};
        for (int64_t i = ga_max(row + c.top - c.image.rows + 1, 0);
             i < ga_min(row + c.top + 1, c.kernel.rows); i++) {
            const REAL *in =
                (const REAL *)j->image + (row + c.top - i) * c.image.cols + col + c.left;
            const REAL *weights = (const REAL *)j->kernel + i * c.kernel.cols;
            for (int64_t tap = 0; tap < c.kernel.cols; tap++) {
                if (weights[tap] == 0)
                    continue;
#pragma omp simd
                for (int n = 0; n < BLOCK; n++)
                    sums[n] += weights[tap] * (in - tap * gap)[n];
            }
        }
        memcpy((REAL *)j->out + row * c.out.cols + col, sums, sizeof sums);
    }
}

#undef REAL
#undef F
