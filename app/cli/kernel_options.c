#include "cli/cli.h"

#include <string.h>

// NOLINTBEGIN(readability-non-const-parameter): all setters have one signature
static bool set_expect(request *r, char *value)
{
    r->job.expression = value;
    return true;
}

static bool set_function(request *r, char *value)
{
    r->kernel.function = value;
    return true;
}

static bool set_grid(request *r, char *value)
{
    r->kernel.grid = value;
    return true;
}

static bool set_shared(request *r, char *value)
{
    r->kernel.shared = value;
    return true;
}

static bool set_argument(request *r, char *value)
{
    if (r->kernel.argument_count == MOST_LISTED)
        return false;
    r->arguments[r->kernel.argument_count++] = value;
    return strchr(value, '=') != NULL;
}

static bool set_lesson(request *r, char *value)
{
    r->lesson = find_lesson(value);
    return r->lesson != NULL;
}

static bool set_limit(request *r, char *value)
{
    uint64_t ms = 0;
    const bool is_valid = is_whole(value, INT32_MAX, &ms);
    r->kernel.limit_ms = (double)ms;
    return is_valid && ms > 0;
}

static bool set_architecture(request *r, char *value)
{
    uint64_t number = 0;
    const bool is_valid = is_whole(value + (strncmp(value, "sm_", 3) == 0 ? 3 : 0), 999, &number);
    r->kernel.architecture = (int32_t)number;
    return is_valid;
}

static bool set_zero(request *r, char *value)
{
    (void)value;
    r->kernel.zero_result = true;
    return true;
}

static bool set_fast_math(request *r, char *value)
{
    (void)value;
    r->kernel.fast_math = true;
    return true;
}

static bool set_stress(request *r, char *value)
{
    (void)value;
    r->stress = true;
    return true;
}

static bool set_try_blocks(request *r, char *value)
{
    (void)value;
    r->try_blocks = true;
    return true;
}

static bool set_compile_only(request *r, char *value)
{
    (void)value;
    r->compile_only = true;
    return true;
}

static bool set_ptx(request *r, char *value)
{
    (void)value;
    r->prints_ptx = r->compile_only = true;
    return true;
}
// NOLINTEND(readability-non-const-parameter)

const option kernel_options[] = {
    {"--expect", KERNEL, set_expect, "an expression, such as \"A + B\""},
    {"--function", KERNEL, set_function, "the name of a __global__ function"},
    {"--arg", KERNEL, set_argument, "NAME=VALUE, such as c=out or nx=cols"},
    {"--grid", KERNEL, set_grid, "blocks in x and y, such as 64x256"},
    {"--shared", KERNEL, set_shared, "a number of bytes, such as 1024 or 4*threads"},
    {"--limit", KERNEL, set_limit, "a whole number of milliseconds, at least 1"},
    {"--arch", KERNEL, set_architecture, "a compute capability, such as 86"},
    {"--lesson", KERNEL, set_lesson, "one of the names that gpuarith-cli lessons lists"},
    {"--zero", KERNEL, set_zero, NULL},
    {"--fast-math", KERNEL, set_fast_math, NULL},
    {"--stress", KERNEL, set_stress, NULL},
    {"--try-blocks", KERNEL, set_try_blocks, NULL},
    {"--compile-only", KERNEL, set_compile_only, NULL},
    {"--ptx", KERNEL, set_ptx, NULL},
    {NULL},
};
