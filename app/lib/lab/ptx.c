/* What the PTX says about a kernel. Its probe has become two lines, whose names may be mangled:
 *
 *   .global .align 8 .u64 __ga_entry_0_ = _Z3addPfi;
 *   .global .align 1 .b8 __ga_types_0_[5] = {3, 131, 5, 4, 4}; */
#include "core/dtype.h"
#include "core/format.h"
#include "lab/occupancy.h"
#include "lab/program.h"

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

static bool read_types(const char *at, ga_kernel *kernel)
{
    const int count = take_number(&at) - 1;
    if (count < 0 || count > GA_MAX_PARAMETERS)
        return false;
    kernel->function.parameter_count = (size_t)count;
    for (int i = 0; i < count; i++) {
        const int code = take_number(&at);
        kernel->types[i].kind = (ga_type_kind)(code % IS_CONST);
        kernel->types[i].is_const = code & IS_CONST;
        kernel->parameters[i].is_pointer = code & IS_POINTER;
    }
    for (int i = 0; i < count; i++)
        kernel->types[i].size = take_number(&at);
    return true;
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

static void read_body(const char *ptx, ga_kernel *kernel)
{
    char heading[GA_SYMBOL_SIZE + 16];
    GA_PRINT(heading, ".entry %s(", kernel->symbol);
    const char *begin = strstr(ptx, heading);
    const char *end = begin ? strstr(begin, "\n}\n\n") : NULL;
    ga_function *function = &kernel->function;
    function->max_threads = GA_MAX_BLOCK_THREADS;
    if (!begin)
        return;
    const size_t size = end ? (size_t)(end - begin) : strlen(begin);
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
    const char *symbol = value_of(ptx, "entry", index);
    const char *types = value_of(ptx, "types", index);
    kernel->function.is_compiled = symbol && types && read_types(types, kernel);
    if (!kernel->function.is_compiled)
        return;
    GA_APPEND(kernel->symbol, "%.*s", (int)strcspn(symbol, ";\n"), symbol);
    read_body(ptx, kernel);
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
