/* From text to what a worker runs: the graph of an expression, or a compiled script. */
#ifndef GA_SCRIPT_SCRIPT_H
#define GA_SCRIPT_SCRIPT_H

#include "expr/graph.h"

/* Rises with anything that a worker of the last release would refuse, or read differently. */
enum { GA_LANGUAGE_VERSION = 3 };
enum { GA_MAX_SCRIPT_OUTPUTS = 64 };

typedef struct ga_script ga_script;

/* Refuses what is not one expression whose shapes follow from those of its inputs. */
ga_status ga_graph_parse(const ga_formula *source, ga_graph *graph, ga_error *error);
/* The labels of such an expression's rows and columns, for the caller to free whatever the outcome.
 */
ga_status ga_graph_labels(const ga_formula *source, struct ga_labels *sides[2], ga_error *error);
/* As ga_graph_parse, but any other text gives a script, which borrows `source`. The graph then has
 * only a leaf for each input that the script reads. */
ga_status ga_formula_read(const ga_formula *source, ga_graph *graph, ga_script **script,
                          ga_error *error);
/* The same, but always as a script. */
ga_status ga_script_read(const ga_formula *source, ga_graph *graph, ga_script **script,
                         ga_error *error);
void ga_script_free(ga_script *script);

/* Follows the script as far as that takes no cells and little time, and reports an error on the
 * way. `result` is the first output's shape if it got to the end, and else all zeros. */
ga_status ga_script_preview(const ga_script *script, const ga_graph *inputs, ga_shape *result,
                            int64_t *pages, ga_error *error);
/* Whether the preview gets to the end, and all variables are then scalars that the host has. */
bool ga_script_ends_in_numbers(const ga_script *script, const ga_graph *inputs);
/* Its first output or, if none is named, the variable that its text assigns last. */
const char *ga_script_result_name(const ga_script *script);
bool ga_script_assigns(const ga_script *script, const char *name); /* outside its functions */
int32_t ga_script_line_count(const ga_script *script);             /* 0 if it is one expression */
/* Notes the plotting calls that are skipped, and the assignments that inputs replace. */
void ga_script_note(const ga_script *script, const ga_observer *observer);
/* Whether the text has the form of one expression, whatever its names may mean. */
bool ga_is_one_expression(const ga_formula *source);
/* Calls `take` with the first use of each name that a script reads, but that is no function and no
 * input and is never assigned. A script that does not parse has none. */
typedef ga_status ga_name_taker(void *user, ga_text_range use, ga_error *error);
ga_status ga_find_unset_names(const ga_formula *source, ga_name_taker *take, void *user,
                              ga_error *error);
/* Whether a name stands for a function or a constant. */
bool ga_is_known_name(const char *name);

#endif
