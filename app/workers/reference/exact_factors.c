/* Taking a method of factored.h through its steps. */
#include "reference/factored.h"
#include "reference/ledger.h"
#include "reference/product.h"

enum { MOST_ROUNDS = 5, LONGEST_RUN = 4096 };
/* Below the first, the square of a relative correction is lost in double-double. Past the second,
 * the corrections may not converge, and the factors have no digits to gain. */
#define SETTLED 0x1p-31
#define UNSOUND 0x1p-7
#define LARGE_WORK 1e8

typedef struct job {
    ga_factored s;
    const ga_factor_method *method;
    ga_packing packing;
    const ga_table *out;
    bool inherits[2];
} job;

static const ga_factor_method *method_of(const ga_node *node)
{
    static const ga_factor_method *const methods[GA_METHOD_COUNT] = {
        [GA_LU] = &ga_lu_method,
        [GA_CHOLESKY] = &ga_cholesky_method,
        [GA_QR] = &ga_qr_method,
        [GA_SYMMETRIC_EIG] = &ga_symmetric_eig_method,
        [GA_GENERAL_EIG] = &ga_general_eig_method,
        [GA_SVD] = &ga_svd_method};
    return node->kind == GA_NODE_SOLVE ? &ga_least_norm_method : methods[node->factoring.method];
}

static ga_table tabulate(job *j, int arg)
{
    const ga_evaluation *e = j->s.al.e;
    const int32_t id = j->s.node->args[arg];
    ga_table table = {0};
    j->inherits[arg] = ga_passes_on_error(e, id);
    const ga_status status =
        ga_tabulate(e, id, GA_WITH_LOW | GA_WITH_ERRORS, j->inherits[arg], &table);
    return ga_adopt(&j->s.al, status, table);
}

/* Scales A by an even power of two, and measures its errors. False if a cell is not finite. */
static bool take_matrix(job *j)
{
    ga_factored *s = &j->s;
    const ga_table a = s->a;
    double largest = 0;
    for (int64_t i = 0; i < ga_table_cells(&a); i++)
        largest = isnan(ga_table_size(&a, i)) ? INFINITY : fmax(largest, ga_table_size(&a, i));
    if (isinf(largest))
        return false;
    const double root = ldexp(1, ilogb(ga_unit_above(largest)) / 2);
    const double unit = root * root;
    for (int plane = GA_RE; plane < GA_EXPONENT; plane++)
        for (int64_t i = 0; a.planes[plane] && i < ga_table_cells(&a); i++)
            a.planes[plane][i] /= unit;
    s->scales[GA_SECOND_FACTOR] = j->method == &ga_least_norm_method ? 1 / unit
                                  : j->method == &ga_cholesky_method ? root
                                                                     : unit;
    s->excused = sqrt((double)s->m) * ga_underflow_of(s->al.e, s->node->shape.dtype) / unit;
    s->inherited = s->excused / sqrt((double)s->m);
    if (!j->inherits[0])
        return true;
    const ga_table errors = {a.rows, a.cols, .planes = {a.planes[GA_ERROR]}};
    const ga_table all_errors = {a.rows * a.cols, 1, .planes = {a.planes[GA_ERROR]}};
    const ga_table spreads = {a.rows * a.cols, 1, .planes = {a.planes[GA_SPREAD]}};
    /* The second is for errors that go one way, which are well within their allowances. */
    s->excused +=
        fmax(ga_longest_column(&s->al, errors), ga_longest_column(&s->al, all_errors) / 6);
    s->inherited += ga_longest_column(&s->al, spreads) / sqrt((double)spreads.rows);
    return true;
}

/* ---- The value ------------------------------------------------------------------------------- */

static double relative_size(ga_factored *s, const ga_table changes[GA_FACTORS])
{
    double worst = 0;
    for (int i = 0; i < GA_FACTORS; i++) {
        const double size = ga_longest_column(&s->al, changes[i]);
        worst = size > 0 ? fmax(worst, size / ga_longest_column(&s->al, s->factors[i])) : worst;
    }
    return worst;
}

