#include "wire/scripts.h"

#include "core/matrix.h"
#include "core/printable.h"

#include <stdlib.h>

/* Makes room for an array that is about to be read. False if there is nothing to read into. */
static bool has_room(ga_frame *frame, void *array, size_t count, size_t size)
{
    void **items = array;
    if (frame->is_received && !frame->is_broken && !(*items = calloc(count + 1, size)))
        frame->is_broken = true;
    return !frame->is_broken;
}

static void field_count(ga_frame *frame, int64_t *count)
{
    *count = ga_field_integer(frame, *count, 0, INT64_MAX);
}

static void field_moment(ga_frame *frame, ga_moment *at)
{
    at->line = (int32_t)ga_field_integer(frame, at->line, 0, GA_MAX_EXPRESSION_BYTES + 1);
    field_count(frame, &at->pass);
}

static void field_path(ga_frame *frame, ga_path *path)
{
    field_count(frame, &path->length);
    const int32_t count = (int32_t)ga_field_integer(frame, path->count, 0, GA_MAX_TURNS);
    path->count = has_room(frame, &path->turns, (size_t)count, sizeof(ga_turn)) ? count : 0;
    for (int32_t i = 0; i < path->count; i++) {
        ga_turn turn = path->turns[i]; /* two threads may send one path at once */
        field_count(frame, &turn.ordinal);
        ga_field_int32(frame, &turn.site);
        ga_field_double(frame, &turn.value);
        field_moment(frame, &turn.at);
        if (frame->is_received)
            path->turns[i] = turn;
    }
}

static void field_optional_text(ga_frame *frame, char **text, size_t size)
{
    if (ga_field_integer(frame, *text != NULL, 0, 1) && has_room(frame, text, size, 1))
        ga_field_text(frame, *text, size);
}

void ga_message_script(ga_frame *frame, ga_formula *source, ga_script_options *options)
{
    field_optional_text(frame, (char **)&source->outputs, GA_MAX_EXPRESSION_BYTES + 1);
    ga_field_bool(frame, &source->is_script);
    ga_field_bool(frame, &source->sets_parameters);
    ga_field_bytes(frame, &source->seed, sizeof source->seed);
    ga_field_bool(frame, &options->keeps_variables);
    options->auditing =
        (ga_auditing)ga_field_integer(frame, options->auditing, 0, GA_THOROUGH_AUDIT);
    ga_field_int32(frame, &options->flips);
    field_path(frame, &options->path);
}

/* Enough that the client can walk over the graph. Only a worker computes it. */
static bool is_sound(const ga_node *node, int32_t id, int32_t *leaves)
{
    bool is_right = (unsigned)node->kind <= GA_NODE_PAIR && (unsigned)node->arg_count <= 2 &&
                    ga_shape_check(node->shape, NULL) == GA_OK && node->place.start >= 0 &&
                    node->place.length >= 0 && (node->arg_count > 0 || node->args[0] == 0);
    for (int i = 0; is_right && i < node->arg_count; i++)
        is_right = node->args[i] >= 0 && node->args[i] < id;
    if (node->kind == GA_NODE_LEAF)
        return is_right && node->leaf.kind == GA_LEAF_HELD && node->leaf.index == (*leaves)++;
    if (node->kind == GA_NODE_VIEW)
        return is_right && node->view.run > 0;
    if (node->kind == GA_NODE_FACTOR)
        return is_right && node->factoring.method < GA_METHOD_COUNT;
    if (node->kind == GA_NODE_REDUCE)
        return is_right && (unsigned)node->reduce.kind < GA_REDUCTION_COUNT;
    return is_right && (node->kind != GA_NODE_MAP || (unsigned)node->op < GA_OP_COUNT);
}

void ga_message_graph(ga_frame *frame, ga_moment *at, ga_graph *graph)
{
    field_moment(frame, at);
    ga_field_integer(frame, sizeof(ga_node), sizeof(ga_node), sizeof(ga_node));
    const int32_t count = (int32_t)ga_field_integer(frame, graph->count, 0, GA_MOST_SENT_NODES);
    if (!has_room(frame, &graph->nodes, (size_t)count, sizeof(ga_node)))
        return;
    ga_field_bytes(frame, graph->nodes, (size_t)count * sizeof(ga_node));
    for (; frame->is_received && !frame->is_broken && graph->count < count; graph->count++)
        frame->is_broken = !is_sound(&graph->nodes[graph->count], graph->count, &graph->leaf_count);
}

