#pragma once

#include "ui/model/workbench.h"

#include <QStackedWidget>

struct Actions;
class GridView;
class Label;
class MatrixModel;
class QMenu;

// The selected matrix in an editable grid, or the welcome page when there is none.
class MatrixTab : public QStackedWidget
{
public:
    MatrixTab(Workbench &bench, const Actions &actions);

    QMenu *editMenu() const { return m_editMenu; }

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
    QMenu *m_editMenu = nullptr;

    std::weak_ptr<Engine::Task> m_summaryTask;
};
