#include "lab/check/reshaper.h"

#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"

#include <math.h>
#include <string.h>

enum { MOST_SEARCHED_SIDES = 8, MOST_SEARCHED_SIZES = 3 };

static const ga_input *input_at(const ga_reshaper *r, int index)
{
    return &r->e->inputs.inputs[r->inputs[index]];
}

static int64_t side_of(const ga_matrix *matrix, int axis)
{
    return axis == 0 ? ga_matrix_page_rows(matrix) : matrix->cols;
}

ga_sizes ga_given_sizes(const ga_reshaper *r)
{
    ga_sizes sizes = {0};
    for (int i = 0; i < r->size_count; i++)
        sizes.of[i] = r->rules[i].given;
    return sizes;
}

static ga_status repeat_cells(const ga_matrix *from, ga_shape shape, ga_matrix **matrix,
                              ga_error *error)
{
    const size_t size = ga_dtype_size(from->dtype);
    const int64_t own_rows = ga_matrix_page_rows(from);
    const int64_t rows = shape.rows / ga_matrix_pages(from);
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, from->dtype, NULL, matrix, error));
    (*matrix)->pages = from->pages;
    for (int64_t i = 0; i < shape.rows * shape.cols; i++) {
        const int64_t row = i / shape.cols / rows * own_rows + i / shape.cols % rows % own_rows;
        memcpy((char *)(*matrix)->cells + (size_t)i * size,
               (const char *)from->cells +
                   (size_t)(row * from->cols + i % shape.cols % from->cols) * size,
               size);
    }
    return GA_OK;
}

static ga_status generate(const ga_experiment *e, const ga_input_set *inputs, int32_t index,
                          bool with_cells, ga_matrix **matrix, ga_error *error)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    ga_job *job = NULL;
    ga_run_record *record = NULL;
    ga_shape shape = {0};
    int64_t pages = 1;
    on_cpu.device = "cpu";
    spec.expression = ga_generator_of(&e->spec, inputs->items[index].name);
    spec.inputs = inputs->items;
    spec.input_count = inputs->count;
    spec.seed = ga_scramble(e->inputs.seed + (uint64_t)index + 1);
    GA_TRY(ga_job_check_pages(&spec, &shape, &pages, error));
    if (!with_cells && ga_shape_cells(shape) > 1)
        return (*matrix = ga_stand_in(shape, pages)) ? GA_OK
                                                     : ga_fail_memory(error, sizeof **matrix);
    ga_status status = ga_job_create(&spec, NULL, &job, error);
    if (status == GA_OK)
        status = ga_run(e->session, job, &on_cpu, e->observer, &record, error);
    *matrix = status == GA_OK ? ga_matrix_retain(record->result) : NULL;
    ga_run_record_free(record);
    ga_job_free(job);
    return status;
}

static ga_status reshape_input(const ga_reshaper *r, int index, ga_sizes sizes, bool with_cells,
                               ga_input_set *inputs, ga_error *error)
{
    const ga_matrix *from = input_at(r, index)->matrix;
    const int *own = r->sizes[index];
    const int64_t pages = ga_matrix_pages(from);
    ga_matrix *matrix = NULL;
    if (ga_is_one_number(from) && own[0] != GA_NONE) {
        GA_TRY(ga_matrix_create(1, 1, from->dtype, NULL, &matrix, error));
        ga_cell_store(matrix->cells, from->dtype, 0, (ga_scalar){(double)sizes.of[own[0]], 0});
    } else if (r->is_generated) {
        GA_TRY(generate(r->e, inputs, r->inputs[index], with_cells, &matrix, error));
    } else {
        const ga_shape shape = {own[0] == GA_NONE ? from->rows : pages * sizes.of[own[0]],
                                own[1] == GA_NONE ? from->cols : sizes.of[own[1]], from->dtype};
        if (with_cells)
            GA_TRY(repeat_cells(from, shape, &matrix, error));
        else if (!(matrix = ga_stand_in(shape, pages)))
            return ga_fail_memory(error, sizeof *matrix);
        matrix->is_from_text = from->is_from_text;
        matrix->widened_from = from->widened_from;
    }
    ga_input_set_replace(inputs, r->inputs[index], matrix);
    return GA_OK;
}

ga_status ga_inputs_at(const ga_reshaper *r, ga_sizes sizes, bool with_cells, ga_input_set *inputs,
                       ga_error *error)
{
    GA_TRY(ga_input_set_copy(r->e->inputs.inputs, r->e->inputs.input_count, inputs, error));
    for (int i = 0; i < r->count; i++)
        GA_TRY(reshape_input(r, i, sizes, with_cells, inputs, error));
    return GA_OK;
}

