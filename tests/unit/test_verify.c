/* Verdicts on planted results. */
#include "scratch.h"

#include "core/error.h"
#include "speed/speed.h"
#include "verify/verify.h"

#include <math.h>

enum { ROWS = 300, COLS = 400, CPU = 0, GPU = 1 }; /* more cells than one piece of the survey */
#define EXACT 3.0
#define ALLOWED 0x1p-10

static ga_matrix *filled(double value)
{
    ga_matrix *matrix = NULL;
    void *cells = NULL;
    assert_int_equal(ga_matrix_create(ROWS, COLS, GA_FLOAT64, NULL, &matrix, NULL), GA_OK);
    assert_int_equal(ga_matrix_edit(&matrix, &cells, NULL), GA_OK);
    for (int i = 0; i < ROWS * COLS; i++)
        ((double *)cells)[i] = value;
    return matrix;
}

static void plant(ga_matrix **matrix, int64_t row, int64_t col, double value)
{
    assert_int_equal(ga_matrix_set(matrix, row, col, (ga_scalar){value, 0}, NULL), GA_OK);
}

/* Two exact results, the GPU's in a quarter of the time. */
static int set_up(void **state)
{
    ga_comparison *c = calloc(1, sizeof *c);
    *state = c;
    for (int side = CPU; c && side <= GPU; side++) {
        ga_run_record *run = c->runs[side] = calloc(1, sizeof *run);
        if (!run)
            return -1;
        run->result = filled(EXACT);
        run->is_gpu = side == GPU;
        run->kernel.median = run->total.median = side == GPU ? 1 : 4;
        ga_print(run->label, sizeof run->label, side == GPU ? "GPU" : "CPU");
    }
    if (!c)
        return -1;
    c->reference = filled(EXACT);
    c->allowed = filled(ALLOWED);
    return 0;
}

static int tear_down(void **state)
{
    ga_comparison_free(*state);
    return 0;
}

/* The same planted reference under every model. */
static ga_status give_planted(const void *planted, const ga_query *query, const ga_matrix *result,
                              ga_reference *reference, ga_error *error)
{
    (void)query, (void)result, (void)error;
    *reference = *(const ga_reference *)planted;
    ga_matrix_retain(reference->value);
    ga_matrix_retain(reference->allowed);
    return GA_OK;
}

static void assert_verdict(ga_comparison *c, ga_verdict verdict, const char *words)
{
    ga_reference planted = {.value = c->reference, .allowed = c->allowed};
    ga_node constant = {.kind = GA_NODE_CONSTANT, .shape = {ROWS, COLS, GA_FLOAT64}};
    const ga_graph graph = {&constant, .count = 1};
    const ga_reference_source references = {give_planted, .context = &planted,
                                            .formula = &(ga_formula){.text = "3"}, .graph = &graph};
    assert_int_equal(ga_verify(c, &references, NULL, NULL), GA_OK);
    ga_reference_release(&planted);
    ga_describe_speed(c);
    assert_string_equal(ga_verdict_name(c->verdict), ga_verdict_name(verdict));
    if (!strstr(c->sentence, words))
        fail_msg("'%s' lacks '%s'", c->sentence, words);
    if (verdict == GA_WRONG)
        assert_string_equal(c->speed, "");
    else
        assert_non_null(strstr(c->speed, "× faster with transfers"));
}

static void equal_exact_results_are_identical(void **state)
{
    assert_verdict(*state, GA_IDENTICAL, "both equal the reference");
}

static void an_error_within_the_allowance_is_rounding(void **state)
{
    ga_comparison *c = *state;
    plant(&c->runs[GPU]->result, 5, 6, EXACT + ALLOWED);
    assert_verdict(c, GA_ROUNDING, "The CPU is closer");
    assert_int_equal(c->differing_cells, 1);
}

static void one_bad_cell_is_wrong(void **state)
{
    ga_comparison *c = *state;
    plant(&c->runs[GPU]->result, 0, 0, EXACT + ALLOWED);
    plant(&c->runs[GPU]->result, ROWS - 1, COLS - 1, 3.5);
    assert_verdict(c, GA_WRONG, "At row 300, column 400, the GPU has 3.5 where 3 is right.");
    assert_non_null(strstr(c->sentence, "The GPU is wrong; the CPU is right."));
    assert_true(c->worst_row == ROWS - 1 && c->worst_col == COLS - 1);
    assert_true(c->wrong_cells[CPU] == 0 && c->wrong_cells[GPU] == 1);
}

