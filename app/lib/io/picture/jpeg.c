/* Decodes JPEG to grey or to red, green and blue. */
#include "io/picture/picture.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h> /* which needs stdio.h */

#include <jerror.h>

/* Each scan of a progressive picture passes over all of it, and may take only a few bytes. */
enum { MOST_SCANS = 500, INKS = 4 };

typedef struct decoding {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr failures;
    struct jpeg_progress_mgr progress;
    const ga_source *source;
    ga_meter meter;
    ga_error *error;
    ga_status status;
    bool has_stray_bytes;
    jmp_buf escape;
} decoding;

bool ga_is_jpeg(ga_span content)
{
    return ga_span_starts(content, "\xFF\xD8\xFF");
}

static void fail(j_common_ptr jpeg)
{
    decoding *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    d->status = ga_refuse(d->source, d->error, "The JPEG picture cannot be read: %s.",
                          jpeg->err->msg_code == JWRN_JPEG_EOF ? "it is cut off" : message);
    longjmp(d->escape, 1);
}

/* libjpeg only warns of damage, and makes up the pixels that it lacks. */
static void take_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (code == JWRN_EXTRANEOUS_DATA) /* some cameras pad their files */
        ((decoding *)jpeg->client_data)->has_stray_bytes = true;
    else if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL &&
             code != JWRN_ADOBE_XFORM)
        fail(jpeg);
}

static void follow(j_common_ptr jpeg)
{
    decoding *d = jpeg->client_data;
    if (d->jpeg.input_scan_number > MOST_SCANS)
        d->status =
            ga_refuse(d->source, d->error, "The JPEG picture has more than %d scans.", MOST_SCANS);
    else if (!ga_meter_tick(&d->meter, (double)d->jpeg.output_scanline / d->jpeg.image_height))
        d->status = ga_fail_cancelled(d->error);
    if (d->status != GA_OK)
        longjmp(d->escape, 1);
}

static void read_head(decoding *d, ga_picture *picture)
{
    const ga_span content = d->source->content;
    jpeg_mem_src(&d->jpeg, (const unsigned char *)content.begin,
                 (unsigned long)ga_span_size(content));
    jpeg_save_markers(&d->jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(&d->jpeg, TRUE);
    if (d->jpeg.out_color_space == JCS_UNKNOWN)
        ERREXIT(&d->jpeg, JERR_CONVERSION_NOTIMPL);
    const int channels = d->jpeg.num_components;
    *picture = (ga_picture){d->jpeg.image_height, d->jpeg.image_width, channels == 1 ? 1 : 3,
                            channels, .bits = 8};
    for (jpeg_saved_marker_ptr m = d->jpeg.marker_list; m && !picture->orientation; m = m->next) {
        static const char exif[] = "Exif\0";
        const char *data = (const char *)m->data;
        if (m->data_length > sizeof exif && memcmp(data, exif, sizeof exif) == 0)
            picture->orientation =
                ga_exif_orientation((ga_span){data + sizeof exif, data + m->data_length});
    }
}

/* Files hold 255 less the amount of each ink, as Photoshop began it. */
static void mix_inks(const ga_source *source, ga_picture *picture)
{
    uint8_t *end = picture->pixels + picture->height * ga_picture_row_bytes(picture);
    for (uint8_t *pixel = picture->pixels; pixel < end; pixel += INKS) {
        for (int i = 0; i < picture->colours; i++)
            pixel[i] = (uint8_t)((pixel[i] * pixel[INKS - 1] + UINT8_MAX / 2) / UINT8_MAX);
    }
    ga_source_note(source, "Its CMYK inks are read as red, green and blue, without a profile.");
}

static ga_status read_rows(decoding *d, ga_picture *picture)
{
    GA_TRY(ga_picture_allocate(d->source, picture, d->error));
    jpeg_start_decompress(&d->jpeg);
    while (d->jpeg.output_scanline < d->jpeg.output_height) {
        JSAMPROW row = picture->pixels + d->jpeg.output_scanline * ga_picture_row_bytes(picture);
        jpeg_read_scanlines(&d->jpeg, &row, 1);
    }
    jpeg_finish_decompress(&d->jpeg);
    if (picture->channels == INKS)
        mix_inks(d->source, picture);
    if (d->has_stray_bytes)
        ga_source_note(d->source, "It has stray bytes between its parts, so it may be damaged.");
    return GA_OK;
}

static ga_status run(decoding *d, bool wants_pixels, ga_picture *picture)
{
    if (setjmp(d->escape))
        return d->status;
    jpeg_create_decompress(&d->jpeg);
    d->jpeg.progress = &d->progress;
    read_head(d, picture);
    return wants_pixels ? read_rows(d, picture) : GA_OK;
}

static ga_status decode(const ga_source *source, bool wants_pixels, ga_picture *picture,
                        ga_error *error)
{
    decoding d = {.progress.progress_monitor = follow,
                  .source = source,
                  .meter = {source->observer, "Reading", 0},
                  .error = error};
    d.jpeg.client_data = &d;
    d.jpeg.err = jpeg_std_error(&d.failures);
    d.failures.error_exit = fail;
    d.failures.emit_message = take_message;
    const ga_status status = run(&d, wants_pixels, picture);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}

ga_status ga_jpeg_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    return ga_picture_read(decode, source, matrix, error);
}

ga_status ga_jpeg_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    return ga_picture_preview(decode, source, preview, error);
}
