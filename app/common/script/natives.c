/* The table of native functions, and those that deal with the run itself. */
#include "script/pages.h"

#include "ops/generate.h"
#include "platform/threads.h"

#include <fnmatch.h>
#include <time.h>

double ga_whole_argument(ga_machine *m, ga_invocation *in, int index)
{
    ga_builder *b = &m->builder;
    b->at = in->spans && index < GA_MAX_ARGUMENTS ? in->spans[index] : b->at;
    const ga_id id = ga_cells_of(m, &in->args[index]);
    const ga_node node = ga_is_scalar(ga_shape_of(b, id)) ? ga_learn(b, id) : ga_node_of(b, id);
    if (node.is_known && node.value.im == 0 && node.value.re >= 0 && node.value.re <= 0x1p53 &&
        node.value.re == floor(node.value.re))
        return node.value.re;
    ga_refuse(b, "Argument %d of %s must be a whole number, 0 or more.", index + 1,
              in->native->name);
    return 1;
}

const char *ga_text_argument(ga_machine *m, ga_invocation *in, int index)
{
    if (in->args[index].kind == GA_ITEM_TEXT)
        return in->args[index].text;
    ga_refuse(&m->builder, "Argument %d of %s must be text in quotes.", index + 1,
              in->native->name);
    return "";
}

static ga_item clock_item(ga_machine *m, double ms)
{
    ga_item seconds = ga_matrix_item(ga_number(m, ms / 1000));
    seconds.is_clock = true;
    return seconds;
}

/* Matrices stay on the device from start to end, so there is nothing to move. */
static void pass_on(ga_machine *m, ga_invocation *in)
{
    (void)m;
    for (int i = 0; i < ga_max(in->wanted, 1); i++)
        in->results[i] =
            in->args[in->count == 1 && in->native->code ? 0 : ga_min(i, in->count - 1)];
    if (in->wanted > in->count && !(in->count == 1 && in->native->code))
        in->results[in->count] = (ga_item){0};
}

static void do_nothing(ga_machine *m, ga_invocation *in)
{
    (void)m, (void)in;
}

static void give_object(ga_machine *m, ga_invocation *in)
{
    (void)m;
    in->results[0].kind = in->wanted ? GA_ITEM_OBJECT : GA_ITEM_NOTHING;
}

ga_item ga_property_of(ga_machine *m, const ga_item *object, const char *name)
{
    if (object->kind != GA_ITEM_OBJECT)
        ga_refuse(&m->builder, "Structs are not supported. Give each field a variable of its own.");
    if (strcmp(name, "Name") == 0 || strcmp(name, "ComputeCapability") == 0)
        return (ga_item){.kind = GA_ITEM_TEXT, .text = name[0] == 'N' ? m->setup.device_name : "?"};
    if (strcmp(name, "Index") == 0)
        return ga_matrix_item(ga_number(m, 1));
    return clock_item(m, 1000 * m->setup.device_bytes); /* it too differs from side to side */
}

static void wait_for_device(ga_machine *m, ga_invocation *in)
{
    (void)in;
    ga_flush(m, 0);
    if (!ga_is_running(m) || m->is_preview || m->setup.is_rehearsal)
        return;
    ga_charge(m, true);
    m->setup.executor->wait(m->setup.self);
    ga_charge(m, false);
}

static void tic(ga_machine *m, ga_invocation *in)
{
    wait_for_device(m, in);
    if (in->wanted)
        in->results[0] = clock_item(m, ga_now_ms());
    else
        m->tic_ms = ga_now_ms();
}

static void toc(ga_machine *m, ga_invocation *in)
{
    wait_for_device(m, in);
    const double start =
        in->count ? 1000 * ga_node_in(m, ga_cells_of(m, in->args))->value.re : m->tic_ms;
    char text[GA_TEXT_SIZE];
    if (isnan(start))
        ga_refuse(&m->builder, "toc needs a tic before it.");
    else if (in->wanted)
        in->results[0] = clock_item(m, ga_now_ms() - start);
    else
        ga_print_text(
            m, ga_format_text(text, "Elapsed time is %f seconds.\n", (ga_now_ms() - start) / 1000));
}

