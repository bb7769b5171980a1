// The commonest programs on real cells, which should not have to wait for a compiler: a copy, one
// of + - .* ./, and a plain reduction.
#include "dispatch.cuh"
#include "fused/walk_reduce.cuh"
#include "host/program.h"

namespace ga
{

// How a built-in Body walks: in whole packs, or cell by cell, which suits any tensor.
template <class T, ga_access how, int bytes, int slot_count>
struct Layout {
    using I = int;
    static constexpr ga_access access = how, out_access = how;
    static constexpr int slots = slot_count, width = how == GA_ACCESS_CELLS ? 1 : pack_width<T>;
    static constexpr int packs = bytes / (width * sizeof(T));
    static constexpr bool wraps = how == GA_ACCESS_FLAT;
};

} // namespace ga

namespace
{
using namespace ga;

template <class T, class Layout>
struct Copy : Layout {
    template <class Cursor>
    static __device__ auto run(const ga_map_slot *slot, const Cursor &cursor, Alu &)
    {
        return cursor.template load<T, Layout::access>(slot[1]);
    }
};

// `fixed` is the slot that holds a constant, or 0.
template <class T, class Layout, ga_op op, int fixed>
struct Binary : Layout {
    template <int which, class Cursor>
    static __device__ auto read(const ga_map_slot *slot, const Cursor &cursor)
    {
        if constexpr (which == fixed)
            return constant<T>(slot[which]);
        else
            return cursor.template load<T, Layout::access>(slot[which]);
    }

