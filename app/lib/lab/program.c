/* Compiling a user's source, and choosing one of its kernels. */
#include "lab/program.h"

#include "core/array.h"
#include "core/dtype.h"
#include "core/format.h"
#include "devices/session.h"
#include "lab/occupancy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The name goes into a #line, and is looked for in the log. */
static void name_file(const char *path, ga_build *build)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    GA_APPEND(build->file_name, "%s", slash ? slash + 1 : path && *path ? path : "kernel.cu");
    for (char *at = build->file_name; *at; at++)
        *at = isascii(*at) && (isalnum(*at) || strchr(".-+", *at)) ? *at : '_';
}

static bool equals_but_for_blanks(const char *a, const char *b)
{
    do {
        a += strspn(a, " ");
        b += strspn(b, " ");
    } while (*a && *a == *b && a++ && b++);
    return *a == *b;
}

static bool is_wanted(const ga_program *program, size_t index, const char *wanted)
{
    const ga_function *function = program->functions[index];

    const size_t length = strcspn(wanted, "<");
    return !wanted[0] || strcmp(wanted, ga_text("%zu", index + 1)) == 0 ||
           equals_but_for_blanks(wanted, function->signature) ||
           (strlen(function->name) == length && strncmp(wanted, function->name, length) == 0);
}

static void list_functions(ga_program *program)
{
    for (size_t i = 0; i < program->function_count; i++) {
        const ga_function *function = program->functions[i];
        if (function->is_compiled || ga_kernel_of(function)->is_template)
            GA_APPEND(program->problem, "\n  %zu. %s%s", i + 1, function->signature,
                      ga_kernel_of(function)->is_template ? ", a template" : "");
    }
}

static void choose(ga_build *build, const char *wanted)
{
    ga_program *program = &build->program;
    const ga_function *template = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < program->function_count; i++) {
        const ga_function *function = program->functions[i];
        if (!is_wanted(program, i, wanted))
            continue;
        template = ga_kernel_of(function)->is_template ? function : template;
        program->chosen = function->is_compiled ? function : program->chosen;
        matches += function->is_compiled;
    }
    if (matches == 1)
        return;
    program->chosen = NULL;
    if (matches > 1)
        GA_APPEND(program->problem, "%s has several kernels%s%s. Choose one:", build->file_name,
                  wanted[0] ? " named " : "", wanted);
    else if (template)
        GA_APPEND(program->problem, "%s is a template. Choose it with its arguments, as in %s<%s>.",
                  template->name, template->name, ga_kernel_of(template)->example);
    else if (wanted[0] && program->function_count > 0)
        GA_APPEND(program->problem, "%s has no kernel '%s'. It has:", build->file_name, wanted);
    else
        GA_APPEND(
            program->problem,
            "%s defines no __global__ function. One that a macro writes is not found, nor one "
            "with more than %d parameters.",
            build->file_name, GA_MAX_PARAMETERS);
    if (matches > 1 || !template)
        list_functions(program);
}

/* A misspelt type draws other errors before the one that names it. */
static void tell_first_error(ga_build *build)
{
    ga_program *program = &build->program;
    const ga_diagnostic *first = NULL;
    for (size_t i = 0; i < program->diagnostic_count; i++) {
        const ga_diagnostic *found = program->diagnostics[i];
        if (found->is_error &&
            (!first || (found->line == first->line && strstr(found->message, "is undefined") &&
                        !strstr(first->message, "is undefined"))))
            first = found;
    }
    GA_APPEND(program->problem, "%s", build->file_name);
    if (first && first->line > 0)
        GA_APPEND(program->problem, ", line %d", first->line);
    GA_APPEND(program->problem, ": %s.", first ? first->message : "it does not compile");
}

static void take_architecture(const ga_compilation *compilation, ga_build *build)
{
    ga_program *program = &build->program;
    const int32_t card = build->card_architecture = compilation->architecture;
    const int32_t target = ga_read_target(compilation->ptx);
    program->architecture = target > 0 ? target : card;
    if (program->architecture != card)
        GA_APPEND(
            program->remark,
            "This toolkit does not know sm_%d, so the driver compiles the PTX of sm_%d for it. "
            "Registers, spills and occupancy are estimates.",
            card, target);
}

