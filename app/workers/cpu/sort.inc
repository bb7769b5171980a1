/* Sorting for one size of key. Define KEY, the floating-point type REAL of that size, and
 * NAME(name) first. */

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define run_of_keys NAME(run_of_keys)

/* Cells are read as their bits, whatever their type. */
typedef KEY __attribute__((may_alias)) NAME(bits);
typedef REAL __attribute__((may_alias)) NAME(number);

static inline KEY NAME(key_of)(ga_key_rule rule, KEY bits)
{
    bits = bits == (KEY)rule.minus_zero ? 0 : bits;
    const KEY key = bits ^ SIGN ^ (KEY)rule.flip ^ (bits & SIGN ? (KEY)rule.negative : 0);
    return (bits & ~SIGN) > (KEY)rule.infinity ? (KEY)rule.nan : key;
}

static inline KEY NAME(bits_of)(ga_key_rule rule, KEY key)
{
    const KEY bits = key ^ SIGN ^ (KEY)rule.flip;
    return bits ^ (bits & SIGN ? (KEY)rule.negative : 0);
}

/* ---- One line -------------------------------------------------------------------------------- */

typedef struct run_of_keys {
    KEY *keys;
    uint32_t *places; /* may be NULL */
} run_of_keys;

static inline run_of_keys NAME(from)(run_of_keys run, int64_t first)
{
    return (run_of_keys){run.keys + first, run.places ? run.places + first : NULL};
}

static void NAME(copy)(run_of_keys to, run_of_keys from, int64_t count)
{
    memcpy(to.keys, from.keys, (size_t)count * sizeof *to.keys);
    if (to.places && from.places)
        memcpy(to.places, from.places, (size_t)count * sizeof *to.places);
}

static void NAME(insert_each)(run_of_keys run, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        const KEY key = run.keys[i];
        const uint32_t place = run.places ? run.places[i] : 0;
        int64_t at = i;
        for (; at > 0 && run.keys[at - 1] > key; at--) {
            run.keys[at] = run.keys[at - 1];
            if (run.places)
                run.places[at] = run.places[at - 1];
        }
        run.keys[at] = key;
        if (run.places)
            run.places[at] = place;
    }
}

/* The bits in which some keys differ. */
GA_FOR_EACH_ISA static KEY NAME(varying_bits)(const KEY *keys, int64_t count)
{
    KEY bits = 0;
    for (int64_t i = 0; i < count; i++)
        bits |= keys[i] ^ keys[0];
    return bits;
}

/* A stable pass by one digit. It leaves in `ends` where the keys with each digit end. */
static void NAME(distribute)(run_of_keys to, run_of_keys from, int64_t count, int shift, int width,
                             uint32_t *ends)
{
    const KEY mask = ((KEY)1 << width) - 1;
    memset(ends, 0, (mask + 1) * sizeof *ends);
    for (int64_t i = 0; i < count; i++)
        ends[from.keys[i] >> shift & mask]++;
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        start += ends[digit];
        ends[digit] = start - ends[digit];
    }
    for (int64_t i = 0; i < count; i++) {
        const KEY key = from.keys[i];
        const uint32_t at = ends[key >> shift & mask]++;
        to.keys[at] = key;
        if (to.places && from.places)
            to.places[at] = from.places[i];
    }
}

static void NAME(sort_run)(run_of_keys run, run_of_keys spare, int64_t count);

/* Too many keys for the cache are split by their leading digit, and idle threads take the parts. */
static void NAME(split)(run_of_keys run, run_of_keys spare, int64_t count, int top)
{
    uint32_t ends[1 << WIDEST_DIGIT];
    const int width = (int)ga_min(top, WIDEST_DIGIT);
    NAME(distribute)(spare, run, count, top - width, width, ends);
    for (int digit = 0; digit < 1 << width; digit++) {
        const int64_t first = digit ? ends[digit - 1] : 0;
        const int64_t size = ends[digit] - first;
        if (size == 0)
            continue;
#pragma omp task if (size > CHUNK) firstprivate(run, spare, first, size)
        {
            NAME(copy)(NAME(from)(run, first), NAME(from)(spare, first), size);
            NAME(sort_run)(NAME(from)(run, first), NAME(from)(spare, first), size);
        }
    }
#pragma omp taskwait
}

/* A radix sort by the leading 33 bits that vary, at most. Few keys tie in those, and each group of
 * them is then sorted by itself. */