double ga_cells_at(const ga_reshaper *r, ga_sizes sizes)
{
    ga_input_set inputs;
    double cells = ga_inputs_at(r, sizes, false, &inputs, NULL) == GA_OK ? 1 : -1;
    for (int i = 0; i < r->count && cells > 0; i++)
        cells =
            fmax(cells, (double)ga_shape_cells(ga_matrix_shape(inputs.items[r->inputs[i]].matrix)));
    ga_input_set_free(&inputs);
    return cells;
}

/* NULL unless the expected result holds at those sizes. */
static ga_launch_plan *plan_at(const ga_reshaper *r, ga_sizes sizes, ga_input_set *inputs)
{
    ga_launch_plan *plan = NULL;
    ga_job_spec spec = r->e->inputs;
    if (ga_inputs_at(r, sizes, false, inputs, NULL) != GA_OK)
        return NULL;
    spec.inputs = inputs->items;
    if (!ga_experiment_has_result(r->e) || ga_job_check(&spec, NULL, &(ga_error){0}) == GA_OK)
        ga_experiment_plan(r->e, inputs, NULL, &plan, NULL);
    return plan;
}

double ga_formula_at(const ga_reshaper *r, ga_sizes sizes, const char *formula)
{
    ga_input_set inputs;
    ga_launch_plan *plan = plan_at(r, sizes, &inputs);
    ga_planner planner = {.build = (const ga_build *)r->e->program,
                          .kernel = ga_kernel_of(r->e->program->chosen),
                          .inputs = {.inputs = inputs.items, .input_count = inputs.count},
                          .made = plan};
    double value = -1;
    if (plan && ga_formula_value(&planner, formula, &value, NULL) != GA_OK)
        value = -1;
    free(plan);
    ga_input_set_free(&inputs);
    return value;
}

void ga_describe_sizes(const ga_reshaper *r, const ga_input_set *inputs, char *text, size_t size)
{
    for (int i = 0; i < r->count; i++) {
        const ga_input *input = &inputs->items[r->inputs[i]];
        const bool is_size = ga_is_one_number(input_at(r, i)->matrix);
        if (is_size ? r->sizes[i][0] != GA_NONE : !r->is_generated)
            ga_append(text, size, "%s%s%s%s", text[0] ? ", " : "", input->name,
                      is_size ? " = " : " ",
                      is_size ? ga_text("%.0f", ga_matrix_get(input->matrix, 0, 0).re)
                              : ga_size_text(input->matrix));
    }
    if (!text[0])
        ga_append(text, size, "the one shape that it has");
}

/* ---- Which sizes there are ------------------------------------------------------------------- */

typedef enum told { NOT_AT_ALL, BY_THE_GRID, BY_AN_ARGUMENT } told;

/* How the kernel learns that one size has doubled. */
static told how_told(const ga_reshaper *r, const ga_launch_plan *before, ga_sizes sizes, int size)
{
    ga_input_set inputs;
    sizes.of[size] *= 2;
    ga_launch_plan *plan = plan_at(r, sizes, &inputs);
    told how =
        plan && (memcmp(plan->launch.grid, before->launch.grid, sizeof plan->launch.grid) != 0 ||
                 memcmp(plan->launch.block, before->launch.block, sizeof plan->launch.block) != 0)
            ? BY_THE_GRID
            : NOT_AT_ALL;
    for (int32_t i = 0; plan && i < plan->launch.argument_count; i++)
        if (plan->launch.arguments[i].bits != before->launch.arguments[i].bits)
            how = BY_AN_ARGUMENT;
    free(plan);
    ga_input_set_free(&inputs);
    return how;
}

static bool are_all_told(const ga_reshaper *r)
{
    const ga_sizes unrelated = {{101, 103, 107}};
    ga_input_set inputs;
    ga_launch_plan *plan = plan_at(r, unrelated, &inputs);
    bool are_told = plan != NULL;
    for (int size = 0; size < r->size_count && are_told; size++)
        are_told = how_told(r, plan, unrelated, size) == BY_AN_ARGUMENT;
    free(plan);
    ga_input_set_free(&inputs);
    return are_told;
}

/* Sides that are equal may be so by chance. This tries every way to deal out the sizes from `side`
 * on, and keeps one with most that the expected result allows and the kernel can tell apart. */
