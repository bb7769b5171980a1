/* A sweep in words. */
#include "core/error.h"
#include "core/format.h"
#include "speed/speed.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct writer {
    char *text;
    size_t size;
    const char *size_name;
} writer;
#define SAY(w, ...)                                                                                \
    do {                                                                                           \
        const writer to = (w);                                                                     \
        ga_append(to.text, to.size, __VA_ARGS__);                                                  \
    } while (0)

/* A series and its baseline, with the first and the last size at which both were measured. */
typedef struct match {
    const ga_series *series, *baseline;
    size_t first, last;
} match;

static bool find_match(const ga_sweep *sweep, const ga_series *series, match *m)
{
    bool is_found = false;
    for (size_t i = 0; series->baseline >= 0 && i < sweep->size_count; i++) {
        const ga_series *baseline = sweep->series[series->baseline];
        if (series->points[i]->record && baseline->points[i]->record) {
            *m = (match){series, baseline, is_found ? m->first : i, i};
            is_found = true;
        }
    }
    return is_found;
}

/* The first sentence is the headline, and the others are the detail. */
static writer begin_sentence(ga_sweep *sweep)
{
    if (!sweep->headline[0])
        return (writer){sweep->headline, sizeof sweep->headline, sweep->size_name};
    const writer w = {sweep->detail, sizeof sweep->detail, sweep->size_name};
    SAY(w, "%s", sweep->detail[0] ? " " : "");
    return w;
}

static const char *measure_name(const ga_series *series, bool is_kernel)
{
    return is_kernel ? "for the kernel alone" : series->is_gpu ? "with transfers" : "in total";
}

static void say_outcome(writer w, const match *m, bool is_kernel)
{
    const ga_break_even *even = is_kernel ? m->series->kernel : m->series->total;
    const char *measure = measure_name(m->series, is_kernel);
    SAY(w, "%c%s, the %s ", measure[0] - 'a' + 'A', measure + 1, m->series->label);
    if (even->n > 0) {
        SAY(w, "beats the %s %s about %s = %" PRId64 ".", m->baseline->label,
            even->leader > 0 ? "from" : "only below", w.size_name, even->about);
        return;
    }
    static const char *const standings[] = {"behind", "level with", "ahead of"};
    const bool is_range = m->first != m->last;
    SAY(w, "%s %s the %s %s %s = %" PRId64, is_range ? "stays" : "is", standings[even->leader + 1],
        m->baseline->label, is_range ? "from" : "at", w.size_name, m->series->points[m->first]->n);
    if (is_range)
        SAY(w, " to %" PRId64, m->series->points[m->last]->n);
    SAY(w, ".");
}

static void say_speed_up(writer w, const match *m)
{
    const ga_run_record *own = m->series->points[m->last]->record;
    const ga_point *base = m->baseline->points[m->last];
    SAY(w, "At %s = %" PRId64 ", the %s is %s %s and %s %s.", w.size_name, base->n,
        m->series->label, ga_ratio_text(base->record->total.median, own->total.median),
        measure_name(m->series, false),
        ga_ratio_text(base->record->kernel.median, own->kernel.median),
        measure_name(m->series, true));
    ga_append_baseline(w.text, w.size, m->baseline->label, base->record);
}

/* A sentence for each curve that has a baseline. */
static void describe_matches(ga_sweep *sweep)
{
    match m = {0};
    for (size_t i = 0; i < sweep->curve_count; i++)
        if (find_match(sweep, sweep->series[sweep->curves[i]->series], &m))
            say_outcome(begin_sentence(sweep), &m, sweep->curves[i]->is_kernel);
    if (m.series && sweep->series_count == 2)
        say_speed_up(begin_sentence(sweep), &m);
}

static ga_time curve_time(const ga_sweep *sweep, const ga_curve *curve, size_t size)
{
    const ga_point *point = sweep->series[curve->series]->points[size];
    return point->record ? ga_point_time(point, curve->is_kernel) : (ga_time){.median = INFINITY};
}

static double curve_ms(const ga_sweep *sweep, const ga_curve *curve, size_t size)
{
    return curve_time(sweep, curve, size).median;
}

/* The curves that were measured at a size, fastest first. */
static size_t rank(const ga_sweep *sweep, size_t size, const ga_curve **ranked)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->curve_count; i++) {
        const double ms = curve_ms(sweep, sweep->curves[i], size);
        if (isinf(ms))
            continue;
        size_t at = count++;
        for (; at > 0 && curve_ms(sweep, ranked[at - 1], size) > ms; at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = sweep->curves[i];
    }
    return count;
}

/* How many of the ranked curves only noise sets apart from the first, which is one of them. */
static size_t count_leaders(const ga_sweep *sweep, size_t size, const ga_curve **ranked,
                            size_t count)
{
    const ga_time best = curve_time(sweep, ranked[0], size);
    size_t leaders = 1;
    while (leaders < count && !ga_is_clearly_faster(best, curve_time(sweep, ranked[leaders], size)))
        leaders++;
    return leaders;
}

/* An entry of a list of curves, with what comes before it. */
static void say_entry(writer w, const ga_sweep *sweep, const ga_curve *curve, size_t index,
                      size_t count)
{
    const char *separator = index + 1 < count ? ", " : " and ";
    SAY(w, "%s%s%s", index > 0 ? separator : "", ga_sweep_has_short_labels(sweep) ? "" : "the ",
        curve->label);
}