static void NAME(sort_run)(run_of_keys run, run_of_keys spare, int64_t count)
{
    if (count < SHORTEST_RADIX) {
        NAME(insert_each)(run, count);
        return;
    }
    const KEY varying = NAME(varying_bits)(run.keys, count);
    if (varying == 0)
        return;
    const int top = 64 - __builtin_clzll(varying);
    const int bottom = __builtin_ctzll(varying);
    if (count > CACHED_KEYS) {
        NAME(split)(run, spare, count, top);
        return;
    }
    const int widest = count < 1 << WIDEST_DIGIT ? 8 : WIDEST_DIGIT;
    const int lowest = (int)ga_max(bottom, top - (widest == 8 ? 32 : 33));
    const int passes = (int)ga_ceil_div(top - lowest, widest);
    const int width = (int)ga_ceil_div(top - lowest, passes);
    uint32_t ends[1 << WIDEST_DIGIT];
    for (int pass = 0; pass < passes; pass++)
        NAME(distribute)
    (pass % 2 ? run : spare, pass % 2 ? spare : run, count, lowest + pass * width, width, ends);
    if (passes % 2)
        NAME(copy)(run, spare, count);
    for (int64_t first = 0, end = 1; lowest > bottom && first < count; first = end++) {
        while (end < count && (run.keys[end] ^ run.keys[first]) >> lowest == 0)
            end++;
        if (end - first > 1)
            NAME(sort_run)(NAME(from)(run, first), spare, end - first);
    }
}

/* ---- Short lines, side by side --------------------------------------------------------------- */

static inline void NAME(exchange)(KEY *restrict x, KEY *restrict y)
{
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const KEY a = x[lane];
        const KEY b = y[lane];
        x[lane] = a < b ? a : b;
        y[lane] = a < b ? b : a;
    }
}

static inline void NAME(exchange_placed)(KEY *restrict x, KEY *restrict y, uint32_t *restrict p,
                                         uint32_t *restrict q)
{
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const KEY a = x[lane];
        const KEY b = y[lane];
        const uint32_t first = p[lane];
        const uint32_t second = q[lane];
        const uint32_t change = (b < a) | ((b == a) & (second < first)) ? first ^ second : 0;
        x[lane] = a < b ? a : b;
        y[lane] = a < b ? b : a;
        p[lane] = first ^ change;
        q[lane] = second ^ change;
    }
}

/* Batcher's merge exchange (Knuth, volume 3, algorithm 5.2.2 M), with a line in each lane. */
GA_FOR_EACH_ISA static void NAME(sort_lanes)(run_of_keys run, int length)
{
    const int half = 1 << (31 - __builtin_clz((unsigned)length - 1));
    for (int p = half; p > 0; p /= 2) {
        for (int q = 2 * half, r = 0, d = p; q > p; q /= 2, r = p, d = q - p) {
            for (int i = r; i < length - d; i += ((i + 1) & p) == r ? 1 : 1 + p) {
                const run_of_keys x = NAME(from)(run, (int64_t)i * LANES);
                const run_of_keys y = NAME(from)(run, (int64_t)(i + d) * LANES);
                if (x.places && y.places)
                    NAME(exchange_placed)(x.keys, y.keys, x.places, y.places);
                else
                    NAME(exchange)(x.keys, y.keys);
            }
        }
    }
}

/* ---- All lines ------------------------------------------------------------------------------- */

/* These two move `count` cells, which lie `stride` apart, and their keys, which lie `step` apart.
 */
static inline __attribute__((always_inline)) void NAME(read)(const ga_sorting *s, int64_t at,
                                                             int64_t stride, run_of_keys run,
                                                             int64_t step, int64_t count)
{
    const NAME(bits) *cells = (const NAME(bits) *)s->cells + at;
    const ga_key_rule rule = s->rule;
    for (int64_t i = 0; i < count; i++)
        run.keys[i * step] = NAME(key_of)(rule, cells[i * stride]);
}

static inline __attribute__((always_inline)) void NAME(write)(const ga_sorting *s, int64_t at,
                                                              int64_t stride, run_of_keys run,
                                                              int64_t step, int64_t count)
{
    NAME(bits) *sorted = s->sorted;
    double *places = s->places;
    const ga_key_rule rule = s->rule;
    for (int64_t i = 0; sorted && i < count; i++)
        sorted[at + i * stride] = NAME(bits_of)(rule, run.keys[i * step]);
    for (int64_t i = 0; places && run.places && i < count; i++)
        places[at + i * stride] = (int32_t)run.places[i * step] + 1;
}

/* With places, both zeros have one key. */
static void NAME(restore_zeros)(const ga_sorting *s, int64_t line, run_of_keys run, int64_t step)
{
    const KEY zero = NAME(key_of)(s->rule, 0);
    const int64_t start = line * s->line_stride;
    for (int64_t k = 0; run.places && k < s->length; k++)
        if (run.keys[k * step] == zero)
            ((NAME(bits) *)s->sorted)[start + k * s->cell_stride] =
                ((const NAME(bits) *)s->cells)[start + run.places[k * step] * s->cell_stride];
}

