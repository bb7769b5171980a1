/* Running a script in high precision, and answering a query about each output. */
#include "reference/script.h"

#include "core/matrix.h"

#include <float.h>
#include <string.h>

static ga_status create(void *self, ga_shape shape, const void *cells, void **made, ga_error *error)
{
    (void)self;
    ga_exact_array *array = NULL;
    GA_TRY(ga_allocate(array, 1, error));
    *made = array;
    const int64_t count = ga_shape_cells(shape);
    *array = (ga_exact_array){shape, .capacity = count + (count < 1 << 20 ? count / 8 : 0)};
    if (cells && !(array->cells = calloc((size_t)array->capacity, ga_dtype_size(shape.dtype))))
        return ga_fail_memory(error, ga_shape_bytes(shape));
    if (cells)
        memcpy(array->cells, cells, (size_t)ga_shape_bytes(shape));
    return GA_OK;
}

static bool grow(void *self, void *own, ga_shape shape)
{
    (void)self;
    ga_exact_array *array = own;
    if (ga_shape_cells(shape) > array->capacity)
        return false;
    array->shape = shape;
    return true;
}

static void release(void *self, void *own)
{
    (void)self;
    ga_exact_array *array = own;
    ga_table_free(&array->table);
    free(array->cells);
    free(array->structure.ranks);
    free(array);
}

static ga_status read_cells(void *self, void *own, ga_shape shape, ga_scalar *cells,
                            double *allowed, ga_moment now, ga_error *error)
{
    (void)self, (void)now, (void)error;
    const ga_exact_array *array = own;
    for (int64_t i = 0; i < ga_shape_cells(shape); i++) {
        const ga_bounded cell = array->cells
                                    ? (ga_bounded){0}
                                    : ga_limit_range(ga_table_get(&array->table, i), shape.dtype);
        cells[i] = array->cells ? ga_cell_load(array->cells, shape.dtype, i)
                                : ga_scalar_of(shape.dtype, cell);
        /* The machine rounds the value to its type. */
        allowed[i] =
            cell.error > 0
                ? (double)(cell.error + 2 * ga_dtype_roundoff(shape.dtype) * ga_magnitude(cell))
                : 0;
    }
    return GA_OK;
}

static void wait_for_nothing(void *self)
{
    (void)self;
}

static ga_status write_values(ga_exact_run *run, const ga_script_variable *variable,
                              void *const *outputs)
{
    ga_node node = {.kind = variable->array ? GA_NODE_LEAF : GA_NODE_CONSTANT,
                    .shape = variable->shape,
                    .value = variable->value};
    const ga_graph graph = {&node, 1, variable->array != NULL, NULL, 0, ""};
    ga_evaluation e = {.error = run->job->error};
    void *cells = NULL;
    ga_status status = ga_open_over_arrays(run, &graph, &variable->array, &cells, &e);
    if (status == GA_OK)
        status = ga_evaluation_run(&e, GA_REFERENCE);
    if (status == GA_OK)
        ga_write_reference(&e, outputs);
    ga_evaluation_close(&e);
    return status;
}

static ga_status send_ranks(const ga_script_job *job, const ga_known_structure *known,
                            int32_t index)
{
    const ga_value_header header = {.number = index * GA_MAX_OUTPUTS + GA_REFERENCE_RANKS,
                                    .shape = {known->lines, 2 * known->length, GA_INT32}};
    ga_reply reply = {0};
    const ga_status status = ga_reply_open(job->replies, header, &reply, job->error);
    if (status == GA_OK)
        memcpy(reply.cells, known->ranks, (size_t)ga_shape_bytes(header.shape));
    return ga_reply_close(job->replies, &reply, status, job->error);
}

