/* The rule throughout: a line is skipped only if it could not be a row with a mistake in it. A
 * doubtful line counts as data, where it is then refused by its line and column. */
#include "io/text/survey.h"

#include "core/dtype.h"
#include "io/text/separator.h"

static bool is_mostly_numbers(const ga_profile *line)
{
    return line->numbers > 0 && line->numbers >= line->texts - line->starts_with_text;
}

static bool is_typical_row(const ga_survey *s, const ga_profile *line)
{
    return line->fields == s->width && is_mostly_numbers(line);
}

static void profile_lines(ga_survey *s, const ga_dialect *dialect, int64_t margin)
{
    for (int i = 0; i < s->sample->count; i++)
        s->profiles[i] = ga_profile_line(s->sample->lines[i].text, dialect, margin);
}

/* A title alone on its line may stand in the margin. */
static int64_t find_margin(const ga_survey *s)
{
    int64_t margin = INT64_MAX;
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (line->numbers > 0 || line->texts > 1)
            margin = ga_min(margin, line->leading_empty);
    }
    return margin == INT64_MAX ? 0 : margin;
}

/* The commonest number of fields among the lines that have numbers; 0 if none has. Lines without
 * text break a tie. */
static int64_t find_width(const ga_survey *s)
{
    int64_t width = 0;
    int most = 0;
    for (int i = 0; i < s->sample->count; i++) {
        int votes = 0;
        for (int k = i; k < s->sample->count; k++) {
            const ga_profile *line = &s->profiles[k];
            if (line->fields == s->profiles[i].fields && line->numbers > 0)
                votes += (is_mostly_numbers(line) ? 2 : 1) * GA_SAMPLE_LINES + (line->texts == 0);
        }
        if (votes > most && s->profiles[i].numbers > 0) {
            most = votes;
            width = s->profiles[i].fields;
        }
    }
    return width;
}

static bool first_column_holds_labels(const ga_survey *s)
{
    int labels = 0;
    int numbers = 0;
    int last_numbers = 0; /* below the last label */
    bool has_words = false;
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (!is_typical_row(s, line) || line->starts_empty)
            continue;
        const bool is_label = (line->starts_with_text && !line->starts_unlike_label) ||
                              (line->starts_quoted && line->quoted == 1);
        labels += is_label;
        numbers += !is_label;
        last_numbers = is_label || line->starts_with_text ? 0 : last_numbers + 1;
        has_words |= line->words > 0;
    }
    /* Names and then only numbers are a list of settings, and a table below it. */
    if (numbers > 1 && last_numbers == numbers)
        return false;
    /* Among numbers, texts such as "12-" are more likely faulty cells than labels. */
    return s->width > 1 && labels > numbers && (has_words || numbers == 0);
}

static int64_t stray_texts(const ga_survey *s, const ga_profile *line)
{
    return line->texts - (s->has_row_labels && line->starts_with_text);
}

bool ga_spans_table(const ga_survey *s, const ga_profile *line)
{
    return line->fields >= s->width && line->extent <= s->width;
}

static bool could_be_unit(ga_span text)
{
    enum { LONGEST_SYMBOL = 4 }; /* mbar */
    return ga_span_size(text) <= LONGEST_SYMBOL || ga_span_has(text, '/') ||
           ga_span_has(text, '(') || ga_span_has(text, '[');
}

/* In a single column, "about 1.5" right below a header is a faulty cell, not a second header. So is
 * any text but a unit below a name of one word, which is no title. */
static bool is_faulty_cell(const ga_survey *s, int index)
{
    if (s->width > 1 || !ga_sample_follows(s->sample, index))
        return false;
    const ga_text_line *line = &s->sample->lines[index];
    const ga_dialect words = {
        .separator = GA_BLANKS, .decimal = '.', .left_out = &(ga_column_set){0}};
    const bool is_below_name = s->all_fields == 1 && index == 1 && s->profiles[0].words == 1 &&
                               !ga_span_has(line[-1].text, ' ');
    return ga_profile_line(line->text, &words, 0).numbers > 0 ||
           (is_below_name && !could_be_unit(line->text));
}

