/* Real runs of scripts, saved and opened again. */
#include "judging.h"

#include "core/matrix.h"
#include "gpuarith.h"

#define FILE_NAME "w.gpuarith"
#define SCRIPT                                                                                     \
    "x = (1:40) / 41; big = ones(50);\nfor k = 1:200\n  x = 3.9 * x .* (1 - x);\nend\n"            \
    "mask = big > 0; none = find(big < 0); disp('done')\n"

static ga_error error;
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != GA_OK)                                                                       \
            fail_msg("%s", error.message);                                                         \
    } while (0)

static ga_job_spec spec_of(const char *outputs)
{
    return (ga_job_spec){sizeof(ga_job_spec), SCRIPT, .outputs = outputs, .is_script = true,
                         .inspects = true};
}

static ga_comparison *compare(const char *outputs, bool is_judged)
{
    const ga_job_spec spec = spec_of(outputs);
    const ga_run_options cpu = {sizeof cpu, .device = "cpu"};
    ga_job *job = NULL;
    ga_comparison *c = NULL;
    assert_ok(ga_job_create(&spec, NULL, &job, &error));
    assert_ok(
        (is_judged ? ga_compare : ga_compare_runs)(session, job, &cpu, &cpu, NULL, &c, &error));
    ga_job_free(job);
    return c;
}

/* The result is also a named matrix, as a window would have it. */
static ga_workspace *save_and_open(const ga_comparison *c, const char *outputs, int64_t budget)
{
    const ga_run_record *first = c->runs[0];
    const ga_shape shape = ga_matrix_shape(first->result);
    const ga_workspace_request request = {sizeof request, SCRIPT, .outputs = outputs,
                                          .is_script = true, .script_path = "/a/s.m"};
    const ga_workspace_matrix result = {sizeof result, first->result_name, shape,
                                        .matrix = first->result};
    const ga_workspace_run run = {sizeof run, &request, c, first->result_name, .shape = shape};
    const ga_workspace whole = {sizeof whole,
                                (const ga_workspace_matrix *[]){&result},
                                1,
                                &request,
                                .runs = (const ga_workspace_run *[]){&run},
                                .run_count = 1,
                                .script_request = &request};
    ga_workspace *opened = NULL;
    assert_ok(ga_workspace_write(FILE_NAME, &whole, budget, NULL, &error));
    assert_ok(ga_workspace_read(FILE_NAME, NULL, &opened, &error));
    return opened;
}

static char *report_of(const ga_comparison *c, ga_report_format format)
{
    const ga_job_spec spec = spec_of(NULL);
    const ga_report report = {sizeof report, c, .job = &spec, .devices = {"cpu", "cpu"}, .time = 1};
    char *text = NULL;
    assert_ok(ga_report_text(&report, format, NULL, &text, &error));
    return text;
}

static void assert_same_report(const ga_comparison *a, const ga_comparison *b,
                               ga_report_format format)
{
    char *texts[] = {report_of(a, format), report_of(b, format)};
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void assert_same_cells(const ga_matrix *a, const ga_matrix *b)
{
    assert_true(ga_matrix_has_shape(a, ga_matrix_shape(b)));
    assert_memory_equal(a->cells, b->cells, ga_matrix_bytes(b));
}

static void a_run_comes_back_whole(void **state)
{
    (void)state;
    static const char *const lists[] = {"mask", "none", "none,x,mask"};
    for (size_t i = 0; i < 2 * GA_COUNT(lists); i++) {
        ga_comparison *c = compare(lists[i / 2], i % 2);
        ga_workspace *w = save_and_open(c, lists[i / 2], GA_DEFAULT_HISTORY_BYTES);
        const ga_comparison *opened = w->runs[0]->comparison;
        assert_string_equal(w->script_request->expression, SCRIPT);
        assert_string_equal(w->script_request->script_path, "/a/s.m");
        assert_string_equal(w->runs[0]->request->outputs, lists[i / 2]);
        assert_true(w->runs[0]->request->is_script);
        assert_same_cells(w->matrices[0]->matrix, c->runs[0]->result);
        assert_int_equal(opened->runs[1]->variable_count, c->runs[1]->variable_count);
        for (size_t k = 0; k < c->runs[1]->variable_count; k++)
            assert_same_cells(opened->runs[1]->variables[k].matrix,
                              c->runs[1]->variables[k].matrix);
        assert_same_report(opened, c, GA_REPORT_JSON);
        assert_same_report(opened, c, GA_REPORT_HTML);
        ga_workspace_free(w);
        ga_comparison_free(c);
    }
}

static void other_variables_give_way_before_the_outputs(void **state)
{
    (void)state;
    ga_comparison *c = compare("x", true);
    for (int64_t budget = 0; budget <= 4000; budget += 4000) {
        ga_workspace *w = save_and_open(c, "x", budget);
        const ga_comparison *opened = w->runs[0]->comparison;
        const ga_run_record *run = opened->runs[1];
        for (size_t k = 0; k < run->variable_count; k++)
            assert_int_equal(run->variables[k].matrix != NULL, k == 0 && budget > 0);
        assert_int_equal(opened->parting_line, 3);
        assert_int_equal(run->line_count, c->runs[1]->line_count);
        assert_string_equal(run->printed, "done\n");
        ga_workspace_free(w);
    }
    ga_comparison_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_run_comes_back_whole),
        SCRATCH_TEST(other_variables_give_way_before_the_outputs),
    };
    return cmocka_run_group_tests(tests, open_session, close_session);
}
