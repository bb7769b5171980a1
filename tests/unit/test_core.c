/* The mechanisms that the library's folders share. */
#include "core/array.h"
#include "core/format.h"
#include "core/pieces.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct heard {
    char stage[GA_TEXT_SIZE], notes[GA_TEXT_SIZE];
    double fraction;
    bool goes_on;
} heard;

static bool keep_progress(void *user, const char *stage, double fraction)
{
    heard *h = user;
    GA_PRINT(h->stage, "%s", stage);
    h->fraction = fraction;
    return h->goes_on;
}

static void keep_note(void *user, const char *sentence)
{
    GA_APPEND(((heard *)user)->notes, "%s", sentence);
}

static void a_relay_filters_notes_and_may_replace_the_stage(void **state)
{
    (void)state;
    heard h = {.goes_on = true};
    const ga_observer outer = {keep_progress, keep_note, &h};
    ga_relay relay;
    ga_note(ga_relay_start(&relay, &outer, GA_NO_NOTES), "Dropped.");
    const ga_observer *inner = ga_relay_start(&relay, &outer, GA_EACH_NOTE_ONCE);
    for (int i = 0; i < 4; i++)
        ga_note(inner, "Note %d.", i % 2);
    assert_string_equal(h.notes, "Note 0.Note 1.");

    assert_true(ga_progress(inner, "Step", 0.25));
    assert_string_equal(h.stage, "Step");
    GA_PRINT(relay.stage, "Task");
    relay.fraction = 0.5;
    h.goes_on = false;
    assert_false(ga_progress(inner, "Step", 0.25));
    assert_string_equal(h.stage, "Task");
    assert_true(h.fraction == 0.5);
}

static void mark_piece(void *marks, int64_t piece, int64_t first, int64_t end)
{
    for (int64_t i = first; i < end; i++)
        ((char *)marks)[i] = (char)('a' + piece);
}

static void pieces_cover_every_item_and_can_be_stopped(void **state)
{
    (void)state;
    char marks[16] = "";
    assert_int_equal(ga_for_pieces(0, 3, mark_piece, marks, NULL, NULL, NULL), GA_OK);
    assert_string_equal(marks, "");
    assert_int_equal(ga_for_pieces(8, 3, mark_piece, marks, NULL, NULL, NULL), GA_OK);
    assert_string_equal(marks, "aaabbbcc");

    heard h = {.goes_on = false};
    const ga_observer observer = {keep_progress, NULL, &h};
    assert_int_equal(ga_for_pieces(3, 3, mark_piece, marks, "Marking", &observer, NULL),
                     GA_CANCELLED);
    assert_string_equal(h.stage, "Marking");
}

static void a_list_keeps_its_items_as_it_grows(void **state)
{
    (void)state;
    int **list = NULL;
    size_t count = 0;
    for (int i = 0; i < 9; i++) {
        int *item = ga_list_add(&list, &count, sizeof *item);
        assert_true(item && *item == 0);
        if (item)
            *item = i;
    }
    assert_int_equal(count, 9);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(*list[i], i);
    ga_list_free(list, count);
}

static void temporary_texts_do_not_share_their_room(void **state)
{
    (void)state;
    assert_string_equal(ga_text("%s, %s, %s, %s", ga_ms_text(2), ga_ms_text(3000),
                                ga_count_text(1, "cell"),
                                ga_shape_text(((ga_shape){2, 3, GA_INT32}))),
                        "2 ms, 3 s, 1 cell, 2×3 int32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_relay_filters_notes_and_may_replace_the_stage),
        cmocka_unit_test(pieces_cover_every_item_and_can_be_stopped),
        cmocka_unit_test(a_list_keeps_its_items_as_it_grows),
        cmocka_unit_test(temporary_texts_do_not_share_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