static void unwritten_cells_are_wrong(void **state)
{
    ga_comparison *c = *state;
    const double leftovers[] = {0, NAN}; /* of a fresh buffer, and of a poisoned one */
    for (size_t i = 0; i < GA_COUNT(leftovers); i++) {
        ga_matrix_release(c->runs[GPU]->result);
        c->runs[GPU]->result = filled(leftovers[i]);
        assert_verdict(c, GA_WRONG, "All cells look unwritten");
        assert_int_equal(c->wrong_cells[GPU], ROWS * COLS);
    }
}

static void a_stray_nan_is_the_worst_cell(void **state)
{
    ga_comparison *c = *state;
    plant(&c->runs[CPU]->result, 1, 1, 1e30);
    plant(&c->runs[CPU]->result, 200, 7, NAN);
    assert_verdict(c, GA_WRONG, "At row 201, column 8, the CPU has NaN");
}

static void a_missing_nan_or_infinity_is_wrong(void **state)
{
    ga_comparison *c = *state;
    plant(&c->reference, 2, 2, NAN);
    plant(&c->runs[CPU]->result, 2, 2, NAN);
    assert_verdict(c, GA_WRONG, "the GPU has 3 where NaN is right");
    plant(&c->runs[GPU]->result, 2, 2, -NAN);
    assert_verdict(c, GA_IDENTICAL, "same bits");
    plant(&c->reference, 3, 3, INFINITY);
    plant(&c->allowed, 3, 3, 0);
    plant(&c->runs[CPU]->result, 3, 3, INFINITY);
    plant(&c->runs[GPU]->result, 3, 3, -INFINITY);
    assert_verdict(c, GA_WRONG, "the GPU has -Inf where Inf is right");
}

static void agreeing_on_a_bad_value_is_wrong(void **state)
{
    ga_comparison *c = *state;
    plant(&c->runs[CPU]->result, 9, 9, 4);
    plant(&c->runs[GPU]->result, 9, 9, 4);
    assert_verdict(c, GA_WRONG, "Both results are wrong.");
}

static void the_sentence_quotes_the_side_that_has_the_worst_cell(void **state)
{
    ga_comparison *c = *state;
    plant(&c->runs[GPU]->result, 0, 0, 4);
    plant(&c->runs[GPU]->result, 0, 1, 4);
    plant(&c->runs[CPU]->result, 7, 7, 100);
    assert_verdict(c, GA_WRONG, "At row 8, column 8, the CPU has 100");
}

static void without_an_allowance_the_largest_error_is_the_worst(void **state)
{
    ga_comparison *c = *state;
    ga_matrix_release(c->allowed);
    c->allowed = filled(0);
    plant(&c->runs[GPU]->result, 0, 0, 4);
    plant(&c->runs[GPU]->result, 250, 0, 50);
    assert_verdict(c, GA_WRONG, "At row 251, column 1");
}

static void an_unbounded_cell_is_undecided_but_hides_no_fault(void **state)
{
    ga_comparison *c = *state;
    plant(&c->allowed, 4, 4, INFINITY);
    plant(&c->runs[GPU]->result, 4, 4, 1e9);
    assert_verdict(c, GA_UNDECIDED, "ill-conditioned");
    assert_true(c->worst_row == 4 && c->worst_col == 4);
    plant(&c->runs[GPU]->result, 5, 5, 4);
    assert_verdict(c, GA_WRONG, "At row 6, column 6");
}

static void the_sign_of_zero_is_not_called_a_difference_of_zero(void **state)
{
    ga_comparison *c = *state;
    plant(&c->reference, 0, 0, 0);
    plant(&c->runs[CPU]->result, 0, 0, 0);
    plant(&c->runs[GPU]->result, 0, 0, -0.0);
    assert_verdict(c, GA_ROUNDING, "signs of zeros");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(equal_exact_results_are_identical),
        TEST(an_error_within_the_allowance_is_rounding),
        TEST(one_bad_cell_is_wrong),
        TEST(unwritten_cells_are_wrong),
        TEST(a_stray_nan_is_the_worst_cell),
        TEST(a_missing_nan_or_infinity_is_wrong),
        TEST(agreeing_on_a_bad_value_is_wrong),
        TEST(the_sentence_quotes_the_side_that_has_the_worst_cell),
        TEST(without_an_allowance_the_largest_error_is_the_worst),
        TEST(an_unbounded_cell_is_undecided_but_hides_no_fault),
        TEST(the_sign_of_zero_is_not_called_a_difference_of_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
