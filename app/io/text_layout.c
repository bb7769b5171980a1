/* The rule throughout: a line is skipped only if it could not be a row with a mistake in it. A
 * doubtful line counts as data, where it is then refused by its line and column. */
#include "io/text_layout.h"

#include "core/dtype.h"
#include "io/text_cell.h"
#include "io/text_encoding.h"
#include "io/text_profile.h"
#include "io/text_split.h"

enum { NONE = -1 };

/* Lines are indices into the sample. */
typedef struct survey {
    const ga_sample *sample;
    const ga_read_options *options;
    ga_profile profiles[GA_SAMPLE_LINES];
    int64_t width; /* fields in a typical row */
    bool has_row_labels;
    int header, first_row;
} survey;

static bool is_mostly_numbers(const ga_profile *line)
{
    return line->numbers > 0 && line->numbers >= line->texts - line->starts_with_text;
}

static bool is_typical_row(const survey *s, const ga_profile *line)
{
    return line->fields == s->width && is_mostly_numbers(line);
}

static bool is_fully_quoted(const ga_profile *line)
{
    return line->quoted > 0 && line->quoted == line->numbers + line->texts;
}

static void profile_lines(survey *s, const ga_dialect *dialect, int64_t margin)
{
    for (int i = 0; i < s->sample->count; i++)
        s->profiles[i] = ga_profile_line(s->sample->lines[i].text, dialect, margin);
}

/* A title alone on its line may stand in the margin. */
static int64_t find_margin(const survey *s)
{
    int64_t margin = INT64_MAX;
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (line->numbers > 0 || line->texts > 1)
            margin = ga_min(margin, line->leading_empty);
    }
    return margin == INT64_MAX ? 0 : margin;
}

/* The commonest number of fields among the lines that have numbers; 0 if none has. */
static int64_t find_width(const survey *s)
{
    int64_t width = 0;
    int most = 0;
    for (int i = 0; i < s->sample->count; i++) {
        int votes = 0;
        for (int k = i; k < s->sample->count; k++) {
            const ga_profile *line = &s->profiles[k];
            if (line->fields == s->profiles[i].fields && line->numbers > 0)
                votes += is_mostly_numbers(line) ? 2 : 1;
        }
        if (votes > most && s->profiles[i].numbers > 0) {
            most = votes;
            width = s->profiles[i].fields;
        }
    }
    return width;
}

static bool first_column_holds_labels(const survey *s)
{
    int labels = 0;
    int numbers = 0;
    bool has_words = false;
    for (const ga_profile *line = s->profiles; line < s->profiles + s->sample->count; line++) {
        if (!is_typical_row(s, line) || line->starts_empty)
            continue;
        const bool is_label = line->starts_with_text || (line->starts_quoted && line->quoted == 1);
        labels += is_label;
        numbers += !is_label;
        has_words |= line->words > 0;
    }
    /* Among numbers, texts such as "12-" are more likely faulty cells than labels. */
    return s->width > 1 && labels > numbers && (has_words || numbers == 0);
}

static int64_t stray_texts(const survey *s, const ga_profile *line)
{
    return line->texts - (s->has_row_labels && line->starts_with_text);
}

static bool spans_table(const survey *s, const ga_profile *line)
{
    return line->fields >= s->width && line->extent <= s->width;
}

/* In a single column, "about 1.5" right below a header is a faulty cell, not a second header. */
static bool is_annotated_cell(const survey *s, int index)
{
    const ga_line *line = &s->sample->lines[index];
    if (s->width > 1 || index == 0 || line[-1].number != line->number - 1)
        return false;
    const ga_dialect words = {.separator = GA_BLANKS, .decimal = '.'};
    return ga_profile_line(line->text, &words, 0).numbers > 0;
}

/* Whether the line, which is above the first flawless row, is surely a title or a header. */
static bool is_prose(const survey *s, int index)
{
    const ga_profile *line = &s->profiles[index];
    if (is_annotated_cell(s, index) || ga_is_row_in_some_dialect(s->sample->lines[index].text))
        return false;
    if (!spans_table(s, line))
        return line->numbers == 0 ? line->texts > 0 : line->words > 0 && stray_texts(s, line) > 0;
    if (stray_texts(s, line) == 0)
        return false;
    if (line->numbers == 0)
        return line->words > 0 || line->texts > 1;
    /* A name and a value, padded with separators by a spreadsheet. */
    if (line->starts_with_text && line->extent == 2 && s->width > 2)
        return true;
    return index == 0 && line->words > line->numbers + s->has_row_labels;
}

static bool is_flawless_row(const survey *s, const ga_profile *line)
{
    return line->numbers > 0 && spans_table(s, line) && stray_texts(s, line) == 0;
}

static int find_first_row(const survey *s)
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
    while (s->profiles[first].extent == 0 && s->width > 1)
        first++;
    return first;
}

