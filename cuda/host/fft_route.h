/* The way that a Fourier transform takes through cuFFT. */
#ifndef GA_CUDA_HOST_FFT_ROUTE_H
#define GA_CUDA_HOST_FFT_ROUTE_H

#include "expr/plan.h"

GA_BEGIN_C

typedef struct ga_fft_route {
    bool widens;     /* real cells take the complex transform */
    bool splits;     /* rows and columns get a plan each, not one 2-D plan */
    bool is_compact; /* half a spectrum goes to the workspace, not into the gaps of the result */
    /* Of the transform down the columns */
    bool transposes_in, transposes_out;
    int passes; /* of ga_fft_pass, before cuFFT does the rest */
} ga_fft_route;

ga_fft_route ga_fft_route_of(const ga_step *step);

GA_END_C
#endif