GA_FOR_EACH_ISA static void NAME(sort_batch)(const ga_sorting *s, sharing how, int64_t first,
                                             run_of_keys room)
{
    const int64_t n = s->length;
    const int64_t count = ga_min(how.batch, s->lines - first);
    /* The gap keeps the lines of a batch out of each other's cache sets. */
    const int64_t line_step = how.by_network ? 1 : n + LANES;
    const int64_t step = how.by_network ? LANES : 1;
    const bool is_down = s->cell_stride > 1;
    if (how.by_network && count < LANES)
        memset(room.keys, 0, (size_t)n * LANES * sizeof *room.keys);
    for (int64_t k = 0; is_down && k < n; k++)
        NAME(read)(s, first + k * s->cell_stride, 1, NAME(from)(room, k * step), line_step, count);
    for (int64_t i = 0; !is_down && i < count; i++)
        NAME(read)(s, (first + i) * n, 1, NAME(from)(room, i * line_step), step, n);
    for (int64_t i = 0; room.places && i < (how.by_network ? LANES : count); i++)
        for (int64_t k = 0; k < n; k++)
            room.places[i * line_step + k * step] = (uint32_t)k;
    if (how.by_network)
        NAME(sort_lanes)(room, (int)n);
    for (int64_t i = 0; !how.by_network && i < count; i++)
        NAME(sort_run)(NAME(from)(room, i * line_step), NAME(from)(room, how.batch * line_step), n);
    for (int64_t k = 0; is_down && k < n; k++)
        NAME(write)(s, first + k * s->cell_stride, 1, NAME(from)(room, k * step), line_step, count);
    for (int64_t i = 0; !is_down && i < count; i++)
        NAME(write)(s, (first + i) * n, 1, NAME(from)(room, i * line_step), step, n);
    for (int64_t i = 0; s->sorted && s->rule.minus_zero && i < count; i++)
        NAME(restore_zeros)(s, first + i, NAME(from)(room, i * line_step), step);
}

static void NAME(sort_lines)(const ga_sorting *s, void *workspace, int threads)
{
    const sharing how = share(s, threads);
    KEY *keys = workspace;
    const run_of_keys all = {keys, s->places ? (uint32_t *)(keys + how.team * how.room) : NULL};
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
    for (int member = 0; member < how.team; member++)
        for (int64_t i = how.batches * member / how.team; i < how.batches * (member + 1) / how.team;
             i++)
            NAME(sort_batch)(s, how, i * how.batch, NAME(from)(all, member * how.room));
}

/* ---- Only the first cell --------------------------------------------------------------------- */

static inline void NAME(give)(const ga_sorting *s, int64_t line, int64_t at, int64_t place)
{
    if (s->sorted)
        ((NAME(bits) *)s->sorted)[line] = ((const NAME(bits) *)s->cells)[at];
    if (s->places)
        s->places[line] = (double)(place + 1);
}

/* Whether some number may beat that key. This is quicker than making keys, and few chunks do. */
static inline bool NAME(may_beat)(ga_key_rule rule, const NAME(bits) * cells, int64_t count,
                                  KEY key)
{
    const NAME(number) *numbers = (const NAME(number) *)cells;
    const KEY bits = NAME(bits_of)(rule, key);
    REAL best = 0;
    KEY beats = 0;
    if (!rule.negative || key == (KEY)rule.nan)
        return true;
    memcpy(&best, &bits, sizeof best);
    if (rule.flip)
        for (int64_t k = 0; k < count; k++)
            beats |= numbers[k] >= best ? ~(KEY)0 : 0;
    else
        for (int64_t k = 0; k < count; k++)
            beats |= numbers[k] <= best ? ~(KEY)0 : 0;
    return beats;
}

static inline int64_t NAME(first_least)(ga_key_rule rule, const NAME(bits) * cells, int64_t count)
{
    KEY best = ~(KEY)0;
    int64_t found = 0;
    for (int64_t first = 0; first < count; first += CHUNK) {
        const int64_t end = ga_min(first + CHUNK, count);
        KEY least = best;
        if (first >= 2 * CHUNK && !NAME(may_beat)(rule, cells + first, end - first, best))
            continue;
        for (int64_t k = first; k < end; k++) {
            const KEY key = NAME(key_of)(rule, cells[k]);
            least = key < least ? key : least;
        }
        found = least < best ? first : found;
        best = least;
    }
    /* No branch, since the place is random. */
    uint32_t within = CHUNK;
    for (uint32_t k = 0; k < (uint32_t)ga_min(CHUNK, count - found); k++) {
        const uint32_t own = k | (NAME(key_of)(rule, cells[found + k]) == best ? 0 : CHUNK);
        within = own < within ? own : within;
    }
    return found + within;
}

