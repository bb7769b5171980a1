/* [1 2; 3 4] is one literal matrix; [A B; C D] joins its parts. */
#include "core/array.h"
#include "expr/parser.h"

typedef struct id_list {
    ga_id *items;
    int32_t count;
} id_list;

static void append(ga_builder *b, id_list *list, ga_id id)
{
    ga_id *items = ga_array_grow(list->items, (size_t)list->count, sizeof *items);
    if (!items) {
        ga_refuse_memory(b);
        return;
    }
    list->items = items;
    items[list->count++] = id;
}

static bool ends_row(const ga_parser *p)
{
    const int kind = p->token.kind;
    return kind == ';' || kind == '\n' || kind == ']' || kind == GA_TOKEN_END;
}

/* Collects all elements, and the length of each row that has any. */
static void read_rows(ga_parser *p, id_list *elements, id_list *lengths)
{
    do {
        const int32_t before = elements->count;
        for (bool more = true; more && !ends_row(p);) {
            append(&p->builder, elements, ga_parse_expression(p));
            more = ga_accept(p, ',') || (p->token.space_before && p->builder.status == GA_OK);
        }
        if (elements->count > before)
            append(&p->builder, lengths, elements->count - before);
    } while (ga_accept(p, ';') || ga_accept(p, '\n'));
}

static bool are_numbers(const ga_builder *b, const ga_id *elements, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        if (!ga_is_plain_number(b, elements[i]))
            return false;
    return count > 1;
}

static ga_id build_literal(ga_builder *b, const id_list *elements, const id_list *lengths)
{
    const int32_t cols = lengths->items[0];
    for (int32_t row = 1; row < lengths->count; row++)
        if (lengths->items[row] != cols)
            return ga_refuse(b, "Row %d of this matrix has %d value%s, but row 1 has %d.", row + 1,
                             lengths->items[row], lengths->items[row] == 1 ? "" : "s", cols);
    return ga_add_literal(b, elements->items, lengths->count, cols);
}

/* Replaces each row's length by its node. */
static ga_id build_joined(ga_builder *b, const ga_id *elements, id_list *rows)
{
    for (int32_t row = 0; row < rows->count; row++) {
        const int32_t length = rows->items[row];
        rows->items[row] = are_numbers(b, elements, length)
                               ? ga_add_literal(b, elements, 1, length)
                               : ga_join(b, GA_ACROSS, elements, length);
        elements += length;
    }
    return ga_join(b, GA_DOWN, rows->items, rows->count);
}

ga_id ga_parse_brackets(ga_parser *p)
{
    ga_builder *b = &p->builder;
    id_list elements = {0};
    id_list lengths = {0};
    const ga_opening opening = ga_open(p);
    read_rows(p, &elements, &lengths);
    ga_close(p, opening);
    b->at = (ga_text_range){opening.span.start, p->previous_end - opening.span.start};
    ga_id result = 0;
    if (b->status != GA_OK || lengths.count == 0 || elements.count == 0)
        ga_refuse(b, "[] is empty, and a matrix needs at least one cell.");
    else if (are_numbers(b, elements.items, elements.count))
        result = build_literal(b, &elements, &lengths);
    else
        result = build_joined(b, elements.items, &lengths);
    free(elements.items);
    free(lengths.items);
    return result;
}
