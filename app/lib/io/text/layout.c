/* Where the table lies in the whole text. */
#include "core/dtype.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <inttypes.h>

int64_t ga_layout_column(const ga_text_layout *layout, int64_t col)
{
    return ga_columns_nth_other(layout->dialect.left_out,
                                layout->margin + layout->has_row_labels + col + 1);
}

int64_t ga_layout_width(const ga_text_layout *layout)
{
    return ga_max(ga_layout_column(layout, layout->cols - 1),
                  ga_columns_last(layout->dialect.left_out));
}

bool ga_layout_fits(const ga_text_layout *layout, const ga_profile *line)
{
    const int64_t width = ga_layout_width(layout);
    return line->all_fields >= width && line->all_extent <= width;
}

ga_fields ga_header_fields(const ga_text_layout *layout)
{
    if (layout->header.number == 0)
        return (ga_fields){.is_done = true};
    ga_fields fields = ga_fields_of(layout->header.text, layout->dialect.separator);
    fields.column = layout->header_lacks_corner;
    return fields;
}

bool ga_comment_is_row(const ga_text_layout *layout, ga_span comment)
{
    const bool has_blanks = layout->dialect.separator == GA_BLANKS;
    ga_fields fields = ga_fields_of(comment, layout->dialect.separator);
    ga_field first;
    if (layout->cols < 1 || !ga_fields_next(&fields, &first) || !ga_span_starts(first.text, "#"))
        return false;
    const int64_t width = ga_layout_width(layout);
    const bool is_divided = width > 1 && !has_blanks;
    const ga_span word = {first.text.begin + 1, first.text.end};
    const bool is_word = ga_cell_parse(word, layout->dialect.decimal).kind == GA_CELL_TEXT;
    /* What would fit the column without the mark is a row that someone has put out of use. */
    const bool is_out_of_place = layout->has_row_labels
                                     ? layout->has_word_labels && !is_word && ga_span_size(word) > 0
                                     : is_word && ga_layout_column(layout, 0) == 1;
    const bool is_marked =
        is_divided && is_out_of_place && !ga_span_starts(word, " ") && !ga_span_has(word, '#');
    if (!is_marked && !(ga_is_hashes(first.text) && ga_span_size(word) > !is_divided))
        return false;
    const ga_profile row = ga_profile_line(comment, &layout->dialect, 0);
    return ga_layout_fits(layout, &row) && row.words <= is_marked &&
           (width == 1 || row.numbers + row.malformed > !is_marked);
}

/* Such rows are not in the sample. Without labels, only ##### at the very top can be told from a
 * comment such as "#Gain,2". */
static void include_rows_like_comments(const ga_line_roles *s, ga_text_layout *layout)
{
    const bool has_header = layout->header.number > 0;
    ga_text_line rest = has_header ? s->sample->lines[s->first_row - 1] : s->sample->body;
    rest.text.end = layout->rows.text.end;
    ga_text_line found = {0};
    for (; rest.text.begin < layout->rows.text.begin; rest.number++) {
        const ga_text_line from = rest;
        const ga_span line = ga_take_line(&rest.text, layout->line_end);
        const bool is_row = ga_classify_line(line) == GA_LINE_COMMENT &&
                            ga_comment_is_row(layout, line) &&
                            (has_header || layout->has_row_labels || ga_span_find(line, "##"));
        if (!is_row && !has_header)
            return;
        if (is_row && found.number == 0)
            found = from;
    }
    if (found.number > 0)
        layout->rows = found;
}

static bool is_footer(const ga_line_roles *s, const ga_profile *line)
{
    if (line->leaves_out_words && line->extent == 0)
        return line->all_fields < s->all_fields;
    if (line->numbers > 0 || line->words < line->texts || s->width == 1)
        return false;
    if (line->texts == 0 || line->fields != s->width)
        return true;
    return line->extent == 1 && !s->has_row_labels;
}

