#pragma once

#include "ui/common/parts.h"
#include "ui/sheet/summarizer.h"

class MatrixModel;
class SheetView;
class ValueScale;

// The strip below a sheet: the figures of its matrix and of its selection, and its colour scale.
class SheetFigures : public QWidget
{
public:
    SheetFigures(Engine &engine, MatrixModel &model, const SheetView &sheet);

    void recount();
    void recountSelection();
    void pause();  // lets go of the matrix
    void resume(); // whatever that interrupted
    void setColoured(bool isColoured);

private:
    void showWhole();
    void showSelection();

    MatrixModel &m_model;
    const SheetView &m_sheet;
    Summarizer m_whole;
    Summarizer m_selected;
    Label *m_wholeLine = Label::make({}, Label::Faint)->named("summary");
    Label *m_selectedLine = Label::make()->named("selection")->elide();
    ValueScale *m_scale;
    bool m_isColoured = false;
};
