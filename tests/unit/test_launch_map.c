/* The launch view's geometry, against a simulation that runs every thread. */
#include "gpuarith.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 160 };

typedef struct owner {
    bool has_thread;
    int32_t block[2], thread[2];
    int marks;
} owner;

typedef struct sheet {
    owner places[SIDE][SIDE];
    int64_t idle, busy;
} sheet;

static void run_thread(const ga_launch_map *map, owner own, sheet *s)
{
    const ga_launch_shape *shape = &map->shape;
    const int64_t x = own.block[0] * shape->block[0] + own.thread[0];
    const int64_t y = own.block[1] * shape->block[1] + own.thread[1];
    const bool is_inside =
        shape->is_linear ? x < shape->rows * shape->cols : x < shape->cols && y < shape->rows;
    s->busy += is_inside;
    s->idle += !is_inside;
    s->places[shape->is_linear ? x / map->cols : y][shape->is_linear ? x % map->cols : x] = own;
}

static void simulate(const ga_launch_map *map, sheet *s)
{
    const ga_launch_shape *shape = &map->shape;
    memset(s, 0, sizeof *s);
    for (int32_t by = 0; by < shape->grid[1]; by++)
        for (int32_t bx = 0; bx < shape->grid[0]; bx++)
            for (int32_t ty = 0; ty < shape->block[1]; ty++)
                for (int32_t tx = 0; tx < shape->block[0]; tx++)
                    run_thread(map, (owner){true, {bx, by}, {tx, ty}, 0}, s);
}

static void check_block(const ga_launch_map *map, const ga_place *place, const sheet *s)
{
    int64_t count = 0;
    for (const ga_box *box = place->boxes; box < place->boxes + place->box_count; box++)
        for (int64_t i = 0; i < box->rows * box->cols; i++, count++)
            assert_memory_equal(
                s->places[box->top + i / box->cols][box->left + i % box->cols].block, place->block,
                sizeof place->block);
    assert_int_equal(count, map->shape.block[0] * map->shape.block[1]);
}

static void check_place(const ga_launch_map *map, int64_t row, int64_t col, const sheet *s)
{
    const ga_launch_shape *shape = &map->shape;
    const owner *own = &s->places[row][col];
    const ga_place place = ga_launch_place(map, row, col);
    const bool is_cell = shape->is_linear
                             ? col < map->cols && row * map->cols + col < shape->rows * shape->cols
                             : row < shape->rows && col < shape->cols;
    const ga_place_kind with_thread = is_cell ? GA_PLACE_COVERED : GA_PLACE_IDLE;
    const ga_place_kind without = is_cell ? GA_PLACE_UNCOVERED : GA_PLACE_EMPTY;
    assert_int_equal(place.kind, own->has_thread ? with_thread : without);
    if (is_cell) {
        assert_true(place.row < shape->rows && place.col < shape->cols);
        assert_int_equal(place.index, place.row * shape->cols + place.col);
        assert_int_equal(place.index, row * (map->is_folded ? map->cols : shape->cols) + col);
    }
    if (!own->has_thread)
        return;
    assert_memory_equal(place.block, own->block, sizeof own->block);
    assert_memory_equal(place.thread, own->thread, sizeof own->thread);
    assert_int_equal(place.warp * 32 + place.lane,
                     own->thread[1] * shape->block[0] + own->thread[0]);
    check_block(map, &place, s);
}

static void mark(void *user, ga_box part)
{
    sheet *s = user;
    for (int64_t i = 0; i < part.rows * part.cols; i++)
        s->places[part.top + i / part.cols][part.left + i % part.cols].marks++;
}

static void check_tiles(const ga_launch_map *map, ga_box window, int64_t least, sheet *s)
{
    int64_t blocks[2];
    ga_launch_tiles(map, window, least, 2 * least, mark, s, blocks);
    for (int64_t row = 0; row <= map->rows; row++) {
        for (int64_t col = 0; col <= map->cols; col++) {
            owner *own = &s->places[row][col];
            const bool is_shown = row >= window.top && row < window.top + window.rows &&
                                  col >= window.left && col < window.left + window.cols;
            const bool is_odd = (own->block[0] / blocks[0] + own->block[1] / blocks[1]) % 2 == 1;
            assert_int_equal(own->marks, is_shown && own->has_thread && is_odd);
            own->marks = 0;
        }
    }
}

