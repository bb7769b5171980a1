#ifndef GA_VERIFY_SESSION_VERIFY_H
#define GA_VERIFY_SESSION_VERIFY_H

#include "run/run.h"

/* Judges the two runs that `comparison` has. `given` is as in ga_reference_source. */
ga_status ga_session_verify(ga_session *session, const ga_job *job, const ga_matrix *given,
                            const ga_observer *observer, ga_comparison *comparison,
                            ga_error *error);
/* The same, with a verdict that is about the second run alone. */
ga_status ga_session_verify_second(ga_session *session, const ga_job *job,
                                   const ga_observer *observer, ga_comparison *comparison,
                                   ga_error *error);

#endif
