/* What is said about speed, on made-up records whose answers can be worked out on paper. */
#include "scratch.h"

#include "speed/speed.h"

#include <math.h>

typedef struct pair {
    ga_run_record runs[2];
    ga_comparison comparison;
} pair;

static ga_run_record made_up(const char *label, const char *variant, double kernel, double total)
{
    ga_run_record run = {.is_gpu = strstr(label, "GPU") != NULL,
                         .tiles = 1,
                         .kernel = {kernel, kernel, kernel, 15},
                         .total = {total, total, total, 15}};
    run.threads = run.is_gpu ? 0 : 16;
    GA_APPEND(run.device, "%s", run.is_gpu ? "cuda:0" : "cpu");
    GA_APPEND(run.label, "%s", label);
    GA_APPEND(run.variant, "%s", variant);
    return run;
}

static ga_run_record cpu(double kernel, double total)
{
    return made_up("CPU", "simd", kernel, total);
}

static ga_run_record gpu(double kernel, double total)
{
    return made_up("GPU", "vector", kernel, total);
}

/* The verdict is the second run's. */
static const ga_comparison *weigh(pair *p, ga_run_record first, ga_run_record second,
                                  ga_verdict verdict)
{
    p->runs[0] = first;
    p->runs[1] = second;
    p->comparison = (ga_comparison){
        .verdict = verdict, .verdicts = {GA_ROUNDING, verdict}, .runs = {p->runs, p->runs + 1}};
    ga_describe_speed(&p->comparison);
    return &p->comparison;
}

static void assert_near(double value, double expected)
{
    if (!(fabs(value - expected) <= 1e-12 * fabs(expected)))
        fail_msg("%.17g is not %.17g", value, expected);
}

static void a_gpu_wins_outright_on_either_side(void **state)
{
    for (int side = 0; side < 2; side++) {
        const ga_run_record runs[2] = {cpu(20, 21), gpu(0.2, 1.5)};
        const ga_comparison *c = weigh(*state, runs[side], runs[!side], GA_ROUNDING);
        assert_string_equal(c->worth, "The GPU is worth it: 14× faster, transfers included.");
        assert_string_equal(
            c->worth_detail,
            "The kernel alone is 100× faster. The baseline is the CPU (simd, 16 threads).");
        assert_int_equal(c->break_even_steps, 1);
    }
}

static void transfers_eat_the_gain(void **state)
{
    const ga_comparison *c = weigh(*state, cpu(9.99, 10), gpu(0.27, 15), GA_ROUNDING);
    assert_string_equal(c->worth, "The kernel is 37× faster, but transfers eat the gain; the GPU "
                                  "wins from 2 such steps per upload.");
    assert_says(c->worth_detail, "With transfers the GPU is 1.5× slower. The baseline is the CPU");
}

/* Against a race run step by step. The times are exact in binary, so some races have ties. */
static void break_even_is_the_first_step_at_which_the_gpu_leads(void **state)
{
    for (int transfers = 3; transfers < 200; transfers++) {
        const ga_run_record slow = cpu(4, 4.25);
        const ga_run_record quick = gpu(1.25, 1.25 + transfers);
        int steps = 1;
        double lead = slow.total.median - quick.total.median;
        for (; lead <= 0; steps++)
            lead += slow.kernel.median - quick.kernel.median;
        assert_int_equal(weigh(*state, slow, quick, GA_ROUNDING)->break_even_steps, steps);
    }
}

static void a_lead_within_the_noise_is_no_outright_win(void **state)
{
    const ga_comparison *c = weigh(*state, cpu(10, 10), gpu(1, 9.9), GA_ROUNDING);
    assert_int_equal(c->break_even_steps, 2);
    assert_says(c->worth_detail, "about as fast");
}

static void a_kernel_that_is_no_faster_never_wins(void **state)
{
    const ga_comparison *c = weigh(*state, cpu(0.001, 0.03), gpu(0.005, 0.06), GA_ROUNDING);
    assert_string_equal(c->worth,
                        "The GPU is not worth it here: even the kernel alone is 5× slower.");
    assert_says(c->worth_detail, "launch");
    assert_int_equal(c->break_even_steps, 0);
    c = weigh(*state, cpu(10, 10), gpu(9.9, 20), GA_ROUNDING);
    assert_says(c->worth, "even the kernel alone is no faster.");
    assert_null(strstr(c->worth_detail, "launch"));
    assert_int_equal(c->break_even_steps, 0);
}

