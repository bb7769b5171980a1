/* The kernel lab's parsers: of a user's source and formulas, and of what its tools report. */
#include "targets.h"

#include "lab/check/experiment.h"

#include <string.h>

enum { SOURCE, FORMULA, LOG, PTX, PART_COUNT };

/* What a part is when the input leaves it out, so that the parts before it are followed up. */
static const char *const sound_parts[PART_COUNT] = {
    [SOURCE] = "__global__ void k(const float *A, float *out, int n) {}",
    [FORMULA] = "n",
    [LOG] = "entry function 'k'\n: Used 16 registers, 64 bytes smem\n",
    [PTX] =
        "__ga_entry_0_ = k;\n__ga_types_0_[10] = {4, 195, 131, 5, 4, 4, 4, 4, 4, 4};\n.entry k(\n"};

static void plan(const ga_program *program, const char *formula)
{
    ga_matrix *matrix = NULL;
    require(ga_matrix_create(3, 5, GA_FLOAT32, NULL, &matrix, NULL) == GA_OK);
    ga_job_spec job = GA_JOB_SPEC_INIT;
    job.expression = "A + 1";
    job.inputs = &(ga_input){"A", matrix};
    job.input_count = 1;
    ga_kernel_spec spec = GA_KERNEL_SPEC_INIT;
    const bool is_argument = strchr(formula, '=') != NULL;
    spec.arguments = &formula;
    spec.argument_count = is_argument;
    spec.grid = spec.shared = is_argument ? NULL : formula;
    ga_kernel_plan *made = NULL;
    require(ga_kernel_plan_create(program, &spec, &job, &made, NULL) == GA_OK);
    if (!made->problem[0] && !program->chosen->is_launcher)
        require(ga_launch_map_make(&made->shape, &(ga_launch_map){0}) &&
                made->occupancy.warps <= made->occupancy.max_warps);
    ga_kernel_plan_free(made);
    ga_matrix_release(matrix);
}

static void check_program(const ga_program *program)
{
    require(program->chosen || program->problem[0]);
    for (size_t i = 0; i < program->diagnostic_count; i++) {
        const ga_diagnostic *found = program->diagnostics[i];
        require(found->line >= 0 && found->column >= 0);
        if (found->message[0])
            require_text(found->message);
    }
    const ga_function *function = program->chosen;
    require(!function || (function->registers >= 0 && function->shared_bytes >= 0 &&
                          function->local_bytes >= 0 && function->spill_bytes >= 0));
}

static void read_reports(const ga_build *build, const char *log)
{
    ga_examination *found = NULL;
    require(ga_read_trace(log, build, &found, NULL) == GA_OK);
    require(found || (found = calloc(1, sizeof *found)));
    ga_read_sanitizer_log(log, build, NULL, found, NULL);
    for (size_t i = 0; i < found->defect_count; i++)
        require_text(found->defects[i]->sentence);
    ga_examination_free(found);
}

/* The parts are separated by NUL bytes. The input's size says whether the source compiled. */
void fuzz_lab(const char *bytes, size_t size)
{
    char *parts[PART_COUNT];
    for (size_t i = 0, at = 0; i < PART_COUNT; i++) {
        const size_t length = at < size ? strnlen(bytes + at, size - at) : 0;
        parts[i] = length > 0 ? strndup(bytes + at, length) : strdup(sound_parts[i]);
        require(parts[i]);
        at += length + 1;
    }
    ga_build *build = calloc(1, sizeof *build);
    require(build);
    ga_kernel_spec spec = GA_KERNEL_SPEC_INIT;
    spec.source = parts[SOURCE];
    spec.file_name = "/nowhere/k.cu";
    spec.defines = (const char *[]){"N=4"};
    spec.define_count = 1;
    const ga_compilation compilation = {size % 4 != 0, 90, parts[LOG], parts[PTX]};
    if (ga_program_prepare(&spec, build, NULL) == GA_OK &&
        ga_source_compose(build, build->launcher ? GA_BUILD_ALL : GA_BUILD_QUICKLY, NULL) ==
            GA_OK &&
        ga_program_digest(&compilation, build, NULL) == GA_OK) {
        read_reports(build, parts[LOG]);
        check_program(&build->program);
        plan(&build->program, parts[FORMULA]);
    }
    ga_program_free(&build->program);
    for (size_t i = 0; i < PART_COUNT; i++)
        free(parts[i]);
}
