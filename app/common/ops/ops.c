#include "ops/ops.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

#define OP(id, name, title, arguments, signature, flags, real, complex, whole, cuda)               \
    [GA_OP_##id] = {name, arguments, GA_##signature, flags, #real, cuda},
const ga_op_info ga_ops[GA_OP_COUNT] = {[GA_OP_LOAD] = {.name = "load"},
                                        [GA_OP_CONSTANT] = {.name = "constant"},
                                        [GA_OP_REDUCE] = {.name = "reduce", .arguments = 1},
                                        [GA_OP_STORE] = {.name = "store"},
                                        [GA_OP_CAST] = {.name = "cast", .arguments = 1},
                                        GA_OP_ROWS(OP)};

#define REDUCTION(id, kind, merge, result, start, ...)                                             \
    [GA_REDUCE_##id] = {kind, GA_REDUCE_##merge, GA_##result, start},
const ga_reduction_info ga_reductions[GA_REDUCTION_COUNT] = {GA_REDUCTION_ROWS(REDUCTION)};

#define VARIANT(id, name) [GA_##id] = (name),
static const char *const variant_names[GA_VARIANT_COUNT] = {GA_VARIANT_ROWS(VARIANT)};

bool ga_op_takes(ga_op op, ga_dtype dtype)
{
    const ga_dtype_info *type = ga_type(dtype);
    return ga_op_has(op, type->is_integer   ? GA_ON_WHOLE
                         : type->is_complex ? GA_ON_COMPLEX
                                            : GA_ON_REAL);
}

ga_domain ga_op_domain(ga_op op)
{
    if (op == GA_OP_SQRT || op == GA_OP_LOG || op == GA_OP_LOG2 || op == GA_OP_LOG10)
        return (ga_domain){0, INFINITY};
    if (op == GA_OP_ASIN || op == GA_OP_ACOS || op == GA_OP_ATANH)
        return (ga_domain){-1, 1};
    return (ga_domain){op == GA_OP_LOG1P ? -1 : op == GA_OP_ACOSH ? 1 : -INFINITY, INFINITY};
}

const char *ga_variant_name(ga_variant variant)
{
    return variant_names[variant];
}

ga_variant ga_variant_find(const char *name)
{
    int variant = 0;
    while (variant < GA_VARIANT_COUNT && strcmp(name, variant_names[variant]) != 0)
        variant++;
    return (ga_variant)variant;
}

void ga_variant_list(ga_variant_set set, const char *separator, char *text, size_t size)
{
    text[0] = '\0';
    for (int variant = 0; variant < GA_VARIANT_COUNT; variant++)
        if (set & GA_VARIANT_BIT(variant))
            ga_append(text, size, "%s%s", text[0] ? separator : "", variant_names[variant]);
}
