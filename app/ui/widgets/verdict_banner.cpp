#include "ui/widgets/verdict_banner.h"

VerdictBanner::VerdictBanner()
    : Card(30), m_headline(new Label), m_detail(new Label), m_footnote(new Label({}, Label::Faint)),
      m_footer(new QWidget)
{
    m_headline->setObjectName("headline");
    m_headline->setFont(theme::font(1.2, true));
    m_footnote->setObjectName("footnote");
    for (Label *label : {m_headline, m_detail, m_footnote})
        label->setWordWrap(true);
    auto *row = new QHBoxLayout(m_footer);
    row->setContentsMargins({});
    row->addWidget(m_footnote, 1);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 9, 0, 9);
    layout->setSpacing(3);
    layout->addWidget(m_headline);
    layout->addWidget(m_detail);
    layout->addWidget(m_footer);
    m_footer->hide();
}

void VerdictBanner::present(Badge badge, const QString &headline, const QString &detail)
{
    setBadge(badge);
    m_headline->setText(headline);
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());
}

void VerdictBanner::setFootnote(const QString &text)
{
    m_footnote->setText(text);
    m_footer->setVisible(!text.isEmpty());
}

void VerdictBanner::addFootnoteButton(QPushButton *button)
{
    m_footer->layout()->addWidget(button);
}
