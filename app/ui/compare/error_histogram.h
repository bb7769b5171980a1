#pragma once

#include "ui/common/parts.h"
#include "ui/common/sides.h"
#include "ui/session/run.h"

// How many cells of each result are how far from the reference. Both axes are logarithmic, so that
// a single cell has a bar.
class ErrorHistogram : public Card
{
public:
    ErrorHistogram();

    void name(const Run &run);
    void present(const RunCells &cells);
    QSize minimumSizeHint() const override { return {200, 80}; }

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    struct Bar {
        double left, width;
        std::array<qint64, 2> counts;
        QString errors; // those that it counts
    };

    QRectF plotArea() const;
    QRectF binArea() const;
    std::vector<Bar> bars() const;
    void takeStyle(QPainter &painter, int side) const;
    void paintHeading(QPainter &painter) const;
    void paintBars(QPainter &painter, int side) const;
    void paintAxis(QPainter &painter) const;
    void paintAllowance(QPainter &painter) const;

    std::array<QString, 2> m_names;
    SideSeries m_series{};
    ga_measure m_measure = GA_MEASURE_ABSOLUTE;
    std::shared_ptr<ga_histogram> m_histogram; // null while it is being counted
    bool m_hasReference = false;
};
