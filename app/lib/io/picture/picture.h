/* A picture between its decoder (png.c, jpeg.c) and its matrix (picture.c). */
#ifndef GA_IO_PICTURE_PICTURE_H
#define GA_IO_PICTURE_PICTURE_H

#include "io/formats.h"

typedef struct ga_picture {
    int64_t height, width; /* as stored */
    int colours;           /* 1 or 3 */
    int channels;          /* of a pixel in `pixels`, whose first are the colours */
    int bits;              /* 1, 8 or 16. A sample of 1 bit has a byte. */
    int orientation;       /* Exif's, from 1 to 8; 0 stands for 1 */
    uint8_t *pixels;       /* row by row; a sample of 16 bits has its high byte first */
} ga_picture;

/* Fills all but the pixels and, if it `wants_pixels`, those too. The caller frees them, also on
 * failure. */
typedef ga_status ga_decoder(const ga_source *source, bool wants_pixels, ga_picture *picture,
                             ga_error *error);

/* Makes room for the pixels, if there is also room for their matrix. */
ga_status ga_picture_allocate(const ga_source *source, ga_picture *picture, ga_error *error);
int64_t ga_picture_row_bytes(const ga_picture *picture);
int ga_exif_orientation(ga_span tiff); /* 0 if it names none */

ga_status ga_picture_read(ga_decoder *decode, const ga_source *source, ga_matrix **matrix,
                          ga_error *error);
ga_status ga_picture_preview(ga_decoder *decode, const ga_source *source, ga_whole_preview *preview,
                             ga_error *error);

#endif
