#include "run/job_labels.h"

#include "core/array.h"
#include "core/error.h"
#include "core/matrix.h"

#include <jansson.h>
#include <string.h>

/* Equal sides get equal numbers. So do equal labels in other sides, such as some of the columns of
 * a table, while the sides are short enough for that to be quick, and their runs to fit in a frame.
 */
enum { MOST_MATCHED_LINES = 1 << 14, MOST_RUNS = 1 << 16 };

typedef struct ga_job_labels {
    ga_label_pool pool;
    char *texts;          /* one after the other */
    size_t *starts;       /* of those, by their numbers */
    int64_t count;        /* of numbers, with 0 */
    ga_labels *result[2]; /* of an expression */
} ga_job_labels;

typedef struct side {
    char *const *labels;
    int64_t length;
    const ga_labels **numbered; /* in its symbol */
} side;

typedef struct numbering {
    ga_job_labels *all;
    side *sides;
    size_t side_count, bytes;
    int64_t runs;
    json_t *numbers; /* by text */
} numbering;

static const char *text_at(const side *s, int64_t line)
{
    return s->labels[line] ? s->labels[line] : "";
}

static bool are_equal(const side *a, const side *b)
{
    bool are = a->length == b->length;
    for (int64_t i = 0; are && i < a->length; i++)
        are = strcmp(text_at(a, i), text_at(b, i)) == 0;
    return are;
}

static int64_t add_text(numbering *n, const char *text)
{
    ga_job_labels *all = n->all;
    all->starts[all->count] = n->bytes;
    n->bytes = (size_t)(stpcpy(all->texts + n->bytes, text) - all->texts) + 1;
    return all->count++;
}

/* Two lines of one side are never the same line, even if their labels are equal. */
static int64_t match_text(numbering *n, json_t *seen, const char *text)
{
    if (!text[0])
        return GA_NO_LABEL;
    if (json_object_get(seen, text))
        return add_text(n, text);
    json_object_set_new_nocheck(seen, text, json_null());
    if (json_object_get(n->numbers, text))
        return json_integer_value(json_object_get(n->numbers, text));
    json_object_set_new_nocheck(n->numbers, text, json_integer(n->all->count));
    return add_text(n, text);
}

static const ga_labels *number_side(numbering *n, const side *own)
{
    for (const side *other = n->sides; other < own; other++)
        if (*other->numbered && n->runs + (*other->numbered)->count <= MOST_RUNS &&
            are_equal(own, other))
            return *other->numbered;
    const bool is_matched = own->length <= ga_min(MOST_MATCHED_LINES, MOST_RUNS - n->runs);
    json_t *seen = json_object();
    for (int64_t i = 0; i < own->length; i++)
        ga_labels_add(
            &n->all->pool,
            is_matched ? match_text(n, seen, text_at(own, i)) : add_text(n, text_at(own, i)), 0, 1);
    json_decref(seen);
    return ga_labels_finish(&n->all->pool);
}

static ga_status number_sides(numbering *n, ga_error *error)
{
    int64_t lines = 1;
    size_t bytes = 1;
    for (const side *s = n->sides; s < n->sides + n->side_count; s++) {
        lines += s->length;
        for (int64_t i = 0; i < s->length; i++)
            bytes += strlen(text_at(s, i)) + 1;
    }
    if (lines > INT32_MAX)
        return GA_OK;
    GA_TRY(ga_allocate(n->all->texts, bytes, error));
    GA_TRY(ga_allocate(n->all->starts, lines, error));
    if (!ga_label_pool_open(&n->all->pool))
        return ga_fail_memory(error, sizeof(ga_labels));
    add_text(n, "");
    for (const side *s = n->sides; s < n->sides + n->side_count; s++) {
        *s->numbered = number_side(n, s);
        n->runs += *s->numbered ? (*s->numbered)->count : 0;
    }
    return GA_OK;
}

static ga_status list_sides(ga_job *job, const ga_input *inputs, numbering *n, ga_error *error)
{
    for (const ga_node *node = job->graph.nodes; node < job->graph.nodes + job->graph.count;
         node++) {
        if (node->kind != GA_NODE_LEAF || node->leaf.kind != GA_LEAF_INPUT)
            continue;
        const ga_matrix *matrix = inputs[node->leaf.source].matrix;
        ga_symbol *symbol = (ga_symbol *)&job->source.symbols[node->leaf.source];
        const side both[] = {{matrix->row_labels, matrix->rows, &symbol->labels[0]},
                             {matrix->col_labels, matrix->cols, &symbol->labels[1]}};
        for (int i = 0; i < 2 && ga_matrix_pages(matrix) == 1; i++) {
            if (!both[i].labels)
                continue;
            side *sides = ga_array_grow(n->sides, n->side_count, sizeof *sides);
            if (!sides)
                return ga_fail_memory(error, n->side_count * sizeof *sides);
            (n->sides = sides)[n->side_count++] = both[i];
        }
    }
    return GA_OK;
}

static ga_status find_labels(ga_job *job, numbering *n, ga_error *error)
{
    GA_TRY(ga_allocate(job->labels, 1, error));
    n->all = job->labels;
    n->numbers = json_object();
    GA_TRY(number_sides(n, error));
    return job->script ? GA_OK : ga_graph_labels(&job->source, job->labels->result, error);
}

ga_status ga_job_read_labels(ga_job *job, const ga_input *inputs, ga_error *error)
{
    numbering n = {0};
    ga_status status = list_sides(job, inputs, &n, error);
    if (status == GA_OK && n.side_count > 0)
        status = find_labels(job, &n, error);
    json_decref(n.numbers);
    free(n.sides);
    return status;
}

void ga_job_labels_free(ga_job_labels *labels)
{
    if (!labels)
        return;
    ga_label_pool_close(&labels->pool);
    free(labels->result[0]);
    free(labels->result[1]);
    free(labels->texts);
    free(labels->starts);
    free(labels);
}

/* Leaves `*texts` NULL unless a line has a label. One label that stands on all of several lines, as
 * in [x, x.^2], tells them apart less than their numbers do. */
static ga_status spell(const ga_job_labels *all, const ga_labels *labels, int64_t length,
                       const char ***texts, ga_error *error)
{
    if (!ga_labels_name_any(labels) ||
        (length > 1 && labels->runs->end == length && labels->runs->step == 0))
        return GA_OK;
    GA_TRY(ga_allocate(*texts, length + 1, error));
    for (int64_t line = 0; line < length; line++) {
        const int32_t number = ga_label_at(labels, line);
        (*texts)[line] = all->texts + all->starts[number > 0 && number < all->count ? number : 0];
    }
    return GA_OK;
}

ga_status ga_job_label(const ga_job *job, ga_labels *const sides[2], ga_matrix *matrix,
                       ga_error *error)
{
    if (!job->labels || !job->labels->texts || ga_matrix_pages(matrix) > 1 ||
        ga_matrix_bytes(matrix) == 0)
        return GA_OK;
    const char **rows = NULL;
    const char **cols = NULL;
    sides = sides ? sides : job->labels->result;
    ga_status status = spell(job->labels, sides[0], matrix->rows, &rows, error);
    if (status == GA_OK)
        status = spell(job->labels, sides[1], matrix->cols, &cols, error);
    if (status == GA_OK)
        status = ga_matrix_relabel(matrix, rows, cols, error);
    free(rows);
    free(cols);
    return status;
}
