/* A template. REAL: float or double. F: gives a name its suffix. */
#define VECTOR F(vector)
#define CELLS F(cells)
#define LANES (GA_LANE_BYTES / (int64_t)sizeof(REAL))

typedef REAL VECTOR __attribute__((vector_size(GA_LANE_BYTES)));

/* The same cell of every line. */
typedef struct CELLS {
    VECTOR re, im;
} CELLS;

INLINE void F(store_turned)(CELLS *to, const CELLS *x, const REAL *roots, int64_t k)
{
    const REAL re = roots[2 * k];
    const REAL im = roots[2 * k + 1];
    *to = k == 0 ? *x : (CELLS){x->re * re - x->im * im, x->re * im + x->im * re};
}

/* The inputs of a butterfly lie `gap` apart and its outputs `count`. Output k is turned by the root
 * k·turn. */
INLINE void F(even_butterfly)(const CELLS *in, CELLS *out, stage s, const REAL *roots, int64_t turn)
{
    const int64_t gap = s.rest * s.count;
    const CELLS *opposite = in + s.radix / 2 * gap;
    const CELLS sum = {in->re + opposite->re, in->im + opposite->im};
    const CELLS difference = {in->re - opposite->re, in->im - opposite->im};
    if (s.radix == 2) {
        *out = sum;
        F(store_turned)(out + s.count, &difference, roots, turn);
        return;
    }
    const CELLS odd_sum = {in[gap].re + opposite[gap].re, in[gap].im + opposite[gap].im};
    const CELLS turned = {in[gap].im - opposite[gap].im, opposite[gap].re - in[gap].re};
    const CELLS results[] = {{difference.re + turned.re, difference.im + turned.im},
                             {sum.re - odd_sum.re, sum.im - odd_sum.im},
                             {difference.re - turned.re, difference.im - turned.im}};
    *out = (CELLS){sum.re + odd_sum.re, sum.im + odd_sum.im};
    for (int k = 1; k < 4; k++)
        F(store_turned)(out + k * s.count, &results[k - 1], roots, k * turn);
}

/* Inputs j and radix − j meet the same cosine and opposite sines, and so do the outputs. */
INLINE void F(odd_butterfly)(const CELLS *in, CELLS *out, stage s, const REAL *roots, int64_t turn)
{
    const int64_t gap = s.rest * s.count;
    CELLS sums[GA_LARGEST_RADIX / 2 + 1];
    CELLS differences[GA_LARGEST_RADIX / 2 + 1];
    CELLS total = *in;
    for (int64_t j = 1; j <= s.radix / 2; j++) {
        const CELLS *x = in + j * gap;
        const CELLS *y = in + (s.radix - j) * gap;
        sums[j] = (CELLS){x->re + y->re, x->im + y->im};
        differences[j] = (CELLS){x->re - y->re, x->im - y->im};
        total = (CELLS){total.re + sums[j].re, total.im + sums[j].im};
    }
    /* The other outputs do not depend on the mean, and their long sums err less without it. */
    CELLS first = *in;
    if (s.radix > 5) {
        const CELLS mean = {total.re * (1 / (REAL)s.radix), total.im * (1 / (REAL)s.radix)};
        first = (CELLS){first.re - mean.re, first.im - mean.im};
        for (int64_t j = 1; j <= s.radix / 2; j++)
            sums[j] = (CELLS){sums[j].re - 2 * mean.re, sums[j].im - 2 * mean.im};
    }
    *out = total;
    for (int64_t k = 1; k <= s.radix / 2; k++) {
        CELLS even = first;
        CELLS odd = {{0}, {0}};
        for (int64_t j = 1, power = k; j <= s.radix / 2; j++) {
            const REAL *root = roots + 2 * power * gap;
            even = (CELLS){even.re + sums[j].re * root[0], even.im + sums[j].im * root[0]};
            odd =
                (CELLS){odd.re - differences[j].im * root[1], odd.im + differences[j].re * root[1]};
            power += power + k < s.radix ? k : k - s.radix;
        }
        const CELLS low = {even.re + odd.re, even.im + odd.im};
        const CELLS high = {even.re - odd.re, even.im - odd.im};
        F(store_turned)(out + k * s.count, &low, roots, k * turn);
        F(store_turned)(out + (s.radix - k) * s.count, &high, roots, (s.radix - k) * turn);
    }
}

