/* Handing parts of the recorded graph to the executor. A node that has been computed turns into a
 * leaf where it stands, so whatever refers to it stays valid. */
#include "expr/pipeline.h"
#include "script/machine.h"

#include <string.h>

/* Passes of a loop go into one segment as long as their operations may still fuse into one step,
 * which also has loads, constants and stores. */
enum { SEGMENT_WEIGHT = GA_MAX_INSTRUCTIONS - 14 };

static bool is_made(const ga_node *node)
{
    return node->kind == GA_NODE_LEAF && node->leaf.index == 0 &&
           node->leaf.kind != GA_LEAF_LITERAL;
}

/* A range is made again for each segment, so that it can go on serving as an index. */
bool ga_is_pending(const ga_machine *m, ga_id id)
{
    const ga_node *node = ga_node_in(m, id);
    return node->arg_count > 0 ||
           (is_made(node) && node->leaf.kind != GA_LEAF_RANGE && !ga_is_empty(node->shape));
}

int32_t *ga_clear_marks(ga_machine *m)
{
    if (m->mark_capacity < m->graph.count) {
        const size_t capacity = 2 * (size_t)m->graph.count;
        free(m->marks);
        free(m->leaves);
        free(m->segment.nodes);
        m->marks = malloc(capacity * sizeof *m->marks);
        m->leaves = malloc(capacity * sizeof *m->leaves);
        m->segment.nodes = malloc(2 * capacity * sizeof(ga_node));
        m->mark_capacity = m->marks && m->leaves && m->segment.nodes ? (int32_t)capacity : 0;
    }
    if (m->mark_capacity == 0)
        ga_refuse_memory(&m->builder);
    return ga_is_running(m) ? memset(m->marks, 0, (size_t)m->graph.count * sizeof *m->marks) : NULL;
}

/* Marks what a node needs, and returns the first such. */
static ga_id mark_cone(const ga_machine *m, int32_t *marks, ga_id root)
{
    ga_id first = root;
    marks[root] = 1;
    for (ga_id id = root; id >= first; id--) {
        const ga_node *node = ga_node_in(m, id);
        for (int i = 0; marks[id] && i < node->arg_count; i++) {
            marks[node->args[i]] = 1;
            first = (ga_id)ga_min(first, node->args[i]);
        }
    }
    return first;
}

bool ga_depends_on(ga_machine *m, ga_id id, ga_id other)
{
    int32_t *marks = ga_clear_marks(m);
    return marks && mark_cone(m, marks, id) <= other && marks[other];
}

static void check(ga_machine *m, ga_status status, const ga_error *cause)
{
    ga_builder *b = &m->builder;
    if (status == GA_OK)
        return;
    if (cause->line > 0 && cause->line != m->now.line &&
        b->counts_lines) { /* an earlier statement's */
        const char *text = b->source->text;
        const char *start = text;
        for (int64_t line = 1; line < cause->line && strchr(start, '\n'); line++)
            start = strchr(start, '\n') + 1;
        b->at = (ga_text_range){(int32_t)(start + strspn(start, " \t") - text), 0};
    }
    ga_fail_here(b, status, cause->message);
}

/* Returns the holding's number, from 1; 0 after a failure. */
static int32_t add_holding(ga_machine *m, ga_shape shape, const void *cells)
{
    int32_t slot = 0;
    while (slot < m->holding_count && m->holdings[slot].array)
        slot++;
    if (slot == m->holding_capacity) {
        ga_holding *more = realloc(m->holdings, (2 * (size_t)slot + 8) * sizeof *more);
        if (!more)
            return ga_refuse_memory(&m->builder);
        m->holdings = more;
        m->holding_capacity = 2 * slot + 8;
    }
    m->holding_count += slot == m->holding_count;
    m->holdings[slot] = (ga_holding){0};
    m->collects_at = 0;
    ga_error cause;
    cause.line = 0;
    if (ga_is_running(m))
        check(m,
              m->setup.executor->create(m->setup.self, shape, cells, &m->holdings[slot].array,
                                        &cause),
              &cause);
    return ga_is_running(m) ? slot + 1 : 0;
}

