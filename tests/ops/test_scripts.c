/* Scripts on each device against the reference, and what a comparison says of their lines. */
#include "fixture.h"
#include "programs.h"

#include <stdio.h>
#include <string.h>

static ga_job *script_of(const char *text, const char *outputs, const ga_matrix *a,
                         const ga_matrix *b)
{
    ga_input inputs[2];
    ga_job_spec spec = spec_of(text, a, b, inputs);
    spec.outputs = outputs;
    spec.is_script = spec.inspects = true;
    ga_job *job = NULL;
    ga_error error;
    if (ga_job_create(&spec, NULL, &job, &error) != GA_OK)
        fail_msg("%s\n%s", error.message, text);
    return job;
}

static ga_comparison *compared(const ga_job *job, const char *first, const char *second,
                               ga_error *error)
{
    ga_run_options options[2] = {GA_RUN_OPTIONS_INIT, GA_RUN_OPTIONS_INIT};
    options[0].device = first;
    options[1].device = second;
    ga_comparison *c = NULL;
    ga_compare(the_session(), job, &options[0], &options[1], NULL, &c, error);
    return c;
}

static bool passes(ga_verdict verdict)
{
    return verdict == GA_IDENTICAL || verdict == GA_ROUNDING;
}

static const char *fault_of(const ga_comparison *c)
{
    for (size_t i = 0; i < c->line_count; i++)
        if (c->lines[i].verdict == GA_WRONG || c->lines[i].verdict == GA_IMPRECISE)
            return c->lines[i].sentence;
    return passes(c->verdict) ? NULL : c->sentence;
}

static int count_failures(const char *device, const char *const *texts, size_t count,
                          ga_shape shape)
{
    char naive[64];
    (void)snprintf(naive, sizeof naive, "%s@naive", device);
    int failures = 0;
    ga_matrix *a = random_matrix(shape, -1, 2, 1);
    ga_matrix *b = random_matrix(shape, -1, 2, 2);
    for (size_t i = 0; i < count; i++) {
        ga_job *job = script_of(texts[i], "R", a, b);
        ga_error error;
        ga_comparison *c = compared(job, naive, device, &error);
        const char *fault = c ? fault_of(c) : error.message;
        if (fault)
            print_error("%s\n  at %lld, %s: %s\n", texts[i], (long long)shape.rows,
                        ga_dtype_name(shape.dtype), fault);
        failures += fault != NULL;
        ga_comparison_free(c);
        ga_job_free(job);
    }
    ga_matrix_release(a);
    ga_matrix_release(b);
    return failures;
}

static void assert_programs_pass(const char *device)
{
    static const ga_shape shapes[] = {
        {5, 5, GA_FLOAT64}, {37, 37, GA_FLOAT32}, {132, 132, GA_FLOAT64}, {300, 300, GA_FLOAT32}};
    int failures = 0;
    for (size_t i = 0; i < COUNT(shapes); i++)
        failures += count_failures(device, programs, COUNT(programs), shapes[i]);
    assert_int_equal(failures, 0);
}

static void cpu_agrees_with_the_reference(void **state)
{
    (void)state;
    assert_programs_pass("cpu");
}

static void gpu_agrees_with_the_reference(void **state)
{
    (void)state;
    assert_programs_pass(gpu_or_skip());
}

static void gpu_pipelines_agree_with_the_reference(void **state)
{
    (void)state;
    static const ga_shape shapes[] = {
        {128, 256, GA_FLOAT32}, {67, 301, GA_FLOAT32}, {223, 70, GA_FLOAT64}, {66, 65, GA_FLOAT64}};
    int failures = 0;
    for (size_t i = 0; i < COUNT(shapes); i++)
        failures += count_failures(gpu_or_skip(), stencils, COUNT(stencils), shapes[i]);
    assert_int_equal(failures, 0);
}

static void gpu_draws_the_same_numbers_as_the_cpu(void **state)
{
    (void)state;
    const char *gpu = gpu_or_skip();
    ga_job *job = script_of("a = rand(999, 77); b = randn(999, 77); c = randi(1000, 999, 77);\n"
                            "d = rand(999, 77, 'single'); e = randn(999, 77, 'single');",
                            "a,b,c,d,e", NULL, NULL);
    ga_run_record *runs[2] = {run_on("cpu", 0, job), run_on(gpu, 0, job)};
    for (size_t i = 0; i < 5; i++)
        assert_true(same_bits(runs[0]->variables[i].matrix, runs[1]->variables[i].matrix));
    ga_run_record_free(runs[0]);
    ga_run_record_free(runs[1]);
    ga_job_free(job);
}

