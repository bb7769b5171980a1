/* A template. REAL: float or double. F: gives a name its suffix. `width` is 2 for complex cells. */

/* A weight of 0 must not let a neighbouring NaN or infinity in. */
static inline REAL F(blend)(REAL a, REAL b, REAL weight)
{
    return weight == 0 ? a : (1 - weight) * a + weight * b;
}

static void F(resize_plainly)(const ga_step *step, int width)
{
    const ga_tensor *in = &step->in[0];
    REAL *out = step->out.data;
    for (int64_t row = 0; row < step->out.rows; row++) {
        const ga_position y = ga_resample_position(row, in->rows, step->out.rows, step->corners);
        const REAL *top = (const REAL *)in->data + y.index * in->cols * width;
        const REAL *bottom = top + (y.weight > 0 ? in->cols * width : 0);
        for (int64_t i = 0; i < step->out.cols * width; i++) {
            const ga_position x =
                ga_resample_position(i / width, in->cols, step->out.cols, step->corners);
            const int64_t left = x.index * width + i % width;
            const int64_t right = left + (x.weight > 0 ? width : 0);
            *out++ =
                F(blend)(F(blend)(top[left], top[right], (REAL)x.weight),
                         F(blend)(bottom[left], bottom[right], (REAL)x.weight), (REAL)y.weight);
        }
    }
}

GA_FOR_EACH_ISA static void F(resize_block)(const ga_step *step, int width, const strip *s,
                                            int64_t first_row, int64_t first)
{
    const ga_tensor *in = &step->in[0];
    REAL stretched[2][STRIP] = {{0}}; /* of an even and an odd source row */
    int64_t held[2] = {-1, -1};
    for (int64_t row = first_row; row < ga_min(first_row + BAND_ROWS, step->out.rows); row++) {
        const ga_position y = ga_resample_position(row, in->rows, step->out.rows, step->corners);
        const int64_t below = y.index + (y.weight > 0);
        for (int64_t source = y.index; source <= below; source++) {
            const REAL *cells = (const REAL *)in->data + source * in->cols * width;
            for (int i = 0; i < (held[source % 2] == source ? 0 : s->count); i++)
                stretched[source % 2][i] =
                    F(blend)(cells[s->left[i]], cells[s->right[i]], (REAL)s->weight[i]);
            held[source % 2] = source;
        }
        const REAL weight = (REAL)y.weight;
        REAL *restrict out = (REAL *)step->out.data + row * step->out.cols * width + first;
        for (int i = 0; i < s->count; i++)
            out[i] = F(blend)(stretched[y.index % 2][i], stretched[below % 2][i], weight);
    }
}

#undef REAL
#undef F
