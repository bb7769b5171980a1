#include "core/printable.h"

#include "core/error.h"

#include <string.h>

static bool is_printable(uint32_t code)
{
    static const uint32_t hidden[][2] = {{0x00, 0x09},     {0x0B, 0x1F},          {0x7F, 0x9F},
                                         {0x2028, 0x202E}, {0x2066, 0x2069},      {0xD800, 0xDFFF},
                                         {0xFFFE, 0xFFFF}, {0x110000, UINT32_MAX}};
    for (size_t i = 0; i < GA_COUNT(hidden); i++)
        if (code >= hidden[i][0] && code <= hidden[i][1])
            return false;
    return true;
}

size_t ga_printable_length(const char *at)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (unsigned char)*at;
    if (lead < 0x80)
        return is_printable(lead);
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    const size_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (uint32_t)(at[i] & 0x3F);
    }
    return code >= least_code[length] && is_printable(code) ? length : 0;
}

void ga_copy_printable(char *to, size_t size, const char *text)
{
    char *const last = to + size - 1;
    while (*text) {
        const size_t length = *text == '\t' ? 1 : ga_printable_length(text);
        const size_t room = length > 0 ? length : strlen("\\xFF");
        if (to + room > last)
            break;
        if (length > 0)
            memcpy(to, text, length);
        else
            ga_print(to, room + 1, "\\x%02X", (unsigned char)*text);
        to += room;
        text += length > 0 ? length : 1;
    }
    *to = '\0';
}
