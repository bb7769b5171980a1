/* Element-wise steps and joins in a row, over matrices of about one size, that read only cells near
 * those that they write: several passes of a stencil, with their borders and their shifts. A device
 * can run them in one go down the rows, keeping only the last few rows of each matrix, so that what
 * lies between the first and the last is never stored.
 *
 * All its matrices share the top left corner, and rows and columns wrap round at the largest size.
 * So the last row lies next to the first, and a circular shift is a shift like any other. */
#ifndef GA_EXPR_PIPELINE_H
#define GA_EXPR_PIPELINE_H

#include "expr/plan.h"

GA_BEGIN_C

enum { GA_MOST_STAGES = 64, GA_MOST_PIECES = 64, GA_MOST_PIPED_CODE = 320 };
enum { GA_MOST_SLOTS = 120 }; /* stages in memory, windows, constants and other tensors, together */

/* A matrix. In turn t it gets its row t - lag. */
typedef struct ga_stage {
    int8_t lag;
    uint8_t dtype, depth; /* rows that are kept */
    uint8_t is_loaded, is_stored;
} ga_stage;

/* A load reads the stage `a`, so far away. Without `is_near`, it reads a tensor where it lies. */
typedef struct ga_piped_instruction {
    ga_instruction code;
    int8_t down, across, is_near;
} ga_piped_instruction;

/* A program for a window of a stage, whose operands count from `first`. One that `fills` is run for
 * the whole stage, and the others then overwrite their windows. */
typedef struct ga_piece {
    int16_t first, count;
    int16_t stage, fills;
} ga_piece;

/* All but sizes and constants. It has no padding, so that it can be compared byte by byte. */
typedef struct ga_pipeline_form {
    int16_t stage_count, piece_count, code_count;
    int16_t first_turn,
        last_lag;  /* rows from r to s need the turns from r + one to s + the other */
    int16_t reach; /* columns that a result needs on either side */
    ga_stage stages[GA_MOST_STAGES]; /* each after those that it reads */
    ga_piece pieces[GA_MOST_PIECES];
    ga_piped_instruction code[GA_MOST_PIPED_CODE];
} ga_pipeline_form;

typedef struct ga_window {
    int32_t row, col, rows, cols;
} ga_window;

typedef struct ga_pipeline {
    int32_t step_count;
    int32_t rows, cols;
    double bytes; /* that it loads and stores */
    ga_pipeline_form form;
    /* These point into the steps. */
    struct {
        const ga_tensor *part;
        int32_t rows, cols;
    } matrices[GA_MOST_STAGES];
    ga_window windows[GA_MOST_PIECES];
    const void *operands[GA_MOST_PIPED_CODE]; /* a ga_scalar or a ga_tensor, if it needs one */
} ga_pipeline;

/* Whether a matrix is of a size and a type to go through one. */
bool ga_may_be_piped(uint32_t dtypes, ga_shape shape);
/* Gives the first step of each its `pipeline`, and adjusts the buffers. False if memory ran out. */
bool ga_find_pipelines(ga_plan *plan, uint32_t dtypes);

GA_END_C
#endif
