/* The reader of delimited text. It takes UTF-8 or Windows-1252 from encoding.c, cuts it with
 * fields.c, parses each cell with cell.c, and works in these stages:
 *
 *   1. dialect.c   takes a sample of lines, and finds their separator and decimal mark
 *   2. roles.c     tells which lines of the sample are titles, the header and rows
 *   3. layout.c    places the table in the whole text, and refuses what is ambiguous
 *   4. read.c      parses the rows on all cores; one that does not fit joins the sample
 *   5. messages.c  tells the user what was guessed, or why a row was refused
 *
 * columns.c keeps the columns that the user leaves out. preview.c runs the same stages on the start
 * of a file. */
#ifndef GA_IO_TEXT_TABLE_H
#define GA_IO_TEXT_TABLE_H

#include "io/text/cell.h"
#include "io/text/fields.h"

/* ---- Sets of columns ------------------------------------------------------------------------- */

enum { GA_MOST_COLUMN_RANGES = 256 };

typedef struct ga_column_range {
    int64_t first, last; /* from 1 */
} ga_column_range;

/* All zeros is the empty set. The ranges rise and do not touch, and one of zeros follows them. */
typedef struct ga_column_set {
    int count;
    ga_column_range ranges[GA_MOST_COLUMN_RANGES + 1];
} ga_column_set;

bool ga_columns_add(ga_column_set *set, ga_column_range range); /* false if it is full */
bool ga_columns_have(const ga_column_set *set, int64_t column);
int64_t ga_columns_last(const ga_column_set *set); /* 0 for an empty set */
/* The file's number for the `nth` column, from 1, of those that are not in the set. */
int64_t ga_columns_nth_other(const ga_column_set *set, int64_t nth);
const char *ga_columns_format(const ga_column_set *set, char *text, size_t size); /* "1,4-6" */
bool ga_columns_are_several(const ga_column_set *set);

/* Walks along a line, past the columns that are left out. */
typedef struct ga_kept_fields {
    ga_fields all;
    const ga_column_range *gap; /* the next to pass over */
} ga_kept_fields;

static inline ga_kept_fields ga_kept_fields_of(ga_span line, char separator,
                                               const ga_column_set *left_out)
{
    return (ga_kept_fields){ga_fields_of(line, separator), left_out->ranges};
}

static inline bool ga_kept_next(ga_kept_fields *fields, ga_field *field)
{
    while (ga_fields_next(&fields->all, field)) {
        if (fields->all.column < fields->gap->first || fields->gap->first == 0)
            return true;
        if (fields->all.column == fields->gap->last)
            fields->gap++;
    }
    return false;
}

/* ---- 1. The sample and its dialect ----------------------------------------------------------- */

enum { GA_SAMPLE_HEAD_LINES = 500, GA_SAMPLE_LINES = GA_SAMPLE_HEAD_LINES + 8 };

typedef struct ga_text_line {
    ga_span text;
    int64_t number; /* from 1 */
} ga_text_line;

/* The first lines, so that detection takes no longer for gigabytes than for a small file. */
typedef struct ga_text_sample {
    ga_text_line body; /* all that follows the lines which the options skip, and a sep= line */
    char line_end;
    char declared_separator; /* from a sep= line, or 0 */
    bool is_full;            /* more text would not have added to it */
    int count;
    ga_text_line lines[GA_SAMPLE_LINES]; /* neither blank nor comments */
} ga_text_sample;

void ga_sample_take(ga_span text, int64_t skip_lines, ga_text_sample *sample);
/* Adds a line from further down. False if the sample has it already, or is full. */
bool ga_sample_add(ga_text_sample *sample, ga_text_line line);

/* Whether that line is right below the one before it in the sample. */
static inline bool ga_sample_follows(const ga_text_sample *sample, int index)
{
    return index > 0 && sample->lines[index - 1].number == sample->lines[index].number - 1;
}

typedef struct ga_dialect {
    char separator, decimal;
    bool has_thousands_marks;
    bool has_percentages; /* in its rows; otherwise one such as 25% is a label */
    /* A cell such as 1.250, when nothing in the sample proves that its point is a decimal mark. */
    ga_span ambiguous_point;
    /* The separator was chosen for lines like "1 234", which could be one number or several. */
    bool has_ambiguous_spaces;
    bool is_ambiguous; /* so the decimal mark is only a stand-in */
    const ga_column_set *left_out;
} ga_dialect;

/* Given the dialect's `left_out` and `has_percentages`, finds the rest. Refuses a file whose
 * numbers could be read in two ways, but fills `dialect` even then. */
