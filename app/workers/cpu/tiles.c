/* The functions that take a `size` are inlined with a constant one, which makes each move one
 * instruction. */
#include "cpu/tiles.h"

#include "runtime/cell_sizes.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

enum { CACHE_LINE = 64 };

GA_INLINED void move_chunk(char *restrict to, const char *from, int64_t at, int size, int chunk,
                           bool repeats)
{
    for (int i = 0; repeats && i < chunk; i += size)
        memcpy(to + at + i, from, (size_t)size);
    if (!repeats)
        memcpy(to + at, from + at, (size_t)chunk);
}

/* A row's last chunk overlaps the one before it, so a short row takes two moves and no loop. */
GA_INLINED void move_chunks(ga_view to, ga_view from, int64_t rows, int64_t bytes, int size,
                            int chunk, bool repeats)
{
    for (int64_t row = 0; row < rows; row++) {
        char *target = to.data + row * to.row_stride;
        const char *source = from.data + row * from.row_stride;
        move_chunk(target, source, 0, size, chunk, repeats);
        for (int64_t at = chunk; chunk == CACHE_LINE && at < bytes - chunk; at += chunk)
            move_chunk(target, source, at, size, chunk, repeats);
        move_chunk(target, source, bytes - chunk, size, chunk, repeats);
    }
}

/* Rows of two cells or more. With `repeats`, each is filled with the first cell of its source. */
GA_INLINED void move_rows(ga_view to, ga_view from, int64_t rows, int64_t bytes, int size,
                          bool repeats)
{
    if (bytes >= CACHE_LINE)
        move_chunks(to, from, rows, bytes, size, CACHE_LINE, repeats);
    else if (bytes >= 32 || size == 16)
        move_chunks(to, from, rows, bytes, size, 32, repeats);
    else if (bytes >= 16 || size == 8)
        move_chunks(to, from, rows, bytes, size, 16, repeats);
    else if (bytes >= 8 || size == 4)
        move_chunks(to, from, rows, bytes, size, 8, repeats);
    else if (bytes >= 4 || size == 2)
        move_chunks(to, from, rows, bytes, size, 4, repeats);
    else
        move_chunks(to, from, rows, bytes, size, 2, repeats);
}

GA_INLINED void move_cells(ga_view to, ga_view from, int64_t rows, int64_t cols, int size)
{
    for (int64_t row = 0; row < rows; row++)
#pragma GCC unroll 4
        for (int64_t col = 0; col < cols; col++)
            memcpy(ga_view_from(to, row, col).data, ga_view_from(from, row, col).data,
                   (size_t)size);
}

typedef uint32_t four_cells __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint64_t two_cells __attribute__((vector_size(16), aligned(4), may_alias));

/* Transposes a square whose sides are 16 bytes, in registers. */
GA_INLINED void turn_square(char *to, int64_t to_stride, const char *from, int64_t stride, int size)
{
    two_cells a = *(const two_cells *)from;
    two_cells b = *(const two_cells *)(from + stride);
    if (size == 4) {
        const four_cells p = (four_cells)a;
        const four_cells q = (four_cells)b;
        const four_cells r = *(const four_cells *)(from + 2 * stride);
        const four_cells s = *(const four_cells *)(from + 3 * stride);
        a = (two_cells)SHUFFLE(p, q, 0, 4, 1, 5);
        b = (two_cells)SHUFFLE(r, s, 0, 4, 1, 5);
        const two_cells c = (two_cells)SHUFFLE(p, q, 2, 6, 3, 7);
        const two_cells d = (two_cells)SHUFFLE(r, s, 2, 6, 3, 7);
        *(two_cells *)(to + 2 * to_stride) = SHUFFLE(c, d, 0, 2);
        *(two_cells *)(to + 3 * to_stride) = SHUFFLE(c, d, 1, 3);
    }
    *(two_cells *)to = SHUFFLE(a, b, 0, 2);
    *(two_cells *)(to + to_stride) = SHUFFLE(a, b, 1, 3);
}

/* The columns of `from` and the rows of `to` are contiguous. Takes four cells by four, and the last
 * of these blocks overlap the others. */
GA_INLINED void turn_blocks(ga_view to, ga_view from, int64_t rows, int64_t cols, int size)
{
    const int side = 16 / size;
    for (int64_t next_col = 0; next_col < cols; next_col += 4) {
        const int64_t col = ga_min(next_col, cols - 4);
        for (int64_t next_row = 0; next_row < rows; next_row += 4) {
            const int64_t row = ga_min(next_row, rows - 4);
            char *target = to.data + row * to.row_stride + col * size;
            const char *source = from.data + col * from.col_stride + row * size;
            for (int i = 0; i < 4; i += side)
                for (int j = 0; j < 4; j += side)
                    turn_square(target + i * to.row_stride + j * size, to.row_stride,
                                source + j * from.col_stride + i * size, from.col_stride, size);
        }
    }
}

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));
typedef uint16_t eight_pairs __attribute__((vector_size(16)));

/* The same for cells of one or two bytes. Interleaving each row of a square's upper half with one
 * of its lower half, once for each bit of its side, transposes it. */
