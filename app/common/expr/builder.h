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
    uint64_t random_calls;
    bool converts_scalars; /* --dtype applies to numbers when the expression has no matrix */

    /* A script's graph is built as it runs. Scalars are worked out at once, matrices may be empty,
     * and `learn` can fetch a value. An expression that needs any of that fails, and sets
     * `needs_script`. */
    bool is_script, needs_script;
    bool counts_lines;   /* in its messages */
    bool keeps_rounding; /* a scalar that was rounded stays a node, for the reference to weigh */
    int32_t line;
    uint64_t key;                                  /* of the random numbers */
    void (*learn)(struct ga_builder *b, ga_id id); /* makes it known, or else a literal */
    struct ga_labelling *labelling;                /* NULL unless labels are being followed */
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
    const char *text;
    ga_text_range span;
} ga_argument;

enum { GA_MAX_ARGUMENTS = 6 };

typedef struct ga_call {
    const char *name;
    int code; /* from the table of operations */
    int count;
    ga_argument args[GA_MAX_ARGUMENTS];
} ga_call;

/* builder.c */
ga_id ga_refuse(ga_builder *b, const char *format, ...) GA_PRINTF(2);
ga_id ga_refuse_memory(ga_builder *b);
ga_id ga_refuse_without_script(ga_builder *b);
/* Takes over a failure from elsewhere, and gives it the present place. */
ga_id ga_fail_here(ga_builder *b, ga_status status, const char *cause);
ga_id ga_add_node(ga_builder *b, ga_node node);
ga_id ga_add_unary(ga_builder *b, ga_node node, ga_id a);
ga_id ga_add_binary(ga_builder *b, ga_node node, ga_id x, ga_id y);
ga_id ga_add_constant(ga_builder *b, ga_scalar value, ga_dtype dtype);
/* `a` with its rows or columns repeated, or just a copy. */
ga_id ga_add_expanded(ga_builder *b, ga_id a, int64_t rows, int64_t cols);
ga_id ga_add_filled(ga_builder *b, ga_shape shape, double value);
/* The node, with its value or its literal cells fetched from the device if need be. */
ga_node ga_learn(ga_builder *b, ga_id id);
bool ga_is_leaf_of(const ga_node *node, ga_leaf_kind kind);
/* By value: adding a node moves the others. */
ga_node ga_node_of(const ga_builder *b, ga_id id);
ga_shape ga_shape_of(const ga_builder *b, ga_id id);
bool ga_is_scalar(ga_shape shape);
bool ga_is_vector(ga_shape shape);
bool ga_is_empty(ga_shape shape);
typedef struct ga_size_text {
    char text[48];
} ga_size_text;
ga_size_text ga_size_of(ga_shape shape); /* "3×4" */

/* arguments.c: each refuses, pointing at the argument, what is not of the kind asked for. */
ga_id ga_arg_matrix(ga_builder *b, const ga_call *call, int index);
int64_t ga_arg_size_part(ga_builder *b, const ga_call *call, int index); /* 0 if negative */
int ga_arg_dimension(ga_builder *b, const ga_call *call, int index);
void ga_arg_word(ga_builder *b, const ga_call *call, int index, const char *word);
void ga_arg_empty(ga_builder *b, const ga_call *call, int index, const char *usage);
bool ga_arg_is_word(const ga_call *call, int index, const char *word);
/* Reads (n), (rows, cols) or ([rows cols]) from `count` arguments at `index`. */
ga_shape ga_arg_size(ga_builder *b, const ga_call *call, int index, int count);

/* rules_elementwise.c */
ga_dtype ga_common_dtype(ga_builder *b, ga_dtype x, ga_dtype y);     /* of two integer types, x */
ga_dtype ga_arithmetic_dtype(ga_builder *b, ga_dtype x, ga_dtype y); /* refuses two of those */
ga_id ga_cast(ga_builder *b, ga_id a, ga_dtype dtype);
ga_id ga_unary(ga_builder *b, ga_op op, ga_id a);
ga_id ga_binary(ga_builder *b, ga_op op, ga_id x, ga_id y);
/* `x` where the mask is not zero, and else `y`, which has the same type. */
ga_id ga_choose(ga_builder *b, ga_id mask, ga_id x, ga_id y);
ga_id ga_test(ga_builder *b, ga_op op, ga_id x, ga_id y); /* gives 0 or 1, in a real type */
ga_id ga_call_mod(ga_builder *b, const ga_call *call);
ga_id ga_needs_float(ga_builder *b, const char *name, ga_id a);
ga_id ga_call_function(ga_builder *b, const ga_call *call);
ga_id ga_call_cast(ga_builder *b, const ga_call *call);
ga_id ga_call_complex(ga_builder *b, const ga_call *call);

/* rules_functions.c: element-wise functions that may take several operations. */
typedef enum ga_compound { GA_ANGLE, GA_HYPOT, GA_ROUND, GA_SIGN } ga_compound;
ga_id ga_call_compound(ga_builder *b, const ga_call *call);

