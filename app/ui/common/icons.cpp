#include "ui/common/icons.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>
#include <QWidget>

#include <map>

namespace
{

// A drawing's strokes are currentColor, and 1.4 wide on a square of 16. Qt has no way to set either
// from outside, so each variant is parsed once from the changed text.
void render(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &colour, bool isBold)
{
    static std::map<std::tuple<QByteArray, QRgb, bool>, QSvgRenderer> parsed;
    QSvgRenderer &renderer = parsed[{glyph.file, colour.rgb(), isBold}];
    if (QFile file(QString(":/icons/%1.svg").arg(glyph.file));
        !renderer.isValid() && file.open(QIODevice::ReadOnly)) {
        QByteArray svg = file.readAll().replace("currentColor", colour.name().toLatin1());
        renderer.load(isBold ? svg.replace("stroke-width=\"1.4\"", "stroke-width=\"2.2\"") : svg);
    }
    painter.save();
    painter.setOpacity(painter.opacity() * colour.alphaF());
    renderer.render(&painter, square);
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
    render(painter, glyph, square, colour, false);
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
        return Badge::caution;
    case GA_WRONG:
        return {Glyph::Close, theme::Tone::Bad};
    case GA_UNDECIDED:
        break;
    }
    return {Glyph::Question, theme::Tone::Doubtful};
}

Badge Badge::ofUnjudged(bool isChecking)
{
    return isChecking ? Badge::waiting : Badge{Glyph::Stop, theme::Tone::Doubtful};
}

void Badge::paint(QPainter &painter, const QRectF &square, const QPalette &palette) const
{
    theme::fillRounded(painter, square, theme::colour(tone, palette), square.width() / 2);
    const double inset = square.width() * 0.14;
    render(painter, glyph, square.adjusted(inset, inset, -inset, -inset),
           palette.color(QPalette::Base), true);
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
