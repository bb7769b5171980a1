// Paints a picture of a single row or column as a line that keeps each pixel's extremes.
#pragma once

#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

#include <QPainter>
#include <QPalette>

void paintLinePlot(QPainter &painter, const Picture &picture, const Placement &placement,
                   const QColor &colour, const QPalette &palette);
// The numbers of the cells in view, in the part of the strip below the plot that `room` spans.
void paintIndexAxis(QPainter &painter, const Placement &placement, const QRectF &room,
                    const QPalette &palette);
