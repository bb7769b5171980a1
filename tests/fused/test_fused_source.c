/* The kernels that are written at run time must compile. That needs the toolkit, but no GPU. */
#include "../ops/programs.h"
#include "../unit/rehearsal.h"
#include "../unit/scratch.h"

#include "expr/graph.h"
#include "host/code_cache.h"
#include "host/convolve.h"
#include "host/pipeline.h"
#include "host/program.h"

enum { ARCHITECTURE = 80 };

static const ga_fusion fusion = {true, true, true, true, .longest_row_bytes = 65536 * 2, 8192};

static ga_walk compile_step(const ga_step *step, bool is_naive, bool has_slow_float64)
{
    ga_program_launch launch;
    char source[GA_SOURCE_SIZE];
    ga_code code;
    ga_error error;
    ga_plan_launch(step, is_naive, (ga_card){28, has_slow_float64, !has_slow_float64, true},
                   &launch);
    ga_kernel_source(&launch.form, source);
    if (ga_compile(source, launch.form.cluster > 1 ? 90 : ARCHITECTURE, &code, &error) != GA_OK)
        fail_msg("%s\n%s", error.message, source);
    assert_memory_equal(code.bytes, "\177ELF", 4);
    free(code.bytes);
    return launch.form.walk;
}

static void assert_compiles(const char *expression, ga_dtype dtype, ga_walk walk)
{
    const ga_symbol symbols[] = {{"A", .shape = {299, 299, dtype}},
                                 {"B", .shape = {299, 299, dtype}},
                                 {"W", .shape = {3, 9999, dtype}},
                                 {"L", .shape = {3, 99999, dtype}}};
    const ga_formula text = {expression, symbols, 4, .dtype = GA_DTYPE_AUTO};
    ga_graph graph;
    ga_plan plan;
    ga_error error;
    assert_int_equal(ga_graph_parse(&text, &graph, &error), GA_OK);
    assert_int_equal(ga_plan_create(&graph, &fusion, &plan, &error), GA_OK);
    assert_int_equal(plan.step_count, 1);
    assert_int_equal(compile_step(&plan.steps[0], false, ga_computes_in_single(dtype)), walk);
    ga_plan_free(&plan);
    ga_graph_free(&graph);
}

static ga_instruction instruction_for(ga_op op, ga_dtype dtype)
{
    const ga_signature signature = ga_ops[op].signature;
    const ga_dtype result = signature == GA_TO_REAL      ? ga_dtype_real(dtype)
                            : signature == GA_TO_COMPLEX ? ga_dtype_complex(dtype)
                                                         : dtype;
    return (ga_instruction){.op = op, .dtype = result, .b = signature == GA_BY_REAL};
}

/* Each program loads a cell and a real one, and applies as many operations to them as it holds. */
static void every_operation_compiles_for_every_type(void **state)
{
    (void)state;
    const ga_dtype_info *type = NULL;
    for (size_t i = 0; (type = ga_dtype_info_at(i)); i++) {
        for (int op = 0; op < GA_OP_COUNT && type->dtype != GA_LOGICAL;) {
            ga_step step = {.input_count = 2,
                            .in = {ga_tensor_dense((ga_shape){1, 1, type->dtype}, NULL),
                                   ga_tensor_dense((ga_shape){1, 1, type->real}, NULL)},
                            .program = {2,
                                        0,
                                        {{.op = GA_OP_LOAD, .dtype = type->dtype},
                                         {.op = GA_OP_LOAD, .dtype = type->real, .a = 1}}}};
            ga_map_program *program = &step.program;
            for (; op < GA_OP_COUNT && program->count < GA_MAX_INSTRUCTIONS; op++)
                if (ga_op_takes(op, type->dtype))
                    program->code[program->count++] = instruction_for(op, type->dtype);
            step.out.dtype = program->code[program->count - 1].dtype;
            compile_step(&step, true, false);
        }
    }
}

static void integers_and_conversions_compile(void **state)
{
    (void)state;
    assert_compiles(
        "min(-A, abs(B)) + max(A, 3) .* B - A ./ B + imag(A) + 0.5 * A + int32(single(B))",
        GA_INT32, GA_WALK_CELLS);
    assert_compiles("(0.5 - A) ./ double(B) + 3 .^ A + mod(A, 0.75) + int64(uint8(A))", GA_INT64,
                    GA_WALK_CELLS);
    assert_compiles("mean(L + 1, 2)", GA_INT64, GA_WALK_REDUCE_ROWS);
    assert_compiles("prod(A, 'native') + sum(A, 'native') - min(B)", GA_INT64, GA_WALK_LINES);
    assert_compiles("max(A .* B)", GA_UINT8, GA_WALK_REDUCE_COLUMNS);
    assert_compiles("A' + uint8(single(B))", GA_UINT8, GA_WALK_TILES);
    assert_compiles("single(double(complex(A, B)) + complex(double(A))) + 2i", GA_FLOAT32,
                    GA_WALK_CELLS);
}

