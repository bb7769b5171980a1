/* The verdict on a script. Each output is judged as an expression's result is, against a reference
 * that has taken the same path as the run. The worst of those stands for the whole. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/script.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FLIPS = 4, WORDS_SIZE = 192 };

/* A part of a sentence, which lasts until the end of the enclosing block. */
#define WORDS(...) words((char[WORDS_SIZE]){0}, __VA_ARGS__)
GA_PRINTF(2) static const char *words(char text[WORDS_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, WORDS_SIZE, format, arguments);
    va_end(arguments);
    return text;
}

typedef struct judging {
    ga_script_check check;
    ga_comparison *whole;
    const ga_matrix *given;
    ga_path_references references[2]; /* the second only if the paths differ */
    ga_moment parting;                /* of those paths; else a line of 0 */
    bool goes_by_agreement;
} judging;

/* A comparison of one output. It owns its reference and its runs' results, and no more. */
typedef struct output_check {
    ga_comparison c;
    ga_run_record runs[2];
} output_check;

static void clear(output_check *o)
{
    ga_matrix_release(o->c.reference);
    ga_matrix_release(o->c.allowed);
    ga_matrix_release(o->runs[0].result);
    ga_matrix_release(o->runs[1].result);
    memset(o, 0, sizeof *o);
}

static void start(output_check *o, const ga_run_record *first, const ga_run_record *second,
                  const ga_matrix *a, const ga_matrix *b)
{
    clear(o);
    o->runs[0] = *first;
    o->runs[1] = *second;
    o->runs[0].result = ga_matrix_retain(a);
    o->runs[1].result = ga_matrix_retain(b);
    o->c = (ga_comparison){.runs = {&o->runs[0], &o->runs[1]}, .closer = -1};
}

static bool has_size(const ga_matrix *matrix, ga_shape shape, int64_t pages)
{
    return ga_matrix_has_shape(matrix, shape) && ga_matrix_pages(matrix) == pages;
}

/* Replaces the matrix, which may be NULL, by one of that size. Cells that it lacked are NaN. */
static ga_status pad(ga_matrix **matrix, ga_shape shape, int64_t pages, ga_error *error)
{
    const ga_matrix *from = *matrix;
    ga_matrix *to = NULL;
    if (has_size(from, shape, pages))
        return GA_OK;
    GA_TRY(ga_matrix_create_any(shape, NULL, &to, error));
    to->pages = pages;
    const int64_t page_rows = shape.rows / pages;
    const int64_t own_rows = from ? ga_matrix_page_rows(from) : 0;
    for (int64_t i = 0; i < ga_shape_cells(shape); i++) {
        const int64_t row = i / shape.cols % page_rows;
        const int64_t page = i / shape.cols / page_rows;
        ga_cell_store(
            to->cells, shape.dtype, i,
            from && row < own_rows
                ? ga_cell_convert(from->dtype, shape.dtype,
                                  ga_matrix_get(from, page * own_rows + row, i % shape.cols))
                : (ga_scalar){NAN, 0});
    }
    ga_matrix_release(*matrix);
    *matrix = to;
    return GA_OK;
}

static ga_status pad_results(ga_run_record *const runs[2], ga_error *error)
{
    const ga_matrix *a = runs[0]->result;
    const ga_matrix *b = runs[1]->result;
    const bool are_alike =
        a->dtype == b->dtype &&
        (!ga_dtype_is_integer(a->dtype) || has_size(a, ga_matrix_shape(b), ga_matrix_pages(b)));
    const int64_t pages = ga_max(ga_matrix_pages(a), ga_matrix_pages(b));
    const ga_shape both = {
        pages * ga_max(ga_matrix_page_rows(a), ga_matrix_page_rows(b)), ga_max(a->cols, b->cols),
        are_alike ? a->dtype : ga_dtype_wide(ga_dtype_is_complex(a->dtype) ? a->dtype : b->dtype)};
    GA_TRY(pad(&runs[0]->result, both, pages, error));
    return pad(&runs[1]->result, both, pages, error);
}

ga_status ga_show_output(ga_comparison *c, size_t index, ga_error *error)
{
    for (int side = 0; side < 2; side++) {
        ga_run_record *run = c->runs[side];
        if (index >= run->variable_count || !run->variables[index].is_output)
            return ga_fail(error, GA_DEVICE_FAILED, "The %s gave too few outputs.", run->label);
        ga_matrix_release(run->result);
        run->result = ga_matrix_retain(run->variables[index].matrix);
        GA_PRINT(run->result_name, "%s", run->variables[index].name);
    }
    GA_TRY(pad_results(c->runs, error));
    ga_note_pages(c);
    return GA_OK;
}

