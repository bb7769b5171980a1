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

/* Real cells whose taps all lie inside the row go a tap at a time, which vectorises. */
GA_FOR_EACH_ISA static void F(zoom_across)(const ga_step *step, const ga_zoom_table *table,
                                           int parts, int64_t row, int64_t first)
{
    const int64_t width = step->out.cols * parts;
    const int64_t end = ga_min(first + STRIP, width);
    const int64_t *firsts = table->firsts;
    const REAL *in = (const REAL *)step->in[0].data + row * table->from * parts;
    REAL *restrict out = (REAL *)step->out.data + row * width;
    int64_t low = parts == 1 ? first : end;
    int64_t high = end;
    while (low < end && firsts[low] < 0)
        low++;
    while (high > low && firsts[high - 1] + table->taps > table->from)
        high--;
    for (int64_t i = first; i < end; i++)
        out[i] = -0.0F;
    for (int64_t k = 0; k < table->taps; k++) {
        const REAL *weights = (const REAL *)table->weights + k * table->count;
#pragma omp simd
        for (int64_t i = low; i < high; i++) {
            const REAL sum = out[i] + weights[i] * in[firsts[i] + k];
            out[i] = weights[i] == 0 ? out[i] : sum;
        }
        for (int64_t i = low > first ? first : high; i < end; i = i + 1 == low ? high : i + 1) {
            const int64_t cell = i >> (parts - 1);
            const int64_t at = ga_mirrored(firsts[cell] + k, table->from);
            if (weights[cell] != 0)
                out[i] += weights[cell] * in[at * parts + (i & (parts - 1))];
        }
    }
}

#undef REAL
#undef F
