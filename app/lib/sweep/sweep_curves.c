/* What the series are called, which is compared with which, and which times are worth a curve. */
#include "core/error.h"
#include "core/format.h"
#include "sweep/sweep.h"

#include <string.h>

static int id_length(const ga_series *series)
{
    return (int)ga_device_id_length(series->device);
}

static bool share_device(const ga_series *a, const ga_series *b)
{
    return id_length(a) == id_length(b) && strncmp(a->device, b->device, (size_t)id_length(a)) == 0;
}

static bool is_one_device(const ga_sweep *sweep)
{
    bool is_one = true;
    for (size_t i = 0; i < sweep->series_count; i++)
        is_one &= share_device(sweep->series[i], sweep->series[0]);
    return is_one;
}

/* Its variant, and its type if the sweep has several: "tiled float32". It may be empty. */
static const char *qualifier(const ga_sweep *sweep, const ga_series *series,
                             char text[GA_TEXT_SIZE])
{
    bool has_other_type = false;
    for (size_t i = 0; i < sweep->series_count; i++)
        has_other_type |= sweep->series[i]->dtype != series->dtype;
    const char *variant = strchr(series->device + id_length(series), '@');
    ga_print(text, GA_TEXT_SIZE, "%s", variant ? variant + 1 : "");
    if (has_other_type && series->dtype != GA_DTYPE_AUTO)
        ga_append(text, GA_TEXT_SIZE, "%s%s", variant ? " " : "", ga_dtype_name(series->dtype));
    return text;
}

bool ga_sweep_has_short_labels(const ga_sweep *sweep)
{
    for (size_t i = 0; i < sweep->series_count; i++)
        if (!qualifier(sweep, sweep->series[i], GA_TEMPORARY_TEXT)[0])
            return false;
    return sweep->series_count > 1 && is_one_device(sweep);
}

static void label(const ga_sweep *sweep, ga_series *series)
{
    char text[GA_TEXT_SIZE];
    bool has_peer = false;
    for (size_t i = 0; i < sweep->series_count; i++) {
        const ga_series *other = sweep->series[i];
        has_peer |= series->is_gpu == other->is_gpu && !share_device(series, other);
    }
    if (qualifier(sweep, series, text)[0])
        GA_APPEND(series->label, "%s ", text);
    GA_APPEND(series->label, "%s", series->is_gpu ? "GPU" : "CPU");
    if (has_peer)
        GA_APPEND(series->label, " (%.*s)", id_length(series), series->device);
}

/* Among the series of its type, a GPU is compared with the first CPU. Otherwise, the second of two
 * is compared with the first. */
static int32_t find_baseline(const ga_sweep *sweep, int32_t index)
{
    const ga_series *series = sweep->series[index];
    int32_t other = -1;
    int32_t others = 0;
    for (int32_t i = 0; i < (int32_t)sweep->series_count; i++) {
        if (i == index || sweep->series[i]->dtype != series->dtype)
            continue;
        if (series->is_gpu && !sweep->series[i]->is_gpu)
            return i;
        other = i;
        others++;
    }
    return others == 1 && other < index && sweep->series[other]->is_gpu == series->is_gpu ? other
                                                                                          : -1;
}

static void add_curve(ga_sweep_store *store, size_t index, bool is_kernel)
{
    const ga_series *series = store->series[index];
    const size_t count = store->sweep.curve_count++;
    ga_curve *curve = store->curve_pointers[count] = &store->curves[count];
    *curve = (ga_curve){.series = (int32_t)index, .is_kernel = is_kernel};
    if (ga_sweep_has_short_labels(&store->sweep))
        GA_PRINT(curve->label, "%s", qualifier(&store->sweep, series, GA_TEMPORARY_TEXT));
    else
        GA_PRINT(curve->label, "%s%s", series->label,
                 is_kernel        ? " kernel"
                 : series->is_gpu ? " with transfers"
                                  : "");
}

/* On one device the code is what differs, and transfers would only hide it. Across devices the wait
 * decides; the kernels are added while they leave the chart readable. */
void ga_sweep_arrange(ga_sweep_store *store)
{
    const ga_sweep *sweep = &store->sweep;
    for (size_t i = 0; i < sweep->series_count; i++) {
        label(sweep, sweep->series[i]);
        sweep->series[i]->baseline = find_baseline(sweep, (int32_t)i);
    }
    for (size_t i = 0; i < sweep->series_count; i++) {
        if (!is_one_device(sweep) || sweep->series_count == 1)
            add_curve(store, i, false);
        if (is_one_device(sweep) || sweep->series_count == 2)
            add_curve(store, i, true);
    }
}