/* Words that could be a faulty row, or a label beside empty cells, unless they are set apart. */
static bool may_be_footer(const ga_line_roles *s, const ga_profile *line)
{
    if (s->is_sheet)
        return line->numbers == 0 && line->malformed + line->failures == 0;
    return s->has_row_labels && line->all_extent == 1 && line->words == 1;
}

static void trim_footer(const ga_line_roles *s, ga_text_layout *layout)
{
    ga_span doubtful = {0}; /* the top line of what is a footer if an empty row is above it */
    for (ga_span rest = layout->rows.text;;) {
        const char *end = memrchr(rest.begin, layout->line_end, (size_t)ga_span_size(rest) - 1);
        if (!end)
            return;
        const ga_span line = ga_take_line(&(ga_span){end + 1, rest.end}, layout->line_end);
        rest.end = end + 1;
        const ga_line_kind kind = ga_layout_classify(layout, line);
        const ga_profile profile = ga_profile_line(line, &layout->dialect, 0);
        const bool is_sure = kind != GA_LINE_CONTENT || is_footer(s, &profile) ||
                             (s->is_sheet && profile.all_extent == 0);
        const bool is_gap =
            is_sure && profile.all_extent == 0 && (s->is_sheet || kind == GA_LINE_CONTENT);
        if (!is_sure && !may_be_footer(s, &profile))
            return;
        if (!is_sure || (doubtful.begin && !is_gap)) {
            doubtful = kind == GA_LINE_BLANK ? doubtful : line;
            continue;
        }
        if (doubtful.begin)
            layout->first_footer = doubtful;
        else if (kind != GA_LINE_BLANK && (!is_gap || !layout->first_footer.begin))
            layout->first_footer = line;
        doubtful = (ga_span){0};
        layout->rows.text.end = rest.end;
    }
}

/* The first line of `text` that has more than empty cells and begins before `end`; its number is 0
 * if none. */
static ga_text_line first_filled(ga_text_line text, const char *end, const ga_text_layout *layout)
{
    for (; text.text.begin < end; text.number++) {
        const ga_span line = ga_take_line(&text.text, layout->line_end);
        if (ga_classify_line(line) != GA_LINE_BLANK &&
            ga_profile_line(line, &layout->dialect, 0).all_extent > 0)
            return (ga_text_line){line, text.number};
    }
    return (ga_text_line){0};
}

static void find_skipped_above(const ga_line_roles *s, ga_text_layout *layout)
{
    const ga_text_line top = ga_layout_top(layout);
    layout->first_title = first_filled(s->sample->body, top.text.begin, layout);
    if (layout->header.number == 0)
        return;
    ga_text_line below = {{top.text.begin, layout->rows.text.begin}, top.number};
    for (; below.text.begin < top.text.end; below.number++)
        ga_take_line(&below.text, layout->line_end);
    layout->below_header = below;
}

/* A spreadsheet writes an empty cell of a single column as a blank line. Blank lines between all
 * the lines are only spacing. */
static bool has_blank_rows(const ga_line_roles *s, const ga_text_layout *layout)
{
    if (ga_layout_width(layout) > 1)
        return false;
    const int top = s->header == GA_NO_LINE ? s->first_row : s->header;
    for (int i = top + 1; i < s->sample->count; i++) {
        if (ga_sample_follows(s->sample, i))
            return true;
    }
    return s->sample->count - top < 3;
}

