#pragma once

#include "ui/session/workbench.h"

#include <QMenu>

struct Actions;
class Chart;
class QStackedWidget;

// File > Export: the selected run's report and figures, and pictures of the page that is shown.
class ExportMenu : public QMenu
{
public:
    ExportMenu(Workbench &bench, const Actions &actions, QStackedWidget &pages);

private:
    void offerCharts();
    void askForRun(const QString &what, const QStringList &filters);
    void askForChart(Chart *chart);
    void askForPicture();

    Workbench &m_bench;
    QStackedWidget &m_pages;
    QMenu *m_charts;
};
