// The first cell that a sort would give each line, and its place, in one reading. Long lines are
// cut into parts, and a second launch picks among the parts' winners.
#include "sort_keys.cuh"

namespace
{
using namespace ga;

constexpr int threads = 256, blocks_per_sm = 4;
constexpr int at_once = 8;                     // loads that a thread has under way
constexpr int few_cells = 7, side_by_side = 4; // of a short line; such lines of a thread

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

// The parts of a line take turns, so that the grid as a whole goes through memory in order.
template <class Key>
__global__ __launch_bounds__(threads, blocks_per_sm) void search(Search<Key> q)
{
    const unsigned together = blockDim.x / q.team;
    const bool is_down = q.s.cell_stride > 1;
    const unsigned member = is_down ? threadIdx.x / together : threadIdx.x % q.team;
    const Index line =
        Index(blockIdx.x) * together + (is_down ? threadIdx.x % together : threadIdx.x / q.team);
    const unsigned first = blockIdx.y * q.team * at_once + member;
    const unsigned end = line < q.s.lines ? unsigned(q.s.length) : 0;
    const Index step = q.team * q.s.cell_stride;
    const Key *start = static_cast<const Key *>(q.s.cells) + line * q.s.line_stride;
    Winner<Key> best = {KeyRule<Key>::last, first};
    for (unsigned k = first; k < end; k += q.parts * q.team * at_once) {
        const Key *cell = start + k * q.s.cell_stride;
        Key keys[at_once];
        keys[0] = *cell;
#pragma unroll
        for (int i = 1; i < at_once; i++) {
            cell += k + i * q.team < end ? step : 0; // a cell that is read again does not win
            keys[i] = *cell;
        }
        Winner<Key> least = {q.rule.key_of(keys[0]), 0};
#pragma unroll
        for (int i = 1; i < at_once; i++) {
            keys[i] = q.rule.key_of(keys[i]);
            least = keys[i] < least.key ? Winner<Key>{keys[i], unsigned(i)} : least;
        }
        if (least.key < best.key)
            best = {least.key, k + least.place * q.team};
        if (q.cols == 1 || least.key != best.key)
            continue;
            // In column order, a later cell may come first.
#pragma unroll
        for (int i = 0; i < at_once; i++) {
            const unsigned own = k + i * q.team;
            if ((i == 0 ? least.place == 0 : keys[i] == best.key) && own != best.place &&
                own < end && q.place_of(own) < q.place_of(best.place))
                best.place = own;
        }
    }
    best.place = best.place < end ? q.place_of(best.place) : ~0U;
    settle(best, member, q.team, is_down ? together : 1);
    if (member == 0 && line < q.s.lines && q.parts > 1)
        q.winners[line * q.parts + blockIdx.y] = best;
    else if (member == 0 && line < q.s.lines)
        q.give(line, best);
}

template <class Key>
__global__ __launch_bounds__(threads) void search_short_lines(Search<Key> q)
{
    const Index first = Index(blockIdx.x) * side_by_side * threads + threadIdx.x;
    const Key *cells[side_by_side];
    Winner<Key> best[side_by_side];
#pragma unroll
    for (int i = 0; i < side_by_side; i++) {
        const Index line = min(first + i * threads, Index(q.s.lines - 1));
        cells[i] = static_cast<const Key *>(q.s.cells) + line * q.s.line_stride;
        best[i] = {KeyRule<Key>::last, 0};
    }
#pragma unroll 1
    for (unsigned k = 0; k < q.s.length; k++)
#pragma unroll
        for (int i = 0; i < side_by_side; i++)
            best[i].meet({q.rule.key_of(cells[i][k * q.s.cell_stride]), k});
#pragma unroll
    for (int i = 0; i < side_by_side; i++)
        if (first + i * threads < q.s.lines)
            q.give(first + i * threads, best[i]);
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
    const int most = s.cell_stride == 1 ? threads : threads / int(s.lines <= 128 ? s.lines : 32);
    const int team = int(ga_min(most, power_of_two_within(s.length / (4 * at_once))));
    const Index blocks = ga_ceil_div(s.lines, lines_of_block(s, team));
    const Index turns = ga_ceil_div(s.length, team * at_once);
    const Index resident = blocks_per_sm * context->device.multiprocessors;
    const int parts = int(ga_max(1, ga_min(resident / blocks, turns / 4)));
    return {KeyRule<Key>(s.rule),
            s,
            unsigned(in.rows),
            unsigned(step.axes == GA_BOTH ? in.cols : 1),
            team,
            parts,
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
        if (q.s.length <= few_cells && q.cols == 1)
            return launch(
                context->stream,
                ga_linear_launch(ga_ceil_div(q.s.lines, side_by_side * threads), threads, 1),
                search_short_lines<decltype(key)>, q);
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
