#include "ui/session/command_field.h"

#include "ui/common/input.h"
#include "ui/common/text.h"
#include "ui/session/workspace.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QCompleter>
#include <QGuiApplication>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStringListModel>

namespace
{

constexpr int lettersBeforeOffer = 2;

bool hasLines(const QString &text)
{
    return text.trimmed().contains('\n');
}

} // namespace

QString applyPattern(QString pattern, const QString &first, const QString &second)
{
    static const QRegularExpression name(R"(^\w+$)");
    static const QRegularExpression asArgument(R"(\w\(%1[,)])");
    const bool standsAlone =
        first.contains(name) || pattern.count(asArgument) == pattern.count("%1");
    return pattern.replace("%2", second).replace("%1", standsAlone ? first : '(' + first + ')');
}

CommandField::CommandField(const Workspace &workspace)
    : m_workspace(workspace), m_offered(new QStringListModel(this)),
      m_completer(new QCompleter(m_offered, this))
{
    m_completer->setWidget(this);
    m_completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    m_completer->setMaxVisibleItems(10);
    m_completer->popup()->setFont(font());
    m_completer->popup()->installEventFilter(this);
    connect(m_completer, qOverload<const QString &>(&QCompleter::activated), this,
            &CommandField::complete);
    connect(this, &QLineEdit::textEdited, this, &CommandField::followEdit);
    connect(this, &QLineEdit::textChanged, this, [this](const QString &now) {
        m_oneLine = hasLines(now) ? m_oneLine : now;
        if (now.isEmpty())
            m_completer->popup()->hide();
    });
}

void CommandField::remember(const QString &line)
{
    m_recalled = -1;
    if (line.trimmed().isEmpty())
        return;
    m_lines.removeAll(line);
    m_lines.prepend(line);
}

void CommandField::putAway()
{
    remember(text());
    clear();
}

void CommandField::insertOperation(const QString &pattern, const QString &first,
                                   const QString &second)
{
    static const QRegularExpression whole(R"(^(?:\s*\w+\s*=(?!=))?\s*(.*[\w)\]'])\s*$)");
    const QRegularExpressionMatch match = whole.match(text());
    const QString before = match.captured(1);
    if (!hasSelectedText() && cursorPosition() == text().size() && match.hasMatch() &&
        before.count('(') == before.count(')'))
        setSelection(static_cast<int>(match.capturedStart(1)), static_cast<int>(text().size()));
    const bool takesSelection = hasSelectedText() && pattern.contains("%1");
    insert(applyPattern(pattern, takesSelection ? selectedText().trimmed() : first, second));
}

void CommandField::followEdit()
{
    m_recalled = -1;
    if (!hasLines(text()))
        return;
    QString pasted = text();
    for (const auto mode : {QClipboard::Selection, QClipboard::Clipboard}) {
        if (const QString held = QGuiApplication::clipboard()->text(mode);
            hasLines(held) && text().contains(held))
            pasted = held;
    }
    if (!ga_text_is_script(qUtf8Printable(pasted))) // a matrix in brackets, say
        return;
    setText(QString(m_oneLine));
    emit scriptPasted(pasted);
}

void CommandField::type(const QString &line)
{
    selectAll();
    insert(line);
}

void CommandField::recall(int step)
{
    if (m_recalled < 0)
        m_draft = text();
    int wanted = m_recalled + step;
    if (wanted == 0 && m_lines.value(0) == m_draft) // the line that has just run is still there
        wanted += step;
    if (wanted < -1 || wanted >= m_lines.size())
        return;
    type(m_lines.value(wanted, m_draft));
    m_recalled = wanted;
}

QString CommandField::wordBeforeCursor() const
{
    static const QRegularExpression word(R"((?<![\w'"])[A-Za-z]\w*$)");
    return word.match(text().left(cursorPosition())).captured();
}

QStringList CommandField::candidates() const
{
    return text::completions(wordBeforeCursor(), m_workspace.names());
}

bool CommandField::isCompletingAt(qint64 column) const
{
    const QString word = wordBeforeCursor();
    const QStringList names = candidates();
    return word.size() >= lettersBeforeOffer && column == cursorPosition() - word.size() + 1 &&
           !names.isEmpty() && !names.contains(word);
}

void CommandField::offer(const QStringList &names)
{
    QAbstractItemView *popup = m_completer->popup();
    if (names.isEmpty()) {
        popup->hide();
        return;
    }
    m_offered->setStringList(names);
    QRect below = rect();
    below.setLeft(cursorRect().left() - fontMetrics().horizontalAdvance(wordBeforeCursor()));
    below.setWidth(popup->sizeHintForColumn(0) + popup->verticalScrollBar()->sizeHint().width() +
                   40);
    m_completer->complete(below);
    popup->setCurrentIndex({}); // so that Enter still runs what was typed
}

void CommandField::complete(const QString &name)
{
    m_completer->popup()->hide();
    insert(name.mid(wordBeforeCursor().size()));
}

// Tab moves the focus on, unless there is a name to complete.
bool CommandField::event(QEvent *event)
{
    if (event->type() == QEvent::KeyPress &&
        static_cast<QKeyEvent *>(event)->key() == Qt::Key_Tab && !hasSelectedText() &&
        !wordBeforeCursor().isEmpty()) {
        const QStringList names = candidates();
        if (!names.isEmpty() && !names.contains(wordBeforeCursor())) {
            names.size() == 1 ? complete(names[0]) : offer(names);
            return true;
        }
    }
    return ExpressionEdit::event(event);
}

bool CommandField::eventFilter(QObject * /*popup*/, QEvent *event)
{
    if (event->type() != QEvent::KeyPress)
        return false;
    auto *key = static_cast<QKeyEvent *>(event);
    QAbstractItemView *popup = m_completer->popup();
    const QString chosen = popup->currentIndex().data().toString();
    if (key->key() == Qt::Key_Tab || (isEnter(key->key()) && !chosen.isEmpty())) {
        complete(chosen.isEmpty() ? m_offered->stringList().value(0) : chosen);
        return true;
    }
    return false;
}

void CommandField::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        recall(key == Qt::Key_Up ? 1 : -1);
        return;
    }
    if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
        offer(candidates());
        return;
    }
    if (isEnter(key) || key == Qt::Key_Escape)
        m_completer->popup()->hide();
    const QString before = text();
    ExpressionEdit::keyPressEvent(event);
    if (event->text().isEmpty() && text() == before && key >= Qt::Key_Shift && key <= Qt::Key_Alt)
        return;
    const QString word = wordBeforeCursor();
    const bool isTyped = text() != before && !event->modifiers().testFlag(Qt::ControlModifier);
    const QStringList names =
        isTyped && word.size() >= lettersBeforeOffer ? candidates() : QStringList();
    offer(names.contains(word) ? QStringList() : names);
}
