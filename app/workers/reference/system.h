/* A linear system A·X = B, factorised and solved in float64. The columns of A and B are scaled by
 * powers of two, which changes no rounding and keeps every square within range. */
#ifndef GA_REFERENCE_SYSTEM_H
#define GA_REFERENCE_SYSTEM_H

#include "reference/reference.h"

typedef struct ga_system {
    const ga_evaluation *e;
    const ga_node *node; /* a solve; or an inverse or determinant, whose B is the identity */
    ga_dtype wide;
    bool is_tall;
    ga_line_norms *a_rows, *a_cols, *b_cols; /* before scaling */
    double *a_units, *b_units;               /* what each column was divided by */
    ga_table a, b, x, residual;              /* scaled; the last only if A is tall */
    ga_table adjoint;                        /* of a tall A */
    ga_table factors; /* LU, or the R of a tall A: column-major, with a cell's parts together */
    int *pivots;
    double condition; /* of the scaled A; infinite if it is singular or not finite */
} ga_system;

/* system.c */
ga_status ga_tabulate_system(const ga_evaluation *e, const ga_node *node, int with, ga_table *a,
                             ga_table *b);
ga_status ga_table_adjoint(const ga_table *table, ga_table *adjoint, ga_error *error);
/* Makes the tables. Call ga_system_close whatever the outcome. */
ga_status ga_system_open(const ga_evaluation *e, const ga_node *node, ga_system *s);
/* Scales, factorises and, unless the condition is infinite, solves. */
ga_status ga_system_solve(ga_system *s);
void ga_system_close(ga_system *s);
/* A new table with what residuals do to the solution: A⁻¹ times them or, for a tall A = QR,
 * R⁻¹·(R⁻ᴴ·(Aᴴ·residuals + `before`) + `between`). Those two may be NULL. */
ga_status ga_system_apply(const ga_system *s, const ga_table *residuals, const ga_table *before,
                          const ga_table *between, ga_table *out);

/* What a cell of the scaled X must be multiplied by. */
static inline long double ga_system_scale(const ga_system *s, int64_t row, int64_t col)
{
    return (long double)s->b_units[col] / s->a_units[row];
}

/* system_noise.c */
/* A new table with the variance of the residual that rounding in the factors leaves, in units of
 * u²: for a square A of A·X − B, for a tall one of R·X − Qᴴ·B. */
ga_status ga_system_variances(const ga_system *s, ga_table *variances);
/* Solutions for random residuals of the size that rounding leaves. The deviation of the scaled
 * X(i, j) is the root mean square of row i of `probes`, times `weights` (GA_WHOLE, j). Most of that
 * comes from the factors, which all columns share. A column's own substitutions add the probes
 * times GA_FORWARD, and GA_BACKWARD to each cell. */
enum { GA_PROBES = 4 * GA_REPLICAS };
enum { GA_WHOLE, GA_FORWARD, GA_BACKWARD, GA_WEIGHTS };
ga_status ga_system_probe(const ga_system *s, ga_table *probes, ga_table *weights);
/* A new table of noise with a deviation of 1, and GA_PROBES columns. */
ga_status ga_system_draw(const ga_system *s, int which, int64_t rows, ga_table *noise);

#endif