static int32_t upload(ga_machine *m, const ga_node *node)
{
    const int64_t count = ga_shape_cells(node->shape);
    void *cells = malloc((size_t)count * ga_dtype_size(node->shape.dtype));
    for (int64_t i = 0; cells && i < count; i++)
        ga_cell_store(cells, node->shape.dtype, i, ga_known_cell(&m->builder, node, i));
    const int32_t number =
        cells ? add_holding(m, node->shape, cells) : ga_refuse_memory(&m->builder);
    free(cells);
    return number;
}

ga_id ga_add_blank(ga_machine *m, ga_shape shape)
{
    const ga_id id = ga_add_node(
        &m->builder,
        (ga_node){.kind = GA_NODE_LEAF, .shape = shape, .leaf = {.kind = GA_LEAF_HELD}});
    if (ga_is_running(m))
        m->graph.nodes[id].leaf.index = add_holding(m, shape, NULL);
    return id;
}

ga_id ga_add_write(ga_machine *m, ga_id before, ga_node write, ga_id value, ga_id target)
{
    ga_builder *b = &m->builder;
    write.shape = (ga_shape){1, 1, GA_FLOAT64};
    const int32_t line = b->line;
    b->line = write.kind == GA_NODE_STORE ? ga_node_in(m, value)->line : line;
    const ga_id own = ga_add_binary(b, write, value, target);
    b->line = line;
    return before ? ga_add_binary(b, (ga_node){.kind = GA_NODE_PAIR, .shape = write.shape}, before,
                                  own)
                  : own;
}

/* ---- A segment as a graph of its own --------------------------------------------------------- */

/* A matrix that has grown in place has an old node and a new one, but the plan must see one leaf,
 * or it would miss that they overlap. The old one is a corner of the new. */
static int32_t export_leaf(ga_machine *m, ga_id id, ga_id root, const int32_t *marks)
{
    ga_graph *segment = &m->segment;
    ga_node *own = &m->graph.nodes[id];
    if (own->leaf.index == 0)
        own->leaf.index = upload(m, own);
    ga_node leaf = *own;
    for (ga_id later = id + 1; leaf.leaf.kind == GA_LEAF_HELD && later <= root; later++) {
        const ga_node *other = ga_node_in(m, later);
        if (marks[later] && other->kind == GA_NODE_LEAF && other->leaf.index == leaf.leaf.index)
            leaf.shape = other->shape;
    }
    int32_t found = 0;
    while (found < segment->count && !(segment->nodes[found].kind == GA_NODE_LEAF &&
                                       segment->nodes[found].leaf.source == leaf.leaf.index))
        found++;
    if (found == segment->count) {
        m->leaves[segment->leaf_count++] = m->holdings[ga_max(leaf.leaf.index - 1, 0)].array;
        leaf.leaf = (ga_leaf){.kind = GA_LEAF_HELD, .source = leaf.leaf.index};
        leaf.symmetric_axes = leaf.is_known = 0;
        segment->nodes[segment->count++] = leaf;
    }
    if (ga_shape_cells(segment->nodes[found].shape) == ga_shape_cells(own->shape))
        return found;
    segment->nodes[segment->count] =
        (ga_node){GA_NODE_SLICE, own->shape, {found}, 1, .slice = {0, 1, 0, 1, 0}};
    return segment->count++;
}

/* A spectrum that has been stored is whole, and so is all that follows from it. */
static ga_node exported(const ga_machine *m, ga_id id, const int32_t *new_ids)
{
    ga_node node = *ga_node_in(m, id);
    node.kind = node.kind == GA_NODE_LEAF ? GA_NODE_GENERATE : node.kind;
    for (int i = 0; i < node.arg_count; i++) {
        const bool was_symmetric = ga_node_in(m, node.args[i])->symmetric_axes;
        node.args[i] = new_ids[node.args[i]] - 1;
        if (node.kind == GA_NODE_MAP && was_symmetric &&
            !m->segment.nodes[node.args[i]].symmetric_axes)
            node.symmetric_axes = 0;
    }
    return node;
}

