/* Convolution on a GPU. */
#ifndef GA_CUDA_HOST_CONVOLVE_H
#define GA_CUDA_HOST_CONVOLVE_H

#include "expr/convolution.h"
#include "fused/convolution.h"
#include "host/context.h"
#include "host/source.h"

GA_BEGIN_C

/* What ConvolvingTile in fused/convolution.cuh is compiled for. */
typedef struct ga_convolving_form {
    int32_t dtype, is_large;
    int32_t piece_rows, piece_cols, band; /* of the kernel */
    int32_t is_one_piece;                 /* which is too few terms to have come by transforms */
    int32_t lanes, depth;                 /* threads side by side in a tile, and each one's rows */
    int32_t is_line; /* all three matrices have one row, which is wrapped into the tile's rows */
    int32_t is_async;
} ga_convolving_form;

/* convolve_form.c */
ga_convolving_form ga_convolving_form_of(const ga_convolution *c, ga_dtype dtype, ga_card card);
ga_extent ga_convolving_tile(const ga_convolving_form *form); /* of the result */
ga_source_writer ga_convolving_source;

/* convolve.cu: a thread for each cell. `naive` is the naive variant's launch, or NULL. */
ga_launch ga_convolve_cells(const ga_context *context, const ga_convolution_arguments *arguments,
                            ga_dtype dtype, const ga_launch *naive);

GA_END_C
#endif
