// The commonest element-wise steps, which should not have to wait for a compiler.
#include "dispatch.cuh"
#include "host/map.h"
#include "map_kernels.cuh"

namespace
{
using namespace ga;

template <class T>
struct Copy {
    static constexpr int slots = 2, width = pack_width<T>;

    template <class Cursor>
    static __device__ void run(const ga_map_slot *slot, Cursor cursor, Alu &)
    {
        cursor.store(slot[0], cursor.template load<T>(slot[1]));
    }
};

// `fixed` is the slot that holds a constant, or 0.
template <class T, ga_op op, int fixed>
struct Binary {
    static constexpr int slots = 3, width = pack_width<T>;

    template <int which, class Cursor>
    static __device__ Pack<T, Cursor::width> read(const ga_map_slot *slot, Cursor cursor)
    {
        Pack<T, Cursor::width> pack;
        if (which != fixed)
            pack = cursor.template load<T>(slot[which]);
        for (int i = 0; which == fixed && i < Cursor::width; i++)
            pack.cells[i] = constant<T>(slot[which]);
        return pack;
    }

    template <class Cursor>
    static __device__ void run(const ga_map_slot *slot, Cursor cursor, Alu &alu)
    {
        auto pack = read<1>(slot, cursor);
        const auto second = read<2>(slot, cursor);
#pragma unroll
        for (int i = 0; i < Cursor::width; i++) {
            const T x = pack.cells[i], y = second.cells[i];
            pack.cells[i] = op == GA_OP_ADD        ? alu.add(x, y)
                            : op == GA_OP_SUBTRACT ? alu.subtract(x, y)
                            : op == GA_OP_MULTIPLY ? alu.multiply(x, y)
                                                   : alu.divide(x, y);
        }
        cursor.store(slot[0], pack);
    }
};

template <class Body, ga_map_kind kind>
__global__ __launch_bounds__(kind == GA_MAP_NAIVE ? most_threads : GA_MAP_THREADS) void map_kernel(
    const MapArguments<Body::slots> arguments)
{
    map<Body, kind>(arguments);
}

template <class Body>
const void *kernel_of(ga_map_kind kind)
{
    return reinterpret_cast<const void *>(kind == GA_MAP_FLAT ? map_kernel<Body, GA_MAP_FLAT>
                                          : kind == GA_MAP_STRIDED
                                              ? map_kernel<Body, GA_MAP_STRIDED>
                                              : map_kernel<Body, GA_MAP_NAIVE>);
}

template <class T, ga_op op>
const void *binary_kernel(int fixed, ga_map_kind kind)
{
    return fixed == 0   ? kernel_of<Binary<T, op, 0>>(kind)
           : fixed == 1 ? kernel_of<Binary<T, op, 1>>(kind)
                        : kernel_of<Binary<T, op, 2>>(kind);
}

template <class T>
const void *binary_kernel(int op, int fixed, ga_map_kind kind)
{
    return op == GA_OP_ADD        ? binary_kernel<T, GA_OP_ADD>(fixed, kind)
           : op == GA_OP_SUBTRACT ? binary_kernel<T, GA_OP_SUBTRACT>(fixed, kind)
           : op == GA_OP_MULTIPLY ? binary_kernel<T, GA_OP_MULTIPLY>(fixed, kind)
           : op == GA_OP_DIVIDE   ? binary_kernel<T, GA_OP_DIVIDE>(fixed, kind)
                                  : nullptr;
}

} // namespace

const void *ga_map_builtin(const ga_map_program *program, ga_map_kind kind)
{
    const ga_instruction last = program->code[program->count - 1];
    if (last.op == GA_OP_LOAD)
        return with_cell(ga_dtype(last.dtype),
                         [&](auto cell) { return kernel_of<Copy<decltype(cell)>>(kind); });
    if (ga_ops[last.op].arguments != 2)
        return nullptr;
    const int a = program->code[last.a].op;
    const int b = program->code[last.b].op;
    if (ga_ops[a].arguments > 0 || ga_ops[b].arguments > 0 ||
        (a == GA_OP_CONSTANT && b == GA_OP_CONSTANT))
        return nullptr;
    const int fixed = a == GA_OP_CONSTANT ? 1 : b == GA_OP_CONSTANT ? 2 : 0;
    return with_cell_if<std::is_arithmetic>(ga_dtype(last.dtype), [&](auto cell) {
        return binary_kernel<decltype(cell)>(last.op, fixed, kind);
    });
}
