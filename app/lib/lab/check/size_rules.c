/* What a kernel needs of its sizes, and the sizes at which it is tried. */
#include "lab/check/reshaper.h"

#include "core/dtype.h"
#include "lab/source/cuda_tokens.h"

#include <math.h>
#include <string.h>

enum { TABLE_COLUMNS = 3, FEW = 8, SMALL_SIDE = 256, SMALL_LENGTH = 8192 };
#define MOST_CELLS 0x1p21 /* of an input, unless the given one has more */
#define SMALL_CELLS 0x1p18

/* Round the sizes of warps, tiles and blocks. */
static const int64_t matrix_sizes[][TABLE_COLUMNS] = {
    {1, 1, 1},      {2, 1, 2},       {1, 2, 1},       {2, 3, 2},       {3, 2, 5},
    {4, 4, 4},      {7, 5, 3},       {8, 8, 8},       {15, 17, 9},     {16, 16, 16},
    {1, 257, 3},    {257, 1, 3},     {33, 9, 17},     {9, 33, 31},     {31, 31, 31},
    {32, 32, 32},   {33, 33, 33},    {32, 64, 96},    {64, 64, 64},    {65, 63, 67},
    {127, 129, 65}, {128, 128, 128}, {255, 257, 129}, {256, 256, 256}, {513, 511, 257},
    {5, 1031, 2},   {1031, 5, 2}};
static const int64_t vector_sizes[] = {1,    2,    3,    7,    31,    32,    33,
                                       63,   65,   127,  255,  256,   257,   1023,
                                       1024, 1025, 3001, 4097, 20011, 65537, 1048577};