/* The third pass is the first whose product TF32 does not hold exactly. */
static void gpu_has_the_line_and_pass_named_that_lose_precision(void **state)
{
    (void)state;
    char rounding[64];
    (void)snprintf(rounding, sizeof rounding, "%s@tf32", gpu_or_skip());
    ga_matrix *whole = whole_numbers(256, 256, 1);
    ga_matrix *fine = random_matrix((ga_shape){256, 256, GA_FLOAT32}, 1, 2, 2);
    ga_job *job = script_of("R = 0;\n"
                            "for k = 1:4\n"
                            "  M = A + (k > 2) * B;\n"
                            "  P = M * A;\n"
                            "  R = R + P;\n"
                            "end",
                            "R", whole, fine);
    ga_error error;
    ga_comparison *c = compared(job, "cpu", rounding, &error);
    assert_non_null(c);
    if (strstr(c->runs[1]->variant, "tf32")) {
        assert_int_equal(c->verdict, GA_IMPRECISE);
        assert_int_equal(c->parting_line, 4);
        assert_int_equal(c->parting_pass, 3);
    } else {
        assert_true(passes(c->verdict));
    }
    ga_comparison_free(c);
    ga_job_free(job);
    ga_matrix_release(whole);
    ga_matrix_release(fine);
}

static const ga_line_time *time_of(const ga_run_record *run, int32_t line)
{
    for (size_t i = 0; i < run->line_count; i++)
        if (run->lines[i].line == line)
            return &run->lines[i];
    return NULL;
}

static void lines_count_their_runs_and_waits_and_share_the_time(void **state)
{
    (void)state;
    ga_job *job = script_of("x = ones(100, 1);\n"
                            "for k = 1:50\n"
                            "  x = x * 1.5;\n"
                            "  if sum(x) < 0\n"
                            "    x = -x;\n"
                            "  end\n"
                            "end",
                            "x", NULL, NULL);
    ga_run_record *run = run_on("cpu", 0, job);
    assert_int_equal(time_of(run, 3)->runs, 50);
    assert_int_equal(time_of(run, 3)->waits, 0);
    assert_int_equal(time_of(run, 4)->waits, 50);
    assert_null(time_of(run, 5));
    double ms = 0;
    for (size_t i = 0; i < run->line_count; i++)
        ms += run->lines[i].ms;
    assert_float_equal(ms / run->kernel.median, 1, 1e-6);
    ga_run_record_free(run);
    ga_job_free(job);
}

static void each_output_has_its_own_verdict(void **state)
{
    (void)state;
    ga_job *job = script_of("calm = linspace(0.1, 0.9, 50); wild = calm;\n"
                            "for k = 1:200\n"
                            "  calm = 2.5 * calm .* (1 - calm);\n"
                            "  wild = 3.9 * wild .* (1 - wild);\n"
                            "end",
                            "calm,wild", NULL, NULL);
    ga_error error;
    ga_comparison *c = compared(job, "cpu", "cpu@naive", &error);
    assert_non_null(c);
    assert_int_equal(c->output_count, 2);
    assert_true(passes(c->outputs[0].verdict));
    assert_int_equal(c->outputs[1].verdict, GA_UNDECIDED);
    assert_int_equal(c->verdict, GA_UNDECIDED);
    assert_string_equal(c->runs[1]->result_name, "wild");
    assert_int_equal(c->parting_line, 4);
    assert_in_range(c->parting_pass, 30, 120); /* a pass loses about 0.7 of 53 bits */
    ga_comparison_free(c);
    ga_job_free(job);
}

static ga_verdict verdict_on(const char *text, const char *other, ga_check check)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = text;
    spec.outputs = "u";
    spec.check = check;
    ga_job *job = NULL;
    assert_int_equal(ga_job_create(&spec, NULL, &job, NULL), GA_OK);
    ga_job *variant = script_of(other, "u", NULL, NULL);
    ga_run_record *run = run_on("cpu@naive", 0, variant);
    ga_comparison *c = NULL;
    ga_error error;
    if (ga_judge(the_session(), job, run->result, NULL, &c, &error) != GA_OK)
        fail_msg("%s", error.message);
    const ga_verdict verdict = c->verdict;
    assert_int_equal(c->is_sampled, check == GA_CHECK_SAMPLE && passes(verdict));
    ga_comparison_free(c);
    ga_run_record_free(run);
    ga_job_free(job);
    ga_job_free(variant);
    return verdict;
}

