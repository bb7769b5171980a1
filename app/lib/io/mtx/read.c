/* Reads the entries of a Matrix Market file into a full matrix. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/mtx/header.h"
#include "io/text/cell.h"
#include "io/text/encoding.h"

#include <inttypes.h>

enum { ENTRIES_PER_TICK = 1 << 14 };

typedef struct reader {
    const ga_source *source;
    ga_error *error;
    ga_mtx_header header;
    ga_mtx_cursor cursor;
    ga_span line;
    int64_t words; /* taken from the line */
    ga_matrix *matrix;
    int64_t row, col;
    bool skips_diagonal;
    int64_t repeats, out_of_range;
    bool has_above, has_below; /* entries on those sides of the diagonal */
} reader;

#define REFUSE(r, ...)                                                                             \
    ga_refuse_at((r)->source, (r)->cursor.line, (r)->words, (r)->error, __VA_ARGS__)

/* Before anything is allocated. An array's entries may share lines, so they count by words. */
static ga_status check_length(reader *r)
{
    ga_mtx_cursor cursor = r->cursor;
    ga_meter meter = {r->source->observer, "Reading", 0};
    int64_t count = 0;
    for (ga_span line; ga_mtx_next_line(&cursor, &line);) {
        if (cursor.line % ENTRIES_PER_TICK == 0 && !ga_meter_tick(&meter, 0))
            return ga_fail_cancelled(r->error);
        count += r->header.has_positions;
        while (!r->header.has_positions && ga_span_size(ga_mtx_next_word(&line)) > 0)
            count++;
    }
    const double held = (double)count / (r->header.has_positions ? 1 : r->header.numbers);
    /* Some releases of SciPy write the zeros on the diagonal too. */
    r->skips_diagonal = r->header.symmetry == GA_SKEW && !r->header.has_positions;
    if (r->skips_diagonal && held == r->header.entries + (double)r->header.rows) {
        r->skips_diagonal = false;
        r->header.entries = held;
    }
    if (held == r->header.entries)
        return GA_OK;
    return ga_refuse_at(r->source, r->cursor.line, 0, r->error,
                        "%sThe sizes on this line call for %.0f entries, but %.15g follow.",
                        held < r->header.entries ? "The file is cut off. " : "", r->header.entries,
                        held);
}

static ga_status take_word(reader *r, ga_span *word)
{
    *word = ga_mtx_next_word(&r->line);
    if (word->begin == word->end && !r->header.has_positions &&
        ga_mtx_next_line(&r->cursor, &r->line)) {
        r->words = 0;
        *word = ga_mtx_next_word(&r->line);
    }
    r->words++;
    return word->begin < word->end ? GA_OK
                                   : REFUSE(r, "The line ends here, but an entry has %d numbers.",
                                            2 + r->header.numbers);
}

static ga_status take_index(reader *r, const char *noun, int64_t count, int64_t *index)
{
    ga_span word;
    GA_TRY(take_word(r, &word));
    *index = ga_mtx_count(word) - 1;
    char text[GA_EXCERPT_SIZE];
    if (*index < 0 || *index >= count)
        return REFUSE(r, "'%s' is not a %s number from 1 to %" PRId64 ".",
                      ga_text_excerpt(word, text), noun, count);
    return GA_OK;
}

static ga_status take_number(reader *r, double *value)
{
    ga_span word;
    GA_TRY(take_word(r, &word));
    const ga_cell cell = ga_cell_parse(word, '.');
    *value = cell.value.re;
    r->out_of_range += cell.is_out_of_range;
    char text[GA_EXCERPT_SIZE];
    return cell.kind == GA_CELL_REAL && !cell.is_grouped
               ? GA_OK
               : REFUSE(r, "'%s' is not a number.", ga_text_excerpt(word, text));
}

