/* Where the table lies in a text file:
 *
 *     titles and comments
 *     margin | corner    | header
 *     margin | row label | cells    | empty fields
 *     footer
 */
#ifndef GA_IO_TEXT_LAYOUT_H
#define GA_IO_TEXT_LAYOUT_H

#include "io/text/dialect.h"

typedef struct ga_text_layout {
    ga_dialect dialect;
    char line_end;
    ga_text_line header;                  /* its number is 0 when there is none */
    bool header_lacks_corner;             /* so its first field stands over the second column */
    ga_text_line rows;                    /* all lines from the first row to the last */
    int64_t margin;                       /* columns on the left that are empty in every row */
    bool has_row_labels, has_word_labels; /* the latter: which are no numbers */
    int64_t cols;                         /* of the matrix */
    bool is_complex;
    bool has_blank_rows; /* a blank line among the rows is an empty cell */

    /* For notes only. */
    ga_text_line first_title;  /* `begin` is NULL when there is none */
    ga_span first_footer;      /* likewise */
    ga_text_line below_header; /* all lines between it and the rows */
    bool first_row_may_be_header, title_may_be_header, first_column_may_be_labels;
    bool may_be_one_column;      /* with a comma in each number */
    bool is_separator_ambiguous; /* as that is so likely */
} ga_text_layout;

/* On failure the layout is a best guess, for a preview; `cols` is then 0 if there is none. It
 * borrows `left_out`, and its margin and columns are counted without those. */
ga_status ga_layout_detect(const ga_source *source, const ga_text_sample *sample,
                           const ga_column_set *left_out, ga_text_layout *layout, ga_error *error);
/* The file's number for a column of the matrix, or with -1 for that of the row labels. */
int64_t ga_layout_column(const ga_text_layout *layout, int64_t col);
int64_t ga_layout_width(const ga_text_layout *layout); /* the fields that each row must have */
/* Whether every row would be read the same way with both. */
bool ga_layout_reads_alike(const ga_text_layout *a, const ga_text_layout *b);

/* Whether a line that begins like a comment is a row: one whose first cell has failed, as in
 * "##### 3", or whose label is like "#3". */
bool ga_layout_hides_row(const ga_text_layout *layout, ga_span comment);

static inline ga_line_kind ga_layout_classify(const ga_text_layout *layout, ga_span line)
{
    const ga_line_kind kind = ga_classify_line(line);
    return kind == GA_LINE_COMMENT && ga_layout_hides_row(layout, line) ? GA_LINE_CONTENT : kind;
}

static inline bool ga_layout_is_row(const ga_text_layout *layout, ga_span line)
{
    const ga_line_kind kind = ga_layout_classify(layout, line);
    return kind == GA_LINE_CONTENT || (kind == GA_LINE_BLANK && layout->has_blank_rows);
}

#endif
