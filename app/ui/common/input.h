// What keys and the wheel mean, the same in every view.
#pragma once

#include <QWidget>
#include <QtEvents>

#include <optional>

std::optional<QPoint> arrowOf(const QKeyEvent &event); // one step to the right and downwards
bool isEnter(int key);
// The factor by which to zoom, if the event asks for that.
std::optional<double> zoomOf(const QKeyEvent &event);
double zoomOf(const QWheelEvent &event);

// An action should see what is being typed into a cell, and editors commit on losing the focus.
void commitTyping(const QWidget &window);
