/* A whole command on arrays in the caller's memory, for a binding to a language such as Python. */
#ifndef GPUARITH_ARRAY_CALL_H
#define GPUARITH_ARRAY_CALL_H

#include "request.h"

GA_BEGIN_C

#define GA_VIEW_AXES 3

/* An array as NumPy describes it. One dimension is a column, and the option "pages" says which of
 * three counts the pages. */
typedef struct ga_array_view {
    const void *data;   /* the cell whose indices are all 0 */
    char type[16];      /* "<f4", ">i8", "|b1"; "V2" is bfloat16 */
    int32_t dimensions; /* more than GA_VIEW_AXES are refused */
    int64_t extents[GA_VIEW_AXES];
    int64_t strides[GA_VIEW_AXES]; /* in bytes, of any sign */
} ga_array_view;

/* Serves one thread at a time, but for ga_array_call_stop. Its messages spell options as keyword
 * arguments. The texts and views that it gives last as long as it does. */
typedef struct ga_array_call ga_array_call;

/* The command is devices, run, compare or judge. `code` is an expression, a script or the path of a
 * .m file; the first command takes NULL. */
GA_API ga_status ga_array_call_create(ga_command command, const char *code, ga_array_call **call,
                                      ga_error *error);
GA_API void ga_array_call_free(ga_array_call *call);

/* `option` is a flag without its dashes, such as "seed". `value` is as for ga_request_set. */
GA_API ga_status ga_array_call_set(ga_array_call *call, const char *option, const char *value,
                                   ga_error *error);
/* Both borrow the cells until ga_array_call_perform returns. Results are given in the order of the
 * option "output". */
GA_API ga_status ga_array_call_add_input(ga_array_call *call, const char *name,
                                         const ga_array_view *view, ga_error *error);
GA_API ga_status ga_array_call_add_result(ga_array_call *call, const ga_array_view *view,
                                          ga_error *error);

/* Copies each array once, and carries the command out. A call is performed only once. */
GA_API ga_status ga_array_call_perform(ga_array_call *call, ga_session *session, ga_error *error);
GA_API void ga_array_call_stop(ga_array_call *call); /* from any thread, at any time */

/* The rest need a call that has succeeded. */

typedef enum ga_answer_format {
    /* `report` is what the command prints with --json, and `notes` and `printed` are beside it. A
     * verdict adds `meets`, for the option "require"; `summary`, a few lines for people; and
     * `worst`, the indices from 0 of the worst cell, or null. */
    GA_ANSWER_JSON,
    GA_ANSWER_CARD /* the verdict and its pictures, as HTML to be put into another page */
} ga_answer_format;
GA_API ga_status ga_array_call_text(ga_array_call *call, ga_answer_format format, const char **text,
                                    ga_error *error);

typedef enum ga_answer_part {
    GA_ANSWER_OUTPUT,    /* of a run, or of one side of a comparison for each index */
    GA_ANSWER_REFERENCE, /* this and the next, of a verdict only */
    GA_ANSWER_ALLOWED
} ga_answer_part;
/* If an input had one dimension, so has a column. bfloat16 is widened to float32. */
GA_API ga_status ga_array_call_view(ga_array_call *call, ga_answer_part part, size_t index,
                                    ga_array_view *view, ga_error *error);

/* Saves a verdict with its inputs: as a workspace if the path ends in .gpuarith, else as
 * ga_report_write does. */
GA_API ga_status ga_array_call_save(const ga_array_call *call, const char *path, ga_error *error);

GA_END_C
#endif
