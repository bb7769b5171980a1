// Paints the places of a launch: what they are, their blocks and, where there is room, numbers.
#pragma once

#include "gpuarith.h"
#include "ui/lab/stretched_axis.h"

#include <QPainter>
#include <QPalette>

#include <array>

struct LaunchPicture {
    ga_launch_map map{};
    StretchedAxis across, down;

    QRectF rectOf(ga_box box) const; // cut off just outside the pane
    ga_box window() const;           // the places in the pane
    std::array<int64_t, 2> blocksInTile() const;
    bool numbersThreads() const; // else its numbers, if any, are the blocks'

    void paint(QPainter &painter, const QPalette &palette) const;
    void outlineBlock(QPainter &painter, const ga_place &place, const QPalette &palette) const;
};

// Each kind has a pattern as well as a colour.
void paintPlaces(QPainter &painter, ga_place_kind kind, const QRectF &area,
                 const QPalette &palette);
