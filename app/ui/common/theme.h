// Colours and fonts. All are derived from the palette in use, so they suit a light or a dark one.
#pragma once

#include <QFont>
#include <QPainter>
#include <QPalette>

namespace theme
{

enum class Appearance { Light, Dark };
enum class Tone { Good, Doubtful, Bad, Neutral };

void install();                            // once, after the QApplication is made
void setAppearance(Appearance appearance); // instead of following the desktop

bool isDark(const QPalette &palette);
QColor blend(const QColor &from, const QColor &to, double share);
QColor translucent(QColor colour, int alpha);
QColor faintText(const QPalette &palette);
QColor inkOn(const QColor &fill); // black or white, whichever has more contrast
QColor line(const QPalette &palette);
QColor colour(Tone tone, const QPalette &palette);
QColor accent(const QPalette &palette);            // the neutral tone
QColor series(int index, const QPalette &palette); // for charts; they repeat after seven

// A rounded rectangle whose edge of one pixel lies inside `rect`.
void paintBox(QPainter &painter, const QRectF &rect, const QBrush &fill, const QColor &edge,
              double radius);

void fillRounded(QPainter &painter, const QRectF &rect, const QBrush &fill, double radius);

QFont font(double scale, bool bold = false); // of the application's font
QFont fixedFont(double scale = 1);

} // namespace theme
