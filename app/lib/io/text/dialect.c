#include "io/text/dialect.h"

#include "io/text/cell.h"
#include "io/text/encoding.h"
#include "io/text/lookalike.h"
#include "io/text/separator.h"

/* "1 234" on every line is two columns, unless a number would have a leading zero or a single name
 * stands over both. */
static void weigh_spaces(const ga_text_sample *sample, ga_dialect *dialect)
{
    int top = 0;
    while (top < sample->count && ga_spacing_of(sample->lines[top].text) == GA_SPACING_OTHER &&
           ga_fields_in_some_dialect(sample->lines[top].text) == 0)
        top++;
    int counts[GA_SPACINGS] = {0};
    for (int i = top; i < sample->count; i++)
        counts[ga_spacing_of(sample->lines[i].text)]++;
    if (counts[GA_SPACING_OTHER] > 0 || counts[GA_SPACING_POSSIBLE] + counts[GA_SPACING_SURE] == 0)
        return;
    dialect->has_doubtful_spaces = true;
    const bool has_one_name =
        ga_sample_follows(sample, top) && !ga_span_has(sample->lines[top - 1].text, ' ');
    if (has_one_name || counts[GA_SPACING_SURE] > 0)
        dialect->separator = '\t';
}

typedef struct placed_cell {
    ga_span text;
    int64_t line, column;
} placed_cell;

/* What the sample's cells say for one of the two decimal marks. */
typedef struct evidence {
    int64_t proofs;           /* cells that are numbers with this mark only */
    bool has_thousands_marks; /* if this is the decimal mark */
    placed_cell two_way_cell; /* the first in which this mark could as well mark thousands */
} evidence;

static void weigh(placed_cell cell, ga_cell ours, ga_cell theirs, evidence *found)
{
    if (!ga_cell_is_number(ours))
        return;
    found->has_thousands_marks |= ours.is_grouped;
    if (!ga_cell_is_number(theirs))
        found->proofs++;
    else if (theirs.is_grouped && !ours.is_grouped && found->two_way_cell.line == 0)
        found->two_way_cell = cell;
}

static void gather_evidence(const ga_text_sample *sample, const ga_dialect *dialect,
                            evidence *point, evidence *comma)
{
    for (int i = 0; i < sample->count; i++) {
        ga_kept_fields fields =
            ga_kept_fields_of(sample->lines[i].text, dialect->separator, dialect->left_out);
        for (ga_field field; ga_kept_next(&fields, &field);) {
            const placed_cell cell = {field.text, sample->lines[i].number, fields.column};
            const ga_cell with_point = ga_cell_parse(field.text, '.');
            const ga_cell with_comma = ga_cell_parse(field.text, ',');
            weigh(cell, with_point, with_comma, point);
            weigh(cell, with_comma, with_point, comma);
        }
    }
}

ga_status ga_dialect_detect(const ga_source *source, const ga_text_sample *sample,
                            const ga_column_set *left_out, ga_dialect *dialect, ga_error *error)
{
    *dialect =
        (ga_dialect){source->options.separator, source->options.decimal, .left_out = left_out};
    if (!dialect->separator)
        dialect->separator = sample->declared_separator;
    if (!dialect->separator) {
        dialect->separator = ga_separator_detect(sample, dialect->decimal);
        if (dialect->separator == GA_BLANKS)
            weigh_spaces(sample, dialect);
    }

    evidence point = {0};
    evidence comma = {0};
    gather_evidence(sample, dialect, &point, &comma);
    if (!dialect->decimal && point.proofs + comma.proofs == 0) {
        const placed_cell cell = comma.two_way_cell;
        char text[GA_EXCERPT_SIZE];
        dialect->decimal = '.';
        dialect->is_ambiguous = cell.line > 0;
        dialect->has_thousands_marks = point.has_thousands_marks;
        if (dialect->is_ambiguous)
            return ga_refuse_at(source, cell.line, cell.column, error,
                                "'%s' is ambiguous. Use --decimal , if its comma is the decimal "
                                "mark, or --decimal . if it marks thousands.",
                                ga_text_excerpt(cell.text, text));
        /* Only spreadsheets mark thousands with a point, and these are their separators. */
        if (dialect->separator == ';' || dialect->separator == '\t')
            dialect->doubtful_cell = point.two_way_cell.text;
    }
    if (!dialect->decimal)
        dialect->decimal = comma.proofs > point.proofs ? ',' : '.';
    dialect->has_thousands_marks = (dialect->decimal == ',' ? comma : point).has_thousands_marks;
    return GA_OK;
}

void ga_dialect_note(const ga_source *source, const ga_dialect *dialect)
{
    char text[GA_EXCERPT_SIZE];
    if (dialect->decimal == ',' && !source->options.decimal)
        ga_source_note(source, "The comma is read as the decimal mark.");
    if (dialect->doubtful_cell.begin)
        ga_source_note(source,
                       "The point in '%s' is read as the decimal mark. If it marks thousands, use "
                       "--decimal , instead.",
                       ga_text_excerpt(dialect->doubtful_cell, text));
    if (dialect->has_doubtful_spaces)
        ga_source_note(source, "The spaces are read as %s instead.",
                       dialect->separator == GA_BLANKS
                           ? "separating columns. If they mark thousands, use --separator ';'"
                           : "thousands marks. If they separate columns, use --separator ' '");
    else if (dialect->has_thousands_marks)
        ga_source_note(source, "Thousands marks are ignored: '%s' is read as 1234.",
                       dialect->decimal == ',' ? "1.234' or '1 234" : "1,234' or '1 234");
}
