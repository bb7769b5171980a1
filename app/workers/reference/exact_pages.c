/* A step with pages is the plain step, once for each. It is given a graph in which the node and its
 * arguments are one page, and tables that are that page of the arguments'. */
#include "reference/product.h"

#include <string.h>

/* Smaller pages are shared among the threads; a larger one keeps them busy by itself. */
enum { LARGE_PAGE_CELLS = 16 * GA_FEW_CELLS };

typedef struct stack {
    const ga_evaluation *e;
    const ga_node *node;
    ga_table arguments[2];
    const ga_table *out;
} stack;

static ga_table page_of(const ga_table *whole, int64_t rows, int64_t index)
{
    ga_table page = *whole;
    const int64_t first = whole->rows == rows ? 0 : index * rows * whole->cols;
    page.rows = rows;
    for (int plane = 0; plane < GA_PLANES; plane++)
        page.planes[plane] = whole->planes[plane] ? whole->planes[plane] + first : NULL;
    page.replicas = whole->replicas ? ga_table_lanes(whole, first) : NULL;
    return page;
}

static void copy_table(const ga_table *from, const ga_table *to)
{
    const size_t cells = (size_t)ga_table_cells(from);
    for (int plane = 0; plane < GA_PLANES; plane++)
        if (from->planes[plane] && to->planes[plane])
            memcpy(to->planes[plane], from->planes[plane], cells * sizeof(double));
    if (from->replicas && to->replicas)
        memcpy(to->replicas, from->replicas,
               (size_t)(ga_table_lanes(from, (int64_t)cells) - from->replicas) * sizeof(float));
}

/* The arguments become slices, so that nothing takes them for the inputs that they may be. */
static ga_status compute_page(const stack *s, const ga_evaluation *own, int64_t index)
{
    const ga_node *whole = s->node;
    ga_node *node = &own->graph->nodes[ga_id_of(s->e, whole)];
    node->pages = 0;
    node->shape.rows = whole->shape.rows / whole->pages;
    for (int i = 0; i < node->arg_count; i++) {
        ga_node *arg = &own->graph->nodes[node->args[i]];
        ga_state *state = ga_state_of(own, arg);
        arg->kind = GA_NODE_SLICE;
        arg->shape.rows = ga_node_page_rows(s->e->graph->nodes, whole, i);
        state->table = page_of(&s->arguments[i], arg->shape.rows, index);
        state->factors[GA_LEFT] = state->factors[GA_RIGHT] = NULL;
    }
    ga_table page = {0};
    const ga_status status = ga_whole_step_of(node)(own, node, &page);
    const ga_table to = page_of(s->out, node->shape.rows, index);
    if (status == GA_OK)
        copy_table(&page, &to);
    ga_table_free(&page);
    for (int i = 0; i < node->arg_count; i++)
        ga_factor_free(own->states[node->args[i]].factors[i]);
    return status;
}

static ga_status compute_pages(const stack *s, int64_t first, int64_t end, ga_error *error)
{
    ga_evaluation own = {0};
    memcpy(&own, s->e, offsetof(ga_evaluation, assumed));
    ga_graph graph = *own.graph;
    const size_t count = (size_t)graph.count;
    graph.nodes = malloc(count * sizeof(ga_node));
    own.states = malloc(count * sizeof(ga_state));
    own.graph = &graph;
    own.observer = NULL;
    own.error = error;
    ga_status status = GA_OK;
    if (graph.nodes && own.states) {
        memcpy(graph.nodes, s->e->graph->nodes, count * sizeof(ga_node));
        memcpy(own.states, s->e->states, count * sizeof(ga_state));
        for (int64_t index = first; index < end && status == GA_OK; index++)
            status = compute_page(s, &own, index);
    } else {
        status = ga_fail_memory(error, count * sizeof(ga_state));
    }
    free(graph.nodes);
    free(own.states);
    return status;
}

static ga_status compute_all(const stack *s)
{
    const int64_t pages = s->node->pages;
    const int64_t cells = ga_table_cells(s->out) / pages;
    const int64_t group = ga_ceil_div(GA_FEW_CELLS, cells);
    /* FFTW plans on one thread only. */
    const bool is_shared =
        s->node->kind == GA_NODE_PRODUCT && cells < LARGE_PAGE_CELLS && pages > group;
    ga_status status = GA_OK;
#pragma omp parallel for schedule(dynamic) if (is_shared)
    for (int64_t first = 0; first < pages; first += group) {
        ga_error error;
        if (compute_pages(s, first, ga_min(first + group, pages), &error) != GA_OK) {
#pragma omp critical
            status = ga_fail(s->e->error, error.status, "%s", error.message);
        }
    }
    return status;
}

ga_status ga_reference_pages(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    stack s = {e, node, .out = out};
    bool inherits = ga_assumes(e, GA_NARROW_FACTORS);
    ga_status status = GA_OK;
    for (int i = 0; i < node->arg_count && status == GA_OK; i++) {
        const bool has_errors = ga_passes_on_error(e, node->args[i]);
        status = ga_tabulate(e, node->args[i], GA_WITH_LOW | GA_WITH_ERRORS, has_errors,
                             &s.arguments[i]);
        inherits |= has_errors;
    }
    if (status == GA_OK)
        status = ga_result_table(e, node, inherits, out);
    if (status == GA_OK)
        status = compute_all(&s);
    ga_tables_free(&s.arguments[0], &s.arguments[1]);
    return status;
}