/* Whether the line, which is above the first flawless row, is surely a title or a header. */
static bool is_prose(const ga_survey *s, int index)
{
    const ga_profile *line = &s->profiles[index];
    if (is_faulty_cell(s, index) || ga_looks_like_row(s, index) ||
        ga_fields_in_some_dialect(s->sample->lines[index].text) > 0)
        return false;
    if (line->fields == 0)
        return line->leaves_out_words;
    if (!ga_spans_table(s, line))
        return line->numbers == 0 ? line->texts > 0 : line->words > 0 && stray_texts(s, line) > 0;
    /* A title that a spreadsheet has padded with separators, and not a label of empty cells. */
    if (s->width > 1 && line->extent == 1 && line->words > line->failures &&
        !ga_sample_follows(s->sample, index + 1))
        return true;
    if (stray_texts(s, line) <= line->failures - (s->has_row_labels && line->starts_with_failure))
        return false;
    if (line->numbers == 0)
        return line->words > 0 || line->texts > 1;
    /* A name and a value, padded with separators by a spreadsheet. */
    if (line->starts_with_text && line->extent == 2 && s->width > 2)
        return true;
    return index == 0 && line->words > line->numbers + s->has_row_labels;
}

static bool is_flawless_row(const ga_survey *s, const ga_profile *line)
{
    return line->numbers > 0 && ga_spans_table(s, line) && stray_texts(s, line) == 0;
}

static int find_first_row(const ga_survey *s)
{
    int flawless = 0;
    while (flawless < s->sample->count && !is_flawless_row(s, &s->profiles[flawless]))
        flawless++;
    if (flawless == s->sample->count) { /* a column of text, which reading will point out */
        int first = 0;
        while (s->profiles[first].numbers == 0 || s->profiles[first].fields != s->width)
            first++;
        return first;
    }
    int first = flawless;
    while (first > 0 && !is_prose(s, first - 1))
        first--;
    while (s->profiles[first].extent == 0 && s->width > 1 && !s->profiles[first].leaves_out_words)
        first++;
    return first;
}

int64_t ga_table_extent(const ga_survey *s)
{
    int64_t extent = 0;
    for (int i = s->first_row; i < s->sample->count; i++) {
        if (s->profiles[i].fields == s->width)
            extent = ga_max(extent, s->profiles[i].extent);
    }
    return extent;
}

/* R's write.table gives the column of row labels no field in the header, so that its names belong
 * one column further right. That decides which of them are left out. */
static void align_short_headers(ga_survey *s, const ga_dialect *dialect)
{
    int64_t extent = 0;
    const bool is_indexed = ga_has_unnamed_index(s);
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (line->numbers > 0 && line->fields == s->width &&
            (line->all_starts_like_label || is_indexed))
            extent = ga_max(extent, line->all_extent);
    }
    for (int i = 0; i < s->sample->count && s->profiles[i].numbers == 0; i++) {
        if (s->profiles[i].all_fields == extent - 1 && extent > 2)
            s->profiles[i] = ga_profile_from_second_column(s->sample->lines[i].text, dialect);
    }
}

void ga_survey_rows(ga_survey *s, const ga_dialect *dialect)
{
    profile_lines(s, dialect, 0);
    s->margin = find_margin(s);
    if (s->margin > 0)
        profile_lines(s, dialect, s->margin);
    s->width = find_width(s);
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (line->fields == s->width || s->width == 0)
            s->all_fields = ga_max(s->all_fields, line->all_fields);
    }
    if (s->width == 0)
        return;
    if (dialect->left_out->count > 0 && s->margin == 0)
        align_short_headers(s, dialect);
    s->has_row_labels = s->options->row_labels == GA_DETECT
                            ? first_column_holds_labels(s) || ga_has_unnamed_index(s)
                            : s->options->row_labels == GA_YES;
    s->first_row = find_first_row(s);
}
