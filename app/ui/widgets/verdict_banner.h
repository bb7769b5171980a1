#pragma once

#include "ui/widgets/parts.h"

// The answer in a sentence, with a second one below it.
class VerdictBanner : public Card
{
public:
    VerdictBanner();

    void present(Badge badge, const QString &headline, const QString &detail);

private:
    Label *m_headline;
    Label *m_detail;
};
