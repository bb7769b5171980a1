/* Edits, held against a plain model of the cells and labels; and generated matrices. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/error.h"
#include "core/matrix.h"
#include "display_helpers.h"
#include "judging.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 64, EDITS = 40 };

/* Row and column 0 hold the numbers that the labels spell, or 0 for none. */
typedef struct model {
    int64_t rows, cols;
    double at[MOST + 1][MOST + 1];
} model;

static int64_t below(int64_t limit)
{
    return rand() % limit;
}

static ga_matrix *ramp(int64_t rows, int64_t cols, ga_dtype dtype, double start)
{
    const ga_recipe recipe = {sizeof recipe, GA_RECIPE_RAMP, {rows, cols, dtype}, start, 1, 0, 0};
    ga_matrix *matrix = NULL;
    assert_int_equal(ga_matrix_generate(&recipe, NULL, &matrix, NULL), GA_OK);
    return matrix;
}

static char **numbered_labels(int64_t count)
{
    char **labels = calloc((size_t)count, sizeof *labels);
    for (int64_t i = 0; i < count; i++)
        assert_true(asprintf(&labels[i], "%d", (int)i + 1) > 0);
    return labels;
}

static model model_of(const ga_matrix *matrix)
{
    model m = {matrix->rows, matrix->cols, {{0}}};
    for (int64_t r = 0; r < m.rows; r++) {
        for (int64_t c = 0; c < m.cols; c++) {
            m.at[r + 1][0] = strtod(ga_matrix_row_label(matrix, r), NULL);
            m.at[0][c + 1] = strtod(ga_matrix_col_label(matrix, c), NULL);
            m.at[r + 1][c + 1] = ga_matrix_get(matrix, r, c).re;
        }
    }
    return m;
}

static void assert_matches(const ga_matrix *matrix, const model *expected)
{
    const model found = model_of(matrix);
    assert_memory_equal(&found, expected, sizeof found);
}

/* Where line `i` of the model comes from, or -1 for a new one. */
static int64_t line_before(int64_t i, int64_t at, int64_t count)
{
    return i <= at ? i : i <= at + count ? -1 : i - count;
}

static model splice_model(const model *old, const ga_edit_spec *spec)
{
    const ga_area b = spec->block;
    const int64_t rows =
        b.rows * ((spec->kind == GA_EDIT_INSERT_ROWS) - (spec->kind == GA_EDIT_DELETE_ROWS));
    const int64_t cols =
        b.cols * ((spec->kind == GA_EDIT_INSERT_COLS) - (spec->kind == GA_EDIT_DELETE_COLS));
    model m = {old->rows + rows, old->cols + cols, {{0}}};
    for (int64_t r = 0; r <= m.rows; r++) {
        for (int64_t c = 0; c <= m.cols; c++) {
            const int64_t from_row = line_before(r, b.row, rows);
            const int64_t from_col = line_before(c, b.col, cols);
            m.at[r][c] = from_row < 0 || from_col < 0 ? 0 : old->at[from_row][from_col];
        }
    }
    return m;
}

static model edit_model(const model *old, const ga_edit_spec *spec)
{
    if (spec->kind >= GA_EDIT_INSERT_ROWS)
        return splice_model(old, spec);
    model m = *old;
    ga_area b = spec->block;
    const ga_matrix *tile = spec->cells;
    if (spec->kind == GA_EDIT_PASTE && (b.rows % tile->rows || b.cols % tile->cols))
        b = (ga_area){b.row, b.col, tile->rows, tile->cols};
    for (int64_t r = 0; r < b.rows; r++) {
        for (int64_t c = 0; c < b.cols; c++) {
            const double by_kind[] = {ga_matrix_get(tile, r % tile->rows, c % tile->cols).re,
                                      spec->value.re + spec->step * (double)(b.rows > 1 ? r : c),
                                      old->at[b.row + (b.rows > 1)][b.col + c + 1],
                                      old->at[b.row + r + 1][b.col + (b.cols > 1)]};
            m.at[b.row + r + 1][b.col + c + 1] = by_kind[spec->kind];
        }
    }
    m.rows = b.row + b.rows > m.rows ? b.row + b.rows : m.rows;
    m.cols = b.col + b.cols > m.cols ? b.col + b.cols : m.cols;
    return m;
}

