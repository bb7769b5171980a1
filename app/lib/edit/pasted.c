#include "edit/pasted.h"

#include "core/array.h"
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/text/brackets.h"

#include <inttypes.h>

enum { CELLS_PER_TICK = 4096 };

ga_status ga_pasted_add(ga_pasted *pasted, ga_scalar value, const char *at, ga_error *error)
{
    const ga_span text = pasted->source.content;
    if (pasted->count % CELLS_PER_TICK == 0 &&
        !ga_meter_tick(&pasted->meter, (double)(at - text.begin) / (double)ga_span_size(text)))
        return ga_fail_cancelled(error);
    ga_scalar *values = ga_array_grow(pasted->values, (size_t)pasted->count, sizeof *values);
    if (!values)
        return ga_fail_memory(error, 2 * (size_t)pasted->count * sizeof *values);
    pasted->values = values;
    values[pasted->count++] = value;
    pasted->is_complex |= value.im != 0;
    return GA_OK;
}

ga_status ga_pasted_end_row(ga_pasted *pasted, int64_t line, ga_error *error)
{
    const int64_t found = ga_pasted_column(pasted) - 1;
    if (pasted->rows > 0 && found != pasted->cols)
        return ga_refuse_at(&pasted->source, line, 0, error,
                            "Row %" PRId64 " has %" PRId64 " cell%s, but the first has %" PRId64
                            ".",
                            pasted->rows + 1, found, ga_plural_s(found), pasted->cols);
    pasted->cols = found;
    pasted->rows++;
    return GA_OK;
}

ga_notation ga_notation_of(const char *text)
{
    return ga_literal_start(text) ? GA_NOTATION_MATLAB : GA_NOTATION_TABS;
}

static ga_status gather(ga_pasted *pasted, const char *text, ga_error *error)
{
    const char *literal = ga_literal_start(text);
    if (literal)
        GA_TRY(ga_pasted_read_literal(pasted, literal, error));
    else if (text[strspn(text, " \r\n")])
        GA_TRY(ga_pasted_read_table(pasted, error));
    return pasted->count > 0 ? GA_OK : ga_refuse(&pasted->source, error, "There are no numbers.");
}

/* A single pair of brackets is MATLAB's row. */
static bool is_pythons(const ga_source *source)
{
    const char *literal = ga_literal_start(source->content.begin);
    return ga_is_bracketed(source->content) &&
           (!literal || literal[strspn(literal, " \t\r\n")] == '[');
}

static ga_status read_pythons(const ga_source *source, ga_matrix **cells, ga_error *error)
{
    ga_matrix *read = NULL;
    const ga_status status = ga_brackets_read(source, &read, error);
    *cells = status == GA_OK ? ga_matrix_retain(read) : NULL;
    ga_matrix_release(read);
    return status;
}

ga_status ga_cells_parse(const char *text, char decimal, const ga_observer *observer,
                         ga_matrix **cells, ga_error *error)
{
    *cells = NULL;
    if (decimal && decimal != '.' && decimal != ',')
        return ga_fail(error, GA_BAD_INPUT, "The decimal mark must be '.' or ','.");
    ga_pasted pasted = {.source = {.name = "Clipboard",
                                   .content = {text, text + strlen(text)},
                                   .options = GA_READ_OPTIONS_INIT,
                                   .observer = observer,
                                   .handle = -1},
                        .meter = {observer, "Reading", 0}};
    pasted.source.options.decimal = decimal;
    if (is_pythons(&pasted.source))
        return read_pythons(&pasted.source, cells, error);
    ga_status status = gather(&pasted, text, error);
    const ga_dtype dtype = pasted.is_complex ? GA_COMPLEX128 : GA_FLOAT64;
    if (status == GA_OK)
        status = ga_matrix_create(pasted.rows, pasted.cols, dtype, NULL, cells, error);
    for (int64_t i = 0; status == GA_OK && i < pasted.count; i++)
        ga_cell_store((*cells)->cells, dtype, i, pasted.values[i]);
    free(pasted.values);
    return status;
}
