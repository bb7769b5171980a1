/* A short table below a long list of settings, which was taken for the table. The settings look
 * like labelled rows, so they are not dropped: the reader only says how to pass over them. */
#include "io/text/profile.h"
#include "io/text/separator.h"
#include "io/text/table.h"

/* Whether, with those lines skipped, a table begins at once and the sample's rows fit it. The row
 * on line `remarked` need not: its own error comes next. */
static bool reads_after(const ga_source *source, const ga_text_table *table, int64_t skip_lines,
                        int64_t remarked)
{
    ga_text_sample sample;
    ga_text_layout layout;
    ga_sample_take(source->content, skip_lines, &sample);
    if (ga_layout_detect(source, &sample, &table->left_out, &layout, NULL) != GA_OK)
        return false;
    for (const ga_text_line *line = sample.lines; line < sample.lines + sample.count; line++) {
        if (line->number < layout.rows.number || line->number == remarked ||
            line->text.begin >= layout.rows.text.end)
            continue;
        const ga_profile row = ga_profile_line(line->text, &layout.dialect, 0);
        if (row.all_fields < ga_layout_width(&layout) ||
            row.all_extent > ga_layout_width(&layout) ||
            row.texts > (layout.has_row_labels && row.starts_with_text))
            return false;
    }
    return true;
}

/* A line by itself, as the table's separator may not be the preamble's. */
static ga_profile profile_alone(ga_text_line line)
{
    const ga_text_sample alone = {.count = 1, .lines = {line}};
    const ga_dialect dialect = {ga_separator_detect(&alone, 0),
                                ga_span_has(line.text, '.') ? '.' : ',',
                                .left_out = &(ga_column_set){0}};
    return ga_profile_line(line.text, &dialect, 0);
}

int64_t ga_table_preamble(const ga_source *source, const ga_text_table *table, int64_t faulty_line)
{
    const ga_text_line *lines = table->sample.lines;
    int first = 0;
    int settings = 0;
    for (; first < table->sample.count; first++) {
        const ga_profile line = profile_alone(lines[first]);
        if (line.numbers > 0 &&
            (line.words == 0 || (!line.starts_with_text && line.numbers > line.words)))
            break;
        settings += line.numbers > 0;
    }
    if (settings < 2 || first == table->sample.count || faulty_line > lines[first].number)
        return 0;
    const int64_t remarked = profile_alone(lines[first]).words > 0 ? lines[first].number : 0;
    /* Up to two lines without numbers stay, as names and units. */
    int top = first;
    while (first - top < 2 && profile_alone(lines[top - 1]).numbers == 0)
        top--;
    for (; top <= first; top++) {
        if (reads_after(source, table, lines[top].number - 1, remarked))
            return lines[top].number - 1;
    }
    return 0;
}
