#include "ui/sheet/matrix_tab.h"

#include "ui/common/actions.h"
#include "ui/common/page_picker.h"
#include "ui/common/roles.h"
#include "ui/sheet/cell_bar.h"
#include "ui/sheet/edit_actions.h"
#include "ui/sheet/figure_page.h"
#include "ui/sheet/sheet_figures.h"
#include "ui/sheet/sheet_view.h"
#include "ui/sheet/welcome_page.h"

#include <QButtonGroup>

MatrixTab::MatrixTab(Workbench &bench, const Actions &actions)
    : m_bench(bench), m_editor(new Editor(bench.workspace(), bench.engine())),
      m_model(new MatrixModel(bench.workspace(), *m_editor)), m_sheet(new SheetView(m_model)),
      m_actions(new EditActions(bench, *m_editor, *m_sheet, actions)),
      m_cellBar(new CellBar(*m_sheet)),
      m_figures(new SheetFigures(bench.engine(), *m_model, *m_sheet)),
      m_keep(buttonFor(m_actions->keepResult(), "Keep as an input")),
      m_pagePicker(new PagePicker("Page")),
      m_figurePage(new FigurePage(bench.painter(), *m_pagePicker)),
      m_viewButtons(new QButtonGroup(this))
{
    m_editor->setParent(m_sheet); // which uses it to the last
    addWidget(scrolling(makeWelcomePage(actions)));
    addWidget(makePage(actions));
    setFocusProxy(m_sheet);
    connectWorkspace();
    connectEditor();
    connect(m_actions->goTo(), &QAction::triggered, m_cellBar, &CellBar::askWhere);
    connect(m_sheet, &SheetView::selectionMoved, m_figures, &SheetFigures::recountSelection);
    connect(m_sheet, &SheetView::pageWanted, m_pagePicker, &PagePicker::turnTo);
    connect(m_pagePicker, &PagePicker::turned, this, &MatrixTab::showPage);
}

QMenu *MatrixTab::editMenu() const
{
    return m_actions->menu();
}

void MatrixTab::connectWorkspace()
{
    const Workspace *workspace = &m_bench.workspace();
    connect(&m_bench.matrixSelection(), &QItemSelectionModel::currentChanged, this,
            &MatrixTab::showCurrent);
    connect(workspace, &Workspace::changed, this, &MatrixTab::describe);
    connect(workspace, &Workspace::cellsChanged, this,
            [this](const QModelIndex &entry, bool areReplaced) {
                if (entry != m_bench.matrixSelection().currentIndex())
                    return;
                if (entry != m_model->entry() || m_bench.currentMatrix()->matrix.isEmpty()) {
                    showCurrent();
                    return;
                }
                showView();
                if (areReplaced) {
                    m_sheet->fitColumns();
                } else {
                    m_sheet->hideHint();
                    m_sheet->widenColumns();
                }
                m_figures->recount();
            });
}

void MatrixTab::connectEditor()
{
    connect(m_sheet, &SheetView::filled, m_editor, [this](const QString &value) {
        m_editor->fill(m_model->entry(), m_sheet->selectedCells(), value);
    });
    connect(m_editor, &Editor::starting, m_figures, &SheetFigures::pause);
    connect(m_editor, &Editor::settled, m_figures, &SheetFigures::resume);
    connect(
        m_editor, &Editor::deferred, this,
        [this] {
            m_sheet->showHint("This edit waits for the work in progress.", theme::Tone::Neutral);
        },
        Qt::QueuedConnection); // after the move that follows Enter, which would hide it
    connect(m_editor, &Editor::refused, this, [this](const QString &text) { tell(text, true); });
    connect(m_editor, &Editor::noted, this, [this](const QString &text) { tell(text, false); });
    connect(m_editor, &Editor::visited, this, [this](const QModelIndex &entry) {
        if (entry.isValid())
            m_bench.matrixSelection().setCurrentIndex(entry, QItemSelectionModel::ClearAndSelect);
    });
    connect(m_editor, &Editor::placed, this, [this](const QModelIndex &entry, ga_area block) {
        if (entry == m_model->entry())
            m_sheet->selectCells(block);
    });
}

void MatrixTab::tell(const QString &text, bool isRefusal)
{
    if (m_sheet->isVisible())
        m_sheet->showHint(text, isRefusal ? theme::Tone::Bad : theme::Tone::Neutral);
    else if (isRefusal)
        emit m_bench.workspace().refused(text);
    else
        emit m_bench.engine().noted(text);
}

