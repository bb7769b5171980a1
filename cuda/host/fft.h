/* The kernels around cuFFT. */
#ifndef GA_CUDA_HOST_FFT_H
#define GA_CUDA_HOST_FFT_H

#include "host/context.h"

GA_BEGIN_C

/* Completes `out` from the part that cuFFT has computed, which is either the first cells of `out`
 * itself or lies elsewhere, row by row or column by column. Mirrors the half that a real transform
 * along `mirrored_axes` leaves out. A `divisor` above 1 is an inverse's; that of real input was
 * computed as the forward transform, and is conjugated here. */
void ga_fft_complete(const ga_context *context, const ga_tensor *computed, const ga_tensor *out,
                     int mirrored_axes, int64_t divisor);

/* Makes dense real cells complex, or takes the real parts of complex ones. */
void ga_fft_convert(const ga_context *context, const ga_tensor *in, const ga_tensor *out);

/* fft_pass.cu: begins a transform down the columns of dense complex cells, fewer than 2³¹ in
 * at least two columns. What remains is the transform down `radix` times as many columns, that
 * much shorter. The radix is 0 for a length that no pass divides. */
int ga_fft_pass_radix(int64_t length);
void ga_fft_pass(const ga_context *context, const ga_tensor *in, void *out, bool goes_back);

GA_END_C
#endif
