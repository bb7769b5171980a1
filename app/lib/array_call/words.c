/* A call's verdict in a few lines, which count and spell as its caller's language does. */
#include "array_call/call.h"
#include "core/format.h"
#include "core/matrix.h"

#include <math.h>
#include <string.h>

enum { TEXT_SIZE = 2048, LONGEST_SHOWN_CODE = 200 };

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

/* The length of the option's word at the start of `text`, or 0. */
static int word_length(const ga_option_row *row, const char *text)
{
    const size_t length = strspn(text, LOWER_CASE);
    for (size_t i = 0; i < row->word_count; i++)
        if (row->words[i] && strlen(row->words[i]) == length &&
            strncmp(row->words[i], text, length) == 0)
            return (int)length;
    return 0;
}

void ga_spell_as_keywords(char *text, size_t size)
{
    char spelled[TEXT_SIZE] = "";
    const char *rest = text;
    for (const char *flag = NULL; (flag = strstr(rest, "--"));) {
        const int length = (int)strspn(flag, "-" LOWER_CASE);
        const ga_option *option = ga_option_find(ga_text("%.*s", length, flag), ~0U);
        GA_APPEND(spelled, "%.*s%s", (int)(flag - rest) + (option ? 0 : length), rest,
                  option ? option->flag + 2 : "");
        rest = flag + length;
        const int word =
            option && *rest == ' ' ? word_length((const ga_option_row *)option, rest + 1) : 0;
        if (word > 0) {
            GA_APPEND(spelled, "=\"%.*s\"", word, rest + 1);
            rest += word + 1;
        }
    }
    GA_APPEND(spelled, "%s", rest);
    ga_print(text, size, "%s", spelled);
}

/* In the order of the matrix's cells, which is how a given result of fewer dimensions is read. */
static int place_in_given(const ga_array_view *given, const ga_comparison *c, int64_t *indices)
{
    const int64_t cols = c->runs[1]->result->cols;
    const int64_t cell = c->worst_row * cols + c->worst_col;
    if (given->dimensions < 2) {
        indices[0] = cell;
        return given->dimensions;
    }
    const int64_t page_cells = c->page_rows * cols;
    const bool has_page_columns = c->pages > 1 && ga_min(c->page_rows, cols) == 1 &&
                                  given->extents[0] == page_cells && given->extents[1] == c->pages;
    indices[0] = has_page_columns ? cell % page_cells : cell / given->extents[1];
    indices[1] = has_page_columns ? cell / page_cells : cell % given->extents[1];
    return 2;
}

int ga_worst_indices(const ga_array_call *call, int64_t indices[GA_VIEW_AXES])
{
    const ga_comparison *c = call->attempt.comparison;
    const ga_array_entry *given = ga_given_entry(call);
    if (ga_shape_cells(ga_matrix_shape(c->runs[1]->result)) == 0)
        return -1;
    if (given && given->view.dimensions < GA_VIEW_AXES)
        return place_in_given(&given->view, c, indices);
    const int count = given ? GA_VIEW_AXES : ga_view_of(call, c->runs[1]->result).dimensions;
    const int first = count == GA_VIEW_AXES && call->request->read->pages == GA_PAGES_FIRST;
    const int64_t page = ga_worst_page(c);
    indices[first] = c->worst_row - page * c->page_rows;
    indices[first + 1] = c->worst_col;
    indices[first ? 0 : 2] = page;
    return count;
}

static const char *cell_text(const ga_comparison *c, const ga_matrix *matrix, int digits,
                             char text[GA_TEXT_SIZE])
{
    ga_format_scalar(ga_matrix_get(matrix, c->worst_row, c->worst_col), matrix->dtype, digits,
                     text);
    return text;
}

