/* Between arrays of any layout in the caller's memory, and matrices. */
#include "array_call/call.h"
#include "core/format.h"
#include "core/matrix.h"
#include "io/cell_order.h"
#include "io/numpy/npy_header.h"

static const char *title_of(const ga_array_entry *entry)
{
    return ga_is_result(entry) ? "The given result" : entry->name;
}

/* Its type is NULL unless the view holds numbers. */
static ga_array array_of(const ga_array_view *view)
{
    const ga_source keeping = {.options.keeps_types = true};
    const char order = view->type[0];
    const ga_npy_type *type = ga_npy_type_find(&keeping, view->type + strspn(view->type, "<>|="));
    return (ga_array){.type = type,
                      .is_complex = type && ga_dtype_is_complex(type->dtype),
                      .is_swapped = (order == '<' || order == '>') && order != GA_NPY_NATIVE_ORDER};
}

ga_status ga_view_check(const ga_array_entry *entry, ga_error *error)
{
    const ga_array_view *view = &entry->view;
    if (!memchr(view->type, '\0', sizeof view->type) || !array_of(view).type)
        return ga_fail(error, GA_BAD_INPUT, "%s has the type '%.16s', which is not one of numbers.",
                       title_of(entry), view->type);
    if (view->dimensions < 0 || view->dimensions > GA_VIEW_AXES)
        return ga_fail(error, GA_BAD_INPUT,
                       "%s has %d dimensions, and at most %d are possible. For a batch of "
                       "matrices, give reshape(-1, rows, cols) of it, and --pages first.",
                       title_of(entry), view->dimensions, GA_VIEW_AXES);
    for (int i = 0; i < view->dimensions; i++)
        if (view->extents[i] < 0)
            return ga_fail(error, GA_BAD_INPUT, "%s has a negative size.", title_of(entry));
    return GA_OK;
}

static void rotate_left(int64_t values[GA_VIEW_AXES])
{
    const int64_t first = values[0];
    values[0] = values[1];
    values[1] = values[2];
    values[2] = first;
}

void ga_view_move_pages_last(ga_array_view *view)
{
    if (view->dimensions < GA_VIEW_AXES)
        return;
    rotate_left(view->extents);
    rotate_left(view->strides);
}

/* ---- Loading --------------------------------------------------------------------------------- */

/* The matrix plays the part of a file here: a run's items are its cells, and a run's cells are
 * offsets in the caller's array. */
typedef struct loading {
    ga_array array;
    const char *from;
    ga_matrix *to;
    atomic_int_fast64_t rounded;
} loading;

static void copy_run(void *context, ga_cell_run run)
{
    const loading *l = context;
    const int64_t size = (int64_t)ga_dtype_size(l->to->dtype);
    ga_copy_spaced((char *)l->to->cells + run.item * size, run.item_step * size, l->from + run.cell,
                   run.cell_step, run.count, (size_t)size);
}

static void convert_run(void *context, ga_cell_run run)
{
    loading *l = context;
    const int64_t size = (int64_t)ga_dtype_size(l->to->dtype);
    int64_t rounded = 0;
    for (int64_t i = 0; i < run.count; i++)
        rounded += !ga_array_convert_cell(
            &l->array, l->from + run.cell + i * run.cell_step,
            (char *)l->to->cells + (run.item + i * run.item_step) * size, (size_t)size);
    if (rounded > 0)
        l->rounded += rounded;
}

static ga_cell_order order_of(const ga_array_view *view)
{
    ga_cell_order order = {{1, 1, 1}, {0, 0, 0}};
    for (int i = 0; i < view->dimensions; i++) {
        order.extent[(i + 1) % GA_AXES] = view->extents[i];
        order.stride[(i + 1) % GA_AXES] = view->strides[i];
    }
    return order;
}

static bool is_contiguous(const ga_cell_order *order, int64_t step)
{
    for (int axis = GA_AXES - 1; axis >= 0; step *= order->extent[axis--])
        if (order->extent[axis] > 1 && order->stride[axis] != step)
            return false;
    return true;
}

static ga_status fill(loading *l, const ga_array_view *view, const ga_observer *observer,
                      ga_error *error)
{
    const ga_cell_order order = order_of(view);
    const bool is_kept = ga_npy_type_is_kept(l->array.type) && !l->array.is_swapped;
    if (is_kept && is_contiguous(&order, (int64_t)ga_dtype_size(l->to->dtype))) {
        ga_copy_bytes(l->to->cells, l->from, (int64_t)ga_matrix_bytes(l->to));
        return GA_OK;
    }
    const ga_cell_box box = ga_cell_box_at(&order, 0, INT64_MAX);
    return ga_cell_box_visit(&order, &box, is_kept ? copy_run : convert_run, l,
                             &(ga_meter){observer, "Copying", 0}, 0, 1, error);
}

ga_status ga_view_load(const ga_array_entry *entry, const ga_observer *observer, ga_matrix **matrix,
                       ga_error *error)
{
    const ga_array_view *view = &entry->view;
    loading l = {array_of(view), .from = view->data};
    if (!ga_array_set_extents(&l.array, view->dimensions, view->extents))
        return ga_fail(error, GA_BAD_INPUT, "%s has too many pages.", title_of(entry));
    const ga_shape shape = ga_array_shape(&l.array);
    GA_TRY(ga_shape_check_any(shape, error));
    GA_TRY(ga_matrix_create_any(shape, NULL, matrix, error));
    if (ga_shape_cells(shape) == 0)
        return GA_OK;
    l.to = *matrix;
    l.to->pages = l.array.pages;
    GA_TRY(fill(&l, view, observer, error));
    if (l.rounded > 0)
        ga_note(observer, "%s: Converting from %s to %s rounded %s.", title_of(entry),
                l.array.type->name, ga_dtype_name(shape.dtype), ga_count_text(l.rounded, "value"));
    return GA_OK;
}

/* ---- Showing --------------------------------------------------------------------------------- */

static bool has_list_input(const ga_attempt *attempt)
{
    for (const ga_array_entry *e = attempt->entries; e < attempt->entries + attempt->count; e++)
        if (e->is_used && e->view.dimensions == 1)
            return true;
    return false;
}

ga_array_view ga_view_of(const ga_array_call *call, const ga_matrix *matrix)
{
    const ga_dtype_info *type = ga_dtype_info_of(matrix->dtype);
    const int64_t size = (int64_t)type->size;
    const int64_t rows = ga_matrix_page_rows(matrix);
    const int64_t pages = ga_matrix_pages(matrix);
    ga_array_view view = {matrix->cells, .dimensions = pages > 1 ? GA_VIEW_AXES : 2,
                          .extents = {rows, matrix->cols, pages},
                          .strides = {matrix->cols * size, size, rows * matrix->cols * size}};
    GA_PRINT(view.type, "%c%c%zu", GA_NPY_NATIVE_ORDER, ga_npy_kind_of(type->dtype), type->size);
    if (pages == 1 && matrix->cols == 1 && has_list_input(&call->attempt))
        view.dimensions = 1;
    /* Two turns to the left are one to the right. */
    for (int turn = 0; turn < 2 && call->request->read->pages == GA_PAGES_FIRST; turn++)
        ga_view_move_pages_last(&view);
    return view;
}
