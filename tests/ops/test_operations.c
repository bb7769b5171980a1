/* Every operation × variant × type × device against the reference, whole and streamed.
 *
 *   test_operations [PATTERN]    runs the tests whose names match, such as "gpu*small" */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TALL = 2097121,
    MOST_CELLS = 1 << 24,
    EXPRESSION_SIZE = 256,
    MOST_WAYS = 10,
    MOST_PATTERNS = 1024,
    MOST_TYPES = 32
};

/* Beyond the table of operations: steps that fuse, expand, absorb a transpose or start unaligned.
 */
static const char *const more_patterns[] = {
    "2*%1 + %2.*%1 - sin(%1)",
    "%1 + %2(1, :)",
    "%1 .* %2(:, 1) - 7",
    "3 ./ %1 + sum(%2, 'all')",
    "%1 .^ %2",
    "%1(end:-1:1, end:-1:1) - %2",
    "%1(2:end, :) + %2(1:end-1, :)",
    "sum(%1(2:end, :), 2)",
    "max(%1(2:end, :))",
    "fft(%1(2:end, :))",
    "ifft(%1, [], 2)",
    "ifft2(fft2(%1) .* fft2(%2))",
    "ifft(fft(%1) .* fft(%2(:, 1)))",
    "ifft(abs(fft(%1, [], 2)).^2, [], 2)",
    "fft(2 - ifft(%1))",
    "%1(1, :) * %2'",
    "%1.' * %2",
    "%1(:, 1)' * %2",
    "[%1 -%2; 2*%2 %1]",
    "reshape([%1 %2], 2, [])",
    "diag(%1(1, :))",
    "resize(%1, 7, 5)",
    "%1 * 30000000",
    "(%1 / 1024) \\ %2",
    "sum(%1 .* %2, 'all')",
    "max(%1(:, 2:end) - %2(1, 2:end))",
    "mean(abs(%1 - %2(:, 1)), 2)",
    "exp(%1 - max(real(%1), [], 2)) ./ sum(abs(exp(%1 - max(real(%1), [], 2))), 2)",
    "(%1 - mean(%1)) .* %2(:, 1) + max(abs(%1 - mean(%1)))",
    "[2 * min(%1, [], 2) + %2(:, 1), %1]",
    "%1' + 2 * %2.'",
    "%1 - %1'",
    "%1(1:end-2, 2:end-1) + %1(3:end, 2:end-1) + %1(2:end-1, 1:end-2) - %1(2:end-1, 3:end)",
};

typedef struct way {
    char device[64];
    int64_t memory;
} way;

typedef struct trial {
    const char *device;
    char expression[EXPRESSION_SIZE];
    ga_shape shape;
    int failures, runs;
    bool is_covered[MOST_PATTERNS]; /* it has run, or was refused for its type */
    bool is_brief;                  /* it takes only what a long line puts to the test */
} trial;

static bool write_expression(size_t index, char *expression)
{
    size_t operations = 0;
    while (ga_operation_at(operations))
        operations++;
    if (index >= operations + COUNT(more_patterns))
        return false;
    const char *at =
        index < operations ? ga_operation_at(index)->pattern : more_patterns[index - operations];
    for (; *at; at++)
        *expression++ = (char)(*at == '%' ? 'A' + (*++at - '1') : *at);
    *expression = '\0';
    return true;
}

/* Always an even number, since a comparison takes two. */
static int list_ways(const trial *t, way *ways)
{
    static const char *const variants[] = {"auto",   "naive", "tiled", "register",
                                           "cublas", "tf32",  "split", "naive"};
    const bool has_ladder = strcmp(t->device, "cpu") != 0 &&
                            (strstr(t->expression, "* B") || strstr(t->expression, "' * ") ||
                             strstr(t->expression, " ^ "));
    const bool is_tall = t->shape.rows == TALL;
    int count = 0;
    for (; count < (has_ladder ? 8 : 2); count++) {
        (void)snprintf(ways[count].device, sizeof ways[count].device, "%s@%s", t->device,
                       variants[count]);
        ways[count].memory = 0;
    }
    if (strstr(t->expression, "fft(") || strstr(t->expression, "fft2") ||
        strstr(t->expression, "conv") || strstr(t->expression, "filter2") ||
        strstr(t->expression, "kron") || strstr(t->expression, "resize") ||
        strpbrk(t->expression, "\\") || strstr(t->expression, "inv") ||
        strstr(t->expression, "det") || strchr(t->expression, '>') ||
        strstr(t->expression, "isfinite"))
        return count; /* these do not stream */
    static const char *const whole_lines[] = {"cum",   "sort",  "median", "corrcoef", "histcounts",
                                              "lu(",   "qr(",   "chol(",  "eig(",     "svd(",
                                              "rank(", "cond(", "A / B",  "cat(",     "permute"};
    for (size_t i = 0; i < COUNT(whole_lines); i++)
        if (strstr(t->expression, whole_lines[i]))
            return count;
    /* A product of integers or halves is not cut along its sum, so a row and a column must fit. */
    const bool keeps_sums =
        ga_dtype_info_of(t->shape.dtype)->is_integer || ga_dtype_size(t->shape.dtype) == 2;
    if (is_tall && (!strstr(t->expression, "sum") && !strstr(t->expression, "B")))
        return count;
    const int64_t budget = !is_tall ? 12000 : keeps_sums ? 120000000 : 3000000;
    ways[count] = ways[0];
    ways[count++].memory = budget;
    ways[count] = ways[has_ladder ? 3 : 1];
    ways[count++].memory = 2 * budget;
    return count;
}

