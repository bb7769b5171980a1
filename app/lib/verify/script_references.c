/* A script's references, from the CPU worker. Each one is a whole run in high precision. */
#include "core/error.h"
#include "core/matrix.h"
#include "verify/script.h"

#include <string.h>

enum { MANY_RUNS = 16 };

static ga_status fetch(const ga_path_references *references, ga_job job, const ga_query *query,
                       const char *outputs, ga_script_reply *reply)
{
    const ga_script_check *check = references->check;
    ga_link *link = NULL;
    ga_run_record unused = {0};
    const ga_settings settings = {
        .query = *query, .script = {.path = *references->run->path, .flips = references->flips}};
    job.source.outputs = outputs;
    *reply = (ga_script_reply){0};
    GA_TRY(ga_session_link(check->session, "cpu", &link, check->error));
    GA_TRY(ga_link_connect(link, check->observer, check->error));
    GA_PRINT(link->stage, "%s", ga_stage_of(query));
    const ga_status status = ga_ask_script(link, &job, &settings, &unused, reply, check->error);
    free(unused.lines);
    return status;
}

static ga_matrix **value_at(const ga_script_reply *reply, size_t output, int which)
{
    const size_t number = output * GA_MAX_OUTPUTS + (size_t)which;
    return number < (size_t)reply->value_count ? &reply->values[number].matrix : NULL;
}

static const char *all_outputs(const ga_path_references *references)
{
    const char *named = references->check->job->source.outputs;
    return named ? named : references->run->variables[0].name;
}

ga_status ga_fetch_usual_references(ga_path_references *references)
{
    ga_script_reply_free(&references->usual);
    GA_TRY(fetch(references, *references->check->job, &(ga_query){.kind = GA_REFERENCE},
                 all_outputs(references), &references->usual));
    for (size_t i = 0; i < GA_MAX_SCRIPT_OUTPUTS; i++) {
        ga_matrix **facts = value_at(&references->usual, i, GA_REFERENCE_FACTS);
        references->roles[i] =
            facts && *facts ? ((const ga_facts *)(*facts)->cells)->role : (ga_role){0};
    }
    return GA_OK;
}

ga_shape ga_reference_shape(const ga_path_references *references)
{
    ga_matrix **value = value_at(&references->usual, references->output, GA_REFERENCE_VALUE);
    return value && *value ? ga_matrix_shape(*value) : (ga_shape){0};
}

static ga_matrix *take_value(const ga_script_reply *reply, size_t output, int which)
{
    ga_matrix **place = value_at(reply, output, which);
    ga_matrix *value = place ? *place : NULL;
    if (place)
        *place = NULL;
    return value;
}

static void take_answer(const ga_script_reply *reply, size_t output, ga_reference *answer)
{
    ga_matrix *facts = take_value(reply, output, GA_REFERENCE_FACTS);
    *answer = (ga_reference){.value = take_value(reply, output, GA_REFERENCE_VALUE),
                             .allowed = take_value(reply, output, GA_REFERENCE_ALLOWED),
                             .remainder = take_value(reply, output, GA_REFERENCE_REMAINDER),
                             .ranks = take_value(reply, output, GA_REFERENCE_RANKS)};
    if (facts)
        answer->facts = *(const ga_facts *)facts->cells;
    ga_matrix_release(facts);
}

/* Under another model the script may take another path: to an error, or to a result of another
 * size. The answer is then zeros with no allowance, which explain nothing. */
static ga_status ask(const void *context, const ga_query *query, const ga_matrix *result,
                     ga_reference *answer, ga_error *error)
{
    (void)result;
    const ga_path_references *references = context;
    const ga_run_variable *output = &references->run->variables[references->output];
    if (query->kind == GA_REFERENCE && query->model.traits == 0 && query->model.choice == 0 &&
        ga_reference_shape(references).rows > 0) {
        take_answer(&references->usual, references->output, answer);
        return GA_OK;
    }
    ga_script_reply reply;
    const ga_status status =
        fetch(references, *references->check->job, query, output->name, &reply);
    take_answer(&reply, 0, answer);
    ga_script_reply_free(&reply);
    const ga_shape shape = {output->matrix->rows, output->matrix->cols,
                            ga_reference_dtype(output->matrix->dtype)};
    if (status != GA_OK && status != GA_BAD_INPUT)
        return status;
    if (query->kind != GA_REFERENCE ||
        (status == GA_OK && ga_matrix_has_shape(answer->value, shape)))
        return GA_OK;
    ga_reference_release(answer);
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, &answer->value, error));
    return ga_matrix_create(shape.rows, shape.cols, GA_FLOAT64, NULL, &answer->allowed, error);
}

