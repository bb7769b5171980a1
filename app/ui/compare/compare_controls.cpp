#include "ui/compare/compare_controls.h"

#include "ui/common/pickers.h"

#include <QAbstractItemView>
#include <QShortcut>

#include <algorithm>

namespace
{

// Part of a caption: as wide as its choice, and without a frame.
class CaptionPicker : public QComboBox
{
public:
    explicit CaptionPicker(const QString &name)
    {
        setAccessibleName(name);
        setFrame(false);
        setFocusPolicy(Qt::TabFocus);
        connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
    }

    QSize sizeHint() const override
    {
        constexpr int arrowRoom = 28;
        return fontMetrics().size(0, currentText()) + QSize(arrowRoom, 6);
    }
    QSize minimumSizeHint() const override { return {60, sizeHint().height()}; }

    void showPopup() override
    {
        view()->setMinimumWidth(view()->sizeHintForColumn(0));
        QComboBox::showPopup();
    }
};

} // namespace

MeasureNames namesOf(ga_measure measure)
{
    switch (measure) {
    case GA_MEASURE_ABSOLUTE:
        break;
    case GA_MEASURE_RELATIVE:
        return {"relative", "Relative errors", " of the value"};
    case GA_MEASURE_ULP:
        return {"in ulp", "Errors in ulp", " ulp"};
    case GA_MEASURE_SHARE:
        return {"share of allowed", "Errors ÷ allowed", " of the allowed"};
    }
    return {"absolute", "Errors", ""};
}

LookPickers::LookPickers()
    : part(makePartPicker()),
      log(makeButton({}, "Log scale", "Show magnitudes on a logarithmic scale")),
      distanceTitle(new QWidget), m_distance(new CaptionPicker("Distance")),
      m_measure(new CaptionPicker("Measure"))
{
    for (const ga_subject subject : {GA_DIFFERENCE, GA_FIRST_ERROR, GA_SECOND_ERROR})
        m_distance->addItem(subject == GA_DIFFERENCE ? "Difference" : "", int{subject});
    for (const ga_measure measure :
         {GA_MEASURE_ABSOLUTE, GA_MEASURE_RELATIVE, GA_MEASURE_ULP, GA_MEASURE_SHARE})
        m_measure->addItem(namesOf(measure).choice, int{measure});
    log->setCheckable(true);
    m_distance->setFont(theme::font(1.1, true));
    m_distance->setToolTip("One result against the other, or either against the reference");
    m_measure->setToolTip("How this picture and the histogram measure a distance");
    distanceTitle->setLayout(hbox({m_distance, spring(), m_measure}, 0));

    for (QComboBox *picker : {part, m_distance, m_measure})
        connect(picker, indexChanged, this, &LookPickers::changed);
    connect(log, &QPushButton::toggled, this, &LookPickers::changed);
}

void LookPickers::name(const Run &run)
{
    for (int side = 0; side < 2; side++)
        m_distance->setItemText(1 + side, QString(run.side(side).label) + " vs reference");
    m_distance->updateGeometry();
}

Look LookPickers::look() const
{
    return {static_cast<ga_part>(part->currentData().toInt()), log->isChecked(),
            static_cast<ga_subject>(m_distance->currentData().toInt()),
            static_cast<ga_measure>(m_measure->currentData().toInt())};
}

void CellCursor::select(Cell cell) const
{
    pagePicker.turnTo(cell.row / pageRows);
    viewport.select({cell.row % pageRows, cell.col});
}

WorstCellStepper::WorstCellStepper(const CellCursor &cursor)
    : m_cursor(cursor),
      m_previous(makeButton(icon(Glyph::Left), {}, "Previous worst cell (Shift+F8)")),
      m_next(makeButton(icon(Glyph::Right), {}, "Next worst cell (F8)"))
{
    QPushButton *worst = makeButton(icon(Glyph::Target), "Worst cell",
                                    "Go to the cell that uses most of its allowance for rounding");
    m_previous->setAccessibleName("Previous worst cell");
    m_next->setAccessibleName("Next worst cell");
    m_label->setAlignment(Qt::AlignCenter);
    m_label->setFixedWidth(fontMetrics().horizontalAdvance("100 of 100"));
    setLayout(hbox({worst, m_previous, m_label, m_next}, 4));

    const auto bind = [this](QPushButton *button, const QKeySequence &keys, int step) {
        const auto go = [this, step] { goTo(m_rank + step); };
        connect(button, &QPushButton::clicked, this, go);
        connect(new QShortcut(keys, this), &QShortcut::activated, this, go);
    };
    bind(m_previous, {"Shift+F8"}, -1);
    bind(m_next, {"F8"}, 1);
    connect(worst, &QPushButton::clicked, this, [this] { goTo(0); });
    connect(&cursor.viewport, &Viewport::selectionChanged, this, &WorstCellStepper::showRank);
    connect(&cursor.pagePicker, &PagePicker::turned, this, &WorstCellStepper::showRank);
}

void WorstCellStepper::setCells(const std::vector<Cell> &worst)
{
    m_worst = worst;
    m_rank = 0;
    setEnabled(!worst.empty());
    showRank();
}

void WorstCellStepper::goTo(int rank)
{
    m_cursor.select(m_worst[std::clamp(rank, 0, static_cast<int>(m_worst.size()) - 1)]);
    m_cursor.viewport.zoomToSelected();
}

void WorstCellStepper::showRank()
{
    const auto found =
        std::find(m_worst.begin(), m_worst.end(), m_cursor.inMatrix(m_cursor.viewport.selected()));
    const bool isListed = found != m_worst.end();
    if (isListed)
        m_rank = static_cast<int>(found - m_worst.begin());
    const QString rank = isListed ? QString::number(m_rank + 1) : "–";
    m_label->setText(m_worst.empty() ? "none" : rank + " of " + QString::number(m_worst.size()));
}
