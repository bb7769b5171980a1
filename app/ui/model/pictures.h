// The cells of a run, ready to be looked at.
#pragma once

#include "gpuarith_display.h"
#include "ui/model/engine.h"
#include "ui/model/matrix.h"

#include <array>
#include <memory>

// A result, or the difference of two, ready to be looked at.
struct Picture {
    Matrix matrix;
    Matrix other; // only in a difference
    ga_summary summary{};
    std::shared_ptr<ga_heat_map> heatMap;

    ga_surface surface() const { return {matrix.get(), other.get(), nullptr, {}, {}, false}; }
    QString text(Cell cell, int digits = 0) const;
};

// The part of a run that takes memory.
struct RunCells {
    std::array<Picture, 3> pictures; // both results, then their difference
    Matrix reference;
    Matrix allowed;

    const Matrix &result(int side) const { return pictures[side].matrix; }
    qint64 bytes() const;
};

// Slow; belongs on the engine's thread.
ga_status developCells(const Call &call, const ga_comparison &comparison, RunCells &cells);