QLayout *MatrixTab::makeTools()
{
    auto *pager = new Pager(*m_model);
    connect(pager, &Pager::turned, m_sheet, [this](Cell first) {
        m_sheet->select({first.row, first.col, 1, 1});
    });
    auto *digits =
        described(new QComboBox, "Digits",
                  "Significant digits shown. The cells, and what is copied, keep them all.");
    digits->addItem("All digits", 0);
    for (const int count : {2, 3, 4, 6, 8, 10, 12, 15, 17})
        digits->addItem(QString("%1 digits").arg(count), count);
    connect(digits, indexChanged, this, [this, digits] {
        m_model->setDigits(digits->currentData().toInt());
        m_sheet->fitColumns();
    });
    QPushButton *colour = makeButton(icon(Glyph::Drop), "Colour", "Colour by value");
    colour->setAccessibleName(colour->toolTip());
    colour->setCheckable(true);
    connect(colour, &QPushButton::toggled, m_figures, &SheetFigures::setColoured);

    return hbox({{m_cellBar, 1}, pager, digits, colour}, 8);
}

QWidget *MatrixTab::makePage(const Actions &actions)
{
    m_sheet->setAccessibleName("Cells");
    QBoxLayout *head = hbox({m_name,
                             space(4),
                             {m_detail, 1},
                             m_pagePicker,
                             space(4),
                             makeViewButtons(),
                             space(4),
                             m_keep,
                             buttonFor(actions.save, "Save as…")},
                            8);
    m_views->addWidget(panel(vbox({makeTools(), {m_sheet, 1}, m_figures}, 8)));
    m_views->addWidget(m_figurePage);
    m_views->addWidget(placeholder("This matrix is empty."));
    return panel(vbox({head, {m_views, 1}}, 8, pageMargins));
}

QLayout *MatrixTab::makeViewButtons()
{
    QBoxLayout *row = hbox({}, 4);
    const auto add = [&](View view, Glyph glyph, const QString &name, const QString &toolTip) {
        QPushButton *button = makeButton(icon(glyph), name, toolTip);
        button->setCheckable(true);
        button->setChecked(view == TableView);
        m_viewButtons->addButton(button, view);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, view] {
            wantedView() = view;
            showView();
        });
    };
    add(TableView, Glyph::Table, "Table", "The cells, to read and edit");
    add(PictureView, Glyph::Picture, "Picture", "The cells as colours");
    add(PlotView, Glyph::Plot, "Plot", "A line for a vector, or for each column");
    const auto *bench = &m_bench;
    for (const auto signal : {&Workbench::matrixCreated, &Workbench::replaced}) {
        connect(bench, signal, this, [this] {
            m_matrixView = TableView;
            m_photoView = PictureView;
            showView();
        });
    }
    return row;
}

void MatrixTab::showFigure()
{
    const bool isPlot =
        MatrixFigure::formFor(m_bench.currentMatrix()->matrix) == MatrixFigure::Form::AsPlot;
    m_viewButtons->button(isPlot ? PlotView : PictureView)->click();
}

MatrixTab::View &MatrixTab::wantedView()
{
    const NamedMatrix *entry = m_bench.currentMatrix();
    return entry && ga_is_photo(entry->matrix.get()) ? m_photoView : m_matrixView;
}

// A figure holds its matrix, which an edit would then have to copy, so the table has none.
void MatrixTab::showView()
{
    const NamedMatrix *entry = m_bench.currentMatrix();
    const View view = wantedView();
    m_viewButtons->button(view)->setChecked(true);
    m_pagePicker->offer(m_model->matrix() ? m_model->matrix()->pages() : 1);
    m_pagePicker->setEnabled(true);
    m_model->setPage(m_pagePicker->page());
    m_views->setCurrentIndex(entry && entry->matrix.isEmpty() ? 2 : view == TableView ? 0 : 1);
    m_figurePage->present(view == TableView ? nullptr : entry, view == PlotView
                                                                   ? MatrixFigure::Form::AsPlot
                                                                   : MatrixFigure::Form::AsPicture);
}

void MatrixTab::showPage()
{
    if (m_sheet->isAncestorOf(window()->focusWidget()))
        m_sheet->setFocus(); // which enters what is being typed, on the page that it was meant for
    m_model->setPage(m_pagePicker->page());
    m_sheet->hideHint();
    m_sheet->widenColumns();
    m_cellBar->refresh();
    m_figures->recountSelection();
}

void MatrixTab::showCurrent()
{
    const QModelIndex entry = m_bench.matrixSelection().currentIndex();
    const bool hasCells = entry.isValid() && !m_bench.currentMatrix()->matrix.isEmpty();
    m_model->show(hasCells ? entry : QModelIndex());
    showView();
    m_sheet->fitColumns();
    m_sheet->scrollToTop();
    m_sheet->select({0, 0, 1, 1});
    setCurrentIndex(entry.isValid() ? 1 : 0);
    describe();
    m_figures->recount();
}

void MatrixTab::describe()
{
    const QModelIndex entry = m_bench.matrixSelection().currentIndex();
    m_name->setText(entry.data().toString());
    m_detail->setText(entry.data(DetailRole).toString());
    m_keep->setVisible(m_name->text() == "ans");
    m_cellBar->refresh();
}
