/* A run's fields as JSON and the MEX function show them: those of the tables in wire/fields.c, and
 * a few that are derived. */
#include "core/dtype.h"
#include "core/error.h"
#include "report/report.h"
#include "wire/fields.h"

#include <string.h>

typedef struct visitor {
    ga_field_callback take;
    void *user;
    bool is_unjudged;
    int side; /* whose fields alone are wanted, or -1 for those of no side */
    bool is_script;
    const char *list; /* that is being gone through; as in ga_run_field */
    size_t item, item_count;
} visitor;

static void give(const visitor *v, ga_run_field field)
{
    field.list = v->list;
    field.item = v->item;
    field.item_count = v->item_count;
    v->take(v->user, &field);
}

static void give_text(const visitor *v, const char *path, const char *text, size_t bytes)
{
    give(v, (ga_run_field){path, GA_VALUE_TEXT, .is_null = !text, .count = bytes, .text = text});
}

static void give_number(const visitor *v, const char *path, ga_value_kind kind, double number,
                        bool is_null)
{
    give(v, (ga_run_field){path, kind, is_null, .count = !is_null, .numbers = &number});
}

static double number_at(const ga_key *key, const char *at)
{
    if (key->kind == GA_KEY_FLAG)
        return *(const bool *)at;
    if (key->kind == GA_KEY_AMOUNT || key->kind == GA_KEY_REAL)
        return *(const double *)at;
    return (double)ga_key_integer(key, at) + (key->showing & GA_FROM_ONE ? 1 : 0);
}

static void give_numbers(const visitor *v, const char *path, ga_value_kind kind, const ga_key *key,
                         const char *record)
{
    double numbers[GA_MAX_SAMPLES] = {0};
    const size_t count = v->side < 0 ? ga_key_count(key, record) : 1;
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            number_at(key, record + key->offset + (v->side < 0 ? i : (size_t)v->side) * key->size);
    const bool is_null = (key->showing & GA_OPTIONAL && !(numbers[0] > key->least)) ||
                         (key->showing & GA_FINDING && v->is_unjudged);
    const bool is_list = key->form != GA_FORM_ONE && v->side < 0;
    give(v, (ga_run_field){path, kind, is_null, is_list, is_null ? 0 : count, .numbers = numbers});
}

/* For the first item of a list of structures. An empty list is given at once. */
static visitor enter_list(const visitor *v, const char *path, size_t count)
{
    visitor inner = *v;
    inner.list = path;
    inner.item_count = count;
    if (count == 0)
        give(v, (ga_run_field){path, GA_VALUE_REAL, .is_list = true});
    return inner;
}

static void give_struct(const visitor *v, const ga_schema *schema, const void *record,
                        const char *outer);

static void give_list(const visitor *v, const char *path, const ga_key *key, const char *record)
{
    const char *first = *(const char *const *)(record + key->offset);
    const size_t count = *(const size_t *)(record + key->count_offset);
    for (visitor inner = enter_list(v, path, count); inner.item < count; inner.item++)
        give_struct(&inner, key->schema, first + inner.item * key->size, "");
}

static void give_struct(const visitor *v, const ga_schema *schema, const void *record,
                        const char *outer)
{
    for (const ga_key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (!key->path || (v->side >= 0) != !!(key->showing & GA_PER_SIDE) ||
            (key->showing & GA_OF_SCRIPT && !v->is_script))
            continue;
        char path[GA_TEXT_SIZE];
        const int star = (int)strcspn(key->path, "*");
        GA_PRINT(path, "%.*s%s%s", star, key->path, outer,
                 key->path[star] ? key->path + star + 1 : "");
        const char *at = (const char *)record + key->offset + (v->side > 0 ? key->size : 0);
        switch (key->kind) {
        case GA_KEY_CHARS:
            give_text(v, path, at[0] || !(key->showing & GA_OPTIONAL) ? at : NULL, strlen(at));
            break;
        case GA_KEY_WORD: {
            const size_t index = *(const unsigned *)at;
            const bool is_null =
                index >= key->word_count || (index == 0 && key->showing & GA_OPTIONAL);
            give_text(v, path, is_null ? NULL : key->words[index],
                      is_null ? 0 : strlen(key->words[index]));
            break;
        }
        case GA_KEY_FLAG:
            give_numbers(v, path, GA_VALUE_FLAG, key, record);
            break;
        case GA_KEY_INTEGER:
            give_numbers(v, path, GA_VALUE_INTEGER, key, record);
            break;
        case GA_KEY_AMOUNT:
        case GA_KEY_REAL:
            give_numbers(v, path, key->showing & GA_WHOLE ? GA_VALUE_INTEGER : GA_VALUE_REAL, key,
                         record);
            break;
        case GA_KEY_STRUCT:
            if (key->form == GA_FORM_LIST)
                give_list(v, path, key, record);
            else
                give_struct(v, key->schema, at, path);
            break;
        case GA_KEY_TEXT: {
            const char *text = *(const char *const *)at;
            give_text(v, path, text ? text : "", text ? strlen(text) : 0);
            break;
        }
        case GA_KEY_LETTER: /* no field of a run that has a path is one of these */
        case GA_KEY_SEED:
        case GA_KEY_CELLS:
        case GA_KEY_POINTER:
            break;
        }
    }
}

