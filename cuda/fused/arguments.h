/* What a kernel that runs a program is launched with.
 *
 * Such a kernel is a walk and a Body. The walk gives each thread its cells, as a cursor. The Body
 * loads them and computes: it is written for the program, and compiled by NVRTC unless the worker
 * has it built in. So the files of this folder include no system header. */
#ifndef GA_FUSED_ARGUMENTS_H
#define GA_FUSED_ARGUMENTS_H

/* A tensor, or the bytes of a constant. */
typedef struct __attribute__((aligned(16))) ga_map_slot {
    void *data;
    long long row_stride, col_stride;
    long long last; /* of a staged source: the last cell that may be read */
} ga_map_slot;

/* The same bytes, for a tensor that jumps. */
typedef struct ga_jumping_slot {
    void *data;
    int row_stride, col_stride, jump;
    unsigned magic, shift; /* divide by the length of a run */
} ga_jumping_slot;

/* The kernel's parameter is this, followed by as many slots as it uses. The first is the output. */
typedef struct __attribute__((aligned(16))) ga_map_header {
    long long rows, cols;  /* that are walked over */
    unsigned magic, shift; /* divide by `cols` */
    int *saturated;

    /* Of reductions */
    double divisor, reciprocal;
    float divisor_pair[2];
    long long out_rows, out_cols;
    int span;  /* threads that share a row, or that lie side by side over columns */
    int parts; /* blocks that share a result */
    void *partials;
    unsigned *tickets;
} ga_map_header;

/* How a tensor's cells are found. */
typedef enum ga_access {
    GA_ACCESS_CELLS,  /* one by one, through both strides */
    GA_ACCESS_PACKS,  /* each pack lies in one row, contiguous and aligned */
    GA_ACCESS_FLAT,   /* the same, by the index among all cells */
    GA_ACCESS_ROWS,   /* one cell serves a whole row */
    GA_ACCESS_ONCE,   /* one cell serves all */
    GA_ACCESS_STAGED, /* through shared memory */
    /* Added to the first two, for a tensor that jumps after so many rows or columns */
    GA_JUMPS_DOWN = 8,
    GA_JUMPS_ACROSS = 16
} ga_access;

/* Which fold a reduction takes. */
enum {
    GA_FOLD_MEAN = 1,
    GA_FOLD_FLOAT32 = 2, /* on a card whose float64 is slow */
    GA_FOLD_SHORT = 4    /* a thread adds only a few cells, and the result is of half precision */
};

enum {
    GA_MAP_THREADS = 256,
    GA_BLOCKS_PER_SM = 4,            /* of a reduction's one wave */
    GA_LARGEST_TOTAL = 32,           /* bytes of a fold's running value */
    GA_SCRATCH_PER_BLOCK = 2048 + 16 /* a reduction's partial results and its ticket */
};

#endif
