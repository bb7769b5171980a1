#include "ui/shell/export_menu.h"

#include "ui/common/actions.h"
#include "ui/common/chart.h"
#include "ui/common/dialogs.h"

#include <QStackedWidget>

namespace
{

constexpr int pictureScale = 2;

QImage pictureOf(QWidget &page)
{
    QImage picture(page.size() * pictureScale, QImage::Format_RGB32);
    picture.setDevicePixelRatio(pictureScale);
    picture.fill(page.palette().base().color());
    page.render(&picture, {}, {}, QWidget::DrawChildren);
    return picture;
}

} // namespace

ExportMenu::ExportMenu(Workbench &bench, const Actions &actions, QStackedWidget &pages)
    : QMenu("&Export", pages.window()), m_bench(bench), m_pages(pages),
      m_charts(new QMenu("&Charts of this tab (PNG, PDF)", this))
{
    setObjectName("export");
    m_charts->setObjectName("charts");
    addActions({actions.exportReport, actions.exportFigures});
    addSeparator();
    addMenu(m_charts);
    addAction("&Picture of this tab (PNG, PDF)…", this, &ExportMenu::askForPicture);
    connect(this, &QMenu::aboutToShow, this, &ExportMenu::offerCharts);
    connect(actions.exportReport, &QAction::triggered, this,
            [this] { askForRun("report", {"Web page (*.html)"}); });
    connect(actions.exportFigures, &QAction::triggered, this, [this] {
        askForRun("figures", {"CSV (*.csv)", "JSON (*.json)"});
    });
}

void ExportMenu::offerCharts()
{
    m_charts->clear();
    for (Chart *chart : m_pages.currentWidget()->findChildren<Chart *>()) {
        if (chart->isVisible() && chart->plottableCount() > 0)
            m_charts->addAction(chart->title().replace('&', "&&") + "…", chart,
                                [this, chart] { askForChart(chart); });
    }
    m_charts->setEnabled(!m_charts->isEmpty());
}

// The run is copied, as another may finish while the dialog is open.
void ExportMenu::askForRun(const QString &what, const QStringList &filters)
{
    askWhereToSave(
        parentWidget(), "Export the " + what + " of " + m_bench.currentRun()->request.title(), what,
        filters,
        [this, run = *m_bench.currentRun()](const QString &path) { m_bench.exportRun(run, path); });
}

void ExportMenu::askForChart(Chart *chart)
{
    askWhereToSave(parentWidget(), "Export the chart", "chart",
                   {"PNG picture (*.png)", "PDF drawing (*.pdf)"},
                   [this, chart](const QString &path) {
                       if (const QString failure = chart->save(path); failure.isEmpty())
                           emit m_bench.saved(path);
                       else
                           emit m_bench.refused(failure);
                   });
}

void ExportMenu::askForPicture()
{
    askWhereToSave(parentWidget(), "Export a picture of this tab", "picture",
                   {"PNG picture (*.png)", "PDF picture (*.pdf)"},
                   [this, picture = pictureOf(*m_pages.currentWidget())](const QString &path) {
                       m_bench.exportPicture(picture, path);
                   });
}