/* The verdict's bounds hold for any order of summation, and are loose for long sums, so the error
 * is also held to what such data normally gives. */
static const char *fault_of(const trial *t, const ga_comparison *c, int side)
{
    const ga_run_record *run = c->runs[side];
    const ga_dtype dtype = ga_matrix_dtype(run->result);
    const double u = ga_dtype_info_of(dtype)->roundoff;
    const double error = relative_error(run->result, c->reference);
    const bool is_long = t->shape.rows == TALL;
    if (strstr(run->variant, "tf32") && c->verdicts[side] == GA_WRONG)
        return c->sentence;
    if (strstr(run->variant, "tf32")) /* tensor cores truncate, so a long sum drifts */
        return error < (is_long ? 0.5 : 0.02) ? NULL : "is far off even for TF32";
    if (c->verdicts[side] == GA_WRONG || (c->verdicts[side] == GA_IMPRECISE && !is_long))
        return c->sentence;
    /* The verdict allows nothing but ties. */
    if (ga_dtype_info_of(dtype)->is_integer || strstr(t->expression, "round("))
        return NULL;
    const bool sums_in_order =
        is_long && (strstr(t->expression, " * ") || strstr(run->variant, "naive"));
    return error <= (sums_in_order ? 2e5 : 200) * u ? NULL : "errs more than is normal";
}

/* Every operation takes real floating-point cells. */
static bool is_refused_for_type(const ga_error *error, ga_dtype dtype)
{
    const ga_dtype_info *type = ga_dtype_info_of(dtype);
    return (type->is_integer && strstr(error->message, type->name)) ||
           (type->is_complex && strstr(error->message, "real"));
}

static void compare_ways(trial *t, const ga_job *job, const way pair[2])
{
    ga_run_options options[2] = {GA_RUN_OPTIONS_INIT, GA_RUN_OPTIONS_INIT};
    for (int side = 0; side < 2; side++) {
        options[side].device = pair[side].device;
        options[side].memory = pair[side].memory;
    }
    ga_comparison *c = NULL;
    ga_error error;
    ga_compare(the_session(), job, &options[0], &options[1], NULL, &c, &error);
    /* A script may refuse a type only once it has seen the cells, as eig does. */
    const bool is_refused =
        !c && error.status == GA_BAD_INPUT && is_refused_for_type(&error, t->shape.dtype);
    for (int side = 0; side < 2 && !is_refused; side++) {
        const char *fault = c ? fault_of(t, c, side) : error.message;
        t->runs++;
        if (fault && t->failures++ < 40)
            print_error("%s, %lld×%lld %s, %s, budget %lld: %s\n", t->expression,
                        (long long)t->shape.rows, (long long)t->shape.cols,
                        ga_dtype_name(t->shape.dtype), pair[side].device,
                        (long long)pair[side].memory, fault);
    }
    ga_comparison_free(c);
}

static bool applies(const trial *t, const ga_matrix *a, const ga_matrix *b, ga_error *error)
{
    ga_input inputs[2];
    ga_shape result;
    const ga_job_spec spec = spec_of(t->expression, a, b, inputs);
    return ga_job_check(&spec, &result, error) == GA_OK && result.rows * result.cols <= MOST_CELLS;
}

static bool depends_on_length(const char *expression)
{
    static const char *const marks[] = {"sum(", "mean(A)", "prod(A)", "'fro'", "max(A)", "std(",
                                        "' * ", "A * B",   "A + B",   "A'",    "fft(A)", "sort(A)"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(expression, marks[i]) && !strstr(expression, "chol"))
            return true;
    return false;
}

