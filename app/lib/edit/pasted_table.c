/* A block from a spreadsheet. Fields and numbers are read as in files, but no line or column is
 * taken for a title, a label or a margin, which would move the others to the wrong cells. */
#include "edit/pasted.h"
#include "io/text/cell.h"
#include "io/text/encoding.h"
#include "io/text/lookalike.h"
#include "io/text/split.h"

#include <inttypes.h>

/* Whether the line may be one cell of a spreadsheet's column. 100,200,300 and 1 200 are rows. */
static bool is_lone_cell(ga_span line, char decimal)
{
    ga_fields words = ga_fields_of(line, GA_BLANKS);
    ga_field word;
    if (ga_fields_next(&words, &word) && !words.is_done)
        return false;
    if (decimal != '.' && ga_cell_parse(word.text, ',').kind != GA_CELL_TEXT)
        return true;
    return ga_cell_parse(word.text, '.').kind != GA_CELL_TEXT &&
           (decimal || !ga_span_has(word.text, ',') || ga_span_has(word.text, '.'));
}

static bool cuts_into_numbers(ga_span line, char separator)
{
    ga_fields fields = ga_fields_of(line, separator);
    int64_t count = 0;
    for (ga_field field; ga_fields_next(&fields, &field); count++) {
        const ga_cell cell = ga_cell_parse(field.text, '.');
        const bool is_text =
            cell.kind == GA_CELL_TEXT && ga_cell_parse(field.text, ',').kind == GA_CELL_TEXT;
        /* "1,5 200,5" has no 5200 inside. */
        if (is_text || (separator == ',' && cell.is_grouped))
            return false;
    }
    return count > 1;
}

/* "1 234" on every line is two columns, unless a number would have a leading zero, a row would be
 * short, or the user names the decimal mark to say that these are formatted numbers. */
static char weigh_spaces(const ga_source *source, char line_end)
{
    int64_t counts[GA_SPACINGS] = {0};
    for (ga_span rest = source->content; rest.begin < rest.end && !counts[GA_SPACING_OTHER];) {
        const ga_span line = ga_take_line(&rest, line_end);
        counts[ga_spacing_of(line)] += line.begin < line.end;
    }
    if (counts[GA_SPACING_OTHER] > 0)
        return GA_BLANKS;
    if (counts[GA_SPACING_SURE] + counts[GA_SPACING_NONE] > 0 || source->options.decimal)
        return '\t';
    ga_source_note(source, "The spaces are read as separating columns. If they mark thousands, "
                           "paste with a decimal comma or a decimal point.");
    return GA_BLANKS;
}

static char find_separator(const ga_source *source, char line_end)
{
    if (ga_span_has(source->content, '\t'))
        return '\t';
    for (ga_span rest = source->content; rest.begin < rest.end;) {
        const ga_span line = ga_take_line(&rest, line_end);
        if (is_lone_cell(line, source->options.decimal))
            continue;
        if (cuts_into_numbers(line, ';'))
            return ';';
        if (source->options.decimal != ',' && cuts_into_numbers(line, ','))
            return ',';
        return cuts_into_numbers(line, GA_BLANKS) ? weigh_spaces(source, line_end) : '\t';
    }
    return '\t';
}

typedef struct table {
    ga_pasted *pasted;
    char line_end, separator, decimal;
    int64_t line, column; /* of the field at hand */
    int64_t empty_cells, out_of_range, bare_exponents, first_bare_line;
    /* The first cell of each kind; `begin` is NULL while there is none. */
    ga_span comma_proof, point_proof, two_way_comma, two_way_point, grouped;
} table;

typedef ga_status field_visitor(table *t, ga_span field, ga_error *error);

static ga_status visit_line(table *t, ga_span line, field_visitor *visit, ga_error *error)
{
    ga_fields fields = ga_fields_of(line, t->separator);
    t->line++;
    t->column = 1;
    for (ga_field field; ga_fields_next(&fields, &field); t->column++)
        GA_TRY(visit(t, field.text, error));
    return GA_OK;
}

static void keep_first(ga_span *kept, ga_span field, bool applies)
{
    if (applies && !kept->begin)
        *kept = field;
}

static ga_status weigh_field(table *t, ga_span field, ga_error *error)
{
    (void)error;
    const ga_cell point = ga_cell_parse(field, '.');
    const ga_cell comma = ga_cell_parse(field, ',');
    keep_first(&t->point_proof, field, ga_cell_is_number(point) && !ga_cell_is_number(comma));
    keep_first(&t->comma_proof, field, ga_cell_is_number(comma) && !ga_cell_is_number(point));
    keep_first(&t->two_way_comma, field, point.is_grouped && !comma.is_grouped);
    keep_first(&t->two_way_point, field, comma.is_grouped && !point.is_grouped);
    return GA_OK;
}

