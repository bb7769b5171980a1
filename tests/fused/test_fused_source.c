/* The kernels that are written at run time must compile. That needs the toolkit, but no GPU. */
#include "../unit/scratch.h"

#include "expr/graph.h"
#include "host/code_cache.h"
#include "host/map.h"

enum { ARCHITECTURE = 80 };

static void compile_step(const ga_step *step, ga_map_kind kind)
{
    char source[GA_SOURCE_SIZE];
    ga_code code;
    ga_error error;
    ga_map_source(step, kind, source);
    if (ga_compile(source, ARCHITECTURE, &code, &error) != GA_OK)
        fail_msg("%s\n%s", error.message, source);
    assert_memory_equal(code.bytes, "\177ELF", 4);
    free(code.bytes);
}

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
    compile_step(&plan.steps[0], kind);
    ga_plan_free(&plan);
    ga_graph_free(&graph);
}

static ga_instruction instruction_for(ga_op op, ga_dtype dtype)
{
    const ga_signature signature = ga_ops[op].signature;
    const ga_dtype result = signature == GA_TO_REAL      ? ga_dtype_real(dtype)
                            : signature == GA_TO_COMPLEX ? ga_dtype_complex(dtype)
                                                         : dtype;
    return (ga_instruction){op, result, 0, signature == GA_BY_REAL};
}

/* Each program loads a cell and a real one, and applies as many operations to them as it holds. */
static void every_operation_compiles_for_every_type(void **state)
{
    (void)state;
    const ga_dtype_info *type = NULL;
    for (size_t i = 0; (type = ga_dtype_info_at(i)); i++) {
        for (int op = 0; op < GA_OP_COUNT;) {
            ga_step step = {
                .input_count = 2,
                .in = {{.dtype = type->dtype}, {.dtype = type->real}},
                .program = {
                    2, 0, {{GA_OP_LOAD, type->dtype, 0, 0}, {GA_OP_LOAD, type->real, 1, 0}}}};
            ga_map_program *program = &step.program;
            for (; op < GA_OP_COUNT && program->count < GA_MAX_INSTRUCTIONS; op++)
                if (ga_op_takes(op, type->dtype))
                    program->code[program->count++] = instruction_for(op, type->dtype);
            step.out.dtype = program->code[program->count - 1].dtype;
            compile_step(&step, GA_MAP_NAIVE);
        }
    }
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation_compiles_for_every_type),
                                       cmocka_unit_test(integers_and_conversions_compile),
                                       SCRATCH_TEST(a_damaged_cache_entry_is_compiled_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
