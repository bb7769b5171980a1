/* Files that hold several named arrays, and picking one of them. */
#ifndef GA_IO_VARIABLES_H
#define GA_IO_VARIABLES_H

#include "io/source.h"

/* Copies the variable to the end of the list. */
ga_status ga_variable_add(ga_variable_list *list, const ga_variable *variable, ga_error *error);
void ga_variable_list_clear(ga_variable_list *list); /* frees all but the list itself */
/* Says what a variable is, given its type's name and its extents. */
void ga_variable_describe(ga_variable *variable, const char *type, int dimensions,
                          const int64_t *extents);
/* The variable that the options name, or else the only matrix. */
ga_status ga_variable_choose(const ga_source *source, const ga_variable_list *list, size_t *index,
                             ga_error *error);

#endif
