// The strip below a picture, which says what its colours stand for.
#pragma once

#include "ui/common/sides.h"
#include "ui/session/pictures.h"

#include <QPainter>
#include <QPalette>

#include <functional>

int colourScaleHeight(const QFontMetrics &metrics);
// Paints a swatch below `cells` for each kind of cell in `held` that is on no scale. Sets the
// strip's font and pen, and returns the room that is left for a bar.
QRectF paintLegend(QPainter &painter, const ga_summary &held, const QRectF &cells,
                   const QPalette &palette);
void paintColourScale(QPainter &painter, const Picture &picture, const QRectF &bar);
// The same for any scale. `labels` go at its start, its middle if there is room, and its end.
void paintScaleBar(QPainter &painter, const QRectF &bar,
                   const std::function<QRgb(double fraction)> &colourAt,
                   const std::array<QString, 3> &labels);

// Of its line: that of its side, or amber for the difference.
QColor subjectColour(ga_subject subject, const SideSeries &sides, const QPalette &palette);
