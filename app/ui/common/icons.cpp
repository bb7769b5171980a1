#include "ui/common/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QWidget>

namespace
{

constexpr double gridSize = 16; // glyphs are designed on a square of this side

using Stroke = std::initializer_list<QPointF>;

QPainterPath strokes(std::initializer_list<Stroke> all)
{
    QPainterPath path;
    for (const Stroke &stroke : all)
        path.addPolygon(QVector<QPointF>(stroke));
    return path;
}

QPainterPath withBox(QPainterPath path, const QRectF &box, double radius = 1.5)
{
    path.addRoundedRect(box, radius, radius);
    return path;
}

QPainterPath withDot(QPainterPath path, QPointF centre, double radius = 0.2)
{
    path.addEllipse(centre, radius, radius);
    return path;
}

QPainterPath questionOutline()
{
    QPainterPath path({5.5, 6});
    path.cubicTo({5.5, 2.8}, {10.5, 2.8}, {10.5, 6});
    path.cubicTo({10.5, 7.8}, {8, 7.6}, {8, 9.5});
    return withDot(path, {8, 12.3});
}

QPainterPath dropOutline()
{
    QPainterPath path({8, 1.8});
    path.arcTo({3.5, 5.2, 9, 9}, 150, 240);
    path.closeSubpath();
    return path;
}

QPainterPath outline(Glyph glyph)
{
    switch (glyph) {
    case Glyph::Open:
        return strokes({{{1.5, 13}, {1.5, 3}, {6, 3}, {7.5, 5}, {14.5, 5}, {14.5, 13}, {1.5, 13}}});
    case Glyph::Save:
        return strokes({{{8, 2}, {8, 10}},
                        {{5, 7.5}, {8, 10.5}, {11, 7.5}},
                        {{2.5, 10.5}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10.5}}});
    case Glyph::Paste:
        return withBox(strokes({{{5.5, 3}, {3, 3}, {3, 14.5}, {13, 14.5}, {13, 3}, {10.5, 3}}}),
                       {5.5, 1.5, 5, 3}, 1);
    case Glyph::Plus:
        return strokes({{{8, 3}, {8, 13}}, {{3, 8}, {13, 8}}});
    case Glyph::Run:
        return strokes({{{4.5, 3.5}, {12.5, 8}, {4.5, 12.5}, {4.5, 3.5}}});
    case Glyph::Stop:
        return withBox({}, {4, 4, 8, 8}, 1);
    case Glyph::Options:
        return withDot(withDot(strokes({{{2, 4.5}, {8.5, 4.5}},
                                        {{12.5, 4.5}, {14, 4.5}},
                                        {{2, 11.5}, {3.5, 11.5}},
                                        {{7.5, 11.5}, {14, 11.5}}}),
                               {10.5, 4.5}, 2),
                       {5.5, 11.5}, 2);
    case Glyph::Close:
        return strokes({{{4.5, 4.5}, {11.5, 11.5}}, {{11.5, 4.5}, {4.5, 11.5}}});
    case Glyph::Up:
        return strokes({{{4, 10}, {8, 6}, {12, 10}}});
    case Glyph::Down:
        return strokes({{{4, 6}, {8, 10}, {12, 6}}});
    case Glyph::Left:
        return strokes({{{10, 4}, {6, 8}, {10, 12}}});
    case Glyph::Right:
        return strokes({{{6, 4}, {10, 8}, {6, 12}}});
    case Glyph::Table:
        return withBox(strokes({{{2, 6}, {14, 6}}, {{2, 10}, {14, 10}}, {{8, 2}, {8, 14}}}),
                       {2, 2, 12, 12});
    case Glyph::Drop:
        return dropOutline();
    case Glyph::SideBySide:
        return withBox(withBox({}, {1.5, 3, 5, 10}, 1), {9.5, 3, 5, 10}, 1);
    case Glyph::Split:
        return withBox(strokes({{{8, 1}, {8, 15}}}), {1.5, 3.5, 13, 9});
    case Glyph::Target:
        return withDot(withDot({}, {8, 8}, 6), {8, 8}, 1.5);
    case Glyph::Fit:
        return strokes({{{2.5, 6}, {2.5, 2.5}, {6, 2.5}},
                        {{10, 2.5}, {13.5, 2.5}, {13.5, 6}},
                        {{13.5, 10}, {13.5, 13.5}, {10, 13.5}},
                        {{6, 13.5}, {2.5, 13.5}, {2.5, 10}}});
    case Glyph::Clock:
        return strokes({{{7.5, 3}, {7.5, 8.5}, {11.5, 10.5}}});
    case Glyph::Tick:
        return strokes({{{3.8, 8.4}, {6.8, 11.2}, {12.2, 5.2}}});
    case Glyph::Exclamation:
        return withDot(strokes({{{8, 3.5}, {8, 9}}}), {8, 12.3});
    case Glyph::Question:
        return questionOutline();
    case Glyph::Information:
        return withDot(strokes({{{8, 7.2}, {8, 12.3}}}), {8, 3.9});
    }
    return {};
}

void paintOutline(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &colour,
                  double penWidth)
{
    const bool solid = glyph == Glyph::Run || glyph == Glyph::Stop;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(square.topLeft());
    painter.scale(square.width() / gridSize, square.height() / gridSize);
    painter.setPen(QPen(colour, penWidth, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(solid ? QBrush(colour) : QBrush());
    painter.drawPath(outline(glyph));
    painter.restore();
}

class GlyphEngine : public QIconEngine
{
public:
    explicit GlyphEngine(Glyph glyph) : m_glyph(glyph) {}

    QIconEngine *clone() const override { return new GlyphEngine(m_glyph); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State) override
    {
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const auto role = mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::Text;
        paintGlyph(*painter, m_glyph, rect, QApplication::palette().color(group, role));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Glyph m_glyph;
};

} // namespace

void paintGlyph(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &colour)
{
    paintOutline(painter, glyph, square, colour, 1.4);
}

QIcon icon(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph));
}

Badge Badge::of(ga_verdict verdict)
{
    switch (verdict) {
    case GA_IDENTICAL:
    case GA_ROUNDING:
        return {Glyph::Tick, theme::Tone::Good};
    case GA_IMPRECISE:
        return {Glyph::Exclamation, theme::Tone::Doubtful};
    case GA_WRONG:
        return {Glyph::Close, theme::Tone::Bad};
    case GA_UNDECIDED:
        break;
    }
    return {Glyph::Question, theme::Tone::Doubtful};
}

Badge Badge::ofUnjudged(bool isChecking)
{
    return isChecking ? Badge{Glyph::Clock, theme::Tone::Neutral}
                      : Badge{Glyph::Stop, theme::Tone::Doubtful};
}

void Badge::paint(QPainter &painter, const QRectF &square, const QPalette &palette) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::colour(tone, palette));
    painter.drawEllipse(square);
    painter.restore();
    const double inset = square.width() * 0.14;
    paintOutline(painter, glyph, square.adjusted(inset, inset, -inset, -inset),
                 palette.color(QPalette::Base), 2.2);
}

QPixmap Badge::pixmap(int size, const QWidget &shownIn) const
{
    QPixmap picture(QSize(size, size) * shownIn.devicePixelRatioF());
    picture.setDevicePixelRatio(shownIn.devicePixelRatioF());
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(painter, QRectF(0, 0, size, size), shownIn.palette());
    return picture;
}
