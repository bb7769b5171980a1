#include "ui/widgets/verdict_banner.h"

VerdictBanner::VerdictBanner() : Card(30), m_headline(new Label), m_detail(new Label)
{
    m_headline->setObjectName("headline");
    m_headline->setFont(theme::font(1.2, true));
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 11, 0, 11);
    layout->setSpacing(4);
    for (Label *label : {m_headline, m_detail}) {
        label->setWordWrap(true);
        layout->addWidget(label);
    }
}

void VerdictBanner::present(Badge badge, const QString &headline, const QString &detail)
{
    setBadge(badge);
    m_headline->setText(headline);
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());
}
