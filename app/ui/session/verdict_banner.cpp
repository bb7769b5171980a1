#include "ui/session/verdict_banner.h"

#include "ui/common/text.h"
#include "ui/session/run.h"

#include <QPainter>

// "7 digits checked", in a capsule. Hidden while there are none.
class DigitsMark : public Label
{
public:
    DigitsMark()
    {
        named("digits")->bold(0.9);
        setContentsMargins(11, 4, 11, 4);
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        hide();
    }

    void present(int digits, bool cancels, theme::Tone tone)
    {
        m_tone = tone;
        setText(digits > 0 ? text::count(digits, "digit") + " checked" : QString());
        setToolTip(text::toolTip(
            cancels
                ? "The result is meant to be zero, so these are digits of the terms that cancel."
                : "A fault in any of these significant digits would have shown."));
        setVisible(digits > 0);
        update();
    }

private:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        const QColor base = palette().color(QPalette::Base);
        const QColor tone = theme::colour(m_tone, palette());
        QPainter painter(this);
        theme::paintBox(painter, rect(), base, theme::blend(base, tone, 0.5), (height() - 1) / 2.0);
        painter.setPen(theme::blend(tone, palette().color(QPalette::Text), 0.25));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }

    theme::Tone m_tone = theme::Tone::Neutral;
};

VerdictBanner::VerdictBanner() : Card(30), m_digits(new DigitsMark)
{
    QBoxLayout *lines = vbox({m_headline, m_detail, m_footer}, 3);
    lines->setAlignment(Qt::AlignVCenter);
    setLayout(hbox({{lines, 1}, m_digits}, 14, {0, 9, 0, 9}));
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
    auto *bar = new ProgressBar({160, 6});
    bar->setObjectName("checkProgress");
    bar->present(-1);
    layout()->addWidget(m_progress = bar);
    bar->hide();
    connect(&engine, &Engine::progressed, bar,
            [bar](const QString &, double fraction) { bar->present(fraction); });
}

void VerdictBanner::setFootnote(const QString &text)
{
    m_footnote->setText(text);
    m_footer->setVisible(!text.isEmpty());
}

void VerdictBanner::reserveLines(int count)
{
    setMinimumHeight(m_headline->fontMetrics().height() + count * fontMetrics().lineSpacing() + 28);
}
