#pragma once

#include "ui/sweep/sweeper.h"

#include <QLabel>

// A card over the chart, with every curve's time at one size.
class SweepReadout : public QLabel
{
public:
    explicit SweepReadout(QWidget *chart);

    void present(const SweepState &state, int size);
    void standBeside(int x, const QRect &plot);

protected:
    void paintEvent(QPaintEvent *event) override;
};
