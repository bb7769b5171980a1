/* The kernels around cuFFT. */
#ifndef GA_CUDA_HOST_FFT_H
#define GA_CUDA_HOST_FFT_H

#include "host/context.h"

GA_BEGIN_C

/* Completes the step's output: mirrors the half that a real transform leaves out, and scales an
 * inverse. For real input an inverse is the forward transform, conjugated here. */
void ga_fft_complete(const ga_context *context, const ga_step *step);

GA_END_C
#endif
