#ifndef GA_MAT_NUMBERS_H
#define GA_MAT_NUMBERS_H

#include "platform/channel.h"

#include <matio.h>

/* NumPy's code for the numbers that ga_mat_send_numbers sends; NULL if there are none. */
const char *ga_mat_type_code(const matvar_t *variable);
/* Whether a variable that has been read has all the numbers that its sizes promise. */
bool ga_mat_is_whole(const matvar_t *variable);
/* Column by column, with a sparse matrix's zeros, and the parts of a complex number together. */
bool ga_mat_send_numbers(const ga_channel *channel, const matvar_t *variable);

#endif
