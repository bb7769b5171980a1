// From a run-time cell type and launch shape to a kernel call.
#pragma once

#include "host/context.h"
#include "scalar.cuh"

#include <type_traits>

namespace ga
{

// Calls `visit` with a cell of the given type, whose value means nothing. It is compiled only for
// the types that are `Taken`.
template <template <class> class Taken, class Visit>
auto with_cell_if(ga_dtype dtype, Visit visit)
{
#define VISIT(id, name, matlab_class, Part, parts, round, Cell, ...)                               \
    if constexpr (Taken<Cell>::value)                                                              \
        if (dtype == id)                                                                           \
            return visit(Cell{});
    GA_NUMERIC_ROWS(VISIT)
#undef VISIT
    return decltype(visit(std::conditional_t<Taken<float>::value, float, Complex<float>>{}))();
}

template <class T>
using IsFloating = std::negation<std::is_integral<T>>;

template <class Visit>
auto with_complex_cell(ga_dtype dtype, Visit visit)
{
    return with_cell_if<std::is_class>(dtype, visit);
}

template <class Visit>
auto with_floating_cell(ga_dtype dtype, Visit visit)
{
    return with_cell_if<IsFloating>(dtype, visit);
}

template <class Visit>
auto with_cell(ga_dtype dtype, Visit visit)
{
    return with_cell_if<std::is_object>(dtype, visit);
}

// For kernels that only move cells, or conjugate them: real ones of one size are alike.
template <class Visit>
auto with_moved_cell(ga_dtype dtype, Visit visit)
{
    const size_t size = ga_dtype_size(dtype);
    return ga_dtype_is_complex(dtype) ? with_complex_cell(dtype, visit)
           : size == 1                ? visit(Byte{})
           : size == 2                ? visit(uint16_t{})
           : size == 4                ? visit(float{})
                                      : visit(double{});
}

// Converts to any pointer, so that one call serves the kernels of every cell type.
struct Cells {
    const void *data;
    template <class T>
    operator T *() const
    {
        return static_cast<T *>(const_cast<void *>(data));
    }
};

template <class... Parameters, class... Arguments>
ga_launch launch(cudaStream_t stream, ga_launch shape, void (*kernel)(Parameters...),
                 Arguments... arguments)
{
    kernel<<<dim3(shape.grid[0], shape.grid[1]), dim3(shape.block[0], shape.block[1]), 0, stream>>>(
        arguments...);
    return shape;
}

template <class T>
constexpr int pack_width = 16 / sizeof(T);

inline bool is_aligned(const void *data)
{
    return reinterpret_cast<uintptr_t>(data) % 16 == 0;
}

// The naive variants' kernels leave room in the registers for the largest block.
constexpr int most_threads = 1024;

} // namespace ga
