/* Which matrices go into a workspace's archive. */
#include "core/array.h"
#include "core/matrix.h"
#include "workspace/manifest.h"

const ga_member *ga_members_find(const ga_members *members, const ga_matrix *matrix)
{
    const json_t *place = json_object_get(members->places, ga_matrix_key(matrix));
    return place ? &members->items[json_integer_value(place)] : NULL;
}

void ga_members_free(ga_members *members)
{
    free(members->items);
    json_decref(members->places);
}

/* Without a name, the matrix is the history's. */
static ga_status add(ga_members *members, const char *name, const ga_matrix *matrix,
                     ga_error *error)
{
    ga_member *items = ga_array_grow(members->items, members->count, sizeof *items);
    if (!items)
        return ga_fail_memory(error, 2 * members->count * sizeof *items);
    members->items = items;
    if (!ga_members_find(members, matrix) &&
        json_object_set_new(members->places, ga_matrix_key(matrix),
                            json_integer((json_int_t)members->count)) != 0)
        return ga_fail_memory(error, GA_TEXT_SIZE);
    ga_member *member = &items[members->count++];
    member->matrix = matrix;
    if (name)
        GA_PRINT(member->name, "%s.npy", name);
    else
        GA_PRINT(member->name, "history/%zu.npy", members->count);
    return GA_OK;
}

typedef struct budget {
    ga_members *members;
    int64_t bytes_left;
    bool has_refused;
} budget;

static ga_status take(budget *room, const ga_matrix *matrix, ga_error *error)
{
    if (!matrix || ga_members_find(room->members, matrix))
        return GA_OK;
    room->bytes_left -= (int64_t)ga_matrix_bytes(matrix);
    return add(room->members, NULL, matrix, error);
}

/* Some of a run's inputs, or some of its results, are of no use without the others. */
static bool keep_if_all_fit(budget *room, size_t count_before, int64_t left_before)
{
    if (room->bytes_left >= 0 || room->members->count == count_before)
        return true;
    ga_members *members = room->members;
    while (members->count > count_before)
        json_object_del(members->places, ga_matrix_key(members->items[--members->count].matrix));
    room->bytes_left = left_before;
    room->has_refused = true;
    return false;
}

static ga_status take_variables(budget *room, const ga_comparison *c, bool outputs, ga_error *error)
{
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < c->runs[side]->variable_count; i++)
            if (c->runs[side]->variables[i].is_output == outputs)
                GA_TRY(take(room, c->runs[side]->variables[i].matrix, error));
    return GA_OK;
}

static ga_status take_run(budget *room, const ga_workspace_run *run, ga_error *error)
{
    size_t count = room->members->count;
    int64_t left = room->bytes_left;
    for (size_t i = 0; i < run->input_count; i++)
        GA_TRY(take(room, run->inputs[i]->matrix, error));
    keep_if_all_fit(room, count, left);

    const ga_comparison *c = run->comparison;
    const ga_matrix *const results[] = {c->runs[0]->result, c->runs[1]->result, c->reference,
                                        c->allowed};
    count = room->members->count;
    left = room->bytes_left;
    for (size_t i = 0; i < GA_COUNT(results); i++)
        GA_TRY(take(room, results[i], error));
    GA_TRY(take_variables(room, c, true, error));
    if (!keep_if_all_fit(room, count, left))
        return GA_OK;

    count = room->members->count;
    left = room->bytes_left;
    GA_TRY(take_variables(room, c, false, error));
    keep_if_all_fit(room, count, left);
    return GA_OK;
}

ga_status ga_members_choose(const ga_workspace *workspace, int64_t history_bytes,
                            ga_members *members, size_t *bare_runs, ga_error *error)
{
    *members = (ga_members){.places = json_object()};
    *bare_runs = 0;
    /* A matrix with two names goes in under both, or NumPy would find only one. */
    for (size_t i = 0; i < workspace->matrix_count; i++) {
        const ga_workspace_matrix *entry = workspace->matrices[i];
        if (entry->matrix)
            GA_TRY(add(members, entry->name, entry->matrix, error));
    }
    budget room = {members, history_bytes, false};
    for (size_t i = 0; i < workspace->run_count; i++) {
        room.has_refused = false;
        GA_TRY(take_run(&room, workspace->runs[i], error));
        *bare_runs += room.has_refused;
    }
    return GA_OK;
}
