/* Element-wise steps, with or without reductions along lines. */
#include "cpu/interpreter.h"

/* The region is one tile, or the whole lines that cross one. */
static void write_region(ga_interpreter *in, const ga_tile *region, int64_t number,
                         const void *context)
{
    (void)number, (void)context;
    const ga_tile_program *p = in->program;
    /* A reduction overwrites registers, so none may start while another value is being computed. */
    for (int i = 0; p->axes && i < p->count - 1; i++)
        if (p->values[i].kind == GA_REDUCED)
            ga_evaluate(in, i, region);
    const int spans = p->values[p->count - 1].spans;
    const int64_t rows = spans & GA_DOWN ? region->rows : 1;
    const int64_t cols = spans & GA_ACROSS ? region->cols : 1;
    for (int64_t row = 0; row < rows; row += p->tile_rows)
        for (int64_t col = 0; col < cols; col += p->tile_cols) {
            const ga_tile tile = {region->row + row, region->col + col,
                                  ga_min(p->tile_rows, rows - row),
                                  ga_min(p->tile_cols, cols - col)};
            for (int i = 0; i < p->store_count; i++)
                ga_copy_tile(ga_view_from(p->stores[i].to, tile.row, tile.col),
                             *ga_evaluate(in, p->stores[i].value, &tile), tile.rows, tile.cols,
                             p->values[p->stores[i].value].size);
            ga_evaluate_result(in, &tile);
        }
}

bool ga_run_program(const ga_tile_program *p, int threads)
{
    return ga_for_each_region(p, p->axes & GA_DOWN ? p->rows : p->tile_rows,
                              p->axes & GA_ACROSS ? p->cols : p->tile_cols, threads, write_region,
                              NULL);
}

ga_status ga_cpu_map(ga_context *context, const ga_task *task)
{
    ga_tile_program p;
    ga_compile_step(&p, task->step, task->variant);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(p.rows * p.cols));
    task->outcome->saturated |= ga_run_program(&p, threads);
    return GA_OK;
}
