#pragma once

#include "gpuarith.h"

#include <QWidget>

#include <array>
#include <optional>

class QCustomPlot;

// A bar per side, stacked from upload, kernel and download, with the caller's whole wait marked.
class TimingChart : public QWidget
{
public:
    using Sides = std::array<ga_run_record, 2>;

    TimingChart();

    void present(const Sides &sides);

protected:
    void changeEvent(QEvent *event) override;

private:
    void styleAxes();
    void redraw();

    QCustomPlot *m_plot;
    std::optional<Sides> m_sides;
};
