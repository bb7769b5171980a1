/* What the CUDA worker says and does on cards and systems that are not at hand. */
#include "host/card.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void assert_says(const ga_error *error, const char *words)
{
    if (!strstr(error->message, words))
        fail_msg("'%s' lacks '%s'", error->message, words);
}

static void each_failure_to_load_code_has_its_own_cause(void **state)
{
    (void)state;
    static const struct {
        cudaError_t code;
        int major;
        const char *said;
    } cases[] = {
        {cudaErrorNoKernelImageForDevice, 8, "no code for the card. Build it with CUDA_AR"},
        {cudaErrorNoKernelImageForDevice, 3, "3.0 is too old for CUDA"},
        {cudaErrorUnsupportedPtxVersion, 8, "supports CUDA 12.2, not 12.8"},
        {cudaErrorJitCompilerNotFound, 8, "did not compile it: words"},
        {cudaErrorMemoryAllocation, 8, "cuda:1 cannot be used: words"}};
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        const ga_device device = {.id = "cuda:1",
                                  .name = "card",
                                  .capability_major = cases[i].major,
                                  .driver_version = "12.2",
                                  .runtime_version = "12.8"};
        ga_error error;
        assert_int_equal(ga_fail_code(cases[i].code, "words", &device, &error), GA_NO_DEVICE);
        assert_says(&error, cases[i].said);
    }
}

static void a_fault_of_the_driver_says_whose_it_is(void **state)
{
    (void)state;
    ga_error error;
    ga_fail_driver(cudaErrorInsufficientDriver, "", 0, GA_SYSTEM_PC, &error);
    assert_string_equal(error.message, "No NVIDIA driver is installed.");
    ga_fail_driver(cudaErrorInsufficientDriver, "", 11040, GA_SYSTEM_WSL, &error);
    assert_says(&error, "supports CUDA 11.4");
    assert_says(&error, "Windows");
}

static ga_step product_of(int64_t side, ga_dtype dtype, ga_orientation left)
{
    const ga_tensor square = ga_tensor_dense((ga_shape){side, side, dtype}, NULL);
    return (ga_step){GA_STEP_PRODUCT, 2, square, .orientation = {left}, .in = {square, square}};
}

static void only_a_long_product_is_cut_for_a_watchdog(void **state)
{
    (void)state;
    ga_step step = product_of(4096, GA_FLOAT32, GA_PLAIN);
    assert_int_equal(ga_band_rows(&step, GA_CUBLAS, 10), 4096);
    assert_int_equal(ga_band_rows(&step, GA_NAIVE, 10), 512);
    step = product_of(30000, GA_FLOAT64, GA_PLAIN);
    assert_int_equal(ga_band_rows(&step, GA_CUBLAS, 10), 128);
}

static void the_last_band_has_the_rows_that_are_left(void **state)
{
    (void)state;
    ga_step band;
    ga_step step = product_of(300, GA_FLOAT32, GA_PLAIN);
    ga_cut_band(&step, 256, 128, &band);
    assert_true(band.out.rows == 44 && band.out.offset == 76800);
    assert_true(band.in[0].rows == 44 && band.in[0].offset == 76800);
    step = product_of(300, GA_FLOAT32, GA_TRANSPOSED);
    ga_cut_band(&step, 256, 128, &band);
    assert_true(band.in[0].cols == 44 && band.in[0].offset == 256);
    assert_int_equal(ga_step_inner_size(&band), 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_to_load_code_has_its_own_cause),
        cmocka_unit_test(a_fault_of_the_driver_says_whose_it_is),
        cmocka_unit_test(only_a_long_product_is_cut_for_a_watchdog),
        cmocka_unit_test(the_last_band_has_the_rows_that_are_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
