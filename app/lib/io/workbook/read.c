/* Chooses a workbook's sheet, and reads it as the table that its text is. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/variables.h"
#include "io/workbook/book.h"
#include "io/zip.h"

#include <inttypes.h>
#include <strings.h>
#include <zip.h>

enum { NAMES_SIZE = 512, MOST_NAMED = 8 };

bool ga_is_workbook(ga_span content)
{
    if (!ga_span_starts(content, "PK\3\4"))
        return false;
    zip_t *archive = ga_zip_open(content);
    if (!archive) { /* it is cut off, but begins with the name of its first member */
        const ga_span head = ga_span_head(content, 128);
        return ga_span_find(head, ".xml") || ga_span_find(head, "xl/") ||
               ga_span_find(head, "_rels/");
    }
    const bool is = zip_name_locate(archive, "[Content_Types].xml", ZIP_FL_NOCASE) >= 0 ||
                    zip_name_locate(archive, "xl/workbook.xml", ZIP_FL_NOCASE) >= 0;
    zip_discard(archive);
    return is;
}

static ga_status list_sheets(ga_book *book, ga_variable_list *list, ga_error *error)
{
    for (const ga_sheet *sheet = book->sheets; sheet < book->sheets + book->sheet_count; sheet++) {
        ga_sheet_glance glance;
        ga_error fault;
        /* A damaged sheet does not bar the others. Reading it tells what is wrong. */
        const ga_status status = ga_sheet_look(book, sheet, &glance, &fault);
        if (status == GA_CANCELLED)
            return ga_fail_cancelled(error);
        ga_variable variable = {.is_matrix = glance.has_numbers || status != GA_OK};
        GA_PRINT(variable.name, "%s", sheet->name);
        GA_PRINT(variable.description, "%s",
                 status != GA_OK       ? "unreadable"
                 : !sheet->part[0]     ? "no cells"
                 : !glance.has_cells   ? "empty"
                 : !glance.has_numbers ? "no numbers"
                 : sheet->is_hidden    ? "hidden"
                                       : "");
        GA_TRY(ga_variable_add(list, &variable, error));
    }
    return GA_OK;
}

ga_status ga_xlsx_list(const ga_source *source, ga_variable_list *list, ga_error *error)
{
    ga_book book;
    ga_status status = ga_book_open(source, &book, error);
    if (status == GA_OK)
        status = list_sheets(&book, list, error);
    ga_book_close(&book);
    return status;
}

/* ---- Choosing the sheet ---------------------------------------------------------------------- */

static const char *name_sheets(const ga_book *book, size_t left_out, char names[NAMES_SIZE])
{
    size_t named = 0;
    names[0] = '\0';
    for (size_t i = 0; i < book->sheet_count; i++) {
        if (i != left_out && named++ < MOST_NAMED)
            ga_append(names, NAMES_SIZE, "%s'%s'", named > 1 ? ", " : "", book->sheets[i].name);
    }
    if (named > MOST_NAMED)
        ga_append(names, NAMES_SIZE, " and %zu more", named - MOST_NAMED);
    return names;
}

/* By its name, whose case does not matter to a spreadsheet, or else by its number. */
static ga_status find_sheet(const ga_book *book, const char *wanted, size_t *index, ga_error *error)
{
    char names[NAMES_SIZE];
    for (*index = 0; *index < book->sheet_count; ++*index) {
        if (strcasecmp(book->sheets[*index].name, wanted) == 0)
            return GA_OK;
    }
    const int64_t number = ga_xml_whole(ga_span_of(wanted));
    if (number < 1 || (size_t)number > book->sheet_count)
        return ga_refuse(book->package.source, error, "It has no sheet named '%s'. It has %s.",
                         wanted, name_sheets(book, SIZE_MAX, names));
    *index = (size_t)number - 1;
    return GA_OK;
}

/* The first that has numbers, and is not hidden if that can be helped. */
static size_t first_table(const ga_book *book, const ga_variable_list *list)
{
    size_t best = 0;
    int best_rank = -1;
    for (size_t i = 0; i < list->count; i++) {
        const int rank = 2 * list->variables[i]->is_matrix + !book->sheets[i].is_hidden;
        if (rank > best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

static ga_status choose_sheet(const ga_book *book, const ga_variable_list *list, size_t *index,
                              ga_error *error)
{
    const ga_source *source = book->package.source;
    char names[NAMES_SIZE];
    if (source->options.variable)
        return find_sheet(book, source->options.variable, index, error);
    *index = first_table(book, list);
    if (book->sheet_count > 1)
        ga_source_note(source, "Took the sheet '%s'. For another, use FILE:SHEET. It also has %s.",
                       book->sheets[*index].name, name_sheets(book, *index, names));
    return GA_OK;
}

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct open_sheet {
    ga_book book;
    size_t index;
    char name[1024];
    ga_sheet_text text;
    ga_source table;
} open_sheet;

/* It fills `list` if it needs it, or for a preview. */
static ga_status open_table(const ga_source *source, bool is_preview, ga_variable_list *list,
                            open_sheet *s, ga_error *error)
{
    GA_TRY(ga_book_open(source, &s->book, error));
    if (is_preview || (!source->options.variable && s->book.sheet_count > 1))
        GA_TRY(list_sheets(&s->book, list, error));
    GA_TRY(choose_sheet(&s->book, list, &s->index, error));
    const ga_sheet *sheet = &s->book.sheets[s->index];
    GA_PRINT(s->name, "%s:%s", source->name, sheet->name);
    s->table = *source;
    s->table.name = s->book.sheet_count > 1 ? s->name : source->name;
    s->table.is_sheet = true;
    ga_read_options *options = &s->table.options;
    options->separator = GA_SHEET_SEPARATOR;
    options->encoding = GA_UTF8;
    if (!options->decimal)
        options->decimal = '.';
    GA_TRY(ga_sheet_spell(&s->book, sheet, &s->table, is_preview, &s->text, error));
    s->table.content = (ga_span){s->text.lines.bytes, s->text.lines.bytes + s->text.lines.size};
    /* XlsxWriter, which cannot compute, stores 0 for each formula. */
    if (s->book.awaits_computing && s->text.formulas > 0 &&
        s->text.formulas == s->text.zero_formulas)
        ga_source_note(&s->table,
                       "Every formula has the stored value 0, so they may never have been "
                       "computed. To be sure, recalculate the workbook in a spreadsheet and save "
                       "it.");
    return GA_OK;
}

static void close_table(open_sheet *s)
{
    ga_book_close(&s->book);
    free(s->text.lines.bytes);
}

ga_status ga_xlsx_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    open_sheet s = {.index = 0};
    ga_variable_list list = {0};
    ga_status status = open_table(source, false, &list, &s, error);
    if (status == GA_OK)
        status = ga_read_digits(ga_text_read, &s.table, matrix, error);
    ga_variable_list_clear(&list);
    close_table(&s);
    return status;
}

ga_status ga_xlsx_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    open_sheet s = {.index = 0};
    ga_status status = open_table(source, true, &preview->variables, &s, error);
    preview->shown.sheet = s.index;
    preview->shown.encoding = GA_UTF8;
    preview->share = s.text.share;
    if (status == GA_OK)
        status = ga_text_preview(&s.table, preview, error);
    close_table(&s);
    return status;
}
