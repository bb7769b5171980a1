#include "io/text/separator.h"

#include "io/text/cell.h"
#include "io/text/split.h"

enum { VOTING_BYTES = 1024 }; /* of each line */

/* The earlier one wins a tie. With no votes at all there is one column, and a tab is least likely
 * to cut its header in two. */
static const char candidates[] = {'\t', ';', ',', '|', GA_BLANKS};
enum { CANDIDATES = GA_COUNT(candidates), COMMA = 2, BLANKS = CANDIDATES - 1 };

typedef struct cut {
    int fields, numbers, texts;
    float vote; /* from 0 to 1: how well the separator cuts the line into several numbers */
} cut;

typedef struct vote_count {
    cut cuts[CANDIDATES];
    int best;
} vote_count;

static bool could_be_number(ga_field field, char separator)
{
    const ga_cell cell = ga_cell_parse(field.text, '.');
    /* "1,5 200,5" is more likely two numbers with decimal commas than three with 5200 inside. */
    if (separator == ',' && cell.is_grouped && !field.is_quoted)
        return false;
    return cell.kind != GA_CELL_TEXT || ga_cell_parse(field.text, ',').kind != GA_CELL_TEXT;
}

static cut cut_line(ga_span line, char separator)
{
    const ga_span head = ga_span_head(line, VOTING_BYTES);
    ga_fields fields = ga_fields_of(head, separator);
    cut c = {0};
    for (ga_field field; ga_fields_next(&fields, &field); c.fields++) {
        const bool is_cut_off = fields.is_done && head.end < line.end;
        if (!is_cut_off && ga_span_size(field.text) > 0)
            ++*(could_be_number(field, separator) ? &c.numbers : &c.texts);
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
        const cut tried = cut_line(line, candidates[c]);
        if (tried.vote == 1)
            return tried.fields;
    }
    return 0;
}

/* Blanks and another separator may both find numbers in a line that has a text. */
static void weigh_label(ga_span line, vote_count *b)
{
    cut *blanks = &b->cuts[BLANKS];
    const bool commas_divide = ga_span_find(line, ", ");
    /* Blanks gain nothing by finding a number inside the label, as in "Sample 1". */
    for (int c = 0; c < BLANKS; c++) {
        const cut *other = &b->cuts[c];
        if ((c != COMMA || commas_divide) && other->texts == 1 && blanks->texts > 0 &&
            2 * other->numbers >= blanks->numbers && blanks->vote > other->vote)
            blanks->vote = other->vote;
    }
    /* But no label ends like the one before the comma of "x -1,5" or "x   1,5". */
    if (!commas_divide && blanks->texts > 0 && blanks->vote == b->cuts[COMMA].vote &&
        (ga_span_find(line, " -") || ga_span_find(line, "  ")))
        b->cuts[COMMA].vote /= 2;
}

static vote_count count_votes(ga_span line, char decimal)
{
    vote_count b = {0};
    for (int c = 0; c < CANDIDATES; c++) {
        if (candidates[c] != decimal || ga_span_has(line, '"'))
            b.cuts[c] = cut_line(line, candidates[c]);
    }
    weigh_label(line, &b);
    for (int c = 0; c < CANDIDATES; c++)
        b.best = b.cuts[c].vote > b.cuts[b.best].vote ? c : b.best;
    return b;
}

static cut best_cut(const vote_count *b)
{
    return b->cuts[b->best];
}

static bool are_cut_alike(const vote_count *a, const vote_count *b)
{
    return a->best == b->best && best_cut(a).fields == best_cut(b).fields &&
           (best_cut(a).vote > 0) == (best_cut(b).vote > 0);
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
        for (; end < count && are_cut_alike(top, &lines[end]); end++)
            votes += best_cut(&lines[end]).vote;
        const double mean = votes / (end - first);
        const bool is_table = end - first > 1 ||
                              (first > 0 && top[-1].cuts[top->best].fields == best_cut(top).fields);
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
    const cut ours = best_cut(line);
    if (ours.vote == 0 || ours.vote == 1 || line->best == row->best)
        return ours.vote > 0;
    return ours.vote >= best_cut(row).vote && ours.fields == best_cut(row).fields &&
           ours.fields == row->cuts[line->best].fields;
}

char ga_separator_detect(const ga_text_sample *sample, char decimal)
{
    vote_count lines[GA_SAMPLE_LINES];
    for (int i = 0; i < sample->count; i++)
        lines[i] = count_votes(sample->lines[i].text, decimal);
    const int row = find_rows(lines, sample->count);
    int top = row;
    while (top > 0 && belongs_with(&lines[top - 1], &lines[row]))
        top--;
    double votes[CANDIDATES] = {0};
    int best = 0;
    for (int c = 0; c < CANDIDATES; c++) {
        for (int i = top; i < sample->count; i++)
            votes[c] += belongs_with(&lines[i], &lines[row]) ? lines[i].cuts[c].vote : 0;
        /* "x 1,5" may be cut in two ways. A header with a name for each column breaks the tie. */
        if (c == BLANKS && votes[c] > 0 && best == COMMA &&
            !ga_span_find(sample->lines[top].text, ", ") && lines[top].cuts[c].texts > 0 &&
            ga_sample_follows(sample, top) && best_cut(&lines[top - 1]).vote == 0 &&
            lines[top - 1].cuts[c].fields == lines[top].cuts[c].fields &&
            lines[top].cuts[c].fields == best_cut(&lines[top]).fields)
            votes[c] += 0.01;
        best = votes[c] > votes[best] ? c : best;
    }
    return candidates[best];
}
