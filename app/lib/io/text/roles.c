/* Which lines of the sample are titles, the header and rows. A line is skipped only if it could not
 * be a row with a mistake in it. Any other counts as data, and is refused by its line and column.
 */
#include "core/dtype.h"
#include "io/text/table.h"

#include <math.h>

static void follow_count(ga_profile *profile, ga_cell cell)
{
    const double value = cell.kind == GA_CELL_REAL ? cell.value.re : NAN;
    if (profile->fields == 2)
        profile->step = value - profile->steps_from;
    if (profile->fields == 1 && value == floor(value))
        profile->steps_from = value;
    else if (value != profile->steps_from + profile->step * (double)(profile->fields - 1))
        profile->steps_from = NAN;
    profile->counts_from = profile->fields == 1 || profile->step == 1 ? profile->steps_from : NAN;
}

static bool is_word(ga_span text)
{
    return !strchr("0123456789+-.(", *text.begin) && !ga_is_malformed_number(text);
}

static void add_field(ga_profile *profile, ga_field field, ga_cell cell)
{
    const bool is_empty = cell.kind == GA_CELL_EMPTY;
    const bool is_text = cell.kind == GA_CELL_TEXT;
    const bool is_quoted = field.is_quoted && !is_empty && !ga_span_has(field.text, ',');
    const bool is_malformed = is_text && ga_is_malformed_number(field.text);
    const bool is_decimal = ga_begins_with_decimal(field.text);
    if (profile->fields == 0) {
        profile->starts_empty = is_empty;
        profile->starts_with_text = is_text;
        profile->starts_like_number = is_malformed || (is_text && ga_is_quantity(field.text));
        profile->starts_unlike_label =
            profile->starts_like_number || ga_is_unlike_label(field.text);
        profile->starts_with_decimal = is_decimal;
        profile->starts_with_failure = is_text && ga_is_failed_reading(field.text);
        profile->starts_quoted = is_quoted;
        profile->first_value = is_text ? NAN : cell.value.re;
    } else {
        follow_count(profile, cell);
        profile->leading_values += profile->leading_values == profile->fields - 1 && !is_empty &&
                                   (!is_text || is_malformed);
    }
    profile->fields++;
    profile->leading_empty += is_empty && profile->extent == 0;
    profile->extent = is_empty ? profile->extent : profile->fields;
    profile->numbers += !is_empty && !is_text;
    profile->texts += is_text;
    profile->words += is_text && is_word(field.text);
    profile->failures += is_text && ga_is_failed_reading(field.text);
    profile->malformed += is_malformed;
    profile->decimals += is_decimal || (is_malformed && ga_span_has(field.text, '.'));
    profile->quoted += is_quoted;
    profile->has_percentages |= cell.is_percent;
    profile->has_complex |= cell.kind == GA_CELL_COMPLEX;
}

/* A header with no field above the first column `starts_in_second_column`. */
static ga_profile profile_of(ga_span line, const ga_dialect *dialect, int64_t margin,
                             bool starts_in_second_column)
{
    ga_profile profile = {.first_value = NAN,
                          .counts_from = NAN,
                          .steps_from = NAN,
                          .starts_in_second_column = starts_in_second_column};
    ga_fields fields = ga_fields_of(line, dialect->separator);
    for (ga_field field; ga_fields_next(&fields, &field);) {
        ga_cell cell = ga_cell_parse(field.text, dialect->decimal);
        if (cell.is_percent && !dialect->has_percentages)
            cell.kind = GA_CELL_TEXT;
        if (profile.all_fields++ == 0)
            profile.all_starts_like_label = cell.kind == GA_CELL_TEXT || field.is_quoted;
        if (cell.kind != GA_CELL_EMPTY)
            profile.all_extent = profile.all_fields;
        if (ga_columns_have(dialect->left_out, profile.all_fields + starts_in_second_column))
            profile.leaves_out_words |= cell.kind == GA_CELL_TEXT && is_word(field.text);
        else if (margin-- <= 0)
            add_field(&profile, field, cell);
    }
    return profile;
}

ga_profile ga_profile_line(ga_span line, const ga_dialect *dialect, int64_t margin)
{
    return profile_of(line, dialect, margin, false);
}

/* ---- The columns ----------------------------------------------------------------------------- */

static bool is_mostly_numbers(const ga_profile *line)
{
    return line->numbers > 0 && line->numbers >= line->texts - line->starts_with_text;
}

