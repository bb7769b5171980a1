#pragma once

#include <QWidget>

// A bar that is filled to a share, in the colour of a chart's series.
class Meter : public QWidget
{
public:
    explicit Meter(double share = 0, int series = 0);

    void present(double share, int series);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    double m_share;
    int m_series;
};
