/* For writing a table of ga_key, with OWNER defined as the struct that it describes. */
#ifndef GA_WIRE_FIELD_ROWS_H
#define GA_WIRE_FIELD_ROWS_H

#include "core/error.h"
#include "wire/fields.h"

#define MEMBER(member) (((OWNER *)NULL)->member)
#define KEY(key, member, sort)                                                                     \
    .name = (key), .kind = GA_KEY_##sort, .offset = offsetof(OWNER, member)
#define ONE(key, member, sort) KEY(key, member, sort), .size = sizeof(__typeof__(MEMBER(member)))
#define MANY(key, member, sort, how)                                                               \
    KEY(key, member, sort), .size = sizeof(__typeof__(MEMBER(member)[0])), .form = GA_FORM_##how
#define ARRAY(key, member, sort, length) MANY(key, member, sort, ARRAY), .count = (length)
#define LIST(key, member, sort, counter)                                                           \
    MANY(key, member, sort, LIST), .count_offset = offsetof(OWNER, counter)
#define SAMPLES(key, member, counter)                                                              \
    MANY(key, member, AMOUNT, SAMPLES), .count = GA_MAX_SAMPLES,                                   \
                                        .count_offset = offsetof(OWNER, counter), .most = VAST,    \
                                        .is_needed = true
#define WORDS(list) .words = (list), .word_count = GA_COUNT(list)
#define SCHEMA(keys, is_sized)                                                                     \
    {                                                                                              \
        keys, GA_COUNT(keys), sizeof(OWNER), is_sized                                              \
    }

/* No count or measurement comes near it, and sums and ratios of such stay finite. */
#define VAST 1e18

#endif
