/* Inputs and constants, as the model has the program see them. */
#include "reference/halves.h"

#include <float.h>
#include <string.h>

/* A uniform error within ±1 has a deviation of 1/√3. */
#define UNIFORM_NOISE 0.58

/* A program may hold a constant such as 0.1 in float64, where the graph has it in float32. One that
 * fills its last bits is taken for such a one. */
static bool is_rounded_constant(const ga_node *node)
{
    if (node->kind != GA_NODE_CONSTANT || node->shape.dtype != GA_FLOAT32)
        return false;
    const float value = (float)node->value.re;
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return isfinite(value) && (bits & 0xFF) != 0 &&
           (value != rintf(value) || fabsf(value) > 0x1p24F);
}

static ga_printing printing_of(const ga_evaluation *e, const ga_node *node)
{
    const bool is_printed = ga_assumes(e, GA_PRINTED_INPUTS) && node->kind == GA_NODE_LEAF &&
                            node->leaf.index < GA_PRINTED_LEAVES;
    return is_printed && !e->is_segment ? e->model->printing[node->leaf.index]
                                        : (ga_printing){0, 0};
}

/* Whether rounding to half precision may change it. Whole numbers in float64, like generated
 * matrices, are taken for indices and sizes. */
static bool may_be_rounded(const ga_evaluation *e, const ga_node *node)
{
    const ga_dtype half = ga_state_of(e, node)->half;
    const ga_dtype stored = e->written[ga_id_of(e, node)].shape.dtype;
    if (!half || half == stored || node->kind == GA_NODE_GENERATE)
        return false;
    for (int64_t i = 0; i < node->shape.rows * node->shape.cols; i++) {
        const ga_scalar x = node->kind == GA_NODE_CONSTANT
                                ? node->value
                                : ga_cell_load(e->leaves[node->leaf.index], stored, i);
        if (isfinite(x.re) && !(stored == GA_FLOAT64 && x.re == rint(x.re)) &&
            !(ga_is_representable(x.re, half) && ga_is_representable(x.im, half)))
            return true;
    }
    return false;
}

bool ga_leaf_is_exact(const ga_evaluation *e, const ga_node *node)
{
    return ga_dtype_is_integer(node->shape.dtype) ||
           (!ga_assumes(e, GA_FLUSHES) && !is_rounded_constant(node) && !may_be_rounded(e, node) &&
            printing_of(e, node).digits == 0);
}

static void load(const void *values, ga_dtype dtype, int64_t index, int64_t step, int count,
                 ga_bounded *cells)
{
    for (int i = 0; i < count; i++, index += step) {
        const ga_scalar cell = ga_cell_load(values, dtype, index);
        cells[i].re =
            ga_real_part(dtype, cell); /* field by field: a copy through a temporary stalls */
        cells[i].im = dtype == GA_INT64 ? 0 : cell.im;
        cells[i].error = 0;
    }
}

bool ga_copy_leaf(const ga_evaluation *e, int32_t id, const ga_table *table)
{
    const ga_node *node = &e->written[id];
    if (e->graph->nodes[id].kind != GA_NODE_LEAF || !e->states[id].is_exact ||
        node->shape.dtype == GA_INT64 || ga_assumes(e, GA_ALL_SINGLE | GA_NARROW_INPUTS))
        return false;
    const void *cells = e->leaves[node->leaf.index];
    const ga_dtype dtype = node->shape.dtype;
    double *const re = table->planes[GA_RE];
    double *const im = ga_dtype_is_complex(dtype) ? table->planes[GA_IM] : NULL;
#pragma omp parallel for schedule(static) if (ga_table_cells(table) > 16 * GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(table); i++) {
        const ga_scalar cell = ga_cell_load(cells, dtype, i);
        re[i] = cell.re;
        if (im)
            im[i] = cell.im;
    }
    return true;
}

static long double as_held(const ga_evaluation *e, const ga_node *node, long double value)
{
    if (ga_assumes(e, GA_NARROW_INPUTS) && node->kind == GA_NODE_LEAF)
        return ga_narrow_round(e->model->narrow, (double)value);
    return ga_assumes(e, GA_ALL_SINGLE) ? ga_round_float32((double)value) : value;
}

static ga_bounded with_doubt(const ga_evaluation *e, const ga_node *node, ga_bounded cell)
{
    const ga_printing printing = printing_of(e, node);
    if (!ga_is_finite(cell))
        return cell;
    if (printing.digits > 0)
        cell.error =
            ga_printing_slack(printing, (double)cell.re) +
            (ga_dtype_is_complex(node->shape.dtype) ? ga_printing_slack(printing, (double)cell.im)
                                                    : 0);
    return ga_store(e, node, cell, is_rounded_constant(node));
}

void ga_evaluate_leaf(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *cells,
                      ga_replicas *replicas)
{
    const int32_t id = ga_id_of(e, node);
    const ga_dtype stored = e->written[id].shape.dtype;
    const int64_t first = ga_line_index(line, node->shape.cols, 0);
    const int64_t step = line.row_step * node->shape.cols + line.col_step;
    if (node->kind == GA_NODE_CONSTANT)
        for (int i = 0; i < line.count; i++)
            cells[i] = ga_bounded_of(stored, node->value);
    else if (node->kind == GA_NODE_GENERATE)
        for (int i = 0; i < line.count; i++)
            cells[i] = (ga_bounded){ga_generated_cell(&e->written[id], first + i * step), 0, 0};
    else
        load(e->leaves[node->leaf.index], stored, first, step, line.count, cells);
    const bool is_changed =
        !ga_dtype_is_integer(stored) && ga_assumes(e, GA_ALL_SINGLE | GA_NARROW_INPUTS);
    for (int i = 0; is_changed && i < line.count; i++)
        cells[i] = (ga_bounded){as_held(e, node, cells[i].re), as_held(e, node, cells[i].im), 0};
    for (int i = 0; !e->states[id].is_exact && i < line.count; i++)
        cells[i] = with_doubt(e, node, cells[i]);
    const bool is_complex = ga_dtype_is_complex(stored);
    for (int i = 0; replicas && i < line.count; i++) {
        ga_replicas_clear(&replicas[i], is_complex);
        if (cells[i].error > 0)
            ga_replicas_add_noise(&replicas[i], &e->lanes,
                                  (ga_seed){id, first + i * step, ga_group_of(cells[i])},
                                  UNIFORM_NOISE * cells[i].error);
    }
}
