/* Solves and inverses. Errors dA and dB that they inherit move X by the solution for dB − dA·X. */
#include "reference/product.h"
#include "reference/system.h"

#include <stdlib.h>

enum { PANEL_CELLS = 1 << 19 };
/* Once the allowance is this share of a column's largest cell, errors no longer act linearly. */
#define NONLINEAR_SHARE 0.25
/* While its condition number is below this share of what a lower rank takes, a matrix has none. */
#define FULL_RANK_SHARE 0.125

typedef struct solve {
    ga_system s;
    ga_table *out;
    ga_factor *x;           /* unscaled */
    ga_table residuals;     /* with the replicas of dB − dA·X */
    ga_table panel, solved; /* some of those, a column for each; and their solutions */
    ga_table probes, weights;
    ga_table mixed; /* see mix_rows */
    double mixed_weight;
    ga_line_norms *x_cols;
} solve;

static ga_bounded unscaled(const ga_system *s, int64_t index)
{
    const ga_bounded x = ga_table_get(&s->x, index);
    const long double scale = ga_system_scale(s, index / s->x.cols, index % s->x.cols);
    return (ga_bounded){x.re * scale, x.im * scale, 0};
}

/* `count` cells from `first` of a row of a table, as replicas. */
static void read_replicas(const ga_table *table, int64_t first, int count, long double scale,
                          ga_replicas *replicas)
{
    double largest = 0;
    for (int k = 0; k < count; k++) {
        const double size =
            fabs(table->planes[GA_RE][first + k]) + fabs(ga_table_read(table, GA_IM, first + k));
        largest = size > largest ? size : isnan(size) ? INFINITY : largest;
    }
    *replicas = (ga_replicas){.spread = largest * scale, .is_complex = table->planes[GA_IM]};
    for (int k = 0; k < count && largest > 0; k++) {
        replicas->re[k] = (float)(table->planes[GA_RE][first + k] / largest);
        replicas->im[k] = (float)(ga_table_read(table, GA_IM, first + k) / largest);
    }
}

static ga_status solve_replicas(solve *p, int64_t first, int64_t count)
{
    const ga_system *s = &p->s;
    const int lanes = s->e->lanes.count;
    const ga_shape shape = {s->a.rows, count * lanes, s->wide};
    GA_TRY(ga_table_create(shape, 0, 0, &p->panel, s->e->error));
#pragma omp parallel for schedule(static) if (s->a.rows * count > GA_FEW_CELLS)
    for (int64_t i = 0; i < s->a.rows * count; i++) {
        const int64_t col = first + i % count;
        const int64_t index = i / count * s->b.cols + col;
        const double spread = p->residuals.planes[GA_SPREAD][index] / s->b_units[col];
        const float *from = ga_table_lanes(&p->residuals, index);
        for (int k = 0; spread > 0 && k < lanes * (p->panel.planes[GA_IM] ? 2 : 1); k++)
            p->panel.planes[k / lanes][i * lanes + k % lanes] = spread * from[k];
    }
    GA_TRY(ga_system_apply(s, &p->panel, NULL, NULL, &p->solved));
#pragma omp parallel for schedule(static) if (s->x.rows * count > GA_FEW_CELLS)
    for (int64_t i = 0; i < s->x.rows * count; i++) {
        const int64_t col = first + i % count;
        ga_replicas replicas;
        read_replicas(&p->solved, i * lanes, lanes, ga_system_scale(s, i / count, col), &replicas);
        ga_replicas_normalise(&replicas, &s->e->lanes);
        ga_table_set_replicas(p->out, i / count * s->x.cols + col, &replicas);
    }
    ga_tables_free(&p->panel, &p->solved);
    return GA_OK;
}

static ga_status inherit(solve *p, bool from_a, bool from_b)
{
    const ga_system *s = &p->s;
    const ga_evaluation *e = s->e;
    GA_TRY(from_b ? ga_tabulate(e, s->node->args[1], 0, true, &p->residuals)
                  : ga_table_create((ga_shape){s->b.rows, s->b.cols, s->wide}, 0, e->lanes.count,
                                    &p->residuals, e->error));
    if (from_a) {
        ga_table x;
        GA_TRY(ga_table_create(s->node->shape, 0, 0, &x, e->error));
        for (int64_t i = 0; i < ga_table_cells(&x); i++)
            ga_table_set(&x, i, unscaled(s, i));
        GA_TRY(ga_factor_create(&x, GA_RIGHT, &p->x, e->error));
        GA_TRY(ga_inherit_product(e, s->node, s->a_rows, p->x, -1, &p->residuals));
    }
    const int64_t most = ga_max(PANEL_CELLS / s->a.rows, 1);
    for (int64_t first = 0; first < s->x.cols; first += most)
        GA_TRY(solve_replicas(p, first, ga_min(most, s->x.cols - first)));
    return GA_OK;
}

