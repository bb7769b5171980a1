/* The functions that need the machine. The others are rules of the builder (expr/operations.c), or
 * are written in the language itself (the folder library). */
#ifndef GA_SCRIPT_NATIVES_H
#define GA_SCRIPT_NATIVES_H

#include "script/machine.h"

typedef struct ga_invocation {
    const struct ga_native *native;
    ga_item *args;
    int count, wanted;
    const ga_text_range *spans;      /* may be NULL */
    ga_item results[GA_MAX_RESULTS]; /* nothing, at first */
} ga_invocation;

enum {
    GA_FOR_LIBRARY = 1, /* a script cannot call it */
    GA_PER_CELL = 2,    /* it is element-wise */
    GA_ACTS = 4         /* it does more than give a value, so an expression cannot have it */
};
enum { GA_ANY_COUNT = INT32_MAX };

typedef struct ga_native {
    const char *name;
    int min_args, max_args, max_results;
    void (*call)(ga_machine *m, ga_invocation *in);
    int code, flags;
} ga_native;

const ga_native *ga_native_at(size_t index); /* NULL past the end */
const ga_native *ga_native_find(const char *name);
/* calls.c: refuses too few or too many arguments or results. */
void ga_check_call(ga_builder *b, const ga_callee *callee, const char *name, int count, int wanted);

typedef void ga_native_code(ga_machine *m, ga_invocation *in);
/* natives_matrices.c */
enum { GA_OF_NUMEL, GA_OF_LENGTH };
ga_native_code ga_native_size, ga_native_count, ga_native_find_cells, ga_native_logical,
    ga_native_truth, ga_native_test, ga_native_eps, ga_native_class, ga_native_is_real,
    ga_native_cast, ga_native_randi, ga_native_spread, ga_native_choose, ga_native_named_as;
/* natives_text.c */
enum { GA_TO_OUTPUT, GA_TO_TEXT, GA_TO_WARNING, GA_TO_ERROR };
ga_native_code ga_native_format, ga_native_disp, ga_native_num2str, ga_native_strcmp,
    ga_native_string, ga_native_case, ga_native_style, ga_native_assert;
/* natives_statistics.c */
ga_native_code ga_native_options, ga_native_on_host, ga_native_name_of, ga_native_rises,
    ga_native_lengths, ga_native_scan, ga_native_in_order, ga_native_tally, ga_native_between;
/* natives_signals.c */
ga_native_code ga_native_causal, ga_native_imresize;
/* natives_factors.c */
ga_native_code ga_native_factor;
/* arrayfun.c */
ga_native_code ga_native_arrayfun;

/* natives.c */
double ga_whole_argument(ga_machine *m, ga_invocation *in, int index);
const char *ga_text_argument(ga_machine *m, ga_invocation *in, int index);
/* Does what rand('seed', 1) asks for, and says whether the call was of that kind. */
bool ga_seeds_by_name(ga_machine *m, const ga_builtin *rule, ga_invocation *in);
ga_item ga_property_of(ga_machine *m, const ga_item *object, const char *name);

#endif
