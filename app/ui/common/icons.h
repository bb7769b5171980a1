// Icons are drawn, not loaded, so they are sharp at any scale, take the palette's colours and need
// no image plug-in or icon theme.
#pragma once

#include "gpuarith.h"
#include "ui/common/theme.h"

#include <QIcon>

enum class Glyph {
    Open,
    Save,
    Paste,
    Plus,
    Run,
    Stop,
    Options,
    Close,
    Up,
    Down,
    Left,
    Right,
    Table,
    Drop,
    SideBySide,
    Split,
    Target,
    Fit,
    Clock,
    Tick,
    Exclamation,
    Question,
    Information
};

void paintGlyph(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &colour);
QIcon icon(Glyph glyph);

// A glyph on a coloured disc. The glyph alone tells the meaning, for those who miss the colour.
struct Badge {
    Glyph glyph;
    theme::Tone tone;

    static Badge of(ga_verdict verdict);
    static Badge ofUnjudged(bool isChecking);
    void paint(QPainter &painter, const QRectF &square, const QPalette &palette) const;
    QPixmap pixmap(int size, const QWidget &shownIn) const;
};