static void refine(job *j)
{
    ga_factored *s = &j->s;
    for (int i = 0; i < GA_FACTORS; i++)
        s->factors[i] = ga_precise(&s->al, s->factors[i]);
    double size = 1;
    for (int round = 0; round < MOST_ROUNDS && size > SETTLED && s->al.status == GA_OK; round++) {
        const int mark = s->al.count;
        ga_table changes[GA_FACTORS] = {0};
        j->method->correct(s, changes);
        size = relative_size(s, changes);
        for (int i = 0; s->al.status == GA_OK && size < UNSOUND && i < GA_FACTORS; i++) {
            const ga_table factor = s->factors[i];
            const ga_table lows = {factor.rows, factor.cols,
                                   .planes = {factor.planes[GA_RE_LOW], factor.planes[GA_IM_LOW]}};
            ga_add_block(&s->al, lows, 0, 0, changes[i]);
            ga_rounded(factor);
        }
        size = size < UNSOUND ? size : 0;
        ga_release_to(&s->al, mark);
    }
}

typedef struct place {
    int which;
    int64_t row, col;
} place;

/* Where the method has a cell of the result's factor. */
static place place_of(const job *j, int which, int64_t row, int64_t col)
{
    const ga_factored *s = &j->s;
    if (j->method == &ga_lu_method && !s->asked.has_all && row > col)
        which = GA_FIRST_FACTOR;
    else if (j->method == &ga_lu_method && which == GA_FIRST_FACTOR &&
             s->asked.pivoting == GA_NO_PIVOTS)
        row = s->order[s->m + row];
    return (place){which, row, col};
}

typedef void cell_visitor(const job *j, const void *context, place from, int64_t index);

static void visit_cells(const job *j, cell_visitor *visit, const void *context)
{
    for (int which = 0; j->s.al.status == GA_OK && which < GA_FACTORS; which++) {
        const ga_shape shape = j->packing.factors[which];
#pragma omp parallel for schedule(static) if (shape.rows * shape.cols > GA_FEW_CELLS)
        for (int64_t row = 0; row < shape.rows; row++)
            for (int64_t col = 0; col < shape.cols; col++)
                visit(j, context, place_of(j, which, row, col),
                      j->packing.offsets[which] + row * shape.cols + col);
    }
}

static void put_value(const job *j, const void *context, place from, int64_t index)
{
    (void)context;
    const ga_table *factor = &j->s.factors[from.which];
    const ga_bounded cell = ga_table_get(factor, from.row * factor->cols + from.col);
    const long double scale = j->s.scales[from.which];
    ga_table_set(j->out, index, (ga_bounded){cell.re * scale, cell.im * scale, 0});
}

/* ---- Its errors ------------------------------------------------------------------------------ */

static ga_table replica_of(ga_algebra *al, ga_table a, int lane)
{
    const ga_table error = a.replicas ? ga_zeros(al, a.rows, a.cols) : (ga_table){0};
    for (int part = 0; part < (a.planes[GA_IM] ? 2 : 1); part++)
        for (int64_t i = 0; i < ga_table_cells(&error); i++)
            error.planes[part][i] =
                a.planes[GA_SPREAD][i] == 0
                    ? 0
                    : a.planes[GA_SPREAD][i] * ga_table_lanes(&a, i)[part * a.lanes + lane];
    return error;
}

typedef struct replica {
    ga_table changes[GA_FACTORS];
    int lane;
} replica;

static void put_replica(const job *j, const void *context, place from, int64_t index)
{
    const replica *r = context;
    if (!ga_has_cells(&r->changes[from.which]))
        return;
    const double complex error =
        ga_at(&r->changes[from.which], from.row, from.col) * j->s.scales[from.which];
    const double size = fabs(creal(error)) + fabs(cimag(error));
    const int count = j->out->lanes;
    const int parts = j->out->planes[GA_IM] ? 2 : 1;
    double *spread = &j->out->planes[GA_SPREAD][index];
    float *lanes = ga_table_lanes(j->out, index);
    if (!(size < INFINITY))
        *spread = INFINITY;
    if (size == 0 || isinf(*spread))
        return;
    if (size > 1024 * *spread) {
        for (int k = 0; k < parts * count; k++)
            lanes[k] *= (float)(*spread / size);
        *spread = size;
    }
    for (int part = 0; part < parts; part++)
        lanes[part * count + r->lane] = (float)((part ? cimag(error) : creal(error)) / *spread);
}

