/* Cutting text into lines, and lines into fields. */
#ifndef GA_IO_TEXT_FIELDS_H
#define GA_IO_TEXT_FIELDS_H

#include "io/source.h"

#define GA_BLANKS ' ' /* the separator that stands for any run of spaces and tabs */

/* '\n', which also serves for CR LF, or '\r'. */
char ga_find_line_end(ga_span text);
/* Takes the first line off `text`, which must not be empty, and gives it without its ending
 * or the NUL bytes that pad it. */
ga_span ga_take_line(ga_span *text, char line_end);

/* What a spreadsheet writes in place of a number, which is no comment and no label. */
bool ga_is_spreadsheet_error(ga_span text); /* #DIV/0!, #VALEUR! */
bool ga_is_hashes(ga_span text);            /* #####, for a column that is too narrow */

typedef enum ga_line_kind { GA_LINE_BLANK, GA_LINE_COMMENT, GA_LINE_CONTENT } ga_line_kind;
ga_line_kind ga_classify_line(ga_span line);

typedef struct ga_field {
    ga_span text; /* without its quotes and the blanks around it */
    bool is_quoted;
} ga_field;

/* Walks along one line. */
typedef struct ga_fields {
    ga_span rest;
    char separator;
    bool is_done;
    int64_t column; /* of the field that was last taken, from 1 */
} ga_fields;

ga_fields ga_fields_of(ga_span line, char separator);
bool ga_fields_next(ga_fields *fields, ga_field *field);

/* The fast path, through which nearly every cell of a large file goes. Reads up to `limit` fields
 * into every `stride`-th double, stops before the first that is not a plain number, and returns
 * how many it read. */
int64_t ga_fields_read_plain(ga_fields *fields, char decimal, double *values, int stride,
                             int64_t limit);

/* A label as a new UTF-8 string, or NULL when memory runs out. */
char *ga_label_read(ga_field field, ga_encoding encoding);

/* Always quotes, which is what tells a label such as 2020 from data. Adds no terminator, and
 * returns the length, which is at most ga_label_quoted_size. */
size_t ga_label_quote(const char *label, char *text);
size_t ga_label_quoted_size(const char *label);

#endif