static ga_edit_spec random_spec(const ga_matrix *matrix, const ga_matrix *tile)
{
    ga_edit_spec spec = GA_EDIT_SPEC_INIT;
    const bool is_large = matrix->rows > MOST / 2 - 4 || matrix->cols > MOST / 2 - 4;
    spec.kind = (ga_edit_kind)(is_large ? GA_EDIT_DELETE_ROWS + below(2) : below(8));
    spec.block.row = below(matrix->rows);
    spec.block.col = below(matrix->cols);
    spec.block.rows = 1 + below(matrix->rows - spec.block.row);
    spec.block.cols = 1 + below(matrix->cols - spec.block.col);
    spec.cells = tile;
    spec.value.re = (double)below(100);
    spec.step = (double)below(3);
    return spec;
}

/* Leaves the inverse in the edit's place. */
static void toggle(ga_edit **edit, ga_matrix **matrix)
{
    ga_edit *inverse = NULL;
    assert_int_equal(ga_edit_apply(*edit, matrix, NULL, &inverse, NULL), GA_OK);
    assert_int_equal(ga_area_check(ga_matrix_shape(*matrix), ga_edit_area(*edit), NULL), GA_OK);
    ga_edit_free(*edit);
    *edit = inverse;
}

static void any_series_of_edits_can_be_undone_and_redone(void **state)
{
    (void)state;
    model *after = calloc(EDITS + 1, sizeof *after);
    for (unsigned seed = 0; seed < 100; seed++) {
        srand(seed);
        ga_matrix *matrix = ramp(1 + below(6), 1 + below(6), (ga_dtype)(1 + seed % 5), 1000);
        matrix->row_labels = numbered_labels(matrix->rows);
        matrix->col_labels = numbered_labels(matrix->cols);
        after[0] = model_of(matrix);
        ga_edit *edits[EDITS];
        for (int done = 0; done < EDITS;) {
            ga_matrix *tile = ramp(1 + below(3), 1 + below(3), GA_FLOAT64, (double)below(500));
            const ga_edit_spec spec = random_spec(matrix, tile);
            if (ga_edit_create(ga_matrix_shape(matrix), &spec, &edits[done], NULL) == GA_OK) {
                ga_matrix *held = below(2) ? ga_matrix_retain(matrix) : NULL;
                toggle(&edits[done], &matrix);
                if (held)
                    assert_matches(held, &after[done]);
                ga_matrix_release(held);
                after[done + 1] = edit_model(&after[done], &spec);
                assert_matches(matrix, &after[++done]);
            }
            ga_matrix_release(tile);
        }
        for (int i = EDITS - 1; i >= 0; i--) {
            toggle(&edits[i], &matrix);
            assert_matches(matrix, &after[i]);
        }
        for (int i = 0; i < EDITS; i++) {
            toggle(&edits[i], &matrix);
            assert_matches(matrix, &after[i + 1]);
            ga_edit_free(edits[i]);
        }
        ga_matrix_release(matrix);
    }
    free(after);
}

