#include "io/variables.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 8 };

ga_status ga_variable_add(ga_variable_list *list, const ga_variable *variable, ga_error *error)
{
    const size_t bytes = (list->count + 1) * sizeof(ga_variable *);
    ga_variable **longer = realloc((void *)list->variables, bytes);
    if (!longer)
        return ga_fail_memory(error, bytes);
    list->variables = longer;
    longer[list->count] = malloc(sizeof *variable);
    if (!longer[list->count])
        return ga_fail_memory(error, sizeof *variable);
    *longer[list->count++] = *variable;
    return GA_OK;
}

void ga_variable_list_clear(ga_variable_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->variables[i]);
    free((void *)list->variables);
}

void ga_variable_describe(ga_variable *variable, const char *type, int dimensions,
                          const int64_t *extents)
{
    char *text = variable->description;
    text[0] = '\0';
    for (int i = 0; i < dimensions; i++)
        ga_append(text, sizeof variable->description, "%" PRId64 "%s", extents[i],
                  i + 1 < dimensions ? "×" : " ");
    ga_append(text, sizeof variable->description, "%s", type);
}

static const char *list_names(const ga_variable_list *list, bool only_matrices, char *text,
                              size_t size)
{
    size_t named = 0;
    text[0] = '\0';
    for (size_t i = 0; i < list->count; i++) {
        const ga_variable *v = list->variables[i];
        if ((v->is_matrix || !only_matrices) && named++ < MOST_NAMED)
            ga_append(text, size, "%s%s (%s)", named > 1 ? ", " : "", v->name, v->description);
    }
    if (named > MOST_NAMED)
        ga_append(text, size, " and %zu more", named - MOST_NAMED);
    return text;
}

static size_t count_plain(const ga_variable_list *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->variables[i]->is_matrix && list->variables[i]->pages == 0;
    return count;
}

/* A lone matrix of two dimensions is chosen even beside arrays of three. */
ga_status ga_variable_choose(const ga_source *source, const ga_variable_list *list, size_t *index,
                             ga_error *error)
{
    const char *wanted = source->options.variable;
    char names[512];
    size_t fitting = 0;
    const bool takes_pages = count_plain(list) != 1;
    for (size_t i = list->count; i-- > 0;) {
        const ga_variable *v = list->variables[i];
        const bool is_taken = v->is_matrix && (takes_pages || v->pages == 0);
        if (wanted ? strcmp(v->name, wanted) == 0 : is_taken || list->count == 1) {
            *index = i;
            fitting++;
        }
    }
    if (list->count == 0)
        return ga_refuse(source, error, "The file holds no variables.");
    if (fitting == 0 && wanted)
        return ga_refuse(source, error, "It has no variable named '%s'. It holds %s.", wanted,
                         list_names(list, false, names, sizeof names));
    if (fitting == 0)
        return ga_refuse(
            source, error,
            "It holds no matrix, only %s. Save a numeric array of two or three dimensions as a "
            "variable of its own.",
            list_names(list, false, names, sizeof names));
    if (fitting > 1 && !wanted)
        return ga_refuse(source, error, "It holds %zu matrices: %s. Choose one, as in %s:%s.",
                         fitting, list_names(list, true, names, sizeof names), source->name,
                         list->variables[*index]->name);
    if (!wanted && list->count > 1)
        ga_source_note(source, "Read %s, the only matrix among its %zu variables.",
                       list->variables[*index]->name, list->count);
    return GA_OK;
}