static ga_status find_decimal(table *t, ga_error *error)
{
    const ga_source *source = &t->pasted->source;
    for (ga_span rest = source->content;
         rest.begin < rest.end && !t->point_proof.begin && !t->comma_proof.begin;)
        GA_TRY(visit_line(t, ga_take_line(&rest, t->line_end), weigh_field, error));
    t->line = 0;
    t->decimal = t->comma_proof.begin && !t->point_proof.begin ? ',' : '.';
    if (t->point_proof.begin || t->comma_proof.begin)
        t->two_way_point = t->two_way_comma = (ga_span){0};
    char text[GA_EXCERPT_SIZE];
    if (t->two_way_comma.begin)
        return ga_refuse(source, error,
                         "'%s' is ambiguous: its comma may be the decimal mark, or mark "
                         "thousands. Paste with a decimal comma or a decimal point.",
                         ga_text_excerpt(t->two_way_comma, text));
    return GA_OK;
}

static ga_status read_field(table *t, ga_span field, ga_error *error)
{
    const ga_cell cell = ga_cell_parse(field, t->decimal);
    t->empty_cells += cell.kind == GA_CELL_EMPTY || cell.kind == GA_CELL_MISSING;
    t->out_of_range += cell.is_out_of_range;
    if (cell.has_bare_exponent && t->bare_exponents++ == 0)
        t->first_bare_line = t->line;
    keep_first(&t->grouped, field, cell.is_grouped);
    if (cell.kind != GA_CELL_TEXT)
        return ga_pasted_add(t->pasted, cell.value, field.begin, error);
    const char *advice = "";
    if (ga_cell_is_number(ga_cell_parse(field, t->decimal == '.' ? ',' : '.')))
        advice = t->decimal == '.' ? " The decimal mark is taken to be the point."
                                   : " The decimal mark is taken to be the comma.";
    else if ((t->line == 1 || t->column == 1) && !ga_is_spreadsheet_error(field))
        advice = " A table with labels can be pasted as a new matrix.";
    char text[GA_EXCERPT_SIZE];
    return ga_refuse_at(&t->pasted->source, t->line, t->column, error, "'%s' is not a number.%s",
                        ga_text_excerpt(field, text), advice);
}

static void note_guesses(const table *t)
{
    const ga_source *source = &t->pasted->source;
    char text[GA_EXCERPT_SIZE];
    if (t->decimal == ',' && !source->options.decimal)
        ga_source_note(source, "The comma in '%s' is read as the decimal mark.",
                       ga_text_excerpt(t->comma_proof, text));
    if (t->two_way_point.begin)
        ga_source_note(source,
                       "The point in '%s' is read as the decimal mark. If it marks thousands, "
                       "paste with a decimal comma.",
                       ga_text_excerpt(t->two_way_point, text));
    if (t->grouped.begin)
        ga_source_note(source, "Thousands marks, as in '%s', are ignored.",
                       ga_text_excerpt(t->grouped, text));
    ga_note_out_of_range(source, t->out_of_range, 0);
    ga_note_bare_exponents(source, t->bare_exponents, t->first_bare_line);
    if (t->empty_cells > 0)
        ga_source_note(source, "Read %" PRId64 " empty or missing cell%s as NaN.", t->empty_cells,
                       ga_plural_s(t->empty_cells));
}

ga_status ga_pasted_read_table(ga_pasted *pasted, ga_error *error)
{
    const ga_source *source = &pasted->source;
    table t = {.pasted = pasted,
               .line_end = ga_find_line_end(source->content),
               .decimal = source->options.decimal};
    t.separator = find_separator(source, t.line_end);
    if (!t.decimal)
        GA_TRY(find_decimal(&t, error));
    for (ga_span rest = source->content; rest.begin < rest.end;) {
        const ga_span line = ga_take_line(&rest, t.line_end);
        /* Only in a single column is a blank line a row. */
        if (line.begin == line.end && (t.separator != '\t' || pasted->cols > 1)) {
            t.line++;
            continue;
        }
        GA_TRY(visit_line(&t, line, read_field, error));
        GA_TRY(ga_pasted_end_row(pasted, t.line, error));
    }
    note_guesses(&t);
    return GA_OK;
}
