#include "ui/compare/compare_tab.h"

#include "ui/common/grid_view.h"
#include "ui/common/text.h"

#include <QButtonGroup>

constexpr int usualVerdictLines = 4; // below its headline

CompareTab::CompareTab(Workbench &bench)
    : m_bench(bench), m_row(new PictureRow(m_viewport, m_pickers.distanceTitle)),
      m_pager(new Pager(m_row->tableModel())),
      m_fit(makeButton(icon(Glyph::Fit), "Fit", "Show the whole matrix (0)")),
      m_stepper(new WorstCellStepper(m_cursor))
{
    m_banner->addFootnoteButton(makeFullCheckButton());
    m_banner->followProgress(bench.engine());
    m_detail->addWidget(makeDetail());
    m_detail->addWidget(placeholder("This run's matrices were dropped to save space.\n"
                                    "Run it again to see its cells."));
    m_detail->addWidget(placeholder("The result is empty."));
    addWidget(placeholder(
        "Run an expression or a script to see both results and whether they are right."));
    addWidget(panel(vbox({m_banner, {m_detail, 1}}, 10, pageMargins)));
    showControls();

    connect(&bench, &Workbench::runChosen, this, &CompareTab::showRun);
    connect(&bench, &Workbench::runChecked, this, &CompareTab::showOutcome);
    connect(&m_viewport, &Viewport::selectionChanged, this, [this] { m_isCellChosen = true; });
    connect(&m_pickers, &LookPickers::changed, this, &CompareTab::applyLook);
    connect(&m_viewport, &Viewport::selectionChanged, this, &CompareTab::showCell);
    connect(&m_viewport, &Viewport::hoverChanged, this, &CompareTab::showCell);
    connect(m_pagePicker, &PagePicker::turned, this, [this] {
        m_isCellChosen = true;
        showPage();
        showCell();
    });
    connect(m_pager, &Pager::turned, &m_viewport, &Viewport::select);
    connect(m_photo, &QPushButton::clicked, this, &CompareTab::showPictures);
    connect(m_fit, &QPushButton::clicked, &m_viewport, &Viewport::fit);
}

QPushButton *CompareTab::makeFullCheckButton()
{
    QPushButton *button =
        makeButton({}, "Check every cell", "Run again with a full reference, which takes longer");
    connect(&m_bench.engine(), &Engine::busyChanged, button, &QWidget::setDisabled);
    connect(button, &QPushButton::clicked, this, [this] {
        RunRequest request = m_bench.currentRun()->request;
        request.check = GA_CHECK_FULL;
        m_bench.run(request);
    });
    return button;
}

QLayout *CompareTab::makeControls()
{
    m_subject->setFont(theme::fixedFont());
    QBoxLayout *row = hbox({{m_subject, 1},
                            m_pagePicker,
                            space(8),
                            m_pager,
                            m_pickers.part,
                            m_pickers.log,
                            m_photo,
                            m_fit,
                            space(12),
                            m_stepper,
                            space(12)},
                           4);

    auto *group = new QButtonGroup(this);
    const auto add = [&](Arrangement arrangement, Glyph glyph, const QString &name,
                         const QString &toolTip) {
        QPushButton *button = makeButton(icon(glyph), name, toolTip);
        button->setCheckable(true);
        button->setChecked(arrangement == m_arrangement);
        group->addButton(button);
        row->addWidget(button);
        connect(button, &QPushButton::toggled, this, [this, arrangement](bool on) {
            if (on)
                arrange(arrangement);
        });
    };
    add(Arrangement::SideBySide, Glyph::SideBySide, "Both",
        "The results side by side. Scroll to zoom, drag to move");
    add(Arrangement::Split, Glyph::Split, "Split",
        "The results in one picture, either side of a line that you can drag");
    add(Arrangement::Tables, Glyph::Table, "Tables", "The digits, with those that differ marked");
    return row;
}

QWidget *CompareTab::makeDetail()
{
    QBoxLayout *bottom = hbox({m_inspector, {m_histogram, 4}}, 10);

    return panel(vbox({makeControls(), {m_row, 1}, bottom}, 6));
}

void CompareTab::arrange(Arrangement arrangement)
{
    m_arrangement = arrangement;
    m_row->arrange(arrangement);
    showControls();
    m_viewport.revealSelected();
}

void CompareTab::showControls()
{
    const bool isTables = m_arrangement == Arrangement::Tables;
    const bool isComplex = m_cells && ga_dtype_is_complex(m_cells->result(0).dtype());
    m_pager->setVisible(isTables);
    m_pickers.part->setVisible(!isTables && isComplex);
    m_pickers.log->setVisible(!isTables);
    m_photo->setVisible(!isTables && m_cells && ga_looks_like_photo(m_cells->result(0).get()));
    m_fit->setVisible(!isTables);
}

