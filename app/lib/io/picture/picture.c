#include "io/picture/picture.h"

#include "core/format.h"
#include "core/matrix.h"
#include "io/array_load.h"

enum { LAST_ORIENTATION = 8, FIRST_TRANSPOSED = 5 };

static int64_t sample_bytes(const ga_picture *picture)
{
    return picture->bits == 16 ? 2 : 1;
}

int64_t ga_picture_row_bytes(const ga_picture *picture)
{
    return picture->width * picture->channels * sample_bytes(picture);
}

/* The upright picture, as NumPy would hold it. */
static ga_array array_of(const ga_source *source, const ga_picture *picture)
{
    const char *code = picture->bits == 1 ? "b1" : picture->bits == 16 ? "u2" : "u1";
    const bool is_transposed = picture->orientation >= FIRST_TRANSPOSED;
    const int64_t extents[] = {is_transposed ? picture->width : picture->height,
                               is_transposed ? picture->height : picture->width, picture->colours};
    ga_array array = {.type = ga_npy_type_find(source, code),
                      .is_swapped =
                          picture->bits == 16 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                      .page_axis = GA_PAGES_LAST};
    ga_array_set_extents(&array, picture->colours > 1 ? 3 : 2, extents);
    return array;
}

ga_status ga_picture_allocate(const ga_source *source, ga_picture *picture, ga_error *error)
{
    const ga_array array = array_of(source, picture);
    const double bytes = (double)picture->height * (double)ga_picture_row_bytes(picture);
    char purpose[512];
    GA_PRINT(purpose, "%s: A picture of %lld×%lld pixels", source->name, (long long)picture->width,
             (long long)picture->height);
    GA_TRY(ga_require_memory(2 * bytes + ga_shape_bytes(ga_array_shape(&array)), purpose, error));
    return ga_allocate(picture->pixels, bytes, error);
}

static int64_t number_at(ga_span tiff, int64_t offset, int size)
{
    int64_t number = 0;
    for (int i = 0; offset + size <= ga_span_size(tiff) && i < size; i++)
        number =
            number << 8 | (uint8_t)tiff.begin[offset + (*tiff.begin == 'M' ? i : size - 1 - i)];
    return number;
}

int ga_exif_orientation(ga_span tiff)
{
    enum { TAG = 0x112, ENTRY_BYTES = 12, LONG_TYPE = 4 };
    const int64_t directory = number_at(tiff, 4, 4);
    for (int64_t i = 0; i < number_at(tiff, directory, 2); i++) {
        const int64_t entry = directory + 2 + i * ENTRY_BYTES;
        const int64_t value =
            number_at(tiff, entry + 8, number_at(tiff, entry + 2, 2) == LONG_TYPE ? 4 : 2);
        if (number_at(tiff, entry, 2) == TAG)
            return value <= LAST_ORIENTATION ? (int)value : 0;
    }
    return 0;
}

/* Leaves only the colours, with the top row first. */
static ga_status set_upright(ga_picture *picture, ga_error *error)
{
    const int turn = picture->orientation;
    const bool is_transposed = turn >= FIRST_TRANSPOSED;
    const bool flips_rows = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    const bool flips_cols = turn == 2 || turn == 3 || turn == 7 || turn == 8;
    const int64_t size = picture->colours * sample_bytes(picture);
    uint8_t *upright = NULL;
    GA_TRY(ga_allocate(upright, picture->height * picture->width * size, error));
    const int64_t step = (is_transposed ? picture->height : 1) * (flips_cols ? -size : size);
    for (int64_t stored = 0; stored < picture->height; stored++) {
        const int64_t row = flips_rows ? picture->height - 1 - stored : stored;
        const int64_t col = flips_cols ? picture->width - 1 : 0;
        const int64_t first =
            is_transposed ? col * picture->height + row : row * picture->width + col;
        ga_copy_spaced((char *)upright + first * size, step,
                       (char *)picture->pixels + stored * ga_picture_row_bytes(picture),
                       picture->channels * sample_bytes(picture), picture->width, (size_t)size);
    }
    free(picture->pixels);
    picture->pixels = upright;
    return GA_OK;
}

ga_status ga_picture_read(ga_decoder *decode, const ga_source *source, ga_matrix **matrix,
                          ga_error *error)
{
    ga_picture picture = {0};
    ga_status status = decode(source, true, &picture, error);
    if (status == GA_OK && (picture.orientation > 1 || picture.channels > picture.colours))
        status = set_upright(&picture, error);
    if (status == GA_OK) {
        const ga_array array = array_of(source, &picture);
        status = ga_array_load(source, &array, (char *)picture.pixels, matrix, error);
    }
    free(picture.pixels);
    GA_TRY(status);
    (*matrix)->photo_bits = picture.bits;
    if (picture.orientation > 1)
        ga_source_note(source, "The picture is turned upright, as its Exif orientation (%d) says.",
                       picture.orientation);
    return GA_OK;
}

ga_status ga_picture_preview(ga_decoder *decode, const ga_source *source, ga_whole_preview *preview,
                             ga_error *error)
{
    ga_picture picture = {0};
    GA_TRY(decode(source, false, &picture, error));
    const ga_array array = array_of(source, &picture);
    preview->shown.shape = ga_array_shape(&array);
    preview->shown.pages = array.pages;
    return GA_OK;
}
