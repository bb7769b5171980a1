/* Reads delimited text: work out its layout from a sample, then parse every row. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text_label.h"
#include "io/text_report.h"

#include <stdlib.h>

static ga_status read_header(const ga_layout *layout, ga_matrix *matrix, ga_error *error)
{
    if (layout->header.number == 0)
        return GA_OK;
    matrix->col_labels = calloc((size_t)matrix->cols, sizeof(char *));
    if (!matrix->col_labels)
        return ga_fail_memory(error, (size_t)matrix->cols * sizeof(char *));
    ga_fields fields = ga_fields_of(layout->header.text, layout->dialect.separator);
    ga_field field;
    for (int64_t col = -layout->margin - layout->header_has_corner;
         col < matrix->cols && ga_fields_next(&fields, &field); col++) {
        if (col < 0)
            continue;
        matrix->col_labels[col] = ga_label_read(field);
        if (!matrix->col_labels[col])
            return ga_fail_memory(error, ga_span_size(field.text));
    }
    return GA_OK;
}

/* The first complex number or decimal comma may come long after the sample. So a row that does not
 * fit joins the sample, and is refused only if the layout stays the same. */
ga_status ga_text_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_sample sample;
    ga_sample_take(source->content, source->options.skip_lines, &sample);
    ga_layout layout;
    GA_TRY(ga_layout_detect(source, &sample, &layout, error));

    ga_row_tallies tallies;
    for (;;) {
        ga_row_fault fault;
        GA_TRY(ga_rows_read(source, &layout, matrix, &tallies, &fault, error));
        if (fault.line.number == 0)
            break;
        ga_layout revised = layout;
        if (ga_sample_add(&sample, fault.line))
            GA_TRY(ga_layout_detect(source, &sample, &revised, error));
        if (ga_layout_reads_alike(&layout, &revised))
            return ga_text_refuse(source, &layout, &fault, error);
        layout = revised;
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
    GA_TRY(read_header(&layout, *matrix, error));
    ga_text_note(source, &layout, &tallies, *matrix);
    return GA_OK;
}
