/* The steps that a script would give a device, found without computing anything. */
#ifndef GA_TESTS_REHEARSAL_H
#define GA_TESTS_REHEARSAL_H

#include "core/error.h"
#include "expr/plan.h"
#include "script/executor.h"

typedef struct rehearsal {
    ga_fusion fusion;
    void (*visit)(const ga_step *step, void *context);
    void *context;
} rehearsal;

static inline ga_status create_nothing(void *self, ga_shape shape, const void *cells, void **array,
                                       ga_error *error)
{
    (void)shape, (void)cells, (void)error;
    *array = self;
    return GA_OK;
}

static inline bool never_grow(void *self, void *array, ga_shape shape)
{
    (void)self, (void)array, (void)shape;
    return false;
}

static inline void release_nothing(void *self, void *array)
{
    (void)self, (void)array;
}

static inline ga_status visit_steps(void *self, const ga_graph *segment, void *const *leaves,
                                    ga_moment now, ga_error *error)
{
    (void)leaves, (void)now;
    const rehearsal *r = self;
    ga_plan plan;
    GA_TRY(ga_plan_create(segment, &r->fusion, &plan, error));
    for (int32_t i = 0; i < plan.step_count; i++)
        r->visit(&plan.steps[i], r->context);
    ga_plan_free(&plan);
    return GA_OK;
}

/* The inputs A and B have that shape. It ends at an error, or where it needs a cell as a size. */
static inline void rehearse(const char *text, ga_shape shape, rehearsal r)
{
    const ga_executor executor = {create_nothing, never_grow, release_nothing, .run = visit_steps};
    const ga_symbol symbols[] = {{"A", .shape = shape}, {"B", .shape = shape}};
    const ga_formula source = {text, symbols, 2, .is_script = true};
    ga_graph graph = {0};
    ga_script *script = NULL;
    ga_machine *machine = NULL;
    ga_error error;
    const ga_script_setup setup = {&executor,
                                   &r,
                                   (void *[]){&r, &r},
                                   &graph,
                                   "",
                                   .piped_dtypes = r.fusion.piped_dtypes,
                                   .is_rehearsal = true};
    r.fusion.saves_launches = true;
    if (ga_script_read(&source, &graph, &script, &error) == GA_OK)
        ga_machine_run(script, &setup, &machine, &error);
    ga_machine_free(machine);
    ga_script_free(script);
    ga_graph_free(&graph);
}

#endif