GA_INLINED void turn_small_square(char *to, int64_t to_stride, const char *from, int64_t stride,
                                  int size)
{
    const int side = 16 / size;
    sixteen_bytes rows[16];
    sixteen_bytes next[16];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        memcpy(&rows[i], from + i * stride, sizeof *rows);
#pragma GCC unroll 4
    for (int bit = 1; bit < side; bit *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; i++) {
            const sixteen_bytes a = rows[i];
            const sixteen_bytes b = rows[i + side / 2];
            const eight_pairs p = (eight_pairs)a;
            const eight_pairs q = (eight_pairs)b;
            next[2 * i] =
                size == 1 ? SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
                          : (sixteen_bytes)SHUFFLE(p, q, 0, 8, 1, 9, 2, 10, 3, 11);
            next[2 * i + 1] = size == 1 ? SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13,
                                                  29, 14, 30, 15, 31)
                                        : (sixteen_bytes)SHUFFLE(p, q, 4, 12, 5, 13, 6, 14, 7, 15);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = next[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
        memcpy(to + i * to_stride, &rows[i], sizeof *rows);
}

GA_INLINED void turn_small_blocks(ga_view to, ga_view from, int64_t rows, int64_t cols, int size)
{
    const int side = 16 / size;
    for (int64_t next_col = 0; next_col < cols; next_col += side)
        for (int64_t next_row = 0; next_row < rows; next_row += side) {
            const int64_t row = ga_min(next_row, rows - side);
            const int64_t col = ga_min(next_col, cols - side);
            turn_small_square(ga_view_from(to, row, col).data, to.row_stride,
                              ga_view_from(from, row, col).data, from.col_stride, size);
        }
}

/* Between a few long lines and as many interleaved ones. A constant count vectorises. */
GA_INLINED void weave(char *restrict to, const char *restrict from, int64_t stride, int64_t length,
                      int lines, int size, bool interleaves)
{
#pragma GCC ivdep
    for (int64_t i = 0; i < length; i++)
        for (int line = 0; line < lines; line++) {
            const int64_t woven = (i * lines + line) * size;
            const int64_t apart = line * stride + i * size;
            memcpy(to + (interleaves ? woven : apart), from + (interleaves ? apart : woven),
                   (size_t)size);
        }
}

GA_INLINED bool weaves(ga_view to, ga_view from, int64_t rows, int64_t cols, int lines, int size)
{
    if (cols == lines && to.row_stride == lines * size)
        weave(to.data, from.data, from.col_stride, rows, lines, size, true);
    else if (rows == lines && from.col_stride == lines * size)
        weave(to.data, from.data, to.row_stride, cols, lines, size, false);
    else
        return false;
    return true;
}

GA_INLINED void copy(ga_view to, ga_view from, int64_t rows, int64_t cols, int size)
{
    const bool fills_rows = cols > 1 && to.col_stride == size;
    const bool turns = fills_rows && from.row_stride == size && size < 16;
    if (fills_rows && from.col_stride == size)
        move_rows(to, from, rows, cols * size, size, false);
    else if (fills_rows && from.col_stride == 0)
        move_rows(to, from, rows, cols * size, size, true);
    else if (turns &&
             (weaves(to, from, rows, cols, 2, size) || weaves(to, from, rows, cols, 3, size)))
        return;
    else if (turns && size < 4 && ga_min(rows, cols) >= 16 / size)
        turn_small_blocks(to, from, rows, cols, size);
    else if (turns && size >= 4 && ga_min(rows, cols) >= 4)
        turn_blocks(to, from, rows, cols, size);
    else if (cols >= rows)
        move_cells(to, from, rows, cols, size);
    else // NOLINTNEXTLINE(readability-suspicious-call-argument): the longer loop goes inside
        move_cells(ga_view_transposed(to), ga_view_transposed(from), cols, rows, size);
}

GA_FOR_EACH_ISA
static void copy_by_size(const ga_view *to, const ga_view *from, int64_t rows, int64_t cols,
                         int64_t size)
{
    GA_WITH_CELL_SIZE(size, copy, *to, *from, rows, cols);
}

void ga_copy_tile(ga_view to, ga_view from, int64_t rows, int64_t cols, int64_t size)
{
    if (cols == 1) {
        to = ga_view_transposed(to);
        from = ga_view_transposed(from);
        copy_by_size(&to, &from, 1, rows, size);
    } else if (ga_view_is_dense(to, rows, cols, size) && ga_view_is_dense(from, rows, cols, size)) {
        memcpy(to.data, from.data, (size_t)(rows * cols * size));
    } else {
        copy_by_size(&to, &from, rows, cols, size);
    }
}

void ga_prefetch_tile(ga_view cells, int64_t rows, int64_t cols)
{
    const bool is_turned = cells.row_stride > 0 && cells.row_stride < cells.col_stride;
    const ga_view lines = is_turned ? ga_view_transposed(cells) : cells;
    int64_t count = is_turned ? cols : rows;
    int64_t bytes = (is_turned ? rows : cols) * lines.col_stride;
    if (lines.col_stride > (int64_t)sizeof(ga_scalar))
        return;
    if (lines.row_stride > 0 && lines.row_stride < bytes + CACHE_LINE) {
        bytes += (count - 1) * lines.row_stride;
        count = 1;
    }
    for (int64_t line = 0; line < count; line++)
        for (int64_t at = 0; at < bytes; at += CACHE_LINE)
            __builtin_prefetch(lines.data + line * lines.row_stride + at, 0, 2);
}

/* An ordinary store first reads the line that it overwrites, a quarter of a sum's traffic. */
void ga_write_past_cache(char *to, const char *from, int64_t bytes, const char *wanted)
{
    int64_t done = 0;
#ifdef __SSE2__
    done = ga_min(bytes, (int64_t)(-(uintptr_t)to % CACHE_LINE));
    memcpy(to, from, (size_t)done);
    for (; done + CACHE_LINE <= bytes; done += CACHE_LINE) {
        __builtin_prefetch(wanted + done, 0, 2);
        for (int64_t at = done; at < done + CACHE_LINE; at += 16)
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    }
#else
    (void)wanted;
#endif
    memcpy(to + done, from + done, (size_t)(bytes - done));
}