static void give_shape(const visitor *v, ga_shape shape, int64_t pages)
{
    const int64_t rows = shape.rows / pages;
    give_number(v, "rows", GA_VALUE_INTEGER, (double)rows, false);
    give_number(v, "cols", GA_VALUE_INTEGER, (double)shape.cols, false);
    give_number(v, "pages", GA_VALUE_INTEGER, (double)pages, false);
    give_text(v, "dtype", ga_dtype_name(shape.dtype), strlen(ga_dtype_name(shape.dtype)));
}

/* An output whose matrix is no longer held has only its name. */
static void give_outputs(const visitor *v, const ga_run_record *record)
{
    const size_t count = ga_run_output_count(record);
    for (visitor inner = enter_list(v, "outputs", count); inner.item < count; inner.item++) {
        const ga_run_variable *output = &record->variables[inner.item];
        give_text(&inner, "name", output->name, strlen(output->name));
        if (output->matrix)
            give_shape(&inner, ga_matrix_shape(output->matrix), ga_matrix_pages(output->matrix));
    }
}

size_t ga_run_output_count(const ga_run_record *record)
{
    size_t count = 0;
    while (count < record->variable_count && record->variables[count].is_output)
        count++;
    return count;
}

static void give_record(const ga_run_record *record, ga_shape shape, int64_t pages,
                        ga_field_callback take, void *user)
{
    const visitor v = {take, user, false, -1, .is_script = record->variable_count > 0};
    give_shape(&v, shape, pages);
    give_struct(&v, &ga_record_schema, record, "");
    give_number(&v, "samples", GA_VALUE_INTEGER, (double)record->kernel.samples, false);
    if (v.is_script)
        give_outputs(&v, record);
}

void ga_run_record_fields(const ga_run_record *record, ga_shape shape, ga_field_callback take,
                          void *user)
{
    give_record(record, shape, record->result ? ga_matrix_pages(record->result) : 1, take, user);
}

void ga_comparison_side_fields(const ga_comparison *c, int32_t side, ga_shape shape,
                               ga_field_callback take, void *user)
{
    const visitor v = {take, user, c->is_unjudged, .side = side};
    const ga_run_record *record = c->runs[side];
    if (record->device[0])
        give_record(record, shape, ga_max(c->pages, 1), take, user);
    else
        give_shape(&v, shape, ga_max(c->pages, 1));
    give_text(&v, "label", record->label, strlen(record->label));
    give_struct(&v, &ga_comparison_schema, c, "");
}

static void give_parting(const visitor *v, const ga_comparison *c)
{
    const bool parts = c->parting_line > 0;
    give_number(v, parts ? "parting.line" : "parting", GA_VALUE_INTEGER, (double)c->parting_line,
                !parts);
    if (!parts)
        return;
    give_number(v, "parting.pass", GA_VALUE_INTEGER, (double)c->parting_pass, c->parting_pass == 0);
    give_text(v, "parting.sentence", c->parting, strlen(c->parting));
}

void ga_comparison_fields(const ga_comparison *c, const char *expression, ga_field_callback take,
                          void *user)
{
    const visitor v = {take, user, c->is_unjudged, -1, .is_script = c->runs[0]->variable_count > 0};
    ga_comparison on_page = *c;
    const int64_t page = ga_worst_page(c);
    on_page.worst_row -= page * c->page_rows;
    give_struct(&v, &ga_comparison_schema, &on_page, "");
    if (c->pages > 1)
        give_number(&v, "worst.page", GA_VALUE_INTEGER, (double)page + 1, false);
    if (v.is_script) {
        give_text(&v, "name", c->runs[0]->result_name, strlen(c->runs[0]->result_name));
        give_parting(&v, c);
    }
    give_number(&v, "judged", GA_VALUE_FLAG, !c->is_unjudged, false);
    give_number(&v, "right_digits", GA_VALUE_INTEGER,
                c->right_digits[ga_comparison_verdict_side(c)], c->is_unjudged);
    size_t bytes = 0;
    const char *step = ga_comparison_step(c, expression, &bytes);
    give_number(&v, step ? "step.column" : "step", GA_VALUE_INTEGER, (double)c->step_column, !step);
    if (step) {
        give_number(&v, "step.length", GA_VALUE_INTEGER, (double)c->step_length, false);
        give_text(&v, "step.text", step, bytes);
    }
}
