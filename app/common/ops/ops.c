#include "ops/ops.h"

#include "core/error.h"

#include <string.h>

static const char *const op_names[GA_OP_COUNT] = {
    "load",   "constant", "cast", "negate", "abs",   "sqrt",    "exp",    "log",      "sin",
    "cos",    "tan",      "tanh", "real",   "imag",  "conj",    "add",    "subtract", "multiply",
    "divide", "power",    "min",  "max",    "scale", "unscale", "complex"};

static const char *const variant_names[GA_VARIANT_COUNT] = {
    "auto",  "naive",    "simd",   "openblas", "lapack", "fftw",  "vector",  "fused",
    "tiled", "register", "cublas", "tf32",     "split",  "cufft", "cusolver"};

const char *ga_op_name(ga_op op)
{
    return op_names[op];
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