void CompareTab::showRun()
{
    const Run *run = m_bench.currentRun();
    setCurrentIndex(run ? 1 : 0);
    const bool isEmpty = run && (run->shape.rows == 0 || run->shape.cols == 0);
    m_cells = run && !isEmpty ? run->cells : std::nullopt;
    if (run) {
        showVerdict(*run);
        m_banner->reserveLines(run->isChecking() ? usualVerdictLines : 0);
        const QString output = run->request.isScript() ? run->resultName + ", " : QString();
        m_subject->setText(run->request.title() + " → " + output + text::shape(run->shape));
        m_detail->setCurrentIndex(m_cells ? 0 : isEmpty ? 2 : 1);
        m_pickers.name(*run);
        m_row->name(*run);
        m_histogram->name(*run);
        m_inspector->prepare(*run);
        m_pagePicker->offer(m_cells ? run->shape.pages : 1);
        m_cursor.pageRows = std::max<qint64>(run->shape.pageRows(), 1);
        if (run->shape.pages > 1)
            m_row->present({}); // until its page is cut out
        if (!isEmpty)
            m_viewport.reset(run->shape.pageRows(), run->shape.cols);
    }
    const bool isPhoto = m_cells && ga_is_photo(m_cells->result(0).get());
    m_photo->setChecked(isPhoto);
    m_viewport.keepSquare(isPhoto);
    applyLook();
    if (m_cells) {
        suitPhotoButton(m_photo, m_cells->result(0).get());
        showControls();
        m_stepper->setCells(m_cells->worst);
        m_cursor.select({run->comparison->worst_row, run->comparison->worst_col});
    }
    m_isCellChosen = false;
}

// The run is the same, so the view stays as the user has set it.
void CompareTab::showOutcome()
{
    const Run &run = *m_bench.currentRun();
    if (!m_cells || !run.cells || m_cells->result(0).get() != run.cells->result(0).get()) {
        showRun(); // of a script's outputs, the verdict picks the worst
        return;
    }
    showVerdict(run);
    const std::optional<RunCells> drawn = std::exchange(m_cells, run.cells);
    m_cells->keepDrawn(*drawn);
    applyLook();
    m_stepper->setCells(m_cells->worst);
    if (!m_isCellChosen && !m_viewport.isZoomed() && m_arrangement != Arrangement::Tables)
        m_cursor.select({run.comparison->worst_row, run.comparison->worst_col});
    showCell();
}

void CompareTab::showVerdict(const Run &run)
{
    const ga_comparison &comparison = *run.comparison;
    if (comparison.is_unjudged) {
        m_banner->presentUnjudged(run);
        return;
    }
    m_banner->present(Badge::of(comparison.verdict), comparison.headline,
                      (QString(comparison.detail) + ' ' + comparison.speed).trimmed(), &comparison);
    m_banner->setFootnote(comparison.is_sampled ? comparison.coverage : "");
}

void CompareTab::applyLook()
{
    m_drawing.drop();
    if (m_cells)
        m_cells->adopt(m_pickers.look());
    showPictures();
    if (!m_cells || m_cells->isComplete())
        return;
    m_drawing.take(m_bench.painter().start<RunCells>(
        {},
        [unfinished = *m_cells](const Call &call, RunCells &cells) {
            cells = unfinished;
            return completeCells(call, cells);
        },
        [this](RunCells cells) {
            m_cells = std::move(cells);
            showPictures();
        }));
}

void CompareTab::showPictures()
{
    const RunCells cells = m_cells.value_or(RunCells());
    m_histogram->present(cells);
    // A log scale needs the colours of a heat map.
    m_photo->setDisabled(m_pickers.log->isChecked());
    m_row->showAsPhotos(m_photo->isChecked() && m_photo->isEnabled() ? photosOf(cells)
                                                                     : std::array<Picture, 2>());
    if (m_cells && m_cells->result(0).pages() > 1) {
        showPage();
    } else {
        m_cutting.drop();
        m_row->present(cells.pictures);
    }
}

// What is shown stays until the page is ready. Its colours need the scales of all pages.
void CompareTab::showPage()
{
    m_cutting.drop();
    if (!m_cells || !m_cells->isComplete())
        return;
    using Pictures = std::array<Picture, 3>;
    m_cutting.take(m_bench.painter().start<Pictures>(
        {},
        [whole = m_cells->pictures, page = m_pagePicker->page()](const Call &call,
                                                                 Pictures &pictures) {
            pictures = whole;
            return cutPages(call, page, pictures);
        },
        [this](const Pictures &pictures) { m_row->present(pictures); }));
}

void CompareTab::showCell()
{
    if (const Run *run = m_bench.currentRun(); run && m_cells)
        m_inspector->present(
            *run, *m_cells,
            m_cursor.inMatrix(m_viewport.hovered().value_or(m_viewport.selected())));
}
