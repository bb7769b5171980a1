/* An expression as a graph of typed, shaped nodes. Arguments precede their users, conversions are
 * explicit, and the last node is the result. */
#ifndef GA_EXPR_GRAPH_H
#define GA_EXPR_GRAPH_H

#include "expr/factoring.h"
#include "ops/ops.h"

GA_BEGIN_C

enum { GA_MAX_EXPRESSION_BYTES = 65536, GA_MAX_NESTING = 256 };

typedef enum ga_node_kind {
    GA_NODE_CONSTANT,
    GA_NODE_LEAF,
    GA_NODE_MAP, /* an argument with one row or one column expands */
    GA_NODE_TRANSPOSE,
    GA_NODE_PRODUCT,
    GA_NODE_SOLVE,
    GA_NODE_INVERSE,
    GA_NODE_DETERMINANT,
    GA_NODE_FACTOR, /* see factoring.h */
    GA_NODE_REDUCE,
    GA_NODE_FFT,
    GA_NODE_RESIZE,
    GA_NODE_SCAN,     /* the running total of each line */
    GA_NODE_SORT,     /* each line in order. Of equal cells, the earlier comes first. */
    GA_NODE_TALLY,    /* a total for each bin; the second argument has each cell's bin, from 1 */
    GA_NODE_ZOOM,     /* one pass of imresize */
    GA_NODE_CONVOLVE, /* the part of the full convolution that starts at the corner in `slice` */
    GA_NODE_SLICE,
    GA_NODE_RESHAPE,  /* the same cells in row-major order, in another shape */
    GA_NODE_JOIN,     /* two matrices, stacked or side by side */
    GA_NODE_DIAGONAL, /* a column on the diagonal of a square of zeros */
    GA_NODE_VIEW,     /* the argument's cells, found through three strides */
    GA_NODE_SAMPLE,   /* some rows of the argument; only in what ga_graph_sample makes */

    /* Only scripts have the rest. An offset is a float64 that counts cells in row order, from 0. */
    GA_NODE_GENERATE, /* the range, identity or random matrix that `leaf` describes */
    GA_NODE_GATHER,   /* the cells of the first argument at the offsets in the second */
    GA_NODE_FIND,     /* the offsets of the argument's cells that are not zero, which are so many */
    /* These three have no value. A graph that ends in them writes to some of its leaves. */
    GA_NODE_STORE,   /* the first argument goes into the second: a leaf, or a part of one */
    GA_NODE_SCATTER, /* a pair of cells and their offsets goes into a leaf; a later cell wins */
    GA_NODE_PAIR
} ga_node_kind;

typedef enum ga_leaf_kind {
    GA_LEAF_INPUT,
    GA_LEAF_LITERAL,
    GA_LEAF_RANGE,
    GA_LEAF_ZEROS,
    GA_LEAF_ONES,
    GA_LEAF_EYE,
    GA_LEAF_RAND,
    GA_LEAF_RANDN,
    GA_LEAF_HELD /* what a script has computed */
} ga_leaf_kind;

/* A matrix that is there before the graph is computed. */
typedef struct ga_leaf {
    ga_leaf_kind kind;
    int32_t index;            /* among the graph's leaves */
    int32_t source;           /* which input, where in `literals`, or which call of rand or randn */
    double first, step, last; /* of a range */
    uint64_t key;             /* of a script's random matrix */
} ga_leaf;

/* Cell (r, c) is cell (row + r·row_step, col + c·col_step + r·skew) of the argument. */
typedef struct ga_slice {
    int64_t row, row_step, col, col_step, skew;
} ga_slice;

/* Cell (r, c) is the argument's at offset + r·row_stride + c·col_stride, in row order. After every
 * `run` rows, or for GA_ACROSS columns, the offset grows by `jump` more. */
typedef struct ga_strided_view {
    int64_t offset, row_stride, col_stride;
    int64_t axis, run, jump;
} ga_strided_view;

static inline int64_t ga_view_offset(ga_strided_view view, int64_t row, int64_t col)
{
    return view.offset + row * view.row_stride + col * view.col_stride +
           (view.axis == GA_DOWN ? row : col) / view.run * view.jump;
}

/* How a scan, a sort or a tally goes. */
typedef struct ga_statistic {
    uint8_t reduction; /* of a scan or a tally. A bin without cells keeps the start. */
    bool descends;     /* NaN counts as the largest */
    /* A sort gives only the first cell of each line, and NaN comes last in either direction. Over
     * GA_BOTH, the whole matrix in column order is one line. */
    bool is_extreme;
    /* A tally counts the cells between rising float64 edges, which are its second argument. A bin
     * has its left edge, and the last one has both. */
    bool has_edges;
    /* In float64 and from 1: where a sort's cells come from, or the bin of each cell, or else 0 */
    bool gives_places;
} ga_statistic;

