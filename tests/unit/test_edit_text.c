/* Blocks of cells to and from the clipboard's text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/error.h"
#include "core/matrix.h"
#include "display_helpers.h"

#include <stdlib.h>
#include <string.h>

enum { NOTES_SIZE = 1024 };

static void keep_note(void *user, const char *sentence)
{
    ga_append(user, NOTES_SIZE, "%s", sentence);
}

static void pasted_text_is_read_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        char decimal;
        const char *cells;   /* NULL: refused */
        const char *message; /* part of the note or the refusal; NULL: no note */
    } cases[] = {
        {"1\t2.5\r\n3\t-4e2\r\n", 0, "[1 2.5; 3 -400]", NULL},
        {"1,5\t2\r\n1.234,5\t1,250\r\n", 0, "[1.5 2; 1234.5 1.25]", "comma in '1,5'"},
        {"1,5\r\n2,25\r\n", 0, "[1.5; 2.25]", "decimal mark"},
        {"1,250\r\n0,5\r\n", 0, "[1.25; 0.5]", "decimal mark"},
        {"1,250\t3\r\n", 0, NULL, "'1,250' is ambiguous"},
        {"1,250\t3\r\n", ',', "[1.25 3]", NULL},
        {"1,250\r\n", '.', "[1250]", "Thousands"},
        {"1.250\t3", 0, "[1.25 3]", "If it marks thousands"},
        {"1,5\t2.5", 0, NULL, "column 1: '1,5' is not a number"},
        {"\t1\t\r\n\t\t\r\n\t2\t\r\n", 0, "[NaN 1 NaN; NaN NaN NaN; NaN 2 NaN]", "7 empty"},
        {"1\r\n\r\n3\r\n", 0, "[1; NaN; 3]", "1 empty"},
        {"1\t2\n\n", 0, "[1 2]", NULL},
        {"100,200,300", 0, "[100 200 300]", NULL},
        {"1, 2\n3, 4", 0, "[1 2; 3 4]", NULL},
        {"  1 200\n  3 400\n", 0, "[1 200; 3 400]", NULL},
        {"1,5;2\r3;4", 0, "[1.5 2; 3 4]", "decimal mark"},
        {"1 234\r\n2 345\r\n", 0, "[1 234; 2 345]", "If they mark thousands"},
        {"1 234\r\n2 345\r\n", ',', "[1234; 2345]", "Thousands"},
        {"1 234,5\r\n2 045\r\n", 0, "[1234.5; 2045]", "Thousands"},
        {"999\r\n1 234\r\n", 0, "[999; 1234]", "Thousands"},
        {"1e400\t1e-400", 0, "[Inf 0]", "2 numbers beyond"},
        {"[[1. 2.]\n [3. 4.]]", 0, "[1 2; 3 4]", NULL},
        {"[[1. ... 2.]]", 0, NULL, "not printed"},
        {"[1e400]", 0, NULL, "'1e400' is beyond"},
        {"7", 0, "[7]", NULL},
        {"x\ty\n1\t2\n", 0, NULL, "line 1, column 1: 'x' is not a number"},
        {"1\t#DIV/0!\n", 0, NULL, "column 2"},
        {"1\t50%\n", 0, "[1 0.5]", "1 percentage"},
        {"1\t2\n3\n", 0, NULL, "line 2: Row 2 has 1 cell"},
        {" \r\n", 0, NULL, "no numbers"},
        {"[1 2; 3 4]", 0, "[1 2; 3 4]", NULL},
        {"A = [1,250, -2 % one\r\n  3 ... two\r\n .5,Inf;\r\n];\r\n", 0, "[1 250 -2; 3 0.5 Inf]",
         NULL},
        {"[1+2i -3i]", 0, "[1+2i 0-3i]", NULL},
        {"[1 - 2]", 0, NULL, "column 2: '-'"},
        {"[1.5-100]", 0, NULL, "'1.5-100'"},
        {"[1,,2]", 0, NULL, "missing"},
        {"[1 2\n3]", 0, NULL, "line 2: Row 2"},
        {"[1 2]'", 0, NULL, "follows the closing"},
        {"[1 2", 0, NULL, "closing ] is missing"},
        {"[]", 0, NULL, "no numbers"},
    };
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        char notes[NOTES_SIZE] = "";
        ga_error error = {0};
        ga_matrix *cells = NULL;
        char *text = NULL;
        if (ga_cells_parse(cases[i].text, cases[i].decimal, &(ga_observer){NULL, keep_note, notes},
                           &cells, &error) == GA_OK)
            ga_area_text(cells, ga_area_whole(cells), GA_NOTATION_MATLAB, NULL, &text, NULL);
        const char *said = text ? notes : error.message;
        if (strcmp(text ? text : "", cases[i].cells ? cases[i].cells : "") != 0 ||
            (cases[i].message ? !strstr(said, cases[i].message) : said[0] != '\0'))
            fail_msg("%s gave %s: %s", cases[i].text, text ? text : "nothing", said);
        free(text);
        ga_matrix_release(cells);
    }
}