/* Gives the reference and its allowance the shape of the results. */
static ga_status pad_reference(ga_comparison *c, ga_error *error)
{
    const ga_shape shape = ga_matrix_shape(c->runs[1]->result);
    const int64_t pages = ga_matrix_pages(c->runs[1]->result);
    if (c->page_rows > 0 && pages > 1)
        c->worst_row =
            c->worst_row / c->page_rows * (shape.rows / pages) + c->worst_row % c->page_rows;
    ga_note_pages(c);
    GA_TRY(pad(&c->reference, (ga_shape){shape.rows, shape.cols, ga_reference_dtype(shape.dtype)},
               pages, error));
    return pad(&c->allowed, (ga_shape){shape.rows, shape.cols, GA_FLOAT64}, pages, error);
}

static void say(ga_comparison *c, const char *headline, const char *detail)
{
    GA_PRINT(c->headline, "%s", headline);
    GA_PRINT(c->detail, "%s", detail);
    GA_PRINT(c->sentence, "%s%s%s", c->headline, c->detail[0] ? " " : "", c->detail);
}

/* A verdict that needs no look at the cells. */
static ga_status rule(ga_comparison *c, ga_verdict verdict, const char *headline,
                      const char *detail, ga_error *error)
{
    c->verdict = verdict;
    c->verdicts[0] = c->verdicts[1] = verdict == GA_IDENTICAL ? GA_ROUNDING : verdict;
    c->max_error[0] = c->max_error[1] = verdict == GA_IDENTICAL ? 0 : NAN;
    say(c, headline, detail);
    return pad_reference(c, error);
}

static ga_moment where_paths_part(const ga_path *a, const ga_path *b)
{
    int32_t i = 0;
    while (i < a->count && i < b->count && a->turns[i].ordinal == b->turns[i].ordinal &&
           a->turns[i].value == b->turns[i].value)
        i++;
    if (i == a->count && i == b->count)
        return (ga_moment){0};
    const bool is_first =
        i == b->count || (i < a->count && a->turns[i].ordinal <= b->turns[i].ordinal);
    const ga_moment at = (is_first ? a : b)->turns[i].at;
    return (ga_moment){(int32_t)ga_max(at.line, 1), at.pass};
}

/* ---- One output ------------------------------------------------------------------------------ */

/* Both results of the comparison come from the path of those references. */
static ga_status judge_on_path(const judging *j, ga_path_references *references, ga_comparison *c)
{
    const ga_matrix *result = references->run->variables[references->output].matrix;
    const ga_shape exact = ga_reference_shape(references);
    ga_error *error = j->check.error;
    if (!ga_matrix_has_shape(result, (ga_shape){exact.rows, exact.cols, result->dtype}) ||
        ga_dtype_is_complex(exact.dtype) != ga_dtype_is_complex(result->dtype))
        return rule(
            c, GA_WRONG, WORDS("The %s is wrong.", references->run->label),
            WORDS("It is %s, where %s is right.", ga_size_text(result),
                  ga_format_size(exact, exact.rows % ga_matrix_pages(result) ? 1 : result->pages,
                                 GA_TEMPORARY_TEXT)),
            error);
    if (ga_shape_cells(exact) == 0)
        return rule(c, GA_IDENTICAL, "Identical: the result is empty, as it should be.", "", error);
    return ga_verify_output(references, j->given, c);
}

