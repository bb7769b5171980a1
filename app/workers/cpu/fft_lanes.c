/* Stockham's algorithm, which needs no reordering, on vectors of real and of imaginary parts. */
#include "cpu/fft_lanes.h"

#include <omp.h>

#define INLINE static inline __attribute__((always_inline))

/* One stage turns `count` interleaved transforms into `radix` times as many of length `rest`. */
typedef struct stage {
    int64_t radix, rest, count;
} stage;

static int64_t first_radix(int64_t length)
{
    int64_t radix = length % 4 == 0 ? 4 : 2;
    while (length % radix)
        radix++;
    return radix;
}

#define REAL float
#define F(name) name##_single
#include "cpu/fft_lanes.inc"

#define REAL double
#define F(name) name##_double
#include "cpu/fft_lanes.inc"

void ga_lanes_run(const ga_fft_pass *pass, const void *roots, char *buffers, int threads)
{
    const int64_t length = ga_pass_length(pass);
    stage stages[64];
    int count = 0;
    for (int64_t rest = length; rest > 1; rest = stages[count++].rest) {
        const int64_t radix = first_radix(rest);
        stages[count] = (stage){radix, rest / radix, length / rest};
    }
    const int64_t lanes = ga_lane_count(pass->in.dtype);
    const bool is_single = ga_computes_in_single(pass->in.dtype);
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int64_t first = 0; first < pass->in.rows; first += lanes) {
        void *own = buffers + omp_get_thread_num() * ga_lanes_bytes(length);
        if (is_single)
            run_batch_single(pass, first, stages, count, roots, own);
        else
            run_batch_double(pass, first, stages, count, roots, own);
    }
}
