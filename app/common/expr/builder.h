/* Adds nodes to a graph under MATLAB's rules for shapes and types.
 *
 * The first failure sticks. After it every function returns node 0, a harmless scalar, so rules
 * chain without a check at each call. */
#ifndef GA_EXPR_BUILDER_H
#define GA_EXPR_BUILDER_H

#include "core/error.h"
#include "expr/graph.h"

typedef int32_t ga_id;

typedef struct ga_builder {
    const ga_formula *source;
    ga_graph *graph;
    ga_text_range at; /* what a failure points to */
    ga_status status;
    ga_error *error;
    int32_t random_calls;
    bool converts_scalars; /* --dtype applies to numbers when the expression has no matrix */
} ga_builder;

typedef enum ga_argument_kind {
    GA_ARG_VALUE,
    GA_ARG_TEXT,
    GA_ARG_EMPTY, /* [] */
    GA_ARG_COLON
} ga_argument_kind;

typedef struct ga_argument {
    ga_argument_kind kind;
    ga_id node;
    ga_text_range span;
} ga_argument;

enum { GA_MAX_ARGUMENTS = 4 };

typedef struct ga_call {
    const char *name;
    int code; /* from the table of operations */
    int count;
    ga_argument args[GA_MAX_ARGUMENTS];
} ga_call;

/* builder.c */
ga_id ga_refuse(ga_builder *b, const char *format, ...) GA_PRINTF(2);
ga_id ga_refuse_memory(ga_builder *b);
ga_id ga_add_node(ga_builder *b, ga_node node);
ga_id ga_add_unary(ga_builder *b, ga_node node, ga_id a);
ga_id ga_add_binary(ga_builder *b, ga_node node, ga_id x, ga_id y);
ga_id ga_add_constant(ga_builder *b, ga_scalar value, ga_dtype dtype);
/* By value: adding a node moves the others. */
ga_node ga_node_of(const ga_builder *b, ga_id id);
ga_shape ga_shape_of(const ga_builder *b, ga_id id);
bool ga_is_scalar(ga_shape shape);
bool ga_is_vector(ga_shape shape);
typedef struct ga_size_text {
    char text[48];
} ga_size_text;
ga_size_text ga_size_of(ga_shape shape); /* "3×4" */

/* arguments.c: each refuses, pointing at the argument, what is not of the kind asked for. */
ga_id ga_arg_matrix(ga_builder *b, const ga_call *call, int index);
int64_t ga_arg_whole(ga_builder *b, const ga_call *call, int index, const char *role);
int ga_arg_dimension(ga_builder *b, const ga_call *call, int index);
void ga_arg_word(ga_builder *b, const ga_call *call, int index, const char *word);
void ga_arg_empty(ga_builder *b, const ga_call *call, int index, const char *usage);
bool ga_arg_is_word(const ga_builder *b, const ga_call *call, int index, const char *word);
/* Reads (n), (rows, cols) or ([rows cols]) from `count` arguments at `index`. */
ga_shape ga_arg_size(ga_builder *b, const ga_call *call, int index, int count);

/* rules_elementwise.c */
ga_dtype ga_common_dtype(ga_builder *b, ga_dtype x, ga_dtype y);
ga_id ga_cast(ga_builder *b, ga_id a, ga_dtype dtype);
ga_id ga_unary(ga_builder *b, ga_op op, ga_id a);
ga_id ga_binary(ga_builder *b, ga_op op, ga_id x, ga_id y);
ga_id ga_needs_float(ga_builder *b, const char *name, ga_id a);
ga_id ga_call_function(ga_builder *b, const ga_call *call);
ga_id ga_call_cast(ga_builder *b, const ga_call *call);
ga_id ga_call_complex(ga_builder *b, const ga_call *call);

/* fold.c: the value of `op` on known scalars. False when it is left to the device. */
bool ga_fold(ga_op op, ga_scalar x, ga_scalar y, bool is_complex, ga_scalar *result);

/* rules_algebra.c */
ga_id ga_transpose(ga_builder *b, ga_id a, bool conjugate);
ga_id ga_times(ga_builder *b, ga_id x, ga_id y);
ga_id ga_right_divide(ga_builder *b, ga_id x, ga_id y);
ga_id ga_left_divide(ga_builder *b, ga_id x, ga_id y);
ga_id ga_matrix_power(ga_builder *b, ga_id x, ga_id y);
ga_id ga_call_square(ga_builder *b, const ga_call *call);
ga_id ga_call_trace(ga_builder *b, const ga_call *call);

/* rules_parts.c */
ga_id ga_take(ga_builder *b, ga_id a, ga_slice slice, int64_t rows, int64_t cols);
ga_id ga_index(ga_builder *b, ga_id a, const ga_call *call);
ga_id ga_join(ga_builder *b, int axis, const ga_id *parts, int32_t count);
ga_id ga_diagonal_of(ga_builder *b, ga_id a);
ga_id ga_call_diag(ga_builder *b, const ga_call *call);
ga_id ga_call_reshape(ga_builder *b, const ga_call *call);
ga_id ga_call_shift(ga_builder *b, const ga_call *call);

/* rules_transforms.c */
enum { GA_FFT_INVERSE = 1, GA_FFT_2D = 2 };
ga_id ga_reduce(ga_builder *b, ga_reduction kind, int axes, ga_id a);
ga_id ga_call_reduce(ga_builder *b, const ga_call *call);
ga_id ga_call_mean(ga_builder *b, const ga_call *call);
ga_id ga_call_extreme(ga_builder *b, const ga_call *call);
ga_id ga_call_norm(ga_builder *b, const ga_call *call);
ga_id ga_call_fft(ga_builder *b, const ga_call *call);
ga_id ga_call_resize(ga_builder *b, const ga_call *call);

/* rules_leaves.c */
ga_id ga_add_leaf(ga_builder *b, ga_leaf leaf, ga_shape shape);
ga_id ga_add_number(ga_builder *b, ga_scalar value, bool is_complex);
bool ga_is_plain_number(const ga_builder *b, ga_id id);
ga_id ga_add_literal(ga_builder *b, const ga_id *numbers, int64_t rows, int64_t cols);
ga_id ga_range(ga_builder *b, ga_id first, ga_id step, ga_id last);
ga_id ga_call_generator(ga_builder *b, const ga_call *call);

#endif
