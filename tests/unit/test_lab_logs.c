/* Reading what CUPTI and compute-sanitizer report. The logs have the form that CUDA 13.0 gives. */
#include "scratch.h"

#include "lab/check/experiment.h"

#define MARK "========= "

static ga_build *build_of(const char *source)
{
    ga_kernel_spec spec = GA_KERNEL_SPEC_INIT;
    ga_build *build = calloc(1, sizeof *build);
    spec.source = source;
    spec.file_name = "mine.cu";
    assert_int_equal(ga_program_prepare(&spec, build, NULL), GA_OK);
    return build;
}

static ga_examination *sanitized(const char *source, const char *log, ga_status wanted)
{
    ga_build *build = build_of(source);
    ga_launch_plan *plan = calloc(1, sizeof *plan);
    ga_examination *found = calloc(1, sizeof *found);
    plan->launch.buffer_count = 1;
    plan->launch.buffers[0] = (ga_user_buffer){.cells = 256, .dtype = GA_FLOAT32};
    GA_PRINT(plan->uses[0].name, "A");
    assert_int_equal(ga_read_sanitizer_log(log, build, plan, found, NULL), wanted);
    ga_program_free(&build->program);
    free(plan);
    return found;
}

static void a_bad_access_has_its_line_and_its_index(void **state)
{
    (void)state;
#define BAD_READ(thread)                                                                           \
    MARK "Invalid __global__ read of size 4 bytes\n" MARK                                          \
         "    at __ldg(const float *)+0xa0 in intrinsics.hpp:3\n" MARK "    by thread (" thread    \
         ",0,0) in block (0,0,0)\n" MARK "    Access to 0x1408 is out of bounds\n" MARK            \
         "        Device Frame: f(const float *)+0xa0 in mine.cu:4\n" MARK "\n"
    ga_examination *found =
        sanitized("", "#tool\tmemcheck\n#buffer\t0\t4096\n" BAD_READ("255") BAD_READ("254"), GA_OK);
    assert_int_equal(found->defect_count, 1);
    assert_int_equal(found->defects[0]->count, 2);
    assert_int_equal(found->defects[0]->cause, GA_CAUSE_OUT_OF_BOUNDS);
    assert_string_equal(found->defects[0]->sentence,
                        "mine.cu, line 4: thread (255,0,0) in block (0,0,0) reads memory out of "
                        "bounds: index 258 of A, which has 256 cells.");
    ga_examination_free(found);
}

static void a_launchers_own_memory_is_not_taken_for_a_buffer(void **state)
{
    (void)state;
    const char *const logs[] = {
        "#tool\tmemcheck\n#buffer\t0\t4096\n" MARK "Invalid __global__ read of size 4 bytes\n" MARK
        "    at f()+0xa0 in mine.cu:4\n" MARK "    Access to 0x1608 is out of bounds\n" MARK
        "    and is 1 bytes after the nearest allocation at 0x1600 of size 8 bytes\n",
        "#tool\tinitcheck\n#buffer\t0\t4096\n" MARK
        "Uninitialized __global__ memory read of size 4 bytes\n" MARK
        "    at f()+0xa0 in mine.cu:4\n" MARK "    Address 0x1600\n"};
    for (size_t i = 0; i < GA_COUNT(logs); i++) {
        ga_examination *found = sanitized("", logs[i], GA_OK);
        assert_says(found->defects[0]->sentence, "line 4: a thread reads memory");
        assert_null(strstr(found->defects[0]->sentence, "of A"));
        ga_examination_free(found);
    }
}

#define RACE(file)                                                                                 \
    "#tool\tracecheck\n#end\treturned\t0\t1\t\n" MARK                                              \
    "Error: Race reported between Write access at f()+0xe0 in " file ":3\n" MARK                   \
    "    and Read access at f()+0xf0 in " file ":9 [1024 hazards]\n" MARK "\n"

