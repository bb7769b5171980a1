/* The kernels that are written at run time must compile. That needs the toolkit, but no GPU. */
#include "../unit/scratch.h"

#include "expr/graph.h"
#include "host/code_cache.h"
#include "host/map.h"

enum { ARCHITECTURE = 80 };

static void compile_steps(const char *expression, ga_dtype dtype, ga_map_kind kind)
{
    const ga_symbol symbols[] = {{"A", {4, 4, dtype}}, {"B", {4, 4, dtype}}};
    const ga_formula text = {expression, symbols, 2, GA_DTYPE_AUTO};
    ga_graph graph;
    ga_plan plan;
    ga_error error;
    assert_int_equal(ga_graph_parse(&text, &graph, &error), GA_OK);
    assert_int_equal(ga_plan_create(&graph, true, &plan, &error), GA_OK);
    assert_int_equal(plan.step_count, 1);
    char source[GA_SOURCE_SIZE];
    ga_code code;
    ga_map_source(&plan.steps[0], kind, source);
    if (ga_compile(source, ARCHITECTURE, &code, &error) != GA_OK)
        fail_msg("%s in %s: %s", expression, ga_dtype_name(dtype), error.message);
    assert_memory_equal(code.bytes, "\177ELF", 4);
    free(code.bytes);
    ga_plan_free(&plan);
    ga_graph_free(&graph);
}

static void every_floating_operation_compiles(void **state)
{
    (void)state;
    const ga_dtype dtypes[] = {GA_FLOAT32, GA_FLOAT64, GA_COMPLEX64, GA_COMPLEX128};
    for (size_t i = 0; i < GA_COUNT(dtypes); i++)
        compile_steps("min(sqrt(exp(log(-A))), sin(cos(tan(tanh(B))))) .^ max(A, B) + abs(A) .* "
                      "conj(B) ./ real(B) - imag(A) ./ A .* A",
                      dtypes[i], GA_MAP_NAIVE);
}

static void integers_and_conversions_compile(void **state)
{
    (void)state;
    compile_steps(
        "min(-A, abs(B)) + max(A, 3) .* B - A ./ B + imag(A) + 0.5 * A + int32(single(B))",
        GA_INT32, GA_MAP_FLAT);
    compile_steps("single(double(complex(A, B)) + complex(double(A))) + 2i", GA_FLOAT32,
                  GA_MAP_STRIDED);
}

static int cut_short(const char *name)
{
    return truncate(name, 100);
}

static void a_damaged_cache_entry_is_compiled_again(void **state)
{
    const char *source = "extern \"C\" __global__ void entry(int *x) { *x = 1; }";
    ga_code codes[3];
    setenv("XDG_CACHE_HOME", *state, 1);
    assert_int_equal(ga_cached_compile(source, ARCHITECTURE, &codes[0], NULL), GA_OK);
    assert_int_equal(ga_cached_compile(source, ARCHITECTURE, &codes[1], NULL), GA_OK);
    assert_int_equal(chdir("gpuarith"), 0);
    assert_int_equal(visit_files(cut_short), 1);
    assert_int_equal(ga_cached_compile(source, ARCHITECTURE, &codes[2], NULL), GA_OK);
    visit_files(remove);
    assert_int_equal(chdir(".."), 0);
    for (int i = 2; i >= 0; i--) {
        assert_int_equal(codes[i].size, codes[0].size);
        assert_memory_equal(codes[i].bytes, codes[0].bytes, codes[0].size);
        free(codes[i].bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_floating_operation_compiles),
                                       cmocka_unit_test(integers_and_conversions_compile),
                                       SCRATCH_TEST(a_damaged_cache_entry_is_compiled_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
