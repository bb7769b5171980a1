/* Whether a line above the first flawless row is a row with a mistake in it, and so no title,
 * header or line of units. */
#include "io/text/survey.h"

static int64_t filled(const ga_profile *line)
{
    return line->numbers + line->texts;
}

static bool is_below_names(const ga_survey *s, int index)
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

bool ga_looks_like_row(const ga_survey *s, int index)
{
    const ga_profile *line = &s->profiles[index];
    const ga_profile *next = &line[1];
    if (line->quoted == filled(line) && next->quoted < filled(next))
        return false; /* quotes are how a label such as 5% is told from data */
    const bool has_label = s->has_row_labels && line->starts_with_text && !line->starts_like_number;
    const int64_t wanted = next->extent - s->has_row_labels;
    const int64_t values = line->numbers + line->disguised;
    const int64_t words = line->words - has_label;
    const bool spans = ga_spans_table(s, line);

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
