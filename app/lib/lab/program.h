/* The inside of a ga_program. Its source is scanned for kernels, and a probe is put behind each, on
 * the same line. The compiler's output for a probe gives the kernel's symbol and its true types. */
#ifndef GA_LAB_PROGRAM_H
#define GA_LAB_PROGRAM_H

#include "core/error.h"
#include "devices/link.h"
#include "gpuarith.h"

enum { GA_MAX_FUNCTIONS = 256, GA_MAX_DIAGNOSTICS = 100 };

/* As prelude.cuh numbers them. */
typedef enum ga_type_kind {
    GA_TYPE_OTHER = 1,
    GA_TYPE_VOID,
    GA_TYPE_FLOATING,
    GA_TYPE_BOOL,
    GA_TYPE_SIGNED,
    GA_TYPE_UNSIGNED,
    GA_TYPE_FLOATS, /* float2 to float4 */
    GA_TYPE_DOUBLES,
    GA_TYPE_INTS
} ga_type_kind;

/* Of a number, or of what a pointer points to. */
typedef struct ga_parameter_type {
    ga_type_kind kind;
    int size;
    bool is_const;
} ga_parameter_type;

typedef struct ga_kernel {
    ga_function function; /* first, so that a ga_function leads here */
    ga_parameter *parameter_list[GA_MAX_PARAMETERS];
    ga_parameter parameters[GA_MAX_PARAMETERS];
    ga_parameter_type types[GA_MAX_PARAMETERS];
    char symbol[GA_SYMBOL_SIZE];
    bool is_template, reads_block_size;
    char example[GA_TEXT_SIZE];                     /* of a template's arguments: "float, 32" */
    size_t parameters_at, end_at;                   /* offsets: its "(", and past its "}" */
    int32_t probe_line, probe_column, probe_length; /* in the text that is compiled */
} ga_kernel;

typedef struct ga_build {
    ga_program program;        /* first, likewise */
    ga_user_source source;     /* as it is compiled */
    int32_t card_architecture; /* newer than the program's, if the toolkit does not know it */
    char file_name[128];
    char host_functions[256]; /* names, separated by ", " */
} ga_build;

static inline ga_kernel *ga_kernel_of(const ga_function *function)
{
    return (ga_kernel *)function;
}

/* source_scan.c: lists the kernels of `text`, and blanks its host code and the standard headers. */
ga_status ga_source_scan(char *text, ga_build *build, ga_error *error);
/* Appends a kernel's parameters as they are declared, without default arguments. */
void ga_append_parameters(const char *opening, char *text, size_t size);

/* source_probes.c: makes the text to compile. `wanted` is as ga_kernel_spec's `function`. */
ga_status ga_source_prepare(const char *source, const char *wanted, ga_build *build,
                            ga_error *error);

/* compiler_log.c */
ga_status ga_read_diagnostics(const char *log, ga_build *build, ga_error *error);
void ga_read_resources(const char *log, ga_kernel *kernel);

/* ptx.c */
void ga_read_probe(const char *ptx, size_t index, ga_kernel *kernel);
int32_t ga_read_target(const char *ptx); /* its architecture, or 0 */
void ga_remove_probes(char *ptx);

/* program.c: `spec` is of this release. */
ga_status ga_program_build(ga_link *link, const ga_kernel_spec *spec, const ga_observer *observer,
                           ga_program **program, ga_error *error);
/* Completes a prepared build from what the compiler gave, whose PTX loses its probes. */
ga_status ga_program_digest(const ga_compilation *compilation, const char *wanted, ga_build *build,
                            ga_error *error);

#endif
