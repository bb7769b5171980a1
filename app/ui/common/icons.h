// The drawings in resources/icons. They are rendered at the size and in the colour that is asked
// for, so they are sharp at any scale, follow the palette and need no image plug-in or icon theme.
#pragma once

#include "gpuarith.h"
#include "ui/common/theme.h"

#include <QIcon>

struct Glyph {
    const char *file;

    static const Glyph Open, Save, Paste, Plus, Run, Stop, Options, Close, Up, Down, Left, Right,
        Table, Drop, SideBySide, Split, Target, Fit, Clock, Tick, Exclamation, Question,
        Information, Picture, Plot, Lines;
};

inline constexpr Glyph Glyph::Open{"open"}, Glyph::Save{"save"}, Glyph::Paste{"paste"},
    Glyph::Plus{"plus"}, Glyph::Run{"run"}, Glyph::Stop{"stop"}, Glyph::Options{"options"},
    Glyph::Close{"close"}, Glyph::Up{"up"}, Glyph::Down{"down"}, Glyph::Left{"left"},
    Glyph::Right{"right"}, Glyph::Table{"table"}, Glyph::Drop{"drop"},
    Glyph::SideBySide{"side-by-side"}, Glyph::Split{"split"}, Glyph::Target{"target"},
    Glyph::Fit{"fit"}, Glyph::Clock{"clock"}, Glyph::Tick{"tick"},
    Glyph::Exclamation{"exclamation"}, Glyph::Question{"question"},
    Glyph::Information{"information"}, Glyph::Picture{"picture"}, Glyph::Plot{"plot"},
    Glyph::Lines{"lines"};

void paintGlyph(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &colour);
QIcon icon(Glyph glyph);

// A glyph on a coloured disc. The glyph alone tells the meaning, for those who miss the colour.
struct Badge {
    Glyph glyph;
    theme::Tone tone;

    static const Badge information, caution, failure, waiting;
    static Badge of(ga_verdict verdict);
    static Badge ofUnjudged(bool isChecking);
    void paint(QPainter &painter, const QRectF &square, const QPalette &palette) const;
    QPixmap pixmap(int size, const QWidget &shownIn) const;
};

inline constexpr Badge Badge::information{Glyph::Information, theme::Tone::Neutral},
    Badge::caution{Glyph::Exclamation, theme::Tone::Doubtful},
    Badge::failure{Glyph::Exclamation, theme::Tone::Bad},
    Badge::waiting{Glyph::Clock, theme::Tone::Neutral};
