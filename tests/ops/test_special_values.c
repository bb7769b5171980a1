/* Zeros, infinities, NaN and extreme magnitudes, on every device. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

#define SPECIAL "[0 -0 1 -1 0.5 -2 3 1e-42 -1e-30 1e30 -3e38 1e-310 1e300 Inf -Inf NaN]"
#define LIMITS "[0 1 -1 2 -2 7 46341 -65536 2147483647 -2147483648]"

static void check(const char *device, const char *expression, ga_dtype dtype)
{
    char naive[64];
    (void)snprintf(naive, sizeof naive, "%s@naive", device);
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = expression;
    spec.dtype = dtype;
    ga_run_options first = GA_RUN_OPTIONS_INIT;
    ga_run_options second = GA_RUN_OPTIONS_INIT;
    first.device = device;
    second.device = naive;
    ga_job *job = NULL;
    ga_comparison *c = NULL;
    ga_error error;
    if (ga_job_create(&spec, NULL, &job, &error) != GA_OK ||
        ga_compare(the_session(), job, &first, &second, NULL, &c, &error) != GA_OK)
        fail_msg("%s in %s: %s", expression, ga_dtype_name(dtype), error.message);
    else if (c->verdict == GA_WRONG)
        fail_msg("%s in %s: %s", expression, ga_dtype_name(dtype), c->sentence);
    ga_comparison_free(c);
    ga_job_free(job);
}

/* Each pattern is given the values as a row and as a column, so that every pair meets. */
static void check_all(const char *device, const char *const *patterns, size_t count,
                      const char *values, ga_dtype dtype)
{
    for (size_t i = 0; i < count; i++) {
        char expression[1024];
        (void)snprintf(expression, sizeof expression, patterns[i], values, values);
        check(device, expression, dtype);
    }
}

static bool takes_its_cells(const char *expression)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = expression;
    ga_shape shape;
    ga_error error;
    return ga_job_check(&spec, &shape, &error) == GA_OK || !strstr(error.message, "needs real");
}

/* Every function in the table, with each pair of the values as its arguments. */
static void check_functions(const char *device, const char *values, ga_dtype dtype)
{
    const ga_operation *operation = NULL;
    for (size_t i = 0; (operation = ga_operation_at(i)); i++) {
        if (strcmp(operation->group, "Functions") != 0)
            continue;
        const bool has_two = strstr(operation->pattern, "%2");
        char expression[1024];
        (void)snprintf(expression, sizeof expression, has_two ? "%.*s(%s, %s.')" : "%.*s(%s)",
                       (int)strcspn(operation->pattern, "("), operation->pattern, values, values);
        if (takes_its_cells(expression))
            check(device, expression, dtype);
    }
}

static void special_values(const char *device)
{
    static const char *const both[] = {"%s + %s.'",
                                       "%s - %s.'",
                                       "%s .* %s.'",
                                       "%s ./ %s.'",
                                       "min(%s, %s.')",
                                       "max(%s, %s.')",
                                       "-%s",
                                       "abs(%s)",
                                       "sum([%s; -%s])",
                                       "mean([%s; %s])",
                                       "prod([%s; -%s])",
                                       "prod(%s)",
                                       "min([%s; -%s])",
                                       "max(%s)",
                                       "%s.' * %s",
                                       "%s .^ (%s.')",
                                       "resize(%s, 2, 48)"};
    static const char *const floating[] = {
        "int32(%s)",           "single(%s)",           "norm(%s)", "norm([1e-30 2e-30 1e30 2e30])",
        "norm([3e200 4e200])", "norm([3e-200 4e-200])"};
    static const char *const complex[] = {"max(%s)", "prod(%s)", "1 ./ %s", "%s .^ 3", "%s * 2"};
    check_all(device, both, COUNT(both), LIMITS, GA_INT32);
    for (ga_dtype dtype = GA_FLOAT32; dtype <= GA_FLOAT64; dtype++) {
        check_all(device, both, COUNT(both), SPECIAL, dtype);
        check_all(device, floating, COUNT(floating), SPECIAL, dtype);
        check_functions(device, SPECIAL, dtype);
        check_functions(device, "complex(" SPECIAL ", " SPECIAL "')", dtype);
        check_all(device, complex, COUNT(complex), "complex(" SPECIAL ", " SPECIAL "')", dtype);
    }
}

static void special_values_on_the_cpu(void **state)
{
    (void)state;
    special_values("cpu");
}

static void special_values_on_the_gpu(void **state)
{
    (void)state;
    special_values(gpu_or_skip());
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(special_values_on_the_cpu),
                                       cmocka_unit_test(special_values_on_the_gpu)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
