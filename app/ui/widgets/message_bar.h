#pragma once

#include "ui/widgets/parts.h"

// Errors and notes, shown in the window until dismissed or cleared; nothing has to be clicked away.
class MessageBar : public QWidget
{
public:
    MessageBar();

    void addNote(const QString &sentence);
    void addError(const QString &sentence);
    void clear();

    const QStringList &errors() const { return m_errors; }
    const QStringList &notes() const { return m_notes; }

private:
    void refresh();

    Card *m_card;
    Label *m_text;
    QStringList m_errors;
    QStringList m_notes;
};
