/* Which line of a sample, if any, holds the column labels. */
#include "core/dtype.h"
#include "io/text/survey.h"

#include <math.h>

static bool is_fully_quoted(const ga_profile *line)
{
    return line->quoted > 0 && line->quoted == line->numbers + line->texts;
}

static bool first_column_counts(const ga_survey *s, int from)
{
    const double start = s->profiles[from].first_value;
    for (int i = from; i < ga_min(s->sample->count, GA_SAMPLE_HEAD_LINES); i++) {
        if (s->profiles[i].first_value != start + (i - from))
            return false;
    }
    return start == 0 || start == 1;
}

/* Without quotes, R's row labels show only by counting from 1 below a header that is one short. */
bool ga_has_unnamed_index(const ga_survey *s)
{
    const ga_profile *top = s->profiles;
    return s->sample->count > 1 && ga_sample_follows(s->sample, 1) && s->options->header != GA_NO &&
           top->numbers == 0 && top->all_extent > 1 && top->all_extent == top[1].all_fields - 1 &&
           top->all_fields == top->all_extent && top[1].all_extent == top[1].all_fields &&
           top[1].first_value == 1 && first_column_counts(s, 1);
}

static bool names_every_column(const ga_survey *s, const ga_profile *line)
{
    return line->extent >= ga_table_extent(s) && line->extent <= s->width;
}

/* R's write.table gives the column of row labels no field in the header. */
bool ga_lacks_corner(const ga_survey *s, const ga_profile *line)
{
    return s->has_row_labels && line->fields == ga_table_extent(s) - 1;
}

static int find_header_of_words(const ga_survey *s, char separator)
{
    int header = s->first_row - 1;
    while (header >= 0 && s->profiles[header].extent == 0)
        header--;
    if (header < 0)
        return GA_NO_LINE;
    const ga_profile *line = &s->profiles[header];
    const bool leaves_some_unnamed = ga_spans_table(s, line) && line->texts > 1;
    if (!names_every_column(s, line) && !ga_lacks_corner(s, line) && !leaves_some_unnamed)
        return GA_NO_LINE;
    /* Names come above units. With blanks as the separator, any title might fit by chance. */
    const bool follows_names = header > 0 && separator != GA_BLANKS && line[-1].texts > 1 &&
                               line[-1].numbers == 0 && names_every_column(s, &line[-1]);
    return follows_names ? header - 1 : header;
}

static bool counts_years(const ga_profile *line)
{
    return line->fields > 2 && line->counts_from >= 1800 && line->counts_from <= 2200;
}

/* A header of numbers gives itself away by quotes, or by the corner above the row labels. */
static bool first_row_is_header(const ga_survey *s)
{
    if (s->first_row + 1 == s->sample->count)
        return false;
    const ga_profile *line = &s->profiles[s->first_row];
    if (is_fully_quoted(line) && line[1].numbers > 0 && !is_fully_quoted(&line[1]))
        return true;
    if (s->has_row_labels)
        return line->starts_empty || counts_years(line);
    const bool is_indexed = first_column_counts(s, s->first_row + 1);
    return line->starts_empty && (line->counts_from == 0 ? is_indexed || line->fields > 2
                                                         : is_indexed && line->counts_from == 1);
}

/* Below an empty corner, pandas and R write an index, and an oscilloscope its times. An index has
 * no unit, and its numbers are whole and not negative. */
static bool first_column_is_measured(const ga_survey *s)
{
    const ga_profile *below = &s->profiles[s->header + 1];
    bool is_measured = s->header + 1 < s->first_row && !below->starts_empty && below->texts > 1;
    for (int i = s->first_row; i < s->sample->count; i++) {
        const ga_profile *row = &s->profiles[i];
        const double value = row->first_value;
        if (isfinite(value))
            is_measured |= row->starts_with_decimal || value < 0 || value != floor(value);
    }
    return is_measured;
}

void ga_survey_header(ga_survey *s, char separator)
{
    s->header = find_header_of_words(s, separator);
    if (s->options->header == GA_NO) {
        s->first_row = s->header == GA_NO_LINE ? s->first_row : s->header;
        s->header = GA_NO_LINE;
    } else if (s->header == GA_NO_LINE &&
               (s->options->header == GA_YES || first_row_is_header(s))) {
        s->header = s->first_row++;
    }
    /* Below a header, a row of empty cells is data: pandas writes a row of NaN so. */
    while (s->header != GA_NO_LINE && s->profiles[s->first_row - 1].extent == 0 &&
           s->profiles[s->first_row - 1].fields == s->width && s->first_row - 1 > s->header)
        s->first_row--;
    if (s->header != GA_NO_LINE && s->options->row_labels == GA_DETECT && s->width > 1)
        s->has_row_labels |= s->profiles[s->header].starts_empty && !first_column_is_measured(s);
}

/* A spreadsheet's header cell may hold line breaks, so that only its last line was seen. */
ga_text_line ga_whole_header(const ga_survey *s, const ga_dialect *dialect)
{
    int quotes = 0;
    for (int i = s->first_row - 1; i >= 0; i--) {
        const ga_text_line *line = &s->sample->lines[i];
        for (const char *at = line->text.begin; at < line->text.end; at++)
            quotes += *at == '"';
        if (quotes % 2 != 0)
            continue;
        const ga_span whole = {line->text.begin, s->sample->lines[s->first_row - 1].text.end};
        if (i < s->first_row - 1 && ga_profile_line(whole, dialect, 0).fields == s->width)
            return (ga_text_line){whole, line->number};
        break;
    }
    return s->header == GA_NO_LINE ? (ga_text_line){0} : s->sample->lines[s->header];
}
