/* The text that is compiled. The user's lines keep their numbers. */
#include "core/embed.h"
#include "core/format.h"
#include "lab/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if 0
#include "lab/prelude.cuh"
#endif
GA_EMBED(ga_prelude_text, "lab/prelude.cuh");

enum { PROBE_SIZE = 8192 };

static bool is_overloaded(const ga_program *program, const ga_function *function)
{
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i] != function &&
            strcmp(program->functions[i]->name, function->name) == 0)
            return true;
    return false;
}

static void write_probe(const char *text, const ga_program *program, size_t index,
                        const char *wanted, char probe[PROBE_SIZE])
{
    const ga_function *function = program->functions[index];
    const ga_kernel *kernel = ga_kernel_of(function);
    const size_t length = strlen(function->name);
    probe[0] = '\0';
    if (kernel->is_template) {
        if (strncmp(wanted, function->name, length) == 0 && wanted[length] == '<' &&
            !strpbrk(wanted, "\r\n"))
            ga_print(probe, PROBE_SIZE, " __GA_PROBE(%zu, &%s)", index, wanted);
    } else if (is_overloaded(program, function)) {
        ga_print(probe, PROBE_SIZE, " __GA_PROBE(%zu, static_cast<void (*)(", index);
        ga_append_parameters(text + kernel->parameters_at, probe, PROBE_SIZE);
        ga_append(probe, PROBE_SIZE, ")>(%s))", function->name);
    } else {
        ga_print(probe, PROBE_SIZE, " __GA_PROBE(%zu, &%s)", index, function->name);
    }
}

static void write_text(FILE *out, const char *text, const char *wanted, const ga_build *build)
{
    const ga_program *program = &build->program;
    (void)fprintf(out, "%s#line 1 \"%s\"\n", ga_prelude_text, build->file_name);
    size_t done = 0;
    int32_t line = 1;
    int32_t column = 1;
    for (size_t i = 0; i < program->function_count; i++) {
        ga_kernel *kernel = ga_kernel_of(program->functions[i]);
        for (; done < kernel->end_at; done++) {
            (void)fputc(text[done], out);
            line += text[done] == '\n';
            column = text[done] == '\n' ? 1 : column + 1;
        }
        char probe[PROBE_SIZE];
        write_probe(text, program, i, wanted, probe);
        (void)fputs(probe, out);
        kernel->probe_line = line;
        kernel->probe_column = column;
        kernel->probe_length = (int32_t)strlen(probe);
        column += kernel->probe_length;
    }
    (void)fprintf(out, "%s\n", text + done);
}

ga_status ga_source_prepare(const char *source, const char *wanted, ga_build *build,
                            ga_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text = strdup(source + (strncmp(source, byte_order_mark, 3) == 0 ? 3 : 0));
    size_t size = 0;
    FILE *out = text ? open_memstream(&build->source.text, &size) : NULL;
    ga_status status = out ? ga_source_scan(text, build, error) : GA_OK;
    if (out && status == GA_OK)
        write_text(out, text, wanted, build);
    if (!out || fclose(out) != 0)
        status = ga_fail_memory(error, strlen(source));
    free(text);
    if (status == GA_OK && size > GA_MAX_SOURCE_BYTES)
        return ga_fail(error, GA_BAD_INPUT, "%s is too long: the limit is about %s.",
                       build->file_name, ga_bytes_text(GA_MAX_SOURCE_BYTES));
    return status;
}
