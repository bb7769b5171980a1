/* A checkup for people and for scripts. */
#include "doctor/doctor.h"
#include "report/json.h"
#include "report/writing.h"

#include <string.h>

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