static int64_t common_multiple(int64_t a, int64_t b)
{
    int64_t divisor = a;
    for (int64_t rest = b; rest > 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

/* Bits for the sizes that a formula follows. Of a cell count's, only the last if `wants_one`. */
static unsigned sizes_in(const ga_reshaper *r, const char *formula, bool wants_one)
{
    const ga_sizes given = ga_given_sizes(r);
    const double value = ga_formula_at(r, given, formula);
    unsigned found = 0;
    for (int size = 0; size < r->size_count; size++) {
        ga_sizes other = given;
        other.of[size] *= 2;
        const double changed = ga_formula_at(r, other, formula);
        if (changed >= 0 && changed != value)
            found = (wants_one ? 0 : found) | 1U << size;
    }
    return found;
}

/* A matrix stands for all its sizes. -1 if the text is no formula either. */
static int64_t sizes_named(const ga_reshaper *r, const char *begin, const char *end, bool wants_one)
{
    char formula[256];
    GA_PRINT(formula, "%.*s", (int)(end - begin), begin);
    const ga_cuda_token name = ga_cuda_token_at(formula);
    if (!*name.begin)
        return UINT32_MAX;
    if (ga_formula_at(r, ga_given_sizes(r), formula) < 0) {
        GA_PRINT(formula, "%.*s_n", (int)(name.end - name.begin), begin + (name.begin - formula));
        wants_one = false;
    }
    return ga_formula_at(r, ga_given_sizes(r), formula) < 0
               ? -1
               : (int64_t)sizes_in(r, formula, wants_one);
}

static int64_t number_in(const ga_reshaper *r, const char *begin, const char *end)
{
    char formula[256];
    GA_PRINT(formula, "%.*s", (int)(end - begin), begin);
    const double value = ga_formula_at(r, ga_given_sizes(r), formula);
    return value < 0x1p30 ? (int64_t)value : -1;
}

/* Returns where the name of the sizes ends, or NULL if the text is no rule. */
static const char *read_rule(const ga_reshaper *r, const char *text, ga_size_rule *rule)
{
    const char *end = text + strlen(text);
    const char *equals = strstr(text, "==");
    const char *at = NULL;
    if ((at = strstr(text, "multiple")) && strstr(at, " of "))
        return (rule->multiple = number_in(r, strstr(at, " of ") + 4, end)) > 0 ? at : NULL;
    if ((at = strstr(text, "power")) && (strstr(at, " of 2") || strstr(at, " of two")))
        return (rule->is_power_of_two = true), at;
    if ((at = strchr(text, '%')) && equals > at) {
        rule->multiple = number_in(r, at + 1, equals);
        rule->remainder = number_in(r, equals + 2, end);
        return rule->remainder >= 0 && rule->remainder < rule->multiple ? at : NULL;
    }
    if ((at = strstr(text, "fixed")) || (at = equals))
        return (rule->is_fixed = true), at;
    if (!(at = strpbrk(text, "<>")))
        return NULL;
    const int64_t bound = number_in(r, at + 1 + (at[1] == '='), end);
    *(*at == '<' ? &rule->most : &rule->least) = bound + (at[1] == '=' ? 0 : *at == '<' ? -1 : 1);
    return bound > 0 ? at : NULL;
}

static ga_status obey_one(ga_reshaper *r, const char *text, ga_error *error)
{
    ga_size_rule asked = {0};
    const char *end = read_rule(r, text, &asked);
    const char *is = end ? memmem(text, (size_t)(end - text), " is ", 4) : NULL;
    const bool is_of_one = asked.multiple > 0;
    const int64_t sizes = end ? sizes_named(r, text, is ? is : end, is_of_one) : -1;
    if (sizes < 0)
        return ga_fail(error, GA_BAD_INPUT,
                       "'%s' is no rule for the sizes. Write one such as \"multiples of 32\", "
                       "\"powers of 2\", \"N %% 4 == 0\", \"cols <= 1024\" or \"K fixed\".",
                       text);
    for (ga_size_rule *rule = r->rules; rule < r->rules + r->size_count; rule++) {
        if (!(sizes >> (rule - r->rules) & 1))
            continue;
        if (asked.multiple > 0) {
            rule->multiple = common_multiple(ga_max(rule->multiple, 1), asked.multiple);
            rule->remainder = asked.remainder;
        }
        rule->least = ga_max(rule->least, asked.least);
        rule->most = asked.most > 0 && (rule->most == 0 || asked.most < rule->most) ? asked.most
                                                                                    : rule->most;
        rule->is_power_of_two |= asked.is_power_of_two;
        rule->is_fixed |= asked.is_fixed;
    }
    return GA_OK;
}

bool ga_heeds_source(const ga_experiment *e)
{
    for (size_t i = 0; i < e->spec.need_count; i++)
        if (strcmp(e->spec.needs[i], GA_NEEDS_NOTHING) == 0)
            return false;
    return true;
}

ga_status ga_obey(ga_reshaper *r, const char *need, ga_error *error)
{
    if (strcmp(need, GA_NEEDS_NOTHING) == 0)
        return GA_OK;
    for (const char *at = need; *at; at += strspn(at, ",& ")) {
        char one[256];
        const size_t length = strcspn(at, ",&");
        GA_PRINT(one, "%.*s", (int)length, at);
        for (size_t end = strlen(one); end > 0 && strchr(" .;", one[end - 1]);)
            one[--end] = '\0';
        GA_TRY(obey_one(r, one, error));
        at += length;
    }
    return GA_OK;
}

/* The given size, if the rule leaves no other. A few become so many multiples. */
int64_t ga_nearest_allowed(const ga_size_rule *rule, int64_t wanted)
{
    const int64_t step = ga_max(rule->multiple, 1);
    const int64_t most = rule->most > 0 ? rule->most : INT64_MAX;
    int64_t size = ga_max(wanted <= FEW ? (wanted - 1) * step + 1 : wanted, rule->least);
    if (rule->is_power_of_two) {
        int64_t power = 1;
        while ((power < size || power < step) && 2 * power <= most)
            power *= 2;
        size = power;
    } else {
        size = ga_ceil_div(ga_max(size - rule->remainder, 0), step) * step + rule->remainder;
        size -= size > most ? ga_ceil_div(size - most, step) * step : 0;
    }
    return rule->is_fixed || size < ga_max(rule->least, 1) ? rule->given : size;
}

/* The three largest take the table's columns, in their own order. The others stay few. */
static int column_of(const ga_reshaper *r, int size)
{
    int larger = 0;
    int column = 0;
    for (int i = 0; i < r->size_count; i++) {
        const int64_t more = r->rules[i].given - r->rules[size].given;
        larger += !r->rules[i].is_fixed && (more > 0 || (more == 0 && i < size));
    }
    for (int i = 0; i < size && larger < TABLE_COLUMNS; i++)
        column += !r->rules[i].is_fixed && column_of(r, i) != GA_NONE;
    return larger < TABLE_COLUMNS ? column : GA_NONE;
}

static bool is_one_length(const ga_reshaper *r)
{
    ga_sizes doubled = ga_given_sizes(r);
    int varied = 0;
    for (int size = 0; size < r->size_count; size++) {
        varied += !r->rules[size].is_fixed;
        doubled.of[size] *= r->rules[size].is_fixed ? 1 : 2;
    }
    return varied == 1 && ga_cells_at(r, doubled) < 3 * ga_cells_at(r, ga_given_sizes(r));
}

static int by_cells(const void *first, const void *second)
{
    const ga_sizes *a = first;
    const ga_sizes *b = second;
    double ratio = 1;
    for (int i = 0; i < GA_TRIAL_SIZES && a->of[i] > 0; i++)
        ratio *= (double)a->of[i] / (double)b->of[i];
    return fabs(ratio - 1) > 1e-12 ? (ratio > 1) - (ratio < 1) : memcmp(a, b, sizeof *a);
}

size_t ga_list_sizes(const ga_reshaper *r, ga_sizes all[GA_MOST_SHAPES])
{
    static const int64_t few[] = {1, 2, 3, 1, 5};
    const ga_sizes given = ga_given_sizes(r);
    const bool are_vectors = is_one_length(r);
    const double most = fmax(MOST_CELLS, ga_cells_at(r, given));
    size_t count = 0;
    for (size_t row = 0; row < (are_vectors ? GA_COUNT(vector_sizes) : GA_COUNT(matrix_sizes));
         row++) {
        ga_sizes sizes = {0};
        for (int size = 0; size < r->size_count; size++) {
            const int column = r->rules[size].is_fixed ? 0 : column_of(r, size);
            sizes.of[size] = ga_nearest_allowed(
                &r->rules[size], are_vectors         ? vector_sizes[row]
                                 : column == GA_NONE ? few[row * (size_t)(size + 1) % GA_COUNT(few)]
                                                     : matrix_sizes[row][column]);
        }
        bool is_new = memcmp(&sizes, &given, sizeof sizes) != 0;
        for (size_t i = 0; i < count; i++)
            is_new &= memcmp(&sizes, &all[i], sizeof sizes) != 0;
        const double cells = is_new ? ga_cells_at(r, sizes) : -1;
        if (cells > 0 && cells <= most)
            all[count++] = sizes;
    }
    qsort(all, count, sizeof *all, by_cells);
    return count;
}

ga_sizes ga_small_sizes(const ga_reshaper *r)
{
    ga_sizes sizes = ga_given_sizes(r);
    const int64_t unit = is_one_length(r) ? SMALL_LENGTH : SMALL_SIDE;
    if (ga_cells_at(r, sizes) <= SMALL_CELLS)
        return sizes;
    for (int size = 0; size < r->size_count; size++)
        if (sizes.of[size] > unit)
            sizes.of[size] = ga_nearest_allowed(&r->rules[size], unit + sizes.of[size] % unit);
    return sizes;
}
