/* Calls on a caller's arrays. The Python package's tests try their layouts and their words. */
#include "judging.h"

#include "array_call/call.h"

static ga_error error;
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != GA_OK)                                                                       \
            fail_msg("%s", error.message);                                                         \
    } while (0)

static const double cells[] = {1, 2, 3, 4};
static const ga_array_view square = {cells, "f8", 2, {2, 2}, {16, 8}};
static const ga_array_view backwards = {cells + 3, "f8", 1, {2}, {-8}}; /* 4 and 3 */

static ga_array_call *begin(ga_command command, const char *code)
{
    ga_array_call *call = NULL;
    assert_ok(ga_array_call_create(command, code, &call, &error));
    assert_ok(ga_array_call_add_input(call, "A", &square, &error));
    assert_ok(ga_array_call_add_input(call, "b", &backwards, &error));
    return call;
}

static void a_run_gives_a_view(void **state)
{
    (void)state;
    ga_array_call *call = begin(GA_COMMAND_RUN, "bfloat16(A * b)");
    ga_array_view view;
    const char *text = NULL;
    assert_ok(ga_array_call_set(call, "device", "cpu", &error));
    assert_ok(ga_array_call_perform(call, session, &error));
    assert_ok(ga_array_call_view(call, GA_ANSWER_OUTPUT, 0, &view, &error));
    assert_string_equal(view.type + 1, "f4");
    assert_int_equal(view.dimensions, 1);
    assert_memory_equal(view.data, ((float[]){10, 24}), 2 * sizeof(float));

    assert_int_equal(ga_array_call_view(call, GA_ANSWER_OUTPUT, 1, &view, NULL), GA_BAD_INPUT);
    assert_int_equal(ga_array_call_text(call, GA_ANSWER_CARD, &text, NULL), GA_BAD_INPUT);
    assert_int_equal(ga_array_call_save(call, "w.gpuarith", NULL), GA_BAD_INPUT);
    assert_int_equal(ga_array_call_perform(call, session, NULL), GA_BAD_INPUT);
    ga_array_call_free(call);
}

static void a_failing_case_opens_as_a_workspace(void **state)
{
    (void)state;
    static const double with_row[] = {5, 5, 7, 7};
    const ga_array_view given = {with_row, "f8", 2, {2, 2}, {16, 8}};
    ga_array_call *call = begin(GA_COMMAND_JUDGE, "D = A; C = A + b;");
    const char *text = NULL;
    assert_ok(ga_array_call_set(call, "output", "D,C", &error));
    assert_ok(ga_array_call_add_result(call, &square, &error));
    assert_ok(ga_array_call_add_result(call, &given, &error));
    assert_ok(ga_array_call_perform(call, session, &error));
    assert_ok(ga_array_call_text(call, GA_ANSWER_JSON, &text, &error));
    assert_non_null(strstr(text, "\"meets\": true")); /* nothing was required */
    assert_ok(ga_array_call_text(call, GA_ANSWER_CARD, &text, &error));
    assert_ok(ga_array_call_save(call, "w.gpuarith", &error));
    ga_array_call_free(call);

    ga_workspace *w = NULL;
    assert_ok(ga_workspace_read("w.gpuarith", NULL, &w, &error));
    const ga_workspace_run *run = w->runs[0];
    assert_int_equal(w->matrix_count, 2);
    assert_string_equal(w->script_request->expression, "D = A; C = A + b;");
    assert_string_equal(run->result_name, "C");
    assert_int_equal(run->comparison->verdict, GA_WRONG);
    assert_memory_equal(ga_matrix_cells(run->inputs[2]->matrix), with_row, sizeof with_row);
    assert_non_null(strstr(run->notes[0], "Write b' in"));
    ga_workspace_free(w);
}

static void a_call_that_is_stopped_has_no_answer(void **state)
{
    (void)state;
    ga_array_call *call = begin(GA_COMMAND_COMPARE, "A");
    const char *text = NULL;
    ga_array_call_stop(call);
    assert_int_equal(ga_array_call_perform(call, session, NULL), GA_CANCELLED);
    assert_int_equal(ga_array_call_text(call, GA_ANSWER_JSON, &text, NULL), GA_BAD_INPUT);
    ga_array_call_free(call);
}

static void a_bad_view_is_refused(void **state)
{
    (void)state;
    const ga_array_view views[] = {{cells, "U1", 0, {0}, {0}},
                                   {cells, "f8", 4, {1, 1, 1}, {0}},
                                   {cells, "f8", 1, {-1}, {8}},
                                   {cells, "", 0, {0}, {0}}};
    ga_array_call *call = begin(GA_COMMAND_RUN, "A");
    for (size_t i = 0; i < GA_COUNT(views); i++)
        assert_int_equal(ga_array_call_add_input(call, "X", &views[i], &error), GA_BAD_INPUT);
    assert_int_equal(ga_array_call_add_result(call, &square, NULL), GA_BAD_INPUT);
    const ga_array_view endless = {cells, "f8", 3, {INT64_MAX, 2, 2}, {0}};
    assert_ok(ga_array_call_add_input(call, "X", &endless, &error));
    assert_int_equal(ga_array_call_perform(call, session, NULL), GA_BAD_INPUT);
    ga_array_call_free(call);
}

static void flags_become_keywords(void **state)
{
    (void)state;
    char text[128] = "--seed needs 1--2, --x or --check full; try --pages first, not --pages.";
    ga_spell_as_keywords(text, sizeof text);
    assert_string_equal(text,
                        "seed needs 1--2, --x or check=\"full\"; try pages=\"first\", not pages.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_run_gives_a_view),
        SCRATCH_TEST(a_failing_case_opens_as_a_workspace),
        cmocka_unit_test(a_call_that_is_stopped_has_no_answer),
        cmocka_unit_test(a_bad_view_is_refused),
        cmocka_unit_test(flags_become_keywords),
    };
    return cmocka_run_group_tests(tests, open_session, close_session);
}
