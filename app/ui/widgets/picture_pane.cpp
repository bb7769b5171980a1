#include "ui/widgets/picture_pane.h"

#include "ui/widgets/grid_view.h"
#include "ui/widgets/heat_map_view.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>
#include <QScrollBar>

PicturePane::PicturePane(Viewport &viewport)
    : m_viewport(viewport), m_title(new Label), m_subtitle(new Label({}, Label::Faint)),
      m_map(new HeatMapView(viewport)), m_model(new PictureModel), m_table(new GridView(m_model)),
      m_views(new QStackedLayout)
{
    m_title->setFont(theme::font(1.1, true));
    m_title->elide();
    m_subtitle->elide();
    m_views->addWidget(m_map);
    m_views->addWidget(m_table);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(m_title);
    layout->addWidget(m_subtitle);
    layout->addSpacing(4);
    layout->addLayout(m_views, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);

    connect(&viewport, &Viewport::selectionChanged, this, &PicturePane::followSelection);
    connect(m_table, &GridView::cellChosen, &viewport, &Viewport::select);
}

void PicturePane::present(const QString &title, const QString &subtitle, const Picture &picture,
                          const Picture &difference)
{
    m_title->setText(title);
    m_subtitle->setText(subtitle);
    m_map->setAccessibleName(title + " as a heat map");
    m_map->setPicture(picture);
    m_table->setAccessibleName(title + " as a table");
    m_model->show(picture, difference);
    if (!m_leader)
        m_table->fitColumns();
    else // tables scroll by whole columns, so only equal ones stay in step
        m_table->horizontalHeader()->setDefaultSectionSize(
            m_leader->horizontalHeader()->defaultSectionSize());
}

void PicturePane::showTable(bool table)
{
    m_views->setCurrentIndex(table ? 1 : 0);
    m_table->scrollTo(m_table->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void PicturePane::scrollWith(const PicturePane &other)
{
    const auto link = [](QScrollBar *one, QScrollBar *another) {
        connect(one, &QScrollBar::valueChanged, another, &QScrollBar::setValue);
        connect(another, &QScrollBar::valueChanged, one, &QScrollBar::setValue);
    };
    link(m_table->horizontalScrollBar(), other.m_table->horizontalScrollBar());
    link(m_table->verticalScrollBar(), other.m_table->verticalScrollBar());
    m_leader = other.m_table;
}

void PicturePane::followSelection()
{
    const QSignalBlocker blocker(m_table);
    m_table->goTo(m_viewport.selected());
}
