#include "ui/sweep/sweep_readout.h"

#include "ui/common/text.h"
#include "ui/common/theme.h"

#include <QPainter>

SweepReadout::SweepReadout(QWidget *chart) : QLabel(chart)
{
    setObjectName("readout");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setTextFormat(Qt::RichText);
    setContentsMargins(10, 7, 10, 7);
    hide();
}

void SweepReadout::present(const SweepState &state, int size)
{
    const QString row = "<tr><td>%1</td><td align=right style='padding-left: 14px'>%2</td>"
                        "<td style='padding-left: 14px; color: %3'>%4</td></tr>";
    QString rows;
    for (const SweepState::Curve &curve : state.curves) {
        const SweepState::Point &point = curve.points[size];
        const ga_time &time = point.time;
        const QString value = point.state == GA_POINT_MEASURED ? text::ms(time.median)
                                                               : ga_point_state_name(point.state);
        const QString spread = time.samples > 1    ? text::ms(time.q1) + " to " + text::ms(time.q3)
                               : time.samples == 1 ? "timed once"
                                                   : "";
        const QString tiles = point.tiles > 1 ? text::count(point.tiles, "tile") : "";
        rows += row.arg(curve.label.toHtmlEscaped(), value, theme::faintText(palette()).name(),
                        text::dotted({spread, point.variant, tiles}).toHtmlEscaped());
    }
    setText(
        QString("<b>n = %1</b><table cellspacing=1>%2</table>").arg(state.sizes[size]).arg(rows));
    adjustSize();
}

// The curves rise, so the top left is mostly free.
void SweepReadout::standBeside(int x, const QRect &plot)
{
    constexpr int gap = 12;
    const bool isLeft = x - gap - width() >= plot.left();
    move(isLeft ? x - gap - width() : x + gap, plot.top() + gap);
}

void SweepReadout::paintEvent(QPaintEvent *event)
{
    constexpr double radius = 6;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::line(palette()));
    painter.setBrush(palette().window());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.end();
    QLabel::paintEvent(event);
}
