/* What an element-wise kernel is launched with. NVRTC compiles this file too. */
#ifndef GA_CUDA_MAP_ARGUMENTS_H
#define GA_CUDA_MAP_ARGUMENTS_H

/* A tensor, or the bytes of a constant. */
typedef struct __attribute__((aligned(16))) ga_map_slot {
    void *data;
    long long row_stride, col_stride;
    long long moves_in_packs; /* every pack of a row is contiguous and aligned */
} ga_map_slot;

/* The kernel's parameter is this, followed by as many slots as it uses. The first is the output. */
typedef struct __attribute__((aligned(16))) ga_map_header {
    long long rows, cols;
    int *saturated;
} ga_map_header;

typedef enum ga_map_kind {
    GA_MAP_FLAT,    /* all tensors are dense and aligned: one row of packs */
    GA_MAP_STRIDED, /* packs along each row */
    GA_MAP_NAIVE    /* one thread per cell */
} ga_map_kind;

enum { GA_MAP_THREADS = 256 };

#endif