static void describe_table(const ga_line_roles *s, ga_text_layout *layout)
{
    const ga_text_line *first = &s->sample->lines[s->first_row];
    layout->rows = (ga_text_line){{first->text.begin, s->sample->body.text.end}, first->number};
    layout->header =
        s->options->header == GA_NO ? (ga_text_line){0} : ga_whole_header(s, &layout->dialect);

    const ga_profile *header = s->header == GA_NO_LINE ? NULL : &s->profiles[s->header];
    layout->has_row_labels = s->has_row_labels;
    layout->has_word_labels = s->has_row_labels && s->profiles[s->first_row].starts_with_text;
    layout->header_lacks_corner =
        header && (header->starts_in_second_column || ga_lacks_corner(s, header));
    layout->cols = ga_max(ga_table_extent(s), header ? ga_min(header->extent, s->width) : 0) -
                   s->has_row_labels;
    for (int i = s->first_row; i < s->sample->count; i++)
        layout->is_complex |= s->profiles[i].has_complex;
    include_rows_like_comments(s, layout);
    trim_footer(s, layout);
    find_skipped_above(s, layout);
    layout->first_column_may_be_labels = header && header->starts_empty && !s->has_row_labels &&
                                         s->options->row_labels == GA_DETECT && layout->cols > 1;

    /* pandas numbers the columns that have no names. */
    const ga_profile *top = &s->profiles[s->first_row];
    layout->first_row_may_be_header = !header && s->options->header == GA_DETECT &&
                                      s->first_row + 1 < s->sample->count &&
                                      (top->starts_empty || s->has_row_labels ||
                                       (top->first_value == 0 && top->counts_from == 1) ||
                                       (top->has_percentages && !top[1].has_percentages));
}

/* ---- Layouts that would read, but are probably not what the file means ----------------------- */

/* "1,5" on every line is two columns, or one with decimal commas. The first reading is the usual
 * one, unless a number would have a leading zero or a single name stands over both columns. */
static ga_status check_lone_commas(const ga_source *source, const ga_line_roles *s,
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
        if (!ga_could_be_real(line->text))
            return GA_OK;
        const char *comma = memchr(line->text.begin, ',', (size_t)ga_span_size(line->text));
        if (!suspect && comma && line->text.end - comma > 2 && comma[1] == '0')
            suspect = line;
    }
    layout->may_be_one_column = true;
    layout->is_separator_ambiguous = suspect != NULL;
    if (suspect)
        return ga_refuse_at(source, suspect->number, 1, error,
                            "'%s' is ambiguous. Use --separator , if it is two numbers, or "
                            "--decimal , if it is one with a decimal comma.",
                            ga_excerpt(suspect->text));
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

/* Any title has blanks, so with those it takes rows that have left room for empty cells. */
static bool is_surely_header(const ga_line_roles *s, int index, char separator)
{
    const ga_text_line *line = &s->sample->lines[index];
    if (separator != GA_BLANKS) /* not a sentence, nor the last of a list of settings */
        return !ga_span_find(line->text, ", ") && !ga_sample_follows(s->sample, index);
    const int64_t names = s->profiles[index].all_fields;
    bool are_aligned = true;
    bool have_a_space_each = ga_span_find(line[1].text, "  ") || line[1].text.end[-1] == ' ';
    for (const ga_text_line *row = line + 1; row < s->sample->lines + s->sample->count; row++) {
        are_aligned &= stands_below_names(row->text, line->text);
        have_a_space_each &= ga_span_count(row->text, ' ') + 1 == names;
    }
    return names > s->all_fields && (are_aligned || have_a_space_each);
}

/* Right above the rows, several words that are too few or too many to label them. */
static ga_status check_header_width(const ga_source *source, const ga_line_roles *s,
                                    ga_text_layout *layout, ga_error *error)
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
        return ga_refuse_at(source, line->number, 1, error,
                            "'%s' is a scale factor for the numbers below it. Save the matrix with "
                            "save or writematrix, or use --skip-lines %" PRId64
                            " and multiply by the factor.",
                            ga_excerpt(ga_fields_of(line->text, GA_BLANKS).rest), line->number);
    }
    return GA_OK;
}

