/* Values that come back from the device to steer the script. A device's run records them as its
 * path. The reference follows that wherever rounding allows, and so computes the same graph. */
#include "core/array.h"
#include "script/machine.h"

#include <math.h>

static bool is_same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Even one expression has a line, since 0 stands for none. */
static ga_moment moment_of(const ga_machine *m)
{
    return (ga_moment){(int32_t)ga_max(m->now.line, 1), m->now.pass};
}

static double follow(ga_machine *m, double *latest, double own, double allowed)
{
    const ga_path *path = m->setup.follows;
    if (m->decisions >= path->length || m->trail.departure.line > 0)
        return own;
    if (m->next_turn < path->count && path->turns[m->next_turn].ordinal == m->decisions)
        *latest = path->turns[m->next_turn++].value;
    if (is_same_number(*latest, own) || fabs(*latest - own) <= allowed || isinf(allowed))
        return *latest;
    m->trail.departure = moment_of(m);
    return own;
}

static void record(ga_machine *m, int32_t site, double *latest, double own)
{
    ga_path *path = &m->trail.path;
    if (path->length < m->decisions)
        return;
    if (!is_same_number(*latest, own)) {
        ga_turn *turns = path->count < GA_MAX_TURNS
                             ? ga_array_grow(path->turns, (size_t)path->count, sizeof *turns)
                             : NULL;
        if (!turns)
            return;
        path->turns = turns;
        turns[path->count++] = (ga_turn){m->decisions, site, *latest = own, m->now};
    }
    path->length++;
}

/* Returns the value to go by. Each site starts with a latest value of 0. */
static double decide(ga_machine *m, double own, double allowed, bool is_clock)
{
    const int32_t site = m->call->routine->first_site + m->call->at;
    if (!m->site_values &&
        !(m->site_values = calloc((size_t)m->script->site_count, sizeof(double))))
        return ga_refuse_memory(&m->builder);
    if (m->setup.follows)
        own = follow(m, &m->site_values[site], own, allowed);
    else
        record(m, site, &m->site_values[site], own);
    if (allowed >= 0.5 && !is_clock && m->trail.doubts++ == 0)
        m->trail.doubt = moment_of(m);
    if (allowed >= 0.5 && !is_clock && m->trail.doubts == m->setup.flips &&
        (own == 0 || own == 1)) {
        own = !own;
        m->trail.departure = moment_of(m);
    }
    /* Left to itself, exact arithmetic may never end a loop that rounding does. */
    if (++m->decisions > GA_MAX_TURNS && m->trail.departure.line > 0 && m->setup.follows &&
        m->decisions > 4 * m->setup.follows->length)
        ga_refuse(
            &m->builder,
            "In exact arithmetic this loop goes on far longer, so the script cannot be judged.");
    return own;
}

/* The cells, and after them their allowances. */
static ga_scalar *fetch(ga_machine *m, ga_id id)
{
    ga_builder *b = &m->builder;
    const ga_node node = *ga_node_in(m, id);
    const int64_t count = ga_shape_cells(node.shape);
    if (count > GA_MOST_READ_CELLS)
        ga_refuse(b, "A %s matrix is too large to print, or to use as a size.",
                  ga_size_of(node.shape).text);
    ga_scalar *cells =
        ga_is_running(m) ? calloc((size_t)count + 1, sizeof *cells + sizeof(double)) : NULL;
    if (!cells) {
        ga_refuse_memory(b);
        return NULL;
    }
    const bool is_here = node.is_known || ga_is_leaf_of(&node, GA_LEAF_RANGE) ||
                         ga_is_leaf_of(&node, GA_LEAF_LITERAL);
    for (int64_t i = 0; is_here && i < count; i++)
        cells[i] = ga_round_to_type(node.shape.dtype, ga_known_cell(b, &node, i));
    const ga_holding *holding = is_here || count == 0 ? NULL : ga_hold(m, id);
    if (!holding || m->is_preview || m->setup.is_rehearsal)
        return cells;
    ga_error cause;
    ga_charge(m, true);
    const ga_status status =
        m->setup.executor->read(m->setup.self, holding->array, node.shape, cells,
                                (double *)(cells + count), m->now, &cause);
    ga_charge(m, false);
    if (status != GA_OK)
        ga_fail_here(b, status, cause.message);
    if (m->setup.lines)
        m->setup.lines[m->now.line].waits++;
    return cells;
}

ga_scalar *ga_read_cells(ga_machine *m, ga_id id)
{
    if (!m->builder.is_script)
        ga_refuse_without_script(&m->builder);
    return fetch(m, id);
}

void ga_learn_node(ga_builder *b, ga_id id)
{
    ga_machine *m = (ga_machine *)b;
    const ga_shape shape = ga_shape_of(b, id);
    const int64_t count = ga_shape_cells(shape);
    ga_scalar *cells = fetch(m, id);
    m->has_stopped |= ga_is_running(m) && (m->is_preview || m->setup.is_rehearsal);
    for (int64_t i = 0; ga_is_running(m) && i < count; i++) {
        const double allowed = ((const double *)(cells + count))[i];
        cells[i] = ga_round_to_type(shape.dtype, cells[i]);
        cells[i].re = decide(m, cells[i].re, allowed, false);
        const bool has_parts = ga_dtype_is_complex(shape.dtype) || shape.dtype == GA_INT64;
        cells[i].im = has_parts ? decide(m, cells[i].im, allowed, false) : 0;
    }
    if (m->has_stopped) /* so that the builder goes on with harmless values */
        ga_fail_here(b, GA_CANCELLED, "This needs the device's values.");
    const ga_id known = ga_is_running(m) ? ga_add_cells(b, cells, shape) : id;
    m->graph.nodes[id] = m->graph.nodes[known];
    free(cells);
}

void ga_agree_on_clock(ga_machine *m, ga_item *item)
{
    const ga_node node = *ga_node_in(m, item->node);
    if (!item->is_clock || item->kind != GA_ITEM_MATRIX || !node.is_known)
        return;
    m->has_stopped |= m->is_preview || m->setup.is_rehearsal;
    item->node = ga_add_filled(&m->builder, node.shape, decide(m, node.value.re, INFINITY, true));
}

/* A rehearsal says yes twice and then no, so that it gets into every branch and out of every loop.
 */
static bool guess(ga_machine *m)
{
    const int32_t site = m->call->routine->first_site + m->call->at;
    if (!m->site_values &&
        !(m->site_values = calloc((size_t)m->script->site_count, sizeof(double))))
        return ga_refuse_memory(&m->builder);
    return (int64_t)++m->site_values[site] % 3 != 0;
}

bool ga_is_true(ga_machine *m, ga_item *item)
{
    ga_builder *b = &m->builder;
    item->more_pages = 0; /* all cells count alike */
    if (ga_is_empty(ga_shape_of(b, ga_cells_of(m, item))))
        return false;
    ga_item truth = ga_logical_item(ga_nonzero(m, item));
    truth.is_clock = item->is_clock;
    if (!ga_is_scalar(ga_shape_of(b, truth.node)))
        truth.node = ga_reduce(b, GA_REDUCE_MIN, GA_BOTH, truth.node);
    if (m->setup.is_rehearsal && !ga_node_in(m, truth.node)->is_known)
        return ga_hold(m, truth.node) && guess(m);
    ga_agree_on_clock(m, &truth);
    return ga_learn(b, truth.node).value.re != 0;
}
