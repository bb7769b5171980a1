/* Turns a step into the interpreter's values, and chooses the shape of its tiles. */
#include "cpu/halves.h"
#include "cpu/interpreter.h"

#include <stdlib.h>

enum {
    VECTOR = GA_VECTOR_CELLS,
    SHORT_ROW = 128, /* cells */
    STAGGER = 192,   /* bytes; spreads the registers over the cache's sets */

    /* The bytes of a tile. Larger ones spread the cost of interpreting, as long as the registers
     * that they fill stay in the first-level cache. */
    FILLED_BYTES = 16 << 10, /* of all such registers */
    SMALL_TILE = 4 << 10,
    MEDIUM_TILE = 8 << 10,
    TURNED_TILE = 16 << 10,   /* with a transposed operand */
    UNSTORED_TILE = 32 << 10, /* that fills none */

    /* The least bytes of its rows */
    TURNED_ROW = 256,
    STRIP_ROW = 1 << 10,

    /* Columns that are too short to be cut are shared out among the threads in strips. */
    FEWEST_REGIONS = 8,

    /* Operands from these sizes on pay for prefetching. */
    LARGE_TURNED_BYTES = 8 << 20,
    LARGE_BYTES = 24 << 20,

    UNCACHED_BYTES = 64 << 20 /* a larger result would not stay in the cache anyway */
};

static bool is_scalar(const ga_tensor *tensor)
{
    return ga_tensor_bytes(tensor) == (int64_t)ga_dtype_size(tensor->dtype);
}

/* The step's tensors, in the shape that has the longest rows. */
typedef struct operands {
    int count;
    ga_tensor in[GA_MAX_OPERANDS], out;
} operands;

static ga_tensor as_one_row(ga_tensor tensor)
{
    tensor.col_stride = !is_scalar(&tensor);
    tensor.cols *= tensor.rows;
    tensor.rows = 1;
    return tensor;
}

static void reshape(operands *o, ga_tensor (*change)(ga_tensor))
{
    for (int i = 0; i < o->count; i++)
        o->in[i] = change(o->in[i]);
    o->out = change(o->out);
}

static void choose_shape(ga_tile_program *p, const ga_step *step, operands *o)
{
    o->count = step->input_count;
    o->out = o->in[0] = step->out;
    for (int i = 0; i < o->count; i++)
        o->in[i] =
            step->kind == GA_STEP_TRANSPOSE ? ga_tensor_transposed(step->in[i]) : step->in[i];
    const ga_tensor *walked = o->count > 0 ? &o->in[0] : &o->out;
    p->axes = step->kind == GA_STEP_REDUCE || step->kind == GA_STEP_LINES ? step->axes : 0;
    if ((p->axes == GA_ACROSS && walked->rows == 1) || (p->axes == GA_DOWN && walked->cols == 1))
        p->axes = GA_BOTH;
    bool is_flat = ga_tensor_is_dense(&o->out);
    for (int i = 0; i < o->count; i++)
        is_flat &= ga_tensor_is_dense(&o->in[i]) || is_scalar(&o->in[i]);
    if ((p->axes == 0 || p->axes == GA_BOTH) && (is_flat || walked->cols == 1))
        reshape(o, is_flat ? as_one_row : ga_tensor_transposed);
    p->rows = walked->rows;
    p->cols = walked->cols;
}

static int axes_of(const ga_tensor *tensor)
{
    const ga_tensor distinct = ga_tensor_distinct(*tensor);
    return (distinct.rows > 1 ? GA_DOWN : 0) | (distinct.cols > 1 ? GA_ACROSS : 0);
}

static ga_view view_of(const ga_tensor *tensor)
{
    const int64_t size = (int64_t)ga_dtype_size(tensor->dtype);
    return (ga_view){tensor->data, tensor->rows > 1 ? tensor->row_stride * size : 0,
                     tensor->cols > 1 ? tensor->col_stride * size : 0};
}

static int add(ga_tile_program *p, ga_value value)
{
    value.size = (int)ga_dtype_size(value.dtype);
    value.spans |= value.varies;
    p->values[p->count] = value;
    return p->count++;
}

static int add_load(ga_tile_program *p, const ga_tensor *tensor)
{
    return add(p, (ga_value){GA_LOADED, tensor->dtype, .varies = axes_of(tensor),
                             .source = view_of(tensor), .may_stay = true});
}

/* Only an element-wise loop can read a repeated cell. A short row is best repeated in a register,
 * once, so that a loop takes the whole tile as one run. */
static int expanded(ga_tile_program *p, int a, int axes, bool is_for_loop)
{
    const ga_value *from = &p->values[a];
    if (from->spans == axes)
        return a;
    const bool may_stay = is_for_loop && (from->varies != GA_ACROSS || p->cols >= SHORT_ROW);
    return add(p, (ga_value){GA_EXPANDED, from->dtype, .a = a, .varies = from->varies,
                             .spans = axes, .may_stay = may_stay});
}