static void a_tile_repeats_across_the_pieces_of_a_large_block(void **state)
{
    (void)state;
    for (int64_t cols = 3; cols <= 903; cols += 900) {
        const int64_t rows = 700000 / cols / 7 * 7;
        ga_matrix *matrix = make(rows + 1, cols, GA_FLOAT32, NULL);
        const ga_matrix *before = matrix;
        ga_edit_spec spec = GA_EDIT_SPEC_INIT;
        spec.block = (ga_area){1, 0, rows, cols};
        ga_matrix *tile = ramp(7, 3, GA_FLOAT64, 1);
        spec.cells = tile;
        ga_edit *edit = NULL;
        assert_int_equal(ga_edit_create(ga_matrix_shape(matrix), &spec, &edit, NULL), GA_OK);
        toggle(&edit, &matrix);
        assert_ptr_equal(matrix, before);
        for (int64_t i = 0; i < rows * cols; i++)
            assert_true(((float *)matrix->cells)[cols + i] ==
                        (float)(i / cols % 7 * 3 + i % 3 + 1));
        assert_in_range(ga_edit_bytes(edit), 4 * rows * cols, 4 * rows * cols + 256);
        ga_edit_free(edit);
        ga_matrix_release(tile);
        ga_matrix_release(matrix);
    }
}

static bool stop(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return false;
}

static void a_refused_or_stopped_edit_changes_nothing(void **state)
{
    (void)state;
    ga_matrix *matrix = make(2, 2, GA_INT32, (int32_t[]){1, 2, 3, 4});
    ga_matrix *tile = make(1, 3, GA_FLOAT64, (double[]){7, 8, 0.5});
    ga_edit_spec spec = {sizeof spec, GA_EDIT_PASTE, {1, 0, 1, 1}, tile, {0, 0}, 0};
    ga_edit *edit = NULL;
    ga_edit *inverse = NULL;
    ga_error error;
    assert_int_equal(ga_edit_create(ga_matrix_shape(matrix), &spec, &edit, NULL), GA_OK);
    assert_int_equal(ga_edit_apply(edit, &matrix, NULL, &inverse, &error), GA_BAD_INPUT);
    assert_non_null(strstr(error.message, "Row 2, column 3: A cell of type int32 cannot hold 0.5"));
    assert_int_equal(ga_edit_apply(edit, &tile, NULL, &inverse, NULL), GA_BAD_INPUT);
    ga_edit_free(edit);

    spec.kind = GA_EDIT_FILL;
    assert_int_equal(ga_edit_create(ga_matrix_shape(matrix), &spec, &edit, NULL), GA_OK);
    assert_int_equal(ga_edit_apply(edit, &matrix, &(ga_observer){.progress = stop}, &inverse, NULL),
                     GA_CANCELLED);
    ga_edit_free(edit);
    assert_int_equal(ga_matrix_bytes(matrix), 16);
    assert_memory_equal(matrix->cells, ((int32_t[]){1, 2, 3, 4}), 16);

    spec.kind = GA_EDIT_DELETE_ROWS;
    spec.block = (ga_area){0, 0, 2, 1};
    assert_int_equal(ga_edit_create(ga_matrix_shape(matrix), &spec, &edit, &error), GA_BAD_INPUT);
    assert_string_equal(error.message, "A matrix must keep at least one row.");
    ga_matrix_release(tile);
    ga_matrix_release(matrix);
}

static void keep_note(void *user, const char *sentence)
{
    ga_append(user, 256, "%s", sentence);
}

static void retyping_keeps_labels_and_says_what_changed(void **state)
{
    (void)state;
    ga_matrix *matrix = make(1, 4, GA_COMPLEX128, (double[]){0.1, 0, 0.5, 0, 1e300, 0, NAN, 0});
    matrix->col_labels = numbered_labels(4);
    char notes[256] = "";
    ga_matrix *narrow = NULL;
    const ga_observer observer = {NULL, keep_note, notes};
    assert_int_equal(ga_matrix_retype(matrix, GA_FLOAT32, &observer, &narrow, NULL), GA_OK);
    assert_string_equal(notes, "Converting to float32 rounded 1 value."
                               "Converting to float32 made infinite 1 value.");
    assert_string_equal(ga_matrix_col_label(narrow, 3), "4");
    assert_true(ga_matrix_get(narrow, 0, 0).re == (double)0.1F);
    ga_matrix_release(narrow);

    ga_error error;
    assert_int_equal(ga_matrix_set(&matrix, 0, 1, (ga_scalar){1, 2}, NULL), GA_OK);
    assert_int_equal(ga_matrix_retype(matrix, GA_FLOAT64, NULL, &narrow, &error), GA_BAD_INPUT);
    assert_non_null(strstr(error.message, "column 2: A cell of type float64 cannot hold 1+2i"));
    ga_matrix_release(matrix);
}

