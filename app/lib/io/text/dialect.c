/* How a text writes its cells: what separates them, and how numbers look. */
#include "io/text/encoding.h"
#include "io/text/table.h"

enum { ENOUGH_BYTES = 256 << 10, ENOUGH_LONG_LINES = 6 };

/* Excel's way to name the separator: a first line of sep=; or "sep=;". */
static char declared_separator(ga_span line)
{
    ga_span_take(&line, "\"");
    const bool declares = ga_span_take(&line, "sep=") || ga_span_take(&line, "SEP=");
    if (!declares || line.begin == line.end || !strchr(",;\t|: ", *line.begin))
        return 0;
    return *line.begin;
}

void ga_sample_take(ga_span text, int64_t skip_lines, ga_text_sample *sample)
{
    *sample = (ga_text_sample){.line_end = ga_find_line_end(text)};
    int64_t number = 1;
    for (; number <= skip_lines && text.begin < text.end; number++)
        ga_take_line(&text, sample->line_end);
    sample->body = (ga_text_line){text, number};

    for (int64_t bytes = 0; text.begin < text.end && !sample->is_full; number++) {
        const ga_span line = ga_take_line(&text, sample->line_end);
        if (number == sample->body.number && declared_separator(line)) {
            sample->declared_separator = declared_separator(line);
            sample->body = (ga_text_line){text, number + 1};
        } else if (ga_classify_line(line) == GA_LINE_CONTENT) {
            sample->lines[sample->count++] = (ga_text_line){line, number};
            bytes += ga_span_size(line);
        }
        sample->is_full = sample->count == GA_SAMPLE_HEAD_LINES ||
                          (bytes >= ENOUGH_BYTES && sample->count >= ENOUGH_LONG_LINES);
    }
}

bool ga_sample_add(ga_text_sample *sample, ga_text_line line)
{
    if (sample->count == GA_SAMPLE_LINES || line.number <= sample->lines[sample->count - 1].number)
        return false;
    sample->lines[sample->count++] = line;
    return true;
}

/* ---- The separator --------------------------------------------------------------------------- */

/* The table's own lines vote. Titles and footers do not. */

enum { VOTING_BYTES = 1024 }; /* of each line */

/* The earlier one wins a tie. With no votes at all there is one column, and a tab is least likely
 * to cut its header in two. */
static const char candidates[] = {'\t', ';', ',', '|', GA_BLANKS};
enum { CANDIDATES = GA_COUNT(candidates), COMMA = 2, BLANKS = CANDIDATES - 1 };

typedef struct line_split {
    int fields, numbers, texts;
    float vote; /* from 0 to 1: how well the separator cuts the line into several numbers */
} line_split;

typedef struct vote_count {
    line_split splits[CANDIDATES];
    int best;
} vote_count;

bool ga_could_be_number(ga_field field, char separator)
{
    const ga_cell cell = ga_cell_parse(field.text, '.');
    /* "1,5 200,5" is more likely two numbers with decimal commas than three with 5200 inside. */
    if (separator == ',' && cell.is_grouped && !field.is_quoted)
        return false;
    return cell.kind != GA_CELL_TEXT || ga_cell_parse(field.text, ',').kind != GA_CELL_TEXT;
}

static bool may_count(ga_field field, bool has_percentages)
{
    return has_percentages || !ga_span_has(field.text, '%');
}

static line_split split_line(ga_span line, char separator, bool has_percentages)
{
    const ga_span head = ga_span_head(line, VOTING_BYTES);
    if (has_percentages && separator == GA_BLANKS && ga_span_find(head, " %") &&
        ga_could_be_real(line))
        return (line_split){.fields = 1, .numbers = 1}; /* 66 % */
    ga_fields fields = ga_fields_of(head, separator);
    line_split c = {0};
    for (ga_field field; ga_fields_next(&fields, &field); c.fields++) {
        const bool is_cut_off = fields.is_done && head.end < line.end;
        if (!is_cut_off && ga_span_size(field.text) > 0)
            ++*(may_count(field, has_percentages) && ga_could_be_number(field, separator)
                    ? &c.numbers
                    : &c.texts);
    }
    const int filled = c.numbers + c.texts;
    /* A number beside nothing but empty fields is weak evidence. */
    if (c.fields > 1 && filled > 0)
        c.vote = (float)c.numbers / (float)(filled == 1 ? 4 : filled);
    return c;
}

