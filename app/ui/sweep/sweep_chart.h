#pragma once

#include "gpuarith.h"
#include "ui/common/chart.h"

#include <memory>

class SweepReadout;

// A curve of a sweep, with its series at hand. It points into the sweep.
struct SweepCurve {
    const ga_curve &line;
    const ga_series &series;
    bool isSecondary;                     // the kernel of a series whose total has a curve too
    std::vector<const ga_point *> points; // one for each size

    const ga_break_even &breakEven() const
    {
        return *(line.is_kernel ? series.kernel : series.total);
    }
    ga_time timeOf(const ga_point &point) const; // all 0 unless it was measured
};

// Time against size on logarithmic axes. The pointer or the arrow keys pick a size to read.
class SweepChart : public Chart
{
public:
    SweepChart();

    void present(std::shared_ptr<const ga_sweep> sweep);
    QSize minimumSizeHint() const override { return {320, 180}; } // the legend wraps to suit

protected:
    void populate() override;
    void resizeEvent(QResizeEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    using Curve = SweepCurve;

    int styleOf(const Curve &curve) const;
    void addTileKey();
    void wrapLegend();
    void setRanges(int lanes);
    void drawCurve(const Curve &curve);
    void pick(int size); // -1: none

    // A height is a share of the plot, from its top.
    static constexpr double laneHeight = 0.055;
    static void place(QCPItemPosition *position, double n, double height);
    void markBreakEvens();
    void markBreakEven(const Curve &curve, int lane);
    bool markGaps(const Curve &curve, int lane);
    QCPItemText *addCaption(const QString &text, double n, double height, Qt::Alignment side);

    std::shared_ptr<const ga_sweep> m_sweep;
    std::vector<qint64> m_sizes;
    std::vector<Curve> m_curves;
    SweepReadout *m_readout;
    QPointer<QCPItemStraightLine> m_hairline;
    int m_picked = -1;
};
