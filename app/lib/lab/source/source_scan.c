/* Walks the declarations of a source at namespace level, without expanding any macro. */
#include "core/array.h"
#include "lab/source/cuda_tokens.h"
#include "lab/source/program.h"

#include <string.h>

typedef ga_cuda_token token;

/* The prelude has what kernels need of these; the rest is for host code. */
static const char standard_headers[] =
    "stdio.h cstdio stdlib.h cstdlib math.h cmath stdint.h cstdint stddef.h cstddef assert.h "
    "cassert float.h cfloat limits.h climits string.h cstring time.h ctime stdbool.h inttypes.h "
    "unistd.h sys/time.h iostream iomanip fstream sstream string vector algorithm numeric chrono "
    "random memory stdexcept functional utility cuda.h cuda_runtime.h cuda_runtime_api.h "
    "device_launch_parameters.h device_functions.h cuda_profiler_api.h cublas_v2.h curand.h "
    "helper_cuda.h helper_functions.h mex.h thrust/host_vector.h thrust/device_vector.h";
static const char type_words[] = "void bool char short int long signed unsigned float double const "
                                 "volatile __restrict__ __restrict size_t";

/* What stands before a body or a semicolon. */
typedef struct head {
    token first, name, opening; /* the last two of a function; else NULL */
    token template_opening;     /* its "<"; else NULL */
    token variable;             /* the last name before a [, = or ; */
    bool is_kernel, is_for_device, is_in_device_memory, is_no_function;
} head;

/* One walk over one file. */
typedef struct scan {
    ga_build *build;
    size_t file;
    const char *text;
    bool takes_all_kernels;
    ga_error *error;
} scan;

