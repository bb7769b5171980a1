/* What can be said of a text before its inputs are known. */
#include "core/error.h"
#include "script/code.h"

/* NULL if the text does not parse. Names are linked, and sites counted, only once it has. */
static ga_script *parse(const ga_formula *source, bool as_expression)
{
    ga_formula whole = *source;
    ga_script *script = NULL;
    whole.outputs = NULL;
    ga_compile_text(&whole, as_expression, &script, &(bool){0}, &(ga_error){0});
    if (script && script->site_count > 0) {
        script->source = source;
        return script;
    }
    ga_script_free(script);
    return NULL;
}

bool ga_is_one_expression(const ga_formula *source)
{
    ga_script *script = source->is_script ? NULL : parse(source, true);
    const bool parses = script != NULL;
    ga_script_free(script);
    return parses;
}

ga_status ga_find_unset_names(const ga_formula *source, ga_name_taker *take, void *user,
                              ga_error *error)
{
    ga_script *script = parse(source, false);
    ga_status status = GA_OK;
    for (int32_t i = 0; script && status == GA_OK && i < script->routines[0]->slot_count; i++) {
        const ga_routine *main = script->routines[0];
        const ga_slot *slot = &main->slots[i];
        if (slot->first_use.length > 0 && slot->symbol < 0 && !ga_is_callable(&slot->callee) &&
            (!slot->is_assigned || i < main->parameter_count))
            status = take(user, slot->first_use, error);
    }
    ga_script_free(script);
    return status;
}