static ga_status judge_apart(judging *j, size_t index, output_check *o)
{
    output_check *other = NULL;
    ga_run_record *const *runs = j->whole->runs;
    ga_status status = ga_allocate(other, 1, j->check.error);
    for (int side = 0; side < 2 && status == GA_OK; side++) {
        const ga_matrix *result = runs[side]->variables[index].matrix;
        start(side ? o : other, runs[side], runs[side], result, result);
        status = judge_on_path(j, &j->references[side], &(side ? o : other)->c);
    }
    if (status == GA_OK) {
        const ga_comparison first = other->c;
        const ga_comparison second = o->c;
        const bool is_first_worse = ga_verdict_is_worse(first.verdict, second.verdict);
        ga_comparison *c = &o->c;
        *c = is_first_worse ? first : second;
        other->c = is_first_worse ? second : first;
        memcpy(c->runs, second.runs, sizeof c->runs);
        ga_matrix_release(o->runs[0].result);
        o->runs[0] = other->runs[0];
        other->runs[0].result = NULL;
        for (int side = 0; side < 2; side++) {
            const ga_comparison *own = side ? &second : &first;
            c->verdicts[side] = own->verdicts[0];
            c->wrong_cells[side] = own->wrong_cells[0];
            c->max_error[side] = own->max_error[0];
            c->right_digits[side] = own->right_digits[0];
        }
        c->digits = (int32_t)ga_min(first.digits, second.digits);
        status = pad_results(c->runs, j->check.error);
    }
    if (other)
        clear(other);
    free(other);
    GA_TRY(status);
    GA_TRY(pad_reference(&o->c, j->check.error));
    ga_survey_difference(&o->c);
    if (o->c.verdict == GA_IDENTICAL && o->c.differing_cells > 0) {
        o->c.verdict = GA_ROUNDING;
        say(&o->c,
            "Rounding only: the sides take different paths, and each result is right for its own.",
            WORDS("Checked to %s.", ga_count_text(o->c.digits, "digit")));
    }
    return GA_OK;
}

/* Another program may rightly go the other way where a decision is within rounding of doing so. */
static ga_status judge_given(judging *j, output_check *o)
{
    ga_path_references *references = &j->references[0];
    const ga_script_trail trail = references->usual.trail;
    GA_TRY(judge_on_path(j, references, &o->c));
    for (int32_t flip = 1; o->c.verdict == GA_WRONG && flip <= ga_min(trail.doubts, MOST_FLIPS);
         flip++) {
        ga_comparison other = {.runs = {&o->runs[1], &o->runs[1]}};
        references->flips = flip;
        ga_status status = ga_fetch_usual_references(references);
        const ga_moment at = references->usual.trail.departure;
        if (status == GA_OK && at.line > 0)
            status = judge_on_path(j, references, &other);
        const bool passes = status == GA_OK && at.line > 0 && other.verdicts[1] == GA_ROUNDING;
        ga_matrix_release((passes ? &o->c : &other)->reference);
        ga_matrix_release((passes ? &o->c : &other)->allowed);
        if (status != GA_OK && status != GA_BAD_INPUT)
            return status;
        if (!passes)
            continue;
        other.verdict = GA_ROUNDING;
        other.runs[0] = &o->runs[0];
        o->c = other;
        j->parting = at;
        ga_survey_difference(&o->c);
        say(&o->c, "Rounding only: the given result is right for a path that rounding allows.",
            WORDS("Checked to %s.", ga_count_text(o->c.digits, "digit")));
    }
    if (o->c.verdict == GA_WRONG && trail.doubts > MOST_FLIPS && !o->c.cause &&
        o->c.right_digits[1] > 0) {
        o->c.verdict = o->c.verdicts[1] = GA_UNDECIDED;
        o->c.parting_line = trail.doubt.line;
        o->c.parting_pass = trail.doubt.pass;
        o->c.digits = 0;
        say(&o->c, "Undecided: the given result may come from another path through the script.",
            "Rounding could change many of its decisions.");
    }
    return GA_OK;
}

static ga_status judge_by_agreement(const judging *j, ga_comparison *c)
{
    ga_survey_difference(c);
    c->digits = ga_agreed_digits(c->runs[0]->result, c->runs[1]->result);
    c->right_digits[0] = c->right_digits[1] = c->digits;
    c->is_sampled = true;
    GA_PRINT(c->coverage,
             "The sides were compared in every cell, and some runs of each line of the %s were "
             "checked against the reference. A full check follows the whole run in high precision.",
             c->runs[!j->given]->label);
    const bool is_same = c->differing_cells == 0;
    const char *sides = WORDS("the %s and the %s", c->runs[0]->label, c->runs[1]->label);
    GA_TRY(rule(
        c, is_same ? GA_IDENTICAL : GA_ROUNDING,
        is_same ? WORDS("Identical: %s give the same bits.", sides)
                : WORDS("Rounding only: %s agree to %s.", sides, ga_count_text(c->digits, "digit")),
        "No line is at fault when it is checked by itself.", j->check.error));
    c->max_error[0] = c->max_error[1] = NAN;
    return GA_OK;
}

