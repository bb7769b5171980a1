/* What a worker is asked about a graph, and the matrices that go with each question. */
#ifndef GA_EXPR_QUESTION_H
#define GA_EXPR_QUESTION_H

#include "expr/graph.h"

enum { GA_SAMPLE_ROWS = 128 };

typedef enum ga_purpose {
    GA_COMPUTE,    /* gives the result */
    GA_REFERENCE,  /* gives the four below; the last only for a result of double precision */
    GA_PROJECTION, /* gives the exact result times the column of ga_projection_weight */
    GA_RESIDUAL    /* takes a result of the graph, which ends in a solve, and gives facts */
} ga_purpose;
enum {
    GA_REFERENCE_VALUE,
    GA_REFERENCE_FACTS,
    GA_REFERENCE_ALLOWED,
    GA_REFERENCE_REMAINDER,
    GA_MAX_OUTPUTS
};

/* Rows of a result, rising. None stands for all of them. */
typedef struct ga_sample {
    int32_t count;
    int64_t rows[GA_SAMPLE_ROWS];
} ga_sample;

typedef struct ga_question {
    ga_purpose purpose;
    ga_model model;
    ga_sample sample;                      /* of a reference, which then has only these rows */
    double relative_slack, absolute_slack; /* how far printing moved the result of a residual */
} ga_question;

/* What is known of a result as a whole. It travels as a row of float64. */
typedef struct ga_facts {
    double norm_allowed; /* for the error's Frobenius norm; infinite if the cells say it all */
    double condition;    /* of a final solve whose residual can be judged; else 0 */
    double backward_error, backward_allowed; /* the answer to GA_RESIDUAL */
} ga_facts;

/* The shapes of the matrices that follow the leaves. Returns how many there are. */
int ga_output_shapes(const ga_question *question, ga_shape result, ga_shape shapes[GA_MAX_OUTPUTS]);

/* How many of those, from the first, the client fills instead of the worker. */
static inline int ga_given_count(const ga_question *question)
{
    return question->purpose == GA_RESIDUAL;
}

#endif
