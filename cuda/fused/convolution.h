/* What a convolution's kernel is launched with. See expr/convolution.h for the sizes. */
#ifndef GA_FUSED_CONVOLUTION_H
#define GA_FUSED_CONVOLUTION_H

typedef struct ga_convolution_arguments {
    void *out;
    const void *image, *kernel;
    long long rows, cols, kernel_rows, kernel_cols, out_rows, out_cols, top, left;
    const void *circular; /* from the first cell that is wanted; NULL if there is none */
    long long circular_cols;
    unsigned tiles_across;
} ga_convolution_arguments;

enum { GA_CONVOLVING_THREADS = 128 };

#endif
