#include "ui/script/line_margin.h"

#include "ui/common/sides.h"
#include "ui/common/text.h"

#include <QCoreApplication>
#include <QHelpEvent>
#include <QToolTip>

namespace
{

constexpr int gap = 6;
constexpr int badgeSize = 13;
constexpr double notable = 0.05; // of the longest time

QFont figureFont()
{
    return theme::font(0.9);
}

int columnWidth()
{
    return QFontMetrics(figureFont()).horizontalAdvance("naive CPU") + 2 * gap;
}

QStringList linesOf(const QString &text)
{
    QStringList lines = text.split('\n');
    for (QString &line : lines)
        line = line.trimmed();
    return lines;
}

// Left to itself, Qt folds a tip of several lines into a narrow column.
QString wideToolTip(const QString &plain)
{
    return plain.isEmpty() ? plain
                           : "<table width='440' cellpadding='4'><tr><td>" + text::toolTip(plain) +
                                 "</td></tr></table>";
}

} // namespace

LineMargin::LineMargin(CodeEditor &editor) : m_editor(editor)
{
    setAccessibleName("Times of the lines");
    setFixedWidth(2 * (columnWidth() + gap) + badgeSize + 2 * gap);
    connect(&editor, &QsciScintillaBase::SCN_PAINTED, this, qOverload<>(&QWidget::update));
    hide();
}

int LineMargin::headingHeight()
{
    return QFontMetrics(figureFont()).height() + 10;
}

void LineMargin::present(const Comparison &comparison, const QString &textThatRan)
{
    m_comparison = comparison;
    m_linesThatRan = linesOf(textThatRan);
    m_asRun.clear();
    m_longestMs = 0;
    for (size_t side = 0; comparison && side < Sides::size(); side++) {
        const ga_run_record &run = *comparison->runs[side];
        for (const ga_line_time *time = run.lines; time < run.lines + run.line_count; time++) {
            m_asRun[time->line].times.at(side) = time;
            m_longestMs = std::max(m_longestMs, time->ms);
        }
    }
    for (size_t i = 0; comparison && i < comparison->line_count; i++)
        m_asRun[comparison->lines[i].line].verdict = &comparison->lines[i];
    if (comparison && comparison->parting_line > 0)
        m_asRun[static_cast<int>(comparison->parting_line)].parts = true;
    setVisible(!m_asRun.empty());
    followText();
}

// Each line that ran is looked for below the last that was found.
void LineMargin::followText()
{
    const QStringList now = linesOf(m_editor.text());
    m_isOutdated = now != m_linesThatRan;
    m_asEdited.clear();
    int from = 0;
    for (const auto &[line, figures] : m_asRun) {
        const QString wanted = m_linesThatRan.value(line - 1);
        const auto found = static_cast<int>(m_isOutdated ? now.indexOf(wanted, from) : line - 1);
        if (found >= 0) {
            from = found + 1;
            m_asEdited[from] = figures;
        }
    }
    update();
}

const LineMargin::Figures *LineMargin::figuresAt(int line) const
{
    const auto found = m_asEdited.find(line);
    return found == m_asEdited.end() ? nullptr : &found->second;
}

QString LineMargin::describe(int line) const
{
    const Figures *figures = figuresAt(line);
    QStringList parts;
    for (size_t side = 0; figures && side < Sides::size(); side++) {
        const ga_line_time *time = figures->times.at(side);
        if (!time)
            continue;
        parts << m_comparison->runs[side]->label + QString(": ") +
                     text::dotted({text::ms(time->ms), "ran " + text::count(time->runs, "time"),
                                   time->steps > 0 ? "in " + text::count(time->steps, "step")
                                                   : "worked out by the host",
                                   time->waits > 0
                                       ? text::count(time->waits, "wait") + " for the host"
                                       : QString()});
    }
    if (figures && figures->verdict)
        parts << figures->verdict->sentence;
    if (figures && figures->parts)
        parts << m_comparison->parting;
    return parts.join('\n');
}

