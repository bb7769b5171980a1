#include "ui/widgets/timing_tab.h"

#include "ui/model/text.h"
#include "ui/widgets/timing_chart.h"
#include "ui/widgets/verdict_banner.h"

namespace
{

QString quartiles(const ga_time &time)
{
    return "quartiles " + text::ms(time.q1) + " to " + text::ms(time.q3);
}

FactCard *cardFor(const ga_run_record &side)
{
    auto *card = new FactCard(side.label, text::dotted({side.device_name, side.device}));
    const auto addTime = [card](const QString &name, const ga_time &time) {
        card->add(name, text::ms(time.median), quartiles(time));
    };
    addTime("Total", side.total);
    if (side.is_gpu)
        addTime("Upload", side.upload);
    addTime(side.is_gpu ? "Kernel" : "Arithmetic", side.kernel);
    if (side.is_gpu)
        addTime("Download", side.download);

    std::array<char, GA_TEXT_SIZE> rate{};
    card->add("Rate", ga_format_rate(&side, rate.data()), "of the arithmetic alone");
    card->add("First pass", text::ms(side.first_ms),
              "then medians of " + text::count(side.total.samples, "sample"));
    card->add("Set-up", text::ms(side.setup_ms), "once; not in the total");
    card->add("Variant", side.variant);
    if (!side.is_gpu)
        card->add("Threads", text::count(side.threads));
    if (side.block[0] > 0) {
        card->add("Launch", "a grid of " + text::size(side.grid[0], side.grid[1]) + " blocks of " +
                                text::size(side.block[0], side.block[1]) + " threads");
    }
    if (side.is_gpu)
        card->add("Tiles", side.tiles > 1 ? text::count(side.tiles) : "1: it fits at once");
    return card;
}

} // namespace

TimingTab::TimingTab(Workbench &bench)
    : m_banner(new VerdictBanner), m_chart(new TimingChart), m_cards(new QHBoxLayout)
{
    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(12);
    layout->addWidget(m_banner);
    layout->addWidget(m_chart, 1);
    layout->addLayout(m_cards);
    addWidget(placeholder("Run an expression to see where the time goes."));
    addWidget(scrolling(page));
    connect(&bench, &Workbench::runChosen, this, [this, &bench] { showRun(bench.currentRun()); });
}

void TimingTab::showRun(const Run *run)
{
    setCurrentIndex(run && run->isTimed() ? 1 : 0);
    if (!run || !run->isTimed())
        return;
    const ga_comparison &comparison = run->comparison;
    const QString speed = comparison.speed;
    const QString subject = run->request.expression + "  →  " + text::shape(run->shape);
    if (speed.isEmpty())
        m_banner->present(Badge::of(comparison.verdict), comparison.sentence, subject);
    else
        m_banner->present({Glyph::Clock, theme::Tone::Neutral}, speed, subject);
    m_chart->present(run->sides);
    deleteWidgets(m_cards);
    for (const ga_run_record &side : run->sides)
        m_cards->addWidget(cardFor(side), 1);
}
