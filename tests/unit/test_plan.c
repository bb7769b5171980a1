/* Which steps an expression becomes. */
#include "../ops/programs.h"
#include "rehearsal.h"

#include "scratch.h"

#include "core/error.h"
#include "expr/graph.h"
#include "expr/plan.h"
#include "script/script.h"

static const ga_fusion chains = {0};
static const ga_fusion long_lines = {true, true, true, true, .longest_row_bytes = 8, 8};
static const ga_fusion short_lines = {true, true, true, true, .longest_row_bytes = 64, 64};
#define FUSED (&chains)
#define NAIVE NULL

static ga_plan plan_of(const char *expression, const ga_fusion *fuse)
{
    static const ga_symbol symbols[] = {{"A", .shape = {6, 6, GA_FLOAT32}},
                                        {"B", .shape = {6, 6, GA_FLOAT32}},
                                        {"C", .shape = {6, 6, GA_FLOAT32}},
                                        {"Z", .shape = {6, 6, GA_COMPLEX64}}};
    const ga_formula source = {expression, symbols, GA_COUNT(symbols), .dtype = GA_DTYPE_AUTO};
    ga_graph graph;
    ga_plan plan;
    assert_int_equal(ga_graph_parse(&source, &graph, NULL), GA_OK);
    assert_int_equal(ga_plan_create(&graph, fuse, &plan, NULL), GA_OK);
    ga_graph_free(&graph);
    return plan;
}

/* A letter for each step: m(ap), l(ines), j(oin), t(ranspose), p(roduct) or r(eduction). */
static void assert_steps(const char *expression, const ga_fusion *fuse, const char *expected)
{
    static const char letters[GA_STEP_KIND_COUNT] = {
        [GA_STEP_MAP] = 'm',       [GA_STEP_LINES] = 'l',   [GA_STEP_JOIN] = 'j',
        [GA_STEP_TRANSPOSE] = 't', [GA_STEP_PRODUCT] = 'p', [GA_STEP_REDUCE] = 'r'};
    char steps[64] = "";
    ga_plan plan = plan_of(expression, fuse);
    for (int32_t i = 0; i < plan.step_count; i++)
        ga_append(steps, sizeof steps, "%c", letters[plan.steps[i].kind]);
    ga_plan_free(&plan);
    assert_string_equal(steps, expected);
}

static void a_chain_is_one_step_that_reads_each_matrix_once(void **state)
{
    (void)state;
    ga_plan plan = plan_of("2*A + B.*C - sin(A)", FUSED);
    assert_int_equal(plan.step_count, 1);
    assert_int_equal(plan.steps[0].input_count, 3);
    assert_int_equal(plan.buffer_count, 4);
    ga_plan_free(&plan);
}

static void slices_numbers_and_conversions_join_the_chain(void **state)
{
    (void)state;
    assert_steps("A(2:end, :) - A(1:end-1, :)", FUSED, "m");
    assert_steps("2*pi*A + sqrt(2)", FUSED, "m");
    assert_steps("int32(abs(Z + A).^2)", FUSED, "m");
    assert_steps("[A + 1, B + 1]", FUSED, "mm");
}

static void a_row_is_computed_once_before_it_expands(void **state)
{
    (void)state;
    assert_steps("A + exp(B(1, :))", FUSED, "mm");
    assert_steps("(A - mean(A)) .^ 2", FUSED, "rm");
}

static void a_long_chain_is_cut_to_fit_a_program(void **state)
{
    (void)state;
    char expression[1024] = "A";
    for (int i = 0; i < 100; i++)
        ga_append(expression, sizeof expression, "+%d", i);
    ga_plan plan = plan_of(expression, FUSED);
    assert_int_equal(plan.step_count, 4);
    for (int32_t i = 0; i < plan.step_count; i++) {
        assert_in_range(plan.steps[i].program.count, 1, GA_MAX_INSTRUCTIONS);
        assert_in_range(plan.steps[i].program.constant_count, 1, GA_MAX_OPERANDS);
    }
    ga_plan_free(&plan);
}

static void assert_one_product(const char *expression, ga_orientation left, ga_orientation right)
{
    assert_steps(expression, FUSED, "p");
    ga_plan plan = plan_of(expression, FUSED);
    assert_int_equal(plan.steps[0].orientation[0], left);
    assert_int_equal(plan.steps[0].orientation[1], right);
    ga_plan_free(&plan);
}

static void a_product_absorbs_transposes(void **state)
{
    (void)state;
    assert_one_product("A' * B", GA_TRANSPOSED, GA_PLAIN);
    assert_one_product("A * A'", GA_PLAIN, GA_TRANSPOSED);
    assert_one_product("Z' * Z.'", GA_CONJUGATED, GA_TRANSPOSED);
    assert_steps("A' * Z", FUSED, "mp");
}

static void equal_subexpressions_are_computed_once(void **state)
{
    (void)state;
    assert_steps("A*B + sin(A*B)", FUSED, "pm");
    assert_steps("A'*B + A'*C", FUSED, "ppm");
    ga_plan plan = plan_of("exp(A + B) ./ (1 + exp(A + B))", FUSED);
    assert_int_equal(plan.step_count, 1);
    assert_int_equal(plan.steps[0].program.count, 7);
    ga_plan_free(&plan);
}

static void a_reduction_computes_its_argument(void **state)
{
    (void)state;
    assert_steps("sum(A .* B, 'all')", &long_lines, "r");
    assert_steps("max(A(:, 2:end))", &long_lines, "r");
    assert_steps("sum(A .* B')", &long_lines, "tr");
    assert_steps("sum(A .* B, 'all')", FUSED, "mr");
}

