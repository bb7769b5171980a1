#include "ui/lab/launch_picture.h"

#include "ui/common/theme.h"

#include <QPainterPath>
#include <QtMath>

#include <cmath>
#include <set>

namespace
{

constexpr double smallestTile = 6;
constexpr double ruledCell = 7;
constexpr double numberedCell = 22;
constexpr double numberScale = 0.82;
constexpr double hatchPitch = 7;
constexpr double margin = 4; // for lines at a cut to stay outside the pane

QColor inkOf(ga_place_kind kind, const QPalette &palette)
{
    constexpr int amber = 3;
    switch (kind) {
    case GA_PLACE_IDLE:
        return theme::series(amber, palette);
    case GA_PLACE_UNCOVERED:
        return theme::colour(theme::Tone::Bad, palette);
    case GA_PLACE_LOOPED:
        return theme::colour(theme::Tone::Good, palette);
    case GA_PLACE_COVERED:
    case GA_PLACE_EMPTY:
        break;
    }
    return theme::accent(palette);
}

// Lines that lean by `slope`, on a lattice that neighbouring areas share.
void hatch(QPainter &painter, const QRectF &area, double slope)
{
    const double first = area.left() - std::max(slope * area.top(), slope * area.bottom());
    const double last = area.right() - std::min(slope * area.top(), slope * area.bottom());
    for (int line = qFloor(first / hatchPitch); line * hatchPitch <= last; line++) {
        const double x = line * hatchPitch;
        painter.drawLine(
            QLineF(x + slope * area.top(), area.top(), x + slope * area.bottom(), area.bottom()));
    }
}

int64_t placesIn(double pixels, const StretchedAxis &axis)
{
    return static_cast<int64_t>(std::ceil(pixels / axis.scale()));
}

template <typename Visit>
std::array<int64_t, 2> forTiles(const LaunchPicture &picture, ga_box window, Visit visit)
{
    std::array<int64_t, 2> blocks{};
    ga_launch_tiles(
        &picture.map, window, placesIn(smallestTile, picture.down),
        placesIn(smallestTile, picture.across),
        [](void *user, ga_box part) { (*static_cast<Visit *>(user))(part); }, &visit,
        blocks.data());
    return blocks;
}

void ruleCells(QPainter &painter, const LaunchPicture &picture, const QPalette &palette)
{
    const ga_box window = picture.window();
    const QColor ink = theme::translucent(palette.color(QPalette::Base), 110);
    for (int64_t i = 1; picture.across.scale() >= ruledCell && i < window.cols; i++) {
        const QRectF column = picture.rectOf({window.top, window.left + i, window.rows, 1});
        painter.fillRect(QRectF(column.topLeft(), QSizeF(1, column.height())), ink);
    }
    for (int64_t i = 1; picture.down.scale() >= ruledCell && i < window.rows; i++) {
        const QRectF row = picture.rectOf({window.top + i, window.left, 1, window.cols});
        painter.fillRect(QRectF(row.topLeft(), QSizeF(row.width(), 1)), ink);
    }
}

bool hasThread(const ga_place &place)
{
    return place.box_count > 0;
}

QString indexText(const int32_t (&index)[2], bool isLinear)
{
    return isLinear ? QString::number(index[0]) : QString("%1,%2").arg(index[0]).arg(index[1]);
}

// On a backing, which keeps it clear of the hatching. Nothing, if it does not fit.
void label(QPainter &painter, const QRectF &area, const QString &text, const QColor &backing)
{
    QRectF room({}, painter.fontMetrics().size(0, text) + QSize(6, 0));
    if (room.width() > area.width() || room.height() > area.height())
        return;
    room.moveCenter(area.center());
    QPainterPath pill;
    pill.addRoundedRect(room, 3, 3);
    painter.fillPath(pill, backing);
    painter.drawText(room, Qt::AlignCenter, text);
}

void numberThreads(QPainter &painter, const LaunchPicture &picture, const QPalette &palette)
{
    const ga_box window = picture.window();
    for (int64_t row = window.top; row < window.top + window.rows; row++) {
        for (int64_t col = window.left; col < window.left + window.cols; col++) {
            const ga_place place = ga_launch_place(&picture.map, row, col);
            const int alpha = place.kind == GA_PLACE_COVERED ? 0 : 200;
            if (hasThread(place))
                label(painter, picture.rectOf({row, col, 1, 1}),
                      indexText(place.thread, picture.map.shape.is_linear),
                      theme::translucent(palette.color(QPalette::Base), alpha));
        }
    }
}

// A block that has room for its number cannot slip through a lattice of the text's height.
void numberBlocks(QPainter &painter, const LaunchPicture &picture, const QPalette &palette)
{
    const int pitch = painter.fontMetrics().height();
    const QRectF shown = picture.rectOf(picture.window());
    std::set<std::pair<int32_t, int32_t>> seen;
    for (int y = pitch / 2; y < shown.bottom(); y += pitch) {
        for (int x = pitch / 2; x < shown.right(); x += pitch) {
            const ga_place place =
                ga_launch_place(&picture.map, static_cast<int64_t>(picture.down.placeAt(y)),
                                static_cast<int64_t>(picture.across.placeAt(x)));
            if (!hasThread(place) || !seen.emplace(place.block[0], place.block[1]).second)
                continue;
            QRectF largest;
            for (size_t i = 0; i < place.box_count; i++) {
                const QRectF part = picture.rectOf(place.boxes[i]);
                if (part.width() * part.height() > largest.width() * largest.height())
                    largest = part;
            }
            label(painter, largest, indexText(place.block, picture.map.shape.is_linear),
                  theme::translucent(palette.color(QPalette::Base), 190));
        }
    }
}

} // namespace

