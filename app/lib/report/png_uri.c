#include "report/html.h"

#include <png.h>
#include <stdlib.h>

static void put_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            (void)fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

ga_status ga_put_png_uri(FILE *out, const uint32_t *pixels, int32_t width, int32_t height,
                         ga_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? PNG_FORMAT_BGRA
                                                                           : PNG_FORMAT_ARGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    unsigned char *bytes = malloc(size);
    const bool is_encoded =
        bytes && png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, NULL);
    if (is_encoded) {
        ga_put(out, "data:image/png;base64,");
        put_base64(out, bytes, size);
    }
    free(bytes);
    return is_encoded ? GA_OK : ga_fail_memory(error, size);
}
