#include "ui/common/layout.h"

namespace
{

QBoxLayout *fill(QBoxLayout *box, BoxItems items, int spacing, QMargins margins)
{
    box->setSpacing(spacing);
    box->setContentsMargins(margins);
    for (const BoxItem &item : items)
        item.addTo(*box);
    return box;
}

} // namespace

BoxItem::BoxItem(QWidget *widget, int stretch, Qt::Alignment alignment)
    : addTo([=](QBoxLayout &box) { box.addWidget(widget, stretch, alignment); })
{
}

BoxItem::BoxItem(QLayout *layout, int stretch)
    : addTo([=](QBoxLayout &box) { box.addLayout(layout, stretch); })
{
}

BoxItem space(int pixels)
{
    return BoxItem([=](QBoxLayout &box) { box.addSpacing(pixels); });
}

BoxItem spring(int stretch)
{
    return BoxItem([=](QBoxLayout &box) { box.addStretch(stretch); });
}

QBoxLayout *hbox(BoxItems items, int spacing, QMargins margins)
{
    return fill(new QHBoxLayout, items, spacing, margins);
}

QBoxLayout *vbox(BoxItems items, int spacing, QMargins margins)
{
    return fill(new QVBoxLayout, items, spacing, margins);
}

QGridLayout *makeGrid(QWidget *owner, int columnGap, int rowGap, QMargins margins)
{
    auto *grid = new QGridLayout(owner);
    grid->setHorizontalSpacing(columnGap);
    grid->setVerticalSpacing(rowGap);
    grid->setContentsMargins(margins);
    return grid;
}

QWidget *panel(QLayout *layout)
{
    auto *widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QScrollArea *scrolling(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->viewport()->setBackgroundRole(QPalette::Base);
    return area;
}

void deleteWidgets(QLayout *layout)
{
    while (QLayoutItem *item = layout->takeAt(0)) {
        delete item->widget();
        delete item;
    }
}
