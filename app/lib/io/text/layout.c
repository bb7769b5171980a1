#include "io/text/layout.h"

#include "core/dtype.h"
#include "io/text/cell.h"
#include "io/text/doubts.h"
#include "io/text/encoding.h"

#include <inttypes.h>

bool ga_layout_hides_row(const ga_text_layout *layout, ga_span comment)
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
    const bool is_misfit = layout->has_row_labels
                               ? layout->has_word_labels && !is_word && ga_span_size(word) > 0
                               : is_word && ga_layout_column(layout, 0) == 1;
    const bool is_marked =
        is_divided && is_misfit && !ga_span_starts(word, " ") && !ga_span_has(word, '#');
    if (!is_marked && !(ga_is_hashes(first.text) && ga_span_size(word) > !is_divided))
        return false;
    const ga_profile row = ga_profile_line(comment, &layout->dialect, 0);
    return row.all_fields >= width && row.all_extent <= width && row.words <= is_marked &&
           (width == 1 || row.numbers + row.disguised > !is_marked);
}

/* Such rows are not in the sample. Without labels, only ##### at the very top can be told from a
 * comment such as "#Gain,2". */
static void include_hidden_rows(const ga_survey *s, ga_text_layout *layout)
{
    const bool has_header = layout->header.number > 0;
    ga_text_line rest = has_header ? s->sample->lines[s->first_row - 1] : s->sample->body;
    rest.text.end = layout->rows.text.end;
    ga_text_line found = {0};
    for (; rest.text.begin < layout->rows.text.begin; rest.number++) {
        const ga_text_line from = rest;
        const ga_span line = ga_take_line(&rest.text, layout->line_end);
        const bool is_row = ga_classify_line(line) == GA_LINE_COMMENT &&
                            ga_layout_hides_row(layout, line) &&
                            (has_header || layout->has_row_labels || ga_span_find(line, "##"));
        if (!is_row && !has_header)
            return;
        if (is_row && found.number == 0)
            found = from;
    }
    if (found.number > 0)
        layout->rows = found;
}

static bool is_footer(const ga_survey *s, const ga_profile *line)
{
    if (line->leaves_out_words && line->extent == 0)
        return line->all_fields < s->all_fields;
    if (line->numbers > 0 || line->words < line->texts || s->width == 1)
        return false;
    if (line->texts == 0 || line->fields != s->width)
        return true;
    return line->extent == 1 && !s->has_row_labels;
}

static void trim_footer(const ga_survey *s, ga_text_layout *layout)
{
    ga_span *rows = &layout->rows.text;
    for (;;) {
        const char *end = memrchr(rows->begin, layout->line_end, (size_t)ga_span_size(*rows) - 1);
        if (!end)
            return;
        const ga_span line = ga_take_line(&(ga_span){end + 1, rows->end}, layout->line_end);
        const ga_line_kind kind = ga_layout_classify(layout, line);
        const ga_profile profile = ga_profile_line(line, &layout->dialect, 0);
        if (kind == GA_LINE_CONTENT && !is_footer(s, &profile))
            return;
        if (kind != GA_LINE_BLANK)
            layout->first_footer = line;
        rows->end = end + 1;
    }
}

/* The first line of `text` that is not blank and begins before `end`; its number is 0 if none. */
static ga_text_line first_filled(ga_text_line text, const char *end, char line_end)
{
    for (; text.text.begin < end; text.number++) {
        const ga_span line = ga_take_line(&text.text, line_end);
        if (ga_classify_line(line) != GA_LINE_BLANK)
            return (ga_text_line){line, text.number};
    }
    return (ga_text_line){0};
}

static void find_skipped_above(const ga_survey *s, ga_text_layout *layout)
{
    const ga_text_line top = layout->header.number > 0 ? layout->header : layout->rows;
    layout->first_title = first_filled(s->sample->body, top.text.begin, layout->line_end);
    if (layout->header.number == 0)
        return;
    ga_text_line below = {{top.text.begin, layout->rows.text.begin}, top.number};
    for (; below.text.begin < top.text.end; below.number++)
        ga_take_line(&below.text, layout->line_end);
    layout->below_header = below;
}

/* A spreadsheet writes an empty cell of a single column as a blank line. Blank lines between all
 * the lines are only spacing. */
static bool has_blank_rows(const ga_survey *s, const ga_text_layout *layout)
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

static void describe_table(const ga_survey *s, ga_text_layout *layout)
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
    include_hidden_rows(s, layout);
    trim_footer(s, layout);
    find_skipped_above(s, layout);
    layout->first_column_may_be_labels = header && header->starts_empty && !s->has_row_labels &&
                                         s->options->row_labels == GA_DETECT && layout->cols > 1;

    /* pandas numbers the columns that have no names. */
    const ga_profile *top = &s->profiles[s->first_row];
    layout->first_row_may_be_header = !header && s->options->header == GA_DETECT &&
                                      s->first_row + 1 < s->sample->count &&
                                      (top->starts_empty || s->has_row_labels ||
                                       (top->first_value == 0 && top->counts_from == 1));
}

static ga_status find_table(const ga_source *source, ga_survey *s, ga_text_layout *layout,
                            ga_error *error)
{
    ga_survey_rows(s, &layout->dialect);
    layout->margin = s->margin;
    const int64_t last_left_out = ga_columns_last(layout->dialect.left_out);
    if (last_left_out > s->all_fields)
        return ga_refuse(source, error,
                         "There is no column %" PRId64 " to leave out: the rows have %" PRId64 ".",
                         last_left_out, s->all_fields);
    if (s->width == 0 && last_left_out > 0)
        return ga_refuse(source, error, "The columns that are not left out hold no numbers.");
    if (s->width == 0) {
        char text[GA_EXCERPT_SIZE];
        const ga_text_line *line = &s->sample->lines[s->sample->count > 1];
        return ga_refuse_at(source, line->number, 1, error,
                            "Found no numbers, only text such as '%s'. If cells are divided by an "
                            "unusual character, name it with --separator.%s",
                            ga_text_excerpt(line->text, text),
                            s->sample->is_full ? " If the table begins far down, use --skip-lines."
                                               : "");
    }
    ga_survey_header(s, layout->dialect.separator);
    if (s->first_row == s->sample->count)
        return ga_refuse(source, error, "There are no rows below the header.");
    describe_table(s, layout);
    if (layout->cols < 1)
        return ga_refuse(source, error, "There are no columns beside the row labels.");
    layout->has_blank_rows = has_blank_rows(s, layout);
    return ga_layout_doubt(source, s, layout, error);
}

ga_status ga_layout_detect(const ga_source *source, const ga_text_sample *sample,
                           const ga_column_set *left_out, ga_text_layout *layout, ga_error *error)
{
    *layout = (ga_text_layout){.line_end = sample->line_end};
    const ga_status status = ga_dialect_detect(source, sample, left_out, &layout->dialect, error);
    if (sample->count == 0)
        return ga_refuse(source, error, "Found no numbers: every line is blank or skipped.");
    ga_survey s = {.sample = sample, .options = &source->options};
    if (status == GA_OK)
        return find_table(source, &s, layout, error);
    (void)find_table(source, &s, layout, NULL);
    return status;
}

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

bool ga_layout_reads_alike(const ga_text_layout *a, const ga_text_layout *b)
{
    return a->dialect.decimal == b->dialect.decimal &&
           a->dialect.has_thousands_marks == b->dialect.has_thousands_marks &&
           a->is_complex == b->is_complex && a->margin == b->margin && a->cols == b->cols;
}
