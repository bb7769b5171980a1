/* The inside of a ga_program. Its source and its own headers are scanned for kernels, launchers and
 * variables, and a probe is put behind each, on the same line. The compiler's output for a probe
 * gives the symbol and the true types. */
#ifndef GA_LAB_PROGRAM_H
#define GA_LAB_PROGRAM_H

#include "core/error.h"
#include "devices/link.h"
#include "gpuarith.h"

enum { GA_MAX_FUNCTIONS = 256, GA_MAX_VARIABLES = 32, GA_MAX_DIAGNOSTICS = 100 };

/* As probes.cuh numbers them. */
typedef enum ga_type_kind {
    GA_TYPE_OTHER = 1,
    GA_TYPE_VOID,
    GA_TYPE_FLOATING,
    GA_TYPE_BOOL,
    GA_TYPE_SIGNED,
    GA_TYPE_UNSIGNED,
    GA_TYPE_BFLOAT16,
    GA_TYPE_STREAM
} ga_type_kind;

/* Of a number, or of what a pointer points to. The kind is that of a part, such as a float4's x. */
typedef struct ga_parameter_type {
    ga_type_kind kind;
    int size, part_size;
} ga_parameter_type;

typedef struct ga_source_file {
    char path[1024];
    char *text;      /* with the defines' values in it */
    char *for_nvrtc; /* the same, with blanks for host code and standard headers */
    bool is_linked;  /* a further source, and no header */
} ga_source_file;

/* Where a probe stands: past a "}" or a ";", and then in the text that is compiled. */
typedef struct ga_probe_place {
    size_t file, offset;
    int32_t line, column, length;
} ga_probe_place;

typedef struct ga_device_variable {
    ga_parameter parameter;
    ga_parameter_type type;
    char symbol[GA_SYMBOL_SIZE / 4]; /* empty unless it is compiled */
    int64_t bytes;
    bool is_needed; /* a __constant__ with no value, which only host code would have set */
    ga_probe_place probe;
} ga_device_variable;

typedef struct ga_kernel {
    ga_function function; /* first, so that a ga_function leads here */
    ga_parameter *parameter_list[GA_MAX_PARAMETERS];
    ga_parameter parameters[GA_MAX_PARAMETERS];
    ga_parameter_type types[GA_MAX_PARAMETERS];
    const ga_device_variable *variables[GA_MAX_PARAMETERS]; /* NULL for a true parameter */
    char symbol[GA_SYMBOL_SIZE];
    bool is_template, reads_block_size, is_three_dimensional, is_cooperative;
    char template_names[512];   /* "T N= ": each before a blank, with = if it has a default */
    char example[GA_TEXT_SIZE]; /* of a template's arguments: "float, 32" */
    size_t parameters_at;       /* the offset of its "(" */
    ga_probe_place probe;
} ga_kernel;

/* A define of the spec's, or a constant of the source's. */
typedef struct ga_constant {
    char name[GA_NAME_SIZE], value[128];
    bool is_given;
    bool is_no_macro; /* the source declares that name, so a macro would break it */
} ga_constant;

typedef struct ga_build {
    ga_program program;        /* first, likewise */
    ga_user_source source;     /* as it is compiled */
    int32_t card_architecture; /* newer than the program's, if the toolkit does not know it */
    char file_name[128];
    ga_source_file **files; /* the source itself first */
    ga_constant **constants;
    char **needs;
    size_t file_count, constant_count, need_count, variable_count;
    ga_device_variable variables[GA_MAX_VARIABLES];
    char options[16 << 10]; /* the lines for folders, libraries and further sources */
    bool has_includes;
    bool has_unsent_files;     /* too large, or named by a macro; only the local worker has them */
    char wanted[512];          /* the kernel or the launcher, as in ga_kernel_spec's `function` */
    char set_up[512];          /* statements before the launcher's first call */
    const ga_kernel *launcher; /* that is to be called; else NULL */
    char host_functions[256];  /* names, separated by ", " */
} ga_build;

static inline ga_kernel *ga_kernel_of(const ga_function *function)
{
    return (ga_kernel *)function;
}

/* source_text.c */
/* Replaces what a web page or a word processor has put in place of blanks, quotes and minus signs.
 * Of Markdown, only the fenced code is left. No byte moves. */
void ga_source_tidy(char *text);
ga_status ga_take_defines(const ga_kernel_spec *spec, ga_build *build, ga_error *error);
/* A new text in which the source's macros and constants have the defines' values. It notes the
 * others as the build's constants. NULL without memory. */
char *ga_source_define(const char *text, ga_build *build);
ga_constant *ga_constant_named(const ga_build *build, const char *name, size_t length);
bool ga_is_block_name(const char *name);
bool ga_text_mentions(const char *text, const char *name); /* as a whole word; `text` may be NULL */

/* source_files.c: gives the build the source, its own headers, and the further sources. */
ga_status ga_collect_files(const ga_kernel_spec *spec, ga_build *build, ga_error *error);

/* source_macros.c: in the source itself, not in its headers. */
ga_status ga_expand_kernel_macros(ga_build *build, ga_error *error);

/* source_scan.c: lists the kernels, the launchers and the variables, and fills in `for_nvrtc`. */
ga_status ga_source_scan(ga_build *build, ga_error *error);
/* Appends a kernel's parameters as they are declared, without default arguments. */
void ga_append_parameters(const char *opening, char *text, size_t size);

/* source_probes.c: makes what is sent to that kind of build. */
ga_status ga_source_compose(ga_build *build, ga_build_kind kind, ga_error *error);

/* compiler_log.c */
ga_status ga_read_diagnostics(const char *log, ga_build *build, ga_error *error);
void ga_read_resources(const char *log, ga_kernel *kernel);

/* ptx.c */
void ga_read_probe(const char *ptx, size_t index, ga_kernel *kernel);
/* Lists those that it may use after its parameters. */
void ga_read_variables(const char *ptx, ga_build *build, ga_kernel *kernel);
int32_t ga_read_target(const char *ptx); /* its architecture, or 0 */
void ga_remove_probes(char *ptx);

/* types.c */
ga_dtype ga_dtype_of_type(ga_parameter_type type); /* GA_DTYPE_AUTO if there is none */
bool ga_type_holds(ga_parameter_type type, ga_dtype dtype);
bool ga_type_is_number(ga_parameter_type type);
bool ga_type_is_whole(ga_parameter_type type); /* an integer, and no bool */
/* False if the type cannot hold it. `text` gets the value that it has then. */
bool ga_type_encode(ga_parameter_type type, double value, int64_t *bits, char text[GA_TEXT_SIZE]);

/* compiling.c: `spec` is of this release. */
ga_status ga_program_build(ga_link *link, const ga_kernel_spec *spec, const ga_observer *observer,
                           ga_program **program, ga_error *error);

/* program.c: all that comes before compiling. It leaves a `problem` if there is nothing to compile.
 */
ga_status ga_program_prepare(const ga_kernel_spec *spec, ga_build *build, ga_error *error);
/* Completes a composed build from what the compiler gave, whose PTX loses its probes. */
ga_status ga_program_digest(const ga_compilation *compilation, ga_build *build, ga_error *error);

static inline bool ga_is_given(const char *text)
{
    while (text && (*text == ' ' || *text == '\t'))
        text++;
    return text && *text;
}

#endif
