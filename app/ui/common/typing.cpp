#include "ui/common/typing.h"

#include <QAbstractItemView>

void commitTyping(const QWidget &window)
{
    QWidget *focused = window.focusWidget();
    for (auto *view : window.findChildren<QAbstractItemView *>()) {
        if (view->viewport()->isAncestorOf(focused)) {
            focused->clearFocus();
            view->setFocus();
        }
    }
}
