// The legend of a heat map: its colours, the values they stand for, and NaN and infinity if any.
#pragma once

#include "ui/model/run.h"

#include <QPainter>
#include <QPalette>

int colourScaleHeight(const QFontMetrics &metrics);
// Paints below `cells`.
void paintColourScale(QPainter &painter, const Picture &picture, const QRectF &cells,
                      const QPalette &palette);