void paintPlaces(QPainter &painter, ga_place_kind kind, const QRectF &area, const QPalette &palette)
{
    const QColor ink = inkOf(kind, palette);
    painter.fillRect(area, theme::blend(palette.color(QPalette::Base), ink, 0.24));
    if (kind == GA_PLACE_COVERED || area.isEmpty())
        return;
    painter.save();
    painter.setClipRect(area, Qt::IntersectClip);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::translucent(ink, kind == GA_PLACE_LOOPED ? 130 : 230));
    hatch(painter, area, kind == GA_PLACE_LOOPED ? 1 : -1);
    if (kind == GA_PLACE_UNCOVERED)
        hatch(painter, area, 1);
    painter.restore();
}

QRectF LaunchPicture::rectOf(ga_box box) const
{
    const auto pixel = [](const StretchedAxis &axis, int64_t place) {
        return std::clamp(std::round(axis.pixelOf(static_cast<double>(place))), -margin,
                          axis.pane() + margin);
    };
    return {QPointF(pixel(across, box.left), pixel(down, box.top)),
            QPointF(pixel(across, box.left + box.cols), pixel(down, box.top + box.rows))};
}

ga_box LaunchPicture::window() const
{
    const auto end = [](const StretchedAxis &axis, int64_t count) {
        return std::min(static_cast<int64_t>(std::ceil(axis.placeAt(axis.pane()))), count);
    };
    const auto top = static_cast<int64_t>(down.placeAt(0));
    const auto left = static_cast<int64_t>(across.placeAt(0));
    return {top, left, end(down, map.rows) - top, end(across, map.cols) - left};
}

std::array<int64_t, 2> LaunchPicture::blocksInTile() const
{
    return forTiles(*this, {}, [](ga_box) {});
}

bool LaunchPicture::numbersThreads() const
{
    const QString widest =
        indexText({map.shape.block[0] - 1, map.shape.block[1] - 1}, map.shape.is_linear);
    const double room = QFontMetrics(theme::font(numberScale)).horizontalAdvance(widest) + 8;
    return down.scale() >= numberedCell && across.scale() >= std::max(numberedCell, room);
}

void LaunchPicture::paint(QPainter &painter, const QPalette &palette) const
{
    std::vector<std::pair<QRectF, QColor>> shades;
    for (const ga_launch_area *area = map.areas; area < map.areas + map.area_count; area++) {
        paintPlaces(painter, area->kind, rectOf(area->box), palette);
        shades.emplace_back(rectOf(area->box), theme::translucent(inkOf(area->kind, palette), 62));
    }
    const auto blocks = forTiles(*this, window(), [&](ga_box part) {
        const QRectF tile = rectOf(part);
        for (const auto &[area, shade] : shades)
            painter.fillRect(tile & area, shade);
    });
    ruleCells(painter, *this, palette);

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(numberScale));
    painter.setPen(palette.color(QPalette::Text));
    if (numbersThreads())
        numberThreads(painter, *this, palette);
    else if (blocks[0] * blocks[1] == 1)
        numberBlocks(painter, *this, palette);
}

void LaunchPicture::outlineBlock(QPainter &painter, const ga_place &place,
                                 const QPalette &palette) const
{
    QPainterPath block;
    for (size_t i = 0; i < place.box_count; i++)
        block.addRect(rectOf(place.boxes[i]));
    painter.strokePath(block.simplified(), QPen(inkOf(GA_PLACE_COVERED, palette), 2));
}
