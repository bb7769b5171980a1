#include "io/numpy/zip_write.h"

#include "core/matrix.h"
#include "io/formats.h"
#include "io/zip.h"

#include <errno.h>
#include <stdlib.h>

static bool next_cells(void *feed, ga_span *bytes)
{
    return ga_feed_next(feed, bytes);
}

static ga_zip_part part_of(ga_zip_member *member)
{
    if (member->text)
        return (ga_zip_part){member->name, (int64_t)strlen(member->text),
                             .ahead = ga_span_of(member->text)};
    ga_npy_header_format(member->matrix, member->page_axis, member->header);
    member->feed = ga_feed_of(member->matrix, member->page_axis, false);
    return (ga_zip_part){member->name,
                         (int64_t)(sizeof member->header + ga_matrix_bytes(member->matrix)),
                         .ahead = {member->header, member->header + sizeof member->header},
                         .next = next_cells, .context = &member->feed};
}

int ga_zip_write(int handle, ga_zip_member *members, size_t count, ga_meter *meter)
{
    ga_zip_part *parts = calloc(count, sizeof *parts);
    if (!parts)
        return ENOMEM;
    for (size_t i = 0; i < count; i++)
        parts[i] = part_of(&members[i]);
    const int cause = ga_zip_pack(handle, parts, count, meter);
    for (size_t i = 0; i < count; i++)
        ga_feed_close(&members[i].feed);
    free(parts);
    return cause;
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
