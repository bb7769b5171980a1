/* Which results of a picture are pictures too. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "run/run.h"

/* A smaller result, such as a histogram or a covariance of the colours, is numbers to be read. */
enum { LEAST_SIDE = 16 };

static void mark(ga_matrix *result, const ga_matrix *photo)
{
    if (!result)
        return;
    const int64_t side = ga_min(ga_matrix_page_rows(result), result->cols);
    const int64_t own_side = photo ? ga_min(ga_matrix_page_rows(photo), photo->cols) : 0;
    result->photo_bits = photo && side >= ga_min(own_side, LEAST_SIDE) ? photo->photo_bits : 0;
}

void ga_mark_photos(const ga_job *job, ga_run_record *record)
{
    const ga_matrix *photo = NULL;
    for (int32_t i = 0; job->leaves && i < job->graph.leaf_count; i++) {
        const ga_matrix *leaf = job->leaves[i];
        if (leaf && leaf->photo_bits > (photo ? photo->photo_bits : 0))
            photo = leaf;
    }
    mark(record->result, photo);
    for (size_t i = 0; i < record->variable_count; i++)
        mark(record->variables[i].matrix, photo);
}