static void search(ga_reshaper *tried, int side, ga_reshaper *best)
{
    if (side == 2 * tried->count) {
        if (tried->size_count > best->size_count && are_all_told(tried))
            *best = *tried;
        return;
    }
    const int64_t given = side_of(input_at(tried, side / 2)->matrix, side % 2);
    const int used = tried->size_count;
    if (given == 1)
        search(tried, side + 1, best);
    for (int size = 0; given > 1 && size <= used && size < MOST_SEARCHED_SIZES; size++) {
        if (size < used && tried->rules[size].given != given)
            continue;
        tried->sizes[side / 2][side % 2] = size;
        tried->rules[size].given = given;
        tried->size_count = (int)ga_max(used, size + 1);
        search(tried, side + 1, best);
    }
    tried->size_count = used;
}

static int size_equal_to(ga_reshaper *r, int64_t given, bool may_add)
{
    for (int size = 0; size < r->size_count; size++)
        if (r->rules[size].given == given)
            return size;
    if (!may_add || given <= 1 || r->size_count == GA_TRIAL_SIZES)
        return GA_NONE;
    r->rules[r->size_count].given = given;
    return r->size_count++;
}

static ga_status add_input(ga_reshaper *r, int32_t input, int rows, int cols, ga_error *error)
{
    if (r->count == GA_MOST_STRESSED)
        return ga_fail(error, GA_BAD_INPUT, "A stress takes at most %d matrices.",
                       GA_MOST_STRESSED);
    r->inputs[r->count] = input;
    r->sizes[r->count][0] = rows;
    r->sizes[r->count++][1] = cols;
    return GA_OK;
}

static int64_t whole_number_in(const ga_matrix *matrix)
{
    const double value = ga_is_one_number(matrix) ? ga_matrix_get(matrix, 0, 0).re : 0;
    return value >= 1 && value < 0x1p40 && value == trunc(value) ? (int64_t)value : 0;
}

static bool mentions_listed(const ga_reshaper *r, const char *text)
{
    for (int i = 0; i < r->count; i++)
        if (ga_text_mentions(text, input_at(r, i)->name))
            return true;
    return false;
}

/* Lists the numbers that generators use, and then what is made of them, in order. */
static ga_status list_generated(ga_reshaper *r, ga_error *error)
{
    const ga_experiment *e = r->e;
    r->is_generated = true;
    for (int32_t i = 0; i < (int32_t)e->inputs.input_count && r->size_count < GA_TRIAL_SIZES; i++) {
        const ga_input *input = &e->inputs.inputs[i];
        const char *own = ga_generator_of(&e->spec, input->name);
        bool is_used = false;
        for (size_t k = 0; k < e->spec.generator_count; k++)
            is_used |= ga_text_mentions(strchr(e->spec.generators[k], '='), input->name);
        if (is_used && whole_number_in(input->matrix) > 0 && !mentions_listed(r, own)) {
            r->rules[r->size_count].given = whole_number_in(input->matrix);
            GA_TRY(add_input(r, i, r->size_count++, GA_NONE, error));
        }
    }
    for (int is_matrix = 0; is_matrix < 2; is_matrix++)
        for (int32_t i = 0; i < (int32_t)e->inputs.input_count; i++)
            if (ga_is_one_number(e->inputs.inputs[i].matrix) != is_matrix &&
                mentions_listed(r, ga_generator_of(&e->spec, e->inputs.inputs[i].name)))
                GA_TRY(add_input(r, i, GA_NONE, GA_NONE, error));
    return GA_OK;
}

static bool is_passed(const ga_experiment *e, const char *name)
{
    const ga_kernel_plan *plan = &e->given.plan->plan;
    for (size_t i = 0; i < plan->binding_count; i++)
        if (ga_type_is_whole(ga_kernel_of(e->program->chosen)->types[i]) &&
            !e->program->chosen->parameters[i]->is_pointer &&
            ga_text_mentions(plan->bindings[i]->value, name))
            return true;
    return false;
}

