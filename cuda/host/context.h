/* The CUDA backend. Host code is C; each family of kernels is a .cu file behind C entries. */
#ifndef GA_CUDA_HOST_CONTEXT_H
#define GA_CUDA_HOST_CONTEXT_H

#include "core/dtype.h"
#include "host/batch.h"
#include "host/program.h"

#include <cuda_runtime_api.h>

GA_BEGIN_C

enum { GA_INTERVALS = 128, GA_MAX_STAGERS = 16, GA_LOADED_KERNELS = 61 };

typedef struct ga_interval {
    cudaEvent_t start, stop;
    ga_phase phase;
} ga_interval;

/* A pinned buffer through which one thread moves unpinned memory. */
typedef struct ga_stager {
    char *buffer;
    cudaEvent_t is_free;
} ga_stager;

struct ga_context {
    int index;
    ga_device device;
    int l2_bytes, max_shared_bytes;
    ga_card card;
    int has_watchdog; /* it drives a display, and ends a kernel that runs for seconds */

    cudaStream_t streams[GA_PHASE_COUNT];
    cudaStream_t stream; /* of the open phase */
    ga_phase phase;
    int lanes;
    ga_interval intervals[GA_INTERVALS]; /* a ring */
    int64_t intervals_opened, intervals_read;
    cudaEvent_t lane_ends[GA_MAX_LANES];
    double ms[GA_PHASE_COUNT];
    cudaEvent_t stamps[GA_STAMPS]; /* made when first needed */

    ga_stager stagers[GA_MAX_STAGERS];
    int stager_count;
    bool has_pinned_stagers;
    ga_batch batch;

    int *saturated;    /* on the device */
    bool may_saturate; /* a step since the last finish could have set it */
    void *scratch;     /* on the device, for reductions; its tickets are zero between kernels */
    void *cache_filler;
    const void *loaded[GA_LOADED_KERNELS]; /* some of the built-in ones that are */

    /* Made when first needed */
    struct ga_cublas *cublas;
    struct ga_cusolver *cusolver;
    struct ga_splitter *splitter;
    struct ga_jit *jit;
    struct ga_fft_plans *fft_plans;
};

/* A failure is a fault of the device, which ends the worker, unless it is lack of memory. */
ga_status ga_cuda_check(cudaError_t code, const char *doing, ga_error *error);

/* devices.c */
ga_status ga_cuda_open(int index, ga_context **context, ga_device *device, ga_error *error);
ga_status ga_cuda_list(ga_context *context, ga_device *devices, int capacity, int *count,
                       ga_error *error);

/* phases.c */
cudaError_t ga_phases_create(ga_context *context);
void ga_phase_begin(ga_context *context, ga_phase phase, int lanes);
void ga_phase_end(ga_context *context);
void ga_phase_stamp(ga_context *context, int slot);
double ga_phase_between(ga_context *context, int first, int second);
ga_status ga_phases_finish(ga_context *context, ga_outcome *outcome, ga_error *error);

/* transfer.c */
cudaError_t ga_stagers_create(ga_context *context);
ga_status ga_cuda_copy(ga_context *context, const ga_tensor *host, void *device, ga_error *error);
ga_status ga_cuda_move(ga_context *context, ga_phase direction, void *host, void *device,
                       int64_t bytes, ga_error *error);

/* cache.cu */
void ga_cuda_clear_cache(ga_context *context);
/* Fails if the worker was built with no code that the current device can run. */
cudaError_t ga_cuda_check_code(void);

/* probe.cu */
int64_t ga_cuda_probe_bytes(ga_context *context);
double ga_cuda_probe(ga_context *context, ga_probe probe, void *block, int64_t bytes);
/* blas.c: the probes of the tensor cores, for a run that has loaded cuBLAS. */
double ga_blas_probe(const ga_context *context, ga_probe probe, void *block, int64_t bytes);

/* launch.c */
typedef struct ga_launch {
    unsigned grid[2], block[2];
} ga_launch;
ga_status ga_check_block(const ga_context *context, const ga_task *task);
/* One thread per cell in the task's block shape, as far as the grid's limits allow. */
ga_launch ga_naive_launch(const ga_context *context, const ga_task *task, int64_t rows,
                          int64_t cols);
ga_launch ga_linear_launch(int64_t blocks, int block_x, int block_y);
/* Records what ran, and checks the launch. `launch` is NULL for a library's kernels. */
ga_status ga_report_launch(const ga_task *task, ga_variant variant, const ga_launch *launch);

/* The families */
ga_status ga_cuda_program_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_program(ga_context *context, const ga_task *task); /* maps, lines, reductions */
ga_status ga_cuda_pipeline_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_pipeline(ga_context *context, const ga_task *task);
ga_status ga_cuda_join(ga_context *context, const ga_task *task);
ga_status ga_cuda_transpose(ga_context *context, const ga_task *task);
ga_status ga_cuda_product_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_product(ga_context *context, const ga_task *task);
ga_status ga_cuda_fft_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_fft(ga_context *context, const ga_task *task);
ga_status ga_cuda_resize(ga_context *context, const ga_task *task);
ga_status ga_cuda_zoom_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_zoom(ga_context *context, const ga_task *task);
ga_status ga_cuda_convolve_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_convolve(ga_context *context, const ga_task *task);
ga_status ga_cuda_solve_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_solve(ga_context *context, const ga_task *task); /* inverse and determinant too */
ga_status ga_cuda_generate(ga_context *context, const ga_task *task);
ga_status ga_cuda_view(ga_context *context, const ga_task *task);
ga_status ga_cuda_gather(ga_context *context, const ga_task *task);
ga_status ga_cuda_scatter_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_scatter(ga_context *context, const ga_task *task);
ga_status ga_cuda_find_prepare(ga_context *context, const ga_task *task, int64_t *workspace);
ga_status ga_cuda_find(ga_context *context, const ga_task *task);

/* transpose.cu: the transpose of a rows×cols block whose rows lie `in_stride` cells apart. */
ga_launch ga_transpose_cells(const ga_context *context, void *out, const void *in, int64_t rows,
                             int64_t cols, int64_t in_stride, ga_dtype dtype, bool conjugate);

GA_END_C
#endif