static bool is_typical_row(const ga_line_roles *s, const ga_profile *line)
{
    return line->fields == s->width && is_mostly_numbers(line);
}

static void profile_lines(ga_line_roles *s, const ga_dialect *dialect, int64_t margin)
{
    for (int i = 0; i < s->sample->count; i++)
        s->profiles[i] = ga_profile_line(s->sample->lines[i].text, dialect, margin);
}

/* A title alone on its line may stand in the margin. */
static int64_t find_margin(const ga_line_roles *s)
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
static int64_t find_width(const ga_line_roles *s)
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

static bool first_column_holds_labels(const ga_line_roles *s)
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

static int64_t unexpected_texts(const ga_line_roles *s, const ga_profile *line)
{
    return line->texts - (s->has_row_labels && line->starts_with_text);
}

static bool spans_table(const ga_line_roles *s, const ga_profile *line)
{
    return line->fields >= s->width && line->extent <= s->width;
}

/* ---- The first row --------------------------------------------------------------------------- */

static int64_t filled(const ga_profile *line)
{
    return line->numbers + line->texts;
}

static bool is_below_names(const ga_line_roles *s, int index)
{
    if (!ga_sample_follows(s->sample, index))
        return false;
    const ga_profile *above = &s->profiles[index - 1];
    return above->numbers == 0 && above->words > 0 && above->extent <= s->width &&
           above->extent >= s->profiles[index + 1].extent - s->has_row_labels;
}

static bool has_remark(ga_span line)
{
    return ga_span_find(line, " #") || ga_span_find(line, "\t#") || ga_span_find(line, " % ") ||
           ga_span_find(line, " !") || ga_span_find(line, " //");
}

static bool has_capital(ga_span line)
{
    while (line.begin < line.end && (*line.begin < 'A' || *line.begin > 'Z'))
        line.begin++;
    return line.begin < line.end;
}

/* Whether a line above the first valid row is a row with a mistake in it, and so no title,
 * header or line of units. */
static bool looks_like_row(const ga_line_roles *s, int index)
{
    const ga_profile *line = &s->profiles[index];
    const ga_profile *next = &line[1];
    if (line->quoted == filled(line) && next->quoted < filled(next))
        return false; /* quotes are how a label such as 5% is told from data */
    const bool has_label = s->has_row_labels && line->starts_with_text && !line->starts_like_number;
    const int64_t wanted = next->extent - s->has_row_labels;
    const int64_t values = line->numbers + line->malformed;
    const int64_t words = line->words - has_label;
    const bool spans = spans_table(s, line);

    /* Nothing but numbers, in whatever form. */
    if (values > 0 && values + line->failures + has_label >= filled(line) &&
        (spans || values > 1 || line->decimals > 0))
        return true;
    /* The start of a matrix in a program: "A = [1 2 3". */
    const ga_span text = s->sample->lines[index].text;
    if (values > 0 && ga_span_has(text, '[') && !ga_span_has(text, ']'))
        return true;
    /* Numbers where only units could be. */
    if (is_below_names(s, index) &&
        (spans ? values + line->decimals > 0 : values >= wanted && values + line->decimals > words))
        return true;
    /* A row's worth of numbers, with a word or two among them. */
    const bool starts_with_value =
        !line->starts_empty && (!line->starts_with_text || line->starts_like_number);
    if (wanted > 1 && values >= wanted && values > words &&
        (starts_with_value || line->decimals > 0))
        return true;
    /* In a single column, "about 1.5". A name such as "PM 2.5" has a capital. */
    if (s->width == 1 && line->fields == 2 && values == 1 && line->decimals == 1 &&
        !has_capital(text))
        return true;
    /* Numbers, and then a remark. A title may begin with one too, such as a year. */
    if (!s->has_row_labels && !starts_with_value)
        return false;
    const int64_t leading = line->leading_values + !s->has_row_labels;
    if (leading > 1)
        return leading >= wanted || line->starts_with_decimal;
    const bool is_next_to_rows = ga_sample_follows(s->sample, index + 1);
    return leading == 1 &&
           ((line->starts_with_decimal && is_next_to_rows && (spans || wanted == 1)) ||
            (wanted == 1 && has_remark(text)));
}

