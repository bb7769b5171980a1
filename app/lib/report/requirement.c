/* Whether a verdict is as good as the caller requires. */
#include "core/error.h"

static ga_requirement highest_met_by(ga_verdict verdict)
{
    switch (verdict) {
    case GA_IDENTICAL:
        return GA_REQUIRE_IDENTICAL;
    case GA_ROUNDING:
        return GA_REQUIRE_ROUNDING;
    case GA_IMPRECISE:
        return GA_REQUIRE_IMPRECISE;
    case GA_WRONG:
    case GA_UNDECIDED:
        break;
    }
    return GA_REQUIRE_NOTHING;
}

static void begin_reason(ga_requirement requirement, char reason[GA_REASON_SIZE])
{
    const char *name = ga_requirement_name(requirement);
    ga_print(reason, GA_REASON_SIZE, "The verdict must be '%s'%s, but ", name ? name : "unknown",
             requirement < GA_REQUIRE_IDENTICAL ? " or better" : "");
}

bool ga_comparison_meets(const ga_comparison *comparison, ga_requirement requirement,
                         char reason[GA_REASON_SIZE])
{
    if (highest_met_by(comparison->verdict) >= requirement)
        return true;
    if (!reason)
        return false;
    begin_reason(requirement, reason);
    if (comparison->is_unjudged)
        ga_append(reason, GA_REASON_SIZE, "the results were not checked.");
    else
        ga_append(reason, GA_REASON_SIZE, "it is '%s'. %s", ga_verdict_name(comparison->verdict),
                  comparison->headline);
    return false;
}

bool ga_trials_meet(const ga_trials *trials, ga_requirement requirement,
                    char reason[GA_REASON_SIZE])
{
    const ga_trial *worst = NULL;
    ga_requirement met = trials->count > 0 ? GA_REQUIRE_IDENTICAL : GA_REQUIRE_NOTHING;
    for (size_t i = 0; i < trials->count; i++) {
        const ga_trial *trial = trials->trials[i];
        const bool is_steady = trial->verdict == GA_ROUNDING && !trial->varies;
        const ga_requirement own = highest_met_by(is_steady ? GA_IDENTICAL : trial->verdict);
        if (!trial->is_skipped && (own < met || trial->verdict == GA_WRONG)) {
            met = own;
            worst = worst && worst->verdict == GA_WRONG ? worst : trial;
        }
    }
    if (met >= requirement)
        return true;
    if (!reason)
        return false;
    begin_reason(requirement, reason);
    if (!worst)
        ga_append(reason, GA_REASON_SIZE, "no shape could be tried.");
    else if (worst->verdict == GA_ROUNDING)
        ga_append(reason, GA_REASON_SIZE, "the result varies for %s.", worst->title);
    else
        ga_append(reason, GA_REASON_SIZE, "it is '%s' for %s.", ga_verdict_name(worst->verdict),
                  worst->title);
    return false;
}
