// The first cell that a sort would give each line, and its place, in one reading. Long lines are
// cut into parts, and a second launch picks among the parts' winners.
#include "sort_keys.cuh"

namespace
{
using namespace ga;

constexpr int threads = 256, at_once = 8; // loads that a thread has under way

template <class Key>
struct Winner {
    Key key;
    unsigned place;

    __device__ void meet(Winner other)
    {
        if (other.key < key || (other.key == key && other.place < place))
            *this = other;
    }
};

// A block has `threads / team` lines. Neighbouring threads read neighbouring cells: of one line if
// its cells are adjacent, and else of adjacent lines.
template <class Key>
struct Search {
    KeyRule<Key> rule;
    ga_sorting s;
    unsigned rows, cols; // of a matrix that is one line, whose places count down the columns
    int team, parts;
    unsigned part_length;
    Winner<Key> *winners;

    __device__ unsigned place_of(unsigned k) const
    {
        return cols > 1 ? k % cols * rows + k / cols : k;
    }

    __device__ void give(Index line, Winner<Key> best) const
    {
        const unsigned k = cols > 1 ? best.place % rows * cols + best.place / rows : best.place;
        const Key bits = rule.bits_of(best.key);
        if (s.places)
            s.places[line] = best.place + 1;
        if (s.sorted) // both zeros may have one key, and every NaN has the last
            static_cast<Key *>(s.sorted)[line] =
                bits != 0 && best.key != rule.nan
                    ? bits
                    : static_cast<const Key *>(s.cells)[line * s.line_stride + k * s.cell_stride];
    }
};

// Leaves the winner of a team, whose threads are `apart`, with its first member.
template <class Key>
__device__ void settle(Winner<Key> &best, int member, int team, int apart)
{
    __shared__ Winner<Key> shared[threads];
    for (int left = team; left > 1; left = (left + 1) / 2) {
        const int half = (left + 1) / 2;
        if (member >= half && member < left)
            shared[threadIdx.x] = best;
        __syncthreads();
        if (member + half < left)
            best.meet(shared[threadIdx.x + half * apart]);
    }
}

template <class Key>
__global__ __launch_bounds__(threads) void search(Search<Key> q)
{
    const int together = blockDim.x / q.team;
    const bool is_down = q.s.cell_stride > 1;
    const int member = is_down ? threadIdx.x / together : threadIdx.x % q.team;
    const Index line =
        Index(blockIdx.x) * together + (is_down ? threadIdx.x % together : threadIdx.x / q.team);
    const unsigned first = blockIdx.y * q.part_length;
    const unsigned end =
        line < q.s.lines ? unsigned(min(Index(first) + q.part_length, Index(q.s.length))) : 0;
    const Index step = q.team * q.s.cell_stride;
    const Key *cell = static_cast<const Key *>(q.s.cells) + line * q.s.line_stride +
                      Index(first + member) * q.s.cell_stride;
    Winner<Key> best = {KeyRule<Key>::last, first + member};
    const auto take = [&](Key bits, unsigned k) {
        const Key key = q.rule.key_of(bits);
        if (key < best.key ||
            (q.cols > 1 && key == best.key && q.place_of(k) < q.place_of(best.place)))
            best = {key, k};
    };
    unsigned k = first + member;
    for (; k + (at_once - 1) * q.team < end; k += at_once * q.team) {
        Key cells[at_once];
#pragma unroll
        for (int i = 0; i < at_once; i++, cell += step)
            cells[i] = *cell;
#pragma unroll
        for (int i = 0; i < at_once; i++)
            take(cells[i], k + i * q.team);
    }
#pragma unroll 4
    for (; k < end; k += q.team, cell += step)
        take(*cell, k);
    best.place = best.place < end ? q.place_of(best.place) : ~0U;
    settle(best, member, q.team, is_down ? together : 1);
    if (member == 0 && line < q.s.lines && q.parts > 1)
        q.winners[line * q.parts + blockIdx.y] = best;
    else if (member == 0 && line < q.s.lines)
        q.give(line, best);
}

template <class Key>
__global__ __launch_bounds__(threads) void finish(Search<Key> q)
{
    const int member = threadIdx.x % q.team;
    const Index line = (Index(blockIdx.x) * threads + threadIdx.x) / q.team;
    Winner<Key> best = {KeyRule<Key>::last, ~0U};
#pragma unroll 4
    for (int part = member; line < q.s.lines && part < q.parts; part += q.team)
        best.meet(q.winners[line * q.parts + part]);
    settle(best, member, q.team, 1);
    if (member == 0 && line < q.s.lines)
        q.give(line, best);
}

int power_of_two_within(Index most)
{
    int power = 1;
    while (2 * power <= ga_min(most, threads))
        power *= 2;
    return power;
}

int lines_of_block(const ga_sorting &s, int team)
{
    return int(s.cell_stride > 1 ? ga_min(threads / team, s.lines) : threads / team);
}

template <class Key>
Search<Key> search_for(const ga_context *context, const ga_step &step, void *workspace)
{
    const ga_sorting s = ga_sorting_of(&step);
    const ga_tensor &in = step.in[0];
    const int most = s.cell_stride == 1 ? threads : threads / int(s.lines <= 64 ? s.lines : 32);
    const int team = int(ga_min(most, power_of_two_within(s.length / (2 * at_once))));
    const Index blocks = ga_ceil_div(s.lines, lines_of_block(s, team));
    const Index stride = Index(team) * at_once;
    const Index wanted = ga_max(1, 8 * context->device.multiprocessors / blocks);
    const Index length = stride * ga_max(4, ga_ceil_div(s.length, wanted * stride));
    return {KeyRule<Key>(s.rule),
            s,
            unsigned(in.rows),
            unsigned(step.axes == GA_BOTH ? in.cols : 1),
            team,
            int(ga_ceil_div(s.length, length)),
            unsigned(length),
            Cells{workspace}};
}

} // namespace

ga_status ga_cuda_extreme_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace = with_key(task->step->in[0].dtype, [&](auto key) {
        const auto q = search_for<decltype(key)>(context, *task->step, nullptr);
        return int64_t(q.parts > 1 ? q.s.lines * q.parts * sizeof *q.winners : 0);
    });
    return GA_OK;
}

ga_status ga_cuda_extreme(ga_context *context, const ga_task *task)
{
    const ga_launch shape = with_key(task->step->in[0].dtype, [&](auto key) {
        auto q = search_for<decltype(key)>(context, *task->step, task->workspace);
        const int together = lines_of_block(q.s, q.team);
        ga_launch first = ga_linear_launch(ga_ceil_div(q.s.lines, together), together * q.team, 1);
        first.grid[1] = unsigned(q.parts);
        launch(context->stream, first, search<decltype(key)>, q);
        q.team = power_of_two_within(q.parts);
        if (q.parts > 1)
            launch(context->stream,
                   ga_linear_launch(ga_ceil_div(q.s.lines * q.team, threads), threads, 1),
                   finish<decltype(key)>, q);
        return first;
    });
    return ga_report_launch(task, GA_VECTOR, &shape);
}