static void streamed_data_has_no_break_even(void **state)
{
    ga_run_record streamed = gpu(1, 20);
    streamed.tiles = 12;
    const ga_comparison *c = weigh(*state, cpu(10, 10), streamed, GA_ROUNDING);
    assert_says(c->worth, "12 tiles does not stay on the GPU");
    assert_int_equal(c->break_even_steps, 0);
}

static void two_of_a_kind_are_weighed_by_their_kernels(void **state)
{
    const ga_comparison *c =
        weigh(*state, cpu(1, 2), made_up("naive CPU", "naive", 7, 8), GA_ROUNDING);
    assert_string_equal(c->worth, "The naive CPU's kernel is 7× slower than the CPU's.");
    assert_string_equal(
        c->worth_detail,
        "In total, the naive CPU is 4× slower. The baseline is the CPU (simd, 16 threads).");
    assert_int_equal(c->break_even_steps, 0);
    c = weigh(*state, gpu(6, 10), made_up("tf32 GPU", "tf32", 1, 5), GA_IMPRECISE);
    assert_string_equal(c->worth, "The tf32 GPU's kernel is 6× faster than the GPU's.");
    assert_string_equal(c->worth_detail,
                        "With transfers, the tf32 GPU is 2× faster. The baseline is the GPU "
                        "(vector). The tf32 GPU's result is imprecise.");
    assert_int_equal(c->break_even_steps, 0);
    c = weigh(*state, gpu(1, 5), made_up("naive GPU", "naive", 1.01, 5), GA_ROUNDING);
    assert_string_equal(c->worth, "The naive GPU's kernel is about as fast as the GPU's.");
}

static void the_same_code_has_no_speed_up(void **state)
{
    const ga_comparison *c = weigh(*state, gpu(1, 2), gpu(3, 4), GA_IDENTICAL);
    assert_string_equal(c->worth,
                        "Both sides ran the same code (vector), so there is no speed-up.");
    assert_string_equal(c->worth_detail, "");
}

static void one_sample_is_called_rough(void **state)
{
    ga_run_record once = cpu(9000, 9000);
    once.kernel.samples = 1;
    assert_says(weigh(*state, once, gpu(1, 2), GA_ROUNDING)->worth_detail,
                "This is rough: one side was timed only once.");
}

/* A gigabyte in the kernel's time, on a device whose ridge is at 10 operations per byte. */
static ga_run_record with_work(ga_run_record run, double flop_per_byte, double peak_gb_per_s)
{
    run.bytes = 1e9;
    run.flops = flop_per_byte * run.bytes;
    run.peak_gb_per_s = peak_gb_per_s;
    run.peak_gflop_per_s = 10 * peak_gb_per_s;
    GA_APPEND(run.peak_arithmetic, "float32");
    ga_describe_share(&run, true);
    return run;
}

static void a_wrong_result_gets_no_credit(void **state)
{
    const ga_comparison *c =
        weigh(*state, with_work(cpu(20, 21), 1, 100), with_work(gpu(1, 2), 1, 2000), GA_WRONG);
    assert_true(!c->speed[0] && !c->worth[0] && !c->worth_detail[0] && !c->break_even_steps);
    assert_true(c->runs[0]->share > 0 && c->roofline.runs[0].gflop_per_s > 0);
    assert_true(c->runs[1]->share == 0 && c->roofline.runs[1].gflop_per_s == 0);
    assert_says(c->runs[1]->share_sentence, "wrong");
}

static void the_ridge_decides_which_peak_binds(void **state)
{
    (void)state;
    ga_run_record run = with_work(gpu(1, 2), 9, 2000);
    assert_string_equal(ga_limit_name(run.limit), "bandwidth");
    assert_near(run.share, 0.5);
    assert_string_equal(run.share_sentence, "50% of 2000 GB/s, the measured bandwidth.");
    assert_string_equal(run.share_remark, "");
    run = with_work(gpu(1, 2), 11, 2000);
    assert_string_equal(ga_limit_name(run.limit), "arithmetic");
    assert_near(run.share, 0.55);
    assert_string_equal(run.share_sentence, "55% of 20 TFLOP/s, the measured float32 rate.");
    assert_says(with_work(gpu(40, 41), 0, 2000).share_sentence, "1.3% of");
    assert_says(with_work(gpu(4000, 4001), 0, 2000).share_sentence, "Under 0.1% of");
}

