/* Refusing names that mean nothing, and calls that cannot work, before the run. */
#include "script/compiler.h"
#include "script/natives.h"

#include <ctype.h>
#include <string.h>

/* Twice the letters to insert, delete, change or swap. Changing a letter's case costs one. */
static int distance(const char *a, const char *b)
{
    int rows[3][GA_NAME_SIZE + 2] = {0};
    const int width = (int)strlen(b);
    int i = 0;
    for (; i == 0 || a[i - 1]; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        for (int j = 0; j <= width; j++) {
            row[j] = 2 * (i + j);
            if (i == 0 || j == 0)
                continue;
            const int change = (a[i - 1] != b[j - 1]) + (tolower(a[i - 1]) != tolower(b[j - 1]));
            row[j] = (int)ga_min(above[j - 1] + change, ga_min(above[j], row[j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = (int)ga_min(row[j], rows[(i + 1) % 3][j - 2] + 2);
        }
    }
    return rows[(i - 1) % 3][width];
}

typedef struct search {
    const char *wanted;
    int distance;
    char nearest[GA_NAME_SIZE + 1];
} search;

static void consider(search *s, const char *name)
{
    const int own = name[0] ? distance(s->wanted, name) : s->distance;
    if (own < s->distance && own > 0) {
        s->distance = own;
        GA_PRINT(s->nearest, "%s", name);
    }
}

/* A name is near if fewer than half of its letters differ. A call that is more than one letter
 * from a function here is likelier one of MATLAB's many others. */
static search find_nearest(const ga_compiler *c, const ga_routine *routine, const ga_slot *slot)
{
    enum { ONE_LETTER = 3 }; /* and the case of another */
    const char *name = slot->name;
    const ga_script *script = c->script;
    search s = {name, (int)ga_max(2, (int64_t)strlen(name)), ""};
    char function[GA_NAME_SIZE];
    for (int32_t i = 0; i < routine->slot_count; i++)
        consider(&s, routine->slots[i].is_assigned ? routine->slots[i].name : "");
    for (int32_t i = 0; routine == script->routines[0] && i < script->source->symbol_count; i++)
        consider(&s, script->source->symbols[i].name);
    for (size_t i = 1; i < script->routine_count; i++)
        consider(&s, script->routines[i]->name);
    for (size_t i = 0; ga_function_name_at(i, function); i++)
        if (!slot->is_called || distance(name, function) <= ONE_LETTER)
            consider(&s, function);
    return s;
}

/* A call of one of these is no slip of the pen: expm was not meant to be exp. */
static bool is_matlab_function(const ga_compiler *c, const ga_slot *slot)
{
    const ga_token name = {.kind = GA_TOKEN_NAME, .span = slot->first_use};
    return slot->is_called &&
           ga_is_among(c, name,
                       " acosd acot acoth acsc acsch asec asech asind atan2d atand betainc cgs "
                       "convn cospi cotd cscd datestr dct eigs erfcx expm gamma gammaln int16 int8 "
                       "interp2 interp3 interpn logm mad maxk mink normrnd rat rcond secd sinpi "
                       "sqrtm svds uint16 uint32 uint64 ");
}

/* Only a call counts, since a variable may well be named split or pad. */
static bool processes_text(const ga_compiler *c, const ga_slot *slot)
{
    const ga_token name = {.kind = GA_TOKEN_NAME, .span = slot->first_use};
    return slot->is_called &&
           ga_is_among(
               c, name,
               " append blanks cellstr char compose contains deblank dec2base dec2bin dec2hex "
               "base2dec "
               "bin2dec hex2dec endsWith erase extractAfter extractBefore extractBetween findstr "
               "insertAfter insertBefore iscellstr isletter isspace isstring isstrprop join "
               "num2hex "
               "hex2num ostrsplit pad regexp regexpi regexprep replace reverse split splitlines "
               "sscanf "
               "startsWith str2double str2func func2str str2num strcat strfind strings strip "
               "strjoin "
               "strjust strlength strmatch strncmp strncmpi strread strrep strsplit strtok strtrim "
               "strvcat substr textscan tolower toupper validatestring ");
}

/* For a name that MATLAB or Octave knows, the nearest one here would only mislead. */
static const char *reason_against(const ga_compiler *c, const ga_slot *slot)
{
    static const char *const groups[][2] = {
        {" load save fopen fclose fread fwrite imread imwrite readmatrix writematrix readtable "
         "csvread csvwrite dlmread dlmwrite importdata audioread fullfile diary system eval cd ",
         ": a script reaches no file and no shell. Its data come as inputs."},
        {" cell cellfun num2cell cell2mat struct isfield fieldnames table ",
         ": there are no cell arrays and no structs."},
        {" sparse speye spdiags sprand sprandn ", ": all matrices are dense."},
        {" input keyboard ", ": nobody can answer during a run. Give the value as an input."},
        {" mex mexcuda CUDAKernel ", ". Kernels of your own run in the kernel lab."},
        {" printf puts ", ". MATLAB's notation has fprintf."}};
    const ga_token name = {.kind = GA_TOKEN_NAME, .span = slot->first_use};
    for (size_t i = 0; i < GA_COUNT(groups); i++)
        if (ga_is_among(c, name, groups[i][0]) && (slot->is_called || !c->script->is_expression))
            return groups[i][1];
    return processes_text(c, slot) ? ": there is no text processing. Text can be made with sprintf "
                                     "and num2str, joined with "
                                     "[a b], compared with strcmp, and printed."
                                   : NULL;
}

static void refuse_unknown(ga_compiler *c, const ga_routine *routine, const ga_slot *slot)
{
    const ga_formula *source = c->script->source;
    const char *what = c->script->is_expression ? "matrix" : "variable";
    const search near = find_nearest(c, routine, slot);
    char advice[384] = "";
    if (near.nearest[0] && !is_matlab_function(c, slot)) {
        GA_PRINT(advice, "Did you mean '%s'?", near.nearest);
    } else if (slot->is_called) {
        GA_PRINT(advice, "The window's Help menu and `gpuarith-cli operations` list those.%s",
                 c->script->is_expression ? ""
                                          : " A function of your own goes at the script's end.");
    } else if (c->script->is_expression) {
        GA_PRINT(advice, "%s", source->symbol_count ? "Loaded: " : "None is loaded");
        for (int32_t i = 0; i < source->symbol_count; i++)
            ga_append(advice, 256, "%s%s", i ? ", " : "", source->symbols[i].name);
        GA_APPEND(advice, ".");
    } else {
        GA_PRINT(advice, routine == c->script->routines[0]
                             ? "Assign it first, or give it as an input."
                             : "A function sees only its arguments.");
    }
    const char *reason = reason_against(c, slot);
    if (reason)
        ga_reject(c, slot->first_use, "%s is not supported%s", slot->name, reason);
    else if (slot->is_called)
        ga_reject(c, slot->first_use, "'%s' is neither a variable nor a supported function. %s",
                  slot->name, advice);
    else
        ga_reject(c, slot->first_use, "There is no %s named '%s'. %s", what, slot->name, advice);
}

static bool may_be_set(const ga_compiler *c, const ga_slot *slot)
{
    return (slot->is_assigned && !c->script->is_expression) || slot->symbol >= 0 ||
           slot->outer >= 0 || slot->is_optional || !slot->name[0];
}

static void refuse_first_unknown(ga_compiler *c)
{
    const ga_routine *in = NULL;
    const ga_slot *first = NULL;
    for (size_t i = 0; i < c->script->routine_count; i++) {
        const ga_routine *routine = c->script->routines[i];
        for (int32_t k = routine->parameter_count; k < routine->slot_count; k++) {
            const ga_slot *slot = &routine->slots[k];
            const bool is_unknown = slot->first_use.length > 0 && !ga_is_callable(&slot->callee) &&
                                    !may_be_set(c, slot) && !routine->is_library;
            if (is_unknown && (!first || slot->first_use.start < first->first_use.start)) {
                first = slot;
                in = routine;
            }
        }
    }
    if (first)
        refuse_unknown(c, in, first);
}

/* A fault in a line that is seldom reached is better found before the run. */
static void check_calls(ga_compiler *c, const ga_routine *routine)
{
    for (const ga_bytecode *code = routine->code; code < routine->code + routine->count; code++) {
        const bool calls = code->op == GA_DO_CALL || code->op == GA_DO_NAME;
        const ga_slot *slot = calls ? &routine->slots[code->a] : NULL;
        c->faults.at = code->place;
        if (slot && !may_be_set(c, slot) && code->a >= routine->parameter_count)
            ga_check_call(&c->faults, &slot->callee, slot->name, code->b,
                          code->wanted == GA_AS_CALLER ? 0 : code->wanted);
    }
}

void ga_check_names(ga_compiler *c)
{
    refuse_first_unknown(c);
    for (size_t i = 0; i < c->script->routine_count && c->faults.status == GA_OK; i++)
        if (!c->script->routines[i]->is_library)
            check_calls(c, c->script->routines[i]);
}