static void disturb(job *j)
{
    ga_factored *s = &j->s;
    for (int lane = 0; lane < j->out->lanes && s->al.status == GA_OK; lane++) {
        const int mark = s->al.count;
        replica r = {.lane = lane};
        ga_progress(s->al.e->observer, "Measuring how errors travel", (double)lane / j->out->lanes);
        const ga_table of_a = replica_of(&s->al, s->a, lane);
        j->method->disturb(s, of_a, replica_of(&s->al, s->b, lane), r.changes);
        visit_cells(j, put_replica, &r);
        ga_release_to(&s->al, mark);
    }
}

static void conclude(const job *j, const void *context, place from, int64_t index)
{
    (void)context;
    const ga_factored *s = &j->s;
    if (j->out->replicas) {
        ga_replicas replicas;
        ga_table_get_replicas(j->out, index, &replicas);
        ga_replicas_normalise(&replicas, &s->al.e->lanes);
        ga_table_set_replicas(j->out, index, &replicas);
    }
    const bool is_whole = from.which == GA_THIRD_FACTOR && j->method != &ga_svd_method;
    const double noise =
        is_whole ? s->third_error
                 : j->method->deviation(s, from.which, from.row, from.col) * s->scales[from.which];
    ga_conclude_cell(s->al.e, s->node, j->out, index, 0, noise);
    if ((s->is_void && !is_whole) || !isfinite(ga_table_size(j->out, index)))
        j->out->planes[GA_ERROR][index] = INFINITY;
}

/* ---- The whole ------------------------------------------------------------------------------- */

/* A given factor as the method has it. Values may have come as a diagonal, and R with more zeros.
 */
static ga_table take_given(job *j, const ga_query *query, int which, const void *cells,
                           double *slack)
{
    ga_factored *s = &j->s;
    const bool is_turned = query->is_turned[which];
    const ga_shape sent = query->factors[which];
    const ga_shape given = is_turned ? (ga_shape){sent.cols, sent.rows, sent.dtype} : sent;
    const double sign = is_turned && s->node->kind != GA_NODE_SOLVE ? -1 : 1;
    const ga_shape own = j->packing.factors[which];
    const int64_t count = given.rows * given.cols;
    const bool is_alike = count == own.rows * own.cols;
    const bool is_diagonal = !is_alike && own.cols == 1 && given.rows == given.cols;
    if (count == 0 || (!is_alike && (given.rows < own.rows || given.cols < own.cols)))
        return (ga_table){0};
    const bool is_padded = !is_alike && !is_diagonal;
    const ga_table factor =
        ga_zeros(&s->al, is_padded ? given.rows : own.rows, is_padded ? given.cols : own.cols);
    GA_EACH_CELL (factor, row, col) {
        const int64_t at = is_diagonal ? row * (given.cols + 1)
                           : is_turned ? col * factor.rows + row
                                       : row * factor.cols + col;
        const ga_scalar cell = ga_cell_load(cells, given.dtype, at);
        ga_put(&factor, row, col,
               CMPLX(cell.re, sign * cell.im) / s->scales[place_of(j, which, row, col).which]);
    }
    const double length = ga_longest_column(&s->al, factor) * s->scales[which];
    *slack += query->relative_slack +
              (length > 0 ? query->absolute_slack * sqrt((double)factor.rows) / length : 0);
    return factor;
}

/* LAPACK's own tests allow 30 u for small matrices, and the error grows about as √n. */
static void test_given(job *j, ga_ledger *ledger)
{
    ga_factored *s = &j->s;
    ga_factor_test test = {0};
    double slack = 0;
    for (int which = 0; which < GA_FACTORS; which++)
        test.given[which] = take_given(j, ledger->query, which, ledger->given[which], &slack);
    test.allowed =
        (30 + 4 * sqrt((double)ga_min(ga_max(s->m, s->n), LONGEST_RUN))) * s->roundoff + 2 * slack;
    const double share = j->inherits[0] ? s->excused / ga_longest_column(&s->al, s->a) : 0;
    if (s->is_void || !(share <= GA_LOOSE_SHARE))
        return;
    j->method->test(s, &test);
    ledger->flaw = test.flaw;
    ledger->error = test.error;
    /* What the errors of A have excused was not checked. */
    ledger->allowed = !test.is_tested ? 0 : test.allowed + (test.error <= test.allowed ? share : 0);
}