#define HEAT(steps, update)                                                                        \
    "u = single(sin((1:48)' * (1:48) / 99)); i = 2:47;\n"                                          \
    "for k = 1:" #steps ", u(i,i) = " update "; end"
#define BY_DIFFERENCES "u(i,i) + 0.2 * (u(i-1,i) + u(i+1,i) + u(i,i-1) + u(i,i+1) - 4 * u(i,i))"

#define BY_SUM "(u(i,i+1) + u(i,i-1) + u(i,i) + u(i+1,i) + u(i-1,i))"

static void judging_tells_a_rearranged_program_from_a_faulty_one(void **state)
{
    (void)state;
    const char *const heat = HEAT(100, BY_DIFFERENCES);
    for (ga_check check = GA_CHECK_FULL; check <= GA_CHECK_SAMPLE; check++) {
        assert_true(passes(verdict_on(heat, HEAT(100, BY_SUM " / 5"), check)));
        assert_int_equal(verdict_on(heat, HEAT(99, BY_DIFFERENCES), check), GA_WRONG);
        assert_int_equal(verdict_on(heat, HEAT(100, "0 * u(i,i)"), check), GA_WRONG);
        assert_int_equal(verdict_on(heat, HEAT(100, BY_DIFFERENCES " * 1.001"), check), GA_WRONG);
    }
    /* Here the rounding of 0.2 scales the whole plate, in every pass. */
    assert_int_equal(verdict_on(heat, HEAT(100, BY_SUM " * 0.2"), GA_CHECK_FULL), GA_IMPRECISE);
}

static ga_comparison *compared_on_cpu(const char *text)
{
    ga_job *job = script_of(text, "R", NULL, NULL);
    ga_error error;
    ga_comparison *c = compared(job, "cpu", "cpu@naive", &error);
    if (!c)
        fail_msg("%s", error.message);
    ga_job_free(job);
    return c;
}

/* Its directions depend on every rounding, but its end does not. */
static void conjugate_gradients_pass_for_converging(void **state)
{
    (void)state;
    ga_comparison *c =
        compared_on_cpu("n = 200; B = randn(n); A = B' * B / n + 0.1 * eye(n); r = randn(n, 1);\n"
                        "R = 0 * r; p = r; rs = r' * r;\n"
                        "while sqrt(rs) > 1e-10\n"
                        "  q = A * p; a = rs / (p' * q); R = R + a * p; r = r - a * q;\n"
                        "  old = rs; rs = r' * r; p = r + rs / old * p;\n"
                        "end");
    assert_true(passes(c->verdict));
    assert_in_range(c->digits, 7, 15);
    ga_comparison_free(c);
}

static void a_few_cells_on_the_edge_of_a_fractal_are_left_out_and_counted(void **state)
{
    (void)state;
    ga_comparison *c = compared_on_cpu(
        "[x, y] = meshgrid(single(linspace(-2, 1, 60)), single(linspace(-1, 1, 60)));\n"
        "z = complex(x, y); c = z; R = zeros(60);\n"
        "for k = 1:150, z = z.^2 + c; R = R + (abs(z) <= 2); end");
    assert_true(passes(c->verdict));
    assert_non_null(strstr(c->sentence, "That leaves out"));
    ga_comparison_free(c);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_agrees_with_the_reference),
        cmocka_unit_test(gpu_agrees_with_the_reference),
        cmocka_unit_test(gpu_pipelines_agree_with_the_reference),
        cmocka_unit_test(gpu_draws_the_same_numbers_as_the_cpu),
        cmocka_unit_test(gpu_has_the_line_and_pass_named_that_lose_precision),
        cmocka_unit_test(lines_count_their_runs_and_waits_and_share_the_time),
        cmocka_unit_test(each_output_has_its_own_verdict),
        cmocka_unit_test(conjugate_gradients_pass_for_converging),
        cmocka_unit_test(a_few_cells_on_the_edge_of_a_fractal_are_left_out_and_counted),
        cmocka_unit_test(judging_tells_a_rearranged_program_from_a_faulty_one)};
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, open_session, close_session);
}
