/* Reads delimited text: work out its layout from a sample, then parse every row. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text/label.h"
#include "io/text/report.h"

#include <stdlib.h>

static ga_status read_header(const ga_source *source, const ga_text_layout *layout,
                             ga_matrix *matrix, ga_error *error)
{
    if (layout->header.number == 0)
        return GA_OK;
    matrix->col_labels = calloc((size_t)matrix->cols, sizeof(char *));
    if (!matrix->col_labels)
        return ga_fail_memory(error, (size_t)matrix->cols * sizeof(char *));
    ga_header_fields header = ga_header_fields_of(layout);
    ga_field field;
    for (int64_t col = 0; col < matrix->cols && ga_header_next(&header, &field);) {
        if (header.column < ga_layout_column(layout, col))
            continue;
        matrix->col_labels[col] = ga_label_read(field, source->options.encoding);
        if (!matrix->col_labels[col++])
            return ga_fail_memory(error, ga_span_size(field.text));
    }
    return GA_OK;
}

/* The first complex number or decimal comma may come long after the sample. So a row that does not
 * fit joins the sample, and is refused only if the layout stays the same. */
ga_status ga_table_read(const ga_source *source, ga_text_table *table, ga_matrix **matrix,
                        ga_row_tallies *tallies, ga_error *error)
{
    GA_TRY(ga_table_detect(source, table, error));
    for (;;) {
        ga_row_fault fault;
        GA_TRY(ga_rows_read(source, &table->layout, matrix, tallies, &fault, error));
        if (fault.line.number == 0)
            return read_header(source, &table->layout, *matrix, error);
        ga_text_layout revised = table->layout;
        ga_status status = GA_OK;
        if (ga_sample_add(&table->sample, fault.line))
            status = ga_layout_detect(source, &table->sample, &table->left_out, &revised, error);
        if (status == GA_OK && ga_layout_reads_alike(&table->layout, &revised))
            return ga_text_refuse(source, table, &fault, error);
        table->layout = revised;
        GA_TRY(status);
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
}

ga_status ga_text_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_text_table table;
    ga_row_tallies tallies;
    ga_sample_take(source->content, source->options.skip_lines, &table.sample);
    GA_TRY(ga_table_read(source, &table, matrix, &tallies, error));
    ga_text_note(source, &table.layout, &tallies, *matrix);
    return GA_OK;
}