static bool could_be_unit(ga_span text)
{
    enum { LONGEST_SYMBOL = 4 }; /* mbar */
    return ga_span_size(text) <= LONGEST_SYMBOL || ga_span_has(text, '/') ||
           ga_span_has(text, '(') || ga_span_has(text, '[');
}

/* In a single column, "about 1.5" right below a header is a faulty cell, not a second header. So is
 * any text but a unit below a name of one word, which is no title. */
static bool is_faulty_cell(const ga_line_roles *s, int index)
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

/* Whether the line, which is above the first valid row, is surely a title or a header. */
static bool is_title_or_header(const ga_line_roles *s, int index)
{
    const ga_profile *line = &s->profiles[index];
    if (is_faulty_cell(s, index) || looks_like_row(s, index) ||
        ga_fields_in_some_dialect(s->sample->lines[index].text) > 0)
        return false;
    if (line->fields == 0)
        return line->leaves_out_words;
    if (!spans_table(s, line))
        return line->numbers == 0 ? line->texts > 0
                                  : line->words > 0 && unexpected_texts(s, line) > 0;
    /* A title that a spreadsheet has padded with separators, and not a label of empty cells. */
    if (s->width > 1 && line->extent == 1 && line->words > line->failures &&
        (!ga_sample_follows(s->sample, index + 1) || line[1].all_extent == 0))
        return true;
    if (unexpected_texts(s, line) <=
        line->failures - (s->has_row_labels && line->starts_with_failure))
        return false;
    if (line->numbers == 0)
        return line->words > 0 || line->texts > 1;
    /* A name and a value, padded with separators by a spreadsheet. */
    if (line->starts_with_text && line->extent == 2 && s->width > 2)
        return true;
    return index == 0 && line->words > line->numbers + s->has_row_labels;
}

static bool is_valid_row(const ga_line_roles *s, const ga_profile *line)
{
    return line->numbers > 0 && spans_table(s, line) && unexpected_texts(s, line) == 0;
}

static int find_first_row(const ga_line_roles *s)
{
    int valid = 0;
    while (valid < s->sample->count && !is_valid_row(s, &s->profiles[valid]))
        valid++;
    if (valid == s->sample->count) { /* a column of text, which reading will point out */
        int first = 0;
        while (s->profiles[first].numbers == 0 || s->profiles[first].fields != s->width)
            first++;
        return first;
    }
    int first = valid;
    while (first > 0 && !is_title_or_header(s, first - 1))
        first--;
    while (s->profiles[first].extent == 0 && s->width + s->margin > 1 &&
           !s->profiles[first].leaves_out_words)
        first++;
    return first;
}

int64_t ga_table_extent(const ga_line_roles *s)
{
    int64_t extent = 0;
    for (int i = s->first_row; i < s->sample->count; i++) {
        if (s->profiles[i].fields == s->width)
            extent = ga_max(extent, s->profiles[i].extent);
    }
    return extent;
}

/* ---- The header ------------------------------------------------------------------------------ */

static bool is_fully_quoted(const ga_profile *line)
{
    return line->quoted > 0 && line->quoted == line->numbers + line->texts;
}

static bool first_column_counts(const ga_line_roles *s, int from)
{
    const double start = s->profiles[from].first_value;
    for (int i = from; i < ga_min(s->sample->count, GA_SAMPLE_HEAD_LINES); i++) {
        if (s->profiles[i].first_value != start + (i - from))
            return false;
    }
    return start == 0 || start == 1;
}

/* Without quotes, R's row labels show only by counting from 1 below a header that is one short. */
static bool has_unnamed_index(const ga_line_roles *s)
{
    const ga_profile *top = s->profiles;
    return s->sample->count > 1 && ga_sample_follows(s->sample, 1) && s->options->header != GA_NO &&
           top->numbers == 0 && top->all_extent > 1 && top->all_extent == top[1].all_fields - 1 &&
           top->all_fields == top->all_extent && top[1].all_extent == top[1].all_fields &&
           top[1].first_value == 1 && first_column_counts(s, 1);
}

static bool names_every_column(const ga_line_roles *s, const ga_profile *line)
{
    return line->extent >= ga_table_extent(s) && line->extent <= s->width;
}

/* R's write.table gives the column of row labels no field in the header. */
bool ga_lacks_corner(const ga_line_roles *s, const ga_profile *line)
{
    return s->has_row_labels && line->fields == ga_table_extent(s) - 1;
}