static void try_shape(trial *t)
{
    const ga_shape shape = t->shape;
    ga_matrix *a = random_matrix(shape, -1, 2, 1);
    /* A square A is made well-conditioned, with a determinant that float32 can hold. */
    for (int64_t i = 0;
         shape.rows == shape.cols && !ga_dtype_info_of(shape.dtype)->is_integer && i < shape.rows;
         i++)
        ga_matrix_set(&a, i, (i + 1) % shape.cols, (ga_scalar){10, 0}, NULL);
    ga_matrix *alike = random_matrix(shape, -1, 2, 2);
    ga_matrix *fitting = random_matrix((ga_shape){shape.cols, 3, shape.dtype}, -1, 2, 3);
    for (size_t i = 0; write_expression(i, t->expression); i++) {
        ga_error error = {0};
        const ga_matrix *b = applies(t, a, alike, &error) ? alike : fitting;
        const bool runs = applies(t, a, b, NULL);
        assert_true(i < MOST_PATTERNS);
        t->is_covered[i] |= runs || is_refused_for_type(&error, shape.dtype);
        const bool is_too_large = shape.rows == TALL && strstr(t->expression, "(A + A')");
        if (!runs || is_too_large || (t->is_brief && !depends_on_length(t->expression)))
            continue;
        ga_job *job = job_of(t->expression, a, b);
        way ways[MOST_WAYS];
        const int count = list_ways(t, ways);
        for (int first = 0; first < count; first += 2)
            compare_ways(t, job, ways + first);
        ga_job_free(job);
    }
    ga_matrix_release(a);
    ga_matrix_release(alike);
    ga_matrix_release(fitting);
}

typedef struct selection {
    ga_dtype dtype;
    bool on_gpu, is_tall, is_named;
    char name[48];
} selection;

static void operations_agree_with_the_reference(void **state)
{
    static const int64_t small[][2] = {{1, 1}, {1, 131}, {131, 1}, {33, 9}, {33, 33}, {260, 132}};
    static const int64_t tall[][2] = {{TALL, 1}};
    const selection *s = *state;
    trial t = {.device = s->on_gpu ? gpu_or_skip() : "cpu"};
    const bool is_usual =
        s->dtype == GA_FLOAT32 || (s->dtype == GA_INT32 && getenv("GPUARITH_FULL_TESTS"));
    t.is_brief = s->is_tall && !s->on_gpu && !s->is_named;
    if (t.is_brief && !is_usual)
        skip(); /* their references take minutes on two cores */
#ifdef __SANITIZE_ADDRESS__
    if (s->is_tall)
        skip(); /* takes many minutes, and the small shapes reach the same code */
#endif
    for (size_t i = 0; i < (s->is_tall ? COUNT(tall) : COUNT(small)); i++) {
        const int64_t *size = s->is_tall ? tall[i] : small[i];
        t.shape = (ga_shape){size[0], size[1], s->dtype};
        try_shape(&t);
    }
    print_message("%d runs\n", t.runs);
    assert_true(t.runs > (t.is_brief ? 30 : 100));
    assert_int_equal(t.failures, 0);
    for (size_t i = 0; !s->is_tall && write_expression(i, t.expression); i++)
        if (!t.is_covered[i])
            fail_msg("%s was never run: no shape suits it.", t.expression);
}

int main(int count, char **arguments)
{
    static selection selections[2 * 2 * MOST_TYPES];
    struct CMUnitTest tests[COUNT(selections)];
    size_t types = 0;
    ga_dtype numeric[MOST_TYPES];
    for (size_t i = 0; i < MOST_TYPES && ga_dtype_info_at(i); i++)
        if (ga_dtype_info_at(i)->dtype != GA_LOGICAL) /* which devices get as numbers */
            numeric[types++] = ga_dtype_info_at(i)->dtype;
    for (size_t i = 0; i < 4 * types; i++) {
        selection *s = &selections[i];
        *s = (selection){numeric[i % types], i / types % 2, i / types / 2, count > 1, ""};
        (void)snprintf(s->name, sizeof s->name, "%s_%s_%s", s->on_gpu ? "gpu" : "cpu",
                       ga_dtype_name(s->dtype), s->is_tall ? "tall" : "small");
        tests[i] = (struct CMUnitTest){s->name, operations_agree_with_the_reference, NULL, NULL, s};
    }
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return _cmocka_run_group_tests("operations", tests, 4 * types, open_session, close_session);
}
