#include "wire/frame.h"

#include "core/printable.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields and cells travel as they lie");

#define MAGIC 0x68746967U /* "gith" */

#define LARGEST_AMOUNT 0x1p62 /* so that it converts to an integer */

typedef struct header {
    uint32_t magic, type, size;
} header;

static bool reserve(ga_frame *frame, size_t size)
{
    if (size > frame->capacity && size <= GA_MAX_FRAME_BYTES) {
        unsigned char *bytes = realloc(frame->bytes, 2 * size);
        if (bytes) {
            frame->bytes = bytes;
            frame->capacity = 2 * size;
        }
    }
    frame->is_broken |= size > frame->capacity || size > GA_MAX_FRAME_BYTES;
    return !frame->is_broken;
}

void ga_frame_begin(ga_frame *frame, ga_frame_type type)
{
    frame->type = type;
    frame->is_received = frame->is_broken = false;
    frame->size = frame->position = sizeof(header);
    frame->handles.count = 0;
    reserve(frame, sizeof(header));
}

ga_transfer ga_frame_send(ga_frame *frame, const ga_channel *channel)
{
    if (frame->is_broken)
        return GA_HUNG_UP;
    const header head = {MAGIC, frame->type, (uint32_t)frame->size};
    memcpy(frame->bytes, &head, sizeof head);
    return ga_channel_send(channel, frame->bytes, frame->size, &frame->handles);
}

ga_transfer ga_frame_send_gap(const ga_channel *channel)
{
    return ga_channel_send(channel, "\n", 1, NULL);
}

/* `head` already has its first `known` bytes. */
static ga_transfer receive(ga_frame *frame, const ga_channel *channel, header head, size_t known)
{
    ga_frame_begin(frame, GA_FRAME_ERROR);
    frame->is_received = true;
    char *bytes = (char *)&head;
    ga_transfer state =
        ga_channel_receive(channel, bytes + known, sizeof head - known, &frame->handles);
    if (state == GA_TRANSFERRED && bytes[0] == '\n') {
        memmove(bytes, bytes + 1, sizeof head - 1);
        state = ga_channel_receive(channel, bytes + sizeof head - 1, 1, NULL);
    }
    frame->is_broken |= head.magic != MAGIC || head.size < sizeof head ||
                        head.type < GA_FRAME_HELLO || head.type > GA_FRAME_LAUNCH;
    if (state != GA_TRANSFERRED || !reserve(frame, head.size))
        return state;
    frame->type = (ga_frame_type)head.type;
    frame->size = head.size;
    return ga_channel_receive(channel, frame->bytes + sizeof head, head.size - sizeof head, NULL);
}

ga_transfer ga_frame_receive(ga_frame *frame, const ga_channel *channel)
{
    return receive(frame, channel, (header){0}, 0);
}

ga_transfer ga_frame_receive_hello(ga_frame *frame, const ga_channel *channel, char *skipped,
                                   size_t size)
{
    const header hello = {MAGIC, GA_FRAME_HELLO, 0};
    uint64_t latest = 0; /* the last eight bytes, as they would lie in a header */
    memset(skipped, 0, size);
    for (size_t count = 0; count < GA_MAX_BANNER_BYTES; count++) {
        unsigned char byte = 0;
        const ga_transfer state = ga_channel_receive(channel, &byte, 1, NULL);
        if (state != GA_TRANSFERRED)
            return state;
        if (count + 1 < size)
            skipped[count] = (char)byte;
        latest = latest >> 8 | (uint64_t)byte << 56;
        if (memcmp(&latest, &hello, sizeof latest) != 0)
            continue;
        if (count + 1 - sizeof latest < size)
            skipped[count + 1 - sizeof latest] = '\0';
        return receive(frame, channel, hello, sizeof latest);
    }
    frame->is_broken = true;
    return GA_TRANSFERRED;
}

void ga_frame_free(ga_frame *frame)
{
    free(frame->bytes);
    *frame = (ga_frame){0};
}

void ga_field_bytes(ga_frame *frame, void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (frame->is_received) {
        frame->is_broken |= size > frame->size - frame->position;
        if (frame->is_broken) {
            memset(bytes, 0, size);
            return;
        }
        memcpy(bytes, frame->bytes + frame->position, size);
        frame->position += size;
    } else if (reserve(frame, frame->size + size)) {
        memcpy(frame->bytes + frame->size, bytes, size);
        frame->size += size;
    }
}

bool ga_frame_has_more(const ga_frame *frame)
{
    return frame->position < frame->size;
}

int64_t ga_field_integer(ga_frame *frame, int64_t value, int64_t low, int64_t high)
{
    ga_field_bytes(frame, &value, sizeof value);
    frame->is_broken |= value < low || value > high;
    return frame->is_broken ? low : value;
}

void ga_field_int32(ga_frame *frame, int32_t *value)
{
    *value = (int32_t)ga_field_integer(frame, *value, 0, INT32_MAX);
}

void ga_field_bool(ga_frame *frame, bool *value)
{
    *value = ga_field_integer(frame, *value, 0, 1);
}

void ga_field_double(ga_frame *frame, double *value)
{
    ga_field_bytes(frame, value, sizeof *value);
}

void ga_field_amount(ga_frame *frame, double *value)
{
    ga_field_double(frame, value);
    if (!frame->is_received || (*value >= 0 && *value < LARGEST_AMOUNT))
        return;
    frame->is_broken = true;
    *value = 0;
}

void ga_field_text(ga_frame *frame, char *text, size_t size)
{
    const int64_t given = frame->is_received ? 0 : (int64_t)strlen(text);
    const size_t length = (size_t)ga_field_integer(frame, given, 0, (int64_t)size - 1);
    ga_field_bytes(frame, text, length);
    if (frame->is_received)
        text[length] = '\0';
}

void ga_field_words(ga_frame *frame, char *text, size_t size)
{
    ga_field_text(frame, text, size);
    for (char *at = text; frame->is_received && *at;) {
        const size_t length = ga_printable_length(at);
        if (length == 0)
            *at = *at == '\t' ? ' ' : '?';
        at += length ? length : 1;
    }
}
