#include "ui/common/input.h"

#include <QAbstractItemView>

#include <cmath>

constexpr double zoomStep = 1.4;

std::optional<QPoint> arrowOf(const QKeyEvent &event)
{
    const int key = event.key();
    const QPoint step((key == Qt::Key_Right) - (key == Qt::Key_Left),
                      (key == Qt::Key_Down) - (key == Qt::Key_Up));
    return step.isNull() ? std::nullopt : std::optional(step);
}

bool isEnter(int key)
{
    return key == Qt::Key_Return || key == Qt::Key_Enter;
}

std::optional<double> zoomOf(const QKeyEvent &event)
{
    if (event.key() == Qt::Key_Plus || event.key() == Qt::Key_Equal)
        return zoomStep;
    return event.key() == Qt::Key_Minus ? std::optional(1 / zoomStep) : std::nullopt;
}

double zoomOf(const QWheelEvent &event)
{
    return std::pow(zoomStep, event.angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep});
}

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
