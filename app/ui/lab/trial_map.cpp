#include "ui/lab/block_map.h"

#include "ui/common/icons.h"
#include "ui/common/input.h"
#include "ui/session/colour_scale.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>
#include <set>

namespace
{

constexpr int widestCell = 96;
constexpr int tallestCell = 44;
constexpr int rim = 2; // for the frame round the current cell
constexpr double radius = 3;

int rankOf(const std::vector<int> &sides, int side)
{
    return static_cast<int>(std::find(sides.begin(), sides.end(), side) - sides.begin());
}

std::vector<int> sidesOf(const std::vector<const ga_trial *> &trials, int axis)
{
    std::set<int> sides;
    for (const ga_trial *trial : trials)
        sides.insert(trial->shape.block[axis]);
    return {sides.begin(), sides.end()};
}

QString figure(double slowdown)
{
    return QString::number(slowdown, 'f', slowdown < 1.995 ? 2 : slowdown < 9.95 ? 1 : 0);
}

} // namespace

BlockMap::BlockMap()
{
    setAccessibleName("Block shapes");
    setFont(theme::font(0.88));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void BlockMap::present(std::shared_ptr<const ga_trials> trials)
{
    m_owner = std::move(trials);
    m_trials.assign(m_owner->trials, m_owner->trials + m_owner->count);
    m_widths = sidesOf(m_trials, 0);
    m_heights = sidesOf(m_trials, 1);
    m_scaleEnd = ga_slowdown_end(m_owner.get());
    const int columns = static_cast<int>(m_widths.size());
    const int rows = static_cast<int>(m_heights.size());
    m_hasFreeCorner = std::none_of(m_trials.begin(), m_trials.end(), [&](const ga_trial *trial) {
        return slotOf(*trial).x() >= columns / 2 && slotOf(*trial).y() >= rows - 2;
    });
    const int line = fontMetrics().height();
    const int rest = line + 2 * rim + (m_hasFreeCorner ? 0 : colourScaleHeight(fontMetrics()));
    setMinimumSize((columns + 1) * fontMetrics().horizontalAdvance("1024 "),
                   rest + rows * (line + 2));
    setMaximumHeight(rest + rows * tallestCell);
    point(nullptr, m_owner->notable || m_trials.empty() ? m_owner->notable : m_trials.front());
}

QPoint BlockMap::slotOf(const ga_trial &trial) const
{
    return {rankOf(m_widths, trial.shape.block[0]), rankOf(m_heights, trial.shape.block[1])};
}

// Column -1 and row -1 are the axes.
QRectF BlockMap::rectAt(QPoint slot) const
{
    const int left = fontMetrics().horizontalAdvance("y 1024 ");
    const int top = fontMetrics().height() + rim;
    const int below = rim + (m_hasFreeCorner ? 0 : colourScaleHeight(fontMetrics()));
    const int wide =
        std::min((width() - left - rim) / static_cast<int>(m_widths.size()), widestCell);
    const int high = (height() - top - below) / static_cast<int>(m_heights.size());
    return QRect(slot.x() < 0 ? 0 : left + slot.x() * wide,
                 slot.y() < 0 ? 0 : top + slot.y() * high, slot.x() < 0 ? left : wide,
                 slot.y() < 0 ? top : high);
}

QRectF BlockMap::scaleBar() const
{
    const int columns = static_cast<int>(m_widths.size());
    const QRectF last = rectAt({columns - 1, static_cast<int>(m_heights.size()) - 1});
    const double left = rectAt({m_hasFreeCorner ? columns / 2 : 0, 0}).left() + 1;
    const double top = last.bottom() - (m_hasFreeCorner ? colourScaleHeight(fontMetrics()) : 0);
    return {left, top + 6, std::max(last.right() - 1 - left, 180.0), 8};
}

const ga_trial *BlockMap::trialAt(QPointF pixel) const
{
    const auto found = std::find_if(m_trials.begin(), m_trials.end(), [&](const ga_trial *trial) {
        return rectOf(*trial).contains(pixel);
    });
    return found == m_trials.end() ? nullptr : *found;
}

void BlockMap::point(const ga_trial *hovered, const ga_trial *selected)
{
    m_hovered = hovered;
    m_selected = selected;
    setCursor(hovered ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
    emit currentChanged();
}

void BlockMap::step(QPoint direction)
{
    if (const ga_trial *next = trialAt(rectAt(slotOf(*m_selected) + direction).center()))
        point(nullptr, next);
}

void BlockMap::choose()
{
    emit chosen(m_selected->shape.block[0], m_selected->shape.block[1]);
}

void BlockMap::paintAxes(QPainter &painter) const
{
    painter.setPen(theme::faintText(palette()));
    for (int column = 0; column < static_cast<int>(m_widths.size()); column++) {
        painter.drawText(rectAt({column, -1}), Qt::AlignHCenter,
                         (column == 0 ? "x " : "") +
                             QString::number(m_widths[static_cast<size_t>(column)]));
    }
    for (int row = 0; row < static_cast<int>(m_heights.size()); row++) {
        painter.drawText(rectAt({-1, row}).adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter,
                         (row == 0 ? "y " : "") +
                             QString::number(m_heights[static_cast<size_t>(row)]));
    }
}

void BlockMap::paintTrial(QPainter &painter, const ga_trial &trial) const
{
    const QRectF cell = rectOf(trial).adjusted(1, 1, -1, -1);
    const bool isWrong = trial.verdict == GA_WRONG;
    const bool isBest = &trial == m_owner->notable;
    const QColor bad = theme::colour(theme::Tone::Bad, palette());
    const QColor fill = isWrong ? theme::blend(palette().color(QPalette::Base), bad, 0.14)
                                : QColor(ga_slowdown_colour(trial.slowdown, m_scaleEnd));
    theme::fillRounded(painter, cell, fill, radius);

    QFont ink = font();
    ink.setBold(isBest);
    painter.setFont(ink);
    painter.setPen(isWrong ? bad : theme::inkOn(fill));
    const bool isDoubtful = trial.verdict == GA_IMPRECISE || trial.verdict == GA_UNDECIDED;
    const QString words = isWrong  ? "wrong"
                          : isBest ? "best"
                                   : figure(trial.slowdown) + (isDoubtful ? "?" : "");
    if (isWrong && painter.fontMetrics().horizontalAdvance(words) + 4 > cell.width())
        paintGlyph(painter, Glyph::Close, {cell.center() - QPointF(6, 6), QSizeF(12, 12)}, bad);
    else
        painter.drawText(cell, Qt::AlignCenter, words);
}

void BlockMap::paintScale(QPainter &painter) const
{
    painter.setFont(font());
    painter.setPen(theme::faintText(palette()));
    paintScaleBar(painter, scaleBar(),
                  [this](double share) {
                      return ga_slowdown_colour(std::pow(m_scaleEnd, share), m_scaleEnd);
                  },
                  {"1×", "time over the best (log)", figure(m_scaleEnd) + "×"});
}

void BlockMap::paintEvent(QPaintEvent * /*event*/)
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

void BlockMap::mouseMoveEvent(QMouseEvent *event)
{
    point(trialAt(event->pos()), m_selected);
}

void BlockMap::mousePressEvent(QMouseEvent *event)
{
    const ga_trial *trial = trialAt(event->pos());
    if (!trial || event->button() != Qt::LeftButton)
        return;
    point(trial, trial);
    choose();
}

void BlockMap::leaveEvent(QEvent * /*event*/)
{
    point(nullptr, m_selected);
}

void BlockMap::keyPressEvent(QKeyEvent *event)
{
    if (const auto arrow = arrowOf(*event); arrow && m_selected)
        step(*arrow);
    else if (m_selected && (isEnter(event->key()) || event->key() == Qt::Key_Space))
        choose();
    else
        QWidget::keyPressEvent(event);
}
