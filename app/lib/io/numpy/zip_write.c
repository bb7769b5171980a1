/* libzip streams the members from where they lie in memory into an open file. */
#include "io/numpy/zip_write.h"

#include "core/matrix.h"
#include "io/formats.h"
#include "platform/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

enum { BUFFER_BYTES = 1 << 20 };

typedef struct output {
    FILE *file;
    ga_meter *meter;
    double written, expected; /* bytes */
    int cause;                /* of the first failure */
    zip_error_t failure;
} output;

static zip_int64_t fail(output *out, int cause)
{
    if (out->cause == 0)
        out->cause = cause;
    zip_error_set(&out->failure, ZIP_ER_WRITE, cause);
    return -1;
}

static zip_int64_t put(output *out, const void *bytes, zip_uint64_t size)
{
    if (!ga_meter_tick(out->meter, out->written / (out->expected + (double)size)))
        return fail(out, ECANCELED);
    out->written += (double)size;
    out->expected = out->written > out->expected ? out->written : out->expected;
    return fwrite(bytes, 1, size, out->file) == size ? (zip_int64_t)size : fail(out, errno);
}

/* To libzip, an archive that does not exist yet. Its own files would bypass the draft. */
static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    output *out = context;
    const zip_source_args_seek_t *seek = data;
    switch ((int)command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_error_set(&out->failure, ZIP_ER_READ, ENOENT);
        return -1;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&out->failure, data, size);
    case ZIP_SOURCE_WRITE:
        return put(out, data, size);
    case ZIP_SOURCE_SEEK_WRITE:
        return fseeko(out->file, seek->offset, seek->whence) == 0 ? 0 : fail(out, errno);
    case ZIP_SOURCE_TELL_WRITE: {
        const off_t place = ftello(out->file);
        return place >= 0 ? place : fail(out, errno);
    }
    default: /* libzip has more commands with each release, and none of them needs an action */
        return 0;
    }
}

static zip_int64_t read_matrix(ga_zip_member *member, void *data, zip_uint64_t size)
{
    if (ga_span_size(member->ahead) == 0 && !ga_feed_next(&member->feed, &member->ahead))
        return -1;
    const ga_span piece = ga_span_head(member->ahead, (int64_t)size);
    memcpy(data, piece.begin, (size_t)ga_span_size(piece));
    member->ahead.begin = piece.end;
    return ga_span_size(piece);
}

/* To libzip, the .npy file of a member. */
static zip_int64_t serve_matrix(void *context, void *data, zip_uint64_t size,
                                zip_source_cmd_t command)
{
    ga_zip_member *member = context;
    zip_stat_t *facts = data;
    switch ((int)command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT:
        zip_stat_init(facts);
        facts->size = sizeof member->header + ga_matrix_bytes(member->matrix);
        facts->valid = ZIP_STAT_SIZE;
        return sizeof *facts;
    case ZIP_SOURCE_OPEN:
        member->ahead = (ga_span){member->header, member->header + sizeof member->header};
        return 0;
    case ZIP_SOURCE_READ:
        return read_matrix(member, data, size);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_MEMORY}, data, size);
    case ZIP_SOURCE_CLOSE:
    case ZIP_SOURCE_FREE:
        ga_feed_close(&member->feed);
        return 0;
    default: /* as in `serve` */
        return 0;
    }
}

static bool add_member(zip_t *archive, ga_zip_member *member, output *out)
{
    const ga_matrix *matrix = member->matrix;
    const size_t bytes = member->text ? strlen(member->text) : ga_matrix_bytes(matrix);
    if (!member->text) {
        ga_npy_header_format(matrix, member->page_axis, member->header);
        member->feed = ga_feed_of(matrix, member->page_axis, false);
    }
    out->expected += (double)bytes;
    zip_source_t *source = member->text ? zip_source_buffer(archive, member->text, bytes, 0)
                                        : zip_source_function(archive, serve_matrix, member);
    const zip_int64_t index = source ? zip_file_add(archive, member->name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 &&
           zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

int ga_zip_write(int handle, ga_zip_member *members, size_t count, ga_meter *meter)
{
    char path[GA_HANDLE_PATH_SIZE];
    output out = {fopen(ga_handle_path(handle, path), "wbe"), .meter = meter};
    if (!out.file)
        return errno;
    char *buffer = malloc(BUFFER_BYTES); /* libzip hands over 8 KiB at a time */
    (void)setvbuf(out.file, buffer, _IOFBF, BUFFER_BYTES);
    zip_error_init(&out.failure);
    zip_source_t *sink = zip_source_function_create(serve, &out, NULL);
    zip_t *archive = sink ? zip_open_from_source(sink, ZIP_CREATE, NULL) : NULL;
    bool is_filled = archive != NULL;
    for (size_t i = 0; is_filled && i < count; i++)
        is_filled = add_member(archive, &members[i], &out);
    if (!is_filled || zip_close(archive) != 0) {
        fail(&out, ENOMEM); /* all that is left, unless the output has failed */
        if (archive)
            zip_discard(archive);
        else
            zip_source_free(sink);
    }
    if (fclose(out.file) != 0)
        fail(&out, errno);
    zip_error_fini(&out.failure);
    free(buffer);
    return out.cause;
}

int ga_npz_write(const ga_sink *sink, const ga_matrix *matrix)
{
    (void)matrix;
    ga_zip_member *members = calloc(sink->piece_count, sizeof *members);
    if (!members)
        return ENOMEM;
    for (size_t i = 0; i < sink->piece_count; i++) {
        GA_PRINT(members[i].name, "%s.npy", sink->pieces[i].name);
        members[i].matrix = sink->pieces[i].matrix;
        members[i].page_axis = sink->page_axis;
    }
    const int cause = ga_zip_write(sink->handle, members, sink->piece_count, sink->meter);
    free(members);
    return cause;
}
