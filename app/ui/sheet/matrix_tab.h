#pragma once

#include "ui/common/parts.h"
#include "ui/session/editor.h"
#include "ui/session/workbench.h"

struct Actions;
class CellBar;
class EditActions;
class FigurePage;
class MatrixModel;
class PagePicker;
class QButtonGroup;
class QMenu;
class SheetFigures;
class SheetView;

// The selected matrix as a spreadsheet, a picture or a plot, or the welcome page when there is
// none.
class MatrixTab : public QStackedWidget
{
public:
    MatrixTab(Workbench &bench, const Actions &actions);

    QMenu *editMenu() const;
    Editor &editor() const { return *m_editor; }
    void showFigure(); // of the selected matrix, in the form that suits it

private:
    enum View { TableView, PictureView, PlotView };

    QLayout *makeViewButtons();
    View &wantedView();
    void showView();
    QWidget *makePage(const Actions &actions);
    QLayout *makeTools();
    void connectWorkspace();
    void connectEditor();
    void showPage();
    void showCurrent();
    void describe();
    void tell(const QString &text, bool isRefusal);

    Workbench &m_bench;
    Editor *m_editor;
    MatrixModel *m_model;
    SheetView *m_sheet;
    EditActions *m_actions;
    CellBar *m_cellBar;
    SheetFigures *m_figures;
    Label *m_name = Label::make()->bold(1.5);
    Label *m_detail = Label::make({}, Label::Faint)->elide();
    QPushButton *m_keep;
    PagePicker *m_pagePicker;
    FigurePage *m_figurePage;
    QButtonGroup *m_viewButtons;
    View m_matrixView = TableView, m_photoView = PictureView; // as last chosen for each kind
    QStackedWidget *m_views = new QStackedWidget;
};
