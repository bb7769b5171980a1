#include "ui/timing/timing_tab.h"

#include "ui/common/parts.h"
#include "ui/common/sides.h"
#include "ui/common/text.h"
#include "ui/timing/charts.h"

#include <vector>

namespace
{

struct Figure {
    QString heading, value, remark;
};

Figure timeCell(const QString &heading, const ga_time &time)
{
    return {heading, text::ms(time.median),
            time.samples > 1 ? text::ms(time.q1) + " – " + text::ms(time.q3) : "timed once"};
}

QString howItRan(const ga_run_record &side)
{
    QStringList parts;
    if (!side.is_gpu)
        parts << text::count(side.threads, "thread");
    if (side.tiles > 1)
        parts << text::count(side.tiles, "tile");
    if (side.block[0] > 0) {
        parts << "grid " + text::size(side.grid[0], side.grid[1]) + ", block " +
                     text::size(side.block[0], side.block[1]);
    }
    return text::dotted(parts);
}

std::vector<Figure> cellsFor(const ga_run_record &side, bool withTransfers, bool withNetwork)
{
    std::vector<Figure> cells{{"Medians and quartiles", side.label, side.device_name},
                              timeCell("Total", side.total)};
    const auto addTransfer = [&](const QString &heading, const ga_time &time) {
        if (withTransfers)
            cells.push_back(time.median > 0 ? timeCell(heading, time) : Figure{heading, "–", {}});
    };
    addTransfer("Upload", side.upload);
    cells.push_back(timeCell("Kernel", side.kernel));
    addTransfer("Download", side.download);
    if (withNetwork)
        cells.push_back(side.network.samples > 0 ? timeCell("Network", side.network)
                                                 : Figure{"Network", "–", {}});
    const auto sent = static_cast<qint64>(side.sent_bytes);
    cells.push_back(
        {"First pass", text::ms(side.first_ms), sent > 0 ? text::bytes(sent) + " sent" : ""});
    cells.push_back({"Set-up", text::ms(side.setup_ms), "not in total"});
    cells.push_back({"Variant", side.variant, howItRan(side)});
    return cells;
}

// A row of figures per side: medians over their quartiles, and what ran.
void fillTable(QGridLayout *grid, const Sides &sides)
{
    deleteWidgets(grid);
    for (int column = 0; column < grid->columnCount(); column++)
        grid->setColumnStretch(column, 0);
    const bool withTransfers = sides[0].download.median > 0 || sides[1].download.median > 0;
    const bool withNetwork = sides[0].network.samples + sides[1].network.samples > 0;
    for (size_t side = 0; side < sides.size(); side++) {
        const std::vector<Figure> cells = cellsFor(sides[side], withTransfers, withNetwork);
        const int row = 1 + 2 * static_cast<int>(side);
        for (size_t i = 0; i < cells.size(); i++) {
            const int column = static_cast<int>(i);
            const bool isProse = i == 0 || i + 1 == cells.size();
            Label *value = Label::make(cells[i].value)->scaled(1, i == 0);
            Label *remark = Label::make(cells[i].remark, Label::Faint)->scaled(0.92);
            value->setContentsMargins(0, 5, 0, 0);
            if (isProse)
                remark->elide();
            if (side == 0)
                grid->addWidget(new Label(cells[i].heading, Label::Faint), 0, column);
            grid->addWidget(value, row, column);
            grid->addWidget(remark, row + 1, column);
            grid->setColumnStretch(column, isProse ? 2 : 1);
        }
    }
}

// The kernel's rate, and how much of the device's measured peak that is.
QWidget *meterFor(const ga_run_record &side, int series)
{
    QBoxLayout *top = hbox({{Label::make(side.label)->bold(), 1}});
    QBoxLayout *layout = vbox({top}, 4);
    QWidget *block = panel(layout);
    const bool hasShare = side.limit != GA_LIMIT_UNKNOWN;
    if (hasShare) {
        std::array<char, GA_TEXT_SIZE> rate{};
        top->addWidget(new Label(ga_format_limited_rate(&side, rate.data())));
        layout->addWidget(new Meter(side.share, series));
    }
    const auto say = [layout](const QString &sentence, Label::Ink ink) {
        layout->addWidget(Label::make(sentence, ink)->wrap());
    };
    say(side.share_sentence, hasShare ? Label::Normal : Label::Faint);
    if (side.share_remark[0])
        say(side.share_remark, Label::Faint);
    return block;
}

} // namespace

TimingTab::TimingTab(Workbench &bench)
    : m_placeholder(placeholder({})), m_phases(new TimingChart), m_samples(new SamplesChart),
      m_roofline(new RooflineChart)
{
    setObjectName("timing");
    Label *title = Label::make("Share of the device's peak")->bold(1.05);
    title->setFixedHeight(28); // level with the charts' titles
    QWidget *shares = panel(vbox({title, m_meters, spring(1)}, 8));
    shares->setObjectName("shares");
    shares->setMinimumWidth(220);
    auto *figures = new Card;
    figures->setObjectName("figures");
    figures->setLayout(m_table);

    QBoxLayout *analysis = hbox({{m_samples, 36}, {shares, 26}, {m_roofline, 38}}, 24);

    QWidget *page = panel(vbox({m_banner, {m_phases, 1}, {analysis, 2}, figures}, 10, pageMargins));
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
        m_banner->present(Badge::waiting, comparison.worth, comparison.worth_detail);
    }
    const Sides sides = run->sides();
    m_phases->present(sides);
    m_samples->present(sides);
    m_roofline->present(sides);
    m_roofline->setVisible(comparison.roofline.high.gflop_per_s > 0);
    deleteWidgets(m_meters);
    for (size_t i = 0; i < sides.size(); i++)
        m_meters->addWidget(meterFor(sides[i], seriesOf(sides, i)));
    fillTable(m_table, sides);
    setCurrentIndex(1);
}