static bool first_column_counts(const survey *s, int from)
{
    const double start = s->profiles[from].first_value;
    for (int i = from; i < ga_min(s->sample->count, GA_SAMPLE_HEAD_LINES); i++) {
        if (s->profiles[i].first_value != start + (i - from))
            return false;
    }
    return start == 0 || start == 1;
}

static int64_t table_extent(const survey *s)
{
    int64_t extent = 0;
    for (int i = s->first_row; i < s->sample->count; i++) {
        if (s->profiles[i].fields == s->width)
            extent = ga_max(extent, s->profiles[i].extent);
    }
    return extent;
}

static bool names_every_column(const survey *s, const ga_profile *line)
{
    return line->extent >= table_extent(s) && line->extent <= s->width;
}

/* R's write.table gives the column of row labels no field in the header. */
static bool lacks_corner(const survey *s, const ga_profile *line)
{
    return s->has_row_labels && line->fields == table_extent(s) - 1;
}

static int find_header_of_words(const survey *s, char separator)
{
    int header = s->first_row - 1;
    while (header >= 0 && s->profiles[header].extent == 0)
        header--;
    if (header < 0)
        return NONE;
    const ga_profile *line = &s->profiles[header];
    const bool leaves_some_unnamed = spans_table(s, line) && line->texts > 1;
    if (!names_every_column(s, line) && !lacks_corner(s, line) && !leaves_some_unnamed)
        return NONE;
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
static bool first_row_is_header(const survey *s)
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

static void find_header(survey *s, char separator)
{
    s->header = find_header_of_words(s, separator);
    if (s->options->header == GA_NO) {
        s->first_row = s->header == NONE ? s->first_row : s->header;
        s->header = NONE;
    } else if (s->header == NONE && (s->options->header == GA_YES || first_row_is_header(s))) {
        s->header = s->first_row++;
    }
    /* Below a header, a row of empty cells is data: pandas writes a row of NaN so. */
    while (s->header != NONE && s->profiles[s->first_row - 1].extent == 0 &&
           s->profiles[s->first_row - 1].fields == s->width && s->first_row - 1 > s->header)
        s->first_row--;
    /* pandas and R leave the corner above their index empty. */
    if (s->header != NONE && s->options->row_labels == GA_DETECT && s->width > 1)
        s->has_row_labels |= s->profiles[s->header].starts_empty;
}

/* A spreadsheet's header cell may hold line breaks, so that only its last line was seen. */
static ga_line extend_over_line_breaks(const survey *s, const ga_dialect *dialect)
{
    int quotes = 0;
    for (int i = s->first_row - 1; i >= 0; i--) {
        const ga_line *line = &s->sample->lines[i];
        for (const char *at = line->text.begin; at < line->text.end; at++)
            quotes += *at == '"';
        if (quotes % 2 != 0)
            continue;
        const ga_span whole = {line->text.begin, s->sample->lines[s->first_row - 1].text.end};
        if (i < s->first_row - 1 && ga_profile_line(whole, dialect, 0).fields == s->width)
            return (ga_line){whole, line->number};
        break;
    }
    return s->header == NONE ? (ga_line){0} : s->sample->lines[s->header];
}

static bool is_footer(const survey *s, const ga_profile *line)
{
    if (line->numbers > 0 || line->words < line->texts || s->width == 1)
        return false;
    if (line->texts == 0 || line->fields != s->width)
        return true;
    return line->extent == 1 && !s->has_row_labels;
}

static void trim_footer(const survey *s, ga_layout *layout)
{
    ga_span *rows = &layout->rows.text;
    for (;;) {
        const char *end = memrchr(rows->begin, layout->line_end, (size_t)ga_span_size(*rows) - 1);
        if (!end)
            return;
        const ga_span line = ga_take_line(&(ga_span){end + 1, rows->end}, layout->line_end);
        const ga_line_kind kind = ga_classify_line(line);
        const ga_profile profile = ga_profile_line(line, &layout->dialect, 0);
        if (kind == GA_LINE_CONTENT && !is_footer(s, &profile))
            return;
        if (kind != GA_LINE_BLANK)
            layout->first_footer = line;
        rows->end = end + 1;
    }
}

static ga_span find_first_title(const ga_sample *sample, const ga_layout *layout)
{
    const ga_span header = layout->header.text;
    for (ga_span above = {sample->body.text.begin, layout->rows.text.begin};
         above.begin < above.end;) {
        const ga_span line = ga_take_line(&above, layout->line_end);
        const bool is_header = header.begin && line.begin >= header.begin && line.end <= header.end;
        if (!is_header && ga_classify_line(line) != GA_LINE_BLANK)
            return line;
    }
    return (ga_span){0};
}

/* "1,5" on every line is two columns, or one with decimal commas. The first reading is the usual
 * one, unless a number would have a leading zero or a single name stands over both columns. */
static ga_status check_lone_commas(const ga_source *source, const survey *s, ga_layout *layout,
                                   ga_error *error)
{
    if (layout->dialect.separator != ',' || s->options->separator ||
        s->sample->declared_separator || s->width != 2 || s->header != NONE)
        return GA_OK;
    const ga_line *first = &s->sample->lines[s->first_row];
    const bool has_one_name = s->first_row > 0 && first[-1].number == first->number - 1 &&
                              s->profiles[s->first_row - 1].fields == 1;
    const ga_line *suspect = has_one_name ? first : NULL;
    for (const ga_line *line = first; line < s->sample->lines + s->sample->count; line++) {
        if (ga_cell_parse(line->text, ',').kind != GA_CELL_REAL &&
            ga_cell_parse(line->text, '.').kind != GA_CELL_REAL)
            return GA_OK;
        const char *comma = memchr(line->text.begin, ',', (size_t)ga_span_size(line->text));
        if (!suspect && comma && line->text.end - comma > 2 && comma[1] == '0')
            suspect = line;
    }
    layout->may_be_one_column = true;
    char text[GA_EXCERPT_SIZE];
    if (suspect)
        return ga_refuse_at(source, suspect->number, 1, error,
                            "'%s' is ambiguous. Use --separator , if it is two numbers, or "
                            "--decimal , if it is one with a decimal comma.",
                            ga_text_excerpt(suspect->text, text));
    return GA_OK;
}

static void describe_table(const survey *s, ga_layout *layout)
{
    const ga_line *first = &s->sample->lines[s->first_row];
    layout->rows = (ga_line){{first->text.begin, s->sample->body.text.end}, first->number};
    trim_footer(s, layout);
    layout->header =
        s->options->header == GA_NO ? (ga_line){0} : extend_over_line_breaks(s, &layout->dialect);
    layout->first_title = find_first_title(s->sample, layout);

    const ga_profile *header = s->header == NONE ? NULL : &s->profiles[s->header];
    layout->has_row_labels = s->has_row_labels;
    layout->header_has_corner = s->has_row_labels && !(header && lacks_corner(s, header));
    layout->cols =
        ga_max(table_extent(s), header ? ga_min(header->extent, s->width) : 0) - s->has_row_labels;
    for (int i = s->first_row; i < s->sample->count; i++)
        layout->is_complex |= s->profiles[i].has_complex;

    /* pandas numbers the columns that have no names. */
    const ga_profile *top = &s->profiles[s->first_row];
    layout->first_row_may_be_header = !header && s->options->header == GA_DETECT &&
                                      s->first_row + 1 < s->sample->count &&
                                      (top->starts_empty || s->has_row_labels ||
                                       (top->first_value == 0 && top->counts_from == 1));
}

static ga_status find_table(const ga_source *source, survey *s, ga_layout *layout, ga_error *error)
{
    profile_lines(s, &layout->dialect, 0);
    layout->margin = find_margin(s);
    if (layout->margin > 0)
        profile_lines(s, &layout->dialect, layout->margin);
    s->width = find_width(s);
    if (s->width == 0) {
        char text[GA_EXCERPT_SIZE];
        const ga_line *line = &s->sample->lines[s->sample->count > 1];
        return ga_refuse_at(source, line->number, 1, error,
                            "Found no numbers, only text such as '%s'. If cells are divided by an "
                            "unusual character, name it with --separator.",
                            ga_text_excerpt(line->text, text));
    }
    s->has_row_labels = s->options->row_labels == GA_DETECT ? first_column_holds_labels(s)
                                                            : s->options->row_labels == GA_YES;
    s->first_row = find_first_row(s);
    find_header(s, layout->dialect.separator);
    if (s->first_row == s->sample->count)
        return ga_refuse(source, error, "There are no rows below the header.");
    describe_table(s, layout);
    if (layout->cols < 1)
        return ga_refuse(source, error, "There are no columns beside the row labels.");
    return check_lone_commas(source, s, layout, error);
}

ga_status ga_layout_detect(const ga_source *source, const ga_sample *sample, ga_layout *layout,
                           ga_error *error)
{
    if (sample->count == 0)
        return ga_refuse(source, error, "Found no numbers: every line is blank or skipped.");
    *layout = (ga_layout){.line_end = sample->line_end};
    GA_TRY(ga_dialect_detect(source, sample, &layout->dialect, error));
    survey s = {.sample = sample, .options = &source->options};
    return find_table(source, &s, layout, error);
}

bool ga_layout_reads_alike(const ga_layout *a, const ga_layout *b)
{
    return a->dialect.decimal == b->dialect.decimal &&
           a->dialect.has_thousands_marks == b->dialect.has_thousands_marks &&
           a->is_complex == b->is_complex && a->margin == b->margin && a->cols == b->cols;
}
