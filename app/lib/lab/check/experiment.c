/* Opening an experiment, and making cases of its inputs. */
#include "lab/check/experiment.h"

#include "core/matrix.h"
#include "run/run.h"

#include <string.h>

bool ga_experiment_has_result(const ga_experiment *e)
{
    return ga_is_given(e->inputs.expression) && !e->spec.is_program;
}

const char *ga_experiment_subject(const ga_experiment *e)
{
    return e->spec.is_program ? "program" : e->program->has_host_code ? "launcher" : "kernel";
}

ga_status ga_input_set_copy(const ga_input *inputs, size_t count, ga_input_set *set,
                            ga_error *error)
{
    *set = (ga_input_set){0};
    GA_TRY(ga_allocate(set->items, count + 1, error));
    for (; set->count < count; set->count++)
        set->items[set->count] =
            (ga_input){inputs[set->count].name, ga_matrix_retain(inputs[set->count].matrix)};
    return GA_OK;
}

void ga_input_set_replace(ga_input_set *set, int32_t index, ga_matrix *matrix)
{
    ga_matrix_release((ga_matrix *)set->items[index].matrix);
    set->items[index].matrix = matrix;
}

void ga_input_set_free(ga_input_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        ga_matrix_release((ga_matrix *)set->items[i].matrix);
    free(set->items);
    *set = (ga_input_set){0};
}

static ga_job_spec spec_with(const ga_experiment *e, const ga_input_set *inputs)
{
    ga_job_spec spec = e->inputs;
    spec.inputs = inputs->items;
    spec.input_count = inputs->count;
    spec.inspects = false;
    return spec;
}

ga_status ga_experiment_plan(const ga_experiment *e, const ga_input_set *inputs,
                             const ga_run_record *run, ga_launch_plan **plan, ga_error *error)
{
    const ga_planner planner = {.build = (const ga_build *)e->program,
                                .spec = &e->spec,
                                .inputs = spec_with(e, inputs),
                                .model = e->given.plan,
                                .run = run};
    return ga_plan_launch(planner, plan, error);
}

static ga_status refuse_plan(const ga_experiment *e, const ga_kernel_plan *plan, ga_error *error)
{
    const char *joint = " Perhaps:";
    if (!plan->problem[0])
        return GA_OK;
    ga_error_set(error, GA_BAD_INPUT, "%s", plan->problem);
    for (size_t i = 0; error && i < plan->binding_count; i++) {
        if (!plan->bindings[i]->suggestion[0])
            continue;
        GA_APPEND(error->message, "%s %s=%s", joint, e->program->chosen->parameters[i]->name,
                  plan->bindings[i]->suggestion);
        joint = ",";
    }
    return GA_BAD_INPUT;
}

static ga_status plan_with_sizes(const ga_experiment *e, const ga_input_set *inputs, ga_case *made,
                                 ga_error *error)
{
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    on_cpu.device = "cpu";
    GA_TRY(ga_run(e->session, made->job, &on_cpu, e->observer, &made->run, error));
    free(made->plan);
    made->plan = NULL;
    GA_TRY(ga_experiment_plan(e, inputs, made->run, &made->plan, error));
    return refuse_plan(e, &made->plan->plan, error);
}

ga_status ga_case_open(const ga_experiment *e, const ga_input_set *inputs, ga_case *made,
                       ga_error *error)
{
    *made = (ga_case){0};
    GA_TRY(ga_experiment_plan(e, inputs, NULL, &made->plan, error));
    GA_TRY(refuse_plan(e, &made->plan->plan, error));
    GA_TRY(ga_input_set_copy(inputs->items, inputs->count, &made->inputs, error));
    for (int32_t i = 0; i < made->plan->adopted_count; i++) {
        const int32_t input = made->plan->adopted[i].input;
        ga_matrix *converted = NULL;
        GA_TRY(ga_matrix_convert(inputs->items[input].matrix, made->plan->adopted[i].dtype,
                                 e->observer, &converted, error));
        ga_input_set_replace(&made->inputs, input, converted);
    }
    ga_job_spec spec = spec_with(e, &made->inputs);
    spec.outputs = made->plan->outputs;
    if (ga_experiment_has_result(e))
        GA_TRY(ga_job_create(&spec, e->observer, &made->job, error));
    if (made->job && made->plan->lacks_sizes)
        GA_TRY(plan_with_sizes(e, inputs, made, error));
    for (int32_t i = 0; i < made->plan->launch.buffer_count; i++) {
        const int32_t input = made->plan->uses[i].input;
        const ga_node *leaf = made->job ? ga_input_leaf(made->job, input) : NULL;
        if (input != GA_NONE)
            GA_TRY(ga_matrix_convert(
                leaf ? made->job->leaves[leaf->leaf.index] : made->inputs.items[input].matrix,
                made->plan->launch.buffers[i].dtype, NULL, &made->starts[i], error));
    }
    return GA_OK;
}

void ga_case_close(ga_case *made)
{
    for (int i = 0; i < GA_MAX_PARAMETERS; i++)
        ga_matrix_release(made->starts[i]);
    ga_input_set_free(&made->inputs);
    ga_job_free(made->job);
    ga_run_record_free(made->run);
    free(made->plan);
    *made = (ga_case){0};
}

ga_status ga_experiment_open(ga_session *session, const ga_kernel_spec *spec,
                             const ga_job_spec *job, const ga_observer *observer, ga_experiment *e,
                             ga_error *error)
{
    *e = (ga_experiment){.session = session,
                         .observer = observer,
                         .spec = GA_KERNEL_SPEC_INIT,
                         .inputs = GA_JOB_SPEC_INIT};
    ga_options_copy(&e->spec, spec);
    ga_options_copy(&e->inputs, job);
    e->spec.avoids_nvcc = false;
    if (!(e->spec.measure_ms >= 0))
        return ga_fail(error, GA_BAD_INPUT, "A budget of time cannot be negative.");
    if (e->spec.is_program && job)
        return ga_fail(error, GA_BAD_INPUT, "A whole program has no result to judge.");
    ga_job_spec checked = e->inputs;
    checked.expression = ga_experiment_has_result(e) ? checked.expression : "0";
    checked.is_script &= ga_experiment_has_result(e);
    GA_TRY(ga_job_check(&checked, NULL, error));
    const char *device = ga_is_given(e->spec.device) ? e->spec.device : "cuda:0";
    GA_TRY(ga_session_link(session, device, &e->link, error));
    GA_TRY(ga_program_build(e->link, &e->spec, observer, &e->program, error));
    if (e->spec.is_program)
        return e->program->problem[0] ? ga_fail(error, GA_BAD_INPUT, "%s", e->program->problem)
                                      : GA_OK;
    ga_case given;
    const ga_status status = ga_case_open(
        e, &(ga_input_set){(ga_input *)e->inputs.inputs, e->inputs.input_count}, &given, error);
    e->given = given;
    if (given.job)
        given.job->keeps_reference = true;
    return status;
}

void ga_experiment_close(ga_experiment *e)
{
    /* Nothing that host code has done to its worker may reach the next job. */
    if (e->has_launched && e->program->has_host_code)
        ga_link_end(e->link);
    ga_case_close(&e->given);
    ga_program_free(e->program);
}