static void read_seconds(ga_machine *m, ga_invocation *in)
{
    wait_for_device(m, in);
    in->results[0] = clock_item(m, ga_now_ms());
}

static void read_date(ga_machine *m, ga_invocation *in)
{
    struct timespec now = {0};
    struct tm date = {0};
    wait_for_device(m, in);
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &date);
    const ga_scalar parts[] = {
        {date.tm_year + 1900, 0}, {date.tm_mon + 1, 0},
        {date.tm_mday, 0},        {date.tm_hour, 0},
        {date.tm_min, 0},         {date.tm_sec + (double)now.tv_nsec / 1e9, 0}};
    in->results[0] = ga_matrix_item(ga_add_cells(&m->builder, parts, (ga_shape){1, 6, GA_FLOAT64}));
    in->results[0].is_clock = true;
}

/* The compiler has taken every call that can work. */
static void refuse_exist(ga_machine *m, ga_invocation *in)
{
    (void)in;
    ga_refuse(&m->builder, "Write exist with parentheses, as in exist('n', 'var').");
}

static void call_function(ga_machine *m, ga_invocation *in)
{
    if (in->args[0].kind != GA_ITEM_FUNCTION) {
        ga_refuse(&m->builder, "%s takes a function first, such as @() A * B or @plus.",
                  in->native->name);
        return;
    }
    ga_call_item(m, in->args, in->native->code ? 0 : in->count - 1,
                 in->native->code ? 0 : in->wanted, NULL);
    for (int i = 0; i < ga_max(in->native->code ? 0 : in->wanted, 1) && ga_is_running(m); i++)
        in->results[i] = m->top[-1 - i];
}

/* The function is called once: the run as a whole is repeated for its timings. */
static void time_function(ga_machine *m, ga_invocation *in)
{
    wait_for_device(m, in);
    const double start = ga_now_ms();
    call_function(m, in);
    wait_for_device(m, in);
    in->results[0] = clock_item(m, ga_now_ms() - start);
}

void ga_seed_machine(ga_machine *m, uint64_t seed)
{
    m->builder.key = ga_random_bits(m->builder.source->seed, seed);
    m->builder.random_calls = 0;
}

typedef struct generator_state {
    uint64_t key, calls;
} generator_state;

/* Even 'shuffle' starts from the job's seed, since every device must draw the same numbers. */
static void seed(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    generator_state state = {b->key, b->random_calls};
    ga_object *saved = in->wanted ? ga_add_object(m, 0, sizeof state) : NULL;
    if (saved) {
        memcpy(saved->items, &state, sizeof state);
        in->results[0] = (ga_item){.kind = GA_ITEM_OBJECT, .object = saved};
    }
    if (in->count == 0)
        return;
    if (in->args[0].kind == GA_ITEM_OBJECT && in->args[0].object) {
        memcpy(&state, in->args[0].object->items, sizeof state);
        b->key = state.key;
        b->random_calls = state.calls;
    } else {
        ga_seed_machine(m, in->args[0].kind == GA_ITEM_TEXT || in->args[0].is_clock
                               ? 0
                               : (uint64_t)ga_whole_argument(m, in, 0));
    }
}

bool ga_seeds_by_name(ga_machine *m, const ga_builtin *rule, ga_invocation *in)
{
    const char *word = in->count == 2 && in->args->kind == GA_ITEM_TEXT ? in->args->text : "";
    if (rule->build != ga_call_generator || in->wanted > 0 ||
        (strcmp(word, "seed") != 0 && strcmp(word, "state") != 0 && strcmp(word, "twister") != 0))
        return false;
    in->native = ga_native_find("rng");
    ga_seed_machine(m, in->args[1].is_clock ? 0 : (uint64_t)ga_whole_argument(m, in, 1));
    return true;
}

