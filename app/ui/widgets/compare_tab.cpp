#include "ui/widgets/compare_tab.h"

#include "ui/model/text.h"
#include "ui/widgets/cell_inspector.h"
#include "ui/widgets/grid_view.h"
#include "ui/widgets/picture_pane.h"
#include "ui/widgets/verdict_banner.h"

#include <QButtonGroup>

namespace
{

QString differenceLine(const ga_comparison &comparison)
{
    if (comparison.differing_cells == 0)
        return "none";
    return "in " + text::count(comparison.differing_cells, "cell") + ", by at most " +
           text::number(comparison.max_difference, 3);
}

QPushButton *makeButton(Glyph glyph, const QString &text, const QString &toolTip)
{
    auto *button = new QPushButton(icon(glyph), text);
    button->setAccessibleName(text);
    button->setToolTip(toolTip);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

} // namespace

CompareTab::CompareTab(Workbench &bench)
    : m_bench(bench), m_banner(new VerdictBanner),
      m_subject(new Label), m_panes{new PicturePane(m_viewport), new PicturePane(m_viewport),
                                    new PicturePane(m_viewport)},
      m_inspector(new CellInspector), m_detail(new QStackedWidget)
{
    m_detail->addWidget(makeDetail());
    m_detail->addWidget(placeholder("This run's matrices made room for those of later runs.\n"
                                    "Run it again to see its cells."));
    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(12);
    layout->addWidget(m_banner);
    layout->addWidget(m_detail, 1);
    addWidget(placeholder("Run an expression to see both results and whether they are right."));
    addWidget(page);

    connect(&bench, &Workbench::runChosen, this, &CompareTab::showRun);
    connect(&m_viewport, &Viewport::selectionChanged, this, &CompareTab::showCell);
    connect(&m_viewport, &Viewport::hoverChanged, this, &CompareTab::showCell);
}

QLayout *CompareTab::makeControls()
{
    QPushButton *maps = makeButton(Glyph::HeatMap, "Heat maps", "Scroll to zoom, drag to move");
    QPushButton *tables = makeButton(Glyph::Table, "Tables", "Cells that differ are tinted");
    QPushButton *worst = makeButton(Glyph::Target, "Worst cell",
                                    "Go to the cell that uses most of its allowance for rounding");
    QPushButton *fit = makeButton(Glyph::Fit, "Fit", "Show the whole matrix");
    auto *pager = new Pager(m_panes[0]->model());
    auto *modes = new QButtonGroup(this);
    for (QPushButton *mode : {maps, tables}) {
        mode->setCheckable(true);
        modes->addButton(mode);
    }
    maps->setChecked(true);
    m_subject->setFont(theme::fixedFont(1.05));
    m_subject->elide();

    auto *row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(m_subject, 1);
    row->addWidget(pager);
    row->addWidget(fit);
    row->addWidget(worst);
    row->addSpacing(12);
    row->addWidget(maps);
    row->addWidget(tables);
    pager->hide();

    connect(tables, &QPushButton::toggled, this, [this, pager, fit](bool on) {
        for (PicturePane *pane : m_panes)
            pane->showTable(on);
        pager->setVisible(on);
        fit->setVisible(!on);
        m_viewport.revealSelected();
    });
    connect(pager, &Pager::turned, &m_viewport, &Viewport::select);
    connect(worst, &QPushButton::clicked, this, &CompareTab::goToWorstCell);
    connect(fit, &QPushButton::clicked, &m_viewport, &Viewport::fit);
    return row;
}

QWidget *CompareTab::makeDetail()
{
    auto *panes = new QHBoxLayout;
    panes->setSpacing(16);
    for (PicturePane *pane : m_panes)
        panes->addWidget(pane, 1);
    m_panes[1]->scrollWith(*m_panes[0]);
    m_panes[2]->scrollWith(*m_panes[0]);

    auto *detail = new QWidget;
    auto *layout = new QVBoxLayout(detail);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addLayout(makeControls());
    layout->addLayout(panes, 1);
    layout->addWidget(m_inspector);
    return detail;
}

void CompareTab::showRun()
{
    const Run *run = m_bench.currentRun();
    setCurrentIndex(run ? 1 : 0);
    if (!run)
        return;
    const ga_comparison &comparison = run->comparison;
    QString headline = comparison.sentence;
    QString detail = comparison.speed;
    if (comparison.verdict == GA_WRONG || comparison.verdict == GA_IMPRECISE) { // these run long
        detail = (headline.section(". ", 1) + ' ' + detail).trimmed();
        headline = headline.section(". ", 0, 0) + '.';
    }
    m_banner->present(Badge::of(comparison.verdict), headline, detail);
    m_subject->setText(run->request.expression + "  →  " + text::shape(run->shape));
    m_detail->setCurrentIndex(run->cells ? 0 : 1);

    const std::array<Picture, 3> pictures = run->cells.value_or(RunCells()).pictures;
    for (size_t side = 0; side < run->sides.size(); side++) {
        const ga_run_record &record = run->sides[side];
        m_panes[side]->present(record.label, text::dotted({record.variant, record.device_name}),
                               pictures[side], pictures[2]);
    }
    m_panes[2]->present("Difference", differenceLine(comparison), pictures[2], pictures[2]);
    m_viewport.reset(run->shape.rows, run->shape.cols);
    m_viewport.select({comparison.worst_row, comparison.worst_col});
}

void CompareTab::showCell()
{
    const Run *run = m_bench.currentRun();
    if (run && run->cells) {
        const Cell cell = m_viewport.hovered().value_or(m_viewport.selected());
        m_inspector->present(*run, *run->cells, cell);
    }
}

void CompareTab::goToWorstCell()
{
    const ga_comparison &comparison = m_bench.currentRun()->comparison;
    m_viewport.select({comparison.worst_row, comparison.worst_col});
    m_viewport.zoomToSelected();
}