/* The factors' error E moves X by A⁻¹·E·X, which may cancel in later steps, as in inv(A) * A. Each
 * replica's E is a sum of a few columns of noise times rows of noise. The probes are A⁻¹ times the
 * former; this makes the latter times X, in the size that the columns have on average. */
static ga_status mix_rows(solve *p)
{
    enum { ROW_NOISE = 7 };
    const ga_system *s = &p->s;
    ga_table noise = {0};
    ga_table rows = {0};
    ga_status status = ga_system_draw(s, ROW_NOISE, s->x.rows, &noise);
    if (status == GA_OK)
        status = ga_table_adjoint(&noise, &rows, s->e->error);
    if (status == GA_OK)
        status = ga_table_create((ga_shape){GA_PROBES, s->x.cols, s->wide}, 0, 0, &p->mixed,
                                 s->e->error);
    if (status == GA_OK)
        ga_table_multiply(s->e, &rows, &s->x, s->x.rows, 1, &p->mixed);
    for (int64_t col = 0; status == GA_OK && col < s->x.cols; col++) {
        double squares = 0;
        for (int k = 0; k < GA_PROBES; k++)
            squares += pow(ga_table_size(&p->mixed, k * s->x.cols + col), 2);
        p->mixed_weight += fmax(p->weights.planes[GA_RE][col] / sqrt(squares / GA_PROBES), 0);
    }
    p->mixed_weight /= (double)s->x.cols;
    ga_tables_free(&noise, &rows);
    return status;
}

static void add_own_replicas(const solve *p, int64_t row, int64_t col)
{
    enum { RANK = GA_PROBES / GA_REPLICAS };
    const ga_system *s = &p->s;
    const int lanes = s->e->lanes.count;
    const int64_t index = row * s->x.cols + col;
    const long double scale = ga_system_scale(s, row, col);
    const double *weights = p->weights.planes[GA_RE] + col;
    double parts[2][GA_REPLICAS] = {{0}};
    for (int k = 0; k < GA_PROBES; k++) {
        const double re = p->probes.planes[GA_RE][row * GA_PROBES + k];
        const double im = ga_table_read(&p->probes, GA_IM, row * GA_PROBES + k);
        const double by_re = p->mixed.planes[GA_RE][k * s->x.cols + col];
        const double by_im = ga_table_read(&p->mixed, GA_IM, k * s->x.cols + col);
        parts[0][k % GA_REPLICAS] += re * by_re - im * by_im;
        parts[1][k % GA_REPLICAS] += re * by_im + im * by_re;
    }
    const ga_table shared = {.planes = {parts[0], s->wide == GA_COMPLEX128 ? parts[1] : NULL}};
    ga_replicas total;
    ga_replicas part;
    ga_table_get_replicas(p->out, index, &total);
    read_replicas(&shared, 0, lanes, scale * p->mixed_weight / sqrt(RANK), &part);
    ga_replicas_add(&total, 1, 0, &part);
    const uint64_t signs = ((uint64_t)col + 1) * 0x9E3779B97F4A7C15U >> 32;
    read_replicas(&p->probes, row * GA_PROBES + col % (GA_PROBES - GA_REPLICAS + 1), lanes,
                  scale * weights[GA_FORWARD * s->x.cols] * M_SQRT1_2, &part);
    for (int k = 0; k < lanes; k++) {
        part.re[k] *= signs >> k & 1 ? -1 : 1;
        part.im[k] *= signs >> k & 1 ? -1 : 1;
    }
    ga_replicas_add(&total, 1, 0, &part);
    ga_table_set_replicas(p->out, index, &total);
    p->out->planes[GA_NOISE][index] += (double)(scale * weights[GA_BACKWARD * s->x.cols]);
}

/* Elimination may overflow, or divide by a subnormal pivot, near the ends of the type's range. */
static long double largest_intermediate(const solve *p)
{
    const ga_system *s = &p->s;
    long double largest = 0;
    for (int64_t i = 0; i < s->a.cols; i++) {
        const long double size = s->a_cols[i].largest.size;
        largest = fmaxl(largest, fmaxl(size, 1 / size));
    }
    for (int64_t j = 0; j < s->x.cols; j++)
        if (isfinite(p->x_cols[j].largest.size))
            largest = fmaxl(largest, (1 + p->x_cols[j].largest.size) * (long double)s->b_units[j]);
    return 16 * largest * s->a.rows;
}

