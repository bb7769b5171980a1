/* A template. REAL: float or double. F: gives a name its suffix. */

/* A weight of 0 must not let a neighbouring NaN or infinity in. */
static inline REAL F(blend)(REAL a, REAL b, REAL weight)
{
    return weight == 0 ? a : (1 - weight) * a + weight * b;
}

static inline REAL F(weight_of)(const ga_resampling *axis, ga_position at)
{
    return (REAL)at.rest / (REAL)axis->denominator;
}

static void F(resize_plainly)(const geometry *g)
{
    const int width = g->width;
    REAL *out = g->out->data;
    for (int64_t row = 0; row < g->out->rows; row++) {
        const ga_position y = ga_resample_position(&g->down, row);
        const REAL *top = (const REAL *)g->in->data + y.index * g->in->cols * width;
        const REAL *bottom = top + (y.rest > 0 ? g->in->cols * width : 0);
        for (int64_t i = 0; i < g->out->cols * width; i++) {
            const ga_position x = ga_resample_position(&g->across, i / width);
            const int64_t left = x.index * width + i % width;
            const int64_t right = left + (x.rest > 0 ? width : 0);
            const REAL weight = F(weight_of)(&g->across, x);
            *out++ =
                F(blend)(F(blend)(top[left], top[right], weight),
                         F(blend)(bottom[left], bottom[right], weight), F(weight_of)(&g->down, y));
        }
    }
}

GA_FOR_EACH_ISA static void F(resize_block)(const geometry *g, int64_t first_row, int64_t first)
{
    const int width = g->width;
    const int count = (int)ga_min(STRIP, g->out->cols * width - first);
    int64_t lefts[STRIP];
    int64_t rights[STRIP];
    REAL weights[STRIP];
    cursor across = cursor_at(&g->across, first / width);
    ga_position x = {0, 0};
    for (int i = 0; i < count; i++) {
        const int part = i & (width - 1);
        x = part == 0 ? next_position(&across) : x;
        lefts[i] = x.index * width + part;
        rights[i] = lefts[i] + (x.rest > 0 ? width : 0);
        weights[i] = F(weight_of)(&g->across, x);
    }
    REAL stretched[2][STRIP] = {{0}}; /* of an even and an odd source row */
    int64_t held[2] = {-1, -1};
    cursor down = cursor_at(&g->down, first_row);
    for (int64_t row = first_row; row < ga_min(first_row + BAND_ROWS, g->out->rows); row++) {
        const ga_position y = next_position(&down);
        const int64_t below = y.index + (y.rest > 0);
        for (int64_t source = y.index; source <= below; source++) {
            const REAL *cells = (const REAL *)g->in->data + source * g->in->cols * width;
            for (int i = 0; i < (held[source % 2] == source ? 0 : count); i++)
                stretched[source % 2][i] = F(blend)(cells[lefts[i]], cells[rights[i]], weights[i]);
            held[source % 2] = source;
        }
        const REAL weight = F(weight_of)(&g->down, y);
        REAL *restrict out = (REAL *)g->out->data + row * g->out->cols * width + first;
        for (int i = 0; i < count; i++)
            out[i] = F(blend)(stretched[y.index % 2][i], stretched[below % 2][i], weight);
    }
}

#undef REAL
#undef F