static void a_race_has_both_lines(void **state)
{
    (void)state;
    ga_examination *found = sanitized("", RACE("mine.cu"), GA_OK);
    const ga_defect *race = found->defects[0];
    assert_true(race->cause == GA_CAUSE_RACE && race->is_in_source);
    assert_true(race->line == 3 && race->other_line == 9 && race->count == 1024);
    assert_says(race->sentence,
                "a write of shared memory races with another thread's read on line 9");
    ga_examination_free(found);
}

static void a_shuffle_orders_a_warps_read_before_its_write(void **state)
{
    (void)state;
    const char *const sources[] = {"\nx = s[i];\nx += __shfl_xor_sync(~0, x, 1);\ns[1] = x;",
                                   "\nx = s[i];\nx += 1; // reduce(x)\ns[1] = x;"};
    for (size_t i = 0; i < GA_COUNT(sources); i++) {
        ga_examination *found =
            sanitized(sources[i],
                      "#tool\tracecheck\n#end\treturned\t0\t1\t\n" MARK
                      "Warning: Race reported between Read access at f()+0xe0 in mine.cu:2\n" MARK
                      "    and Write access at f()+0xf0 in mine.cu:4 [4 hazards]\n" MARK "\n",
                      GA_OK);
        assert_int_equal(found->defect_count, i);
        ga_examination_free(found);
    }
}

static void a_race_in_a_library_counts_only_under_the_users_own_kernel(void **state)
{
    (void)state;
    const char *const sources[] = {"void solve() {}", "__global__ void f() {}"};
    for (size_t i = 0; i < GA_COUNT(sources); i++) {
        ga_examination *found = sanitized(sources[i], RACE("block_reduce.cuh"), GA_OK);
        assert_int_equal(found->defect_count, i);
        ga_examination_free(found);
    }
}

static void a_tool_that_did_not_do_its_work_is_no_pass(void **state)
{
    (void)state;
    ga_examination_free(
        sanitized("", "#tool\tmemcheck\n" MARK "Error: Device not supported.\n", GA_NO_DEVICE));
    ga_examination *found = sanitized("",
                                      "#tool\tmemcheck\n#tool\tracecheck\n#"
                                      "end\tabandoned\t0\t1\t\n#tool\tinitcheck\n#end\treturned\n",
                                      GA_OK);
    assert_string_equal(found->detail, "memcheck did not finish. racecheck did not finish. ");
    ga_examination_free(found);
}

static void a_failed_launch_has_the_line_of_its_caller(void **state)
{
    (void)state;
    ga_build *build = build_of("");
    ga_examination *found = NULL;
    assert_int_equal(
        ga_read_trace(
            "#traced\n#work\tvoid sum<256>(float const*)\t4\t1\t1\t256\t1\t1\t16\t0\t0\t2\t3000\n"
            "#failure\tcudaLaunchKernel\t9\tinvalid configuration\t1\t0\tcudaLaunchKernel\t??:?"
            "\t_Z18__device_stub__Z1fv\t/b/source.stub.c:14\t_Z1fv\t/b/mine.cu:2\tmain\t/b/"
            "mine.cu:8 (discriminator 2)\n"
            "#pending\t700\tan illegal access\n#end\texited\t3\t5000000\t\n#status\t0\n",
            build, &found, NULL),
        GA_OK);
    assert_string_equal(found->launches[0].name, "sum<256>");
    assert_true(found->launches[0].block[0] == 256 && found->launches[0].ms == 0.003);
    assert_says(found->defects[0]->sentence,
                "mine.cu, line 8: the launch failed: invalid configuration");
    assert_says(found->defects[1]->sentence, "no call waited for it");
    assert_true(found->exit_status == 3 && !found->has_crashed);
    ga_examination_free(found);
    ga_program_free(&build->program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_access_has_its_line_and_its_index),
        cmocka_unit_test(a_launchers_own_memory_is_not_taken_for_a_buffer),
        cmocka_unit_test(a_race_has_both_lines),
        cmocka_unit_test(a_shuffle_orders_a_warps_read_before_its_write),
        cmocka_unit_test(a_race_in_a_library_counts_only_under_the_users_own_kernel),
        cmocka_unit_test(a_tool_that_did_not_do_its_work_is_no_pass),
        cmocka_unit_test(a_failed_launch_has_the_line_of_its_caller)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
