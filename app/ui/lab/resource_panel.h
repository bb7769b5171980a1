#pragma once

#include "gpuarith.h"
#include "ui/common/parts.h"

#include <QPlainTextEdit>

#include <array>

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
    Label *m_occupancy = Label::make()->named("occupancy")->wrap();
    QWidget *m_limitTable;
    Label *m_architecture = Label::make({}, Label::Faint)->elide();
    QPlainTextEdit *m_ptx = described(new QPlainTextEdit, "PTX");
    QByteArray m_ptxText;
};
