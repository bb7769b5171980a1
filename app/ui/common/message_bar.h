#pragma once

#include "ui/common/parts.h"

#include <functional>

// Errors and notes, shown in the window until dismissed or cleared; nothing has to be clicked away.
class MessageBar : public QWidget
{
    Q_OBJECT

public:
    struct Offer {
        QString sentence, button;
        std::function<void()> take, decline;
    };

    MessageBar();

    void addNote(const QString &sentence);
    void addError(const QString &sentence);
    void clear();
    void setOffer(Offer offer); // which outlasts clear(); one without a sentence withdraws it

    const QStringList &errors() const { return m_errors; }
    const QStringList &notes() const { return m_notes; }

private:
    void refresh();

    Card *m_card = new Card(16);
    Label *m_text = new Label;
    Card *m_offerCard = new Card(16);
    Label *m_offerText = Label::make()->named("offer");
    QPushButton *m_offerButton = new QPushButton;
    Offer m_offer;
    QStringList m_errors;
    QStringList m_notes;
};
