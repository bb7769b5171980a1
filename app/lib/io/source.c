#include "io/source.h"

#include "core/matrix.h"
#include "platform/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { SENTENCE_SIZE = 768 };

void ga_source_note(const ga_source *source, const char *format, ...)
{
    char sentence[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    ga_note(source->observer, "%s: %s", source->name, sentence);
}

const char *ga_column_letters(int64_t column, char text[GA_LETTERS_SIZE])
{
    enum { LETTERS = 26 };
    int size = 0;
    for (int64_t rest = column; rest > 0; rest = (rest - 1) / LETTERS)
        size++;
    text[size] = '\0';
    for (; size > 0; column = (column - 1) / LETTERS)
        text[--size] = (char)('A' + (column - 1) % LETTERS);
    return text;
}

void ga_source_error(const ga_source *source, int64_t line, int64_t column, ga_error *error,
                     const char *format, ...)
{
    if (!error)
        return;
    char sentence[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);

    char place[128] = "";
    if (line > 0)
        ga_append(place, sizeof place, ", line %" PRId64, line);
    if (column > 0)
        ga_append(place, sizeof place, ", column %" PRId64, column);
    if (source->is_sheet && line > 0 && column > 0)
        ga_append(place, sizeof place, " (cell %s%" PRId64 ")",
                  ga_column_letters(column, (char[GA_LETTERS_SIZE]){0}), line);
    ga_error_set(error, GA_BAD_INPUT, "%s%s: %s", source->name, place, sentence);
    error->line = line;
    error->column = column;
}

bool ga_needs_int64(const ga_matrix *matrix)
{
    const double *cells = matrix->cells;
    const int64_t count = ga_shape_cells(ga_matrix_shape(matrix));
    bool has_long = false;
    for (int64_t i = 0; matrix->dtype == GA_FLOAT64 && i < count; i++) {
        if (!(fabs(cells[i]) <= 0x1p63) || cells[i] != floor(cells[i]))
            return false;
        has_long |= fabs(cells[i]) >= 0x1p53;
    }
    return has_long;
}

ga_scalar ga_int64_of_text(const char *digits, const char *end, double value)
{
    uint64_t size = 0;
    digits += digits < end && (*digits == '-' || *digits == '+');
    /* Thousands marks are passed over, and so are typographic ones, which are beyond ASCII. */
    for (; digits < end && (double)size < fabs(value); digits++) {
        if (isdigit((unsigned char)*digits) && size < UINT64_MAX / 10)
            size = 10 * size + (uint64_t)(*digits - '0');
        else if ((unsigned char)*digits < 0x80 && (!*digits || !strchr(".,' ", *digits)))
            break;
    }
    /* In any other spelling, such as 1e17, it is that float64. */
    const bool is_plain = (double)size == fabs(value);
    return (ga_scalar){value, is_plain ? (double)(copysignl(size, value) - value) : 0};
}

ga_status ga_source_matrix(const ga_source *source, ga_shape shape, ga_matrix **matrix,
                           ga_error *error)
{
    ga_error cause;
    shape.dtype = source->is_int64 ? GA_INT64 : shape.dtype;
    const ga_status status =
        ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, matrix, &cause);
    return status == GA_OK ? GA_OK : ga_fail(error, status, "%s: %s", source->name, cause.message);
}

static bool keep_waiting(const void *observer)
{
    return ga_progress(observer, "Reading", -1);
}

int ga_source_load(ga_source *source, ga_file_content *file)
{
    const int cause = ga_file_load(source->name, keep_waiting, source->observer, file);
    source->content = (ga_span){file->bytes, file->size ? file->bytes + file->size : file->bytes};
    source->handle = file->is_mapped ? file->handle : -1;
    return cause;
}

ga_status ga_source_close(const ga_source *source, ga_file_content *file, ga_status status,
                          ga_error *error)
{
    const bool has_changed = status != GA_CANCELLED && ga_file_has_changed(file);
    ga_file_unload(file);
    return has_changed
               ? ga_fail(error, GA_FILE_ERROR,
                         "%s changed while it was being read. Try again once it is complete.",
                         source->name)
               : status;
}
