#pragma once

#include "ui/model/viewport.h"
#include "ui/model/workbench.h"

#include <QStackedWidget>

class CellInspector;
class Label;
class PicturePane;
class VerdictBanner;

// The selected run's verdict, then both results and their difference, cell by cell.
class CompareTab : public QStackedWidget
{
public:
    explicit CompareTab(Workbench &bench);

private:
    QLayout *makeControls();
    QWidget *makeDetail();
    void showRun();
    void showCell();
    void goToWorstCell();

    Workbench &m_bench;
    Viewport m_viewport;
    VerdictBanner *m_banner;
    Label *m_subject;
    std::array<PicturePane *, 3> m_panes;
    CellInspector *m_inspector;
    QStackedWidget *m_detail; // the cells, or why they are gone
};