QRect LineMargin::rowOf(int line) const
{
    const long start = m_editor.SendScintilla(QsciScintilla::SCI_POSITIONFROMLINE, line - 1);
    const long y = m_editor.SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0UL, start);
    const QPoint top =
        mapFromGlobal(m_editor.viewport()->mapToGlobal(QPoint(0, static_cast<int>(y))));
    return {0, top.y(), width(), m_editor.textHeight(line - 1)};
}

QRect LineMargin::columnOf(size_t side) const
{
    return {gap + static_cast<int>(side) * (columnWidth() + gap), 0, columnWidth(), height()};
}

void LineMargin::paintTime(QPainter &painter, const QRect &cell, size_t side,
                           const Figures &figures) const
{
    const ga_line_time *time = figures.times.at(side);
    const auto matters = [this](const ga_line_time *own) { // unlike n = 100
        return own && (own->steps > 0 || own->waits > 0 || own->ms >= notable * m_longestMs);
    };
    if (!time || std::none_of(figures.times.begin(), figures.times.end(), matters))
        return;
    const double share = m_longestMs > 0 ? time->ms / m_longestMs : 0;
    QRectF bar = QRectF(cell).adjusted(0, 1, 0, -1);
    bar.setLeft(bar.right() - share * bar.width());
    const QColor colour = theme::series(seriesOf(Sides{m_comparison}, side), palette());
    if (share >= notable)
        theme::fillRounded(painter, bar, theme::translucent(colour, 95), 3);
    painter.setPen(share >= notable ? palette().text().color() : theme::faintText(palette()));
    painter.drawText(cell.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter,
                     text::ms(time->ms));
}

void LineMargin::paintEvent(QPaintEvent * /*event*/)
{
    if (m_asEdited.empty())
        return;
    QPainter painter(this);
    painter.setFont(figureFont());
    for (size_t side = 0; side < Sides::size(); side++) {
        const QRect cell =
            (columnOf(side) & QRect(0, 0, width(), headingHeight())).adjusted(-gap, 0, -4, 0);
        painter.setPen(theme::series(seriesOf(Sides{m_comparison}, side), palette()));
        painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(m_comparison->runs[side]->label,
                                                          Qt::ElideRight, cell.width()));
    }
    painter.setClipRect(rect().adjusted(0, headingHeight() + 1, 0, 0));
    int caretLine = 0;
    int caretIndex = 0;
    m_editor.getCursorPosition(&caretLine, &caretIndex);
    if (m_editor.hasFocus()) // leads the eye from a short line to its figures
        painter.fillRect(rowOf(caretLine + 1),
                         theme::blend(palette().base().color(), palette().text().color(), 0.045));
    painter.setOpacity(m_isOutdated ? 0.45 : 1);
    const long top =
        m_editor.SendScintilla(QsciScintilla::SCI_DOCLINEFROMVISIBLE, m_editor.firstVisibleLine());
    for (auto at = m_asEdited.upper_bound(static_cast<int>(top)); at != m_asEdited.end(); ++at) {
        const auto &[line, figures] = *at;
        const QRect row = rowOf(line);
        if (row.top() > height())
            break;
        const Badge badge =
            figures.parts && (!figures.verdict || figures.verdict->verdict == GA_ROUNDING)
                ? Badge::of(GA_UNDECIDED)
            : figures.verdict ? Badge::of(figures.verdict->verdict)
                              : Badge::information;
        if (figures.parts)
            theme::fillRounded(painter, row,
                               theme::translucent(theme::colour(badge.tone, palette()), 45), 3);
        for (size_t side = 0; side < Sides::size(); side++)
            paintTime(painter, {columnOf(side).left(), row.top(), columnWidth(), row.height()},
                      side, figures);
        if (figures.verdict || figures.parts)
            badge.paint(painter,
                        QRectF(width() - gap - badgeSize,
                               row.top() + (row.height() - badgeSize) / 2.0, badgeSize, badgeSize),
                        palette());
    }
}

bool LineMargin::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    for (const auto &[line, figures] : m_asEdited) {
        if (const QRect row = rowOf(line); row.contains(help->pos()))
            QToolTip::showText(help->globalPos(), wideToolTip(describe(line)), this, row);
    }
    return true;
}

void LineMargin::wheelEvent(QWheelEvent *event)
{
    QCoreApplication::sendEvent(m_editor.viewport(), event);
}