static void check_launch(const ga_launch_shape *shape, sheet *s)
{
    ga_launch_map map;
    assert_true(ga_launch_map_make(shape, &map));
    assert_true(map.rows < SIDE && map.cols < SIDE);
    simulate(&map, s);
    assert_int_equal(map.threads, s->busy + s->idle);
    assert_int_equal(map.idle_threads, s->idle);
    assert_int_equal(map.cells_beyond, shape->rows * shape->cols - s->busy);
    for (int64_t row = 0; row <= map.rows; row++)
        for (int64_t col = 0; col <= map.cols; col++)
            check_place(&map, row, col, s);
    for (int64_t least = 1; least <= 9; least *= 3) {
        check_tiles(&map, (ga_box){0, 0, SIDE, SIDE}, least, s);
        check_tiles(&map, (ga_box){1, 2, 7, 5}, least, s);
    }
}

static void every_thread_lies_where_it_computes(void **state)
{
    static const int32_t sides[] = {1, 2, 3, 8, 13};
    static const int32_t blocks[][2] = {{1, 1}, {4, 1}, {7, 1}, {40, 1}, {1, 4}, {3, 5}, {8, 8}};
    static sheet s;
    (void)state;
    for (int size = 0; size < 25; size++) {
        for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++) {
            for (int32_t grid = 0; grid < 9; grid++) {
                ga_launch_shape shape = {.rows = sides[size / 5],
                                         .cols = sides[size % 5],
                                         .grid = {1 + grid % 3, 1 + grid / 3},
                                         .block = {blocks[b][0], blocks[b][1]}};
                check_launch(&shape, &s);
                shape.is_linear = true;
                shape.grid[0] = 1 + grid % 6;
                shape.grid[1] = 1;
                if (shape.block[1] == 1)
                    check_launch(&shape, &s);
            }
        }
    }
}

static ga_launch_map map_of(ga_launch_shape shape)
{
    ga_launch_map map;
    assert_true(ga_launch_map_make(&shape, &map));
    return map;
}

static void sentences_give_the_counts(void **state)
{
    (void)state;
    ga_launch_map map = map_of((ga_launch_shape){1000, 1, {4, 1}, {256, 1}, true, false});
    assert_string_equal(map.summary,
                        "4 blocks of 256 threads over 1000×1 cells, drawn in rows of 32");
    assert_string_equal(map.sentence, "24 of 1024 threads (2.34%) are idle, beyond the matrix.");
    map = map_of((ga_launch_shape){10, 40, {1, 2}, {32, 8}, false, false});
    assert_string_equal(map.summary, "1×2 blocks of 32×8 threads over 10×40 cells");
    assert_string_equal(map.sentence,
                        "The grid misses 80 of 400 cells, unless each thread makes several. "
                        "192 of 512 threads (37.5%) are idle, beyond the matrix.");
    map = map_of((ga_launch_shape){16, 64, {2, 2}, {32, 8}, false, false});
    assert_non_null(strstr(map.sentence, "fits exactly"));
}

static void count_visit(void *user, ga_box part)
{
    (void)part;
    ++*(int64_t *)user;
}