static void a_share_above_one_is_explained(void **state)
{
    (void)state;
    assert_says(with_work(cpu(2, 2), 1, 100).share_remark, "cache");
    assert_says(with_work(gpu(0.4, 2), 1, 2000).share_remark, "L2");
    assert_says(with_work(gpu(0.49, 2), 1, 2000).share_remark, "noise");
    assert_says(with_work(gpu(1, 2), 40, 2000).share_remark, "operation count");
}

static void assert_inside(const ga_roofline *chart, ga_roof_point point)
{
    assert_true(point.flop_per_byte >= chart->low.flop_per_byte &&
                point.flop_per_byte <= chart->high.flop_per_byte);
    assert_true(point.gflop_per_s >= chart->low.gflop_per_s &&
                point.gflop_per_s <= chart->high.gflop_per_s);
}

static void a_rate_can_follow_the_limiting_peak(void **state)
{
    (void)state;
    ga_run_record run = {
        .kernel.median = 1, .bytes = 2e6, .flops = 5e6, .limit = GA_LIMIT_ARITHMETIC};
    char text[GA_TEXT_SIZE];
    char expected[GA_TEXT_SIZE];
    assert_string_equal(ga_format_rate(&run, text), ga_format_bandwidth(2, expected));
    assert_string_equal(ga_format_limited_rate(&run, text), ga_format_flops(5, expected));
    run.is_compute_bound = true;
    run.limit = GA_LIMIT_BANDWIDTH;
    assert_string_equal(ga_format_limited_rate(&run, text), ga_format_bandwidth(2, expected));
}

static void the_roofline_holds_both_roofs_and_runs(void **state)
{
    const ga_roofline *chart = &weigh(*state, with_work(cpu(20, 21), 0.25, 100),
                                      with_work(gpu(1, 2), 0.25, 2000), GA_ROUNDING)
                                    ->roofline;
    const double bandwidths[2] = {100, 2000};
    const double rates[2] = {12.5, 250};
    assert_false(chart->is_one_roof);
    for (int i = 0; i < 2; i++) {
        const ga_roof_point *roof = chart->roofs[i];
        assert_near(roof[0].gflop_per_s, roof[0].flop_per_byte * bandwidths[i]);
        assert_near(roof[1].flop_per_byte, 10);
        assert_near(roof[1].gflop_per_s, 10 * bandwidths[i]);
        assert_near(roof[2].gflop_per_s, 10 * bandwidths[i]);
        assert_near(chart->runs[i].flop_per_byte, 0.25);
        assert_near(chart->runs[i].gflop_per_s, rates[i]);
        assert_inside(chart, chart->runs[i]);
        for (int corner = 0; corner < 3; corner++)
            assert_inside(chart, roof[corner]);
    }
}

static void the_roofline_leaves_out_what_is_unknown(void **state)
{
    assert_true(weigh(*state, cpu(1, 2), gpu(1, 2), GA_ROUNDING)->roofline.high.gflop_per_s == 0);
    const ga_roofline *chart =
        &weigh(*state, cpu(1, 2), with_work(gpu(1, 2), 0, 2000), GA_ROUNDING)->roofline;
    assert_true(chart->roofs[0][1].gflop_per_s == 0 && chart->roofs[1][1].gflop_per_s > 0);
    assert_true(chart->runs[1].gflop_per_s == 0 && chart->low.flop_per_byte > 0);
}

#define TEST(test) cmocka_unit_test_prestate(test, &runs)

int main(void)
{
    pair runs;
    const struct CMUnitTest tests[] = {
        TEST(a_gpu_wins_outright_on_either_side),
        TEST(transfers_eat_the_gain),
        TEST(break_even_is_the_first_step_at_which_the_gpu_leads),
        TEST(a_lead_within_the_noise_is_no_outright_win),
        TEST(a_kernel_that_is_no_faster_never_wins),
        TEST(streamed_data_has_no_break_even),
        TEST(two_of_a_kind_are_weighed_by_their_kernels),
        TEST(the_same_code_has_no_speed_up),
        TEST(one_sample_is_called_rough),
        TEST(a_wrong_result_gets_no_credit),
        TEST(the_ridge_decides_which_peak_binds),
        TEST(a_share_above_one_is_explained),
        TEST(a_rate_can_follow_the_limiting_peak),
        TEST(the_roofline_holds_both_roofs_and_runs),
        TEST(the_roofline_leaves_out_what_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
