/* A template. REAL: float or double. MAKE: joins two parts. F: adds libm's suffix to a name. */
#define Z REAL complex

/* Copies between some lines of a matrix and a buffer, where they are dense and `pitch` apart. Lines
 * that are not dense in the matrix are neighbouring columns. */
static inline void F(move_cells)(const ga_tensor *t, int64_t count, char *buffer, int64_t pitch,
                                 int64_t size, bool gathers)
{
    for (int64_t line = 0; t->col_stride == 1 && line < count; line++) {
        char *own = (char *)t->data + line * t->row_stride * size;
        char *dense = buffer + line * pitch;
        memcpy(gathers ? dense : own, gathers ? own : dense, (size_t)(t->cols * size));
    }
    const int64_t stride = t->col_stride * size;
    const int64_t cells = t->col_stride > 1 ? t->cols : 0;
    char *row = t->data;
    for (int64_t i = 0; i < cells; i++, row += stride) {
        if (i + PREFETCH_ROWS < cells) {
            __builtin_prefetch(row + PREFETCH_ROWS * stride);
            __builtin_prefetch(row + PREFETCH_ROWS * stride + (count - 1) * size);
        }
        for (int64_t line = 0; line < count; line++) {
            char *dense = buffer + line * pitch + i * size;
            memcpy(gathers ? dense : row + line * size, gathers ? row + line * size : dense,
                   (size_t)size);
        }
    }
}

static inline void F(move_lines)(ga_tensor t, int64_t first, int64_t count, Z *buffer,
                                 int64_t pitch, bool gathers)
{
    t = ga_tensor_window(t, first, 0, count, t.cols);
    if (ga_dtype_is_complex(t.dtype)) /* a constant size makes each move one instruction */
        F(move_cells)(&t, count, (char *)buffer, pitch * (int64_t)sizeof(Z), sizeof(Z), gathers);
    else
        F(move_cells)(&t, count, (char *)buffer, pitch * (int64_t)sizeof(Z), sizeof(REAL), gathers);
}

/* A buffer holds a spare line, the batch and the plan's scratch. Each result lands in the line
 * before its input. */
GA_FOR_EACH_ISA static void F(run_batch)(const ga_fft_pass *p, const schedule *s, int64_t first,
                                         char *buffer)
{
    Z *lines = (Z *)buffer;
    const int64_t count = ga_min(s->batch, p->in.rows - first);
    const bool conjugates = p->goes_back && ga_dtype_is_complex(p->out.dtype);
    const int64_t conjugated_inputs =
        conjugates && ga_dtype_is_complex(p->in.dtype) ? p->in.cols : 0;
    const int64_t conjugated_outputs = conjugates ? p->out.cols : 0;
    const REAL divisor = (REAL)p->divisor;
    F(move_lines)(p->in, first, count, lines + s->pitch, s->pitch, true);
    for (Z *out = lines; out < lines + count * s->pitch; out += s->pitch) {
        Z *in = out + s->pitch;
        for (int64_t i = 0; i < conjugated_inputs; i++)
            in[i] = F(conj)(in[i]);
        ga_fft_line(s->plan, in, out, (char *)(lines + (s->batch + 1) * s->pitch));
        for (int64_t i = 0; i < conjugated_outputs; i++)
            out[i] = MAKE(F(creal)(out[i]) / divisor, (0 - F(cimag)(out[i])) / divisor);
    }
    F(move_lines)(p->out, first, count, lines, s->pitch, false);
}

static void F(run_pass)(const ga_fft_pass *p, const schedule *s, char *buffers)
{
    if (s->workers == 1) { /* outside any parallel region, so that the plan can start its own */
        for (int64_t first = 0; first < p->in.rows; first += s->batch)
            F(run_batch)(p, s, first, buffers);
        return;
    }
#pragma omp parallel for schedule(static) num_threads(s->workers)
    for (int64_t first = 0; first < p->in.rows; first += s->batch) {
        F(run_batch)(p, s, first, buffers + omp_get_thread_num() * s->buffer_bytes);
    }
}

static void F(mirror)(const ga_step *step, int threads)
{
    const int64_t rows = step->out.rows;
    const int64_t cols = step->out.cols;
    const bool across = step->axes & GA_ACROSS;
    const bool down = step->axes & GA_DOWN;
    Z *cells = step->out.data;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads)
    for (int64_t first = across ? cols / 2 + 1 : 0; first < cols; first += MIRRORED_RUN) {
        for (int64_t row = across ? 0 : rows / 2 + 1; row < rows; row++) {
            const Z *from = cells + (down && row > 0 ? rows - row : row) * cols;
            for (int64_t col = first; col < ga_min(first + MIRRORED_RUN, cols); col++) {
                const Z cell = from[across ? cols - col : col];
                cells[row * cols + col] = MAKE(F(creal)(cell), 0 - F(cimag)(cell));
            }
        }
    }
}

#undef Z
#undef REAL
#undef MAKE
#undef F
