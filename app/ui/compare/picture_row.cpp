#include "ui/compare/picture_row.h"

#include "ui/common/parts.h"
#include "ui/common/text.h"
#include "ui/compare/compare_controls.h"
#include "ui/compare/picture_table.h"
#include "ui/session/picture_headings.h"
#include "ui/session/picture_view.h"
#include "ui/session/pictures.h"

#include <QFileInfo>
#include <QStackedLayout>

// A title over a fainter line.
struct Caption : QWidget {
    // `heading` may be pickers, in place of a label.
    explicit Caption(QWidget *heading)
    {
        heading->setFixedHeight(QFontMetrics(theme::font(1.1, true)).height() + 6);
        setLayout(vbox({heading, subtitle}, 0));
    }

    explicit Caption(Qt::Alignment side = Qt::AlignLeft)
        : Caption(Label::make()->bold(1.1)->elide())
    {
        title = static_cast<Label *>(layout()->itemAt(0)->widget());
        for (Label *label : {title, subtitle})
            label->setAlignment(side | Qt::AlignVCenter);
    }

    Label *title = nullptr;
    Label *const subtitle = Label::make({}, Label::Faint)->elide();
};

// One of the Compare tab's columns: captions over a picture or a table.
struct PicturePane : QWidget {
    PicturePane(Viewport &viewport, BoxItems captions)
        : view(new PictureView(viewport)), table(new PictureTable(viewport)),
          headings(new PictureHeadings(Qt::Horizontal, viewport, *view))
    {
        pages->addWidget(view);
        pages->addWidget(table);
        setLayout(vbox({hbox(captions), headings, {pages, 1}}, 5));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    }

    void setName(const QString &name) const
    {
        view->setAccessibleName(name + " as a picture");
        table->setAccessibleName(name + " as a table");
    }

    PictureView *const view;
    PictureTable *const table;
    PictureHeadings *const headings;
    QStackedLayout *const pages = new QStackedLayout;
};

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
      m_panes{new PicturePane(viewport, {{m_captions[0], 1}, {m_splitCaption, 1}}),
              new PicturePane(viewport, {{m_captions[1], 1}}),
              new PicturePane(viewport, {{m_captions[2], 1}})},
      m_rowHeadings(new PictureHeadings(Qt::Vertical, viewport, *m_panes[0]->view)),
      m_layout(hbox({{m_panes[0], 1}, {m_panes[1], 1}, {m_panes[2], 1}}, 14))
{
    setLayout(hbox({m_rowHeadings, {m_layout, 1}}, 0));
    m_panes[1]->table->scrollWith(*m_panes[0]->table);
    m_panes[2]->table->scrollWith(*m_panes[0]->table);
    m_panes[2]->setName("Difference");
    m_splitCaption->hide();
}

const GridModel &PictureRow::tableModel() const
{
    return m_panes[0]->table->cells();
}

void PictureRow::name(const Run &run)
{
    const auto write = [](Caption *caption, const ga_run_record &record) {
        caption->title->setText(record.label);
        caption->subtitle->setText(text::dotted({record.variant, record.device_name}));
    };
    for (size_t side = 0; side < 2; side++) {
        write(m_captions[side], run.side(side));
        m_panes[side]->setName(run.side(side).label);
    }
    write(m_splitCaption, run.side(1));
    m_hasPages = run.shape.pages > 1;
    for (PicturePane *pane : m_panes)
        pane->view->setSeries(seriesOf(run.sides()));
    if (!run.request.givenFile.isEmpty()) {
        for (Caption *caption : {m_captions[1], m_splitCaption})
            caption->subtitle->setText(QFileInfo(run.request.givenFile).fileName());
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
        m_panes[side]->table->present(cells, pictures[1 - side].matrix);
    }
    m_panes[2]->table->present(pictures[2], {});
    const QString distance = distanceLine(pictures[2]);
    m_captions[2]->subtitle->setText(m_hasPages && !distance.isEmpty() ? "This page: " + distance
                                                                       : distance);
    m_pictures = pictures;
    showPictures();
}

void PictureRow::showAsPhotos(const std::array<Picture, 2> &photos)
{
    m_photos = photos;
    showPictures();
}

void PictureRow::arrange(Arrangement arrangement)
{
    m_arrangement = arrangement;
    m_splitCaption->setVisible(arrangement == Arrangement::Split);
    m_panes[1]->setVisible(arrangement != Arrangement::Split);
    for (PicturePane *pane : m_panes)
        pane->pages->setCurrentIndex(arrangement == Arrangement::Tables ? 1 : 0);
    showPictures();
    m_layout->activate();
    PictureTable &leader = *m_panes[0]->table;
    leader.scrollTo(leader.currentIndex(), QAbstractItemView::PositionAtCenter);
}

void PictureRow::showPictures()
{
    constexpr int usualColumns = 3;
    const Matrix labelled = m_arrangement == Arrangement::Tables ? Matrix() : m_pictures[0].matrix;
    m_rowHeadings->present(labelled);
    for (PicturePane *pane : m_panes)
        pane->headings->present(labelled);
    const bool isTable = m_arrangement == Arrangement::Tables;
    m_panes[2]->setMinimumWidth(isTable ? m_captions[2]->sizeHint().width() + 24 : 0);
    const std::array shown =
        m_photos[0].matrix ? std::array{m_photos[0], m_photos[1], m_pictures[2]} : m_pictures;
    for (size_t i = 0; i < m_panes.size(); i++) {
        const bool isSplit = i == 0 && m_arrangement == Arrangement::Split;
        m_panes[i]->view->setPictures(shown[i], isSplit ? shown[1] : Picture());
        // Tables share the width so that each shows about as many columns.
        m_layout->setStretchFactor(m_panes[i],
                                   isTable ? m_panes[i]->table->widthForColumns(usualColumns) : 1);
    }
}
