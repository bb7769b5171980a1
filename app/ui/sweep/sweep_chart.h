#pragma once

#include "ui/common/chart.h"
#include "ui/sweep/sweeper.h"

class SweepReadout;

// Time against size on logarithmic axes. The pointer or the arrow keys pick a size to read.
class SweepChart : public Chart
{
public:
    SweepChart();

    void present(const SweepState &state);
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
    using Curve = SweepState::Curve;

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

    std::optional<SweepState> m_state;
    SweepReadout *m_readout;
    QPointer<QCPItemStraightLine> m_hairline;
    int m_picked = -1;
};
