/* Chains of float32 or float64 arithmetic, such as (a - b) / c + 4 * d. A chain keeps a few vectors
 * in the processor's registers and takes them through all of its links, so nothing is stored on the
 * way. It rounds exactly as the separate operations would. */
#ifndef GA_CPU_CHAINS_H
#define GA_CPU_CHAINS_H

#include "cpu/tiles.h"

/* What a link makes of the running value x and its operand y. */
// clang-format off
#define GA_LINK_ROWS(ROW)                                                                          \
    ROW(START, y) ROW(ADD, x + y) ROW(SUBTRACT, x - y) ROW(SUBTRACT_FROM, y - x)                   \
    ROW(MULTIPLY, x * y) ROW(DIVIDE, x / y) ROW(DIVIDE_INTO, y / x)
// clang-format on
#define GA_LINK_ID(id, value) GA_LINK_##id,
typedef enum ga_link_op { GA_LINK_ROWS(GA_LINK_ID) } ga_link_op;

enum { GA_MOST_LINKS = 16 };

/* Each row of a view is contiguous, or repeats a cell. */
typedef struct ga_link {
    ga_link_op op;
    const ga_view *operand;
    const ga_view *factor; /* that the operand is multiplied by first; may be NULL */
    int64_t ahead;         /* bytes from the operand to cells that are worth prefetching; else 0 */
} ga_link;

/* A row has at least 64 bytes, and `out` overlaps no operand. */
typedef void ga_chain_loop(char *out, int64_t out_stride, const ga_link *links, int count,
                           int64_t rows, int64_t cols);

/* The best for this processor, or NULL if the type has none. */
ga_chain_loop *ga_chain_loop_for(ga_dtype dtype);

#endif