static void assert_run_gives(const char *expression, const ga_matrix *matrix)
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    spec.expression = expression;
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    ga_job *job = NULL;
    ga_run_record *record = NULL;
    ga_error error;
    if (ga_job_create(&spec, NULL, &job, &error) != GA_OK ||
        ga_run(session, job, &options, NULL, &record, &error) != GA_OK) {
        fail_msg("%s: %s", expression, error.message);
        return;
    }
    assert_int_equal(record->result->dtype, matrix->dtype);
    assert_int_equal(record->result->rows, matrix->rows);
    assert_memory_equal(record->result->cells, matrix->cells, ga_matrix_bytes(matrix));
    ga_run_record_free(record);
    ga_job_free(job);
}

static void a_recipes_expression_makes_the_same_cells(void **state)
{
    (void)state;
    char expression[GA_RECIPE_TEXT_SIZE];
    for (ga_dtype dtype = GA_FLOAT32; dtype <= GA_COMPLEX128; dtype++) {
        for (ga_recipe_kind kind = GA_RECIPE_ZEROS; kind <= GA_RECIPE_HILBERT; kind++) {
            const double step = dtype == GA_INT32 ? -3 : -0.1;
            const ga_recipe recipe = {sizeof recipe, kind, {5, 7, dtype}, -2, step, 0, 0};
            const bool is_refused = ga_recipe_check(&recipe, expression, NULL) != GA_OK;
            assert_int_equal(is_refused, dtype == GA_INT32 && kind > GA_RECIPE_RAMP);
            ga_matrix *matrix = NULL;
            assert_int_equal(ga_matrix_generate(&recipe, NULL, &matrix, NULL), GA_OK);
            if (!is_refused)
                assert_run_gives(expression, matrix);
            ga_matrix_release(matrix);
        }
    }
    const ga_recipe seeded = {sizeof seeded, GA_RECIPE_UNIFORM, {2, 2, GA_FLOAT64}, 0, 0, 7, 0};
    assert_int_equal(ga_recipe_check(&seeded, expression, NULL), GA_OK);
    assert_string_equal(expression, "");
}

static void a_block_is_summarized_alone(void **state)
{
    (void)state;
    ga_matrix *matrix = ramp(1000, 1000, GA_FLOAT32, 0);
    set(&matrix, 0, 0, NAN);
    ga_summary s = {0};
    assert_int_equal(ga_area_summarize(matrix, (ga_area){1, 2, 999, 301}, NULL, &s, NULL), GA_OK);
    assert_true(s.min == 1002 && s.max == 999302 && s.nans == 0 && s.finite == 999 * 301);
    assert_float_equal(s.mean, 500152, 1e-3);
    assert_int_equal(ga_summary_colour(s, s.max), 0xfffde725);
    assert_int_equal(ga_summary_colour(s, NAN), GA_NAN_COLOUR);
    ga_matrix_release(matrix);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_series_of_edits_can_be_undone_and_redone),
        cmocka_unit_test(a_tile_repeats_across_the_pieces_of_a_large_block),
        cmocka_unit_test(a_refused_or_stopped_edit_changes_nothing),
        cmocka_unit_test(retyping_keeps_labels_and_says_what_changed),
        cmocka_unit_test(a_recipes_expression_makes_the_same_cells),
        cmocka_unit_test(a_block_is_summarized_alone),
    };
    return cmocka_run_group_tests(tests, open_session, close_session);
}