#define EXPONENTIALS "exp(A - max(A, [], 2))"

static void steps_along_short_lines_are_one_pass(void **state)
{
    (void)state;
    assert_steps(EXPONENTIALS " ./ sum(" EXPONENTIALS ", 2)", &short_lines, "l");
    assert_steps("(A - mean(A)) ./ sqrt(mean((A - mean(A)).^2) + 1) .* B(:, 1)", &short_lines, "l");
    assert_steps("log(sum(" EXPONENTIALS ", 2)) + max(A, [], 2)", &short_lines, "l");
    assert_steps("sum((A - mean(A, 2)).^2, 2)", &short_lines, "l");
    assert_steps("A - mean(A) - mean(A, 2)", &short_lines, "rl");
    assert_steps("sum(A - mean(A, 2), 'all')", &short_lines, "rr");
}

static void a_cheap_value_is_computed_again_instead_of_stored(void **state)
{
    (void)state;
    assert_steps(EXPONENTIALS " ./ sum(" EXPONENTIALS ", 2)", &long_lines, "rrm");
    assert_steps(EXPONENTIALS " ./ sum(" EXPONENTIALS ", 2)", FUSED, "rmrm");
    assert_steps("(A + B + C + abs(Z)) / sum(A + B + C + abs(Z), 'all')", &long_lines, "mrm");
}

static void a_transposed_operand_is_read_in_place_and_counted_once(void **state)
{
    (void)state;
    ga_plan plan = plan_of("A + A'", &long_lines);
    assert_int_equal(plan.step_count, 1);
    assert_int_equal(plan.steps[0].in[1].col_stride, 6);
    assert_int_equal(ga_step_bytes(&plan.steps[0]), 2 * 36 * sizeof(float));
    ga_plan_free(&plan);
}

static void stored_parts_are_joined_in_one_step(void **state)
{
    (void)state;
    assert_steps("[A B; C A(:, end:-1:1)]", &long_lines, "j");
    assert_steps("[A B; C A + 1]", &long_lines, "mmmm");
    assert_steps("[A B]", FUSED, "mm");
}

static void naive_fuses_nothing(void **state)
{
    (void)state;
    assert_steps("2*A + B.*C - sin(A)", NAIVE, "mmmmm");
    assert_steps("A' * B", NAIVE, "tp");
}

typedef struct coverage {
    bool ops[GA_OP_COUNT], reductions[GA_REDUCTION_COUNT], families[GA_STEP_KIND_COUNT];
} coverage;

static void cover_step(const ga_step *step, void *context)
{
    coverage *seen = context;
    seen->families[step->kind] = true;
    seen->reductions[step->reduction] |= step->kind == GA_STEP_REDUCE;
    for (int32_t i = 0; i < step->program.count; i++)
        seen->ops[step->program.code[i].op] = true;
}

static void cover(const char *pattern, ga_dtype dtype, coverage *seen)
{
    char text[512] = "";
    for (const char *at = pattern; *at; at += *at == '%' ? 2 : 1)
        GA_APPEND(text, "%c", *at == '%' ? 'A' : *at);
    rehearse(text, (ga_shape){6, 6, dtype}, (rehearsal){short_lines, cover_step, seen});
}

/* The operations harness and the comparison with Octave run what the menu lists, and the tests of
 * scripts run the programs. */
static void the_menu_reaches_every_row_of_every_table(void **state)
{
    (void)state;
    coverage seen = {0};
    cover("A - sum(A)", GA_FLOAT32, &seen); /* as fusion alone makes lines */
    for (size_t i = 0; ga_operation_at(i); i++) {
        cover(ga_operation_at(i)->pattern, GA_FLOAT32, &seen);
        cover(ga_operation_at(i)->pattern, GA_COMPLEX64, &seen);
    }
    for (size_t i = 0; i < GA_COUNT(programs); i++)
        cover(programs[i], GA_FLOAT32, &seen);
    for (int op = 0; op < GA_OP_COUNT; op++)
        if (!seen.ops[op])
            fail_msg("No entry of the menu uses %s.", ga_ops[op].name);
    for (int reduction = 0; reduction < GA_REDUCTION_COUNT; reduction++)
        assert_true(seen.reductions[reduction]);
    for (int kind = 0; kind < GA_STEP_KIND_COUNT; kind++)
        assert_true(seen.families[kind] || kind == GA_STEP_FIND); /* whose size needs the cells */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_is_one_step_that_reads_each_matrix_once),
        cmocka_unit_test(slices_numbers_and_conversions_join_the_chain),
        cmocka_unit_test(a_row_is_computed_once_before_it_expands),
        cmocka_unit_test(a_long_chain_is_cut_to_fit_a_program),
        cmocka_unit_test(a_product_absorbs_transposes),
        cmocka_unit_test(equal_subexpressions_are_computed_once),
        cmocka_unit_test(a_reduction_computes_its_argument),
        cmocka_unit_test(steps_along_short_lines_are_one_pass),
        cmocka_unit_test(a_cheap_value_is_computed_again_instead_of_stored),
        cmocka_unit_test(a_transposed_operand_is_read_in_place_and_counted_once),
        cmocka_unit_test(stored_parts_are_joined_in_one_step),
        cmocka_unit_test(naive_fuses_nothing),
        cmocka_unit_test(the_menu_reaches_every_row_of_every_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