void ga_message_trail(ga_frame *frame, ga_script_trail *trail)
{
    field_path(frame, &trail->path);
    ga_field_int32(frame, &trail->doubts);
    field_moment(frame, &trail->doubt);
    field_moment(frame, &trail->departure);
    field_optional_text(frame, &trail->printed, GA_MAX_PRINTED);
    for (char *at = trail->printed; frame->is_received && at && *at;) { /* it will be shown */
        const size_t length = *at == '\n' || *at == '\t' ? 1 : ga_printable_length(at);
        if (length == 0)
            *at = *at == '\r' ? '\n' : '?';
        at += length ? length : 1;
    }
}

void ga_message_lines(ga_frame *frame, ga_run_record *record)
{
    const size_t count =
        (size_t)ga_field_integer(frame, (int64_t)record->line_count, 0, GA_MAX_EXPRESSION_BYTES);
    record->line_count = has_room(frame, &record->lines, count, sizeof(ga_line_time)) ? count : 0;
    for (ga_line_time *line = record->lines; line && line < record->lines + record->line_count;
         line++) {
        ga_field_int32(frame, &line->line);
        field_count(frame, &line->runs);
        field_count(frame, &line->steps);
        field_count(frame, &line->waits);
        ga_field_amount(frame, &line->ms);
    }
}

void ga_field_pages(ga_frame *frame, int32_t *pages, int64_t rows)
{
    *pages = (int32_t)ga_field_integer(frame, *pages, 0, INT32_MAX);
    frame->is_broken |= *pages > 0 && rows % *pages != 0;
}

/* Whether the runs follow each other, and all their numbers are of one kind and in range. */
static bool are_sound(const ga_labels *labels)
{
    int64_t start = 0;
    for (const ga_label_run *run = labels->runs; run < labels->runs + labels->count; run++) {
        const int64_t last = run->first + (run->end - 1 - start) * run->step;
        if (run->end <= start || run->first < GA_LOST_LABEL ||
            (run->first > 0 ? last < 1 || last > INT32_MAX : run->step != 0))
            return false;
        start = run->end;
    }
    return true;
}

void ga_field_labels(ga_frame *frame, ga_labels **labels)
{
    const int32_t count =
        (int32_t)ga_field_integer(frame, *labels ? (*labels)->count : 0, 0, GA_MOST_LABEL_RUNS);
    if (count == 0 || !has_room(frame, labels, ga_labels_bytes(count), 1) || !*labels)
        return;
    ga_field_bytes(frame, (*labels)->runs, (size_t)count * sizeof(ga_label_run));
    if (!frame->is_received)
        return;
    (*labels)->count = count;
    frame->is_broken |= !are_sound(*labels);
}

void ga_message_value(ga_frame *frame, ga_value_header *header)
{
    ga_run_variable *variable = &header->variable;
    ga_shape *shape = &header->shape;
    header->number = (int32_t)ga_field_integer(frame, header->number, 0, GA_MOST_SENT_VALUES - 1);
    ga_field_words(frame, variable->name, sizeof variable->name);
    ga_field_bool(frame, &variable->is_output);
    ga_field_bool(frame, &variable->is_plotted);
    ga_field_bool(frame, &variable->is_clock);
    field_count(frame, &shape->rows);
    field_count(frame, &shape->cols);
    shape->dtype = (ga_dtype)ga_field_integer(frame, shape->dtype, 1, GA_DTYPE_COUNT - 1);
    ga_field_bool(frame, &header->wants_handle);
    ga_field_pages(frame, &header->pages, shape->rows);
    ga_field_labels(frame, &header->labels[0]);
    ga_field_labels(frame, &header->labels[1]);
    frame->is_broken |= ga_shape_bytes(*shape) >= 0x1p53;
}
