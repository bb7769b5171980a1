/* What a device's id says. */
#ifndef GA_DEVICES_ADDRESS_H
#define GA_DEVICES_ADDRESS_H

#include "gpuarith.h"

enum { GA_ID_SIZE = 128 };

/* Not a device: a CUDA worker that opens none. Users cannot name it, since an id ends at an @. */
#define GA_COMPILER_ID "@compiler"

/* No part begins with a minus sign or holds a character that means something to a shell. */
typedef struct ga_address {
    char id[GA_ID_SIZE];
    char user[GA_ID_SIZE], host[GA_ID_SIZE], port[8]; /* each may be empty */
    const char *backend;                              /* "cpu" or "cuda" */
    char index[8];
} ga_address;

/* Ignores a variant. */
ga_status ga_address_parse(const char *device, ga_address *address, ga_error *error);

#endif
