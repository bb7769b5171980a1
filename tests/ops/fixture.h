/* What the tests of operations share: one session, seeded matrices, and measures of error. */
#ifndef GA_TESTS_FIXTURE_H
#define GA_TESTS_FIXTURE_H

#include "gpuarith.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* cmocka group functions. */
int open_session(void **state);
int close_session(void **state);
ga_session *the_session(void);

/* The first GPU's id. Without one, skips the test. */
const char *gpu_or_skip(void);

/* Cells in [low, high), or whole numbers of a hundred times that range for int32. Other
 * integer types have ranges of their own. */
ga_matrix *random_matrix(ga_shape shape, double low, double high, uint64_t seed);
/* Small whole numbers, whose products are exact in any order. */
ga_matrix *whole_numbers(int64_t rows, int64_t cols, uint64_t seed);
/* With the inputs A and B; either may be NULL. */
ga_job_spec spec_of(const char *expression, const ga_matrix *a, const ga_matrix *b,
                    ga_input inputs[2]);
ga_job *job_of(const char *expression, const ga_matrix *a, const ga_matrix *b);
/* Fails the test unless the run succeeds. */
ga_run_record *run_on(const char *device, int64_t memory, const ga_job *job);

/* ‖result − reference‖ / ‖reference‖ over the reference's finite cells. */
double relative_error(const ga_matrix *result, const ga_matrix *reference);
bool same_bits(const ga_matrix *a, const ga_matrix *b);

#endif
