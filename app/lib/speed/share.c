/* How near a kernel came to its device's peaks. */
#include "core/format.h"
#include "core/samples.h"
#include "speed/speed.h"

#include <inttypes.h>
#include <math.h>

static void leave_without_share(ga_run_record *record, const char *reason)
{
    record->limit = GA_LIMIT_UNKNOWN;
    record->share = 0;
    GA_PRINT(record->share_sentence, "%s", reason);
    record->share_remark[0] = '\0';
}

void ga_withdraw_share(ga_run_record *record)
{
    leave_without_share(record, "A wrong result is not held against the peaks.");
}

static const char *why_above_peak(const ga_run_record *record)
{
    if (record->share < GA_NOTICEABLE_RATIO)
        return "That is the peak, within the noise of timing.";
    if (record->limit == GA_LIMIT_ARITHMETIC)
        return "The device was slower while its peak was measured, or the operation count "
               "overstates the work.";
    return record->is_gpu ? "The peak is device memory's; what stays in L2 moves faster."
                          : "The peak is main memory's; what stays in cache moves faster.";
}

static void remark(ga_run_record *record)
{
    if (record->share > 1)
        GA_APPEND(record->share_remark, "%s", why_above_peak(record));
    else if (record->tiles > 1)
        GA_APPEND(record->share_remark, "Over %" PRId64 " tiles, without their transfers.",
                  record->tiles);
    else if (record->is_gpu && record->kernel.median < GA_LAUNCH_BOUND_MS)
        GA_APPEND(record->share_remark, "So short a kernel is largely its launch.");
    else if (record->threads == 1)
        GA_APPEND(record->share_remark,
                  "This run used one thread, but the peak was measured with all threads.");
}

void ga_describe_share(ga_run_record *record, bool is_measured)
{
    const double ns = record->kernel.median * 1e6;
    if (!is_measured) {
        leave_without_share(record, "Peaks are measured only for repeated timings.");
    } else if (record->bytes < GA_LEAST_BYTES_FOR_PEAKS || ns <= 0) {
        leave_without_share(record, "Too little work to hold against the peaks.");
    } else if (record->peak_gb_per_s <= 0 || record->peak_gflop_per_s <= 0) {
        leave_without_share(record, "There was too little memory to measure the peaks in.");
    } else {
        const double of_bandwidth = record->bytes / ns / record->peak_gb_per_s;
        const double of_arithmetic = record->flops / ns / record->peak_gflop_per_s;

        record->limit = of_arithmetic > of_bandwidth ? GA_LIMIT_ARITHMETIC : GA_LIMIT_BANDWIDTH;
        record->share = fmax(of_bandwidth, of_arithmetic);
        const double percent =
            record->share < 0.1 ? round(record->share * 1000) / 10 : round(record->share * 100);
        GA_APPEND(record->share_sentence, "%s%% of ",
                  percent > 0 ? ga_figure_text(percent) : "Under 0.1");
        if (record->limit == GA_LIMIT_ARITHMETIC)
            GA_APPEND(record->share_sentence, "%s, the measured %s rate.",
                      ga_format_flops(record->peak_gflop_per_s, GA_TEMPORARY_TEXT),
                      record->peak_arithmetic);
        else
            GA_APPEND(record->share_sentence, "%s, the measured bandwidth.",
                      ga_format_bandwidth(record->peak_gb_per_s, GA_TEMPORARY_TEXT));
        remark(record);
    }
}
