/* A template. REAL: float or double. MAKE: joins two parts. F: adds libm's suffix to a name.
 * FFTW: adds FFTW's prefix. */
#define Z REAL complex

static void *F(make_plan)(const pass *p)
{
    /* An estimated plan never touches these; they only stand for aligned buffers. */
    Z *in = FFTW(alloc_complex)((size_t)p->length);
    Z *out = FFTW(alloc_complex)((size_t)p->length);
    const FFTW(iodim64) line = {p->length, 1, 1};
    void *plan = NULL;
    if (in && out && FFTW(init_threads)()) {
        FFTW(plan_with_nthreads)(p->plan_threads);
        plan = ga_dtype_is_complex(p->input)
                   ? FFTW(plan_guru64_dft)(1, &line, 0, NULL, in, out, FFTW_FORWARD, FFTW_ESTIMATE)
                   : FFTW(plan_guru64_dft_r2c)(1, &line, 0, NULL, (REAL *)in, out, FFTW_ESTIMATE);
    }
    FFTW(free)(in);
    FFTW(free)(out);
    return plan;
}

GA_FOR_EACH_ISA static void F(gather)(const pass *p, int64_t first, int64_t count,
                                      Z *restrict lines)
{
    const REAL *reals = (const REAL *)p->in + first * p->line_stride;
    const Z *cells =
        (const Z *)p->in + (ga_dtype_is_complex(p->input) ? first * p->line_stride : 0);
    const REAL sign = p->conjugates_input ? -1 : 1;
    if (!ga_dtype_is_complex(p->input) && p->cell_stride == 1 && count == 1) {
        memcpy(lines, reals, (size_t)p->length * sizeof(REAL));
    } else if (!ga_dtype_is_complex(p->input)) {
        for (int64_t i = 0; i < p->length; i++)
            for (int64_t line = 0; line < count; line++)
                ((REAL *)(lines + line * p->pitch))[i] = reals[i * p->cell_stride + line];
    } else {
        for (int64_t i = 0; i < p->length; i++) {
            const Z *row = cells + i * p->cell_stride;
            if (i + PREFETCH_ROWS < p->length) {
                __builtin_prefetch(row + PREFETCH_ROWS * p->cell_stride);
                __builtin_prefetch(row + PREFETCH_ROWS * p->cell_stride + count - 1);
            }
            for (int64_t line = 0; line < count; line++)
                lines[line * p->pitch + i] = MAKE(F(creal)(row[line]), sign * F(cimag)(row[line]));
        }
    }
}

GA_FOR_EACH_ISA static void F(scatter)(const pass *p, int64_t count, Z *lines, Z *restrict out)
{
    const REAL divisor = (REAL)p->divisor;
    for (int64_t line = 0; divisor > 0 && line < count; line++)
        for (Z *cell = lines + line * p->pitch; cell < lines + line * p->pitch + p->kept; cell++)
            *cell = MAKE(F(creal)(*cell) / divisor, (0 - F(cimag)(*cell)) / divisor);
    if (p->cell_stride == 1 && count == 1) {
        memcpy(out, lines, (size_t)p->kept * sizeof(Z));
        return;
    }
    for (int64_t i = 0; i < p->kept; i++) {
        Z *row = out + i * p->cell_stride;
        if (i + PREFETCH_ROWS < p->kept) {
            __builtin_prefetch(row + PREFETCH_ROWS * p->cell_stride, 1);
            __builtin_prefetch(row + PREFETCH_ROWS * p->cell_stride + count - 1, 1);
        }
        for (int64_t line = 0; line < count; line++)
            row[line] = lines[line * p->pitch + i];
    }
}

/* A buffer holds a spare line, then the batch. Each result lands in the line before its input. */
static void F(run_batch)(const pass *p, void *plan, Z *buffer, int64_t first, Z *out)
{
    const int64_t count = ga_min(p->batch, p->lines - first);
    F(gather)(p, first, count, buffer + p->pitch);
    for (Z *line = buffer; line < buffer + count * p->pitch; line += p->pitch) {
        if (ga_dtype_is_complex(p->input))
            FFTW(execute_dft)(plan, line + p->pitch, line);
        else
            FFTW(execute_dft_r2c)(plan, (REAL *)(line + p->pitch), line);
    }
    F(scatter)(p, count, buffer, out + first * p->line_stride);
}

static void F(run_pass)(const pass *p, void *plan, void *buffers, void *out)
{
    if (p->workers == 1) { /* outside any parallel region, so that FFTW can start its own */
        for (int64_t first = 0; first < p->lines; first += p->batch)
            F(run_batch)(p, plan, buffers, first, out);
        return;
    }
#pragma omp parallel for schedule(static) num_threads(p->workers)
    for (int64_t first = 0; first < p->lines; first += p->batch)
        F(run_batch)
    (p, plan, (Z *)buffers + omp_get_thread_num() * (p->batch + 1) * p->pitch, first, out);
}

static void F(mirror)(const ga_step *step, int threads)
{
    const int64_t rows = step->out.rows;
    const int64_t cols = step->out.cols;
    const bool across = step->axes & GA_ACROSS;
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int64_t row = across ? 0 : rows / 2 + 1; row < rows; row++) {
        Z *to = (Z *)step->out.data + row * cols;
        const Z *from =
            (Z *)step->out.data + (step->axes & GA_DOWN ? (rows - row) % rows : row) * cols;
        for (int64_t col = across ? cols / 2 + 1 : 0; col < cols; col++) {
            const Z cell = from[across ? cols - col : col];
            to[col] = MAKE(F(creal)(cell), 0 - F(cimag)(cell));
        }
    }
}

#undef Z
#undef REAL
#undef MAKE
#undef F
#undef FFTW
