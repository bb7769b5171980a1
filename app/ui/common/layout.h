// Rows and columns of widgets, written as the list of what they hold.
#pragma once

#include <QBoxLayout>
#include <QScrollArea>

#include <functional>

// A widget, a layout or empty space. In a list, {widget, 1} is one with a stretch factor.
struct BoxItem {
    BoxItem(QWidget *widget, int stretch = 0, Qt::Alignment alignment = {});
    BoxItem(QLayout *layout, int stretch = 0);
    explicit BoxItem(std::function<void(QBoxLayout &)> add) : addTo(std::move(add)) {}

    std::function<void(QBoxLayout &)> addTo;
};
using BoxItems = std::initializer_list<BoxItem>;

BoxItem space(int pixels);
BoxItem spring(int stretch = 0);

constexpr int usualSpacing = -1; // that of the enclosing layout, or else the style's
constexpr QMargins styleMargins(-1, -1, -1, -1);
constexpr QMargins pageMargins(16, 14, 16, 12);

QBoxLayout *hbox(BoxItems items, int spacing = usualSpacing, QMargins margins = {});
QBoxLayout *vbox(BoxItems items, int spacing = usualSpacing, QMargins margins = {});
// `owner` may be null.
QGridLayout *makeGrid(QWidget *owner, int columnGap, int rowGap, QMargins margins = {});
QWidget *panel(QLayout *layout); // a plain widget that holds it
// Lets `content` scroll in a window that is too small for it.
QScrollArea *scrolling(QWidget *content);
void deleteWidgets(QLayout *layout);
