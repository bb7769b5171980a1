/* The reference of a factorisation. LAPACK starts it in float64. Each method knows, to first order,
 * how a residual and a lack of orthogonality move its factors, and that serves twice: for the true
 * ones, found in double-double, it refines the factors, and for random ones it gives their
 * replicas. The constants of the noises are calibrated by tests/bench/calibration.py. */
#ifndef GA_REFERENCE_FACTORED_H
#define GA_REFERENCE_FACTORED_H

#include "reference/algebra.h"

/* Values that are closer than this many deviations count as equal, and a smaller pivot as zero. */
enum { GA_LEAST_GAP = 8 };

typedef struct ga_factored {
    ga_algebra al;
    const ga_node *node;
    ga_factoring asked;
    int64_t m, n, k; /* the last is the smaller of the others */
    ga_table a, b;   /* A is divided by a power of two. Only a solve has B. */
    double roundoff;
    double u;         /* the same, and as much wider as the model asks */
    double inherited; /* the deviation of a typical cell of A */
    double excused;   /* how far the errors of A may move a vector of length 1 */

    /* The method's `start` sets these. A factor without cells is not wanted. */
    ga_table factors[GA_FACTORS];
    double scales[GA_FACTORS]; /* what each must be multiplied by; preset for A's own */
    double norm;
    int64_t *order;     /* of the rows or columns, if it pivots */
    ga_table kept[6];   /* what the method needs again */
    bool is_void;       /* nothing is known of the factors */
    bool has_choices;   /* other factors are right too */
    bool is_plain;      /* `deviation` is all of its own noise */
    double third_error; /* of a third factor that is a whole number */
} ga_factored;

/* Keeps the worst flaw of factors that were given. */
typedef struct ga_factor_test {
    ga_table given[GA_FACTORS]; /* without cells, if one was not */
    double allowed, error;
    ga_flaw flaw;
    bool is_tested;
} ga_factor_test;

typedef struct ga_factor_method {
    void (*start)(ga_factored *s, ga_table a);
    /* Both give the changes of the factors, or leave them without cells. The errors of A and B may
     * have none either. */
    void (*correct)(ga_factored *s, ga_table changes[GA_FACTORS]);
    void (*disturb)(ga_factored *s, ga_table of_a, ga_table of_b, ga_table changes[GA_FACTORS]);
    /* Of what each cell gets besides. */
    double (*deviation)(const ga_factored *s, int which, int64_t row, int64_t col);
    void (*vary)(ga_factored *s); /* makes the other choices that the model asks for */
    void (*test)(ga_factored *s, ga_factor_test *test);
} ga_factor_method;

extern const ga_factor_method ga_lu_method, ga_cholesky_method, ga_qr_method,
    ga_symmetric_eig_method, ga_general_eig_method, ga_svd_method, ga_least_norm_method;

/* factored.c: what the methods share. */
/* The roundings that a sum of so many terms leaves, in a library that adds in blocks. */
double ga_roundings_of(int64_t terms);
ga_table ga_noise_of_orthogonality(ga_factored *s, int64_t rows, int64_t cols);
/* The change of all of Q, from that of its first columns and from I − QᴴQ. */
ga_table ga_complete_change(ga_algebra *al, ga_table q, ga_table of_first, ga_table lack);
/* Turns the columns of V as ga_sign_weight says, and those of U with them. U may have no cells. */
void ga_turn_columns(const ga_algebra *al, ga_table v, ga_table u);
/* Makes the changes keep them so. */
void ga_hold_phases(const ga_algebra *al, ga_table v, ga_table of_v, ga_table u, ga_table of_u);
/* Widens a lenient model for Jacobi's method, PyTorch's choice, whose errors grow faster. */
void ga_allow_for_jacobi(ga_factored *s);
double ga_least_gap(const ga_factored *s);
/* The deviation that errors of A add to a value beyond first order: they spread a run of equal
 * values as a random matrix's are spread. */
double ga_spreading(const ga_factored *s, int64_t index);
/* 1 / gap, or 0 up to the least gap. Noise that a model has widened still turns a vector only a
 * little, as first order requires. */
static inline double ga_over_gap(const ga_factored *s, double gap, double least_gap)
{
    const double widened = GA_LEAST_GAP * s->u * s->norm;
    return fabs(gap) > least_gap ? 1 / copysign(fmax(fabs(gap), widened), gap) : 0;
}
void ga_set_pivots(ga_factored *s, int64_t count, bool are_rows); /* the third factor, by `order` */
/* Starts again, for a matrix with some of that noise, so that near ties of pivots go either way. */
void ga_vary_pivots(ga_factored *s, const ga_factor_method *method, ga_table noise);
double complex ga_other_phase(const ga_factored *s, int64_t col);
/* Another basis in those columns, and the same change in `other`, which may have no cells. */
void ga_mix_columns(ga_factored *s, ga_table q, ga_table other, int64_t first, int64_t end);
/* That for each run of equal values, and another phase for each column. */
void ga_vary_vectors(ga_factored *s, ga_table v, ga_table u);

void ga_record_flaw(ga_factor_test *test, ga_flaw flaw, double error);
void ga_test_orthogonality(ga_factored *s, ga_factor_test *test, ga_table q);
/* Each column against its own scale, or all against `norm` if `scales` has no cells. */
void ga_test_residual(ga_factored *s, ga_factor_test *test, ga_table residual, ga_table scales);
void ga_test_upper(ga_factored *s, ga_factor_test *test, ga_table r, ga_table scales);
/* The order that a given third factor stands for; NULL, and a flaw, if it is no permutation. */
int64_t *ga_given_order(ga_factored *s, ga_factor_test *test, int64_t count, bool are_rows);

#endif
