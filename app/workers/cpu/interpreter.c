#include "cpu/interpreter.h"

#include <omp.h>
#include <stdatomic.h>

/* Up to this many cells, a thread finds its share in its own cache when it gets the same one in
 * each step. Beyond, it matters more that a slow core takes less. */
enum { CACHED_CELLS = 1 << 21, SHARES_OF_THREAD = 16 };

static void start(ga_interpreter *in, const ga_tile_program *program)
{
    in->program = program;
    in->saturated = false;
    for (int i = 0; i < program->count; i++)
        in->held[i].tile = (ga_tile){0};
}

/* The cells of a value that a tile needs. */
static inline ga_tile needed(const ga_value *value, const ga_tile *tile)
{
    return (ga_tile){
        value->varies & GA_DOWN ? tile->row : 0, value->varies & GA_ACROSS ? tile->col : 0,
        value->spans & GA_DOWN ? tile->rows : 1, value->spans & GA_ACROSS ? tile->cols : 1};
}

static inline ga_view register_of(ga_interpreter *in, const ga_value *value, ga_tile own)
{
    return (ga_view){in->registers + value->offset, own.cols * value->size, value->size};
}

static inline bool suits_loops(const ga_tile_program *p, ga_view view, ga_tile own, int64_t size)
{
    return ga_view_is_dense(view, own.rows, own.cols, size) ||
           (view.col_stride == size && own.cols >= p->shortest_row);
}

static inline bool is_one_run(ga_view view, int64_t cols)
{
    return view.row_stride == cols * view.col_stride;
}

static void run_chain(ga_interpreter *in, const ga_value *value, const ga_tile *tile, int64_t rows,
                      int64_t cols, char *out, int64_t out_stride)
{
    ga_link links[GA_MOST_LINKS];
    bool is_flat = out_stride == cols * value->size;
    for (int i = 0; i < value->link_count; i++) {
        const ga_planned_link *link = &in->program->links[value->first_link + i];
        const ga_view *operand = ga_evaluate(in, link->operand, tile);
        const ga_view *factor = link->factor < 0 ? NULL : ga_evaluate(in, link->factor, tile);
        links[i] = (ga_link){link->op, operand, factor, in->program->values[link->operand].ahead};
        is_flat &= is_one_run(*operand, cols) && (!factor || is_one_run(*factor, cols));
    }
    value->chain(out, out_stride, links, value->link_count, is_flat ? 1 : rows,
                 is_flat ? rows * cols : cols);
}

GA_INLINED void compute(ga_interpreter *in, const ga_value *value, const ga_tile *tile, ga_tile own,
                        ga_view to)
{
    if (value->chain && own.rows * own.cols >= GA_VECTOR_CELLS) {
        run_chain(in, value, tile, own.rows, own.cols, to.data, to.row_stride);
        return;
    }
    const ga_view *a = ga_evaluate(in, value->a, tile);
    const ga_view *b = value->b == value->a ? a : ga_evaluate(in, value->b, tile);
    ga_arguments arguments = {a, b, own.rows, own.cols, 0};
    if (is_one_run(to, own.cols) && is_one_run(*a, own.cols) && is_one_run(*b, own.cols))
        arguments = (ga_arguments){a, b, 1, own.rows * own.cols, 0};
    in->saturated |= value->loop(to.data, to.row_stride, &arguments);
}

/* Asks for the tile that most likely comes next, so that memory is busy while this one is computed.
 */
static void prefetch_next(const ga_tile_program *p, const ga_view *cells, const ga_tile *tile)
{
    const bool is_below = p->axes == GA_DOWN || tile->col + tile->cols == p->cols;
    const int64_t row = is_below ? tile->row + tile->rows : tile->row;
    const int64_t col = !is_below ? tile->col + tile->cols : p->axes == GA_DOWN ? tile->col : 0;
    if (row < p->rows)
        ga_prefetch_tile(ga_view_from(*cells, row, col), ga_min(p->tile_rows, p->rows - row),
                         ga_min(p->tile_cols, p->cols - col));
}

/* Returns where the cells are: in `to`, unless loops can read them where they lie. */
GA_INLINED ga_view produce(ga_interpreter *in, const ga_value *value, const ga_tile *tile,
                           ga_tile own, ga_view to)
{
    ga_view from = {0};
    switch (value->kind) {
    case GA_COMPUTED:
        compute(in, value, tile, own, to);
        return to;
    case GA_REDUCED:
        ga_reduce_lines(in, value, &own, to.data);
        return to;
    case GA_LOADED:
        if (in->program->prefetches && value->varies == GA_BOTH)
            prefetch_next(in->program, &value->source, tile);
        from = ga_view_from(value->source, own.row, own.col);
        break;
    case GA_EXPANDED: {
        const ga_view *cells = ga_evaluate(in, value->a, tile);
        from = (ga_view){cells->data, value->varies & GA_DOWN ? cells->row_stride : 0,
                         value->varies & GA_ACROSS ? cells->col_stride : 0};
        break;
    }
    }
    if (own.cols == 1)
        from.col_stride = from.row_stride;
    const bool repeats =
        from.col_stride == 0 && (own.cols >= in->program->shortest_row || from.row_stride == 0);
    if (value->may_stay && (repeats || suits_loops(in->program, from, own, value->size)))
        return from;
    ga_copy_tile(to, from, own.rows, own.cols, value->size);
    return to;
}

