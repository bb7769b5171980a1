#pragma once

#include "ui/model/workbench.h"

#include <QStackedWidget>

struct Actions;
class GridView;
class Label;
class MatrixModel;

// The selected matrix in an editable grid, or the welcome page when there is none.
class MatrixTab : public QStackedWidget
{
public:
    MatrixTab(Workbench &bench, const Actions &actions);

private:
    QWidget *makePage(const Actions &actions);
    void showCurrent();
    void describe();
    void summarize();

    Workbench &m_bench;
    MatrixModel *m_model;
    GridView *m_grid;
    Label *m_name;
    Label *m_detail;
    Label *m_summary;

    std::weak_ptr<Engine::Task> m_summaryTask;
};
