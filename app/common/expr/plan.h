/* A graph lowered to the steps that a backend executes, in order, over numbered buffers. */
#ifndef GA_EXPR_PLAN_H
#define GA_EXPR_PLAN_H

#include "expr/graph.h"

GA_BEGIN_C

/* A strided window on a buffer. A stride of 0 repeats a row or a column. */
typedef struct ga_tensor {
    void *data; /* its first cell, once the step is bound to memory */
    ga_dtype dtype;
    int32_t buffer;
    int64_t offset, rows, cols, row_stride, col_stride; /* in cells */
    /* Unless `run` is 0, as in a ga_strided_view. Only a fusion with `views` has such tensors. */
    int32_t axis, run;
    int64_t jump;
} ga_tensor;

enum { GA_MAX_INSTRUCTIONS = 64, GA_MAX_OPERANDS = GA_MAX_INSTRUCTIONS / 2, GA_MAX_PARTS = 8 };

/* `a` and `b` are earlier instructions; for a load or a constant, `a` says which. A store is a
 * second result of an element-wise step: it writes `a` to the tensor `in[b]`. */
typedef struct ga_instruction {
    uint8_t op, dtype, a, b;
    uint8_t reduction, is_mean; /* of GA_OP_REDUCE, which gives one value for each line */
} ga_instruction;

/* A chain of element-wise operations. The last instruction is the result. */
typedef struct ga_map_program {
    int32_t count, constant_count;
    ga_instruction code[GA_MAX_INSTRUCTIONS];
    uint16_t lines[GA_MAX_INSTRUCTIONS]; /* of a script, for the operations; else 0 */
    ga_scalar constants[GA_MAX_OPERANDS];
} ga_map_program;

typedef enum ga_step_kind {
    /* These three may have a program, and then their tensors may be strided. Its inputs are all
     * expanded to the cells that it walks over. */
    GA_STEP_MAP,
    GA_STEP_LINES,  /* a program that reduces rows or columns; `out` may have one cell for each */
    GA_STEP_REDUCE, /* of its program's result or, without one, of its input */
    GA_STEP_JOIN,   /* copies each input, which may be strided, to its corner */
    GA_STEP_TRANSPOSE,
    GA_STEP_PRODUCT,
    GA_STEP_FFT,
    GA_STEP_RESIZE,
    GA_STEP_SCAN,
    GA_STEP_SORT, /* a second input is a second result: the places of the cells in `out` */
    GA_STEP_TALLY,
    GA_STEP_ZOOM,
    GA_STEP_CONVOLVE, /* from the first of `corners_of`; convolution.h explains a third input */
    GA_STEP_SOLVE,
    GA_STEP_INVERSE,
    GA_STEP_DETERMINANT,
    GA_STEP_FACTOR,
    GA_STEP_GENERATE,
    GA_STEP_VIEW, /* copies its input's view or, with `inverse`, into its output's */
    GA_STEP_GATHER,
    GA_STEP_SCATTER, /* its first input has a cell for each offset, or one for all */
    GA_STEP_FIND,
    GA_STEP_KIND_COUNT
} ga_step_kind;

typedef enum ga_orientation { GA_PLAIN, GA_TRANSPOSED, GA_CONJUGATED } ga_orientation;

typedef struct ga_step {
    ga_step_kind kind;
    int32_t input_count;
    ga_tensor out;
    ga_orientation orientation[2]; /* how a product or a transpose reads its inputs */
    bool accumulate;               /* a floating-point product adds to `out` */
    int axes;                      /* of a reduction, lines or a transform */
    ga_reduction reduction;        /* works in float64 or int64, then rounds to the type of `out` */
    double divisor;
    bool inverse, corners;
    struct {
        int64_t row, col;
    } corners_of[GA_MAX_PARTS];
    bool half; /* a transform to or from a half spectrum; see half_spectra.h */
    ga_leaf generated;
    ga_zoom zoom;
    ga_factoring factoring;
    ga_strided_view view;
    /* Above 1, the tensors are the first of so many pages. A shared input is the same for all. */
    int32_t pages;
    bool is_shared[2];
    ga_statistic statistic;
    int32_t line;                 /* of a script */
    struct ga_pipeline *pipeline; /* that starts here, and is executed in place of its steps */
    ga_map_program program;
    ga_tensor in[GA_MAX_OPERANDS];
} ga_step;

typedef struct ga_buffer {
    int64_t bytes; /* 0 if only a pipeline has it */
    int32_t first_step, last_step;
    ga_shape shape;
} ga_buffer;

/* The graph's leaves are the first buffers, and the result is the one after them. */
typedef struct ga_plan {
    ga_step *steps;
    ga_buffer *buffers;
    int32_t step_count, buffer_count, leaf_count;
} ga_plan;

/* What a backend's steps can take in. With all zeros, equal subexpressions are computed once,
 * element-wise chains become one step, and products absorb transposes. */
typedef struct ga_fusion {
    bool into_reductions; /* a reduction computes its argument */
    bool transposes;      /* an element-wise step reads a transposed operand in place */
    bool recomputes;      /* several steps compute a cheap value, if that moves fewer bytes */
    bool joins;           /* small or narrow parts of a join are copied by one step */
    /* For a script: a step may store several results, and a small one computes its own scalars. */
    bool saves_launches;
    /* Lines up to these are reduced inside the step that uses the result. Needs the first.
     * Columns may be twice as long where they come in whole, aligned strips of 16. */
    int64_t longest_row_bytes, longest_column_bytes;
    int64_t batched_cells; /* a script's real steps up to this need no launch of their own */
    uint32_t piped_dtypes; /* a bit for each type that a script's pipelines may hold */
    bool views;            /* a program reads or writes a view where it lies */
    bool variances;        /* of long float32 lines read their cells once, and sum in float64 */
} ga_fusion;

/* Then several plain steps are quicker than one that reduces lines or joins parts. */
static inline bool ga_is_batched(const ga_fusion *fusion, ga_shape shape)
{
    return fusion->saves_launches && shape.rows * shape.cols <= fusion->batched_cells &&
           shape.dtype == ga_type(shape.dtype)->computes_in;
}

/* Without `fusion`, each node is a step of its own. */
ga_status ga_plan_create(const ga_graph *graph, const ga_fusion *fusion, ga_plan *plan,
                         ga_error *error);
void ga_plan_free(ga_plan *plan);

/* step.c */
ga_tensor ga_tensor_dense(ga_shape shape, void *data);
bool ga_tensor_is_dense(const ga_tensor *tensor);
ga_tensor ga_tensor_window(ga_tensor tensor, int64_t row, int64_t col, int64_t rows, int64_t cols);
ga_tensor ga_tensor_transposed(ga_tensor tensor);
/* The same without repeated rows or columns, and the reverse. */
ga_tensor ga_tensor_distinct(ga_tensor tensor);
ga_tensor ga_tensor_expand(ga_tensor tensor, int64_t rows, int64_t cols);
/* Whether the stretches of a buffer that they lie in meet. */
bool ga_tensors_overlap(const ga_tensor *a, const ga_tensor *b);
int64_t ga_tensor_bytes(const ga_tensor *tensor); /* of its distinct cells */

/* Sets the tensors of `page`, a copy of the step, to those of a page. */
void ga_turn_to_page(const ga_step *step, int64_t index, ga_step *page);

const char *ga_step_name(const ga_step *step); /* "the product" */
int64_t ga_step_inner_size(const ga_step *product);
double ga_step_bytes(const ga_step *step);
double ga_step_flops(const ga_step *step);

GA_END_C
#endif
