/* A template. FLOAT: float or double. VECTOR_BYTES: of the instruction set that TARGET names.
 * MOST_VECTORS: how many run at once. OWN: names a function or type of this file. */

typedef FLOAT OWN(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));

TARGET GA_INLINED void OWN(fetch)(OWN(vector) * to, const ga_view *view, int64_t row, int64_t col,
                                  int vectors, bool is_down)
{
    const char *cells = view->data + row * view->row_stride;
    const int64_t down = is_down ? view->row_stride : 0;
    if (view->col_stride == 0)
        EACH_VECTOR to[i] = *(const FLOAT *)(cells + i * down) - (OWN(vector)){0};
    else
        EACH_VECTOR to[i] = *(const OWN(vector) *)(cells + col * sizeof(FLOAT) +
                                                   i * (is_down ? down : VECTOR_BYTES));
}

/* The vectors lie side by side, or one below another. */
TARGET GA_INLINED void OWN(run)(char *out, int64_t out_stride, const ga_link *links, int count,
                                int64_t row, int64_t col, int vectors, bool is_down)
{
    OWN(vector) running[MOST_VECTORS] = {{0}};
    for (const ga_link *link = links; link < links + count; link++) {
        OWN(vector) operand[MOST_VECTORS];
        OWN(fetch)(operand, link->operand, row, col, vectors, is_down);
        if (link->ahead != 0 && !is_down)
            for (int at = 0; at < vectors * VECTOR_BYTES; at += 64)
                __builtin_prefetch(ga_view_from(*link->operand, row, col).data + link->ahead + at,
                                   0, 2);
        if (link->factor) {
            OWN(vector) factor[MOST_VECTORS];
            OWN(fetch)(factor, link->factor, row, col, vectors, is_down);
            EACH_VECTOR operand[i] *= factor[i];
        }
        switch (link->op) {
            GA_LINK_ROWS(APPLY)
        }
    }
    out += row * out_stride + col * sizeof(FLOAT);
    EACH_VECTOR *(OWN(vector) *)(out + i * (is_down ? out_stride : VECTOR_BYTES)) = running[i];
}

/* What is left of some rows after their whole blocks is taken in all of them at once. The last
 * vector of a row overlaps the one before it. */
TARGET GA_INLINED void OWN(run_rows)(char *out, int64_t out_stride, const ga_link *links, int count,
                                     int64_t first, int rows, int64_t cols)
{
    const int64_t width = VECTOR_BYTES / sizeof(FLOAT);
    const int64_t blocks_end = cols - cols % (MOST_VECTORS * width);
    for (int64_t row = first; row < first + rows; row++)
        for (int64_t col = 0; col < blocks_end; col += MOST_VECTORS * width)
            OWN(run)(out, out_stride, links, count, row, col, MOST_VECTORS, false);
    for (int64_t col = blocks_end; col < cols; col += width)
        OWN(run)(out, out_stride, links, count, first, ga_min(col, cols - width), rows, true);
}

TARGET static void OWN(loop)(char *out, int64_t out_stride, const ga_link *links, int count,
                             int64_t rows, int64_t cols)
{
    int64_t row = 0;
    for (; row + MOST_VECTORS <= rows; row += MOST_VECTORS)
        OWN(run_rows)(out, out_stride, links, count, row, MOST_VECTORS, cols);
    for (; row + 3 <= rows; row += 3)
        OWN(run_rows)(out, out_stride, links, count, row, 3, cols);
    for (; row < rows; row++)
        OWN(run_rows)(out, out_stride, links, count, row, 1, cols);
}

#undef FLOAT
#undef OWN