static long double deviation_of(const solve *p, int64_t row)
{
    long double squares = 0;
    for (int k = 0; k < GA_PROBES; k++) {
        const ga_bounded probe = ga_table_get(&p->probes, row * GA_PROBES + k);
        squares += probe.re * probe.re + probe.im * probe.im;
    }
    return sqrtl(squares / GA_PROBES);
}

/* `widest` is the largest allowance of any row, for a weight of 1. */
static void conclude_row(const solve *p, int64_t row, long double widest)
{
    const ga_system *s = &p->s;
    const ga_state *state = ga_state_of(s->e, s->node);
    /* Multiplying by the inverse gives every row the error of the worst. */
    const bool is_norm_wise = ga_assumes(s->e, GA_LENIENT) && isfinite(widest);
    const long double deviation =
        (is_norm_wise ? widest / state->known_multiple : deviation_of(p, row)) /
        state->known_multiple * ga_measured_multiple((double)s->x.rows, GA_PROBES);
    for (int64_t col = 0, index = row * s->x.cols; col < s->x.cols; col++, index++) {
        const long double scale = ga_system_scale(s, row, col);
        const long double own = deviation * p->weights.planes[GA_RE][col] * scale;
        long double noise = own;
        ga_bounded cell = ga_conclude(s->e, s->node, unscaled(s, index), &noise,
                                      ga_table_read(p->out, GA_SPREAD, index));
        const double size = p->x_cols[col].largest.size;
        const long double allowance =
            fmaxl(widest * p->weights.planes[GA_RE][col], p->x ? cell.error / scale : 0);
        if (isinf(size) || isinf(widest) || (size > 0 && allowance > NONLINEAR_SHARE * size))
            cell.error = INFINITY;
        ga_table_set(p->out, index, cell);
        if (!state->gives_replicas || isinf(cell.error))
            continue;
        p->out->planes[GA_NOISE][index] = (double)sqrtl(fmaxl(noise * noise - own * own, 0));
        add_own_replicas(p, row, col);
    }
}

static ga_status compute(solve *p, const ga_evaluation *e, const ga_node *node)
{
    ga_system *s = &p->s;
    const bool from_a = ga_passes_on_error(e, node->args[0]);
    const bool from_b = node->kind == GA_NODE_SOLVE && ga_passes_on_error(e, node->args[1]);
    GA_TRY(ga_system_open(e, node, s));
    GA_TRY(ga_system_solve(s));
    if (s->is_tall &&
        !(s->condition * ga_rank_tolerance(e->graph->nodes[node->args[0]].shape) < FULL_RANK_SHARE))
        GA_TRY(ga_reference_factor(e, node, p->out));
    if (p->out->planes[GA_RE])
        return GA_OK;
    GA_TRY(
        ga_result_table(e, node, from_a || from_b || ga_state_of(e, node)->gives_replicas, p->out));
    for (int64_t i = 0; isinf(s->condition) && i < ga_table_cells(p->out); i++)
        ga_table_set(p->out, i, (ga_bounded){NAN, 0, INFINITY});
    if (isinf(s->condition))
        return GA_OK;
    if (from_a || from_b)
        GA_TRY(inherit(p, from_a, from_b));
    GA_TRY(ga_system_probe(s, &p->probes, &p->weights));
    GA_TRY(ga_table_norms(&s->x, GA_DOWN, &p->x_cols, e->error));
    if (ga_state_of(e, node)->gives_replicas)
        GA_TRY(mix_rows(p));
    const long double largest = largest_intermediate(p);
    long double widest = ga_may_overflow(e, node, largest) ? INFINITY : 0;
    for (int64_t row = 0; row < s->x.rows; row++)
        widest = fmaxl(widest, ga_state_of(e, node)->known_multiple * deviation_of(p, row));
#pragma omp parallel for schedule(static) if (ga_table_cells(p->out) > GA_FEW_CELLS)
    for (int64_t row = 0; row < s->x.rows; row++)
        conclude_row(p, row, widest);
    if (node == ga_graph_result(e->graph) && largest < ga_largest_of(node->shape.dtype))
        e->facts->condition = s->condition;
    return GA_OK;
}

ga_status ga_reference_solve(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape a = e->graph->nodes[node->args[0]].shape;
    if (a.rows < a.cols)
        return ga_reference_factor(e, node, out);
    solve p = {.out = out};
    const ga_status status = compute(&p, e, node);
    ga_system_close(&p.s);
    ga_factor_free(p.x);
    ga_tables_free(&p.residuals, &p.panel, &p.solved, &p.probes, &p.weights, &p.mixed);
    free(p.x_cols);
    return status;
}