/* An input comes back when it is next read, and the script's result must outlast a tidy end. */
static void clear(ga_machine *m, ga_invocation *in)
{
    const ga_activation *call = m->call;
    const char *first = in->count ? ga_text_argument(m, in, 0) : "all";
    const bool spares = strcmp(first, "-except") == 0;
    const char *word = first + (first[0] == '-');
    const bool takes_all = strcmp(word, "all") == 0 || strcmp(word, "variables") == 0;
    for (int32_t i = 0; i < call->routine->slot_count; i++) {
        const ga_slot *slot = &call->routine->slots[i];
        bool is_named = false;
        for (int k = 0; k < in->count; k++)
            is_named |= fnmatch(ga_text_argument(m, in, k), slot->name, 0) == 0;
        const bool is_result = call == &m->main && (slot->is_output || i == m->last_assigned) &&
                               !ga_is_live(call->routine, call->at, i);
        if (slot->name[0] && !is_result && (spares ? !is_named : takes_all || is_named))
            call->slots[i] = (ga_item){0};
    }
}

static void count_arguments(ga_machine *m, ga_invocation *in)
{
    in->results[0] =
        ga_matrix_item(ga_number(m, in->native->code ? m->call->wanted : m->call->given));
}

#define ANY GA_ANY_COUNT
// clang-format off
static const ga_native table[] = {
    /* name, fewest and most arguments, most results, code, its parameter, flags */
    {"size",     1, 2, GA_MAX_RESULTS, ga_native_size, 0, 0},
    {"numel",    1, 1, 1, ga_native_count, GA_OF_NUMEL, 0},
    {"length",   1, 1, 1, ga_native_count, GA_OF_LENGTH, 0},
    {"find",     1, 3, 3, ga_native_find_cells, 0, 0},
    {"logical",  1, 1, 1, ga_native_logical, 0, GA_PER_CELL},
    {"true",     0, GA_MAX_ARGUMENTS, 1, ga_native_truth, true, GA_PER_CELL},
    {"false",    0, GA_MAX_ARGUMENTS, 1, ga_native_truth, false, GA_PER_CELL},
    {"isnan",    1, 1, 1, ga_native_test, GA_OP_IS_NAN, GA_PER_CELL},
    {"isinf",    1, 1, 1, ga_native_test, GA_OP_IS_INF, GA_PER_CELL},
    {"eps",      0, 1, 1, ga_native_eps, 0, GA_PER_CELL},
    {"class",    1, 1, 1, ga_native_class, 0, GA_PER_CELL},
    {"isreal",   1, 1, 1, ga_native_is_real, 0, 0},
    {"cast",     2, 3, 1, ga_native_cast, 0, GA_PER_CELL},
    {"randi",    1, GA_MAX_ARGUMENTS, 1, ga_native_randi, 0, 0},
    {"horzcat",  1, ANY, 1, ga_native_cat, GA_COLS, 0},
    {"vertcat",  1, ANY, 1, ga_native_cat, GA_ROWS, 0},
    {"cat",      2, ANY, 1, ga_native_cat, GA_DIMENSIONS, 0},
    {"permute",  2, 2, 1, ga_native_permute, 0, 0},
    {"pagemtimes", 2, 4, 1, ga_native_page_product, 0, 0},
    {"spread",   3, 3, 1, ga_native_spread, 0, GA_FOR_LIBRARY},
    {"options",  1, GA_MAX_ARGUMENTS, GA_MAX_RESULTS, ga_native_options, 0, GA_FOR_LIBRARY},
    {"on_host",  1, 1, 1, ga_native_on_host, 0, GA_FOR_LIBRARY},
    {"name_of",  1, 1, 1, ga_native_name_of, 0, GA_FOR_LIBRARY},
    {"rises",    1, 1, 1, ga_native_rises, 0, GA_FOR_LIBRARY},
    {"lengths",  2, 2, 1, ga_native_lengths, 0, GA_FOR_LIBRARY},
    {"scan",     3, 3, 1, ga_native_scan, 0, GA_FOR_LIBRARY},
    {"in_order", 3, 3, 2, ga_native_in_order, 0, GA_FOR_LIBRARY},
    {"tally",    4, 4, 1, ga_native_tally, 0, GA_FOR_LIBRARY},
    {"between",  2, 2, 2, ga_native_between, 0, GA_FOR_LIBRARY},
    {"choose",   3, 3, 1, ga_native_choose, 0, GA_FOR_LIBRARY | GA_PER_CELL},
    {"named_as", 2, 2, 1, ga_native_named_as, 0, GA_FOR_LIBRARY},
    {"causal",   2, 2, 1, ga_native_causal, 0, GA_FOR_LIBRARY},
    {"imresize", 2, 8, 1, ga_native_imresize, 0, 0},
    {"factor",   5, 5, GA_FACTORS, ga_native_factor, 0, GA_FOR_LIBRARY},

    {"arrayfun", 2, ANY, GA_MAX_RESULTS, ga_native_arrayfun, 0, 0},
    {"feval",    1, ANY, GA_MAX_RESULTS, call_function, false, 0},
    {"bsxfun",   3, 3, 1, call_function, false, 0},
    {"deal",     1, ANY, GA_MAX_RESULTS, pass_on, true, GA_PER_CELL},
    {"exist",    1, 2, 1, refuse_exist, 0, 0},
    {"nargin",   0, 0, 1, count_arguments, false, GA_PER_CELL},
    {"nargout",  0, 0, 1, count_arguments, true, GA_PER_CELL},

    {"gpuArray",  1, 1, 1, pass_on, false, GA_PER_CELL},
    {"gather",    1, ANY, GA_MAX_RESULTS, pass_on, false, GA_PER_CELL},
    {"gpuDevice", 0, 1, 1, give_object, 0, GA_ACTS},
    {"wait",      0, 1, 0, wait_for_device, 0, GA_ACTS},
    {"reset",     1, 1, 0, do_nothing, 0, GA_ACTS},
    {"enableCUDAForwardCompatibility", 1, 1, 0, do_nothing, 0, GA_ACTS},
    {"tic",       0, 0, 1, tic, 0, GA_ACTS},
    {"toc",       0, 1, 1, toc, 0, GA_ACTS},
    {"cputime",   0, 0, 1, read_seconds, 0, GA_ACTS},
    {"clock",     0, 0, 1, read_date, 0, GA_ACTS},
    {"timeit",    1, 2, 1, time_function, true, GA_ACTS},
    {"gputimeit", 1, 2, 1, time_function, true, GA_ACTS},
    {"rng",       0, 2, 1, seed, 0, GA_ACTS},
    {"gpurng",    0, 2, 1, seed, 0, GA_ACTS},
    {"clear",     0, ANY, 0, clear, 0, GA_ACTS},
    {"clearvars", 0, ANY, 0, clear, 0, GA_ACTS},
    {"clc",       0, 0, 0, do_nothing, 0, GA_ACTS},
    {"format",    0, 2, 0, ga_native_style, 0, GA_ACTS},
    {"echo",      0, 2, 0, do_nothing, 0, GA_ACTS},
    {"more",      1, 1, 0, do_nothing, 0, GA_ACTS},
    {"profile",   1, ANY, 0, do_nothing, 0, GA_ACTS},
    {"whos",      0, ANY, 0, do_nothing, 0, GA_ACTS},
    {"beep",      0, 1, 0, do_nothing, 0, GA_ACTS},
    {"pause",     0, 1, 0, do_nothing, 0, GA_ACTS},

    {"disp",    1, 1, 0, ga_native_disp, 0, GA_ACTS},
    {"display", 1, 1, 0, ga_native_disp, 0, GA_ACTS},
    {"fprintf", 1, ANY, 0, ga_native_format, GA_TO_OUTPUT, GA_ACTS},
    {"sprintf", 1, ANY, 1, ga_native_format, GA_TO_TEXT, GA_ACTS},
    {"warning", 1, ANY, 0, ga_native_format, GA_TO_WARNING, GA_ACTS},
    {"error",   1, ANY, 0, ga_native_format, GA_TO_ERROR, 0},
    {"assert",  1, ANY, 0, ga_native_assert, 0, GA_ACTS},
    {"num2str", 1, 2, 1, ga_native_num2str, 0, GA_ACTS},
    {"string",  1, 1, 1, ga_native_string, 0, GA_ACTS},
    {"lower",   1, 1, 1, ga_native_case, false, GA_ACTS},
    {"upper",   1, 1, 1, ga_native_case, true, GA_ACTS},
    {"strcmp",  2, 2, 1, ga_native_strcmp, 0, GA_PER_CELL},
};
// clang-format on

const ga_native *ga_native_at(size_t index)
{
    return index < GA_COUNT(table) ? &table[index] : NULL;
}

const ga_native *ga_native_find(const char *name)
{
    for (size_t i = 0; i < GA_COUNT(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}