/* To or from a half type, once however many instructions ask for it. */
static int converted(ga_tile_program *p, int a, ga_dtype dtype)
{
    for (int i = a + 1; i < p->count; i++)
        if (p->values[i].op == GA_OP_CAST && p->values[i].a == a && p->values[i].dtype == dtype)
            return i;
    return add(p, (ga_value){GA_COMPUTED, dtype, .a = a, .b = a, .op = GA_OP_CAST,
                             .varies = p->values[a].varies,
                             .loop = ga_half_conversion(p->values[a].dtype, dtype, p->is_naive)});
}

static int widened(ga_tile_program *p, int a)
{
    return ga_dtype_is_half(p->values[a].dtype) ? converted(p, a, GA_FLOAT32) : a;
}

static int add_operation(ga_tile_program *p, ga_op op, ga_dtype dtype, int a, int b)
{
    if (op == GA_OP_CAST && p->values[a].dtype == dtype)
        return a;
    a = widened(p, a);
    b = widened(p, b);
    const ga_dtype from = p->values[a].dtype;
    if (ga_dtype_is_half(dtype))
        return converted(p, add_operation(p, op, ga_type(from)->computes_in, a, b), dtype);
    if (op == GA_OP_CAST && from == dtype)
        return a;
    ga_value value = {GA_COMPUTED, dtype, .op = op,
                      .varies = p->values[a].varies | p->values[b].varies};
    value.loop = op == GA_OP_CAST ? p->loops->cast[from][dtype] : p->loops->map[op][from];
    if (dtype == GA_INT64 && from != p->values[b].dtype)
        value.loop = p->loops->mixed[op][from != GA_INT64];
    value.a = expanded(p, a, value.varies, true);
    value.b = expanded(p, b, value.varies, true);
    return add(p, value);
}

static int add_reduction(ga_tile_program *p, ga_reduction reduction, ga_dtype dtype, int a,
                         double divisor)
{
    const int axes = ga_walked_axes(p);
    if (p->values[a].dtype == GA_UINT8) /* which has no folds of its own */
        a = add_operation(p, GA_OP_CAST, GA_INT32, a, a);
    a = expanded(p, widened(p, a), axes, false);
    return add(p, (ga_value){GA_REDUCED, dtype, .a = a, .varies = axes & ~p->axes,
                             .reduction = reduction, .divisor = divisor});
}

/* Returns the value that the last instruction gives. */
static int add_instructions(ga_tile_program *p, const ga_map_program *source, const operands *o)
{
    const double length = (double)(p->axes == GA_DOWN ? p->rows : p->cols);
    int values[GA_MAX_INSTRUCTIONS];
    int last = 0;
    for (int i = 0; i < source->count; i++) {
        const ga_instruction code = source->code[i];
        if (code.op == GA_OP_LOAD) {
            last = add_load(p, &o->in[code.a]);
        } else if (code.op == GA_OP_CONSTANT) {
            const ga_tensor cell =
                ga_tensor_dense((ga_shape){1, 1, code.dtype}, &p->constants[code.a]);
            ga_cell_store(cell.data, code.dtype, 0, source->constants[code.a]);
            last = add_load(p, &cell);
        } else if (code.op == GA_OP_STORE) {
            p->stores[p->store_count].value = expanded(p, values[code.a], ga_walked_axes(p), false);
            p->stores[p->store_count++].to = view_of(&o->in[code.b]);
        } else if (code.op == GA_OP_REDUCE) {
            last = add_reduction(p, code.reduction, code.dtype, values[code.a],
                                 code.is_mean ? length : 1);
        } else {
            last = add_operation(p, code.op, code.dtype, values[code.a], values[code.b]);
        }
        values[i] = last;
    }
    return last;
}

static bool is_turned(const ga_value *value)
{
    return value->kind == GA_LOADED && value->varies == GA_BOTH &&
           llabs(value->source.row_stride) < llabs(value->source.col_stride);
}

static int64_t whole_vectors(int64_t cells)
{
    return cells < VECTOR ? cells : cells / VECTOR * VECTOR;
}

/* The most columns that a tile of so many cells should have. */
static int64_t widest_tile(const ga_tile_program *p, ga_step_kind kind, bool turns, int64_t cells,
                           int64_t size)
{
    if (turns)
        return ga_max(TURNED_ROW / size, cells / p->rows);
    if (p->axes != GA_DOWN || p->is_naive)
        return cells;
    if (kind == GA_STEP_LINES)
        return ga_max(STRIP_ROW / size, cells / p->rows);
    const int64_t strips = ga_ceil_div(FEWEST_REGIONS, ga_ceil_div(p->rows, GA_FEWEST_ROWS));
    return ga_max(STRIP_ROW / size, p->cols / strips + VECTOR);
}

