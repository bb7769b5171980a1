/* What every reader starts from: a file's bytes, and someone to tell about them. */
#ifndef GA_IO_SOURCE_H
#define GA_IO_SOURCE_H

#include "core/error.h"
#include "io/span.h"

typedef struct ga_source {
    const char *name; /* for messages */
    ga_span content;
    ga_read_options options;
    const ga_observer *observer;
    int handle;    /* of a regular file that holds the content; else -1 */
    bool is_int64; /* its text is known to be whole numbers, and is read again for all their digits
                    */
    bool is_sheet; /* its text spells a workbook's sheet, whose rows are the lines */
} ga_source;

enum { GA_SHEET_ROWS = 1 << 20, GA_SHEET_COLS = 1 << 14, GA_SHEET_NAME_LENGTH = 31 };
#define GA_SHEET_SEPARATOR ';' /* in a sheet's text, which may have either decimal mark */
/* In a sheet's text, it stands for a formula whose value the workbook has not stored. */
#define GA_UNCOMPUTED_FORMULA "#UNCOMPUTED!"

/* A note that begins with the file's name. */
void ga_source_note(const ga_source *source, const char *format, ...) GA_PRINTF(2);

/* A GA_BAD_INPUT that begins with the file's name, and with the line and column unless 0. */
void ga_source_error(const ga_source *source, int64_t line, int64_t column, ga_error *error,
                     const char *format, ...) GA_PRINTF(5);
#define ga_refuse_at(source, line, column, error, ...)                                             \
    (ga_source_error(source, line, column, error, __VA_ARGS__), GA_BAD_INPUT)
#define ga_refuse(source, error, ...) ga_refuse_at(source, 0, 0, error, __VA_ARGS__)

/* Whether all cells are whole numbers within int64's range, and float64 may have rounded one. */
bool ga_needs_int64(const ga_matrix *matrix);
/* The int64 that the text at `digits` spells, given the float64 that it was read as. */
ga_scalar ga_int64_of_text(const char *digits, const char *end, double value);

/* ga_matrix_create, with the file's name in its message. */
ga_status ga_source_matrix(const ga_source *source, ga_shape shape, ga_matrix **matrix,
                           ga_error *error);

struct ga_file_content;
/* Loads the file of the source's name, and makes it the content. Returns 0 or an errno value. */
int ga_source_load(ga_source *source, struct ga_file_content *file);
/* Unloads the source's file. Returns `status`, unless the file changed while it was read. */
ga_status ga_source_close(const ga_source *source, struct ga_file_content *file, ga_status status,
                          ga_error *error);

static inline const char *ga_plural_s(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
