/* What a product makes of one factor's errors: each replica of them times the other factor. The
 * factor is taken a panel at a time, with the replicas of some of its lines side by side, so that
 * one multiplication serves them all. */
#include "reference/product.h"

#include <cblas.h>
#include <stdlib.h>

enum { PANEL_LINES = 256, PANEL_CELLS = 1 << 20 };

typedef struct panel {
    const ga_evaluation *e;
    const ga_node *user;
    ga_side side; /* of the factor that has the errors */
    const ga_line_norms *norms;
    int parts, lanes;
    int64_t first_line, lines, first_term, terms;
    double scales[PANEL_LINES];
    float *errors; /* [part][term][line][lane] */
    float *sums;   /* [part][line of the other factor][line][lane] */
} panel;

static double unit_of(const panel *p, int64_t line)
{
    return ga_unit_above(p->norms[line].largest.error);
}

static void fill_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    (void)first, (void)step;
    const panel *p = context;
    const bool is_left = p->side == GA_LEFT;
    ga_line within = line;
    within.row += is_left ? p->first_line : p->first_term;
    within.col += is_left ? p->first_term : p->first_line;
    ga_bounded cells[GA_LINE_CELLS];
    ga_replicas replicas[GA_LINE_CELLS];
    ga_evaluate_factor(p->e, p->user, p->side, within, cells, replicas);
    for (int i = 0; i < line.count; i++) {
        const int64_t row = line.row + i * line.row_step;
        const int64_t col = line.col + i * line.col_step;
        const int64_t n = is_left ? row : col;
        const double scaled = (double)(replicas[i].spread * p->scales[n] * GA_SINGLE_TOP);
        const bool counts = scaled > GA_SINGLE_BOTTOM && scaled < 16 * GA_SINGLE_TOP;
        for (int part = 0; part < p->parts; part++) {
            const float *from = part ? replicas[i].im : replicas[i].re;
            float *to =
                p->errors + ((part * p->terms + (is_left ? col : row)) * p->lines + n) * p->lanes;
            for (int k = 0; k < p->lanes; k++)
                to[k] = counts ? (float)scaled * from[k] : 0;
        }
    }
}

static void multiply(const panel *p, const ga_factor *other, const float *singles, int64_t count)
{
    const int width = (int)(p->lines * p->lanes);
    const int64_t stride = other->values.cols;
    const bool is_turned = other->side == GA_RIGHT;
    for (int theirs = 0; theirs < p->parts; theirs++) {
        const float *values = singles + theirs * ga_table_cells(&other->values) +
                              p->first_term * (is_turned ? stride : 1);
        for (int ours = 0; ours < p->parts; ours++)
            cblas_sgemm(CblasRowMajor, is_turned ? CblasTrans : CblasNoTrans, CblasNoTrans,
                        (int)count, width, (int)p->terms, theirs && ours ? -1 : 1, values,
                        (int)stride, p->errors + ours * p->terms * width, width,
                        p->first_term == 0 && theirs == 0 ? 0 : 1,
                        p->sums + (theirs ^ ours) * count * width, width);
    }
}

static void add_sums(const panel *p, const ga_factor *other, int64_t count, double sign,
                     const ga_table *out)
{
    const long double unscale = sign / ((long double)GA_SINGLE_TOP * GA_SINGLE_TOP);
#pragma omp parallel for collapse(2) schedule(static) if (count * p->lines > GA_FEW_CELLS / 4)
    for (int64_t theirs = 0; theirs < count; theirs++) {
        for (int64_t n = 0; n < p->lines; n++) {
            const int64_t ours = p->first_line + n;
            const int64_t index =
                p->side == GA_LEFT ? ours * out->cols + theirs : theirs * out->cols + ours;
            const float *sums = p->sums + (theirs * p->lines + n) * p->lanes;
            ga_replicas term = {.is_complex = p->parts == 2};
            float largest = 0;
            for (int k = 0; k < p->lanes; k++) {
                term.re[k] = sums[k];
                term.im[k] = p->parts == 2 ? sums[count * p->lines * p->lanes + k] : 0;
                const float size = fabsf(term.re[k]) + fabsf(term.im[k]);
                largest = size > largest ? size : largest;
            }
            const float factor = largest > 0x1p-120F ? 1 / largest : 0;
            for (int k = 0; k < GA_REPLICAS; k++) {
                term.re[k] *= factor;
                term.im[k] *= factor;
            }
            term.spread = isinf(p->norms[ours].largest.error)
                              ? INFINITY
                              : (long double)largest * other->units[theirs] / p->scales[n];
            ga_replicas total;
            ga_table_get_replicas(out, index, &total);
            ga_replicas_add(&total, unscale, 0, &term);
            ga_replicas_normalise(&total, &p->e->lanes);
            ga_table_set_replicas(out, index, &total);
        }
    }
}

ga_status ga_inherit_product(const ga_evaluation *e, const ga_node *user,
                             const ga_line_norms *lines, ga_factor *other, double sign,
                             const ga_table *out)
{
    const bool is_left = other->side == GA_RIGHT;
    const int64_t all_lines = is_left ? out->rows : out->cols;
    const int64_t count = is_left ? out->cols : out->rows;
    const int64_t all_terms = is_left ? other->values.rows : other->values.cols;
    const int64_t most_lines = ga_min(ga_min(all_lines, PANEL_LINES), PANEL_CELLS * 4 / count + 1);
    const int64_t most_terms = ga_min(all_terms, PANEL_CELLS / most_lines);
    panel p = {e,
               user,
               is_left ? GA_LEFT : GA_RIGHT,
               lines,
               out->planes[GA_IM] ? 2 : 1,
               .lanes = e->lanes.count};
    const float *singles = NULL;
    GA_TRY(ga_factor_singles(other, &singles, e->error));
    const size_t width = (size_t)(most_lines * p.parts * p.lanes);
    const size_t bytes = width * (size_t)(most_terms + count) * sizeof(float);
    p.errors = malloc(bytes);
    if (!p.errors)
        return ga_fail_memory(e->error, bytes);
    p.sums = p.errors + width * (size_t)most_terms;
    for (; p.first_line < all_lines; p.first_line += most_lines) {
        ga_progress(e->observer, "Measuring how errors travel",
                    (double)p.first_line / (double)all_lines);
        p.lines = ga_min(most_lines, all_lines - p.first_line);
        bool has_errors = false;
        for (int64_t n = 0; n < p.lines; n++) {
            p.scales[n] = 1 / unit_of(&p, p.first_line + n);
            has_errors |= lines[p.first_line + n].largest.error > 0;
        }
        for (p.first_term = 0; has_errors && p.first_term < all_terms; p.first_term += most_terms) {
            p.terms = ga_min(most_terms, all_terms - p.first_term);
            ga_for_each_line(is_left ? (ga_shape){p.lines, p.terms, GA_FLOAT32}
                                     : (ga_shape){p.terms, p.lines, GA_FLOAT32},
                             fill_line, &p);
            multiply(&p, other, singles, count);
        }
        if (has_errors)
            add_sums(&p, other, count, sign, out);
    }
    free(p.errors);
    return GA_OK;
}