static void enter(const job *j, ga_ledger *ledger)
{
    ledger->has_choices |= j->s.has_choices;
    const bool is_eig =
        j->method == &ga_symmetric_eig_method || j->method == &ga_general_eig_method;
    for (int which = 0; !j->s.is_void && which < GA_FACTORS; which++) {
        const bool are_values =
            which == GA_SECOND_FACTOR && (is_eig || j->method == &ga_svd_method);
        const bool is_count = which == GA_THIRD_FACTOR && j->method == &ga_cholesky_method;
        const ga_role role = {ledger->factorisations, which, .are_values = are_values && is_eig};
        if (!is_count) /* singular values need no role, but may equal a factor */
            ga_ledger_enter(ledger, j->out, j->packing.offsets[which], j->packing.factors[which],
                            j->s.node->kind != GA_NODE_SOLVE,
                            are_values && !is_eig ? (ga_role){0} : role);
    }
}

static ga_status compute(job *j, ga_table *out)
{
    ga_factored *s = &j->s;
    const ga_evaluation *e = s->al.e;
    ga_ledger *ledger = e->ledger;
    const bool is_solve = s->node->kind == GA_NODE_SOLVE;
    s->a = tabulate(j, 0);
    s->b = is_solve ? tabulate(j, 1) : (ga_table){0};
    GA_TRY(s->al.status);
    if (!take_matrix(j)) {
        const bool is_spectrum = !is_solve && s->asked.method != GA_LU &&
                                 s->asked.method != GA_QR && s->asked.method != GA_CHOLESKY;
        GA_TRY(ga_result_table(e, s->node, false, out));
        for (int64_t i = 0; i < ga_table_cells(out); i++)
            ga_table_set(out, i,
                         (ga_bounded){NAN, 0, is_spectrum && !j->inherits[0] ? 0 : INFINITY});
        return GA_OK;
    }
    j->method->start(s, s->a);
    GA_TRY(s->al.status);
    if (is_solve && !s->has_choices && !s->is_void)
        return GA_OK;
    const bool is_tested = ++ledger->factorisations == ledger->query->factorisation;
    const bool varies = e->model->choice > 0 && s->has_choices && !s->is_void;
    /* A test or another choice needs allowances only to follow a script's path. */
    const bool is_brief = is_tested || varies || s->is_void || ga_assumes(e, GA_VALUES_ONLY);
    if (is_tested)
        test_given(j, ledger);
    /* In a large matrix, the errors of float64 are far below a change of choice. */
    const bool is_large = (double)s->m * (double)s->n * (double)s->k > LARGE_WORK;
    if (!s->is_void && !is_tested && !(varies && is_large) &&
        !ga_computes_in_single(s->node->shape.dtype))
        refine(j);
    if (varies)
        j->method->vary(s);
    const bool has_replicas = !is_brief && (!s->is_plain || j->inherits[0]);
    GA_TRY(ga_result_table(e, s->node, has_replicas, out));
    visit_cells(j, put_value, NULL);
    disturb(j);
    visit_cells(j, conclude, NULL);
    if (s->al.status == GA_OK)
        enter(j, ledger);
    return s->al.status;
}

ga_status ga_reference_factor(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape a = e->graph->nodes[node->args[0]].shape;
    const double roundoff = ga_dtype_roundoff(node->shape.dtype);
    job j = {.s = {.al = {e, ga_dtype_wide(node->shape.dtype),
                          .key = (uint64_t)e->ledger->factorisations},
                   .node = node,
                   .m = a.rows,
                   .n = a.cols,
                   .k = ga_min(a.rows, a.cols),
                   .roundoff = roundoff,
                   .u = roundoff * (ga_assumes(e, GA_THOROUGH) ? 2 : 1) * ga_leniency(e),
                   .scales = {1, 1, 1}},
             .method = method_of(node),
             .packing = {.factors = {[GA_SECOND_FACTOR] = node->shape}},
             .out = out};
    if (node->kind == GA_NODE_FACTOR) {
        j.s.asked = node->factoring;
        j.packing = ga_packing_of(node->factoring, a);
    }
    const ga_status status = compute(&j, out);
    ga_algebra_close(&j.s.al);
    return status;
}
