#include "ui/widgets/verdict_banner.h"

VerdictBanner::VerdictBanner()
    : Card(30), m_headline(new Label), m_detail(new Label), m_footnote(new Label({}, Label::Faint))
{
    m_headline->setObjectName("headline");
    m_headline->setFont(theme::font(1.2, true));
    m_footnote->setObjectName("footnote");
    auto *lines = new QVBoxLayout;
    lines->setSpacing(3);
    for (Label *label : {m_headline, m_detail, m_footnote}) {
        label->setWordWrap(true);
        lines->addWidget(label);
    }
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(0, 9, 0, 9);
    row->setSpacing(12);
    row->addLayout(lines, 1);
    m_footnote->hide();
}

void VerdictBanner::addFootnoteButton(QPushButton *button)
{
    m_button = button;
    layout()->addWidget(button);
    button->hide();
}

void VerdictBanner::setFootnote(const QString &text)
{
    m_footnote->setText(text);
    m_footnote->setVisible(!text.isEmpty());
    if (m_button)
        m_button->setVisible(!text.isEmpty());
}

void VerdictBanner::present(Badge badge, const QString &headline, const QString &detail)
{
    setBadge(badge);
    m_headline->setText(headline);
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());
}