ga_status ga_dialect_detect(const ga_source *source, const ga_text_sample *sample,
                            ga_dialect *dialect, ga_error *error);
char ga_separator_detect(const ga_text_sample *sample, char decimal, bool has_percentages);
/* Into how many fields a usual separator cuts a line of nothing but numbers; 0 for any other. */
int ga_fields_in_some_dialect(ga_span line);
/* Whether it is a number, or empty, with either decimal mark. */
bool ga_could_be_number(ga_field field, char separator);

typedef struct ga_placed_cell {
    ga_span text;
    int64_t line, column; /* from 1 */
} ga_placed_cell;

/* What cells say for one of the two decimal marks. */
typedef struct ga_evidence {
    int64_t proofs; /* cells that are numbers with this mark only */
    ga_span first_proof;
    ga_placed_cell ambiguous; /* the first in which this mark could as well mark thousands */
    bool has_thousands_marks; /* if this is the decimal mark */
} ga_evidence;

void ga_evidence_add(ga_placed_cell cell, ga_evidence *point, ga_evidence *comma);

/* ---- 2. The roles of lines ------------------------------------------------------------------- */

/* What one line holds, in the terms that tell a title or a header from a row of data. */
typedef struct ga_profile {
    int64_t fields;
    int64_t leading_empty; /* empty fields before the first that is not */
    int64_t extent;        /* fields up to the last that is not empty */
    int64_t numbers, texts;
    int64_t words;     /* texts that neither begin like a number nor stand for one, as #REF! does */
    int64_t quoted;    /* fields in quotes that they would not need as numbers */
    int64_t failures;  /* texts such as OVLD, which stand where a reading failed */
    int64_t malformed; /* texts such as <0.5, which are meant as numbers */
    int64_t decimals;  /* fields with a decimal fraction, such as 1.5, 1.5V or <0.5 */
    int64_t leading_values; /* numbers, malformed or not, in a row from the second field on */
    bool has_complex, has_percentages;
    /* Of the first field after the margin: */
    bool starts_empty, starts_with_text, starts_quoted;
    bool starts_like_number; /* though it is a text, such as 5% */
    bool starts_unlike_label;
    bool starts_with_decimal, starts_with_failure;
    double first_value;
    /* The numbers after that field, if they count up in ones from a whole number; else NaN. */
    double counts_from;
    double steps_from, step; /* the same for any even step */
    /* Of the whole line, with the columns that are left out: */
    int64_t all_fields, all_extent;
    bool all_starts_like_label, leaves_out_words;
    bool starts_in_second_column; /* as it was asked to */
} ga_profile;

/* Leaves the dialect's columns and then the first `margin` fields out of the counts. */
ga_profile ga_profile_line(ga_span line, const ga_dialect *dialect, int64_t margin);

enum { GA_NO_LINE = -1 };

/* Lines are indices into the sample. */
typedef struct ga_line_roles {
    const ga_text_sample *sample;
    const ga_read_options *options;
    bool is_sheet;
    ga_profile profiles[GA_SAMPLE_LINES];
    int64_t margin;
    int64_t width;      /* fields in a typical row; 0 if no line has a number */
    int64_t all_fields; /* the most in such a row, with the columns that are left out */
    bool has_row_labels;
    int header, first_row;
} ga_line_roles;

/* Given the sample and the options, finds the rest. It stops at a `width` of 0. */
void ga_roles_detect(ga_line_roles *s, const ga_dialect *dialect);
int64_t ga_table_extent(const ga_line_roles *s); /* the most fields that a row fills */
ga_text_line ga_whole_header(const ga_line_roles *s, const ga_dialect *dialect);
bool ga_lacks_corner(const ga_line_roles *s, const ga_profile *line);

/* ---- 3. The layout --------------------------------------------------------------------------- */

/*     titles and comments
 *     margin | corner    | header
 *     margin | row label | cells    | empty fields
 *     footer
 */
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
/* Whether a line, with a profile from its first column, has as many fields as a row. */
bool ga_layout_fits(const ga_text_layout *layout, const ga_profile *line);

/* Whether a line that begins like a comment is a row: one whose first cell has failed, as in
 * "##### 3", or whose label is like "#3". */
bool ga_comment_is_row(const ga_text_layout *layout, ga_span comment);

static inline ga_line_kind ga_layout_classify(const ga_text_layout *layout, ga_span line)
{
    const ga_line_kind kind = ga_classify_line(line);
    return kind == GA_LINE_COMMENT && ga_comment_is_row(layout, line) ? GA_LINE_CONTENT : kind;
}