static ga_status judge_output(judging *j, size_t index, output_check *o)
{
    ga_run_record *const *runs = j->whole->runs;
    j->references[0].output = j->references[1].output = index;
    start(o, runs[0], runs[1], runs[0]->variables[index].matrix,
          j->given ? runs[1]->result : runs[1]->variables[index].matrix);
    if (runs[0]->variables[index].is_clock) {
        GA_TRY(pad_results(o->c.runs, j->check.error));
        return rule(&o->c, GA_UNDECIDED,
                    "Undecided: this depends on the clock, so no two runs agree on it.",
                    "Choose another output.", j->check.error);
    }
    if (j->goes_by_agreement)
        return judge_by_agreement(j, &o->c);
    if (j->given)
        return judge_given(j, o);
    const bool are_alike = has_size(o->runs[0].result, ga_matrix_shape(o->runs[1].result),
                                    ga_matrix_pages(o->runs[1].result));
    if (j->parting.line > 0 || !are_alike) {
        if (!j->references[1].usual.value_count)
            GA_TRY(ga_fetch_usual_references(&j->references[1]));
        return judge_apart(j, index, o);
    }
    return judge_on_path(j, &j->references[0], &o->c);
}

/* ---- The whole ------------------------------------------------------------------------------- */

static void take_over(ga_comparison *whole, output_check *o)
{
    const ga_comparison before = *whole;
    ga_matrix_release(before.reference);
    ga_matrix_release(before.allowed);
    *whole = o->c;
    o->c.reference = o->c.allowed = NULL;
    memcpy(whole->runs, before.runs, sizeof whole->runs);
    whole->outputs = before.outputs;
    whole->output_count = before.output_count;
    whole->lines = before.lines;
    whole->line_count = before.line_count;
}

static ga_status judge_outputs(judging *j, output_check *o, size_t *worst)
{
    ga_comparison *whole = j->whole;
    const ga_run_record *run = whole->runs[0];
    size_t count = 0;
    while (count < (j->given ? 1 : run->variable_count) && run->variables[count].is_output)
        count++;
    if (!j->given)
        GA_TRY(ga_show_output(whole, count - 1, j->check.error)); /* so both have that many */
    GA_TRY(ga_allocate(whole->outputs, count + 1, j->check.error));
    if (!j->goes_by_agreement)
        GA_TRY(ga_fetch_usual_references(&j->references[0]));
    for (size_t i = 0; i < count; i++) {
        GA_TRY(judge_output(j, i, o));
        ga_output_verdict *output = &whole->outputs[whole->output_count++];
        *output = (ga_output_verdict){
            .verdict = o->c.verdict, .cause = o->c.cause, .digits = o->c.digits};
        GA_PRINT(output->name, "%s", run->variables[i].name);
        GA_PRINT(output->sentence, "%s", o->c.sentence);
        if (i == 0 || ga_verdict_is_worse(o->c.verdict, whole->verdict)) {
            take_over(whole, o);
            *worst = i;
        }
    }
    return GA_OK;
}

static void set_parting(ga_comparison *c, ga_moment at, const char *before, const char *after)
{
    c->parting_line = at.line;
    c->parting_pass = at.pass;
    GA_PRINT(c->parting, "%s %s%s", before, ga_moment_text(at), after);
}

/* A line that fails by itself settles even a script whose outputs have lost their digits. */
static void blame_line(ga_comparison *c, int side, const ga_line_verdict *line, size_t worst)
{
    const char *label = c->runs[side]->label;
    set_parting(c, (ga_moment){line->line, line->pass},
                WORDS("The %s first %s on", label,
                      line->verdict == GA_WRONG ? "goes wrong" : "loses precision"),
                ".");
    c->cause = c->cause && c->verdict != GA_UNDECIDED ? c->cause : line->cause;
    if (c->verdict == GA_UNDECIDED) {
        const char *stop = strstr(line->sentence, ". ");
        c->verdict = c->verdicts[side] = line->verdict;
        say(c, WORDS("The %s is %s.", label, ga_verdict_name(line->verdict)), stop ? stop + 2 : "");
    }
    c->outputs[worst].verdict = c->verdict;
    c->outputs[worst].cause = c->cause;
    GA_PRINT(c->outputs[worst].sentence, "%s", c->sentence);
}

