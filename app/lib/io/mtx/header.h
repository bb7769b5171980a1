/* What a Matrix Market file says before its entries. */
#ifndef GA_IO_MTX_HEADER_H
#define GA_IO_MTX_HEADER_H

#include "io/source.h"

typedef enum ga_symmetry { GA_GENERAL, GA_SYMMETRIC, GA_SKEW, GA_HERMITIAN } ga_symmetry;

/* The text after the latest line that was taken. */
typedef struct ga_mtx_cursor {
    ga_span rest;
    int64_t line;
} ga_mtx_cursor;

typedef struct ga_mtx_header {
    bool has_positions; /* "coordinate"; else every cell is listed, column by column */
    int numbers;        /* in an entry's value: 0 for "pattern", 2 for "complex" */
    ga_symmetry symmetry;
    int64_t rows, cols;
    double entries;
} ga_mtx_header;

static inline ga_shape ga_mtx_shape(const ga_mtx_header *header)
{
    return (ga_shape){header->rows, header->cols,
                      header->numbers == 2 ? GA_COMPLEX128 : GA_FLOAT64};
}

bool ga_is_mtx(ga_span text);
ga_status ga_mtx_header_parse(const ga_source *source, ga_mtx_cursor *cursor, ga_mtx_header *header,
                              ga_error *error);

/* Takes the next line that is neither blank nor a comment. False at the end. */
bool ga_mtx_next_line(ga_mtx_cursor *cursor, ga_span *line);
/* Takes the line's next word, which is empty at its end. */
ga_span ga_mtx_next_word(ga_span *line);
/* A whole number that is not negative, or -1. */
int64_t ga_mtx_count(ga_span word);

#endif
