#ifndef GA_RUN_REQUEST_H
#define GA_RUN_REQUEST_H

#include "gpuarith.h"

enum { GA_MOST_LISTED = 64, GA_OPTION_LISTS = 6 };

/* A request and all that it points to. It must stay where it was initialised. */
typedef struct ga_request_store {
    ga_request request;
    ga_job_spec job;
    ga_run_options run;
    ga_read_options read;
    ga_route route;
    ga_sweep_spec sweep;
    ga_kernel_spec kernel;
    const char *devices[GA_MOST_LISTED], *lists[GA_OPTION_LISTS][GA_MOST_LISTED];
    ga_dtype dtypes[GA_MOST_LISTED];
    char **texts; /* the values that ga_request_set has copied */
    size_t text_count;
} ga_request_store;

/* An option, with where its value goes in a ga_request_store and what that value may be. */
typedef struct ga_option_row {
    ga_option option;
    size_t offset, size;
    size_t in_kernel, in_sweep; /* the offsets for those commands, where they differ; else 0 */
    uint64_t least, most;       /* of a number; `least` also of a text's length */
    const char *prefix;         /* that may stand before a number */
    const char *const *words;   /* by their values. The first may be NULL. */
    size_t word_count;
    const char *characters; /* the only ones allowed or, in a list's item, needed; NULL: any */
    const char *for_files;  /* the flag that takes a value with a dot or a slash in it */
    size_t list,
        items_offset; /* of a list, whose count is at `offset`: its room, and its pointer */
} ga_option_row;

void ga_request_init(ga_request_store *store, ga_command command);

/* Calls `take` for each option of the command that is not at its default, with the text that
 * ga_request_set would need. That is NULL for a flag. */
typedef void ga_option_taker(void *user, const char *flag, const char *value);
void ga_request_list(const ga_request_store *store, ga_option_taker *take, void *user);

#endif
