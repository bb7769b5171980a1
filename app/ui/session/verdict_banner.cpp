#include "ui/session/verdict_banner.h"

#include "ui/common/digits_mark.h"
#include "ui/session/run.h"

#include <QProgressBar>

VerdictBanner::VerdictBanner()
    : Card(30), m_headline(new Label), m_detail(new Label), m_footnote(new Label({}, Label::Faint)),
      m_footer(new QWidget), m_digits(new DigitsMark)
{
    m_headline->setObjectName("headline");
    m_headline->setFont(theme::font(1.2, true));
    m_footnote->setObjectName("footnote");
    for (Label *label : {m_headline, m_detail, m_footnote})
        label->setWordWrap(true);
    auto *row = new QHBoxLayout(m_footer);
    row->setContentsMargins({});
    row->addWidget(m_footnote, 1);

    auto *lines = new QVBoxLayout;
    lines->setSpacing(3);
    lines->setAlignment(Qt::AlignVCenter);
    lines->addWidget(m_headline);
    lines->addWidget(m_detail);
    lines->addWidget(m_footer);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 9, 0, 9);
    layout->setSpacing(14);
    layout->addLayout(lines, 1);
    layout->addWidget(m_digits);
    m_footer->hide();
}

void VerdictBanner::present(Badge badge, const QString &headline, const QString &detail,
                            const ga_comparison *judged)
{
    setBadge(badge);
    m_headline->setText(headline);
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());
    m_digits->present(judged ? judged->digits : 0, judged && judged->cancels, badge.tone);
    if (m_progress)
        m_progress->hide();
}

void VerdictBanner::presentUnjudged(const Run &run)
{
    const Badge badge = Badge::ofUnjudged(run.isChecking());
    if (run.isChecking())
        present(badge, "Checking…",
                "Both runs are done. The verdict and the speed-up follow; Esc stops the check, and "
                "keeps the results.");
    else
        present(badge, run.comparison->headline,
                (run.whyUnjudged + ' ' + run.comparison->detail).trimmed());
    setFootnote({});
    if (m_progress)
        m_progress->setVisible(run.isChecking());
}

void VerdictBanner::followProgress(const Engine &engine)
{
    constexpr int steps = 1000;
    auto *bar = new QProgressBar;
    bar->setObjectName("checkProgress");
    bar->setFixedSize(160, 6);
    bar->setTextVisible(false);
    bar->setMaximum(0);
    layout()->addWidget(m_progress = bar);
    bar->hide();
    connect(&engine, &Engine::progressed, bar, [bar](const QString &, double fraction) {
        bar->setMaximum(fraction < 0 ? 0 : steps);
        bar->setValue(qRound(fraction * steps));
        bar->update();
    });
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

void VerdictBanner::reserveLines(int count)
{
    setMinimumHeight(m_headline->fontMetrics().height() + count * fontMetrics().lineSpacing() + 28);
}