static void huge_launches_take_few_tiles(void **state)
{
    static const ga_launch_shape shapes[] = {{46341, 46341, {1449, 5793}, {32, 8}, false, false},
                                             {46341, 46341, {8388627, 1}, {256, 1}, true, false},
                                             {100000000, 1, {390625, 1}, {256, 1}, true, false},
                                             {100000000, 1, {1, 65535}, {32, 8}, false, true},
                                             {2, 100000000, {200000000, 1}, {1, 1}, true, false},
                                             {3, 3, {INT32_MAX, 1}, {1024, 1}, true, false},
                                             {3, 3, {INT32_MAX, 65535}, {32, 32}, false, false}};
    (void)state;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const ga_launch_map map = map_of(shapes[i]);
        int64_t visits = 0;
        ga_launch_tiles(&map, (ga_box){0, 0, map.rows, map.cols}, map.rows / 100 + 1,
                        map.cols / 100 + 1, count_visit, &visits, (int64_t[2]){0});
        assert_in_range(visits, shapes[i].is_looping ? 0 : 1, 100 * 100); /* it is one tile */
    }
    const ga_launch_map square = map_of(shapes[0]);
    const ga_place last = ga_launch_place(&square, 46340, 46340);
    assert_int_equal(last.index, INT64_C(2147488280));
    assert_int_equal(last.block[1] * 8 + last.thread[1], 46340);
    const ga_launch_map column = map_of(shapes[3]);
    const ga_place looped = ga_launch_place(&column, 65535 * 8 + 9, 0);
    assert_int_equal(looped.kind, GA_PLACE_LOOPED);
    assert_true(looped.block[1] == 1 && looped.thread[1] == 1);
}

static void impossible_launches_have_no_map(void **state)
{
    static const ga_launch_shape shapes[] = {
        {4, 4, {0, 0}, {32, 8}, false, false},  {0, 4, {1, 1}, {32, 8}, false, false},
        {4, 4, {1, 1}, {64, 32}, false, false}, {4, 4, {1, 65536}, {1, 1}, false, false},
        {4, 4, {1, 2}, {32, 1}, true, false},   {INT64_MAX, 2, {1, 1}, {1, 1}, false, false}};
    (void)state;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        assert_false(ga_launch_map_make(&shapes[i], &(ga_launch_map){0}));
}

static ga_naive_steps *naive_steps(const char *expression, int32_t x, int32_t y, ga_error *error)
{
    ga_job_spec job = GA_JOB_SPEC_INIT;
    job.expression = expression;
    ga_naive_steps *steps = NULL;
    const ga_status status = ga_naive_steps_create(&job, x, y, &steps, error);
    assert_int_equal(status, steps ? GA_OK : GA_BAD_INPUT);
    return steps;
}

static void naive_steps_follow_the_kernels(void **state)
{
    static const struct {
        const char *title;
        int64_t rows, cols;
        int32_t x, y;
    } expected[] = {{"Step 1 of 5: the transpose, over its input", 70, 20, 1, 9},
                    {"Step 2 of 5: the product", 20, 33, 2, 3},
                    {"Step 4 of 5: an element-wise step", 20, 33, 2, 3},
                    {"Step 5 of 5: the reduction", 1, 33, 2, 1}};
    (void)state;
    ga_naive_steps *steps = naive_steps("sum(abs(fft(rand(70, 20)' * rand(70, 33))))", 0, 0, NULL);
    assert_int_equal(steps->count, 4);
    for (size_t i = 0; i < steps->count; i++) {
        const ga_launch_shape *shape = &steps->steps[i].shape;
        assert_string_equal(steps->steps[i].title, expected[i].title);
        assert_true(shape->rows == expected[i].rows && shape->cols == expected[i].cols);
        assert_true(shape->grid[0] == expected[i].x && shape->grid[1] == expected[i].y);
    }
    assert_non_null(strstr(steps->remark, "the FFT"));
    ga_naive_steps_free(steps);

    steps = naive_steps("rand(100000000, 1) + 1", 4, 4, NULL);
    assert_int_equal(steps->steps[0].shape.grid[1], 65535);
    assert_true(steps->steps[0].shape.is_looping);
    ga_naive_steps_free(steps);

    ga_error error;
    assert_null(naive_steps("rand(3) + 1", 256, 0, &error));
    assert_non_null(strstr(error.message, "256×8 has 2048 threads"));
    assert_null(naive_steps("rand(3) +", 0, 0, &error));
    assert_null(naive_steps("rand(3, 4, 2) + 1", 0, 0, &error));
    assert_non_null(strstr(error.message, "has no pages, and the result is 3×4×2"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_thread_lies_where_it_computes),
                                       cmocka_unit_test(sentences_give_the_counts),
                                       cmocka_unit_test(huge_launches_take_few_tiles),
                                       cmocka_unit_test(impossible_launches_have_no_map),
                                       cmocka_unit_test(naive_steps_follow_the_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
