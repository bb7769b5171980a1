#include "io/text/table.h"

#include "io/text/encoding.h"
#include "io/text/label.h"

#include <stdlib.h>

ga_header_fields ga_header_fields_of(const ga_text_layout *layout)
{
    if (layout->header.number == 0)
        return (ga_header_fields){.fields.is_done = true};
    return (ga_header_fields){ga_fields_of(layout->header.text, layout->dialect.separator),
                              layout->header_lacks_corner};
}

bool ga_header_next(ga_header_fields *header, ga_field *field)
{
    header->column++;
    return ga_fields_next(&header->fields, field);
}

/* 0 if there is none. */
static int64_t find_label(const ga_source *source, const ga_text_layout *layout, ga_span wanted)
{
    ga_header_fields header = ga_header_fields_of(layout);
    for (ga_field field; ga_header_next(&header, &field);) {
        char *label = ga_label_read(field, source->options.encoding);
        const bool is_wanted = label && (int64_t)strlen(label) == ga_span_size(wanted) &&
                               ga_span_starts(wanted, label);
        free(label);
        if (is_wanted)
            return header.column;
    }
    return 0;
}

static ga_status list_left_out(const ga_source *source, ga_text_table *table, ga_error *error)
{
    const char *given = source->options.skip_columns ? source->options.skip_columns : "";
    ga_span list = {given, given + strlen(given)};
    ga_span item;
    ga_column_set found = {0};
    char text[GA_EXCERPT_SIZE];
    for (ga_column_range range; ga_columns_next_item(&list, &item, &range);) {
        if (range.first < 0)
            return ga_refuse(source, error,
                             "Cannot leave out '%s'. Columns count from 1, as in 1,4-6.",
                             ga_text_excerpt(item, text));
        if (range.first == 0)
            range.first = range.last = find_label(source, &table->layout, item);
        if (range.first == 0)
            return ga_refuse(source, error,
                             "No column has the label '%s'. To leave one out, give its number.",
                             ga_text_excerpt(item, text));
        if (!ga_columns_add(&found, range))
            return ga_refuse(source, error, "At most %d runs of columns can be left out.",
                             GA_MOST_COLUMN_RANGES);
    }
    table->left_out = found;
    return GA_OK;
}

/* The labels by which columns may be left out are those of the table with all of its columns. */
ga_status ga_table_detect(const ga_source *source, ga_text_table *table, ga_error *error)
{
    table->left_out = (ga_column_set){0};
    const ga_status whole =
        ga_layout_detect(source, &table->sample, &table->left_out, &table->layout, error);
    GA_TRY(list_left_out(source, table, error));
    return table->left_out.count == 0
               ? whole
               : ga_layout_detect(source, &table->sample, &table->left_out, &table->layout, error);
}

/* Adds 1 to a column's lead for each text, and takes 1 off for each number. */
static void weigh_row(const ga_text_layout *layout, ga_span line, int *leads)
{
    ga_kept_fields fields =
        ga_kept_fields_of(line, layout->dialect.separator, layout->dialect.left_out);
    ga_field field;
    for (int64_t col = -layout->margin - layout->has_row_labels;
         col < layout->cols && ga_kept_next(&fields, &field); col++) {
        const ga_cell cell = ga_cell_parse(field.text, layout->dialect.decimal);
        const ga_cell otherwise =
            ga_cell_parse(field.text, layout->dialect.decimal == '.' ? ',' : '.');
        if (col >= 0 && (ga_cell_is_number(cell) || ga_cell_is_number(otherwise)))
            leads[col]--;
        else if (col >= 0 && cell.kind == GA_CELL_TEXT)
            leads[col]++;
    }
}

void ga_table_text_columns(const ga_text_table *table, ga_column_set *columns)
{
    const ga_text_layout *layout = &table->layout;
    *columns = (ga_column_set){0};
    int *leads = layout->cols > 1 ? calloc((size_t)layout->cols, sizeof *leads) : NULL;
    if (!leads)
        return;
    for (int i = 0; i < table->sample.count; i++) {
        const ga_span line = table->sample.lines[i].text;
        if (line.begin >= layout->rows.text.begin && line.begin < layout->rows.text.end)
            weigh_row(layout, line, leads);
    }
    int64_t found = 0;
    for (int64_t col = 0; col < layout->cols; col++) {
        const int64_t column = ga_layout_column(layout, col);
        found += leads[col] > 0 && ga_columns_add(columns, (ga_column_range){column, column});
    }
    if (found == layout->cols)
        *columns = (ga_column_set){0};
    free(leads);
}