static void compile_if_special(const ga_step *step, void *count)
{
    bool is_special = false;
    for (int32_t i = 0; i < step->program.count; i++)
        is_special |= step->program.code[i].op == GA_OP_STORE;
    for (int32_t i = 0; i <= step->input_count; i++)
        is_special |= (i ? step->in[i - 1] : step->out).run > 0;
    if (is_special)
        compile_step(step, false, false);
    *(int *)count += is_special;
}

static void steps_with_several_results_or_views_compile(void **state)
{
    (void)state;
    int count = 0;
    for (size_t i = 0; i < GA_COUNT(programs); i++)
        rehearse(programs[i], (ga_shape){300, 300, GA_FLOAT32},
                 (rehearsal){ga_fusion_for((ga_card){28, false, false, false}), compile_if_special,
                             &count});
    assert_true(count > 2);
}

static void compile_first_pipeline(const ga_step *step, void *longest)
{
    ga_pipeline_kernel kernel;
    char source[GA_SOURCE_SIZE];
    ga_code code;
    ga_error error;
    if (!step->pipeline || *(int *)longest > 0)
        return;
    *(int *)longest = step->pipeline->step_count;
    ga_pipeline_kernel_of(step->pipeline, &kernel);
    ga_pipeline_source(&kernel, source);
    if (ga_compile(source, ARCHITECTURE, &code, &error) != GA_OK)
        fail_msg("%s\n%s", error.message, source);
    free(code.bytes);
}

static void every_stencil_has_a_pipeline_that_compiles(void **state)
{
    (void)state;
    for (size_t i = 0; i < GA_COUNT(stencils); i++) {
        int steps = 0;
        rehearse(stencils[i], (ga_shape){300, 400 + (int64_t)i % 2, GA_FLOAT32},
                 (rehearsal){ga_fusion_for((ga_card){28, false, false, false}),
                             compile_first_pipeline, &steps});
        if (steps < 2)
            fail_msg("%s", stencils[i]);
    }
}

static void every_walk_compiles(void **state)
{
    (void)state;
    assert_compiles("A + A'", GA_COMPLEX64, GA_WALK_TILES);
    assert_compiles("A(3:end, :) + A(2:end-1, :) + A(1:end-2, :)", GA_FLOAT64, GA_WALK_TILES);
    assert_compiles("exp(A - max(A, [], 2)) ./ mean(B, 2)", GA_FLOAT32, GA_WALK_LINES);
    assert_compiles("prod(A) + min(B) + mean(A)", GA_COMPLEX128, GA_WALK_LINES);
    assert_compiles("W ./ max(W, [], 2) - mean(W, 2)", GA_FLOAT64, GA_WALK_LINES);
    assert_compiles("norm(log(A) .^ B, 'fro')", GA_COMPLEX64, GA_WALK_REDUCE_ALL);
    assert_compiles("mean(L + 1, 2)", GA_INT32, GA_WALK_REDUCE_ROWS);
    assert_compiles("mean(A .* B)", GA_COMPLEX64, GA_WALK_REDUCE_COLUMNS);
    assert_compiles("half(double(A) * 0.1) + B'", GA_FLOAT16, GA_WALK_TILES);
    assert_compiles("exp(A - max(A, [], 2)) ./ mean(B, 2)", GA_BFLOAT16, GA_WALK_LINES);
    assert_compiles("norm(bfloat16(int32(A)), 'fro')", GA_FLOAT16, GA_WALK_REDUCE_ALL);
    assert_compiles("prod(A)", GA_BFLOAT16, GA_WALK_REDUCE_COLUMNS);
}

/* The longest pieces need the most shared memory. */
static void convolutions_compile(void **state)
{
    (void)state;
    const ga_dtype dtypes[] = {GA_FLOAT32, GA_COMPLEX128};
    const ga_extent kernels[] = {{1, 3}, {32, 1}};
    for (int i = 0; i < 2; i++) {
        const ga_extent image = {i ? 4096 : 1, 1 << 20};
        const ga_convolution c = ga_convolution_of(image, kernels[i], image, 0, 0);
        const ga_convolving_form form =
            ga_convolving_form_of(&c, dtypes[i], (ga_card){28, .copies_async = i == 0});
        char source[GA_SOURCE_SIZE];
        ga_code code;
        ga_error error;
        ga_convolving_source(&form, source);
        if (ga_compile(source, ARCHITECTURE, &code, &error) != GA_OK)
            fail_msg("%s\n%s", error.message, source);
        free(code.bytes);
    }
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_compiles_for_every_type),
        cmocka_unit_test(integers_and_conversions_compile),
        cmocka_unit_test(steps_with_several_results_or_views_compile),
        cmocka_unit_test(every_stencil_has_a_pipeline_that_compiles),
        cmocka_unit_test(every_walk_compiles),
        cmocka_unit_test(convolutions_compile),
        SCRATCH_TEST(a_damaged_cache_entry_is_compiled_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