static ga_status answer(ga_exact_run *run, const ga_script_variable *variable, int32_t index)
{
    const ga_script_job *job = run->job;
    const ga_exact_array *array = variable->array;
    ga_shape shapes[GA_MAX_OUTPUTS];
    ga_reply replies[GA_MAX_OUTPUTS] = {0};
    void *outputs[GA_MAX_OUTPUTS] = {0};
    const int count = ga_output_shapes(run->query, variable->shape, shapes);
    ga_status status = GA_OK;
    for (int i = 0; i < count && status == GA_OK; i++) {
        const ga_value_header header = {.number = index * GA_MAX_OUTPUTS + i, .shape = shapes[i]};
        status = ga_reply_open(job->replies, header, &replies[i], job->error);
        outputs[i] = replies[i].cells;
    }
    ga_facts facts = run->facts;
    ga_ledger_report(&run->ledger, variable->shape, NULL, &facts);
    facts.lost_at = array ? array->loss.lost_at : 0;
    facts.lost_pass = array ? array->lost_pass : 0;
    facts.terms_share = array ? array->loss.terms_share : 0;
    facts.structure = array ? array->structure.of_cells : (ga_structure){0};
    if (status == GA_OK && outputs[GA_REFERENCE_FACTS])
        memcpy(outputs[GA_REFERENCE_FACTS], &facts, sizeof facts);
    if (status == GA_OK && run->query->kind == GA_REFERENCE && ga_shape_cells(variable->shape) > 0)
        status = write_values(run, variable, outputs);
    for (int i = 0; i < count; i++)
        status = ga_reply_close(job->replies, &replies[i], status, job->error);
    if (status == GA_OK && run->query->kind == GA_REFERENCE && array && array->structure.ranks)
        status = send_ranks(job, &array->structure, index);
    return status;
}

static ga_status follow(ga_exact_run *run, void *const *inputs, ga_machine **machine)
{
    static const ga_executor executor = {
        create, grow, release, ga_run_exact_segment, read_cells, wait_for_nothing, NULL, NULL};
    const ga_script_job *job = run->job;
    const ga_script_setup setup = {.executor = &executor,
                                   .self = run,
                                   .inputs = inputs,
                                   .graph = job->inputs,
                                   .device_name = "",
                                   .follows = &job->settings->script.path,
                                   .is_reference = true,
                                   .is_stepwise = run->query->kind == GA_TRACE,
                                   .flips = job->settings->script.flips};
    GA_TRY(ga_machine_run(job->script, &setup, machine, job->error));
    for (int32_t i = 0; i < ga_machine_variable_count(*machine, true); i++) {
        ga_script_variable variable;
        GA_TRY(ga_machine_variable(*machine, i, &variable));
        GA_TRY(answer(run, &variable, i));
    }
    GA_TRY(ga_reply_graph(job->replies, &run->summary, (ga_moment){0}, job->error));
    return ga_reply_trail(job->replies, ga_machine_trail(*machine), NULL, job->error);
}

ga_status ga_reference_script(const ga_script_job *job)
{
    const size_t count = (size_t)job->inputs->leaf_count;
    ga_exact_run *run = calloc(1, sizeof *run);
    ga_exact_array *arrays = calloc(count + 1, sizeof *arrays);
    void **inputs = calloc(count + 1, sizeof *inputs);
    ga_machine *machine = NULL;
    ga_status status = run && arrays && inputs ? GA_OK : ga_fail_memory(job->error, sizeof *run);
    for (size_t i = 0; status == GA_OK && i < count; i++) {
        arrays[i] = (ga_exact_array){job->inputs->nodes[i].shape, .cells = job->cells[i]};
        inputs[i] = &arrays[i];
    }
    if (status == GA_OK) {
        run->job = job;
        run->query = &job->settings->query;
        run->ledger = ga_ledger_for(run->query, job->cells + count);
        status = follow(run, inputs, &machine);
        ga_graph_free(&run->summary);
    }
    ga_machine_free(machine);
    free(inputs);
    free(arrays);
    free(run);
    return status;
}