int ga_fields_in_some_dialect(ga_span line)
{
    for (int c = 0; c < CANDIDATES; c++) {
        const line_split tried = split_line(line, candidates[c], false);
        if (tried.vote == 1)
            return tried.fields;
    }
    return 0;
}

/* Blanks and another separator may both find numbers in a line that has a text. */
static void discount_labels(ga_span line, vote_count *votes)
{
    line_split *blanks = &votes->splits[BLANKS];
    const bool commas_divide = ga_span_find(line, ", ");
    /* Blanks gain nothing by finding a number inside the label, as in "Sample 1". */
    for (int c = 0; c < BLANKS; c++) {
        const line_split *other = &votes->splits[c];
        if ((c != COMMA || commas_divide) && other->texts == 1 && blanks->texts > 0 &&
            2 * other->numbers >= blanks->numbers && blanks->vote > other->vote)
            blanks->vote = other->vote;
    }
    /* But no label ends like the one before the comma of "x -1,5" or "x   1,5". */
    if (!commas_divide && blanks->texts > 0 && blanks->vote == votes->splits[COMMA].vote &&
        (ga_span_find(line, " -") || ga_span_find(line, "  ")))
        votes->splits[COMMA].vote /= 2;
}

static vote_count count_votes(ga_span line, char decimal, bool has_percentages)
{
    vote_count votes = {0};
    for (int c = 0; c < CANDIDATES; c++) {
        if (candidates[c] != decimal || ga_span_has(line, '"'))
            votes.splits[c] = split_line(line, candidates[c], has_percentages);
    }
    discount_labels(line, &votes);
    for (int c = 0; c < CANDIDATES; c++)
        votes.best = votes.splits[c].vote > votes.splits[votes.best].vote ? c : votes.best;
    return votes;
}

static line_split best_split(const vote_count *votes)
{
    return votes->splits[votes->best];
}

static bool are_split_alike(const vote_count *a, const vote_count *b)
{
    return a->best == b->best && best_split(a).fields == best_split(b).fields &&
           (best_split(a).vote > 0) == (best_split(b).vote > 0);
}

/* The start of the block of like lines that is surest to be rows. A preamble comes first and may be
 * the longer, so a lower block wins by its length or by holding less text. */
static int find_rows(const vote_count *lines, int count)
{
    int found = 0;
    double found_votes = 0;
    double found_mean = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        const vote_count *top = &lines[first];
        double votes = 0;
        for (; end < count && are_split_alike(top, &lines[end]); end++)
            votes += best_split(&lines[end]).vote;
        const double mean = votes / (end - first);
        const bool is_table = end - first > 1 || (first > 0 && top[-1].splits[top->best].fields ==
                                                                   best_split(top).fields);
        const bool wins_tie = is_table || top->best <= lines[found].best;
        if (votes > found_votes || (votes == found_votes && wins_tie) ||
            (is_table && mean > found_mean)) {
            found = first;
            found_votes = votes;
            found_mean = mean;
        }
    }
    return found;
}

/* Tabs in one row and spaces in the next make one table, if both cut `row` the same way. */
static bool belongs_with(const vote_count *line, const vote_count *row)
{
    const line_split ours = best_split(line);
    if (ours.vote == 0 || ours.vote == 1 || line->best == row->best)
        return ours.vote > 0;
    return ours.vote >= best_split(row).vote && ours.fields == best_split(row).fields &&
           ours.fields == row->splits[line->best].fields;
}

char ga_separator_detect(const ga_text_sample *sample, char decimal, bool has_percentages)
{
    vote_count lines[GA_SAMPLE_LINES];
    for (int i = 0; i < sample->count; i++)
        lines[i] = count_votes(sample->lines[i].text, decimal, has_percentages);
    const int row = find_rows(lines, sample->count);
    int top = row;
    while (top > 0 && belongs_with(&lines[top - 1], &lines[row]))
        top--;
    double votes[CANDIDATES] = {0};
    int best = 0;
    for (int c = 0; c < CANDIDATES; c++) {
        for (int i = top; i < sample->count; i++)
            votes[c] += belongs_with(&lines[i], &lines[row]) ? lines[i].splits[c].vote : 0;
        /* "x 1,5" may be cut in two ways. A header with a name for each column breaks the tie. */
        if (c == BLANKS && votes[c] > 0 && best == COMMA &&
            !ga_span_find(sample->lines[top].text, ", ") && lines[top].splits[c].texts > 0 &&
            ga_sample_follows(sample, top) && best_split(&lines[top - 1]).vote == 0 &&
            lines[top - 1].splits[c].fields == lines[top].splits[c].fields &&
            lines[top].splits[c].fields == best_split(&lines[top]).fields)
            votes[c] += 0.01;
        best = votes[c] > votes[best] ? c : best;
    }
    return candidates[best];
}

