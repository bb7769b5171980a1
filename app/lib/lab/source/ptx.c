/* What the PTX says about a kernel. Its probe has become two lines, whose names may be mangled:
 *
 *   .global .align 8 .u64 __ga_entry_0_ = _Z3addPfi;
 *   .global .align 1 .b8 __ga_types_0_[7] = {3, 131, 5, 4, 4, 4, 4}; */
#include "core/dtype.h"
#include "core/format.h"
#include "lab/plan/occupancy.h"
#include "lab/source/program.h"

#include <stdlib.h>
#include <string.h>

enum { IS_CONST = 64, IS_POINTER = 128 };

static const char *value_of(const char *ptx, const char *variable, size_t index)
{
    const char *at = strstr(ptx, ga_text("__ga_%s_%zu_", variable, index));
    at = at ? strpbrk(at, "=\n") : NULL;
    return at && *at == '=' ? at + strspn(at, "= ") : NULL;
}

/* Reads the next of a list of numbers. */
static int take_number(const char **at)
{
    char *end = NULL;
    const long number = strtol(*at + strspn(*at, "{, "), &end, 10);
    *at = end;
    return (int)ga_max(0, ga_min(number, INT16_MAX));
}

/* Returns how many there are, or -1. */
static int read_types(const char *at, int most, ga_parameter *parameters, ga_parameter_type *types)
{
    const int count = take_number(&at) - 1;
    if (count < 0 || count > most)
        return -1;
    for (int i = 0; i < count; i++) {
        const int code = take_number(&at);
        types[i].kind = (ga_type_kind)(code % IS_CONST);
        parameters[i].is_const = code & IS_CONST;
        parameters[i].is_pointer = code & IS_POINTER;
    }
    for (int i = 0; i < count; i++)
        types[i].size = take_number(&at);
    for (int i = 0; i < count; i++) {
        types[i].part_size = take_number(&at);
        parameters[i].dtype = ga_dtype_of_type(types[i]);
    }
    return count;
}

int32_t ga_read_target(const char *ptx)
{
    static const char directive[] = "\n.target sm_";
    const char *at = strstr(ptx, directive);
    if (!at)
        return 0;
    at += strlen(directive);
    return take_number(&at);
}

/* NULL if it is not there. */
static const char *find_body(const char *ptx, const ga_kernel *kernel, size_t *size)
{
    char heading[GA_SYMBOL_SIZE + 16];
    GA_PRINT(heading, ".entry %s(", kernel->symbol);
    const char *begin = strstr(ptx, heading);
    const char *end = begin ? strstr(begin, "\n}\n\n") : NULL;
    *size = end ? (size_t)(end - begin) : begin ? strlen(begin) : 0;
    return begin;
}

static void read_body(const char *ptx, ga_kernel *kernel)
{
    size_t size = 0;
    const char *begin = find_body(ptx, kernel, &size);
    ga_function *function = &kernel->function;
    function->max_threads = GA_MAX_BLOCK_THREADS;
    if (!begin)
        return;
    kernel->is_three_dimensional = memmem(begin, size, "%ctaid.z", 8) != NULL;
    /* A barrier across the grid finds its memory there. */
    kernel->is_cooperative = memmem(begin, size, "%envreg", 7) && memmem(begin, size, "atom.", 5);
    function->is_two_dimensional = memmem(begin, size, "%ctaid.y", 8) != NULL;
    kernel->reads_block_size = memmem(begin, size, "%ntid.", 6) != NULL;
    const char *bound = memmem(begin, size, ".maxntid ", 9);
    if (!bound)
        return;
    bound += 9;
    int64_t threads = 1;
    for (int i = 0; i < 3; i++)
        threads *= ga_max(1, take_number(&bound));
    function->max_threads = (int32_t)ga_min(threads, GA_MAX_BLOCK_THREADS);
}

void ga_read_probe(const char *ptx, size_t index, ga_kernel *kernel)
{
    ga_function *function = &kernel->function;
    const char *symbol = function->is_launcher ? "__ga_call" : value_of(ptx, "entry", index);
    const char *types = value_of(ptx, "types", index);
    const int count = symbol && types
                          ? read_types(types, GA_MAX_PARAMETERS, kernel->parameters, kernel->types)
                          : -1;
    function->is_compiled = count >= 0;
    if (!function->is_compiled)
        return;
    function->parameter_count = (size_t)count;
    GA_PRINT(kernel->symbol, "%.*s", (int)strcspn(symbol, ";\n"), symbol);
    read_body(ptx, kernel);
}

static void read_variable(const char *ptx, size_t index, bool is_hosted,
                          ga_device_variable *variable)
{
    const char *holds = value_of(ptx, "holds", index);
    const char *bytes = value_of(ptx, "bytes", index);
    const char *place =
        is_hosted ? ga_text("__ga_place_%zu_", index) : value_of(ptx, "place", index);
    if (!holds || !bytes || !place ||
        read_types(holds, 1, &variable->parameter, &variable->type) != 1)
        return;
    const bool is_array = strchr(variable->parameter.declaration, '[');
    if (variable->parameter.is_pointer ? !is_array : !ga_type_is_number(variable->type))
        return;
    variable->bytes = strtoll(bytes, NULL, 10);
    place += strncmp(place, "generic(", 8) == 0 ? 8 : 0;
    GA_PRINT(variable->symbol, "%.*s", (int)strcspn(place, ");\n"), place);
}

void ga_read_variables(const char *ptx, ga_build *build, ga_kernel *kernel)
{
    ga_function *function = &kernel->function;
    size_t size = 0;
    const char *begin = find_body(ptx, kernel, &size);
    char *body = begin ? strndup(begin, size) : NULL;
    for (size_t i = 0; i < build->variable_count; i++) {
        ga_device_variable *variable = &build->variables[i];
        const size_t index = function->parameter_count;
        read_variable(ptx, i, function->is_launcher, variable);
        const bool is_read = ga_text_mentions(body, variable->symbol);
        if (!variable->symbol[0] || index == GA_MAX_PARAMETERS ||
            (body && !is_read && !strstr(body, "call.uni")))
            continue;
        variable->is_needed &= is_read;
        kernel->parameters[index] = variable->parameter;
        kernel->types[index] = variable->type;
        kernel->variables[index] = variable;
        function->parameter_count++;
    }
    free(body);
}

void ga_remove_probes(char *ptx)
{
    char *to = ptx;
    for (const char *line = ptx; *line;) {
        const size_t length = (size_t)(strchrnul(line, '\n') - line);
        const size_t size = length + (line[length] == '\n');
        if (!memmem(line, length, "__ga_", 5))
            to = (char *)memmove(to, line, size) + size;
        line += size;
    }
    *to = '\0';
}