/* fold.c: gives an element-wise node its value, if its arguments are known. False when that is left
 * to the device. */
bool ga_fold(const ga_builder *b, const ga_node *x, const ga_node *y, ga_node *node);

/* rules_algebra.c */
ga_id ga_transpose(ga_builder *b, ga_id a, bool conjugate);
ga_id ga_times(ga_builder *b, ga_id x, ga_id y);
/* Of each page of `y` by that of `x`, or by `x` if it has only the `rows` of one. */
ga_id ga_page_times(ga_builder *b, ga_id x, ga_id y, int64_t rows, int64_t pages);
ga_id ga_right_divide(ga_builder *b, ga_id x, ga_id y);
ga_id ga_left_divide(ga_builder *b, ga_id x, ga_id y);
ga_id ga_matrix_power(ga_builder *b, ga_id x, ga_id y);
ga_id ga_call_square(ga_builder *b, const ga_call *call);
ga_id ga_call_trace(ga_builder *b, const ga_call *call);

/* rules_factors.c. A factor that is not asked for is a harmless scalar. */
void ga_factorise(ga_builder *b, ga_factoring asked, ga_id a, ga_id factors[GA_FACTORS]);
ga_id ga_spectral_norm(ga_builder *b, ga_id a); /* of a matrix that has cells */

/* rules_parts.c */
ga_id ga_take(ga_builder *b, ga_id a, ga_slice slice, int64_t rows, int64_t cols);
ga_id ga_reshape(ga_builder *b, ga_id a, int64_t rows, int64_t cols); /* in column order */
ga_id ga_join(ga_builder *b, int axis, const ga_id *parts, int32_t count);
/* With so many more rows for GA_DOWN, or columns for GA_ACROSS. */
ga_id ga_with_zeros(ga_builder *b, ga_id a, int axis, int64_t count, bool are_first);
ga_id ga_diagonal_of(ga_builder *b, ga_id a);
ga_id ga_call_diag(ga_builder *b, const ga_call *call);
ga_id ga_call_triangle(ga_builder *b, const ga_call *call);
ga_id ga_call_kron(ga_builder *b, const ga_call *call);
ga_id ga_call_reshape(ga_builder *b, const ga_call *call);
ga_id ga_call_shift(ga_builder *b, const ga_call *call);

/* rules_transforms.c */
enum { GA_FFT_INVERSE = 1, GA_FFT_2D = 2 };
ga_id ga_reduce(ga_builder *b, ga_reduction kind, int axes, ga_id a);
ga_id ga_call_reduce(ga_builder *b, const ga_call *call);
ga_id ga_call_mean(ga_builder *b, const ga_call *call);
ga_id ga_call_extreme(ga_builder *b, const ga_call *call);
ga_id ga_call_norm(ga_builder *b, const ga_call *call);
ga_id ga_call_extreme_place(ga_builder *b, const ga_call *call, ga_id *place); /* [m, i] = max */
ga_id ga_with_length(ga_builder *b, ga_id a, int axis, int64_t length); /* cut, or with zeros */
ga_id ga_fourier(ga_builder *b, ga_id a, int axes, bool inverse);
ga_id ga_call_fft(ga_builder *b, const ga_call *call);
ga_id ga_call_resize(ga_builder *b, const ga_call *call);

/* rules_convolution.c */
typedef enum ga_convolver { GA_CONV, GA_CONV2, GA_FILTER2 } ga_convolver;
/* So many cells of the full convolution, from the row and the column of `corner`. */
ga_id ga_convolve(ga_builder *b, ga_id image, ga_id kernel, ga_slice corner, int64_t rows,
                  int64_t cols);
ga_id ga_call_convolve(ga_builder *b, const ga_call *call);

/* rules_leaves.c */
ga_id ga_add_leaf(ga_builder *b, ga_leaf leaf, ga_shape shape); /* in the job's type */
ga_id ga_add_leaf_as_is(ga_builder *b, ga_leaf leaf, ga_shape shape);
ga_id ga_add_number(ga_builder *b, ga_scalar value, bool is_complex);
bool ga_is_plain_number(const ga_builder *b, ga_id id);
ga_id ga_add_literal(ga_builder *b, const ga_id *numbers, int64_t rows, int64_t cols);
/* The cell of a range or a literal, in row order. */
ga_scalar ga_known_cell(const ga_builder *b, const ga_node *leaf, int64_t index);
ga_id ga_add_cells(ga_builder *b, const ga_scalar *cells, ga_shape shape);  /* as a literal */
ga_id ga_add_run(ga_builder *b, double first, double step, ga_shape shape); /* as a range */
ga_id ga_range(ga_builder *b, ga_id first, ga_id step, ga_id last);
/* The type of the numeric class that is named so, such as 'single'. Refuses any other name. */
ga_dtype ga_class_named(ga_builder *b, const char *name);
uint64_t ga_next_key(ga_builder *b); /* of a random matrix */
ga_id ga_call_generator(ga_builder *b, const ga_call *call);

#endif
