#include "io/text/doubts.h"

#include "io/text/cell.h"
#include "io/text/encoding.h"
#include "io/text/lookalike.h"
#include "io/text/separator.h"

#include <inttypes.h>

/* "1,5" on every line is two columns, or one with decimal commas. The first reading is the usual
 * one, unless a number would have a leading zero or a single name stands over both columns. */
static ga_status check_lone_commas(const ga_source *source, const ga_survey *s,
                                   ga_text_layout *layout, ga_error *error)
{
    if (layout->dialect.separator != ',' || s->options->separator ||
        s->sample->declared_separator || s->width != 2 || s->header != GA_NO_LINE)
        return GA_OK;
    const ga_text_line *first = &s->sample->lines[s->first_row];
    const bool has_one_name =
        ga_sample_follows(s->sample, s->first_row) && s->profiles[s->first_row - 1].fields == 1;
    const ga_text_line *suspect = has_one_name ? first : NULL;
    for (const ga_text_line *line = first; line < s->sample->lines + s->sample->count; line++) {
        if (ga_cell_parse(line->text, ',').kind != GA_CELL_REAL &&
            ga_cell_parse(line->text, '.').kind != GA_CELL_REAL)
            return GA_OK;
        const char *comma = memchr(line->text.begin, ',', (size_t)ga_span_size(line->text));
        if (!suspect && comma && line->text.end - comma > 2 && comma[1] == '0')
            suspect = line;
    }
    layout->may_be_one_column = true;
    layout->is_separator_ambiguous = suspect != NULL;
    char text[GA_EXCERPT_SIZE];
    if (suspect)
        return ga_refuse_at(source, suspect->number, 1, error,
                            "'%s' is ambiguous. Use --separator , if it is two numbers, or "
                            "--decimal , if it is one with a decimal comma.",
                            ga_text_excerpt(suspect->text, text));
    return GA_OK;
}

/* Whether each cell begins or ends where a name does. */
static bool stands_below_names(ga_span row, ga_span header)
{
    ga_fields cells = ga_fields_of(row, GA_BLANKS);
    ga_fields names = ga_fields_of(header, GA_BLANKS);
    for (ga_field cell, name; ga_fields_next(&cells, &cell);) {
        do {
            if (!ga_fields_next(&names, &name))
                return false;
        } while (cell.text.begin - row.begin != name.text.begin - header.begin &&
                 cell.text.end - row.begin != name.text.end - header.begin);
    }
    return true;
}

static int64_t count_spaces(ga_span text)
{
    int64_t count = 0;
    for (const char *at = text.begin; at < text.end; at++)
        count += *at == ' ';
    return count;
}

/* Any title has blanks, so with those it takes rows that have left room for empty cells. */
static bool is_surely_header(const ga_survey *s, int index, char separator)
{
    const ga_text_line *line = &s->sample->lines[index];
    if (separator != GA_BLANKS) /* not a sentence, nor the last of a list of settings */
        return !ga_span_find(line->text, ", ") && !ga_sample_follows(s->sample, index);
    const int64_t names = s->profiles[index].all_fields;
    bool are_aligned = true;
    bool have_a_space_each = ga_span_find(line[1].text, "  ") || line[1].text.end[-1] == ' ';
    for (const ga_text_line *row = line + 1; row < s->sample->lines + s->sample->count; row++) {
        are_aligned &= stands_below_names(row->text, line->text);
        have_a_space_each &= count_spaces(row->text) + 1 == names;
    }
    return names > s->all_fields && (are_aligned || have_a_space_each);
}

/* Right above the rows, several words that are too few or too many to label them. */
static ga_status check_misfit(const ga_source *source, const ga_survey *s, ga_text_layout *layout,
                              ga_error *error)
{
    if (layout->header.number > 0 || s->options->header == GA_NO ||
        !ga_sample_follows(s->sample, s->first_row))
        return GA_OK;
    const int index = s->first_row - 1;
    const ga_profile *line = &s->profiles[index];
    if (line->numbers > 0 || line->texts < 2)
        return GA_OK;
    const int64_t names = line->all_extent;
    const int64_t values = ga_layout_width(layout);
    const char separator = layout->dialect.separator;
    layout->title_may_be_header = names == values - 1;
    if (!is_surely_header(s, index, separator))
        return GA_OK;
    const char *advice = "";
    if (layout->title_may_be_header)
        advice = " If the first column holds labels, use --row-labels yes.";
    else if (separator == GA_BLANKS)
        advice = " Between blanks, an empty cell must be written as NaN.";
    return ga_refuse_at(source, layout->rows.number, (names < values ? names : values) + 1, error,
                        "The row has %" PRId64 " value%s, but the line above has %" PRId64
                        " names.%s To pass over that line, use --skip-lines %" PRId64 ".",
                        values, ga_plural_s(values), names, advice, layout->rows.number - 1);
}

/* The numbers below such a line are not the matrix's, and have lost digits as well. */
static ga_status check_scale_factor(const ga_source *source, const ga_text_sample *sample,
                                    ga_error *error)
{
    for (const ga_text_line *line = sample->lines; line < sample->lines + sample->count; line++) {
        if (!ga_is_scale_factor(line->text))
            continue;
        char text[GA_EXCERPT_SIZE];
        return ga_refuse_at(
            source, line->number, 1, error,
            "'%s' is a scale factor for the numbers below it. Save the matrix with "
            "save or writematrix, or use --skip-lines %" PRId64 " and multiply by the factor.",
            ga_text_excerpt(ga_fields_of(line->text, GA_BLANKS).rest, text), line->number);
    }
    return GA_OK;
}

/* A preamble may have a line of numbers, such as sizes, but two alike are a table. */
static ga_status check_table_above(const ga_source *source, const ga_survey *s,
                                   const ga_text_layout *layout, ga_error *error)
{
    const int64_t top = (layout->header.number > 0 ? layout->header : layout->rows).number;
    int above = 0;
    for (int i = 0; i < s->sample->count && s->sample->lines[i].number < top; i++) {
        const int fields = ga_fields_in_some_dialect(s->sample->lines[i].text);
        if (fields > 0 && fields == above)
            return ga_refuse_at(source, s->sample->lines[i - 1].number, 1, error,
                                "These rows are not part of the table that begins on line %" PRId64
                                ". To read that one alone, use --skip-lines %" PRId64 ".",
                                top, top - 1);
        above = fields;
    }
    return GA_OK;
}

ga_status ga_layout_doubt(const ga_source *source, const ga_survey *s, ga_text_layout *layout,
                          ga_error *error)
{
    GA_TRY(check_scale_factor(source, s->sample, error));
    GA_TRY(check_table_above(source, s, layout, error));
    GA_TRY(check_lone_commas(source, s, layout, error));
    return check_misfit(source, s, layout, error);
}
