#include "ui/lab/trial_map.h"

#include "ui/common/icons.h"
#include "ui/common/input.h"
#include "ui/session/colour_scale.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>

namespace
{

constexpr int widestCell = 96;
constexpr int tallestCell = 44;
constexpr int rim = 2; // for the frame round the current cell
constexpr double radius = 3;

// Numbers rise, and anything else stays as it was tried.
QStringList valuesOf(const std::vector<const ga_trial *> &trials, const TrialMap::Axis &axis)
{
    QStringList values;
    for (const ga_trial *trial : trials)
        values << axis.valueOf(*trial);
    values.removeDuplicates();
    std::stable_sort(values.begin(), values.end(), [](const QString &first, const QString &second) {
        return first.toDouble() < second.toDouble();
    });
    return values;
}

QString figure(double slowdown)
{
    return QString::number(slowdown, 'f', slowdown < 1.995 ? 2 : slowdown < 9.95 ? 1 : 0);
}

} // namespace

TrialMap::TrialMap()
{
    setAccessibleName("Map of the candidates");
    setFont(theme::font(0.88));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void TrialMap::present(std::shared_ptr<const ga_trials> trials, Axis across, Axis down)
{
    m_owner = std::move(trials);
    m_trials.assign(m_owner->trials, m_owner->trials + m_owner->count);
    m_across = std::move(across);
    m_down = std::move(down);
    for (Axis *axis : {&m_across, &m_down})
        axis->values = valuesOf(m_trials, *axis);
    m_scaleEnd = ga_slowdown_end(m_owner.get());
    m_hasFreeCorner = std::none_of(m_trials.begin(), m_trials.end(), [&](const ga_trial *trial) {
        return slotOf(*trial).x() >= columns() / 2 && slotOf(*trial).y() >= rows() - 2;
    });
    const int rest = axisHeight() + rim + (m_hasFreeCorner ? 0 : colourScaleHeight(fontMetrics()));
    setMinimumSize(axisWidth() + columns() * fontMetrics().horizontalAdvance("1024 "),
                   rest + rows() * (fontMetrics().height() + 2));
    setMaximumHeight(rest + rows() * tallestCell);
    point(nullptr, m_owner->notable || m_trials.empty() ? m_owner->notable : m_trials.front());
}

QPoint TrialMap::slotOf(const ga_trial &trial) const
{
    return {static_cast<int>(m_across.values.indexOf(m_across.valueOf(trial))),
            static_cast<int>(m_down.values.indexOf(m_down.valueOf(trial)))};
}

// A name of one letter stands before its first value, and a longer one has a line of its own.
int TrialMap::axisWidth() const
{
    int widest = 0;
    for (const QString &value : m_down.values)
        widest = std::max(widest, fontMetrics().horizontalAdvance("y " + value));
    return std::max(widest, fontMetrics().horizontalAdvance(m_down.name)) + 8;
}

int TrialMap::axisHeight() const
{
    return (m_across.name.size() > 1 || m_down.name.size() > 1 ? 2 : 1) * fontMetrics().height() +
           rim;
}

// Column -1 and row -1 are the axes.
QRectF TrialMap::rectAt(QPoint slot) const
{
    const int left = axisWidth();
    const int top = axisHeight();
    const int below = rim + (m_hasFreeCorner ? 0 : colourScaleHeight(fontMetrics()));
    const int wide = std::min((width() - left - rim) / columns(), widestCell);
    const int high = (height() - top - below) / rows();
    return QRect(slot.x() < 0 ? 0 : left + slot.x() * wide,
                 slot.y() < 0 ? 0 : top + slot.y() * high, slot.x() < 0 ? left : wide,
                 slot.y() < 0 ? top : high);
}

QRectF TrialMap::scaleBar() const
{
    const QRectF last = rectAt({columns() - 1, rows() - 1});
    const double left = rectAt({m_hasFreeCorner ? columns() / 2 : 0, 0}).left() + 1;
    const double top = last.bottom() - (m_hasFreeCorner ? colourScaleHeight(fontMetrics()) : 0);
    return {left, top + 6, std::max(last.right() - 1 - left, 180.0), 8};
}

const ga_trial *TrialMap::trialAt(QPointF pixel) const
{
    const auto found = std::find_if(m_trials.begin(), m_trials.end(), [&](const ga_trial *trial) {
        return rectOf(*trial).contains(pixel);
    });
    return found == m_trials.end() ? nullptr : *found;
}

void TrialMap::point(const ga_trial *hovered, const ga_trial *selected)
{
    m_hovered = hovered;
    m_selected = selected;
    setCursor(hovered ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
    emit currentChanged();
}

void TrialMap::step(QPoint direction)
{
    if (const ga_trial *next = trialAt(rectAt(slotOf(*m_selected) + direction).center()))
        point(nullptr, next);
}

void TrialMap::choose()
{
    emit chosen(m_selected);
}

void TrialMap::paintAxes(QPainter &painter) const
{
    painter.setPen(theme::faintText(palette()));
    const bool namesApart = axisHeight() > fontMetrics().height() + rim;
    const auto label = [namesApart](const Axis &axis, int index) {
        return (index == 0 && !namesApart ? axis.name + ' ' : QString()) + axis.values[index];
    };
    const auto cell = [this](QPoint slot) { return rectAt(slot).adjusted(0, 0, 0, -rim); };
    for (int column = 0; column < columns(); column++)
        painter.drawText(cell({column, -1}), Qt::AlignHCenter | Qt::AlignBottom,
                         label(m_across, column));
    for (int row = 0; row < rows(); row++)
        painter.drawText(rectAt({-1, row}).adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter,
                         label(m_down, row));
    if (!namesApart)
        return;
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(cell({0, -1}) | cell({columns() - 1, -1}), Qt::AlignHCenter | Qt::TextDontClip,
                     m_across.name);
    painter.drawText(cell({-1, -1}).adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignBottom,
                     m_down.name);
}

void TrialMap::paintTrial(QPainter &painter, const ga_trial &trial) const
{
    const QRectF cell = rectOf(trial).adjusted(1, 1, -1, -1);
    const bool isTimed = trial.slowdown > 0;
    const bool isBest = &trial == m_owner->notable;
    const QColor tone = trial.is_skipped ? theme::faintText(palette())
                                         : theme::colour(Badge::of(trial.verdict).tone, palette());
    const QColor fill = isTimed ? QColor(ga_slowdown_colour(trial.slowdown, m_scaleEnd))
                                : theme::blend(palette().color(QPalette::Base), tone, 0.14);
    theme::fillRounded(painter, cell, fill, radius);

    QFont ink = font();
    ink.setBold(isBest);
    painter.setFont(ink);
    painter.setPen(isTimed ? theme::inkOn(fill) : tone);
    const bool isDoubtful = trial.verdict == GA_IMPRECISE || trial.verdict == GA_UNDECIDED;
    const QString words = trial.is_skipped ? "skipped"
                          : !isTimed       ? ga_verdict_name(trial.verdict)
                          : isBest         ? "best"
                                           : figure(trial.slowdown) + (isDoubtful ? "?" : "");
    if (!isTimed && painter.fontMetrics().horizontalAdvance(words) + 4 > cell.width())
        paintGlyph(painter, Glyph::Close, {cell.center() - QPointF(6, 6), QSizeF(12, 12)}, tone);
    else
        painter.drawText(cell, Qt::AlignCenter, words);
}

void TrialMap::paintScale(QPainter &painter) const
{
    painter.setFont(font());
    painter.setPen(theme::faintText(palette()));
    paintScaleBar(painter, scaleBar(),
                  [this](double share) {
                      return ga_slowdown_colour(std::pow(m_scaleEnd, share), m_scaleEnd);
                  },
                  {"1×", "time over the best (log)", figure(m_scaleEnd) + "×"});
}

void TrialMap::paintEvent(QPaintEvent * /*event*/)
{
    if (m_trials.empty())
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintAxes(painter);
    for (const ga_trial *trial : m_trials)
        paintTrial(painter, *trial);
    if (m_owner->notable)
        paintScale(painter);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(palette().color(hasFocus() ? QPalette::Highlight : QPalette::Text), 2));
    painter.drawRoundedRect(rectOf(*current()), radius + 1, radius + 1);
}

void TrialMap::mouseMoveEvent(QMouseEvent *event)
{
    point(trialAt(event->pos()), m_selected);
}

void TrialMap::mousePressEvent(QMouseEvent *event)
{
    const ga_trial *trial = trialAt(event->pos());
    if (!trial || event->button() != Qt::LeftButton)
        return;
    point(trial, trial);
    choose();
}

void TrialMap::leaveEvent(QEvent * /*event*/)
{
    point(nullptr, m_selected);
}

void TrialMap::keyPressEvent(QKeyEvent *event)
{
    if (const auto arrow = arrowOf(*event); arrow && m_selected)
        step(*arrow);
    else if (m_selected && (isEnter(event->key()) || event->key() == Qt::Key_Space))
        choose();
    else
        QWidget::keyPressEvent(event);
}