static void choose_tile(ga_tile_program *p, ga_step_kind kind)
{
    int64_t size = 1;
    int64_t all_sizes = 0;
    bool turns = false;
    p->shortest_row = VECTOR / 2;
    for (const ga_value *value = p->values; value < p->values + p->count; value++) {
        size = ga_max(size, value->size);
        all_sizes += value->size;
        turns |= is_turned(value);
        p->shortest_row = value->size <= 4 ? VECTOR : p->shortest_row;
    }
    all_sizes += 2 * size; /* for the spare registers */

    const int filled = ga_combine_values(p) + p->bypasses_cache;
    const bool is_small = kind != GA_STEP_LINES && filled * MEDIUM_TILE > FILLED_BYTES;
    const int64_t bytes = turns         ? TURNED_TILE
                          : filled == 0 ? UNSTORED_TILE
                          : is_small    ? SMALL_TILE
                                        : MEDIUM_TILE;
    const int64_t room = GA_REGISTER_BYTES - (p->count + 2) * (STAGGER + 64);
    const int64_t cells = whole_vectors(ga_min(bytes / size, room / all_sizes));
    const int64_t width = ga_min(widest_tile(p, kind, turns, cells, size),
                                 p->axes == GA_DOWN ? ga_min(cells, GA_MOST_LINES) : cells);
    p->tile_cols = ga_even_piece(p->cols, whole_vectors(width), VECTOR);
    p->tile_rows = ga_min(p->rows, whole_vectors(cells / p->tile_cols));
    if (p->axes == GA_ACROSS)
        p->tile_rows =
            ga_min(p->tile_rows, p->is_naive || p->tile_cols < p->cols ? 1 : GA_MOST_LINES);
}

/* The processor's own prefetching misses short streams, and stops while a tile is computed. */
static void plan_prefetching(ga_tile_program *p)
{
    const bool goes_down =
        p->tile_cols == p->cols || (p->axes == GA_DOWN && p->tile_rows < p->rows);
    p->prefetches = false;
    for (ga_value *value = p->values; !p->is_naive && value < p->values + p->count; value++) {
        if (value->kind != GA_LOADED || value->varies != ga_walked_axes(p))
            continue;
        const ga_view source = value->source;
        const int64_t bytes = p->rows * p->cols * value->size;
        const bool is_read_in_place =
            ga_view_is_dense(source, p->rows, p->cols, value->size) ||
            (source.col_stride == value->size && p->cols >= p->shortest_row);
        p->prefetches |= is_turned(value) && bytes >= LARGE_TURNED_BYTES;
        if (is_read_in_place && bytes >= LARGE_BYTES)
            value->ahead =
                goes_down ? p->tile_rows * source.row_stride : p->tile_cols * value->size;
    }
}

static void place_registers(ga_tile_program *p)
{
    int offset = 0;
    int64_t largest = 0;
    for (ga_value *value = p->values; value < p->values + p->count; value++) {
        const int64_t cells = (value->spans & GA_DOWN ? p->tile_rows : 1) *
                              (value->spans & GA_ACROSS ? p->tile_cols : 1);
        largest = ga_max(largest, value->size);
        value->offset = offset;
        offset += (int)ga_ceil_div(cells * value->size, 64) * 64 + STAGGER;
    }
    p->spare[0] = offset;
    p->spare[1] = offset + (int)(p->tile_rows * p->tile_cols * largest);
}

void ga_compile_step(ga_tile_program *p, const ga_step *step, ga_variant variant)
{
    operands o;
    choose_shape(p, step, &o);
    p->is_naive = variant == GA_NAIVE;
    p->loops = p->is_naive ? &ga_plain_loops : &ga_simd_loops;
    p->out = view_of(&o.out);
    p->bypasses_cache = !p->is_naive && ga_tensor_bytes(&o.out) >= UNCACHED_BYTES;
    p->count = p->store_count = 0;
    int result =
        step->program.count > 0 ? add_instructions(p, &step->program, &o) : add_load(p, &o.in[0]);
    if (step->kind == GA_STEP_TRANSPOSE && step->orientation[0] == GA_CONJUGATED)
        result = add_operation(p, GA_OP_CONJ, o.out.dtype, result, result);
    if (step->kind == GA_STEP_REDUCE)
        result = add_reduction(p, step->reduction, o.out.dtype, result, step->divisor);
    result = expanded(p, result, axes_of(&o.out), false);
    if (result < p->count - 1) /* the last instruction only copies an earlier value */
        add(p, (ga_value){GA_EXPANDED, o.out.dtype, .a = result, .varies = p->values[result].varies,
                          .spans = p->values[result].spans});
    choose_tile(p, step->kind);
    plan_prefetching(p);
    place_registers(p);
}
