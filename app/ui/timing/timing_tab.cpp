#include "ui/timing/timing_tab.h"

#include "ui/session/verdict_banner.h"
#include "ui/timing/roofline_chart.h"
#include "ui/timing/samples_chart.h"
#include "ui/timing/share_meters.h"
#include "ui/timing/timing_chart.h"
#include "ui/timing/timing_table.h"

TimingTab::TimingTab(Workbench &bench)
    : m_placeholder(placeholder({})), m_banner(new VerdictBanner), m_phases(new TimingChart),
      m_samples(new SamplesChart), m_shares(new ShareMeters), m_roofline(new RooflineChart),
      m_table(new TimingTable)
{
    setObjectName("timing");
    auto *analysis = new QHBoxLayout;
    analysis->setSpacing(24);
    analysis->addWidget(m_samples, 36);
    analysis->addWidget(m_shares, 26);
    analysis->addWidget(m_roofline, 38);

    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(10);
    layout->addWidget(m_banner);
    layout->addWidget(m_phases, 1);
    layout->addLayout(analysis, 2);
    layout->addWidget(m_table);
    addWidget(m_placeholder);
    addWidget(scrolling(page));
    m_banner->followProgress(bench.engine());
    showRun(nullptr);
    connect(&bench, &Workbench::runChosen, this, [this, &bench] {
        const Run *run = bench.currentRun();
        m_banner->reserveLines(run && run->isChecking() ? 2 : 0);
        showRun(run);
    });
    connect(&bench, &Workbench::runChecked, this, [this, &bench] { showRun(bench.currentRun()); });
}

void TimingTab::showRun(const Run *run)
{
    if (!run || !run->isTimed()) {
        m_placeholder->setText(run ? "This result came from a file, so there are no timings.\n"
                                     "Run the expression to time it on two devices."
                                   : "Run an expression to see where the time goes.");
        setCurrentIndex(0);
        return;
    }
    const ga_comparison &comparison = *run->comparison;
    if (comparison.is_unjudged) {
        m_banner->presentUnjudged(*run);
    } else if (comparison.verdict == GA_WRONG) {
        m_banner->present(Badge::of(comparison.verdict), comparison.headline,
                          "No speed-up is shown for a wrong result.", &comparison);
    } else {
        m_banner->present({Glyph::Clock, theme::Tone::Neutral}, comparison.worth,
                          comparison.worth_detail);
    }
    m_phases->present(run->sides());
    m_samples->present(run->sides());
    m_shares->present(run->sides());
    m_roofline->present(run->sides(), comparison.roofline);
    m_roofline->setVisible(comparison.roofline.high.gflop_per_s > 0);
    m_table->present(run->sides());
    setCurrentIndex(1);
}