INLINE void F(run_stage)(const CELLS *restrict in, CELLS *restrict out, stage s, int64_t radix,
                         const REAL *roots)
{
    s.radix = radix;
    for (int64_t turn = 0; turn < s.rest * s.count; turn += s.count) {
        for (int64_t i = 0; i < s.count; i++) {
            if (radix % 2)
                F(odd_butterfly)(in + turn + i, out + turn * radix + i, s, roots, turn);
            else
                F(even_butterfly)(in + turn + i, out + turn * radix + i, s, roots, turn);
        }
    }
}

INLINE void F(gather_lanes)(const ga_tensor *in, int64_t first, int64_t count, int64_t stride,
                            int64_t parts, CELLS *restrict cells)
{
    for (int64_t i = 0; i < in->cols; i++) {
        const REAL *from = (const REAL *)in->data + (first * stride + i * in->col_stride) * parts;
        REAL *re = (REAL *)&cells[i].re;
        REAL *im = (REAL *)&cells[i].im;
        cells[i] = (CELLS){{0}, {0}};
        for (int64_t lane = 0; lane < count; lane++) {
            re[lane] = from[lane * stride * parts];
            if (parts == 2)
                im[lane] = from[lane * stride * 2 + 1];
        }
    }
}

INLINE void F(scatter_lanes)(const ga_tensor *out, int64_t first, int64_t count, int64_t stride,
                             int64_t parts, const CELLS *restrict cells)
{
    for (int64_t i = 0; i < out->cols; i++) {
        REAL *to = (REAL *)out->data + (first * stride + i * out->col_stride) * parts;
        for (int64_t lane = 0; lane < count; lane++) {
            to[lane * stride * parts] = cells[i].re[lane];
            if (parts == 2)
                to[lane * stride * 2 + 1] = cells[i].im[lane];
        }
    }
}

/* Constant arguments let the compiler move neighbouring lines as vectors. */
INLINE void F(move)(const ga_tensor *lines, int64_t first, int64_t parts, CELLS *cells,
                    bool gathers)
{
    const int64_t count = ga_min(LANES, lines->rows - first);
    const bool is_dense = count == LANES && lines->row_stride == 1;
    if (gathers && is_dense)
        F(gather_lanes)(lines, first, LANES, 1, parts, cells);
    else if (gathers)
        F(gather_lanes)(lines, first, count, lines->row_stride, parts, cells);
    else if (is_dense)
        F(scatter_lanes)(lines, first, LANES, 1, parts, cells);
    else
        F(scatter_lanes)(lines, first, count, lines->row_stride, parts, cells);
}

GA_FOR_EACH_ISA static void F(run_batch)(const ga_fft_pass *p, int64_t first, const stage *stages,
                                         int stage_count, const REAL *roots, CELLS *cells)
{
    const int64_t length = ga_pass_length(p);
    const bool is_from_real = !ga_dtype_is_complex(p->in.dtype);
    CELLS *spare = cells + length;
    if (is_from_real)
        F(move)(&p->in, first, 1, cells, true);
    else
        F(move)(&p->in, first, 2, cells, true);
    for (int64_t i = 0; p->goes_back && i < p->in.cols; i++)
        cells[i].im = -cells[i].im;
    for (int64_t i = p->in.cols; i < length; i++)
        cells[i] = (CELLS){cells[length - i].re, -cells[length - i].im};
    for (const stage *s = stages; s < stages + stage_count; s++) {
        /* A constant radix unrolls its butterfly. */
        if (s->radix == 4)
            F(run_stage)(cells, spare, *s, 4, roots);
        else if (s->radix == 2)
            F(run_stage)(cells, spare, *s, 2, roots);
        else if (s->radix == 3)
            F(run_stage)(cells, spare, *s, 3, roots);
        else if (s->radix == 5)
            F(run_stage)(cells, spare, *s, 5, roots);
        else
            F(run_stage)(cells, spare, *s, s->radix | 1, roots);
        CELLS *const done = spare;
        spare = cells;
        cells = done;
    }
    if (is_from_real && length % 2 == 0)
        cells[length / 2].im = (VECTOR){0};
    for (int64_t i = 0; p->goes_back && i < p->out.cols; i++)
        cells[i].im = 0 - cells[i].im;
    for (int64_t i = 0; p->divisor > 1 && i < p->out.cols; i++)
        cells[i] = (CELLS){cells[i].re / (REAL)p->divisor, cells[i].im / (REAL)p->divisor};
    if (ga_dtype_is_complex(p->out.dtype))
        F(move)(&p->out, first, 2, cells, false);
    else
        F(move)(&p->out, first, 1, cells, false);
}

#undef VECTOR
#undef CELLS
#undef LANES
#undef REAL
#undef F