static void put_worst_cell(FILE *out, const ga_array_call *call)
{
    const ga_comparison *c = call->attempt.comparison;
    int64_t indices[GA_VIEW_AXES] = {0};
    const int count = ga_worst_indices(call, indices);
    if (count < 0)
        return;
    ga_put(out, "\n  Worst cell: %s", call->attempt.has_lines ? c->runs[0]->result_name : "result");
    for (int i = 0; i < count; i++)
        ga_put(out, "%s%lld%s", i ? ", " : "[", (long long)indices[i], i == count - 1 ? "]" : "");
    if (ga_given_entry(call))
        ga_put(out, " is %s", cell_text(c, c->runs[1]->result, 0, GA_TEMPORARY_TEXT));
    for (int side = 0; side < 2 && !ga_given_entry(call); side++)
        ga_put(out, " %s %s on the %s", side ? "and" : "is",
               cell_text(c, c->runs[side]->result, 0, GA_TEMPORARY_TEXT), c->runs[side]->label);
    if (!c->reference)
        return;
    const ga_dtype_info *type = ga_dtype_info_of(c->runs[0]->result->dtype);
    const int digits = type->is_integer || type->real == GA_FLOAT64 ? 0 : type->digits;
    ga_put(out, "; the reference is %s", cell_text(c, c->reference, digits, GA_TEMPORARY_TEXT));
    if (!c->allowed)
        return;
    const double allowed = ga_matrix_get(c->allowed, c->worst_row, c->worst_col).re;
    if (isfinite(allowed) && allowed > 0)
        ga_put(out, " ± %s", cell_text(c, c->allowed, 2, GA_TEMPORARY_TEXT));
}

static void put_line(FILE *out, const char *title, const char *text)
{
    char spelled[TEXT_SIZE];
    GA_PRINT(spelled, "%s", text);
    ga_spell_as_keywords(spelled, sizeof spelled);
    if (text[0])
        ga_put(out, "\n  %-11s %s", ga_text("%s:", title), spelled);
}

static void put_findings(FILE *out, const ga_array_call *call)
{
    const ga_comparison *c = call->attempt.comparison;
    const ga_matrix *result = c->runs[0]->result;
    const bool shows_code = !call->attempt.has_lines && !strchr(call->code, '\n') &&
                            strlen(call->code) <= LONGEST_SHOWN_CODE;
    const ga_array_view view = ga_view_of(call, result);
    ga_put(out, "\n  Verdict:    %s, for %s: shape (", ga_verdict_name(c->verdict),
           shows_code ? call->code : c->runs[0]->result_name);
    for (int i = 0; i < view.dimensions; i++)
        ga_put(out, "%s%lld", i ? ", " : "", (long long)view.extents[i]);
    ga_put(out, "%s), %s", view.dimensions == 1 ? "," : "", ga_dtype_name(result->dtype));
    put_line(out, "Cause", c->cause ? ga_cause_name(c->cause) : "");
    put_worst_cell(out, call);
    put_line(out, "Line", strstr(c->sentence, c->parting) ? "" : c->parting);
}

static void put_times(FILE *out, const ga_comparison *c)
{
    for (int side = 0; side < 2; side++) {
        const ga_run_record *r = c->runs[side];
        ga_put(out, "\n  %-11s %s in all, %s of it computing (%s, %s)", ga_text("%s:", r->label),
               ga_ms_text(r->total.median), ga_ms_text(r->kernel.median), r->device_name,
               r->variant);
    }
    if (c->worth[0])
        ga_put(out, "\n  Speed:      %s%s%s", c->worth, c->worth_detail[0] ? " " : "",
               c->worth_detail);
}

void ga_put_summary(FILE *out, const ga_array_call *call)
{
    const ga_comparison *c = call->attempt.comparison;
    char sentence[TEXT_SIZE];
    GA_PRINT(sentence, "%s", c->sentence);
    ga_spell_as_keywords(sentence, sizeof sentence);
    ga_put(out, "%s", sentence);
    if (!ga_comparison_meets(c, GA_REQUIRE_ROUNDING, NULL) ||
        !ga_comparison_meets(c, call->request->requirement, NULL))
        put_findings(out, call);
    for (size_t i = 0; i < c->output_count && c->output_count > 1; i++)
        ga_put(out, "%s%s %s", i ? ", " : "\n  Outputs:    ", c->outputs[i].name,
               ga_verdict_name(c->outputs[i].verdict));
    put_line(out, "Checked", c->is_sampled ? c->coverage : "");
    if (!ga_given_entry(call))
        put_times(out, c);
    for (size_t i = 0; i < call->note_count; i++)
        put_line(out, "Note", call->notes[i]);
}