/* The literals that a segment has had to upload. */
enum { MOST_UPLOADS = 8 };
typedef struct uploads {
    int count;
    ga_id ids[MOST_UPLOADS];
} uploads;

static bool is_same_literal(const ga_machine *m, const ga_node *x, const ga_node *y)
{
    const ga_scalar *cells = m->graph.literals;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the bits must be the same
    return x->shape.rows == y->shape.rows && x->shape.cols == y->shape.cols &&
           x->shape.dtype == y->shape.dtype &&
           !memcmp(cells + x->leaf.source, cells + y->leaf.source,
                   (size_t)ga_shape_cells(x->shape) * sizeof *cells);
}

/* Each pass of a loop writes its literals anew, and one upload serves them all. Returns the earlier
 * literal that does, or else 0. */
static ga_id find_upload(const ga_machine *m, ga_id id, uploads *done)
{
    const ga_node *node = ga_node_in(m, id);
    if (!ga_is_leaf_of(node, GA_LEAF_LITERAL) || node->leaf.index != 0)
        return 0;
    for (int i = 0; i < done->count; i++)
        if (is_same_literal(m, ga_node_in(m, done->ids[i]), node))
            return done->ids[i];
    if (done->count < MOST_UPLOADS)
        done->ids[done->count++] = id;
    return 0;
}

static bool export_cone(ga_machine *m, ga_id root)
{
    int32_t *marks = ga_clear_marks(m);
    ga_graph *segment = &m->segment;
    uploads done = {0};
    segment->count = segment->leaf_count = 0;
    for (ga_id id = marks ? mark_cone(m, marks, root) : 0; marks && id <= root; id++) {
        const ga_node *node = ga_node_in(m, id);
        if (marks[id] && node->kind == GA_NODE_LEAF && !is_made(node)) {
            const ga_id twin = find_upload(m, id, &done);
            marks[id] = twin ? marks[twin] : export_leaf(m, id, root, marks) + 1;
        } else if (marks[id]) {
            segment->nodes[segment->count] = exported(m, id, marks);
            marks[id] = ++segment->count;
        }
    }
    for (ga_node *node = segment->nodes; node < segment->nodes + segment->count; node++)
        if (node->kind == GA_NODE_LEAF) /* so that each pass gives the same nodes */
            *node = (ga_node){GA_NODE_LEAF, node->shape, .leaf = {.kind = GA_LEAF_HELD}};
    segment->leaf_count = 0;
    if (ga_is_running(m) && !ga_graph_prune(segment, segment->count - 1))
        ga_refuse_memory(&m->builder);
    return ga_is_running(m);
}

void ga_run_writes(ga_machine *m, ga_id writes)
{
    if (!writes || m->is_preview || !export_cone(m, writes))
        return;
    ga_error cause;
    cause.line = 0;
    ga_charge(m, true);
    check(m, m->setup.executor->run(m->setup.self, &m->segment, m->leaves, m->now, &cause), &cause);
    ga_charge(m, false);
    m->collects_at = 0;
}

/* ---- Flushing -------------------------------------------------------------------------------- */

typedef struct flushing {
    ga_id writes, first_write;
} flushing;

static void add_pending(ga_machine *m, ga_id id, flushing *f)
{
    if (!id || !ga_is_pending(m, id))
        return;
    for (ga_id at = f->first_write; at < m->graph.count; at++)
        if (ga_node_in(m, at)->kind == GA_NODE_STORE && ga_node_in(m, at)->args[0] == id)
            return;
    const ga_id blank = ga_add_blank(m, ga_node_in(m, id)->shape);
    f->writes = ga_add_write(m, f->writes, (ga_node){.kind = GA_NODE_STORE}, id, blank);
}

static void add_item(ga_machine *m, ga_item *item, void *context)
{
    add_pending(m, item->node, context);
    add_pending(m, item->mask, context);
}

static void turn_into_leaf(ga_node *node, const ga_node *blank)
{
    node->kind = GA_NODE_LEAF;
    node->arg_count = node->args[0] = node->args[1] = 0;
    node->leaf = blank->leaf;
}