const ga_view *ga_evaluate(ga_interpreter *in, int index, const ga_tile *tile)
{
    const ga_value *value = &in->program->values[index];
    const ga_tile own = needed(value, tile);
    ga_held *held = &in->held[index];
    if (held->tile.row != own.row || held->tile.col != own.col || held->tile.rows != own.rows ||
        held->tile.cols != own.cols) {
        held->view = produce(in, value, tile, own, register_of(in, value, own));
        held->tile = own;
    }
    return &held->view;
}

/* The next tile of the first operand that is worth prefetching, if there is one. */
static ga_view next_input(const ga_tile_program *p, const ga_tile *tile, ga_view otherwise)
{
    for (const ga_value *value = p->values; value < p->values + p->count; value++)
        if (value->ahead != 0) {
            ga_view next = ga_view_from(value->source, tile->row, tile->col);
            next.data += value->ahead;
            return next;
        }
    return otherwise;
}

void ga_evaluate_result(ga_interpreter *in, const ga_tile *tile)
{
    const ga_tile_program *p = in->program;
    const ga_value *result = &p->values[p->count - 1];
    const int64_t size = result->size;
    const ga_tile own = needed(result, tile);
    ga_view out = ga_view_from(p->out, tile->row, tile->col);
    if (own.cols == 1)
        out.col_stride = out.row_stride;
    const bool suits = suits_loops(p, out, own, size);
    const bool bypasses = suits && p->bypasses_cache;
    if (p->prefetches && !bypasses && result->kind != GA_REDUCED)
        prefetch_next(p, &p->out, tile);
    /* Rows a power of two apart fight over one cache set, so a tile is transposed into a register.
     */
    const bool is_direct =
        suits && !bypasses &&
        (result->kind != GA_LOADED || own.cols == p->cols || result->source.col_stride == size);
    const ga_view cells =
        produce(in, result, tile, own, is_direct ? out : register_of(in, result, own));
    if (cells.data == out.data)
        return;
    if (!bypasses || (own.cols > 1 && cells.col_stride != size)) {
        ga_copy_tile(out, cells, own.rows, own.cols, size);
        return;
    }
    const bool is_dense = ga_view_is_dense(out, own.rows, own.cols, size) &&
                          ga_view_is_dense(cells, own.rows, own.cols, size);
    const ga_view wanted = next_input(p, tile, cells);
    for (int64_t row = 0; row < (is_dense ? 1 : own.rows); row++)
        ga_write_past_cache(ga_view_from(out, row, 0).data, ga_view_from(cells, row, 0).data,
                            (is_dense ? own.rows : 1) * own.cols * size,
                            ga_view_from(wanted, row, 0).data);
}

typedef struct regions {
    const ga_tile_program *program;
    int64_t rows, cols, across, count, shares;
    bool is_cached;
    atomic_llong next;
    ga_region_work *work;
    const void *context;
} regions;

/* Returns whether a cell saturated. */
static bool take_shares(regions *r, int thread, int team)
{
    const ga_tile_program *program = r->program;
    const int64_t rows = r->rows;
    const int64_t cols = r->cols;
    ga_interpreter in;
    start(&in, program);
    for (int64_t share = thread; share < r->shares;
         share = r->is_cached ? share + team : team + r->next++) {
        const int64_t first = r->count * share / r->shares;
        const int64_t end = r->count * (share + 1) / r->shares;
        int64_t row = first / r->across * rows;
        int64_t col = first % r->across * cols;
        for (int64_t number = first; number < end; number++) {
            const ga_tile region = {row, col, ga_min(rows, program->rows - row),
                                    ga_min(cols, program->cols - col)};
            r->work(&in, &region, number, r->context);
            col = col + cols < program->cols ? col + cols : 0;
            row += col == 0 ? rows : 0;
        }
    }
    atomic_thread_fence(memory_order_seq_cst); /* stores past the cache are not ordered */
    return in.saturated;
}

bool ga_for_each_region(const ga_tile_program *program, int64_t rows, int64_t cols, int threads,
                        ga_region_work *work, const void *context)
{
    regions r = {program,           rows, cols, ga_ceil_div(program->cols, cols), .work = work,
                 .context = context};
    r.count = r.across * ga_ceil_div(program->rows, rows);
    r.is_cached = program->rows * program->cols <= CACHED_CELLS;
    r.shares = ga_min(r.count, r.is_cached ? threads : threads * SHARES_OF_THREAD);
    if (r.count == 1 || threads == 1) /* even a team of one costs a system call */
        return take_shares(&r, 0, 1);
    bool saturated = false;
#pragma omp parallel num_threads(threads) reduction(|| : saturated)
    saturated = take_shares(&r, omp_get_thread_num(), omp_get_num_threads());
    return saturated;
}
