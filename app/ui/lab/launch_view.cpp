#include "ui/lab/launch_view.h"

#include "ui/common/text.h"

namespace
{

class Swatch : public QWidget
{
public:
    explicit Swatch(ga_place_kind kind) : m_kind(kind) { setFixedSize(22, 14); }

private:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        paintPlaces(painter, m_kind, rect(), palette());
    }

    ga_place_kind m_kind;
};

QWidget *legendEntry(ga_place_kind kind, const QString &name)
{
    auto *entry = new QWidget;
    entry->setObjectName(name);
    entry->setLayout(hbox({new Swatch(kind), {Label::make(name, Label::Faint)->scaled(0.92), 1}}));
    return entry;
}

QString indexText(const int32_t (&index)[2], bool isLinear)
{
    return QString("x %1").arg(index[0]) + (isLinear ? QString() : QString(", y %1").arg(index[1]));
}

} // namespace

LaunchView::LaunchView() : m_placeholder(placeholder({})), m_card(noteCard(m_sentence))
{
    m_placeholder->named("no launch");

    QBoxLayout *middle = hbox({makeReadout(), {m_canvas, 1}}, 14);
    addWidget(m_placeholder);
    addWidget(panel(vbox({makeHeading(), m_card, {middle, 1}, m_note}, 8)));
    setFocusProxy(m_canvas);
    connect(m_canvas, &LaunchCanvas::changed, this, &LaunchView::readOut);
}

QLayout *LaunchView::makeHeading()
{
    QPushButton *fit = makeButton(icon(Glyph::Fit), "Fit", "Show the whole launch (0)");
    QPushButton *edge = makeButton(icon(Glyph::Target), "Edge",
                                   "Zoom to the last cell that has a thread of its own (E)");
    connect(fit, &QPushButton::clicked, m_canvas, &LaunchCanvas::fit);
    connect(edge, &QPushButton::clicked, m_canvas, &LaunchCanvas::zoomToEdge);
    auto *heading = new QGridLayout;
    heading->setVerticalSpacing(0);
    heading->addWidget(m_title, 0, 0);
    heading->addWidget(fit, 0, 1);
    heading->addWidget(edge, 0, 2);
    heading->addWidget(m_summary, 1, 0, 1, 3);
    heading->setColumnStretch(0, 1);
    for (QPushButton *button : {fit, edge})
        button->setAutoDefault(false);
    return heading;
}

QWidget *LaunchView::makeReadout()
{
    auto *readout = new QWidget;
    readout->setFixedWidth(fontMetrics().horizontalAdvance("threadIdx    x 46340, y 46340"));
    auto *grid = makeGrid(readout, 10, 4);
    grid->setColumnStretch(1, 1);
    grid->addWidget(m_place, 0, 0, 1, 2);
    const std::array names{"blockIdx", "threadIdx", "Index", "Warp"};
    for (size_t i = 0; i < names.size(); i++) {
        const int row = grid->rowCount();
        m_values[i] = Label::make()->named(names[i])->elide();
        grid->addWidget(new Label(names[i], Label::Faint), row, 0);
        grid->addWidget(m_values[i], row, 1);
    }
    m_values[2]->setToolTip("row × cols + col, counting from 0 as a kernel does");
    grid->setRowMinimumHeight(grid->rowCount(), 6);
    for (const auto &[kind, name] : {std::pair{GA_PLACE_COVERED, "Cells with a thread"},
                                     {GA_PLACE_IDLE, "Idle threads"},
                                     {GA_PLACE_UNCOVERED, "Uncovered cells"},
                                     {GA_PLACE_LOOPED, "Cells of later passes"}}) {
        m_legend[kind] = legendEntry(kind, name);
        grid->addWidget(m_legend[kind], grid->rowCount(), 0, 1, 2);
    }
    grid->setRowStretch(grid->rowCount(), 1);
    return readout;
}

void LaunchView::setLaunch(const ga_launch_shape &shape, const QString &title)
{
    ga_launch_map map{};
    if (!ga_launch_map_make(&shape, &map)) {
        clear("There is no grid to draw.");
        return;
    }
    m_title->setText(title);
    setCurrentIndex(1);
    if (m_summary->text() == map.summary && m_sentence->text() == map.sentence)
        return;
    m_summary->setText(map.summary);
    m_sentence->setText(map.sentence);
    const bool hasGaps = map.cells_beyond > 0 && !shape.is_looping;
    m_card->setBadge(hasGaps ? Badge::caution : Badge::information);
    m_legend[GA_PLACE_IDLE]->setVisible(map.idle_threads > 0);
    m_legend[GA_PLACE_UNCOVERED]->setVisible(hasGaps);
    m_legend[GA_PLACE_LOOPED]->setVisible(map.cells_beyond > 0 && shape.is_looping);
    m_canvas->setLaunch(shape);
}

void LaunchView::clear(const QString &why)
{
    m_placeholder->setText(why);
    setCurrentWidget(m_placeholder);
}

void LaunchView::readOut()
{
    const LaunchPicture &picture = m_canvas->picture();
    if (picture.map.area_count == 0) // it is laid out before its first launch
        return;
    const bool isLinear = picture.map.shape.is_linear;
    const ga_place place = m_canvas->current();
    const bool hasThread = place.box_count > 0;
    m_place->setText(place.kind == GA_PLACE_IDLE
                         ? "Idle thread"
                         : QString("Cell (%1, %2)").arg(place.row + 1).arg(place.col + 1));
    m_values[0]->setText(hasThread ? indexText(place.block, isLinear) : "none");
    m_values[1]->setText(hasThread ? indexText(place.thread, isLinear) : "none");
    m_values[2]->setText(text::count(place.index));
    m_values[3]->setText(hasThread ? QString("%1, lane %2").arg(place.warp).arg(place.lane)
                                   : "none");

    const auto [wide, high] = picture.blocksInTile();
    const QString tile = isLinear ? text::count(wide) : text::size(wide, high);
    const QString key = picture.numbersThreads() ? "Numbers are threadIdx."
                        : wide * high == 1       ? "A patch is a block; numbers are blockIdx."
                                                 : "A patch is " + tile + " blocks.";
    const bool isStretched = picture.across.isStretched() || picture.down.isStretched();
    m_note->setText(key + (isStretched ? " Thin edges are widened." : ""));
}