static ga_status find_parting(judging *j, size_t worst)
{
    ga_comparison *c = j->whole;
    const bool passes = c->verdict == GA_IDENTICAL || c->verdict == GA_ROUNDING;
    const bool is_clock = c->runs[0]->variables[worst].is_clock;
    const int side = !j->given && ga_verdict_is_worse(c->verdicts[0], c->verdicts[1]) ? 0 : 1;
    const ga_moment departure =
        j->references[j->references[1].usual.value_count ? side : 0].usual.trail.departure;
    ga_line_verdict first = {0};
    if (!j->given && !j->goes_by_agreement && ((!passes && !is_clock) || j->check.job->inspects))
        GA_TRY(ga_check_lines(&j->check, side, passes ? GA_BRIEF_AUDIT : GA_THOROUGH_AUDIT, c,
                              &first));
    if (first.line > 0 && !passes)
        blame_line(c, side, &first, worst);
    else if (departure.line > 0 && !passes && !j->given)
        set_parting(c, departure, WORDS("The %s takes a turn on", c->runs[side]->label),
                    " that rounding cannot explain.");
    else if (c->parting_line > 0 && c->line_count > 0)
        set_parting(c, (ga_moment){(int32_t)c->parting_line, c->parting_pass},
                    "The sides may part from",
                    " on, though no line that was checked by itself is at fault.");
    else if (c->parting_line > 0)
        set_parting(c, (ga_moment){(int32_t)c->parting_line, c->parting_pass},
                    "The sides may part from", " on.");
    else if (j->parting.line > 0)
        set_parting(c, j->parting, "The paths part on", ".");
    return GA_OK;
}

static void finish_sentences(ga_comparison *c, size_t worst)
{
    char headline[sizeof c->headline];
    char detail[sizeof c->detail];
    const char *name = c->output_count > 1 ? c->outputs[worst].name : "";
    GA_PRINT(headline, "%s%s%s", name, name[0] ? ": " : "", c->headline);
    /* Of a fault, the place matters more than the figures. */
    const bool leads = c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE;
    const char *parting = c->parting;
    if (c->step_column > 0 && c->verdict == GA_UNDECIDED) /* the headline has the place */
        parting = c->line_count > 0 ? "No line is at fault when it is checked by itself." : "";
    GA_PRINT(detail, "%s%s%s", leads ? parting : c->detail, parting[0] && c->detail[0] ? " " : "",
             leads ? c->detail : parting);
    say(c, headline, detail);
}

/* A line that fails calls for the full check, as sides that disagree do. */
static ga_status try_agreement(judging *j)
{
    ga_comparison *c = j->whole;
    ga_line_verdict first;
    if (!ga_agreement_suffices(j->check.job, c->runs, j->given))
        return GA_OK;
    GA_TRY(ga_check_lines(&j->check, !j->given, GA_BRIEF_AUDIT, c, &first));
    j->goes_by_agreement = first.line == 0;
    if (!j->goes_by_agreement || j->given) /* they are not the given result's */
        c->line_count = 0;
    return GA_OK;
}

ga_status ga_verify_script(ga_session *session, const ga_job *job, const ga_matrix *given,
                           const ga_observer *observer, ga_comparison *comparison, ga_error *error)
{
    ga_run_record *const *runs = comparison->runs;
    judging j = {{session, job, observer, error},      comparison, given,
                 {{.run = runs[0]}, {.run = runs[1]}}, {0},        false};
    output_check *o = NULL;
    size_t worst = 0;
    j.references[0].check = j.references[1].check = &j.check;
    if (!given)
        j.parting = where_paths_part(runs[0]->path, runs[1]->path);
    ga_status status = ga_allocate(o, 1, error);
    if (status == GA_OK)
        status = try_agreement(&j);
    if (status == GA_OK)
        status = judge_outputs(&j, o, &worst);
    if (status == GA_OK && ga_job_has_lines(job))
        status = find_parting(&j, worst);
    if (!given && status == GA_OK)
        status = ga_show_output(comparison, worst, error);
    else if (!given)
        ga_show_output(comparison, 0, NULL);
    if (status == GA_OK)
        finish_sentences(comparison, worst);
    if (o)
        clear(o);
    free(o);
    ga_script_reply_free(&j.references[0].usual);
    ga_script_reply_free(&j.references[1].usual);
    return status;
}
