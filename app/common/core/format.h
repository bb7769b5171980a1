#ifndef GA_CORE_FORMAT_H
#define GA_CORE_FORMAT_H

#include "core/error.h"

/* Three significant digits, with no exponent from 0.001 up to a trillion: "0.0123", "2950". */
const char *ga_format_figure(double value, char text[GA_TEXT_SIZE]);
/* "1 cell", "1,048,576 cells"; without a noun, just the number. */
const char *ga_format_count(int64_t count, const char *noun, char text[GA_TEXT_SIZE]);

const char *ga_format_shape(ga_shape shape, char text[GA_TEXT_SIZE]); /* "8×16 int32" */
const char *ga_format_array(ga_shape shape, int64_t pages,
                            char text[GA_TEXT_SIZE]); /* with pages */
/* "row 2, column 3", and then " of page 4" unless `page_rows` is 0. It needs twice the usual room.
 */
const char *ga_format_place(int64_t row, int64_t col, int64_t page_rows,
                            char text[2 * GA_TEXT_SIZE]);
int64_t ga_rows_of_pages(const ga_matrix *matrix); /* `page_rows` for these: 0 without pages */

/* Short texts for use as arguments. Each lasts until the end of the enclosing block. */
#define GA_TEMPORARY_TEXT ((char[GA_TEXT_SIZE]){0})
#define ga_text(...) ga_format_text(GA_TEMPORARY_TEXT, __VA_ARGS__)
#define ga_figure_text(value) ga_format_figure(value, GA_TEMPORARY_TEXT)
#define ga_count_text(count, noun) ga_format_count(count, noun, GA_TEMPORARY_TEXT)
#define ga_bytes_text(bytes) ga_format_bytes((double)(bytes), GA_TEMPORARY_TEXT)
#define ga_ms_text(ms) ga_format_ms(ms, GA_TEMPORARY_TEXT)
#define ga_dims_text(rows, cols) ga_text("%lld×%lld", (long long)(rows), (long long)(cols))
#define ga_shape_text(shape) ga_format_shape(shape, GA_TEMPORARY_TEXT)
#define ga_array_text(shape, pages) ga_format_array(shape, pages, GA_TEMPORARY_TEXT)
#define ga_size_text(matrix)                                                                       \
    ga_format_size(ga_matrix_shape(matrix), ga_matrix_pages(matrix), GA_TEMPORARY_TEXT)
#define ga_indices_text(row, col, page_rows)                                                       \
    ga_format_indices(row, col, page_rows, GA_TEMPORARY_TEXT)
#define ga_place_text(row, col, page_rows)                                                         \
    ga_format_place(row, col, page_rows, (char[2 * GA_TEXT_SIZE]){0})

#endif
