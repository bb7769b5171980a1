/* The list of what was found, its headline, and both as text or JSON. */
#include "core/array.h"
#include "core/printable.h"
#include "doctor/doctor.h"
#include "report/json.h"
#include "report/writing.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *ga_health_name(ga_health health)
{
    static const char *const names[] = {"ok", "absent", "doubtful", "failed"};
    return (size_t)health < GA_COUNT(names) ? names[health] : NULL;
}

ga_status ga_add_symptom(ga_check_up *e, const char *name, ga_health health, const char *remedy,
                         const char *format, ...)
{
    ga_checkup *checkup = e->checkup;
    ga_symptom *symptom = ga_list_add(&checkup->symptoms, &checkup->count, sizeof *symptom);
    if (!symptom)
        return ga_fail_memory(e->error, sizeof *symptom);

    char sentence[sizeof symptom->sentence];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    ga_copy_printable(symptom->sentence, sizeof symptom->sentence, sentence);
    ga_copy_printable(symptom->device, sizeof symptom->device, e->device);
    GA_PRINT(symptom->name, "%s", name);
    GA_PRINT(symptom->remedy, "%s", remedy ? remedy : "");
    symptom->health = health;
    checkup->health = health > checkup->health ? health : checkup->health;
    return GA_OK;
}

ga_status ga_add_fault(ga_check_up *e, const char *name, const ga_error *fault, const char *remedy)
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
            GA_APPEND(names, "%s%s", count++ ? ", " : "", checkup->symptoms[i]->name);
    GA_PRINT(checkup->headline, "%zu check%s failed: %s.", count, count == 1 ? "" : "s", names);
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
    if (checkup)
        ga_list_free(checkup->symptoms, checkup->count);
    free(checkup);
}

enum { INDENT = 26, WIDTH = 100 };

/* Goes on from column INDENT, and breaks lines between words. */
static void put_wrapped(FILE *out, const char *lead, const char *text)
{
    size_t column = INDENT + strlen(lead);
    ga_put(out, "%s", lead);
    for (bool is_first = true; *text; is_first = false) {
        const size_t length = strcspn(text, " \n");
        if (!is_first && column + 1 + length > WIDTH) {
            ga_put(out, "\n%*s", INDENT, "");
            column = INDENT;
        } else if (!is_first) {
            ga_put(out, " ");
            column++;
        }
        ga_put(out, "%.*s", (int)length, text);
        column += length;
        text += length + strspn(text + length, " \n");
    }
    ga_put(out, "\n");
}

ga_status ga_checkup_text(const ga_checkup *checkup, char **text, ga_error *error)
{
    ga_memory_text memory;
    *text = NULL;
    GA_TRY(ga_memory_text_open(&memory, error));
    FILE *out = memory.stream;
    ga_put(out, "%s\n", checkup->headline);
    for (size_t i = 0; i < checkup->count; i++) {
        const ga_symptom *s = checkup->symptoms[i];
        if (i == 0 || strcmp(s->device, checkup->symptoms[i - 1]->device) != 0)
            ga_put(out, "\n%s\n", s->device);
        ga_put(out, "  %-10s%-14s",
               s->health == GA_HEALTH_FAILED ? "FAILED" : ga_health_name(s->health), s->name);
        put_wrapped(out, "", s->sentence);
        if (s->remedy[0]) {
            ga_put(out, "%*s", INDENT, "");
            put_wrapped(out, "To mend: ", s->remedy);
        }
    }
    ga_put(out, "\ngpuarith %s\n", GA_VERSION);
    return ga_memory_text_close(&memory, GA_OK, text, error);
}

ga_status ga_checkup_json(const ga_checkup *checkup, char **text, ga_error *error)
{
    json_t *checks = json_array();
    for (size_t i = 0; i < checkup->count; i++) {
        const ga_symptom *s = checkup->symptoms[i];
        json_array_append_new(checks,
                              json_pack("{s:s, s:s, s:s, s:s, s:s?}", "device", s->device, "name",
                                        s->name, "health", ga_health_name(s->health), "sentence",
                                        s->sentence, "remedy", s->remedy[0] ? s->remedy : NULL));
    }
    return ga_json_text(json_pack("{s:s, s:s, s:s, s:o}", "health", ga_health_name(checkup->health),
                                  "headline", checkup->headline, "version", GA_VERSION, "checks",
                                  checks),
                        text, error);
}
