/* Decodes PNG to the samples as they are stored: gamma and colour profiles are not applied. */
#include "io/picture/picture.h"
#include "io/text/encoding.h"

#include <png.h>

typedef struct decoding {
    const ga_source *source;
    ga_span rest;
    ga_picture *picture;
    ga_error *error;
    png_structp png;
    png_infop info;
} decoding;

bool ga_is_png(ga_span content)
{
    return ga_span_starts(content, "\x89PNG");
}

static void fail(png_structp png, const char *message)
{
    const decoding *d = png_get_error_ptr(png);
    ga_source_error(d->source, 0, 0, d->error, "The PNG picture is damaged: %s.",
                    ga_excerpt(ga_span_of(message)));
    png_longjmp(png, 1);
}

/* Warnings are about what lies beside the pixels, such as a colour profile. */
static void ignore(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    decoding *d = png_get_io_ptr(png);
    if ((int64_t)size > ga_span_size(d->rest))
        png_error(png, "it is cut off");
    memcpy(bytes, d->rest.begin, size);
    d->rest.begin += size;
}

static bool is_grey(const decoding *d)
{
    png_colorp palette = NULL;
    int count = 0;
    if (png_get_color_type(d->png, d->info) != PNG_COLOR_TYPE_PALETTE)
        return !(png_get_color_type(d->png, d->info) & PNG_COLOR_MASK_COLOR);
    png_get_PLTE(d->png, d->info, &palette, &count);
    for (int i = 0; i < count; i++) {
        if (palette[i].red != palette[i].green || palette[i].red != palette[i].blue)
            return false;
    }
    return true;
}

/* Returns the number of passes over the rows. */
static int read_head(const decoding *d)
{
    png_set_user_limits(d->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* the memory is the limit */
    png_read_info(d->png, d->info);
    const int depth = png_get_bit_depth(d->png, d->info);
    const bool is_binary = depth == 1 && png_get_color_type(d->png, d->info) == PNG_COLOR_TYPE_GRAY;
    *d->picture = (ga_picture){png_get_image_height(d->png, d->info),
                               png_get_image_width(d->png, d->info), is_grey(d) ? 1 : 3,
                               .bits = is_binary     ? 1
                                       : depth == 16 ? 16
                                                     : 8};
    png_bytep exif = NULL;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(d->png, d->info, &size, &exif))
        d->picture->orientation = ga_exif_orientation((ga_span){(char *)exif, (char *)exif + size});
    const int type = png_get_color_type(d->png, d->info);
    d->picture->channels =
        (type & PNG_COLOR_MASK_COLOR ? 3 : 1) +
        ((type & PNG_COLOR_MASK_ALPHA) || png_get_valid(d->png, d->info, PNG_INFO_tRNS));
    png_set_expand(d->png); /* palettes, fewer than 8 bits, and a transparent colour */
    return png_set_interlace_handling(d->png);
}

static void note_alpha(const ga_source *source, const ga_picture *picture)
{
    const int64_t pixels = picture->height * picture->width;
    const int64_t size = ga_picture_row_bytes(picture) / picture->width;
    int64_t clear = 0;
    for (int64_t i = 1; picture->channels % 2 == 0 && i <= pixels; i++) {
        const uint8_t *end = picture->pixels + i * size;
        clear += (end[-1] & end[picture->bits == 16 ? -2 : -1]) != UINT8_MAX;
    }
    if (clear > 0)
        ga_source_note(source,
                       "The transparency (alpha) of %lld pixel%s is left out. The colours are read "
                       "as they are stored.",
                       (long long)clear, ga_plural_s(clear));
}

static ga_status read_rows(const decoding *d, int passes)
{
    ga_picture *picture = d->picture;
    ga_meter meter = {d->source->observer, "Reading", 0};
    GA_TRY(ga_picture_allocate(d->source, picture, d->error));
    png_read_update_info(d->png, d->info);
    if ((int64_t)png_get_rowbytes(d->png, d->info) != ga_picture_row_bytes(picture))
        png_error(d->png, "its rows have an unexpected size");
    for (int64_t i = 0; i < passes * picture->height; i++) {
        if (!ga_meter_tick(&meter, (double)i / (double)(passes * picture->height)))
            return ga_fail_cancelled(d->error);
        png_read_row(d->png, picture->pixels + i % picture->height * ga_picture_row_bytes(picture),
                     NULL);
    }
    png_read_end(d->png, NULL);
    note_alpha(d->source, picture);
    return GA_OK;
}

static ga_status run(decoding *d, bool wants_pixels)
{
    if (setjmp(png_jmpbuf(d->png)))
        return GA_BAD_INPUT;
    png_set_read_fn(d->png, d, take_bytes);
    const int passes = read_head(d);
    return wants_pixels ? read_rows(d, passes) : GA_OK;
}

static ga_status decode(const ga_source *source, bool wants_pixels, ga_picture *picture,
                        ga_error *error)
{
    decoding d = {source, source->content, picture, .error = error};
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, fail, ignore);
    d.info = d.png ? png_create_info_struct(d.png) : NULL;
    const ga_status status = d.info ? run(&d, wants_pixels) : ga_fail_memory(error, sizeof d);
    png_destroy_read_struct(&d.png, &d.info, NULL);
    return status;
}

ga_status ga_png_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    return ga_picture_read(decode, source, matrix, error);
}

ga_status ga_png_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    return ga_picture_preview(decode, source, preview, error);
}