static void copied_cells_read_back_exactly(void **state)
{
    (void)state;
    for (ga_notation notation = GA_NOTATION_TABS; notation <= GA_NOTATION_MATLAB; notation++) {
        const ga_recipe recipe = {
            sizeof recipe, GA_RECIPE_NORMAL, {40, 30, GA_COMPLEX128}, 0, 0, 1, 0};
        ga_matrix *matrix = NULL;
        assert_int_equal(ga_matrix_generate(&recipe, NULL, &matrix, NULL), GA_OK);
        ga_matrix_set(&matrix, 5, 5, (ga_scalar){-0x1p-1074, 0x1.fffffffffffffp1023}, NULL);
        char *text = NULL;
        ga_matrix *back = NULL;
        assert_int_equal(ga_area_text(matrix, ga_area_whole(matrix), notation, NULL, &text, NULL),
                         GA_OK);
        assert_int_equal(ga_notation_of(text), notation);
        assert_int_equal(ga_cells_parse(text, 0, NULL, &back, NULL), GA_OK);
        assert_int_equal(back->cols, 30);
        assert_memory_equal(back->cells, matrix->cells, ga_matrix_bytes(matrix));
        free(text);
        ga_matrix_release(back);
        ga_matrix_release(matrix);
    }
}

static void an_int64_keeps_its_digits_when_typed_copied_or_spelled(void **state)
{
    (void)state;
    const int64_t cells[] = {INT64_MAX, INT64_MIN, -7, (INT64_C(1) << 53) + 1};
    ga_matrix *matrix = make(2, 2, GA_INT64, NULL);
    const char *const typed[] = {"9223372036854775807", "-9223372036854775808", "-7e0",
                                 "9007199254740993"};
    ga_scalar value;
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ga_parse_cell(typed[i], GA_INT64, &value, NULL), GA_OK);
        assert_int_equal(ga_matrix_set(&matrix, i / 2, i % 2, value, NULL), GA_OK);
    }
    assert_memory_equal(matrix->cells, cells, sizeof cells);
    const ga_spelling spelling = ga_spell_cell(value, (ga_scalar){0x1p53, 0}, GA_INT64);
    assert_string_equal(spelling.digits, typed[3]);
    assert_int_equal(spelling.differing_digits, 1 << 15);
    assert_int_equal(ga_parse_cell("9223372036854775808", GA_INT64, &value, NULL), GA_OK);
    assert_int_equal(ga_matrix_set(&matrix, 0, 0, value, NULL), GA_BAD_INPUT);
    for (ga_notation notation = GA_NOTATION_TABS; notation <= GA_NOTATION_MATLAB; notation++) {
        char *text = NULL;
        ga_matrix *back = NULL;
        assert_int_equal(ga_area_text(matrix, ga_area_whole(matrix), notation, NULL, &text, NULL),
                         GA_OK);
        assert_int_equal(ga_cells_parse_for(text, 0, GA_INT64, NULL, &back, NULL), GA_OK);
        assert_memory_equal(back->cells, cells, sizeof cells);
        free(text);
        ga_matrix_release(back);
    }
    ga_matrix_release(matrix);
}

static void too_many_cells_are_not_copied(void **state)
{
    (void)state;
    ga_matrix *matrix = make(GA_MAX_TEXT_CELLS + 1, 1, GA_FLOAT32, NULL);
    char *text = NULL;
    ga_error error;
    assert_int_equal(
        ga_area_text(matrix, ga_area_whole(matrix), GA_NOTATION_TABS, NULL, &text, &error),
        GA_BAD_INPUT);
    assert_non_null(strstr(error.message, "Save the matrix"));
    ga_matrix_release(matrix);
}

static void places_count_from_one(void **state)
{
    (void)state;
    ga_matrix *matrix = make(20, 5, GA_INT32, NULL);
    static const struct {
        const char *text;
        ga_area block; /* empty: refused */
    } cases[] = {{"17, 3", {16, 2, 1, 1}},
                 {"(17 3)", {16, 2, 1, 1}},
                 {"end", {19, 0, 1, 1}},
                 {"10:2, 2:end", {1, 1, 9, 4}},
                 {":,2", {0, 1, 20, 1}},
                 {"21, 1", {0}},
                 {"0", {0}},
                 {"1, 2, 3", {0}},
                 {"B7", {0}},
                 {"99999999999999999999", {0}},
                 {"", {0}}};
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        ga_area block = {0};
        assert_int_equal(ga_area_parse(matrix, cases[i].text, &block, NULL) == GA_OK,
                         cases[i].block.rows > 0);
        assert_memory_equal(&block, &cases[i].block, sizeof block);
    }
    ga_matrix_release(matrix);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pasted_text_is_read_or_refused),
        cmocka_unit_test(copied_cells_read_back_exactly),
        cmocka_unit_test(an_int64_keeps_its_digits_when_typed_copied_or_spelled),
        cmocka_unit_test(too_many_cells_are_not_copied),
        cmocka_unit_test(places_count_from_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
