/* How the lines of a Fourier transform are computed, and the tables for that. */
#ifndef GA_CPU_FFT_PLANS_H
#define GA_CPU_FFT_PLANS_H

#include "cpu/fft_lanes.h"

typedef enum ga_fft_method {
    GA_BY_FFTW,
    GA_BY_LANES,      /* many lines at once, so not for ga_fft_line */
    GA_BY_FOUR_STEPS, /* a long line is folded into a matrix, whose columns and rows fill the lanes
                       */
    GA_BY_CHIRP       /* Bluestein's: a convolution at a longer, easier length */
} ga_fft_method;

typedef struct ga_fft_problem {
    ga_fft_method method;
    ga_dtype in, out; /* if one is real, the other has the first n/2 + 1 bins */
    int64_t length;
    int threads; /* that share one line */
} ga_fft_problem;

typedef struct ga_fft_plan {
    ga_fft_problem problem;
    void *fftw;
    void *table;  /* the roots, the twiddle factors or the chirp */
    void *filter; /* the spectrum that a chirp convolves with */
    struct ga_fft_plan *inner[2];
    int64_t scratch_bytes; /* for ga_fft_line */
} ga_fft_plan;

ga_fft_method ga_fft_method_for(const ga_fft_pass *pass);
ga_fft_plan *ga_fft_plan_create(ga_fft_problem problem); /* NULL if memory runs out */
void ga_fft_plan_free(ga_fft_plan *plan);

/* Transforms one dense line: backward to real cells, and otherwise forward. Overwrites `in`. Both
 * have room for n complex cells, and all three are aligned to GA_LANE_BYTES. */
void ga_fft_line(const ga_fft_plan *plan, void *in, void *out, char *scratch);

#endif
