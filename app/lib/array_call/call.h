#ifndef GA_ARRAY_CALL_CALL_H
#define GA_ARRAY_CALL_CALL_H

#include "report/report.h"
#include "script/script.h"

#include <stdatomic.h>

/* An input, or a result to be judged. */
typedef struct ga_array_entry {
    char name[GA_NAME_SIZE]; /* empty for a result */
    ga_array_view view;      /* with its pages last, once the call is being performed */
    ga_matrix *matrix;
    bool is_used;
} ga_array_entry;

/* The arrays in one reading of them, and what came of those. */
typedef struct ga_attempt {
    ga_array_entry *entries;
    size_t count;
    char result_name[GA_NAME_SIZE];
    bool has_lines;
    ga_run_record *record;
    ga_comparison *comparison;
} ga_attempt;

struct ga_array_call {
    ga_request *request;
    char *code, *script_path;
    ga_attempt attempt;
    ga_device_list *devices; /* which the request may borrow from */
    ga_observer observer;
    atomic_bool is_stopped;
    bool is_begun, is_done;
    int64_t time;
    char **notes;
    size_t note_count;
    char advice[512]; /* on what the caller may have meant; may be empty */
    char *json, *card;
    ga_matrix *widened[GA_MAX_SCRIPT_OUTPUTS];
};

static inline bool ga_is_result(const ga_array_entry *entry)
{
    return !entry->name[0];
}

/* views.c */
ga_status ga_view_check(const ga_array_entry *entry, ga_error *error);
void ga_view_move_pages_last(ga_array_view *view);
ga_status ga_view_load(const ga_array_entry *entry, const ga_observer *observer, ga_matrix **matrix,
                       ga_error *error);
/* The matrix as the call's caller is to see it. */
ga_array_view ga_view_of(const ga_array_call *call, const ga_matrix *matrix);

/* attempt.c. It loads each entry that has no matrix yet. With no session, it only makes the job. */
ga_status ga_attempt_make(ga_attempt *attempt, const ga_request *request, ga_session *session,
                          const ga_observer *observer, ga_error *error);
void ga_attempt_free(ga_attempt *attempt);

/* readings.c: fills in the advice, if another reading of the arrays would mend a refusal or a bad
 * verdict. */
void ga_advise(ga_array_call *call, ga_session *session);

/* habits.c: what would surprise a user of NumPy. */
void ga_note_types(const ga_array_call *call);
const char *ga_notation_advice(const ga_array_call *call, const ga_error *error); /* or NULL */

/* words.c */
/* Turns "--pages first" into pages="first". */
void ga_spell_as_keywords(char *text, size_t size);
/* The worst cell's indices, from 0. Returns how many there are, or -1 if there is no such cell. */
int ga_worst_indices(const ga_array_call *call, int64_t indices[GA_VIEW_AXES]);
void ga_put_summary(FILE *out, const ga_array_call *call);

/* answers.c */
/* The given result that the verdict is about; NULL for a comparison. */
const ga_array_entry *ga_given_entry(const ga_array_call *call);
/* The caller frees `*inputs`, which the report points to, in any case. */
ga_status ga_report_of_call(const ga_array_call *call, ga_report *report, ga_report_input **inputs,
                            ga_error *error);

#endif
