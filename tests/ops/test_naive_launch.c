/* The naive launch that is drawn without a GPU, against the one that a GPU's worker reports. */
#include "fixture.h"
#include "gpuarith.h"

static void the_last_launch_is_as_foreseen(void **state)
{
    static const char *const expressions[] = {
        "rand(70, 45) + 1",  "rand(70, 45)'",        "rand(70, 9) * rand(9, 45)",
        "sum(rand(70, 45))", "sum(rand(70, 45), 2)", "resize(rand(9), 70, 45)",
        "diag(rand(70, 1))", "rand(600000, 1) + 1",  "[rand(70, 45), rand(70, 3)]"};
    (void)state;
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = gpu_or_skip();
    options.variant = "naive";
    for (size_t n = 0; n < 2 * COUNT(expressions); n++) {
        options.block_x = n % 2 ? 5 : 0;
        options.block_y = n % 2 ? 3 : 0;
        ga_input inputs[2];
        const ga_job_spec spec = spec_of(expressions[n / 2], NULL, NULL, inputs);
        ga_naive_steps *steps = NULL;
        assert_int_equal(
            ga_naive_steps_create(&spec, options.block_x, options.block_y, &steps, NULL), GA_OK);
        ga_job *job = job_of(spec.expression, NULL, NULL);
        ga_run_record *record = NULL;
        assert_int_equal(ga_run(the_session(), job, &options, NULL, &record, NULL), GA_OK);
        const ga_launch_shape *last = &steps->steps[steps->count - 1].shape;
        assert_int_equal(record->tiles, 1);
        assert_memory_equal(record->grid, last->grid, sizeof last->grid);
        assert_memory_equal(record->block, last->block, sizeof last->block);
        ga_run_record_free(record);
        ga_job_free(job);
        ga_naive_steps_free(steps);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_last_launch_is_as_foreseen)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
