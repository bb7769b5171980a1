#include "ui/compare/picture_row.h"

#include "ui/common/parts.h"
#include "ui/common/text.h"
#include "ui/compare/compare_controls.h"
#include "ui/compare/picture_table.h"
#include "ui/compare/picture_view.h"
#include "ui/session/pictures.h"

#include <QFileInfo>
#include <QStackedLayout>

// A title over a fainter line.
class Caption : public QWidget
{
public:
    explicit Caption(Qt::Alignment side = Qt::AlignLeft);
    explicit Caption(QWidget *title); // such as pickers, in place of a label

    void setTitle(const QString &text);
    void setSubtitle(const QString &text);

private:
    Label *m_title = nullptr;
    Label *m_subtitle;
};

// One of the Compare tab's columns: captions over a picture or a table.
class PicturePane : public QWidget
{
public:
    PicturePane(Viewport &viewport, std::initializer_list<Caption *> captions);

    PictureView &view() const { return *m_view; }
    PictureTable &table() const { return *m_table; }
    void setName(const QString &name);
    void showTable(bool table);

private:
    PictureView *m_view;
    PictureTable *m_table;
    QStackedLayout *m_views = new QStackedLayout;
};

Caption::Caption(QWidget *title) : m_subtitle(new Label({}, Label::Faint))
{
    title->setFixedHeight(QFontMetrics(theme::font(1.1, true)).height() + 6);
    m_subtitle->elide();
    setLayout(vbox({title, m_subtitle}, 0));
}

Caption::Caption(Qt::Alignment side) : Caption(new Label)
{
    m_title = static_cast<Label *>(layout()->itemAt(0)->widget());
    m_title->setFont(theme::font(1.1, true));
    m_title->elide();
    for (Label *label : {m_title, m_subtitle})
        label->setAlignment(side | Qt::AlignVCenter);
}

void Caption::setTitle(const QString &text)
{
    m_title->setText(text);
}

void Caption::setSubtitle(const QString &text)
{
    m_subtitle->setText(text);
}

PicturePane::PicturePane(Viewport &viewport, std::initializer_list<Caption *> captions)
    : m_view(new PictureView(viewport)), m_table(new PictureTable(viewport))
{
    m_views->addWidget(m_view);
    m_views->addWidget(m_table);
    auto *top = new QHBoxLayout;
    for (Caption *caption : captions)
        top->addWidget(caption, 1);

    setLayout(vbox({top, {m_views, 1}}, 5));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void PicturePane::setName(const QString &name)
{
    m_view->setAccessibleName(name + " as a picture");
    m_table->setAccessibleName(name + " as a table");
}

void PicturePane::showTable(bool table)
{
    m_views->setCurrentIndex(table ? 1 : 0);
}

namespace
{

QString distanceLine(const Picture &picture)
{
    if (!picture.heatMap)
        return {};
    const ga_summary &summary = picture.summary;
    const qint64 unbounded = summary.nans + summary.infinities;
    const qint64 differing = summary.finite - summary.zeros + unbounded;
    const QString noun = summary.unchecked > 0 ? "checked cell" : "cell";
    if (differing == 0)
        return "0 in every " + noun;
    const QString cells = "in " + text::count(differing, noun);
    if (unbounded > 0)
        return cells + "; NaN or infinite in " + text::count(unbounded);
    return cells + ", up to " + text::number(summary.max, 3) + namesOf(picture.measure).unit;
}

} // namespace

PictureRow::PictureRow(Viewport &viewport, QWidget *distanceTitle)
    : m_captions{new Caption, new Caption, new Caption(distanceTitle)},
      m_splitCaption(new Caption(Qt::AlignRight)),
      m_panes{new PicturePane(viewport, {m_captions[0], m_splitCaption}),
              new PicturePane(viewport, {m_captions[1]}),
              new PicturePane(viewport, {m_captions[2]})},
      m_layout(hbox({{m_panes[0], 1}, {m_panes[1], 1}, {m_panes[2], 1}}, 14))
{
    setLayout(m_layout);
    m_panes[1]->table().scrollWith(m_panes[0]->table());
    m_panes[2]->table().scrollWith(m_panes[0]->table());
    m_panes[2]->setName("Difference");
    m_splitCaption->hide();
}

const GridModel &PictureRow::tableModel() const
{
    return m_panes[0]->table().cells();
}

void PictureRow::name(const Run &run)
{
    const auto write = [](Caption *caption, const ga_run_record &record) {
        caption->setTitle(record.label);
        caption->setSubtitle(text::dotted({record.variant, record.device_name}));
    };
    for (size_t side = 0; side < 2; side++) {
        write(m_captions[side], run.side(side));
        m_panes[side]->setName(run.side(side).label);
    }
    write(m_splitCaption, run.side(1));
    for (PicturePane *pane : m_panes)
        pane->view().setSeries(seriesOf(run.sides()));
    if (!run.request.givenFile.isEmpty()) {
        for (Caption *caption : {m_captions[1], m_splitCaption})
            caption->setSubtitle(QFileInfo(run.request.givenFile).fileName());
    }
}

void PictureRow::present(const std::array<Picture, 3> &pictures)
{
    // The results' tables are the same under every look, and keep their place.
    const bool isSameRun = pictures[0].matrix.get() == m_pictures[0].matrix.get() &&
                           pictures[1].matrix.get() == m_pictures[1].matrix.get();
    for (size_t side = 0; side < 2 && !isSameRun; side++) {
        Picture cells; // without the heat map, which a later look lets go of
        cells.matrix = pictures[side].matrix;
        m_panes[side]->table().present(cells, pictures[1 - side].matrix);
    }
    m_panes[2]->table().present(pictures[2], {});
    m_captions[2]->setSubtitle(distanceLine(pictures[2]));
    m_pictures = pictures;
    showPictures();
}

void PictureRow::arrange(Arrangement arrangement)
{
    m_arrangement = arrangement;
    m_splitCaption->setVisible(arrangement == Arrangement::Split);
    m_panes[1]->setVisible(arrangement != Arrangement::Split);
    for (PicturePane *pane : m_panes)
        pane->showTable(arrangement == Arrangement::Tables);
    showPictures();
    m_layout->activate();
    PictureTable &leader = m_panes[0]->table();
    leader.scrollTo(leader.currentIndex(), QAbstractItemView::PositionAtCenter);
}

void PictureRow::showPictures()
{
    constexpr int usualColumns = 3;
    const bool isTable = m_arrangement == Arrangement::Tables;
    m_panes[2]->setMinimumWidth(isTable ? m_captions[2]->sizeHint().width() + 24 : 0);
    for (size_t i = 0; i < m_panes.size(); i++) {
        const bool isSplit = i == 0 && m_arrangement == Arrangement::Split;
        m_panes[i]->view().setPictures(m_pictures[i], isSplit ? m_pictures[1] : Picture());
        // Tables share the width so that each shows about as many columns.
        m_layout->setStretchFactor(m_panes[i],
                                   isTable ? m_panes[i]->table().widthForColumns(usualColumns) : 1);
    }
}
