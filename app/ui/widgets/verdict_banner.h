#pragma once

#include "ui/widgets/parts.h"

// The answer in a sentence, with a second one below it.
class VerdictBanner : public Card
{
public:
    VerdictBanner();

    void present(Badge badge, const QString &headline, const QString &detail);
    // A last line, with the button that acts on it. Both are hidden while the text is empty.
    void setFootnote(const QString &text);
    void addFootnoteButton(QPushButton *button);

private:
    Label *m_headline;
    Label *m_detail;
    Label *m_footnote;
    QWidget *m_footer;
};
