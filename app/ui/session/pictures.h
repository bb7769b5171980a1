// The cells of a run, ready to be looked at.
#pragma once

#include "gpuarith.h"
#include "ui/common/engine.h"
#include "ui/common/matrix.h"

#include <QRgb>

#include <array>
#include <memory>
#include <vector>

using Comparison = std::shared_ptr<const ga_comparison>;
// As ga_comparison_copy.
std::shared_ptr<ga_comparison> copyOf(const ga_comparison &comparison, bool withMatrices);

// What the pictures of a run show.
struct Look {
    ga_part part = GA_PART_MAGNITUDE;
    bool isLog = false;
    ga_subject distance = GA_DIFFERENCE; // in the third picture
    ga_measure measure = GA_MEASURE_ABSOLUTE;
};

// A result, or a distance between two matrices. The fields up to `isLog` are those of a ga_surface.
struct Picture {
    Matrix matrix;
    Matrix other;
    Matrix allowed;
    ga_part part = GA_PART_MAGNITUDE;
    ga_measure measure = GA_MEASURE_ABSOLUTE;
    bool isLog = false;
    ga_subject subject = GA_FIRST_RESULT;
    bool isPhoto = false; // in grey or, of three pages, in colour; it then has no heat map
    // These two take time to make, and are empty until then.
    ga_summary summary{};
    std::shared_ptr<ga_heat_map> heatMap;

    ga_surface surface() const;
    bool isDrawn() const { return heatMap || isPhoto; }
    bool isColour() const { return isPhoto && matrix.pages() > 1; }
    QRgb scaleColour(double fraction) const;
    double at(Cell cell) const { return ga_surface_get(surface(), cell.row, cell.col); }
    bool isChecked(Cell cell) const { return !other || at(cell) != GA_UNCHECKED; }
    QString text(Cell cell, int digits = 0) const; // 0: all that matter
    QString scaleLabel(double fraction) const;
};

// The part of a run that takes memory.
struct RunCells {
    Comparison comparison;           // with its matrices
    std::array<Picture, 3> pictures; // both results, then a distance
    // Until the run is judged, it has none of the rest, and a picture that needs them is empty.
    Matrix reference;
    Matrix allowed;
    std::shared_ptr<ga_histogram> histogram; // in the measure of the distance
    std::vector<Cell> worst;                 // the worst first

    const Matrix &result(int side) const { return pictures[side].matrix; }
    qint64 bytes() const;
    Picture picture(ga_subject subject, const Look &look) const; // without its heat map

    // Drops whatever does not suit the look, at once. completeCells makes it anew.
    void adopt(const Look &look);
    bool isComplete() const;
    void keepDrawn(const RunCells &earlier); // takes its finished pictures, if of the same run
};

// Both results as photos on one scale, or empty pictures while the cells are not complete.
std::array<Picture, 2> photosOf(const RunCells &cells);

// These are slow, and belong on the engine's thread.
// Given the cells of the same run from before its verdict, it keeps their pictures.
ga_status prepareCells(const Call &call, const Comparison &comparison, RunCells &cells);
ga_status completeCells(const Call &call, RunCells &cells);
// Cuts one page out of a picture's matrices, and leaves it without a summary and a heat map.
ga_status cutPage(const Call &call, qint64 page, Picture &picture);
// Replaces a run's complete pictures by those of one page, on the scales that they had.
ga_status cutPages(const Call &call, qint64 page, std::array<Picture, 3> &pictures);