/* Returns whether the cell had a value already. */
static bool add_to_cell(const reader *r, int64_t index, ga_scalar value)
{
    const ga_scalar before = ga_cell_load(r->matrix->cells, r->matrix->dtype, index);
    const bool is_repeat = before.re != 0 || before.im != 0;
    ga_cell_store(r->matrix->cells, r->matrix->dtype, index,
                  is_repeat ? (ga_scalar){before.re + value.re, before.im + value.im} : value);
    return is_repeat;
}

static ga_status store(reader *r, ga_scalar value)
{
    const ga_symmetry symmetry = r->header.symmetry;
    const bool is_repeat = add_to_cell(r, r->row * r->matrix->cols + r->col, value);
    r->repeats += is_repeat;
    if (r->row == r->col && symmetry == GA_SKEW && (value.re != 0 || value.im != 0))
        return REFUSE(r, "A skew-symmetric matrix has zeros on its diagonal.");
    if (r->row == r->col || symmetry == GA_GENERAL)
        return GA_OK;
    r->has_above |= r->row < r->col;
    r->has_below |= r->row > r->col;
    if (is_repeat && r->has_above && r->has_below)
        return REFUSE(r,
                      "Both triangles are listed, but a symmetric file lists one. Change the last "
                      "word of its first line to 'general'.");
    add_to_cell(r, r->col * r->matrix->cols + r->row,
                (ga_scalar){symmetry == GA_SKEW ? 0 - value.re : value.re,
                            symmetry == GA_SYMMETRIC ? value.im : 0 - value.im});
    return GA_OK;
}

static ga_status read_entry(reader *r)
{
    const ga_mtx_header *h = &r->header;
    if (h->has_positions) {
        ga_mtx_next_line(&r->cursor, &r->line);
        r->words = 0;
        GA_TRY(take_index(r, "row", h->rows, &r->row));
        GA_TRY(take_index(r, "column", h->cols, &r->col));
    } else if (++r->row == h->rows) {
        r->col++;
        r->row = h->symmetry == GA_GENERAL ? 0 : r->col + r->skips_diagonal;
    }
    double parts[2] = {1, 0};
    for (int i = 0; i < h->numbers; i++)
        GA_TRY(take_number(r, &parts[i]));
    if (h->has_positions && ga_span_size(ga_mtx_next_word(&r->line)) > 0)
        return REFUSE(r, "The line goes on, but an entry has %d numbers.", 2 + h->numbers);
    return store(r, (ga_scalar){parts[0], parts[1]});
}

ga_status ga_mtx_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    reader r = {source, error, .cursor = {source->content, 0}};
    const ga_mtx_header *h = &r.header;
    GA_TRY(ga_mtx_header_parse(source, &r.cursor, &r.header, error));
    const ga_shape shape = ga_mtx_shape(h);
    char purpose[512];
    ga_print(purpose, sizeof purpose, "%s: As a full matrix, %" PRId64 "×%" PRId64, source->name,
             h->rows, h->cols);
    GA_TRY(ga_require_memory(ga_shape_bytes(shape), purpose, error));
    GA_TRY(check_length(&r));
    GA_TRY(ga_source_matrix(source, shape, matrix, error));
    r.matrix = *matrix;
    r.row = r.skips_diagonal ? 0 : -1; /* just before an array's first entry */
    ga_meter meter = {source->observer, "Reading", 0};
    for (int64_t i = 0; i < (int64_t)h->entries; i++) {
        if (i % ENTRIES_PER_TICK == 0 && !ga_meter_tick(&meter, (double)i / h->entries))
            return ga_fail_cancelled(error);
        GA_TRY(read_entry(&r));
    }
    if (r.repeats > 0)
        ga_source_note(source, "Added up %" PRId64 " entr%s for a cell that had one already.",
                       r.repeats, r.repeats == 1 ? "y" : "ies");
    ga_note_out_of_range(source, r.out_of_range, 0);
    if (h->numbers == 0)
        ga_source_note(source, "It lists only positions; those cells are read as 1.");
    return GA_OK;
}