static ga_status list_sides(ga_reshaper *r, ga_error *error)
{
    const ga_experiment *e = r->e;
    const ga_launch_plan *plan = e->given.plan;
    for (int32_t i = 0; i < plan->launch.buffer_count; i++) /* it could not follow the others */
        if (plan->uses[i].input != GA_NONE && !plan->launch.buffers[i].is_result &&
            !ga_input_leaf(e->given.job, plan->uses[i].input))
            return GA_OK;
    for (int32_t i = 0; i < (int32_t)e->inputs.input_count; i++) {
        const ga_matrix *m = e->inputs.inputs[i].matrix;
        bool is_used = e->given.job && ga_job_input(e->given.job, (size_t)i, &(ga_report_input){0});
        for (int32_t k = 0; k < plan->launch.buffer_count; k++)
            is_used |= plan->uses[k].input == i;
        if (!is_used || ga_shape_cells(ga_matrix_shape(m)) <= 1)
            continue;
        const int rows = size_equal_to(r, side_of(m, 0), true);
        GA_TRY(add_input(r, i, rows, size_equal_to(r, side_of(m, 1), true), error));
    }
    const int matrices = r->count;
    for (int32_t i = 0; i < (int32_t)e->inputs.input_count; i++) {
        const int size = size_equal_to(r, whole_number_in(e->inputs.inputs[i].matrix), false);
        if (size != GA_NONE && is_passed(e, e->inputs.inputs[i].name))
            GA_TRY(add_input(r, i, size, GA_NONE, error));
    }
    ga_reshaper tried = *r;
    tried.size_count = 0;
    if (r->count == matrices && 2 * matrices <= MOST_SEARCHED_SIDES)
        search(&tried, 0, r);
    return GA_OK;
}

/* It would not follow the shapes, and the kernel would get the blame. */
static ga_status refuse_fixed_sizes(const ga_reshaper *r, ga_error *error)
{
    const ga_experiment *e = r->e;
    const ga_kernel_plan *plan = &e->given.plan->plan;
    for (size_t i = 0; i < plan->binding_count; i++) {
        const char *value = plan->bindings[i]->value;
        const int64_t number = value[strspn(value, "0123456789")] ? 0 : strtoll(value, NULL, 10);
        const bool is_whole = ga_type_is_whole(ga_kernel_of(e->program->chosen)->types[i]);
        for (int k = 0; is_whole && number > 1 && k < r->count; k++) {
            const ga_matrix *m = input_at(r, k)->matrix;
            bool is_varied = r->is_generated;
            for (int axis = 0; axis < 2; axis++)
                is_varied |= r->sizes[k][axis] != GA_NONE && !r->rules[r->sizes[k][axis]].is_fixed;
            if (is_varied &&
                (number == m->rows || number == m->cols || number == m->rows * m->cols))
                return ga_fail(error, GA_BAD_INPUT,
                               "A stress changes the shapes, but %s stays %s. Bind it to a size, "
                               "such as %s_%s, or to %s.0 if it is none.",
                               e->program->chosen->parameters[i]->name, value, input_at(r, k)->name,
                               number == m->cols   ? "cols"
                               : number == m->rows ? "rows"
                                                   : "n",
                               value);
        }
    }
    return GA_OK;
}

static bool is_a_constant(const ga_reshaper *r, int64_t size)
{
    const ga_build *build = (const ga_build *)r->e->program;
    const ga_planner planner = {.build = build, .made = &(ga_launch_plan){.result_count = 0}};
    double value = 0;
    for (size_t i = 0; i < build->constant_count; i++)
        if (ga_formula_value(&planner, build->constants[i]->value, &value, NULL) == GA_OK &&
            value == (double)size)
            return true;
    return false;
}

/* A size that the kernel is not told of is one that it was written for. */
static void fix_untold_sizes(ga_reshaper *r)
{
    const ga_sizes given = ga_given_sizes(r);
    for (int size = 0; size < r->size_count; size++) {
        const told how = how_told(r, r->e->given.plan, given, size);
        r->rules[size].is_fixed |=
            how == NOT_AT_ALL || (how == BY_THE_GRID && is_a_constant(r, given.of[size]));
    }
}

ga_status ga_reshaper_create(const ga_experiment *e, bool is_strict, ga_reshaper *r,
                             ga_error *error)
{
    const ga_build *build = (const ga_build *)e->program;
    *r = (ga_reshaper){.e = e};
    GA_TRY(list_generated(r, error));
    if (r->size_count == 0) {
        *r = (ga_reshaper){.e = e};
        GA_TRY(list_sides(r, error));
    }
    for (size_t i = 0; ga_heeds_source(e) && i < build->need_count; i++)
        ga_obey(r, build->needs[i], NULL); /* a comment may begin so by chance */
    for (size_t i = 0; i < e->spec.need_count; i++)
        GA_TRY(ga_obey(r, e->spec.needs[i], error));
    if (is_strict)
        GA_TRY(refuse_fixed_sizes(r, error));
    fix_untold_sizes(r);
    return GA_OK;
}
