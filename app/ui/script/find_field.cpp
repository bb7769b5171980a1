#include "ui/script/find_field.h"

#include "ui/common/input.h"
#include "ui/common/theme.h"

#include <QKeyEvent>
#include <QShortcut>
#include <Qsci/qsciscintilla.h>

FindField::FindField(QsciScintilla &editor) : m_editor(editor)
{
    setAccessibleName("Find");
    setPlaceholderText("Find. Enter goes on, Shift+Enter goes back, and Esc closes.");
    hide();
    auto *shortcut = new QShortcut(QKeySequence("Ctrl+F"), &editor);
    shortcut->setContext(Qt::WidgetShortcut);
    connect(shortcut, &QShortcut::activated, this, &FindField::begin);
    connect(this, &QLineEdit::textEdited, this, [this] { search(true, false); });
}

void FindField::begin()
{
    if (m_editor.hasSelectedText() && !m_editor.selectedText().contains('\n'))
        setText(m_editor.selectedText());
    show();
    selectAll();
    setFocus();
}

void FindField::search(bool isForward, bool skipsSelection)
{
    const long from =
        m_editor.SendScintilla(isForward && skipsSelection ? QsciScintilla::SCI_GETSELECTIONEND
                                                           : QsciScintilla::SCI_GETSELECTIONSTART);
    m_editor.SendScintilla(QsciScintilla::SCI_SETEMPTYSELECTION, from);
    const bool isMissing =
        !text().isEmpty() && !m_editor.findFirst(text(), false, false, false, true, isForward);
    QPalette ink; // whose other colours follow the window's
    if (isMissing)
        ink.setColor(QPalette::Text, theme::colour(theme::Tone::Bad, m_editor.palette()));
    setPalette(ink);
}

bool FindField::event(QEvent *event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QLineEdit::event(event);
    const auto &key = *static_cast<QKeyEvent *>(event);
    const bool closes = key.key() == Qt::Key_Escape;
    if (!closes && (!isEnter(key.key()) || key.modifiers().testFlag(Qt::ControlModifier)))
        return QLineEdit::event(event);
    event->accept();
    if (event->type() == QEvent::KeyPress && closes) {
        m_editor.setFocus();
        hide();
    } else if (event->type() == QEvent::KeyPress) {
        search(!key.modifiers().testFlag(Qt::ShiftModifier), true);
    }
    return true;
}
