/* The list of what was found, and its headline. */
#include "core/array.h"
#include "core/printable.h"
#include "doctor/doctor.h"

#include <stdarg.h>
#include <stdio.h>

const char *ga_health_name(ga_health health)
{
    static const char *const names[] = {"ok", "absent", "doubtful", "failed"};
    return (size_t)health < GA_COUNT(names) ? names[health] : NULL;
}

ga_status ga_add_symptom(ga_examination *e, const char *name, ga_health health, const char *remedy,
                         const char *format, ...)
{
    ga_checkup *checkup = e->checkup;
    ga_symptom **symptoms = ga_array_grow(checkup->symptoms, checkup->count, sizeof(ga_symptom *));
    if (symptoms)
        checkup->symptoms = symptoms;
    ga_symptom *symptom = symptoms ? calloc(1, sizeof *symptom) : NULL;
    if (!symptom)
        return ga_fail_memory(e->error, sizeof *symptom);
    symptoms[checkup->count++] = symptom;

    char sentence[sizeof symptom->sentence];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    ga_copy_printable(symptom->sentence, sizeof symptom->sentence, sentence);
    ga_copy_printable(symptom->device, sizeof symptom->device, e->device);
    ga_print(symptom->name, sizeof symptom->name, "%s", name);
    ga_print(symptom->remedy, sizeof symptom->remedy, "%s", remedy ? remedy : "");
    symptom->health = health;
    checkup->health = health > checkup->health ? health : checkup->health;
    return GA_OK;
}

ga_status ga_add_fault(ga_examination *e, const char *name, const ga_error *fault,
                       const char *remedy)
{
    if (fault->status == GA_CANCELLED)
        return ga_fail_cancelled(e->error);
    if (fault->status == GA_NO_MEMORY)
        remedy = "Close programs that hold memory. For a GPU, nvidia-smi lists them.";
    return ga_add_symptom(e, name, e->failure, remedy, "%s", fault->message);
}

static void name_failures(ga_checkup *checkup)
{
    char names[sizeof checkup->headline] = "";
    size_t count = 0;
    for (size_t i = 0; i < checkup->count; i++)
        if (checkup->symptoms[i]->health == GA_HEALTH_FAILED)
            ga_append(names, sizeof names, "%s%s", count++ ? ", " : "", checkup->symptoms[i]->name);
    ga_print(checkup->headline, sizeof checkup->headline, "%zu check%s failed: %s.", count,
             count == 1 ? "" : "s", names);
}

void ga_sum_up(ga_checkup *checkup, bool is_of_one_device)
{
    char *text = checkup->headline;
    const size_t size = sizeof checkup->headline;
    if (checkup->health == GA_HEALTH_FAILED)
        name_failures(checkup);
    else if (checkup->health == GA_HEALTH_DOUBTFUL)
        ga_print(text, size, "Everything works, but not at its best.");
    else if (is_of_one_device)
        ga_print(text, size, "All is well with %s.", checkup->symptoms[0]->device);
    else if (checkup->health == GA_HEALTH_GOOD)
        ga_print(text, size, "All is well: gpuarith works on the CPU and the GPU.");
    else
        ga_print(text, size, "gpuarith works on the CPU. No NVIDIA card was found.");
}

void ga_checkup_free(ga_checkup *checkup)
{
    if (!checkup)
        return;
    for (size_t i = 0; i < checkup->count; i++)
        free(checkup->symptoms[i]);
    free(checkup->symptoms);
    free(checkup);
}
