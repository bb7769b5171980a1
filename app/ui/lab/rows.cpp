#include "ui/lab/rows.h"

#include "ui/common/text.h"

#include <algorithm>
#include <numeric>

namespace
{

constexpr Badge skipped = Badge::information;

QString outcomeOf(const ga_trial &trial)
{
    if (trial.is_skipped)
        return "skipped";
    if (trial.verdict == GA_ROUNDING)
        return trial.varies ? "right, but varies" : "right";
    return ga_verdict_name(trial.verdict);
}

QString placeOf(const ga_defect &defect)
{
    if (defect.line == 0)
        return "At an unknown line";
    const QString lines = defect.other_line > 0 && defect.other_line != defect.line
                              ? QString("Lines %1 and %2").arg(defect.line).arg(defect.other_line)
                              : QString("Line %1").arg(defect.line);
    return defect.is_in_source ? lines : lines + " of " + defect.file;
}

QString describe(const ga_launch_time &launch)
{
    const QString times =
        launch.count > 1 ? text::count(launch.count) + " times, " +
                               text::ms(launch.ms / static_cast<double>(launch.count)) + " each"
                         : QString();
    if (launch.grid[0] == 0)
        return text::dotted({launch.bytes > 0 ? text::bytes(launch.bytes) : QString(), times});
    return text::dotted(
        {"grid " + sidesText(launch.grid[0], launch.grid[1], launch.grid[2]),
         "block " + sidesText(launch.block[0], launch.block[1], launch.block[2]),
         text::count(launch.registers, "register"),
         launch.shared_bytes > 0 ? text::bytes(launch.shared_bytes) + " shared" : QString(),
         times});
}

} // namespace

QString sidesText(int32_t x, int32_t y, int32_t z)
{
    return z > 1   ? text::size(x, y) + "×" + QString::number(z)
           : y > 1 ? text::size(x, y)
                   : QString::number(x);
}

QString faultOf(const ga_defect &defect)
{
    QString fault = defect.sentence;
    const QString place = QString("%1, line %2: ").arg(defect.file).arg(defect.line);
    if (fault.startsWith(place))
        fault.remove(0, place.size());
    return fault;
}

Rows launchRows(const ga_launch_time *launches, size_t count, const QPalette &palette)
{
    double longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = std::max(longest, launches[i].ms);
    Rows rows;
    for (size_t i = 0; i < count; i++) {
        const ga_launch_time &launch = launches[i];
        const bool isKernel = launch.grid[0] > 0;
        RowList::Row &row =
            rows.emplace_back(RowList::Row{launch.name, text::ms(launch.ms), describe(launch)});
        row.share = longest > 0 ? launch.ms / longest : 0;
        row.colour = isKernel ? QColor() : theme::series(0, palette);
        row.isBold = isKernel;
        row.toolTip = launch.name;
    }
    return rows;
}

Rows defectRows(const ga_examination &examination)
{
    Rows rows;
    for (size_t i = 0; i < examination.defect_count; i++) {
        const ga_defect &defect = *examination.defects[i];
        RowList::Row &row = rows.emplace_back(RowList::Row{
            placeOf(defect),
            defect.tool[0]      ? defect.tool
            : defect.is_noticed ? "CUDA error, noticed"
                                : "CUDA error, ignored",
            faultOf(defect), defect.is_noticed ? Badge::caution : Badge::of(GA_WRONG)});
        row.key = defect.is_in_source && defect.line > 0 ? defect.line : -1;
    }
    return rows;
}

// The last comes first, since that is the one that failed.
Rows stressRows(const ga_trials &stress)
{
    Rows rows;
    for (size_t i = stress.count; i-- > 0;) {
        const ga_trial &trial = *stress.trials[i];
        const bool isRight = trial.verdict == GA_ROUNDING && !trial.is_skipped;
        const ga_launch_shape &shape = trial.shape;
        RowList::Row &row = rows.emplace_back(
            RowList::Row{trial.title, outcomeOf(trial), isRight ? "" : trial.sentence,
                         trial.is_skipped ? skipped : Badge::of(trial.verdict)});
        row.isBold = &trial == stress.notable;
        row.toolTip = text::dotted(
            {trial.title,
             shape.grid[0] > 0 ? "grid " + sidesText(shape.grid[0], shape.grid[1], 1) : QString(),
             shape.grid[0] > 0 ? "block " + sidesText(shape.block[0], shape.block[1], 1)
                               : QString()});
    }
    return rows;
}

// The right ones by their ranks, then the wrong ones, and last those that were skipped.
Rows rankingRows(const ga_trials &tuning)
{
    std::vector<int> order(tuning.count);
    std::iota(order.begin(), order.end(), 0);
    const auto placeIn = [&tuning](int index) {
        const ga_trial &trial = *tuning.trials[index];
        return std::tuple(trial.rank == 0, trial.is_skipped, trial.rank);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](int first, int second) { return placeIn(first) < placeIn(second); });
    double slowest = 1;
    for (const int index : order)
        slowest = std::max(slowest, tuning.trials[index]->slowdown);
    Rows rows;
    for (const int index : order) {
        const ga_trial &trial = *tuning.trials[index];
        RowList::Row &row = rows.emplace_back(RowList::Row{trial.title, outcomeOf(trial)});
        row.key = index;
        row.toolTip = trial.title;
        if (trial.rank == 0) {
            row.detail = trial.sentence;
            row.badge = trial.is_skipped ? skipped : Badge::of(trial.verdict);
            continue;
        }
        row.isBold = trial.rank == 1;
        row.figure = text::dotted({row.isBold ? "best" : text::number(trial.slowdown, 3) + "×",
                                   text::ms(trial.kernel.median)});
        row.share = trial.slowdown / slowest;
        row.badge = Badge::of(GA_ROUNDING);
    }
    return rows;
}
