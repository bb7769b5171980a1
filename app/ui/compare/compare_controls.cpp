#include "ui/compare/compare_controls.h"

#include <QAbstractItemView>
#include <QShortcut>

#include <algorithm>

namespace
{

// Part of a caption: as wide as its choice, and without a frame.
class CaptionPicker : public QComboBox
{
public:
    CaptionPicker(const QString &name, const QStringList &choices)
    {
        setAccessibleName(name);
        setFrame(false);
        setFocusPolicy(Qt::TabFocus);
        addItems(choices);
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

// Each picker lists its choices in the order of the library's enum.
LookPickers::LookPickers()
    : part(new QComboBox),
      log(makeButton({}, "Log scale", "Show magnitudes on a logarithmic scale")),
      distanceTitle(new QWidget), m_distance(new CaptionPicker("Distance", {"Difference", "", ""})),
      m_measure(
          new CaptionPicker("Measure", {"absolute", "relative", "in ulp", "share of allowed"}))
{
    part->setAccessibleName("Part");
    part->setToolTip("What the pictures show of a complex cell");
    part->addItems({"Magnitude", "Phase", "Real part", "Imaginary"});
    log->setCheckable(true);
    m_distance->setFont(theme::font(1.1, true));
    m_distance->setToolTip("One result against the other, or either against the reference");
    m_measure->setToolTip("How this picture and the histogram measure a distance");
    auto *row = new QHBoxLayout(distanceTitle);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_distance);
    row->addStretch();
    row->addWidget(m_measure);

    for (QComboBox *picker : {part, m_distance, m_measure})
        connect(picker, qOverload<int>(&QComboBox::currentIndexChanged), this,
                &LookPickers::changed);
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
    return {static_cast<ga_part>(part->currentIndex()), log->isChecked(),
            static_cast<ga_subject>(GA_DIFFERENCE + m_distance->currentIndex()),
            static_cast<ga_measure>(m_measure->currentIndex())};
}

WorstCellStepper::WorstCellStepper(Viewport &viewport)
    : m_viewport(viewport),
      m_previous(makeButton(icon(Glyph::Left), {}, "Previous worst cell (Shift+F8)")),
      m_label(new Label), m_next(makeButton(icon(Glyph::Right), {}, "Next worst cell (F8)"))
{
    QPushButton *worst = makeButton(icon(Glyph::Target), "Worst cell",
                                    "Go to the cell that uses most of its allowance for rounding");
    m_previous->setAccessibleName("Previous worst cell");
    m_next->setAccessibleName("Next worst cell");
    m_label->setObjectName("Rank");
    m_label->setAlignment(Qt::AlignCenter);
    m_label->setFixedWidth(fontMetrics().horizontalAdvance("100 of 100"));
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QWidget *part : std::initializer_list<QWidget *>{worst, m_previous, m_label, m_next})
        row->addWidget(part);

    const auto bind = [this](QPushButton *button, const QKeySequence &keys, int step) {
        const auto go = [this, step] { goTo(m_rank + step); };
        connect(button, &QPushButton::clicked, this, go);
        connect(new QShortcut(keys, this), &QShortcut::activated, this, go);
    };
    bind(m_previous, {"Shift+F8"}, -1);
    bind(m_next, {"F8"}, 1);
    connect(worst, &QPushButton::clicked, this, [this] { goTo(0); });
    connect(&viewport, &Viewport::selectionChanged, this, &WorstCellStepper::showRank);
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
    m_viewport.select(m_worst[std::clamp(rank, 0, static_cast<int>(m_worst.size()) - 1)]);
    m_viewport.zoomToSelected();
}

void WorstCellStepper::showRank()
{
    const auto found = std::find(m_worst.begin(), m_worst.end(), m_viewport.selected());
    const bool isListed = found != m_worst.end();
    if (isListed)
        m_rank = static_cast<int>(found - m_worst.begin());
    const QString rank = isListed ? QString::number(m_rank + 1) : "–";
    m_label->setText(m_worst.empty() ? "none" : rank + " of " + QString::number(m_worst.size()));
}