ga_status ga_program_digest(const ga_compilation *compilation, const char *wanted, ga_build *build,
                            ga_error *error)
{
    ga_program *program = &build->program;
    program->is_compiled = compilation->has_succeeded;
    take_architecture(compilation, build);
    GA_TRY(ga_read_diagnostics(compilation->log, build, error));
    if (build->host_functions[0])
        GA_APPEND(program->remark, "%sHost code is left out: %s.", program->remark[0] ? " " : "",
                  build->host_functions);
    for (size_t i = 0; program->is_compiled && i < program->function_count; i++) {
        ga_function *function = program->functions[i];
        ga_read_probe(compilation->ptx, i, ga_kernel_of(function));
        ga_read_resources(compilation->log, ga_kernel_of(function));
        function->max_threads =
            (int32_t)ga_min(function->max_threads, ga_threads_for_registers(function->registers));
    }
    ga_remove_probes(compilation->ptx);
    program->ptx = strdup(compilation->ptx);
    if (program->is_compiled)
        choose(build, wanted);
    else
        tell_first_error(build);
    return program->ptx ? GA_OK : ga_fail_memory(error, strlen(compilation->ptx));
}

static ga_status compile(ga_link *link, const ga_observer *observer, ga_user_source *source,
                         ga_compilation *compilation, ga_error *error)
{
    GA_TRY(ga_link_connect(link, observer, error));
    GA_PRINT(link->stage, "Compiling");
    ga_frame_begin(&link->frame, GA_FRAME_COMPILE);
    ga_message_user_source(&link->frame, source);
    GA_TRY(ga_link_check(link, ga_frame_send(&link->frame, &link->channel), error));
    GA_TRY(ga_link_await(link, GA_FRAME_COMPILE, error));
    ga_message_compilation(&link->frame, compilation);
    return ga_link_check_frame(link, error);
}

ga_status ga_program_build(ga_link *link, const ga_kernel_spec *spec, const ga_observer *observer,
                           ga_program **program, ga_error *error)
{
    if (spec->architecture < 0 || spec->architecture > INT16_MAX)
        return ga_fail(error, GA_BAD_INPUT, "%d is not an architecture.", spec->architecture);
    ga_build *build = NULL;
    GA_TRY(ga_allocate(build, 1, error));
    const char *wanted = spec->function ? spec->function : "";
    name_file(spec->file_name, build);
    build->source.fast_math = spec->fast_math;
    build->source.architecture =
        strcmp(link->address.id, GA_COMPILER_ID) == 0 ? spec->architecture : 0;
    ga_compilation compilation = {0};
    ga_status status = ga_source_prepare(spec->source ? spec->source : "", wanted, build, error);
    if (status == GA_OK)
        status = compile(link, observer, &build->source, &compilation, error);
    if (status == GA_OK)
        status = ga_program_digest(&compilation, wanted, build, error);
    free(compilation.log);
    free(compilation.ptx);
    if (status == GA_OK)
        *program = &build->program;
    else
        ga_program_free(&build->program);
    return status;
}

ga_status ga_program_compile(ga_session *session, const ga_kernel_spec *spec,
                             const ga_observer *observer, ga_program **program, ga_error *error)
{
    ga_kernel_spec known = GA_KERNEL_SPEC_INIT;
    ga_options_copy(&known, spec);
    *program = NULL;
    ga_link *link = NULL;
    GA_TRY(known.device && known.device[0] ? ga_session_link(session, known.device, &link, error)
                                           : ga_session_compiler_link(session, &link, error));
    return ga_program_build(link, &known, observer, program, error);
}

void ga_program_free(ga_program *program)
{
    if (!program)
        return;
    ga_list_free(program->diagnostics, program->diagnostic_count);
    ga_list_free(program->functions, program->function_count);
    free((void *)program->ptx);
    free(((ga_build *)program)->source.text);
    free(program);
}
