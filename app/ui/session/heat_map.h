// Paints a picture's cells in colours, with their digits where there is room.
#pragma once

#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

#include <QPainter>

// `image` keeps the colours from one call to the next. Clear it when the placement changes.
void paintHeatMap(QPainter &painter, const Picture &picture, const Placement &placement,
                  QImage &image);

// As many of a cell's digits as fit, or nothing if that is fewer than two.
QString fittingText(const Picture &picture, Cell cell, int characters);
