/* gpuarith([COMMAND,] EXPRESSION, MATRIX..., NAME, VALUE...) */
#include "mex/call.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct command {
    const char *word;
    ga_command bit;
    int most_outputs;
    const char *usage;
} command;

static const command plain = {NULL, GA_COMMAND_RUN, 2, "[C, info] = gpuarith('A + B', A, B)"};
static const command commands[] = {
    {"compare", GA_COMMAND_COMPARE, 3, "[report, C1, C2] = gpuarith('compare', 'A + B', A, B)"},
    {"judge", GA_COMMAND_JUDGE, 2, "[report, C] = gpuarith('judge', 'A + B', A, B, 'result', R)"},
    {"devices", GA_COMMAND_DEVICES, 2, "[list, reason] = gpuarith('devices')"},
};

/* The class's name is asked for last, since Octave 7 leaks that of a complex or a cell array. */
static bool is_string(const mxArray *array)
{
    return !mxIsChar(array) && !mxIsNumeric(array) && !mxIsCell(array) &&
           mxIsClass(array, "string");
}

const mxArray *without_strings(const mxArray *array)
{
    if (!is_string(array))
        return array;
    /* A string object is opaque to C. */
    mxArray *strings = (mxArray *)array;
    mxArray *cells = NULL;
    mexCallMATLAB(1, &cells, 1, &strings, "cellstr");
    return cells;
}

const char *text_of(const mxArray *array, char *text, size_t size)
{
    if (!array) /* a cell that was never set */
        return NULL;
    const mxArray *cells = without_strings(array);
    if (cells != array && mxGetNumberOfElements(cells) == 1)
        array = mxGetCell(cells, 0);
    if (!mxIsChar(array) || mxGetM(array) > 1 || mxGetNumberOfDimensions(array) > 2)
        return NULL;
    const size_t length = mxGetNumberOfElements(array);
    text[0] = '\0';
    const bool is_read = length == 0 || mxGetString(array, text, (mwSize)size) == 0;
    return is_read && strlen(text) >= length ? text : NULL; /* else it has a NUL inside */
}

static const command *find_command(const char *word)
{
    for (size_t i = 0; word && i < COUNT(commands); i++)
        if (strcasecmp(word, commands[i].word) == 0)
            return &commands[i];
    return &plain;
}

static void read_matrix(const mxArray *array, int position, request *r)
{
    if (r->matrix_count == MOST_MATRICES)
        mexErrMsgIdAndTxt("gpuarith:inputCount", "There can be %d matrices at most, A to Z.",
                          MOST_MATRICES);
    char name[GA_TEXT_SIZE];
    (void)snprintf(name, sizeof name, "%c (argument %d)", (int)('A' + r->matrix_count), position);
    r->matrices[r->matrix_count++] = columns_of(array, name);
}

static void read_job(const command *c, int count, const mxArray *arguments[], request *r)
{
    int at = c->word ? 1 : 0;
    if (at == count)
        mexErrMsgIdAndTxt("gpuarith:inputCount", "An expression is needed, as in %s.", c->usage);
    r->asked->job->expression = text_of(arguments[at++], r->expression, sizeof r->expression);
    if (!r->asked->job->expression)
        mexErrMsgIdAndTxt(
            "gpuarith:type",
            "Argument %d must be an expression in quotes, of at most 64 KiB, as in %s.", at,
            c->usage);
    for (; at < count && !mxIsChar(arguments[at]) && !is_string(arguments[at]); at++)
        read_matrix(arguments[at], at + 1, r);
    for (char name[WORD_SIZE]; at < count; at += 2)
        read_option(text_of(arguments[at], name, sizeof name), at + 1,
                    at + 1 < count ? arguments[at + 1] : NULL, r);
    if (c->bit == GA_COMMAND_JUDGE && !r->given.cells)
        mexErrMsgIdAndTxt("gpuarith:inputCount", "The result to judge is needed, as in %s.",
                          c->usage);
}

void read_request(int output_count, int count, const mxArray *arguments[], ga_request **asked,
                  request *r)
{
    char word[WORD_SIZE];
    const command *c = find_command(count > 0 ? text_of(arguments[0], word, sizeof word) : NULL);
    ga_error error;
    if (ga_request_create(c->bit, asked, &error) != GA_OK)
        mexErrMsgIdAndTxt("gpuarith:noMemory", "%s", error.message);
    *r = (request){.asked = *asked};
    if (output_count > c->most_outputs)
        mexErrMsgIdAndTxt("gpuarith:outputCount", "There are %d outputs at most, as in %s.",
                          c->most_outputs, c->usage);
    if (c->bit != GA_COMMAND_DEVICES)
        read_job(c, count, arguments, r);
    else if (count > 1)
        mexErrMsgIdAndTxt("gpuarith:inputCount", "Nothing may follow 'devices', as in %s.",
                          c->usage);
}