/* A preamble may have a line of numbers, such as sizes, but two alike are a table. */
static ga_status check_table_above(const ga_source *source, const ga_line_roles *s,
                                   const ga_text_layout *layout, ga_error *error)
{
    const int64_t top = ga_layout_top(layout).number;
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

/* ---- Detection ------------------------------------------------------------------------------- */

static ga_status find_table(const ga_source *source, ga_line_roles *s, ga_text_layout *layout,
                            ga_error *error)
{
    ga_roles_detect(s, &layout->dialect);
    layout->margin = s->margin;
    const int64_t last_left_out = ga_columns_last(layout->dialect.left_out);
    if (last_left_out > s->all_fields)
        return ga_refuse(source, error,
                         "There is no column %" PRId64 " to leave out: the rows have %" PRId64 ".",
                         last_left_out, s->all_fields);
    if (s->width == 0 && last_left_out > 0)
        return ga_refuse(source, error, "The columns that are not left out hold no numbers.");
    if (s->width == 0) {
        const ga_text_line *line =
            &s->sample->lines[s->sample->count > 1 && s->profiles[1].all_extent > 0];
        const char *advice =
            " If cells are divided by an unusual character, name it with --separator.";
        if (source->is_sheet)
            advice = ga_sheet_advice(s->sample);
        return ga_refuse_at(
            source, line->number, 1, error, "Found no numbers, only text such as '%s'.%s%s",
            ga_line_excerpt(source, line->text), advice,
            s->sample->is_full ? " If the table begins far down, use --skip-lines." : "");
    }
    if (s->first_row == s->sample->count)
        return ga_refuse(source, error, "There are no rows below the header.");
    describe_table(s, layout);
    if (layout->cols < 1)
        return ga_refuse(source, error, "There are no columns beside the row labels.");
    layout->has_blank_rows = has_blank_rows(s, layout);
    GA_TRY(check_scale_factor(source, s->sample, error));
    GA_TRY(check_table_above(source, s, layout, error));
    GA_TRY(check_lone_commas(source, s, layout, error));
    return check_header_width(source, s, layout, error);
}

static ga_status detect(const ga_source *source, ga_line_roles *s, ga_text_layout *layout,
                        ga_error *error)
{
    const ga_status status = ga_dialect_detect(source, s->sample, &layout->dialect, error);
    if (s->sample->count == 0)
        return ga_refuse(source, error, "Found no numbers: every line is blank or skipped.");
    if (status == GA_OK)
        return find_table(source, s, layout, error);
    (void)find_table(source, s, layout, NULL);
    return status;
}

/* Whether a percent sign is on a line that cannot be read. Without a table, that is any line. */
static bool stumbles_on_percent(const ga_line_roles *s, const ga_text_layout *layout,
                                bool has_table)
{
    for (int i = 0; i < s->sample->count; i++) {
        const ga_span line = s->sample->lines[i].text;
        const ga_profile *row = &s->profiles[i];
        if (ga_span_has(line, '%') &&
            (!has_table || (ga_layout_holds(layout, line) &&
                            (row->texts > (s->has_row_labels && row->starts_with_text) ||
                             !ga_layout_fits(layout, row)))))
            return true;
    }
    return false;
}

/* Percentages are first taken for text, since titles have them, and so do the labels of quantiles.
 */
ga_status ga_layout_detect(const ga_source *source, const ga_text_sample *sample,
                           const ga_column_set *left_out, ga_text_layout *layout, ga_error *error)
{
    for (bool has_percentages = false;; has_percentages = true) {
        *layout = (ga_text_layout){{.has_percentages = has_percentages, .left_out = left_out},
                                   .line_end = sample->line_end};
        ga_line_roles s = {
            .sample = sample, .options = &source->options, .is_sheet = source->is_sheet};
        ga_error fault;
        const ga_status status = detect(source, &s, layout, &fault);
        if (!has_percentages && stumbles_on_percent(&s, layout, status == GA_OK))
            continue;
        if (status != GA_OK && error)
            *error = fault;
        return status;
    }
}
