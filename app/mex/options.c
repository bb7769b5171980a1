/* The name-value pairs, and how each reads its value. */
#include "mex/call.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MOST_EXACT 0x1p53

static bool is_real(const mxArray *value, size_t count)
{
    return mxIsNumeric(value) && !mxIsComplex(value) && !mxIsSparse(value) &&
           mxGetNumberOfElements(value) == count;
}

static bool is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == floor(number);
}

/* NaN for anything but one real number. */
static double number_of(const mxArray *value)
{
    return is_real(value, 1) ? mxGetScalar(value) : NAN;
}

static bool set_device(request *r, const mxArray *value)
{
    r->run.device = text_of(value, r->device, sizeof r->device);
    return r->run.device;
}

static bool set_devices(request *r, const mxArray *value)
{
    const mxArray *pair = without_strings(value);
    return mxIsCell(pair) && mxGetNumberOfElements(pair) == 2 &&
           text_of(mxGetCell(pair, 0), r->first_device, sizeof r->first_device) &&
           set_device(r, mxGetCell(pair, 1));
}

static bool set_variant(request *r, const mxArray *value)
{
    r->run.variant = text_of(value, r->variant, sizeof r->variant);
    return r->run.variant;
}

static bool set_dtype(request *r, const mxArray *value)
{
    char name[WORD_SIZE];
    return text_of(value, name, sizeof name) && ga_dtype_parse(name, &r->job.dtype, NULL) == GA_OK;
}

static bool set_seed(request *r, const mxArray *value)
{
    const double seed = number_of(value);
    if (!is_whole(seed, 0, MOST_EXACT - 1))
        return false;
    r->job.seed = (uint64_t)seed;
    return true;
}

static bool set_measure(request *r, const mxArray *value)
{
    r->run.measure_ms = number_of(value);
    return r->run.measure_ms >= 0 && r->run.measure_ms <= INT32_MAX;
}

static bool set_memory(request *r, const mxArray *value)
{
    const double bytes = number_of(value);
    if (!is_whole(bytes, 1, MOST_EXACT))
        return false;
    r->run.memory = (int64_t)bytes;
    return true;
}

static bool set_block(request *r, const mxArray *value)
{
    if (!is_real(value, 2) || !mxIsDouble(value))
        return false;
    const double *threads = mxGetData(value);
    if (!is_whole(threads[0], 1, INT32_MAX) || !is_whole(threads[1], 1, INT32_MAX))
        return false;
    r->run.block_x = (int32_t)threads[0];
    r->run.block_y = (int32_t)threads[1];
    return true;
}

static bool set_check(request *r, const mxArray *value)
{
    static const char *const names[] = {"auto", "full", "sample"};
    char name[WORD_SIZE];
    if (!text_of(value, name, sizeof name))
        return false;
    for (r->job.check = GA_CHECK_AUTO; r->job.check <= GA_CHECK_SAMPLE; r->job.check++)
        if (strcasecmp(name, names[r->job.check]) == 0)
            return true;
    return false;
}

static bool set_requirement(request *r, const mxArray *value)
{
    char name[WORD_SIZE];
    return text_of(value, name, sizeof name) && ga_requirement_parse(name, &r->requirement);
}

static bool set_result(request *r, const mxArray *value)
{
    r->given = columns_of(value, "The result to judge");
    return true;
}

typedef struct option {
    const char *name;
    unsigned commands;
    bool (*set)(request *r, const mxArray *value);
    const char *wanted;
} option;

static const option options[] = {
    {"device", RUN | COMPARE, set_device, "a device, such as 'cpu' or 'cuda:0'"},
    {"devices", COMPARE, set_devices, "two devices, such as {'cpu', 'cuda:0'}"},
    {"variant", RUN | COMPARE, set_variant, "a variant, such as 'naive'"},
    {"dtype", RUN | COMPARE | JUDGE, set_dtype,
     "'single', 'double', 'int32', 'complex64' or 'complex128'"},
    {"seed", RUN | COMPARE | JUDGE, set_seed, "a whole number from 0 to below 2^53"},
    {"measure", RUN | COMPARE, set_measure, "a number of milliseconds"},
    {"memory", RUN | COMPARE, set_memory, "a whole number of bytes, such as 2^30"},
    {"block", RUN | COMPARE, set_block, "threads in x and y, such as [32 8]"},
    {"check", COMPARE | JUDGE, set_check, "'auto', 'full' or 'sample'"},
    {"require", COMPARE | JUDGE, set_requirement, "'identical', 'rounding' or 'imprecise'"},
    {"result", JUDGE, set_result, "a matrix"},
};

static void refuse_name(const char *name, int position, command_bit command)
{
    char known[256] = "";
    for (size_t i = 0; i < COUNT(options); i++) {
        const size_t used = strlen(known);
        if (options[i].commands & command)
            (void)snprintf(known + used, sizeof known - used, "%s'%s'", used > 0 ? ", " : "",
                           options[i].name);
    }
    if (name)
        mexErrMsgIdAndTxt("gpuarith:option",
                          "Argument %d, '%s', is neither a matrix nor an option of this call: %s.",
                          position, name, known);
    mexErrMsgIdAndTxt("gpuarith:option",
                      "Argument %d must be the name of an option: %s. Matrices come before those.",
                      position, known);
}

void read_option(const char *name, int position, const mxArray *value, request *r)
{
    for (size_t i = 0; name && i < COUNT(options); i++) {
        const option *o = &options[i];
        if (!(o->commands & r->command) || strcasecmp(name, o->name) != 0)
            continue;
        if (!value || !o->set(r, value))
            mexErrMsgIdAndTxt("gpuarith:option", "'%s' must be followed by %s.", o->name,
                              o->wanted);
        return;
    }
    refuse_name(name, position, r->command);
}
