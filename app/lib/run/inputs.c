/* How inputs are named, and which of them a job needs. */
#include "core/error.h"
#include "run/job.h"

#include <stdlib.h>
#include <string.h>

/* An input can be named for its shape alone, as in A^0, and is then no leaf. */
static bool parses_without(const ga_formula *source, size_t index)
{
    ga_formula others = *source;
    const size_t bytes = (size_t)source->symbol_count * sizeof(ga_symbol);
    ga_symbol *symbols = malloc(bytes);
    if (!symbols)
        return false;
    others.symbols = memcpy(symbols, source->symbols, bytes);
    symbols[index] = symbols[--others.symbol_count];
    ga_graph graph = {0};
    const bool parses = ga_graph_parse(&others, &graph, NULL) == GA_OK;
    ga_graph_free(&graph);
    free(symbols);
    return parses;
}

bool ga_job_input(const ga_job *job, size_t index, ga_report_input *input)
{
    if (index >= (size_t)job->source.symbol_count)
        return false;
    const ga_symbol *symbol = &job->source.symbols[index];
    *input = (ga_report_input){.name = symbol->name, .shape = symbol->shape};
    for (int32_t id = 0; id < job->graph.count; id++) {
        const ga_node *node = &job->graph.nodes[id];
        if (node->kind == GA_NODE_LEAF && node->leaf.kind == GA_LEAF_INPUT &&
            (size_t)node->leaf.source == index)
            input->matrix = job->leaves[node->leaf.index];
    }
    return input->matrix || !parses_without(&job->source, index);
}

ga_status ga_input_split(const char *argument, char name[GA_NAME_SIZE], const char **path,
                         ga_error *error)
{
    /* No name has a slash, so "./a=b.csv" is a way to give a file that has an equals sign. */
    const size_t length = strcspn(argument, "=/");
    if (argument[length] != '=') {
        name[0] = '\0';
        *path = argument;
        return GA_OK;
    }
    char given[2 * GA_NAME_SIZE]; /* room for the check to see that a name is too long */
    ga_print(given, sizeof given, "%.*s", (int)length, argument);
    GA_TRY(ga_name_check(given, error));
    if (argument[length + 1] == '\0')
        return ga_fail(error, GA_BAD_INPUT, "'%s' names no file; write NAME=FILE.", argument);
    ga_print(name, GA_NAME_SIZE, "%s", given);
    *path = argument + length + 1;
    return GA_OK;
}