/* "1 234" on every line is two columns, unless a number would have a leading zero or a single name
 * stands over both. */
static void resolve_spaces(const ga_text_sample *sample, ga_dialect *dialect)
{
    int top = 0;
    while (top < sample->count && ga_spacing_of(sample->lines[top].text) == GA_SPACING_OTHER &&
           ga_fields_in_some_dialect(sample->lines[top].text) == 0)
        top++;
    int counts[GA_SPACINGS] = {0};
    for (int i = top; i < sample->count; i++)
        counts[ga_spacing_of(sample->lines[i].text)]++;
    if (counts[GA_SPACING_OTHER] > 0 || counts[GA_SPACING_POSSIBLE] + counts[GA_SPACING_SURE] == 0)
        return;
    dialect->has_ambiguous_spaces = true;
    const bool has_one_name =
        ga_sample_follows(sample, top) && !ga_span_has(sample->lines[top - 1].text, ' ');
    if (has_one_name || counts[GA_SPACING_SURE] > 0)
        dialect->separator = '\t';
}

/* ---- The decimal mark ------------------------------------------------------------------------ */

static void add_evidence(ga_placed_cell cell, ga_cell ours, ga_cell theirs, ga_evidence *found)
{
    if (!ga_cell_is_number(ours))
        return;
    found->has_thousands_marks |= ours.is_grouped;
    if (!ga_cell_is_number(theirs) && found->proofs++ == 0)
        found->first_proof = cell.text;
    if (theirs.is_grouped && !ours.is_grouped && found->ambiguous.line == 0)
        found->ambiguous = cell;
}

void ga_evidence_add(ga_placed_cell cell, ga_evidence *point, ga_evidence *comma)
{
    const ga_cell with_point = ga_cell_parse(cell.text, '.');
    const ga_cell with_comma = ga_cell_parse(cell.text, ',');
    add_evidence(cell, with_point, with_comma, point);
    add_evidence(cell, with_comma, with_point, comma);
}

ga_status ga_dialect_detect(const ga_source *source, const ga_text_sample *sample,
                            ga_dialect *dialect, ga_error *error)
{
    dialect->separator = source->options.separator;
    dialect->decimal = source->options.decimal;
    if (!dialect->separator)
        dialect->separator = sample->declared_separator;
    if (!dialect->separator) {
        dialect->separator =
            ga_separator_detect(sample, dialect->decimal, dialect->has_percentages);
        if (dialect->separator == GA_BLANKS)
            resolve_spaces(sample, dialect);
    }

    ga_evidence point = {0};
    ga_evidence comma = {0};
    for (const ga_text_line *line = sample->lines; line < sample->lines + sample->count; line++) {
        ga_kept_fields fields =
            ga_kept_fields_of(line->text, dialect->separator, dialect->left_out);
        for (ga_field field; ga_kept_next(&fields, &field);) {
            if (may_count(field, dialect->has_percentages))
                ga_evidence_add((ga_placed_cell){field.text, line->number, fields.all.column},
                                &point, &comma);
        }
    }
    if (!dialect->decimal && point.proofs + comma.proofs == 0) {
        const ga_placed_cell cell = comma.ambiguous;
        dialect->decimal = '.';
        dialect->is_ambiguous = cell.line > 0;
        dialect->has_thousands_marks = point.has_thousands_marks;
        if (dialect->is_ambiguous)
            return ga_refuse_at(source, cell.line, cell.column, error,
                                "'%s' is ambiguous. Use --decimal , if its comma is the decimal "
                                "mark, or --decimal . if it marks thousands.",
                                ga_excerpt(cell.text));
        /* Only spreadsheets mark thousands with a point, and these are their separators. */
        if (dialect->separator == ';' || dialect->separator == '\t')
            dialect->ambiguous_point = point.ambiguous.text;
    }
    if (!dialect->decimal)
        dialect->decimal = comma.proofs > point.proofs ? ',' : '.';
    dialect->has_thousands_marks = (dialect->decimal == ',' ? comma : point).has_thousands_marks;
    return GA_OK;
}
