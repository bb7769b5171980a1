/* Which inputs a job needs. */
#include "gpuarith.h"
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