static int find_header_of_words(const ga_line_roles *s, char separator)
{
    int header = s->first_row - 1;
    while (header >= 0 && s->profiles[header].extent == 0)
        header--;
    if (header < 0)
        return GA_NO_LINE;
    const ga_profile *line = &s->profiles[header];
    const bool leaves_some_unnamed = spans_table(s, line) && line->texts > 1;
    if (!names_every_column(s, line) && !ga_lacks_corner(s, line) && !leaves_some_unnamed)
        return GA_NO_LINE;
    /* Names come above units. With blanks as the separator, any title might fit by chance. */
    const bool follows_names = header > 0 && separator != GA_BLANKS && line[-1].texts > 1 &&
                               line[-1].numbers == 0 && names_every_column(s, &line[-1]);
    return follows_names ? header - 1 : header;
}

/* One by one, or at least three of them by twos, fives or tens; up or down. */
static bool counts_years(const ga_profile *line)
{
    const double step = fabs(line->step);
    return line->fields > 2 && line->steps_from >= 1800 && line->steps_from <= 2200 &&
           (step == 1 || (line->fields > 3 && (step == 2 || step == 5 || step == 10)));
}

/* A header of numbers gives itself away by quotes, or by the corner above the row labels. */
static bool first_row_is_header(const ga_line_roles *s)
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
static bool first_column_is_measured(const ga_line_roles *s)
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

/* This may move the first row, and show that there are row labels. */
static void find_header(ga_line_roles *s, char separator)
{
    s->header = find_header_of_words(s, separator);
    if (s->options->header == GA_NO) {
        s->first_row = s->header == GA_NO_LINE ? s->first_row : s->header;
        s->header = GA_NO_LINE;
    } else if (s->header == GA_NO_LINE &&
               (s->options->header == GA_YES || first_row_is_header(s))) {
        s->header = s->first_row++;
    }
    /* Below a header, a row of empty cells is data: pandas writes a row of NaN so. In a sheet whose
     * rows have labels, it is only spacing. */
    const bool is_spaced = s->is_sheet && s->header != GA_NO_LINE &&
                           (s->has_row_labels || s->profiles[s->header].starts_empty);
    while (s->header != GA_NO_LINE && !is_spaced && s->profiles[s->first_row - 1].extent == 0 &&
           s->profiles[s->first_row - 1].fields == s->width && s->first_row - 1 > s->header)
        s->first_row--;
    if (s->header != GA_NO_LINE && s->options->row_labels == GA_DETECT && s->width > 1)
        s->has_row_labels |= s->profiles[s->header].starts_empty && !first_column_is_measured(s);
}

/* A spreadsheet's header cell may hold line breaks, so that only its last line was seen. */
ga_text_line ga_whole_header(const ga_line_roles *s, const ga_dialect *dialect)
{
    int64_t quotes = 0;
    for (int i = s->first_row - 1; i >= 0; i--) {
        const ga_text_line *line = &s->sample->lines[i];
        quotes += ga_span_count(line->text, '"');
        if (quotes % 2 != 0)
            continue;
        const ga_span whole = {line->text.begin, s->sample->lines[s->first_row - 1].text.end};
        if (i < s->first_row - 1 && ga_profile_line(whole, dialect, 0).fields == s->width)
            return (ga_text_line){whole, line->number};
        break;
    }
    return s->header == GA_NO_LINE ? (ga_text_line){0} : s->sample->lines[s->header];
}

/* R's write.table gives the column of row labels no field in the header, so that its names belong
 * one column further right. That decides which of them are left out. */
static void align_short_headers(ga_line_roles *s, const ga_dialect *dialect)
{
    int64_t extent = 0;
    const bool is_indexed = has_unnamed_index(s);
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (line->numbers > 0 && line->fields == s->width &&
            (line->all_starts_like_label || is_indexed))
            extent = ga_max(extent, line->all_extent);
    }
    for (int i = 0; i < s->sample->count && s->profiles[i].numbers == 0; i++) {
        if (s->profiles[i].all_fields == extent - 1 && extent > 2)
            s->profiles[i] = profile_of(s->sample->lines[i].text, dialect, 0, true);
    }
}

void ga_roles_detect(ga_line_roles *s, const ga_dialect *dialect)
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
                            ? first_column_holds_labels(s) || has_unnamed_index(s)
                            : s->options->row_labels == GA_YES;
    s->first_row = find_first_row(s);
    find_header(s, dialect->separator);
}
