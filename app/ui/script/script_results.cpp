#include "ui/script/script_results.h"

#include "ui/common/page_picker.h"
#include "ui/common/text.h"
#include "ui/session/matrix_figure.h"

#include <QPlainTextEdit>

namespace
{

constexpr int badgeSize = 16;
constexpr int mostPrintedRows = 6; // while a figure needs the room

class BadgeMark : public QWidget
{
public:
    explicit BadgeMark(Badge badge) : m_badge(badge) { setFixedSize(badgeSize, badgeSize); }

private:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        m_badge.paint(painter, rect(), palette());
    }

    Badge m_badge;
};

QWidget *outputRow(const ga_output_verdict &output)
{
    auto *name = new Label(output.name);
    name->setFont(theme::fixedFont(1.05));
    const QString digits =
        output.digits > 0 ? text::count(output.digits, "digit") + " checked" : "";
    Label *verdict =
        Label::make(text::dotted({ga_verdict_name(output.verdict), digits}), Label::Faint)
            ->named(QString("verdict of ") + output.name)
            ->elide();
    QWidget *row = panel(hbox({new BadgeMark(Badge::of(output.verdict)), name, {verdict, 1}}, 8));
    row->setToolTip(text::toolTip(output.sentence));
    verdict->setToolTip(row->toolTip());
    return row;
}

MatrixFigure::View viewOf(const Matrix &matrix, qint64 page)
{
    return {MatrixFigure::formFor(matrix), page, ga_looks_like_photo(matrix.get())};
}

} // namespace

ScriptResults::ScriptResults(Engine &painter)
    : m_figure(described(new MatrixFigure(painter), "Script's figure")),
      m_pagePicker(new PagePicker("Figure's page")),
      m_printed(described(new QPlainTextEdit, "Printed text"))
{
    m_lossesCard->setBadge(Badge::waiting);
    m_choice->setDrawBase(false);
    m_choice->setExpanding(false);
    m_choice->setFont(theme::fixedFont());
    m_figure->makeCompact();
    m_printed->setReadOnly(true);
    m_printed->setLineWrapMode(QPlainTextEdit::NoWrap); // columns of numbers must line up
    m_printed->setFont(theme::fixedFont(0.95));
    QPushButton *enlarge = makeButton(icon(Glyph::Fit), {}, "Show it in the Matrix tab");
    enlarge->setAccessibleName("Enlarge");
    m_figurePart = panel(vbox(
        {hbox({{m_choice, 1}, enlarge}, 6), {m_pagePicker, 0, Qt::AlignHCenter}, {m_figure, 1}},
        6));
    setLayout(vbox({m_outputs,
                    m_lossesCard,
                    {m_figurePart, 100},
                    m_printedCaption,
                    {m_printed, 100},
                    spring(1)},
                   8));

    connect(m_choice, &QTabBar::currentChanged, this, &ScriptResults::showVariable);
    connect(m_pagePicker, &PagePicker::turned, this, &ScriptResults::showFigure);
    connect(enlarge, &QPushButton::clicked, this,
            [this] { emit variableChosen(m_choice->tabText(m_choice->currentIndex())); });
}

void ScriptResults::present(const Run *run)
{
    deleteWidgets(m_outputs);
    m_plotted.clear();
    if (run) {
        listOutputs(*run);
        offerFigures(*run);
        showPrinted(run->side(run->keptSide()).printed);
    }
    showVariable();
}

void ScriptResults::listOutputs(const Run &run)
{
    const ga_comparison &comparison = *run.comparison;
    for (size_t i = 0; i < comparison.output_count; i++)
        m_outputs->addWidget(outputRow(comparison.outputs[i]));
    m_losses->setText(comparison.losses);
    m_lossesCard->setVisible(comparison.losses[0] != '\0');
}

// What the script would have plotted, and its outputs.
void ScriptResults::offerFigures(const Run &run)
{
    const ga_run_record &record = *run.whole()->runs[run.keptSide()];
    for (const bool arePlotted : {true, false}) {
        for (size_t i = 0; i < record.variable_count; i++) {
            const ga_run_variable &variable = record.variables[i];
            const Matrix matrix(variable.matrix);
            if (variable.is_plotted == arePlotted && (arePlotted || variable.is_output) && matrix &&
                matrix.rows() * matrix.cols() > 1)
                m_plotted.push_back({variable.name, matrix, {}});
        }
    }
    const QString chosen = m_choice->tabText(m_choice->currentIndex());
    const QSignalBlocker blocker(m_choice);
    while (m_choice->count() > 0)
        m_choice->removeTab(0);
    for (const NamedMatrix &variable : m_plotted) {
        if (const int tab = m_choice->addTab(variable.name); variable.name == chosen)
            m_choice->setCurrentIndex(tab);
    }
    m_choice->updateGeometry(); // which a hidden bar omits
    m_figurePart->setVisible(!m_plotted.empty());
}

void ScriptResults::showVariable()
{
    const Matrix matrix = m_plotted.empty() ? Matrix() : m_plotted[m_choice->currentIndex()].matrix;
    m_pagePicker->offer(matrix && !viewOf(matrix, 0).showsAllPages(matrix) ? matrix.pages() : 1);
    showFigure();
}

void ScriptResults::showFigure()
{
    if (m_plotted.empty()) {
        m_figure->present({}, {}, {});
        return;
    }
    const NamedMatrix &variable = m_plotted[m_choice->currentIndex()];
    m_figure->present(variable.name, variable.matrix,
                      viewOf(variable.matrix, m_pagePicker->page()));
}

void ScriptResults::showPrinted(const QString &printed)
{
    m_printed->setPlainText(printed.endsWith('\n') ? printed.chopped(1) : printed);
    m_printedCaption->setVisible(!printed.isEmpty());
    m_printed->setVisible(!printed.isEmpty());
    const int rows = std::min(m_printed->blockCount() + 1, mostPrintedRows);
    const int height = rows * m_printed->fontMetrics().lineSpacing() + 12;
    m_printed->setMinimumHeight(height);
    m_printed->setMaximumHeight(m_plotted.empty() ? QWIDGETSIZE_MAX : height);
}
