// Programs that reduce short lines. A line stays in the registers of `lanes` threads, so it is read
// once however often it is reduced and broadcast. Lines are the rows of the tensors; the host turns
// columns into rows by swapping strides, and sets `is_down`.
#pragma once

#include "fused/folds.cuh"

namespace ga
{

// A thread has `packs` packs in each of `lines` lines. Neighbouring threads take neighbours in
// memory: the same row, or with `is_down` the next column.
template <class I, int threads, int lanes, int line_count, int packs, int width, bool is_down>
struct LineCursor : Cursor<I, line_count * packs, width> {
    static constexpr int lines = line_count, side_by_side = threads / lanes;
    static constexpr int stride = is_down ? side_by_side : 1, span = is_down ? threads : lanes;
    static constexpr int shared_bytes = merge_slots(threads, stride, span) * GA_LARGEST_TOTAL;
    const ga_map_header &header;
    void *shared;

    __device__ LineCursor(const ga_map_header &of, void *memory) : header(of), shared(memory)
    {
        this->cols = I(header.cols);
        const I rows = I(header.rows);
#pragma unroll
        for (int l = 0; l < lines; l++) {
            const I row = (I(blockIdx.x) * lines + l) * side_by_side +
                          (is_down ? threadIdx.x % side_by_side : threadIdx.x / lanes);
#pragma unroll
            for (int p = 0; p < packs; p++) {
                const I col = (p * lanes + lane()) * width;
                this->place(l * packs + p, min(row, rows - 1), has(p) ? col : this->cols - width,
                            row < rows && has(p));
            }
        }
    }

    static __device__ int lane()
    {
        return is_down ? threadIdx.x / side_by_side : threadIdx.x % lanes;
    }

    // Only the last pack can lie beyond the line.
    __device__ bool has(int pack) const
    {
        return pack < packs - 1 || (pack * lanes + lane()) * width < this->cols;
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
                if (has(i / width))
                    total = Fold::take(total, operand.of(l * packs * width + i, this->cells));
            total = merge_lanes<Fold>(total, stride, span, shared);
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

template <class Body, int threads, int lanes, int lines, bool is_down>
__device__ void walk_lines(const MapArguments<Body::slots> &arguments)
{
    using Lines =
        LineCursor<typename Body::I, threads, lanes, lines, Body::packs, Body::width, is_down>;
    __shared__ Pack<int, 4> shared[Lines::shared_bytes / 16 + 1];
    compute_and_store<Body>(arguments, Lines(arguments.header, shared));
}

} // namespace ga
