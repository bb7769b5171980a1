// A comparison: what is asked, how it is carried out, and what is kept of it.
#pragma once

#include "ui/model/engine.h"
#include "ui/model/pictures.h"
#include "ui/model/workspace.h"

#include <QSize>

#include <array>
#include <memory>
#include <optional>

struct RunRequest {
    QString expression;
    ga_dtype dtype = GA_DTYPE_AUTO;
    std::array<QString, 2> devices; // "cpu", "cuda:0@naive"
    QSize block{0, 0};              // of naive kernels; 0: the library's choice
    qint64 memory = 0;              // bytes of device memory; 0: what is free
    quint64 seed = 0;
    ga_check check = GA_CHECK_AUTO;
    QString givenFile; // another program's result, to be judged in place of a second device
};

struct Run {
    RunRequest request;
    QString resultName;
    ga_shape shape{};
    // Copies of the library's records with every pointer cleared; `cells` holds the matrices.
    ga_comparison comparison{};
    std::array<ga_run_record, 2> sides{};
    std::optional<RunCells> cells;

    bool isTimed() const { return request.givenFile.isEmpty(); }
    // Whose result is passed on: the second side's, unless it is the more wrong or not our own.
    int keptSide() const
    {
        return !isTimed() || comparison.wrong_cells[1] > comparison.wrong_cells[0] ? 0 : 1;
    }
};

// Quick enough for every key press.
ga_status checkRequest(const RunRequest &request, const std::vector<NamedMatrix> &inputs,
                       ga_shape *result, ga_error *error);

// These are slow, and belong on the engine's thread.
ga_status performRun(const Call &call, const RunRequest &request,
                     const std::vector<NamedMatrix> &inputs, Run &run);
ga_status makeExampleInputs(const Call &call, const ga_example &example,
                            std::vector<NamedMatrix> &inputs);
