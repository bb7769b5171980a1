/* A template. REAL: float or double. F: gives a name its suffix. Each function computes a strip of
 * a row, from its real number `first`. Adding to -0 changes no number. */

GA_FOR_EACH_ISA static void F(zoom_down)(const ga_step *step, const ga_zoom_table *table, int parts,
                                         int64_t row, int64_t first)
{
    const int64_t width = step->out.cols * parts;
    const int64_t count = ga_min(STRIP, width - first);
    REAL *restrict out = (REAL *)step->out.data + row * width + first;
    for (int64_t i = 0; i < count; i++)
        out[i] = -0.0F;
    for (int64_t k = 0; k < table->taps; k++) {
        const REAL weight = ((const REAL *)table->weights)[k * table->count + row];
        const REAL *in = (const REAL *)step->in[0].data +
                         ga_mirrored(table->firsts[row] + k, table->from) * width + first;
        for (int64_t i = 0; i < (weight == 0 ? 0 : count); i++)
            out[i] += weight * in[i];
    }
}

static void F(zoom_across)(const ga_step *step, const ga_zoom_table *table, int parts, int64_t row,
                           int64_t first)
{
    const int64_t width = step->out.cols * parts;
    const int64_t taps = table->taps;
    const int64_t count = table->count;
    const REAL *in = (const REAL *)step->in[0].data + row * table->from * parts;
    REAL *restrict out = (REAL *)step->out.data + row * width;
    for (int64_t i = first; i < ga_min(first + STRIP, width); i++) {
        const int64_t cell = i >> (parts - 1);
        const int64_t start = table->firsts[cell];
        const bool is_inside = start >= 0 && start + taps <= table->from;
        const REAL *weights = (const REAL *)table->weights + cell;
        REAL sum = -0.0F;
        for (int64_t k = 0; k < taps; k++) {
            const int64_t at = is_inside ? start + k : ga_mirrored(start + k, table->from);
            if (weights[k * count] != 0)
                sum += weights[k * count] * in[at * parts + (i & (parts - 1))];
        }
        out[i] = sum;
    }
}

#undef REAL
#undef F