    template <class Cursor>
    static __device__ auto run(const ga_map_slot *slot, const Cursor &cursor, Alu &alu)
    {
        const auto first = read<1>(slot, cursor);
        const auto second = read<2>(slot, cursor);
        Values<T, Cursor::cells> out;
#pragma unroll
        for (int i = 0; i < Cursor::cells; i++) {
            const T x = first.of(i, Cursor::cells), y = second.of(i, Cursor::cells);
            out.cells[i] = op == GA_OP_ADD        ? alu.add(x, y)
                           : op == GA_OP_SUBTRACT ? alu.subtract(x, y)
                           : op == GA_OP_MULTIPLY ? alu.multiply(x, y)
                                                  : alu.divide(x, y);
        }
        return out;
    }
};

template <class Body>
__global__ __launch_bounds__(most_threads) void map_naive(const MapArguments<Body::slots> arguments)
{
    walk_naive<Body>(arguments);
}

template <class Body>
__global__
__launch_bounds__(GA_MAP_THREADS) void map_cells(const MapArguments<Body::slots> arguments)
{
    walk_cells<Body>(arguments);
}

template <class Body, class Fold, class Out>
__global__ __launch_bounds__(most_threads) void fold_naive(const MapArguments<2> arguments)
{
    reduce_naive<Body, Fold, Out>(arguments);
}

template <class Body, class Fold, class Out, ga_walk walk>
__global__ __launch_bounds__(GA_MAP_THREADS,
                             GA_BLOCKS_PER_SM) void fold(const MapArguments<2> arguments)
{
    if constexpr (walk == GA_WALK_REDUCE_COLUMNS)
        reduce_columns<Body, Fold, Out>(arguments);
    else
        reduce_rows<Body, Fold, Out, walk == GA_WALK_REDUCE_ALL>(arguments);
}

template <class Kernel>
const void *address_of(Kernel *kernel)
{
    return reinterpret_cast<const void *>(kernel);
}

// `make` gives a Body for a Layout.
template <class T, class Make>
const void *map_kernel(ga_program_launch *launch, Make make)
{
    using Flat = decltype(make(Layout<T, GA_ACCESS_FLAT, 16, 3>()));
    using Strided = decltype(make(Layout<T, GA_ACCESS_CELLS, 16, 3>()));
    const ga_kernel_form &form = launch->form;
    const int64_t cells = launch->arguments.header.rows * launch->arguments.header.cols;
    if (form.walk == GA_WALK_NAIVE)
        return address_of(map_naive<Strided>);
    bool is_flat = form.width == Flat::width && form.out.access == GA_ACCESS_FLAT;
    for (int i = 0; i < form.input_count; i++)
        is_flat &= form.in[i].access == GA_ACCESS_FLAT;
    if (form.is_down || form.is_large || (!is_flat && cells >= GA_FEW_CELLS_TO_COMPILE))
        return nullptr;
    launch->blocks = ga_ceil_div(cells, GA_MAP_THREADS * pack_width<T>);
    return is_flat ? address_of(map_cells<Flat>) : address_of(map_cells<Strided>);
}

template <class T, ga_op op>
const void *binary_kernel(ga_program_launch *launch, int fixed)
{
    return fixed == 0
               ? map_kernel<T>(launch, [](auto l) { return Binary<T, decltype(l), op, 0>(); })
           : fixed == 1
               ? map_kernel<T>(launch, [](auto l) { return Binary<T, decltype(l), op, 1>(); })
               : map_kernel<T>(launch, [](auto l) { return Binary<T, decltype(l), op, 2>(); });
}

template <class T>
const void *arithmetic_kernel(ga_program_launch *launch)
{
    const ga_kernel_form &form = launch->form;
    const ga_instruction last = form.code[form.count - 1];
    for (int i = 0; i < form.count; i++)
        if (form.code[i].op == GA_OP_STORE)
            return nullptr;
    if (last.op == GA_OP_LOAD)
        return map_kernel<T>(launch, [](auto l) { return Copy<T, decltype(l)>(); });
    if (!ga_is_arithmetic(last.op) || form.input_count == 0)
        return nullptr;
    const ga_instruction a = form.code[last.a], b = form.code[last.b];
    if (ga_ops[a.op].arguments > 0 || ga_ops[b.op].arguments > 0)
        return nullptr;
    const int fixed = a.op == GA_OP_CONSTANT ? 1 : b.op == GA_OP_CONSTANT ? 2 : 0;
    const void *kernel =
        last.op == GA_OP_ADD        ? binary_kernel<T, GA_OP_ADD>(launch, fixed)
        : last.op == GA_OP_SUBTRACT ? binary_kernel<T, GA_OP_SUBTRACT>(launch, fixed)
        : last.op == GA_OP_MULTIPLY ? binary_kernel<T, GA_OP_MULTIPLY>(launch, fixed)
                                    : binary_kernel<T, GA_OP_DIVIDE>(launch, fixed);
    ga_map_slot *slots = launch->arguments.slots;
    const auto slot_of = [&](ga_instruction code) {
        return slots[1 + code.a + (code.op == GA_OP_LOAD ? 0 : form.input_count)];
    };
    const ga_map_slot operands[] = {slot_of(a), slot_of(b)};
    if (kernel)
        memcpy(slots + 1, operands, sizeof operands);
    return kernel;
}

template <class T, class Fold>
const void *fold_kernel(const ga_kernel_form &form, bool is_few)
{
    using Flat = Copy<T, Layout<T, GA_ACCESS_FLAT, 64, 2>>;
    using Packed = Copy<T, Layout<T, GA_ACCESS_PACKS, 64, 2>>;
    using Strided = Copy<T, Layout<T, GA_ACCESS_CELLS, 64, 2>>;
    const bool is_packed = form.width == Packed::width && form.in[0].access != GA_ACCESS_CELLS;
    if (form.walk == GA_WALK_REDUCE_NAIVE)
        return address_of(fold_naive<Strided, Fold, T>);
    if (form.is_large || (!is_packed && form.width > 1))
        return nullptr;
    const bool is_flat = is_packed && form.in[0].access == GA_ACCESS_FLAT;
    if (form.walk == GA_WALK_REDUCE_ALL)
        return is_flat ? address_of(fold<Flat, Fold, T, GA_WALK_REDUCE_ALL>) : nullptr;
    if (form.walk == GA_WALK_REDUCE_ROWS)
        return is_flat ? address_of(fold<Flat, Fold, T, GA_WALK_REDUCE_ROWS>) : nullptr;
    return is_packed ? address_of(fold<Packed, Fold, T, GA_WALK_REDUCE_COLUMNS>)
           : is_few  ? address_of(fold<Strided, Fold, T, GA_WALK_REDUCE_COLUMNS>)
                     : nullptr;
}

template <class T, int flags>
const void *reduction_kernel(const ga_kernel_form &form, bool is_few)
{
#define KERNEL(id, kind, merge, result, start, step, finish, Fold)                                 \
    if constexpr (kind != GA_MULTIPLIES &&                                                         \
                  (GA_REDUCE_##id == GA_REDUCE_SUM || !(flags & GA_FOLD_MEAN)))                    \
        if (form.reduction == GA_REDUCE_##id)                                                      \
            return fold_kernel<T, Fold<T, flags>>(form, is_few);
    GA_REDUCTION_ROWS(KERNEL)
    return nullptr;
}

template <class T>
const void *reduction_kernel(const ga_kernel_form &form, bool is_few)
{
    constexpr int narrow = is_same<T, float> ? GA_FOLD_FLOAT32 : 0;
    const int flags = ga_fold_flags(&form, form.is_mean, ga_dtype(form.out.dtype));
    if (form.count > 1 || form.out.dtype != form.in[0].dtype)
        return nullptr;
    return flags == 0              ? reduction_kernel<T, 0>(form, is_few)
           : flags == GA_FOLD_MEAN ? reduction_kernel<T, GA_FOLD_MEAN>(form, is_few)
           : flags == narrow       ? reduction_kernel<T, narrow>(form, is_few)
                                   : reduction_kernel<T, narrow | GA_FOLD_MEAN>(form, is_few);
}

template <class T>
using IsCommon = std::bool_constant<std::is_floating_point_v<T> || is_same<T, int>>;

} // namespace

const void *ga_built_in_kernel(ga_program_launch *launch)
{
    const ga_kernel_form &form = launch->form;
    const ga_dtype dtype = ga_dtype(form.out.dtype);
    const bool is_few =
        launch->arguments.header.rows * launch->arguments.header.cols < GA_FEW_CELLS_TO_COMPILE;
    for (int i = 0; i <= form.input_count; i++)
        if ((i ? form.in[i - 1] : form.out).access >= GA_JUMPS_DOWN)
            return nullptr;
    switch (ga_walk(form.walk)) {
    case GA_WALK_NAIVE:
    case GA_WALK_CELLS:
        return with_cell_if<IsCommon>(
            dtype, [&](auto cell) { return arithmetic_kernel<decltype(cell)>(launch); });
    case GA_WALK_REDUCE_NAIVE:
    case GA_WALK_REDUCE_ALL:
    case GA_WALK_REDUCE_ROWS:
    case GA_WALK_REDUCE_COLUMNS:
        return with_cell_if<std::is_floating_point>(
            dtype, [&](auto cell) { return reduction_kernel<decltype(cell)>(form, is_few); });
    case GA_WALK_TILES:
    case GA_WALK_LINES:
        break;
    }
    return nullptr;
}
