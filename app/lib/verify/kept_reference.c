/* A session keeps the last reference of a job that asks for it. While a kernel is edited or tuned,
 * its inputs and its expected result stay the same, and the reference is most of the wait. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "devices/session.h"
#include "run/job.h"
#include "verify/verify.h"

#include <inttypes.h>
#include <string.h>

enum { KEY_SIZE = 4096, MOST_LEAVES = 32, MOST_BYTES = 256 << 20 };

typedef struct kept {
    char key[KEY_SIZE];
    ga_matrix *leaves[MOST_LEAVES];
    ga_reference reference;
} kept;

/* All that decides the reference, besides the leaves. False if it is not one to keep. */
static bool make_key(const ga_job *job, const ga_query *query, char key[KEY_SIZE])
{
    const ga_model *m = &query->model;
    const ga_formula *f = &job->source;
    if (!job->keeps_reference || query->kind != GA_REFERENCE || query->sample.count > 0 ||
        job->graph.leaf_count > MOST_LEAVES)
        return false;
    ga_print(key, KEY_SIZE, "%s\n%d %u %d %d %" PRId64 " %d %d %d", f->text, f->dtype, m->traits,
             m->narrow, m->step, m->dropped_terms, m->choice, m->run, m->half);
    for (int i = 0; i < GA_PRINTED_LEAVES; i++)
        ga_append(key, KEY_SIZE, " %d %a", m->printing[i].digits, m->printing[i].quantum);
    for (const ga_symbol *s = f->symbols; s < f->symbols + f->symbol_count; s++)
        ga_append(key, KEY_SIZE, " %s %" PRId64 " %" PRId64 " %d %d %a %a", s->name, s->shape.rows,
                  s->shape.cols, s->shape.dtype, s->pages, s->value.re, s->value.im);
    return strlen(key) < KEY_SIZE - GA_TEXT_SIZE;
}

/* Judging changes a reference's matrices, so they cannot be shared. */
static bool copy_reference(const ga_reference *from, ga_reference *to)
{
    const ga_matrix *originals[] = {from->value, from->allowed, from->remainder};
    ga_matrix **copies[] = {&to->value, &to->allowed, &to->remainder};
    *to = (ga_reference){.facts = from->facts};
    for (size_t i = 0; i < GA_COUNT(copies); i++) {
        const ga_matrix *m = originals[i];
        if (m && ga_matrix_create(m->rows, m->cols, m->dtype, m->cells, copies[i], NULL) != GA_OK) {
            ga_reference_release(to);
            return false;
        }
    }
    return true;
}

static void free_kept(void *context)
{
    kept *k = context;
    for (int i = 0; i < MOST_LEAVES; i++)
        ga_matrix_release(k->leaves[i]);
    ga_reference_release(&k->reference);
    free(k);
}

static bool is_same(const ga_matrix *a, const ga_matrix *b)
{
    return ga_matrix_has_shape(a, ga_matrix_shape(b)) &&
           (a == b || memcmp(a->cells, b->cells, ga_matrix_bytes(b)) == 0);
}

bool ga_recall_reference(const ga_session *session, const ga_job *job, const ga_query *query,
                         ga_reference *reference)
{
    const kept *k = session->kept;
    char key[KEY_SIZE];
    bool fits = k && make_key(job, query, key) && strcmp(key, k->key) == 0;
    for (int32_t i = 0; fits && i < job->graph.leaf_count; i++)
        fits = is_same(k->leaves[i], job->leaves[i]);
    return fits && copy_reference(&k->reference, reference);
}

void ga_keep_reference(ga_session *session, const ga_job *job, const ga_query *query,
                       const ga_reference *reference)
{
    kept made = {0};
    size_t bytes = 3 * ga_matrix_bytes(reference->value);
    for (int32_t i = 0; i < job->graph.leaf_count; i++)
        bytes += ga_matrix_bytes(job->leaves[i]);
    kept *k = bytes <= MOST_BYTES && make_key(job, query, made.key) ? malloc(sizeof *k) : NULL;
    if (!k || !copy_reference(reference, &made.reference)) {
        free(k);
        return;
    }
    for (int32_t i = 0; i < job->graph.leaf_count; i++)
        made.leaves[i] = ga_matrix_retain(job->leaves[i]);
    *k = made;
    if (session->kept)
        free_kept(session->kept);
    session->kept = k;
    session->free_kept = free_kept;
}
