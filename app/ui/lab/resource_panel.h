#pragma once

#include "gpuarith.h"

#include <QStackedWidget>

#include <array>

class Label;
class Meter;
class QPlainTextEdit;

// What a compiled kernel takes of a multiprocessor, and its PTX.
class ResourcePanel : public QStackedWidget
{
public:
    ResourcePanel();

    // Either may be null. Neither is kept.
    void setProgram(const ga_program *program, const ga_kernel_plan *plan);

private:
    struct Figure {
        Label *value, *remark;
    };
    struct Limit {
        Meter *meter;
        Label *room;
    };

    QWidget *makeFigures();
    QWidget *makeLimits();
    QLayout *makePtxHeading();
    void showFigures(const ga_function &function, const ga_kernel_plan *plan);
    void showOccupancy(const ga_occupancy &occupancy);
    void showPtx(const ga_program &program);

    std::array<Figure, 4> m_figures{};
    std::array<Limit, GA_RESOURCE_COUNT> m_limits{};
    Label *m_occupancy;
    QWidget *m_limitTable;
    Label *m_architecture;
    QPlainTextEdit *m_ptx;
    QByteArray m_ptxText;
};