static void blank(const char *begin, const char *end)
{
    for (char *at = (char *)begin; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

static void blank_standard_header(token directive)
{
    const token word = ga_cuda_token_at(directive.begin + 1);
    const char *opening = ga_cuda_token_after(word).begin;
    if (!ga_cuda_token_is(word, "include") || (*opening != '<' && *opening != '"'))
        return;
    const token name = {opening + 1, opening + 1 + strcspn(opening + 1, ">\"\n")};
    if (ga_cuda_token_is_among(name, standard_headers))
        blank(directive.begin, directive.end);
}

/* The comma or bracket that ends a parameter. `*stop` is where its default argument starts. */
static token end_of_parameter(token t, token *name, const char **stop)
{
    bool is_first = true;
    for (*stop = NULL; *t.begin && *t.begin != ',' && *t.begin != ')'; t = ga_cuda_token_after(t)) {
        const token next = ga_cuda_token_after(t);
        if (*t.begin == '=' && !*stop)
            *stop = t.begin;
        else if (!*stop && *t.begin == '(' && *next.begin == '*')
            *name = ga_cuda_token_after(next);
        else if (!*stop && !is_first && ga_cuda_token_is_name(t) && strchr(",)=[", *next.begin) &&
                 !ga_cuda_token_is_among(t, type_words))
            *name = t;
        is_first &= ga_cuda_token_is_among(t, "const volatile");
        if (strchr(*stop ? "([{" : "([{<", *t.begin))
            t = ga_cuda_token_closing(t);
    }
    *stop = *stop ? *stop : t.begin;
    return t;
}

void ga_append_parameters(const char *opening, char *text, size_t size)
{
    for (token t = {opening, opening + 1}; *t.begin && *t.begin != ')';) {
        const char *begin = t.end;
        const char *stop = NULL;
        ga_append(text, size, "%s", t.begin == opening ? "" : ", ");
        t = end_of_parameter(ga_cuda_token_after(t), &(token){0}, &stop);
        ga_cuda_tokens_append(begin, stop, text, size);
    }
}

static void read_parameters(token t, ga_kernel *kernel)
{
    for (int i = 0; i < GA_MAX_PARAMETERS; i++) {
        kernel->parameter_list[i] = &kernel->parameters[i];
        GA_APPEND(kernel->parameters[i].name, "#%d", i + 1);
    }
    for (int i = 0; *t.begin && *t.begin != ')' && i < GA_MAX_PARAMETERS; i++) {
        ga_parameter *parameter = &kernel->parameters[i];
        const char *begin = t.end;
        const char *stop = NULL;
        token name = {0};
        t = end_of_parameter(ga_cuda_token_after(t), &name, &stop);
        ga_cuda_tokens_append(begin, stop, parameter->declaration, sizeof parameter->declaration);
        if (name.begin && ga_cuda_token_is_name(name))
            GA_PRINT(parameter->name, "%.*s", (int)(name.end - name.begin), name.begin);
    }
}

static void write_template_names(token opening, ga_kernel *kernel)
{
    const char *end = ga_cuda_token_closing(opening).begin;
    bool has_default = false;
    for (token t = opening; t.begin < end; t = ga_cuda_token_after(t)) {
        const token next = ga_cuda_token_after(t);
        if (!has_default && (next.begin == end || strchr(",=", *next.begin)))
            GA_APPEND(kernel->template_names, "%.*s%s ", (int)(t.end - t.begin), t.begin,
                      *next.begin == '=' ? "=" : "");
        has_default = *next.begin == '=' || (has_default && *t.begin != ',');
    }
}

static void write_example(token opening, ga_kernel *kernel)
{
    const char *end = ga_cuda_token_closing(opening).begin;
    for (token t = opening; t.begin < end; t = ga_cuda_token_after(t)) {
        const token next = ga_cuda_token_after(t);
        if (t.begin == opening.begin || *t.begin == ',')
            GA_APPEND(kernel->example, "%s%s", kernel->example[0] ? ", " : "",
                      ga_cuda_token_is_among(next, "typename class") ? "float"
                      : ga_cuda_token_is(next, "bool")               ? "true"
                                                                     : "32");
    }
}

static ga_status add_function(const scan *s, const head *h, token closing)
{
    ga_program *program = &s->build->program;
    ga_error *error = s->error;
    const char *text = s->text;
    if (program->function_count == GA_MAX_FUNCTIONS)
        return ga_fail(error, GA_BAD_INPUT, "A source can have at most %d kernels.",
                       GA_MAX_FUNCTIONS);
    ga_kernel *kernel = ga_list_add(&program->functions, &program->function_count, sizeof *kernel);
    if (!kernel)
        return ga_fail_memory(error, sizeof *kernel);
    ga_function *function = &kernel->function;
    GA_APPEND(function->name, "%.*s", (int)(h->name.end - h->name.begin), h->name.begin);
    GA_APPEND(function->signature, "%s(", function->name);
    ga_append_parameters(h->opening.begin, function->signature, sizeof function->signature);
    GA_APPEND(function->signature, ")");
    function->line = 1;
    for (const char *at = text; at < h->name.begin; at++)
        function->line += *at == '\n';
    function->parameters = kernel->parameter_list;
    read_parameters(h->opening, kernel);
    kernel->is_template = h->template_opening.begin != NULL;
    function->is_launcher = !h->is_kernel;
    if (kernel->is_template) {
        write_example(h->template_opening, kernel);
        write_template_names(h->template_opening, kernel);
    }
    kernel->parameters_at = (size_t)(h->opening.begin - text);
    kernel->probe = (ga_probe_place){.file = s->file, .offset = (size_t)(closing.end - text)};
    return GA_OK;
}

static bool is_reserved(token word)
{
    return strncmp(word.begin, "__", 2) == 0 || ga_cuda_token_is_among(word, "alignas decltype");
}

/* Macros such as HOST_DEVICE, which may hide a qualifier, are written in capitals. */
static bool may_qualify(token word)
{
    const size_t length = (size_t)(word.end - word.begin);
    return length > 1 && strspn(word.begin, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == length;
}

/* Returns the brace or semicolon that ends the head. */
static token read_head(token t, head *h)
{
    *h = (head){.first = t};
    for (token last = t; *t.begin && !strchr("{};", *t.begin); t = ga_cuda_token_after(t)) {
        h->is_kernel |= ga_cuda_token_is(t, "__global__");
        h->is_for_device |= ga_cuda_token_is_among(t, "__device__ constexpr") || may_qualify(t);
        h->is_in_device_memory |= ga_cuda_token_is_among(t, "__device__ __constant__");
        h->is_no_function |= !h->name.begin && *t.begin == '=';
        if (ga_cuda_token_is(last, "template") && *t.begin == '<') {
            h->template_opening = t;
            t = ga_cuda_token_closing(t);
        } else if (*t.begin == '(') {
            if (!h->name.begin && ga_cuda_token_is_name(last) && !is_reserved(last) &&
                last.begin != h->first.begin) {
                h->name = last;
                h->opening = t;
            }
            t = ga_cuda_token_closing(t);
        }
        if (!h->variable.begin && strchr("[=;,", *ga_cuda_token_after(t).begin))
            h->variable = t;
        last = t;
    }
    return t;
}

static bool opens_a_scope(const head *h)
{
    const token second = ga_cuda_token_after(h->first);
    return ga_cuda_token_is(h->first, "namespace") || ga_cuda_token_is(second, "namespace") ||
           (*second.begin == '"' && *ga_cuda_token_after(second).begin == '{');
}

static bool is_wanted(const scan *s, token name)
{
    const char *wanted = s->build->wanted;
    const size_t length = strcspn(wanted, "<( ");
    return length == (size_t)(name.end - name.begin) && strncmp(wanted, name.begin, length) == 0;
}

static void add_variable(const scan *s, const head *h, token end)
{
    ga_build *build = s->build;
    char words[512] = "";
    ga_cuda_tokens_append(h->first.begin, end.begin, words, sizeof words);
    if (build->variable_count == GA_MAX_VARIABLES || !h->variable.begin ||
        !ga_cuda_token_is_name(h->variable) || h->template_opening.begin)
        return;
    for (token t = ga_cuda_token_at(words); *t.begin; t = ga_cuda_token_after(t))
        if (ga_cuda_token_is_among(t, "const constexpr __shared__ __managed__ typedef"))
            return;
    /* Without separate compilation, an extern declaration defines the variable. */
    if (ga_text_mentions(words, "extern") && strstr(words, "[]"))
        return;
    for (size_t i = 0; i < build->variable_count; i++)
        if (ga_cuda_token_is(h->variable, build->variables[i].parameter.name))
            return;
    ga_device_variable *variable = &build->variables[build->variable_count++];
    ga_parameter *parameter = &variable->parameter;
    GA_PRINT(parameter->name, "%.*s", (int)(h->variable.end - h->variable.begin),
             h->variable.begin);
    GA_PRINT(parameter->declaration, "%.*s", (int)strcspn(words, "="), words);
    parameter->is_variable = true;
    variable->is_needed = !h->is_no_function && strstr(words, "__constant__");
    variable->probe = (ga_probe_place){.file = s->file, .offset = (size_t)(end.end - s->text)};
}

static bool is_host_function(const head *h, token end)
{
    return *end.begin == '}' && h->name.begin && !h->is_no_function && !h->is_kernel &&
           !h->is_in_device_memory;
}

static ga_status take_device_code(const scan *s, const head *h, token end)
{
    if (*end.begin == ';' && h->is_in_device_memory && (!h->name.begin || h->is_no_function))
        add_variable(s, h, end);
    const bool is_kernel = *end.begin == '}' && h->is_kernel && h->name.begin && !h->is_no_function;
    return is_kernel && (s->takes_all_kernels || is_wanted(s, h->name)) ? add_function(s, h, end)
                                                                        : GA_OK;
}

static ga_status take_launcher(const scan *s, const head *h, token end)
{
    if (!is_host_function(h, end))
        return GA_OK;
    s->build->program.has_main |= ga_cuda_token_is(h->name, "main");
    if (s->file == 0 && !h->is_for_device)
        GA_APPEND(s->build->host_functions, "%s%.*s", s->build->host_functions[0] ? ", " : "",
                  (int)(h->name.end - h->name.begin), h->name.begin);
    const bool is_launcher =
        is_wanted(s, h->name) || ga_cuda_token_is_among(h->name, "solve solution");
    return is_launcher && !s->build->files[s->file]->is_linked ? add_function(s, h, end) : GA_OK;
}

/* Its preprocessor lines stay, since an #if may reach beyond it. */
static ga_status leave_out_host_code(const scan *s, const head *h, token end)
{
    char *copy = s->build->files[s->file]->for_nvrtc;
    if ((is_host_function(h, end) && !h->is_for_device) ||
        ga_cuda_token_is_among(h->first, "PYBIND11_MODULE TORCH_LIBRARY TORCH_LIBRARY_IMPL"))
        for (token t = h->first; t.begin < end.end; t = ga_cuda_token_after(t))
            if (*t.begin != '#')
                blank(copy + (t.begin - s->text), copy + (t.end - s->text));
    return GA_OK;
}

/* Calls `take` with each head, and the } or ; that ends its declaration. */
static ga_status walk(scan *s, size_t file, ga_status (*take)(const scan *, const head *, token))
{
    s->file = file;
    s->text = s->build->files[file]->text;
    for (token t = ga_cuda_token_at(s->text); *t.begin; t = ga_cuda_token_after(t)) {
        head h;
        if (*t.begin == '#')
            continue;
        t = read_head(t, &h);
        if (*t.begin == '}' || (*t.begin == '{' && opens_a_scope(&h)))
            continue;
        if (*t.begin == '{')
            t = ga_cuda_token_closing(t);
        if (h.is_no_function && *t.begin == '}' && *ga_cuda_token_after(t).begin == ';')
            t = ga_cuda_token_after(t);
        if (*t.begin)
            GA_TRY(take(s, &h, t));
    }
    return GA_OK;
}

/* A header's kernels count if the source has none of its own. Launchers come last, so that they
 * leave the kernels' numbers alone. */
ga_status ga_source_scan(ga_build *build, ga_error *error)
{
    scan s = {.build = build, .takes_all_kernels = true, .error = error};
    for (size_t i = 0; i < build->file_count; i++) {
        ga_source_file *file = build->files[i];
        if (!(file->for_nvrtc = strdup(file->text)))
            return ga_fail_memory(error, strlen(file->text));
        for (token t = ga_cuda_token_at(file->for_nvrtc); *t.begin; t = ga_cuda_token_after(t))
            if (*t.begin == '#')
                blank_standard_header(t);
        GA_TRY(walk(&s, i, leave_out_host_code));
        if (!file->is_linked)
            GA_TRY(walk(&s, i, take_device_code));
        s.takes_all_kernels &= i > 0 || build->program.function_count == 0;
    }
    for (size_t i = 0; i < build->file_count; i++)
        GA_TRY(walk(&s, i, take_launcher));
    return GA_OK;
}