/* At the largest finished size that has at least `fewest` curves. */
static void describe_ranking(ga_sweep *sweep, size_t fewest)
{
    const ga_curve *ranked[GA_MAX_CURVES] = {NULL};
    size_t count = 0;
    size_t size = sweep->finished_sizes;
    while (size > 0 && count < fewest)
        count = rank(sweep, --size, ranked);
    if (count < fewest)
        return;
    const double best = curve_ms(sweep, ranked[0], size);
    const size_t leaders = count_leaders(sweep, size, ranked, count);
    writer w = begin_sentence(sweep);
    SAY(w, "At %s = %" PRId64 ", ", w.size_name, sweep->sizes[size]);
    for (size_t i = 0; i < leaders; i++)
        say_entry(w, sweep, ranked[i], i, leaders);
    if (leaders == count) {
        SAY(w, " %s %s.", count > 1 ? "take about as long:" : "takes", ga_ms_text(best));
        return;
    }
    SAY(w, " %s the fastest", leaders > 1 ? "are" : "is");
    if (ga_sweep_has_short_labels(sweep))
        SAY(w, " %s kernel%s", sweep->series[0]->is_gpu ? "GPU" : "CPU", leaders > 1 ? "s" : "");
    SAY(w, ", at %s%s.", leaders > 1 ? "about " : "", ga_ms_text(best));

    w = begin_sentence(sweep);
    SAY(w, "By comparison, ");
    for (size_t i = leaders; i < count; i++) {
        say_entry(w, sweep, ranked[i], i - leaders, count - leaders);

        SAY(w, i == leaders ? " takes %s× as long" : " %s×",
            ga_figure_text(curve_ms(sweep, ranked[i], size) / best));
    }
    SAY(w, ".");
}

static void describe_alone(ga_sweep *sweep)
{
    const ga_series *series = sweep->series[0];
    size_t size = sweep->finished_sizes;
    while (size > 0 && !series->points[size - 1]->record)
        size--;
    if (size == 0)
        return;
    const ga_point *point = series->points[size - 1];
    SAY(begin_sentence(sweep), "At %s = %" PRId64 ", the %s takes %s %s, and %s %s.",
        sweep->size_name, point->n, series->label, ga_ms_text(point->record->total.median),
        measure_name(series, false), ga_ms_text(point->record->kernel.median),
        measure_name(series, true));
}

static void describe_progress(ga_sweep *sweep)
{
    const bool is_over = sweep->is_stopped || sweep->finished_sizes == sweep->size_count;
    if (!sweep->headline[0])
        SAY(begin_sentence(sweep), "%s", is_over ? "No size was measured in full." : "Measuring…");
    if (sweep->is_stopped)
        SAY(begin_sentence(sweep), "The sweep was stopped at %s = %" PRId64 ".", sweep->size_name,
            sweep->sizes[sweep->finished_sizes]);
}

void ga_sweep_summarise(ga_sweep *sweep)
{
    for (size_t i = 0; i < sweep->series_count; i++) {
        const ga_series *series = sweep->series[i];
        if (series->baseline < 0)
            continue;
        const ga_series *baseline = sweep->series[series->baseline];
        *series->total = ga_find_break_even(series, baseline, sweep->size_count, false);
        *series->kernel = ga_find_break_even(series, baseline, sweep->size_count, true);
    }
    sweep->headline[0] = sweep->detail[0] = '\0';
    if (sweep->series_count == 1)
        describe_alone(sweep);
    describe_matches(sweep);
    for (size_t fewest = 2; fewest > 0 && !sweep->headline[0]; fewest--)
        describe_ranking(sweep, fewest);
    describe_progress(sweep);
}

/* The last of the neighbouring sizes that have a remark of the same kind. */
static size_t end_of_run(const ga_sweep *sweep, const ga_series *series, size_t first)
{
    size_t last = first;
    while (last + 1 < sweep->size_count && series->points[last + 1]->remark[0] &&
           series->points[last + 1]->state == series->points[first]->state)
        last++;
    return last;
}

static bool holds_for_all(const ga_sweep *sweep, const ga_series *series, size_t first, size_t last)
{
    for (size_t i = 0; i < sweep->series_count; i++) {
        ga_point *const *points = sweep->series[i]->points;
        if (strcmp(points[first]->remark, series->points[first]->remark) != 0 ||
            end_of_run(sweep, sweep->series[i], first) != last ||
            (first > 0 && points[first - 1]->remark[0] &&
             points[first - 1]->state == points[first]->state))
            return false;
    }
    return sweep->series_count > 1;
}

static void say_run(ga_sweep *sweep, const char *who, const ga_point *first, const ga_point *last)
{
    GA_APPEND(sweep->remarks, "%s%s: %s %s %s = %" PRId64, sweep->remarks[0] ? "\n" : "", who,
              first->record ? "streamed" : ga_point_state_name(first->state),
              first == last ? "at" : "from", sweep->size_name, first->n);
    if (first != last)
        GA_APPEND(sweep->remarks, " to %" PRId64, last->n);
    GA_APPEND(sweep->remarks, ". %s", first->remark);
}

/* What was left out or streamed, in as few lines as will tell it. */
void ga_sweep_gather_remarks(ga_sweep *sweep)
{
    sweep->remarks[0] = '\0';
    for (size_t i = 0; i < sweep->series_count; i++) {
        const ga_series *series = sweep->series[i];
        for (size_t first = 0; first < sweep->size_count; first++) {
            if (!series->points[first]->remark[0])
                continue;
            const size_t last = end_of_run(sweep, series, first);
            const bool is_shared = holds_for_all(sweep, series, first, last);
            if (!is_shared || i == 0)
                say_run(sweep, is_shared ? "All" : series->label, series->points[first],
                        series->points[last]);
            first = last;
        }
    }
}