typedef enum ga_zoom_kernel { GA_BOX, GA_TRIANGLE, GA_CUBIC } ga_zoom_kernel;

typedef struct ga_zoom {
    double scale;
    ga_zoom_kernel kernel;
    int32_t smooths; /* the kernel is 1 / scale times as wide */
} ga_zoom;

/* Of its kernel, in cells of the argument. */
static inline double ga_zoom_width(ga_zoom zoom)
{
    const double width = zoom.kernel == GA_BOX ? 1 : zoom.kernel == GA_TRIANGLE ? 2 : 4;
    return zoom.smooths ? width / zoom.scale : width;
}

/* Bytes of the expression's text. */
typedef struct ga_text_range {
    int32_t start, length;
} ga_text_range;

typedef struct ga_node {
    ga_node_kind kind;
    ga_shape shape;
    int32_t args[2], arg_count;
    int32_t uses;
    ga_text_range place; /* of the operator or function name that it comes from */
    int32_t line;        /* of a script's statement */
    uint32_t kinds;      /* a bit for its own kind and for that of every node that it depends on */
    int axes;            /* of a reduction, transform or join */
    /* Above 1, a product or a transform of both axes works on each of so many pages, which lie one
     * below the other. One factor may be a single page. */
    int32_t pages;
    union {
        ga_op op;
        ga_leaf leaf;
        ga_slice slice;
        ga_factoring factoring;
        ga_strided_view view;
        ga_statistic statistic;
        ga_zoom zoom;
        struct {
            ga_reduction kind;
            int64_t divisor; /* of a mean; else 1 */
        } reduce;
        struct {
            bool inverse;
            bool half; /* only in what ga_graph_halve_spectra makes */
        };
        bool conjugate, corners;
        bool in_place; /* a store's value may come from the leaf that it goes into */
    };
    bool is_known; /* a scalar whose value the parser has worked out; true of every constant */
    ga_scalar value;
    int symmetric_axes; /* along which it is conjugate-symmetric, as a real matrix's transform is */
} ga_node;

typedef struct ga_graph {
    ga_node *nodes;
    int32_t count, leaf_count;
    ga_scalar *literals;
    int32_t literal_count;
    char result_name[GA_NAME_SIZE];
} ga_graph;

typedef struct ga_symbol {
    char name[GA_NAME_SIZE];
    ga_shape shape;
    ga_scalar value; /* of its first cell. Only a script's scalars have a use for it. */
    int32_t pages;   /* as in a matrix */
    const struct ga_labels *labels[2]; /* of its rows and its columns; see label_lists.h */
} ga_symbol;

/* Everything that decides a graph. Client and worker parse the same source to the same graph. */
typedef struct ga_formula {
    const char *text;
    const ga_symbol *symbols;
    int32_t symbol_count;
    ga_dtype dtype;
    /* As in ga_job_spec */
    const char *outputs;
    bool is_script, sets_parameters;
    uint64_t seed;
} ga_formula;

/* Makes `root` the last node, drops what it does not need, and fills in uses, kinds and leaves. */
bool ga_graph_prune(ga_graph *graph, int32_t root);
/* A new graph in which equal subexpressions are one node, with the same leaves and without the
 * literals. */
ga_status ga_graph_share(const ga_graph *graph, ga_graph *shared, ga_error *error);
void ga_graph_free(ga_graph *graph);

/* Whether the node is of this kind, or depends on one that is. */
static inline bool ga_node_follows(const ga_node *node, ga_node_kind kind)
{
    return node->kinds >> kind & 1;
}

static inline bool ga_node_only_writes(const ga_node *node)
{
    return node->kind == GA_NODE_STORE || node->kind == GA_NODE_SCATTER ||
           node->kind == GA_NODE_PAIR;
}

static inline bool ga_node_reduces(const ga_node *node, ga_reduction_kind kind)
{
    return node->kind == GA_NODE_REDUCE && ga_reductions[node->reduce.kind].kind == kind;
}

/* Of an argument of a node with pages: the rows of one page. */
int64_t ga_node_page_rows(const ga_node *nodes, const ga_node *node, int arg);
/* How many terms each cell of a product, sum or norm adds up; 0 for any other node. */
int64_t ga_node_terms(const ga_graph *graph, const ga_node *node);
/* A cell of a GA_NODE_GENERATE, by its offset. */
double ga_generated_cell(const ga_node *node, int64_t offset);
/* The line that a byte of the text is on, from 1, and the byte at which that line starts. */
int32_t ga_text_line(const char *text, int32_t byte, int32_t *start);
/* The place of a byte of the text, in characters from 1. */
int64_t ga_text_column(const char *text, int32_t byte);

static inline const ga_node *ga_graph_result(const ga_graph *graph)
{
    return &graph->nodes[graph->count - 1];
}

GA_END_C
#endif