static void flush(ga_machine *m, bool only_live, ga_id also, ga_id writes)
{
    flushing f = {writes, m->graph.count};
    add_pending(m, also, &f);
    ga_visit_items(m, only_live, add_item, &f);
    ga_run_writes(m, f.writes);
    ga_node *nodes = m->graph.nodes;
    for (ga_id at = f.first_write; ga_is_running(m) && at < m->graph.count; at++)
        if (nodes[at].kind == GA_NODE_STORE)
            turn_into_leaf(&nodes[nodes[at].args[0]], &nodes[nodes[at].args[1]]);
    m->weighed = m->graph.count;
    m->weight = m->pass_weight = 0;
}

void ga_flush(ga_machine *m, ga_id also)
{
    flush(m, true, also, 0);
}

void ga_flush_with(ga_machine *m, ga_id writes)
{
    flush(m, true, 0, writes);
}

void ga_flush_all(ga_machine *m)
{
    flush(m, false, 0, 0);
}

ga_holding *ga_hold(ga_machine *m, ga_id id)
{
    const ga_node node = *ga_node_in(m, id);
    if (ga_is_leaf_of(&node, GA_LEAF_RANGE)) {
        id = ga_add_expanded(&m->builder, id, node.shape.rows, node.shape.cols);
    } else if (ga_is_leaf_of(&node, GA_LEAF_LITERAL) && node.leaf.index == 0) {
        const int32_t number = upload(m, &node);
        m->graph.nodes[id].leaf.index = number;
    }
    if (ga_is_pending(m, id))
        ga_flush(m, id);
    return ga_is_running(m) ? &m->holdings[ga_node_in(m, id)->leaf.index - 1] : NULL;
}

static int weight_of(const ga_machine *m, const ga_node *node)
{
    const bool is_slice = node->kind == GA_NODE_SLICE || node->kind == GA_NODE_VIEW;
    if (node->kind == GA_NODE_MAP || node->arg_count == 0)
        return node->kind == GA_NODE_MAP;
    if (node->kind == GA_NODE_CONVOLVE) /* several passes then share the work on its kernel */
        return 2;
    if (is_slice && !ga_is_pending(m, node->args[0]))
        return 0;
    const ga_shape whole = is_slice ? ga_node_in(m, node->args[0])->shape : node->shape;
    if ((node->kind == GA_NODE_SLICE || node->kind == GA_NODE_JOIN) &&
        ga_may_be_piped(m->setup.piped_dtypes, whole))
        return m->pass_weight == 0; /* so that any pass has some */
    return SEGMENT_WEIGHT;          /* a step of its own in any case */
}

void ga_weigh_new_nodes(ga_machine *m)
{
    for (; m->weighed < m->graph.count; m->weighed++)
        m->pass_weight += weight_of(m, ga_node_in(m, m->weighed));
}

void ga_end_pass(ga_machine *m)
{
    if (!m->setup.executor)
        return;
    ga_weigh_new_nodes(m);
    m->weight += m->pass_weight;
    if (m->weight + m->pass_weight > SEGMENT_WEIGHT || (m->setup.is_reference && m->weight > 0))
        ga_flush(m, 0);
    m->pass_weight = 0;
    ga_collect(m);
}

void ga_audit(ga_machine *m, ga_id id)
{
    if (!m->is_audited || !ga_is_pending(m, id) || !export_cone(m, id))
        return;
    /* Computing it takes the segment's room. */
    ga_graph graph = m->segment;
    const size_t bytes = (size_t)graph.count * sizeof(ga_node);
    const size_t leaf_bytes = (size_t)graph.leaf_count * sizeof(void *);
    if (!(graph.nodes = malloc(bytes + leaf_bytes))) {
        ga_refuse_memory(&m->builder);
        return;
    }
    memcpy(graph.nodes, m->segment.nodes, bytes);
    void *const *leaves = memcpy(graph.nodes + graph.count, m->leaves, leaf_bytes);
    const ga_holding *result = ga_hold(m, id);
    ga_error cause = {0};
    if (result)
        check(
            m,
            m->setup.executor->audit(m->setup.self, &graph, leaves, result->array, m->now, &cause),
            &cause);
    free(graph.nodes);
}