GA_FOR_EACH_ISA static void NAME(first_of_rows)(const ga_sorting *s, int64_t first, int64_t end)
{
    for (int64_t line = first; line < end; line++) {
        const int64_t start = line * s->length;
        const int64_t k =
            NAME(first_least)(s->rule, (const NAME(bits) *)s->cells + start, s->length);
        NAME(give)(s, line, start + k, k);
    }
}

/* Finds the first least key in each of `count` lines, from line `first`. */
GA_FOR_EACH_ISA static void NAME(search_strip)(const ga_sorting *s, int64_t first, int count,
                                               KEY *restrict best, KEY *restrict found)
{
    const ga_key_rule rule = s->rule;
    const int64_t stride = s->line_stride;
    for (int i = 0; i < count; i++) {
        best[i] = ~(KEY)0;
        found[i] = 0;
    }
    for (int64_t k = 0; k < s->length; k++) {
        const NAME(bits) *cells =
            (const NAME(bits) *)s->cells + first * stride + k * s->cell_stride;
        for (int i = 0; i < count; i++) {
            const KEY key = NAME(key_of)(rule, cells[i * stride]);
            found[i] ^= (found[i] ^ (KEY)k) & -(KEY)(key < best[i]);
            best[i] = key < best[i] ? key : best[i];
        }
    }
}

/* The same. Few columns would not fill a vector, so several rows are searched as one. */
static void NAME(search_lines)(const ga_sorting *s, int64_t first, int count, KEY *best, KEY *found)
{
    const int rows = count == s->cell_stride ? CHUNK / count : 0;
    if (rows < 2 || s->length < 4 * (int64_t)rows) {
        NAME(search_strip)(s, first, count, best, found);
        return;
    }
    ga_sorting wide = *s;
    wide.cell_stride *= rows;
    wide.length /= rows;
    NAME(search_strip)(&wide, 0, rows * count, best, found);
    for (int i = 0; i < rows * count; i++) {
        const KEY place = found[i] * (KEY)rows + (KEY)(i / count);
        const int line = i % count;
        if (i == line || best[i] < best[line] || (best[i] == best[line] && place < found[line])) {
            best[line] = best[i];
            found[line] = place;
        }
    }
    for (int64_t at = wide.length * wide.cell_stride; at < s->length * count; at++) {
        const KEY key = NAME(key_of)(s->rule, ((const NAME(bits) *)s->cells)[at]);
        if (key < best[at % count]) {
            best[at % count] = key;
            found[at % count] = (KEY)(at / count);
        }
    }
}

static void NAME(first_of_lines)(const ga_sorting *s, int threads)
{
    const bool by_rows = s->cell_stride == 1 && s->length >= LANES;
    const int64_t width =
        ga_min(STRIP, by_rows ? ga_ceil_div(s->lines, threads)
                              : 16 * ga_ceil_div(s->lines, 16 * (int64_t)threads));
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
    for (int64_t first = 0; first < s->lines; first += width) {
        const int count = (int)ga_min(width, s->lines - first);
        KEY best[STRIP];
        KEY found[STRIP];
        if (by_rows) {
            NAME(first_of_rows)(s, first, first + count);
            continue;
        }
        NAME(search_lines)(s, first, count, best, found);
        for (int i = 0; i < count; i++)
            NAME(give)
        (s, first + i, (first + i) * s->line_stride + (int64_t)found[i] * s->cell_stride,
         (int64_t)found[i]);
    }
}

/* In column order, which is that of the columns' own first cells. */
static void NAME(first_of_all)(const ga_sorting *s, int64_t cols, int threads)
{
    ga_sorting columns = *s;
    columns.lines = columns.cell_stride = cols;
    columns.length = s->length / cols;
    columns.line_stride = 1;
    const int64_t width = ga_min(STRIP, 16 * ga_ceil_div(cols, 16 * (int64_t)threads));
    KEY least = ~(KEY)0;
    int64_t place = 0;
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
    for (int64_t first = 0; first < cols; first += width) {
        const int count = (int)ga_min(width, cols - first);
        KEY best[STRIP] = {0};
        KEY found[STRIP] = {0};
        NAME(search_lines)(&columns, first, count, best, found);
        int winner = 0;
        for (int i = 1; i < count; i++)
            winner = best[i] < best[winner] ? i : winner;
        const int64_t own = (first + winner) * columns.length + (int64_t)found[winner];
#pragma omp critical
        if (best[winner] < least || (best[winner] == least && own < place)) {
            least = best[winner];
            place = own;
        }
    }
    NAME(give)(s, 0, place % columns.length * cols + place / columns.length, place);
}

#undef run_of_keys
#undef SIGN
#undef KEY
#undef REAL
#undef NAME
