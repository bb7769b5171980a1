/* A value by itself, as disp or a line without a semicolon shows it. */
#include "script/pages.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_SHOWN_CELLS = 1000 };

typedef struct notation {
    int decimals;
    bool has_exponent, is_complex;
} notation;

/* As in MATLAB's format short or long, all cells have one. But they share no scale factor. */
static notation notation_for(const ga_machine *m, const ga_scalar *cells, ga_shape shape)
{
    double largest = 0;
    bool is_whole = true;
    for (const ga_scalar *x = cells; x < cells + ga_shape_cells(shape); x++) {
        const double size = fmax(fabs(x->re), fabs(x->im));
        largest = isfinite(size) ? fmax(largest, size) : largest;
        is_whole &= !(x->re > floor(x->re) || x->im > floor(x->im));
    }
    const bool is_complex = ga_dtype_is_complex(shape.dtype);
    if (is_whole && (largest < 1e15 || shape.dtype == GA_INT64))
        return (notation){0, false, is_complex};
    const int most = ga_computes_in_single(shape.dtype) ? 7 : 15;
    return (notation){m->shows_all_digits ? most : 4, largest < 1e-3 || largest >= 1e3, is_complex};
}

static void append_part(char text[GA_TEXT_SIZE], long double x, notation style)
{
    if (!isfinite(x) || (x == 0 && !style.is_complex))
        ga_append(text, GA_TEXT_SIZE, "%s",
                  x == 0     ? "0"
                  : isnan(x) ? "NaN"
                  : x > 0    ? "Inf"
                             : "-Inf");
    else
        ga_append(text, GA_TEXT_SIZE, style.has_exponent ? "%.*Le" : "%.*Lf", style.decimals,
                  x + 0.0);
}

static void show_cells(ga_machine *m, const ga_scalar *cells, ga_shape shape)
{
    const notation style = notation_for(m, cells, shape);
    char field[2 * GA_TEXT_SIZE];
    int64_t width = 0;
    for (int is_printing = 0; is_printing < 2; is_printing++) {
        for (int64_t i = 0; i < ga_shape_cells(shape); i++) {
            char text[GA_TEXT_SIZE] = "";
            append_part(text, ga_real_part(shape.dtype, cells[i]), style);
            if (style.is_complex) {
                GA_APPEND(text, " %c ", cells[i].im < 0 ? '-' : '+');
                append_part(text, fabs(cells[i].im), style);
                GA_APPEND(text, "i");
            }
            width = ga_max(width, (int64_t)strlen(text));
            GA_PRINT(field, "%*s%s", ga_is_scalar(shape) ? 0 : (int)width + 3, text,
                     (i + 1) % shape.cols ? "" : "\n");
            ga_print_text(m, is_printing ? field : "");
        }
    }
}

static void show_pages(ga_machine *m, const char *name, ga_item *item)
{
    char text[3 * GA_TEXT_SIZE];
    const ga_dims dims = ga_dims_of(m, item);
    const ga_shape page = {dims.of[GA_ROWS], dims.of[GA_COLS],
                           ga_node_in(m, item->node)->shape.dtype};
    if (ga_dims_cells(dims) == 0 || ga_dims_cells(dims) > MOST_SHOWN_CELLS) {
        GA_PRINT(text, "%s%s[%s array]\n", name ? name : "", name ? " = " : "",
                 ga_dims_size(dims).text);
        ga_print_text(m, text);
        return;
    }
    ga_scalar *cells = ga_cells_to_print(m, item->node);
    for (int64_t i = 0; cells && i < dims.of[GA_PAGES]; i++) {
        GA_PRINT(text, "%s(:,:,%" PRId64 ") =%c", name ? name : "", i + 1,
                 ga_is_scalar(page) ? ' ' : '\n');
        ga_print_text(m, text);
        show_cells(m, cells + i * ga_shape_cells(page), page);
    }
    free(cells);
}

void ga_show(ga_machine *m, const char *name, ga_item *item)
{
    char text[3 * GA_TEXT_SIZE];
    if (item->more_pages) {
        show_pages(m, name, item);
        return;
    }
    const ga_shape shape = ga_item_shape(m, item);
    const bool is_matrix = item->kind == GA_ITEM_MATRIX || item->kind == GA_ITEM_BRACKETS;
    const bool is_listed =
        is_matrix && !ga_is_empty(shape) && ga_shape_cells(shape) <= MOST_SHOWN_CELLS;
    GA_PRINT(text, "%s =%s", name ? name : "", is_listed && !ga_is_scalar(shape) ? "\n" : " ");
    ga_print_text(m, name ? text : "");
    if (is_listed) {
        ga_scalar *cells = ga_cells_to_print(m, item->node);
        if (cells)
            show_cells(m, cells, shape);
        free(cells);
    } else if (!is_matrix || name || !ga_is_empty(shape)) {
        GA_PRINT(text, "[%s matrix]", ga_size_of(shape).text);
        ga_print_text(m, is_matrix                        ? text
                         : item->kind == GA_ITEM_TEXT     ? item->text
                         : item->kind == GA_ITEM_FUNCTION ? "[function]"
                                                          : m->setup.device_name);
        ga_print_text(m, "\n");
    }
}