/* With all the outputs, so that the factorisations are counted as they were at first. */
static ga_status test_factors(const void *context, const ga_query *query,
                              const ga_matrix *const factors[GA_FACTORS], ga_facts *facts,
                              ga_error *error)
{
    const ga_path_references *references = context;
    ga_script_reply reply;
    ga_reference answer;
    ga_job job;
    GA_TRY(ga_add_factors(references->check->job, factors, &job, error));
    const ga_status status = fetch(references, job, query, all_outputs(references), &reply);
    take_answer(&reply, 0, &answer);
    *facts = answer.facts;
    ga_reference_release(&answer);
    ga_script_reply_free(&reply);
    free(job.leaves);
    return status == GA_BAD_INPUT ? GA_OK : status;
}

/* The other outputs that are factors of the same factorisation as this one. */
static void find_companions(const ga_path_references *references, const ga_comparison *comparison,
                            ga_reference_source *source)
{
    const ga_job *job = references->check->job;
    const ga_role own = references->roles[references->output];
    for (size_t i = 0; own.factorisation > 0 && !own.is_uncertain && i < GA_MAX_SCRIPT_OUTPUTS;
         i++) {
        const ga_role role = references->roles[i];
        for (int side = 0;
             side < 2 && role.factorisation == own.factorisation && !role.is_uncertain; side++) {
            const ga_run_record *run = comparison->runs[side];
            source->is_turned[role.factor] = role.is_turned;
            source->companions[side][role.factor] = i < run->variable_count
                                                        ? run->variables[i].matrix
                                                    : job->given_outputs ? job->given_outputs[i]
                                                                         : NULL;
        }
    }
}

/* The tests for causes look at a graph. This one has the inputs, then a segment with each step that
 * has run, and last a stand-in for the output. */
static ga_status summarise(const ga_path_references *references, ga_shape result, ga_graph *graph)
{
    const ga_graph *inputs = &references->check->job->graph;
    const ga_graph *steps =
        references->usual.graph_count ? &references->usual.graphs[0].graph : &(ga_graph){0};
    ga_node output = {.kind = GA_NODE_CONSTANT, .shape = result, .place = {-2, 0}};
    *graph = (ga_graph){.count = inputs->leaf_count, .leaf_count = inputs->leaf_count};
    GA_TRY(ga_allocate(graph->nodes, graph->count + steps->count + 1, references->check->error));
    memcpy(graph->nodes, inputs->nodes, (size_t)graph->count * sizeof(ga_node));
    for (int32_t id = 0; id < steps->count; id++) {
        ga_node *node = &graph->nodes[graph->count++];
        *node = steps->nodes[id];
        for (int i = 0; i < node->arg_count; i++)
            node->args[i] += graph->leaf_count;
        if (node->arg_count == 0 || ga_node_only_writes(node)) /* no step, to be blamed */
            node->place = (ga_text_range){-2, 0};
        output.kinds |= 1U << node->kind;
    }
    graph->nodes[graph->count++] = output;
    return GA_OK;
}

static void note_random_numbers(const ga_graph *graph, const ga_observer *observer)
{
    bool draws = false;
    for (const ga_node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        draws |= (node->kind == GA_NODE_GENERATE || node->kind == GA_NODE_LEAF) &&
                 (node->leaf.kind == GA_LEAF_RAND || node->leaf.kind == GA_LEAF_RANDN);
    if (draws)
        ga_note(observer, "The script draws random numbers, which are not those of MATLAB or any "
                          "other program. Save that program's numbers, and give them as inputs.");
}

ga_status ga_verify_output(ga_path_references *references, const ga_matrix *given,
                           ga_comparison *comparison)
{
    const ga_script_check *check = references->check;
    const ga_run_record *run = references->run;
    ga_graph graph = {0};
    ga_reference_source source = {.ask = ask,
                                  .test_factors = test_factors,
                                  .context = references,
                                  .formula = &check->job->source,
                                  .graph = &graph,
                                  .leaves = check->job->leaves,
                                  .is_about_second = given,
                                  .given = given,
                                  .has_lines = ga_job_has_lines(check->job)};
    for (size_t i = 0; i < run->line_count; i++)
        source.passes = ga_max(source.passes, run->lines[i].runs);
    find_companions(references, comparison, &source);
    source.has_loops = source.passes >= MANY_RUNS;
    source.needs_no_cause = references->flips > 0;
    ga_status status =
        summarise(references, ga_matrix_shape(run->variables[references->output].matrix), &graph);
    if (status == GA_OK)
        status = ga_verify(comparison, &source, check->observer, check->error);
    if (status == GA_OK && given && references->flips == 0 && comparison->verdict == GA_WRONG)
        note_random_numbers(&graph, check->observer);
    ga_graph_free(&graph);
    return status;
}
