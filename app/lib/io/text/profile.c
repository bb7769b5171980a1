#include "io/text/profile.h"

#include "io/text/cell.h"
#include "io/text/lookalike.h"
#include "io/text/split.h"

#include <math.h>

static void follow_count(ga_profile *profile, ga_cell cell)
{
    const double value = cell.kind == GA_CELL_REAL ? cell.value.re : NAN;
    if (profile->fields == 1 && value == floor(value))
        profile->counts_from = value;
    else if (value != profile->counts_from + (double)(profile->fields - 1))
        profile->counts_from = NAN;
}

static bool is_word(ga_span text)
{
    return !strchr("0123456789+-.(", *text.begin) && !ga_is_disguised_number(text);
}

static void add_field(ga_profile *profile, ga_field field, ga_cell cell)
{
    const bool is_empty = cell.kind == GA_CELL_EMPTY;
    const bool is_text = cell.kind == GA_CELL_TEXT;
    const bool is_quoted = field.is_quoted && !is_empty && !ga_span_has(field.text, ',');
    const bool is_disguised = is_text && ga_is_disguised_number(field.text);
    const bool is_decimal = ga_begins_with_decimal(field.text);
    if (profile->fields == 0) {
        profile->starts_empty = is_empty;
        profile->starts_with_text = is_text;
        profile->starts_like_number = is_disguised || (is_text && ga_is_quantity(field.text));
        profile->starts_unlike_label =
            profile->starts_like_number || ga_is_unlike_label(field.text);
        profile->starts_with_decimal = is_decimal;
        profile->starts_with_failure = is_text && ga_is_failed_reading(field.text);
        profile->starts_quoted = is_quoted;
        profile->first_value = is_text ? NAN : cell.value.re;
    } else {
        follow_count(profile, cell);
        profile->leading_values += profile->leading_values == profile->fields - 1 && !is_empty &&
                                   (!is_text || is_disguised);
    }
    profile->fields++;
    profile->leading_empty += is_empty && profile->extent == 0;
    profile->extent = is_empty ? profile->extent : profile->fields;
    profile->numbers += !is_empty && !is_text;
    profile->texts += is_text;
    profile->words += is_text && is_word(field.text);
    profile->failures += is_text && ga_is_failed_reading(field.text);
    profile->disguised += is_disguised;
    profile->decimals += is_decimal || (is_disguised && ga_span_has(field.text, '.'));
    profile->quoted += is_quoted;
    profile->has_complex |= cell.kind == GA_CELL_COMPLEX;
}

static ga_profile profile_of(ga_span line, const ga_dialect *dialect, int64_t margin,
                             bool starts_in_second_column)
{
    ga_profile profile = {
        .first_value = NAN, .counts_from = NAN, .starts_in_second_column = starts_in_second_column};
    ga_fields fields = ga_fields_of(line, dialect->separator);
    for (ga_field field; ga_fields_next(&fields, &field);) {
        const ga_cell cell = ga_cell_parse(field.text, dialect->decimal);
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

ga_profile ga_profile_from_second_column(ga_span line, const ga_dialect *dialect)
{
    return profile_of(line, dialect, 0, true);
}
