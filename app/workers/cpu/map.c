/* Element-wise steps. A program runs over one small block of cells at a time, an instruction per
 * SIMD loop, so that its intermediate values never leave the cache. */
#include "cpu/loops.h"
#include "platform/memory.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BLOCK_CELLS = 512,
    REGISTER_BYTES = BLOCK_CELLS * 16 + 192, /* staggered across the cache's sets */
    THREAD_BYTES = GA_MAX_INSTRUCTIONS * REGISTER_BYTES,
    UNCACHED_BYTES = 64 << 20, /* a larger result would not stay in the cache anyway */
    SHORTEST_ROW = 64          /* blocks run on across the ends of shorter rows */
};

typedef struct machine {
    const ga_step *step;
    int32_t last; /* instruction */
    ga_map_loop *loops[GA_MAX_INSTRUCTIONS];
    int64_t line; /* no block crosses a multiple of this many cells */
    bool is_direct[GA_MAX_OPERANDS], is_out_direct; /* a block's cells lie side by side */
    bool bypasses_cache;
} machine;

ga_status ga_cpu_map_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace = 0;
    const size_t bytes = (size_t)context->threads * THREAD_BYTES;
    if (!context->map_registers)
        context->map_registers = ga_pages_alloc(bytes);
    return context->map_registers ? GA_OK : ga_fail_memory(task->error, bytes);
}

static bool is_scalar(const ga_tensor *tensor)
{
    return ga_tensor_bytes(tensor) == (int64_t)ga_dtype_size(tensor->dtype);
}

static bool is_direct(const machine *m, const ga_tensor *tensor)
{
    return ga_tensor_is_dense(tensor) || (tensor->col_stride == 1 && m->line == tensor->cols);
}

static void set_up(machine *m, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_loops *loops = ga_loops_for(task);
    bool is_flat = ga_tensor_is_dense(&step->out);
    for (int32_t i = 0; i < step->input_count; i++)
        is_flat &= ga_tensor_is_dense(&step->in[i]) || is_scalar(&step->in[i]);
    m->step = step;
    m->last = step->program.count - 1;
    m->line = step->out.cols * (is_flat || step->out.cols < SHORTEST_ROW ? step->out.rows : 1);
    m->is_out_direct = is_direct(m, &step->out);
    m->bypasses_cache = m->is_out_direct && task->variant != GA_NAIVE &&
                        ga_tensor_bytes(&step->out) >= UNCACHED_BYTES;
    for (int32_t i = 0; i < step->input_count; i++)
        m->is_direct[i] = is_direct(m, &step->in[i]);
    for (int32_t i = 0; i <= m->last; i++) {
        const ga_instruction *code = &step->program.code[i];
        const int from = ga_ops[code->op].arguments > 0 ? step->program.code[code->a].dtype : 0;
        m->loops[i] =
            code->op == GA_OP_CAST ? loops->cast[from][code->dtype] : loops->map[code->op][from];
    }
}

/* Fills the registers that are the same for every block, and leaves NULL for the others. */
static void fill_constants(const machine *m, char *registers, const void **constants)
{
    const ga_step *step = m->step;
    const int64_t count = ga_min(m->line, BLOCK_CELLS);
    for (int32_t i = 0; i <= m->last; i++) {
        const ga_instruction *code = &step->program.code[i];
        constants[i] = NULL;
        if (code->op != GA_OP_CONSTANT &&
            !(code->op == GA_OP_LOAD && is_scalar(&step->in[code->a])))
            continue;
        ga_scalar cell;
        ga_tensor repeated = ga_tensor_dense((ga_shape){1, 1, code->dtype}, &cell);
        if (code->op == GA_OP_CONSTANT)
            ga_cell_store(&cell, code->dtype, 0, step->program.constants[code->a]);
        else
            repeated.data = step->in[code->a].data;
        repeated = ga_tensor_expand(repeated, 1, count);
        char *own = registers + (ptrdiff_t)i * REGISTER_BYTES;
        ga_tensor_copy(GA_UPLOAD, &repeated, 0, count, own);
        constants[i] = own;
    }
}

static void *address(const ga_tensor *tensor, int64_t row, int64_t col)
{
    return ga_tensor_window(*tensor, row, col, 1, 1).data;
}

/* An ordinary store first reads the line that it overwrites, which is a quarter of a sum's traffic.
 */
static void write_past_cache(char *to, const char *from, size_t bytes)
{
    size_t done = 0;
#ifdef __SSE2__
    for (; (uintptr_t)to % 16 == 0 && done + 16 <= bytes; done += 16)
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
#endif
    memcpy(to + done, from + done, bytes - done);
}

static bool run_block(const machine *m, char *registers, const void *const *constants,
                      int64_t first, int count)
{
    const ga_step *step = m->step;
    const int32_t last = m->last;
    const int64_t row = first / step->out.cols;
    const int64_t col = first % step->out.cols;
    const void *values[GA_MAX_INSTRUCTIONS];
    const void *result = NULL;
    bool saturated = false;
    for (int32_t i = 0; i <= last; i++) {
        const ga_instruction code = step->program.code[i];
        void *own = registers + (ptrdiff_t)i * REGISTER_BYTES;
        if (constants[i]) {
            result = constants[i];
        } else if (code.op == GA_OP_LOAD && m->is_direct[code.a]) {
            result = address(&step->in[code.a], row, col);
        } else if (code.op == GA_OP_LOAD) {
            ga_tensor_copy(GA_UPLOAD, &step->in[code.a], first, count, own);
            result = own;
        } else if (i == last && m->is_out_direct && !m->bypasses_cache) {
            return m->loops[i](address(&step->out, row, col), values[code.a], values[code.b],
                               count) ||
                   saturated;
        } else {
            saturated |= m->loops[i](own, values[code.a], values[code.b], count);
            result = own;
        }
        values[i] = result;
    }
    if (m->bypasses_cache)
        write_past_cache(address(&step->out, row, col), result,
                         (size_t)count * ga_dtype_size(step->out.dtype));
    else
        ga_tensor_copy(GA_DOWNLOAD, &step->out, first, count, (void *)result);
    return saturated;
}

ga_status ga_cpu_map(ga_context *context, const ga_task *task)
{
    machine m = {0};
    set_up(&m, task);
    const int64_t cells = task->step->out.rows * task->step->out.cols;
    const int64_t per_line = ga_ceil_div(m.line, BLOCK_CELLS);
    const int64_t blocks = cells / m.line * per_line;
    bool saturated = false;
#pragma omp parallel num_threads(ga_cpu_begin(context, task, GA_SIMD, (double)cells))              \
    reduction(||                                                                                   \
              : saturated)
    {
        char *registers = context->map_registers + (ptrdiff_t)omp_get_thread_num() * THREAD_BYTES;
        const void *constants[GA_MAX_INSTRUCTIONS];
        fill_constants(&m, registers, constants);
#pragma omp for schedule(guided, 16) nowait
        for (int64_t block = 0; block < blocks; block++) {
            const int64_t start = block % per_line * BLOCK_CELLS;
            saturated |= run_block(&m, registers, constants, block / per_line * m.line + start,
                                   (int)ga_min(BLOCK_CELLS, m.line - start));
        }
        atomic_thread_fence(memory_order_seq_cst); /* stores past the cache are not ordered */
    }
    task->outcome->saturated |= saturated;
    return GA_OK;
}
