// Programs that reduce short lines. A line stays in the registers of `lanes` threads, so it is read
// once however often it is reduced and broadcast. Lines are the rows of the tensors; the host turns
// columns into rows by swapping strides, and sets `is_down`.
#pragma once

#include "fused/folds.cuh"

namespace ga
{

// A line that is too long for one block is shared by a cluster of them, on Hopper or later.
namespace cluster
{

__device__ inline void arrive()
{
    asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
}

__device__ inline void wait()
{
    asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
}

// The same place in another block's shared memory.
template <class T>
__device__ T *in_block(T *own, unsigned rank)
{
    T *other;
    asm("mapa.u64 %0, %1, %2;" : "=l"(other) : "l"(own), "r"(rank));
    return other;
}

} // namespace cluster

// Each of `blocks` blocks has `lanes` threads for a line, and a thread has `packs` packs in each of
// `lines` lines. Neighbouring threads take neighbours in memory: the same row, or with `is_down`
// the next column.
template <class I, int threads, int blocks, int lanes, int line_count, int packs, int width,
          bool is_down>
struct LineCursor : Cursor<I, line_count * packs, width> {
    static constexpr int lines = line_count, side_by_side = threads / lanes;
    static constexpr int stride = is_down ? side_by_side : 1, span = is_down ? threads : lanes;

    struct alignas(16) Total {
        char bytes[GA_LARGEST_TOTAL];
    };
    struct Shared {
        Total of_warps[merge_slots(threads, stride, span) + 1];
        // One block may start on the next reduction while another still reads the last.
        Total of_blocks[2][blocks][blocks > 1 ? side_by_side : 1];
    };

    const ga_map_header &header;
    Shared &shared;
    mutable int exchanges = 0;

    __device__ LineCursor(const ga_map_header &of, Shared &memory) : header(of), shared(memory)
    {
        this->cols = I(header.cols);
        const I rows = I(header.rows);
#pragma unroll
        for (int l = 0; l < lines; l++) {
            const I row = (I(blockIdx.x / blocks) * lines + l) * side_by_side + own_line();
#pragma unroll
            for (int p = 0; p < packs; p++)
                this->place(l * packs + p, min(row, rows - 1),
                            has(p) ? col_of(p) : this->cols - width, row < rows && has(p));
        }
    }

    static __device__ int own_line()
    {
        return is_down ? threadIdx.x % side_by_side : threadIdx.x / lanes;
    }
    static __device__ int own_lane()
    {
        return is_down ? threadIdx.x / side_by_side : threadIdx.x % lanes;
    }
    static __device__ int lane()
    {
        return blockIdx.x % blocks * lanes + own_lane();
    }
    static __device__ I col_of(int pack)
    {
        return (pack * blocks * lanes + lane()) * width;
    }

    template <class Fold>
    __device__ typename Fold::Value merge_blocks(typename Fold::Value total) const
    {
        using Value = typename Fold::Value;
        auto &totals = shared.of_blocks[exchanges % 2];
        if (exchanges++ == 0) // until then, the other blocks may not have started
            cluster::wait();
        if (own_lane() < blocks)
            *cluster::in_block(reinterpret_cast<Value *>(&totals[blockIdx.x % blocks][own_line()]),
                               own_lane()) = total;
        __syncwarp();
        cluster::arrive();
        cluster::wait();
        total = reinterpret_cast<const Value &>(totals[0][own_line()]);
#pragma unroll
        for (int block = 1; block < blocks; block++)
            total = Fold::merge(total, reinterpret_cast<const Value &>(totals[block][own_line()]));
        return total;
    }

    // Only the last pack can lie beyond the line.
    __device__ bool has(int pack) const
    {
        return pack < packs - 1 || col_of(pack) < this->cols;
    }

    template <class T>
    __device__ Values<T, lines> load_lines(const ga_map_slot &slot) const
    {
        Values<T, lines> values;
#pragma unroll
        for (int l = 0; l < lines; l++)
            values.cells[l] =
                static_cast<const T *>(slot.data)[this->row[l * packs] * I(slot.row_stride)];
        return values;
    }

    template <class Fold, class Out, class Operand>
    __device__ Values<Out, lines> reduce(const Operand &operand, Alu &alu) const
    {
        Values<Out, lines> results;
#pragma unroll
        for (int l = 0; l < lines; l++) {
            auto total = Fold::start();
#pragma unroll
            for (int i = 0; i < packs * width; i++)
                total = take_if<Fold>(has(i / width), total,
                                      computed(operand.of(l * packs * width + i, this->cells)));
            total = merge_lanes<Fold>(total, stride, span, shared.of_warps);
            if constexpr (blocks > 1)
                total = merge_blocks<Fold>(total);
            alu.cast(results.cells[l], Fold::result(total, header));
        }
        return results;
    }

    // A result with one cell for each line has one of these two kinds of access.
    template <ga_access access, class T, int count>
    __device__ void store(const ga_map_slot &slot, const Values<T, count> &values) const
    {
        if constexpr (access != GA_ACCESS_ROWS && access != GA_ACCESS_ONCE) {
            Cursor<I, lines * packs, width>::template store<access>(slot, values);
        } else {
#pragma unroll
            for (int l = 0; l < lines; l++)
                if (lane() == 0 && this->is_valid[l * packs])
                    static_cast<T *>(slot.data)[this->row[l * packs] * I(slot.row_stride)] =
                        values.cells[l];
        }
    }
};

template <class Body, int threads, int blocks, int lanes, int lines, bool is_down>
__device__ void walk_lines(const MapArguments<Body::slots> &arguments)
{
    using Lines = LineCursor<typename Body::I, threads, blocks, lanes, lines, Body::packs,
                             Body::width, is_down>;
    __shared__ typename Lines::Shared shared;
    if constexpr (blocks > 1)
        cluster::arrive();
    compute_and_store<Body>(arguments, Lines(arguments.header, shared));
}

} // namespace ga
