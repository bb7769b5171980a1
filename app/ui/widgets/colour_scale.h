// The strip below a picture, which says what its colours stand for.
#pragma once

#include "ui/model/pictures.h"
#include "ui/widgets/sides.h"

#include <QPainter>
#include <QPalette>

int colourScaleHeight(const QFontMetrics &metrics);
// Paints a swatch below `cells` for each kind of cell in `held` that is on no scale. Sets the
// strip's font and pen, and returns the room that is left for a bar.
QRectF paintLegend(QPainter &painter, const ga_summary &held, const QRectF &cells,
                   const QPalette &palette);
void paintColourScale(QPainter &painter, const Picture &picture, const QRectF &bar);

// Of its line: that of its side, or amber for the difference.
QColor subjectColour(ga_subject subject, const SideSeries &sides, const QPalette &palette);