static inline bool ga_layout_is_row(const ga_text_layout *layout, ga_span line)
{
    const ga_line_kind kind = ga_layout_classify(layout, line);
    return kind == GA_LINE_CONTENT || (kind == GA_LINE_BLANK && layout->has_blank_rows);
}

/* The header or, without one, the rows. */
static inline ga_text_line ga_layout_top(const ga_text_layout *layout)
{
    return layout->header.number > 0 ? layout->header : layout->rows;
}

static inline bool ga_layout_holds(const ga_text_layout *layout, ga_span line)
{
    return line.begin >= layout->rows.text.begin && line.begin < layout->rows.text.end;
}

ga_fields ga_header_fields(const ga_text_layout *layout); /* none, if there is no header */

/* ---- 4. Reading ------------------------------------------------------------------------------ */

/* Not to be copied: the layout points to `left_out`. */
typedef struct ga_text_table {
    ga_text_sample sample;
    ga_column_set left_out;
    ga_text_layout layout;
} ga_text_table;

/* Fills `left_out` from the options, with the labels of the layout that has all columns. */
ga_status ga_table_find_left_out(const ga_source *source, ga_text_table *table, ga_error *error);
/* The matrix's columns that hold more text than numbers in the sample, unless all of them do. */
void ga_table_text_columns(const ga_text_table *table, ga_column_set *columns);
/* All stages. Unless the source `is_whole`, the notes leave out what may be untrue of the file. On
 * failure the layout is as ga_layout_detect leaves it. The caller always releases `*matrix`. */
ga_status ga_table_read(const ga_source *source, bool is_whole, ga_text_table *table,
                        ga_matrix **matrix, ga_error *error);

/* ---- 5. Messages ----------------------------------------------------------------------------- */

/* How often something occurs, and where first. */
typedef struct ga_occurrences {
    int64_t count, first_line;
} ga_occurrences;

/* What is counted for the notes. */
typedef enum ga_counted {
    GA_BLANK_LINES,
    GA_COMMENT_LINES,
    GA_EMPTY_CELLS,
    GA_MISSING_CELLS,
    GA_OUT_OF_RANGE_CELLS,
    GA_BARE_EXPONENTS,
    GA_PERCENTAGES,
    GA_COUNTED_KINDS
} ga_counted;

static inline void ga_occurs(ga_occurrences *found, int64_t count, int64_t line)
{
    if (found->count == 0)
        found->first_line = line;
    found->count += count;
}

static inline void ga_count_cell(ga_occurrences counts[GA_COUNTED_KINDS], ga_cell cell,
                                 int64_t line)
{
    ga_occurs(&counts[GA_EMPTY_CELLS], cell.kind == GA_CELL_EMPTY, line);
    ga_occurs(&counts[GA_MISSING_CELLS], cell.kind == GA_CELL_MISSING, line);
    ga_occurs(&counts[GA_OUT_OF_RANGE_CELLS], cell.is_out_of_range, line);
    ga_occurs(&counts[GA_BARE_EXPONENTS], cell.has_bare_exponent, line);
    ga_occurs(&counts[GA_PERCENTAGES], cell.is_percent, line);
}

/* The first row that does not fit the layout. */
typedef struct ga_row_fault {
    ga_text_line line; /* its number is 0 when every row fits */
    int64_t column;    /* of the file, from 1 */
    ga_span cell;      /* `begin` is NULL when the row has the wrong length */
} ga_row_fault;

/* A line as the user knows it: a sheet's has no quotes and no empty cells. */
enum { GA_SHOWN_LINE_SIZE = 256 };
ga_span ga_shown_line(const ga_source *source, ga_span line, char text[GA_SHOWN_LINE_SIZE]);
#define ga_line_excerpt(source, line)                                                              \
    ga_excerpt(ga_shown_line(source, line, (char[GA_SHOWN_LINE_SIZE]){0}))

/* For a sheet in which no number was found. */
const char *ga_sheet_advice(const ga_text_sample *sample);

/* Says nothing for a count of 0, and names no line for line 0. */
void ga_note_count(const ga_source *source, ga_counted what, ga_occurrences found);
void ga_text_note(const ga_source *source, const ga_text_layout *layout,
                  const ga_occurrences counts[GA_COUNTED_KINDS], const ga_matrix *matrix);
ga_status ga_text_refuse(const ga_source *source, const ga_text_table *table,
                         const ga_row_fault *fault, ga_error *error);

#endif
