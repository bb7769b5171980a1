#include "ui/common/meter.h"

#include "ui/common/theme.h"

#include <QPainter>

Meter::Meter(double share, int series) : m_share(share), m_series(series)
{
    setFixedHeight(10);
}

void Meter::present(double share, int series)
{
    m_share = share;
    m_series = series;
    update();
}

void Meter::paintEvent(QPaintEvent * /*event*/)
{
    constexpr double radius = 3;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::line(palette()));
    painter.drawRoundedRect(rect(), radius, radius);
    if (m_share <= 0)
        return;
    painter.setClipRect(QRectF(0, 0, std::max(std::min(m_share, 1.0) * width(), 2.0), height()));
    painter.setBrush(theme::series(m_series, palette()));
    painter.drawRoundedRect(rect(), radius, radius);
}
